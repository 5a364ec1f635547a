"""What the rest of the package asks of an expression. Each failure is an ExpressionError."""
from __future__ import annotations

import lldb

from ..errors import ExpressionError, isolated
from ..values.rendering import Rendering
from ..values.scopes import Scope
from ..values.values import OPTIMIZED_OUT, Value
from . import operands
from .evaluator import Evaluator
from .parser import parse

__all__ = ["DEFAULT_TIMEOUT", "ExpressionError", "check", "evaluate", "is_true", "show"]

DEFAULT_TIMEOUT = 5.0


def check(text: str) -> None:
    """Raise if the text does not parse."""
    with isolated():
        parse(text)


def evaluate(frame: lldb.SBFrame, text: str, timeout: float = DEFAULT_TIMEOUT) -> Value:
    with isolated():
        evaluator = Evaluator(Scope(frame), timeout)
        return evaluator.value(evaluator.parse(text))


def is_true(frame: lldb.SBFrame, text: str) -> bool:
    with isolated():
        return operands.truth(evaluate(frame, text))


def show(frame: lldb.SBFrame, text: str) -> str:
    value = evaluate(frame, text)
    if value.problem == OPTIMIZED_OUT:
        return OPTIMIZED_OUT
    with isolated():
        return Rendering(value).text
