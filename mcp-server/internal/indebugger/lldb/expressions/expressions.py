"""Expressions, the same on every adapter and in every language. Each failure is an ExpressionError."""
from __future__ import annotations

import contextlib
from typing import Iterator

import lldb

from . import operators
from ..errors import ExpressionError
from .evaluator import Evaluator
from ..values.rendering import Rendering
from ..values.scopes import Scope
from .syntax import parse
from ..values.values import OPTIMIZED_OUT, Value

__all__ = ["DEFAULT_TIMEOUT", "ExpressionError", "check", "evaluate", "explained", "is_true", "show"]

DEFAULT_TIMEOUT = 5.0


@contextlib.contextmanager
def explained() -> Iterator[None]:
    """Turn whatever a strange value or type provokes into a failure of that one value."""
    try:
        yield
    except ExpressionError:
        raise
    except RecursionError:
        raise ExpressionError("nested too deeply") from None
    except Exception as error:
        raise ExpressionError(f"cannot decode it ({type(error).__name__}: {error})") from error


def check(text: str) -> None:
    with explained():
        parse(text)


def evaluate(frame: lldb.SBFrame, text: str, timeout: float = DEFAULT_TIMEOUT) -> Value:
    with explained():
        evaluator = Evaluator(Scope(frame), timeout)
        return evaluator.value(evaluator.parse(text))


def is_true(frame: lldb.SBFrame, text: str) -> bool:
    with explained():
        return operators.truth(evaluate(frame, text))


def show(frame: lldb.SBFrame, text: str) -> str:
    value = evaluate(frame, text)
    if value.problem == OPTIMIZED_OUT:
        return OPTIMIZED_OUT
    with explained():
        return Rendering(value).text
