"""Why a value or an expression fails. Each error's text is one line, written for the agent."""
from __future__ import annotations

import contextlib
import contextvars
import traceback
from collections.abc import Iterator

_MOST_TRACEBACKS = 8


class ExpressionError(Exception):
    """An expression has no value."""


class Unreadable(ExpressionError):
    """Memory cannot be read."""

    def __init__(self, address: int) -> None:
        super().__init__(f"cannot read memory at {address:#x}")


class Corrupt(ExpressionError):
    """A value breaks its type's invariants: it is uninitialised, freed or overwritten."""


class UnknownLayout(ExpressionError):
    """A library type is not laid out as its decoder expects."""


class InternalError(ExpressionError):
    """This package raised an exception that it did not expect."""

    def __init__(self, cause: Exception) -> None:
        detail = " ".join(f"{type(cause).__name__}: {cause}".split())
        super().__init__(f"a bug in debugger-mcp, not in the expression or the program ({detail}); its log has the traceback")


# Set only within collect_tracebacks, and only for that thread: LLDB runs commands and breakpoint callbacks on several.
_collected: contextvars.ContextVar[list[str]] = contextvars.ContextVar("tracebacks")


@contextlib.contextmanager
def collect_tracebacks() -> Iterator[list[str]]:
    """Yield a list that gains the traceback of each exception that `isolated` catches within the block."""
    tracebacks: list[str] = []
    token = _collected.set(tracebacks)
    try:
        yield tracebacks
    finally:
        _collected.reset(token)


@contextlib.contextmanager
def isolated() -> Iterator[None]:
    """Let only an ExpressionError out of the block, so that one strange value does not fail a whole reply."""
    try:
        yield
    except ExpressionError:
        raise
    except RecursionError:
        raise ExpressionError("nested too deeply") from None
    except Exception as error:
        tracebacks, text = _collected.get([]), traceback.format_exc()
        if text not in tracebacks and len(tracebacks) < _MOST_TRACEBACKS:  # each item of a list may fail alike
            tracebacks.append(text)
        raise InternalError(error) from error
