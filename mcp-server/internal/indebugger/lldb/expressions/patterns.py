"""Enumerators and variants, which are looked for in the type of the other operand: `.red`, `Some(1)`, `error.NotFound`."""
from __future__ import annotations

import re
from typing import Callable

from ..errors import ExpressionError
from ..values.datatypes import ENUM, INT
from ..values.decoding import content_of
from ..values.scopes import Scope
from ..values.type_names import short_name
from ..values.values import Value, from_number
from ..values.views import Record, Word
from . import comparison, rust_traits, syntax
from .runner import Runner
from .syntax import Node

Evaluate = Callable[[Node], Value]


def is_pattern(node: Node) -> bool:
    """Tell whether a node has a meaning only beside another value."""
    head = node.callee if isinstance(node, syntax.Call) else node
    return isinstance(head, syntax.Tag) or head.source in ("Some", "Ok", "Err") or head.source.startswith("error.")


def compared(runner: Runner, symbol: str, value: Value, pattern: Node, evaluate: Evaluate) -> Value | bool:
    """Compare with an expression, which may name a variant of the value's own type."""
    head = pattern.callee if isinstance(pattern, syntax.Call) else pattern
    name = _constant_name(head)
    if name is not None and (value.type.kind != INT or head.source.startswith("error.")):
        matches = _matches(runner, value, name, pattern, evaluate) if symbol in ("==", "!=") else None
        if matches is not None:
            return matches == (symbol == "==")
        content = content_of(value)[0]
        return comparison.compared(runner, symbol, value, value_beside(runner.scope, content, pattern, evaluate))
    return comparison.compared(runner, symbol, value, evaluate(pattern))


def _matches(runner: Runner, value: Value, name: str, pattern: Node, evaluate: Evaluate) -> bool | None:
    """Returns None if it names neither a variant nor an error."""
    head, arguments = (pattern.callee, pattern.arguments) if isinstance(pattern, syntax.Call) else (pattern, None)
    content, view = content_of(value)
    error_names = runner.scope.language.error_names(runner.program) if head.source.startswith("error.") else None
    if error_names is not None:
        if name not in error_names:
            raise ExpressionError(f"the program has no known {head.source}")
        return isinstance(view, Word) and view.text == head.source
    if not isinstance(view, Record) or name not in view.variants or _is_local(runner.scope, head):
        return None
    if rust_traits.may_overload(content) and rust_traits.is_written_by_hand(runner, content.type, "PartialEq"):
        raise ExpressionError(f"{short_name(content.type)} has its own PartialEq, which can compare it only with a value in the program")
    if view.variant != name or arguments is None:
        return view.variant == name
    if len(arguments) != len(view.members):
        raise ExpressionError(f"{name} holds {len(view.members)} values")
    return all(argument.source == "_" or compared(runner, "==", part, argument, evaluate) is True
               for (_, part), argument in zip(view.members, arguments))


def value_beside(scope: Scope, other: Value, node: Node, evaluate: Evaluate) -> Value:
    """Evaluate a node, taking a name for an enumerator of the other value's type unless it has another meaning here."""
    name = _constant_name(node)
    if other.type.kind != ENUM or name is None:
        return evaluate(node)
    if name in other.type.enumerators and not _is_local(scope, node):
        visible = scope.namespaces.visible_value(scope.frame, node.path) if isinstance(node, syntax.Name) and not other.type.is_scoped else None
        return visible or from_number(scope.program, other.type, other.type.enumerators[name])
    if isinstance(node, syntax.Tag):
        raise ExpressionError(f"{short_name(other.type)} has no {node.source}")
    return evaluate(node)


def _is_local(scope: Scope, node: Node) -> bool:
    return isinstance(node, syntax.Name) and scope.local(node.path) is not None


def _constant_name(node: Node) -> str | None:
    """Return the last word of what may be an enumerator: `RED`, `Color::Red`, `.red`, `error.NotFound`."""
    if isinstance(node, syntax.Name):
        return node.path.rpartition("::")[2]
    if isinstance(node, syntax.Tag):
        return node.name
    if isinstance(node, syntax.Member) and isinstance(node.base, syntax.Name) and re.match(r"[A-Z]|error$", node.base.source):
        return node.name
    return None
