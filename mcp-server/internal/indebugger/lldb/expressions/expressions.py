"""What the rest of the package asks of an expression. Each failure is an ExpressionError."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from ..errors import ExpressionError, isolated
from ..values.rendering import Rendering
from ..values.scopes import Scope
from ..values.values import OPTIMIZED_OUT, Value
from .parser import parse

if TYPE_CHECKING:
    from .evaluator import Evaluator

__all__ = ["DEFAULT_TIMEOUT", "ExpressionError", "check", "evaluate", "evaluator_for", "is_true", "show", "with_notes"]

DEFAULT_TIMEOUT = 5.0


def check(text: str) -> None:
    """Raise if the text does not parse."""
    with isolated():
        parse(text)


def evaluator_for(frame: lldb.SBFrame, timeout: float = DEFAULT_TIMEOUT) -> Evaluator:
    from .evaluator import Evaluator  # at first use, as a launch does not need its many modules

    return Evaluator(Scope(frame), timeout)


def evaluate(frame: lldb.SBFrame, text: str) -> Value:
    with isolated():
        evaluator = evaluator_for(frame)
        return evaluator.value(evaluator.parse(text))


def is_true(frame: lldb.SBFrame, text: str) -> bool:
    with isolated():
        evaluator = evaluator_for(frame)
        try:
            result = evaluator.truth(evaluator.parse(text))
        finally:
            _finish(evaluator)
        if evaluator.runner.doubt:
            raise ExpressionError(f"it is {str(result).lower()} only when {evaluator.runner.doubt}")
        return result


def show(frame: lldb.SBFrame, text: str) -> str:
    with isolated():
        evaluator = evaluator_for(frame)
        try:
            value = evaluator.value(evaluator.parse(text))
            return OPTIMIZED_OUT if value.problem == OPTIMIZED_OUT else with_notes(Rendering(value).text, evaluator)
        finally:
            _finish(evaluator)


def _finish(evaluator: Evaluator) -> None:
    if not evaluator.kept:  # which may point to a temporary
        evaluator.runner.release()


def with_notes(text: str, evaluator: Evaluator) -> str:
    return text + "".join(f" ({note})" for note in evaluator.runner.notes)
