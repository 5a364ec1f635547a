"""The tree of a parsed expression. Each node has its source text, for messages and for handing to LLDB.

Trees are cached and shared, so nothing changes one. Named tuples or dataclasses here would add 4 ms to each launch.
"""
from __future__ import annotations

from typing import Union, get_args


class Integer:
    def __init__(self, source: str, number: int, suffix: str, is_decimal: bool) -> None:
        self.source = source
        self.number = number
        self.suffix = suffix  # in lower case
        self.is_decimal = is_decimal


class Float:
    def __init__(self, source: str, digits: str, suffix: str) -> None:
        self.source = source
        self.digits = digits
        self.suffix = suffix  # in lower case


class Character:
    def __init__(self, source: str, code: int) -> None:
        self.source, self.code = source, code


class String:
    def __init__(self, source: str, data: bytes) -> None:
        self.source, self.data = source, data


class Name:
    """`x`, `ns::x` or `$rax`."""

    def __init__(self, source: str, path: str) -> None:
        self.source, self.path = source, path


class Tag:
    """`.red`: an enumerator or a variant of whatever it is compared with or assigned to."""

    def __init__(self, source: str, name: str) -> None:
        self.source, self.name = source, name


class Member:
    def __init__(self, source: str, base: Node, name: str, symbol: str) -> None:
        self.source = source
        self.base = base
        self.name = name
        self.symbol = symbol  # . or ->


class Index:
    def __init__(self, source: str, base: Node, subscript: Node) -> None:
        self.source, self.base, self.subscript = source, base, subscript


class Slice:
    def __init__(self, source: str, base: Node, low: Node | None, high: Node | None) -> None:
        self.source, self.base, self.low, self.high = source, base, low, high


class Call:
    def __init__(self, source: str, callee: Node, arguments: tuple[Node, ...]) -> None:
        self.source, self.callee, self.arguments = source, callee, arguments


class Tuple:
    """`(a, b)`, which in C is the comma operator, or a list in braces: `{a, b}` or `.{a, b}`."""

    def __init__(self, source: str, items: tuple[Node, ...], has_braces: bool) -> None:
        self.source, self.items, self.has_braces = source, items, has_braces


class Offsetof:
    def __init__(self, source: str, type_name: str, member: Node) -> None:
        self.source, self.type_name, self.member = source, type_name, member


class Unary:
    """A prefix operator. `p.*` is `*p`, and `x.?` has the symbol `?`."""

    def __init__(self, source: str, symbol: str, operand: Node) -> None:
        self.source, self.symbol, self.operand = source, symbol, operand


class Binary:
    """An operator that evaluates both operands."""

    def __init__(self, source: str, symbol: str, left: Node, right: Node) -> None:
        self.source, self.symbol, self.left, self.right = source, symbol, left, right


class ShortCircuit:
    """`&&`, `||` or `orelse`."""

    def __init__(self, source: str, symbol: str, left: Node, right: Node) -> None:
        self.source, self.symbol, self.left, self.right = source, symbol, left, right


class Conditional:
    def __init__(self, source: str, condition: Node, then: Node, otherwise: Node) -> None:
        self.source, self.condition, self.then, self.otherwise = source, condition, then, otherwise


class Cast:
    def __init__(self, source: str, type_name: str, operand: Node, keyword: str = "") -> None:
        self.source = source
        self.keyword = keyword  # such as static_cast
        self.type_name = type_name  # as C spells it
        self.operand = operand


class Sizeof:
    def __init__(self, source: str, operand: Node | str) -> None:
        self.source = source
        self.operand = operand  # a string is the name of a type


class Layout:
    """`layout(TYPE)`, where the parser can tell that it is a type. Any other is a call."""

    def __init__(self, source: str, type_name: str) -> None:
        self.source, self.type_name = source, type_name


class Assignment:
    def __init__(self, source: str, symbol: str, target: Node, value: Node) -> None:
        self.source = source
        self.symbol = symbol  # + for +=, and empty for =
        self.target = target
        self.value = value


class Increment:
    def __init__(self, source: str, symbol: str, target: Node, is_postfix: bool) -> None:
        self.source = source
        self.symbol = symbol  # + or -
        self.target = target
        self.is_postfix = is_postfix


Node = Union[Integer, Float, Character, String, Name, Tag, Member, Index, Slice, Call, Unary, Binary, ShortCircuit,
             Conditional, Cast, Sizeof, Offsetof, Layout, Tuple, Assignment, Increment]


def has_effects(node: Node) -> bool:
    """Tell whether evaluating a node may change the program."""
    if isinstance(node, (Call, Assignment, Increment)):
        return True
    if isinstance(node, Tuple):
        return any(map(has_effects, node.items))
    return any(has_effects(part) for part in vars(node).values() if isinstance(part, get_args(Node)))
