"""`walk` and `layout`, which no language has."""
from __future__ import annotations

import re
from typing import Callable

from ..errors import ExpressionError
from ..values.datatypes import Type
from ..values.scopes import Scope
from ..values.values import Value
from . import access, layouts, sequences, syntax
from .syntax import Node


def call(scope: Scope, node: syntax.Call, evaluate: Callable[[Node], Value], type_of: Callable[[Node], Type]) -> Value | None:
    """Returns None for a call of the program's own function. A `$` before the name says that it is not one."""
    name = node.callee.source.removeprefix("$")
    if name not in ("walk", "layout") or (name == node.callee.source and _is_programs_call(scope, node, evaluate)):
        return None
    if name == "layout" and len(node.arguments) == 1 and not syntax.has_effects(node.arguments[0]):
        return layouts.layout(scope.program, type_of(node.arguments[0]))
    if name == "layout":
        raise ExpressionError("layout takes one type, or one value that needs no call")
    path = re.split(r"\.|->", node.arguments[-1].source) if len(node.arguments) == 2 else []
    if not path or not all(re.fullmatch(r"\w+(\[\d+\])?", step) for step in path):
        raise ExpressionError("walk takes the first node and the member that leads to the next, as in walk(head, next)")

    def follow(value: Value) -> Value:
        for member, _, index in (step.partition("[") for step in path):
            value = access.member(value, member, "a node")
            value = access.element(value, access.size_value(value, int(index[:-1])), member) if index else value
        return value

    return sequences.walk(evaluate(node.arguments[0]), node.arguments[1].source, follow)


def _is_programs_call(scope: Scope, node: syntax.Call, evaluate: Callable[[Node], Value]) -> bool:
    try:
        for part in (node.callee, *node.arguments):
            if not syntax.has_effects(part):
                evaluate(part)
    except ExpressionError:
        return False
    return scope.language.lldb_can_compile and scope.local(node.callee.source) is None
