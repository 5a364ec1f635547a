"""Tells a refusal, which is for the agent to act on, from a bug of ours, whose traceback is for the sidecar's log."""
from __future__ import annotations

import contextlib
import traceback
from collections.abc import Iterator

from . import errors, state

_MOST_TRACEBACKS = 8


class Refusal(Exception):
    """A request cannot be carried out. Its text says why, in one line."""


def _keep(text: str) -> None:
    kept = state.root.tracebacks
    if text not in kept and len(kept) < _MOST_TRACEBACKS:  # a callback may fail alike at every hit
        kept.append(text)


def record_bug(error: BaseException) -> str:
    """Keep an exception's traceback for the next answer, and return its type and message."""
    _keep("".join(traceback.format_exception(type(error), error, error.__traceback__)))
    return summary(error)


def summary(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


@contextlib.contextmanager
def recording_isolated_bugs() -> Iterator[None]:
    """Keep the tracebacks of the single values that fail within the block."""
    with errors.collect_tracebacks() as tracebacks:
        try:
            yield
        finally:
            for text in tracebacks:
                _keep(text)


def take_tracebacks() -> list[str]:
    taken, state.root.tracebacks = state.root.tracebacks, []
    return taken
