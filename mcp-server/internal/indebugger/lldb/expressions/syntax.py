"""The tree of a parsed expression. Each node has its source text, for messages and for handing to LLDB."""
from __future__ import annotations

from typing import NamedTuple, Union


class Integer(NamedTuple):
    source: str
    number: int
    suffix: str  # in lower case
    is_decimal: bool


class Float(NamedTuple):
    source: str
    number: float
    is_single: bool


class Character(NamedTuple):
    source: str
    code: int


class String(NamedTuple):
    source: str
    data: bytes


class Name(NamedTuple):
    """`x`, `ns::x` or `$rax`."""
    source: str
    path: str


class Tag(NamedTuple):
    """`.red`: an enumerator or a variant of whatever it is compared with or assigned to."""
    source: str
    name: str


class Member(NamedTuple):
    source: str
    base: Node
    name: str
    symbol: str  # . or ->


class Index(NamedTuple):
    source: str
    base: Node
    subscript: Node


class Slice(NamedTuple):
    source: str
    base: Node
    low: Node | None
    high: Node | None


class Call(NamedTuple):
    source: str
    callee: Node
    arguments: tuple[Node, ...]


class Unary(NamedTuple):
    """A prefix operator. `p.*` is `*p`, and `x.?` has the symbol `?`."""
    source: str
    symbol: str
    operand: Node


class Binary(NamedTuple):
    """An operator that evaluates both operands."""
    source: str
    symbol: str
    left: Node
    right: Node


class ShortCircuit(NamedTuple):
    """`&&`, `||` or `orelse`."""
    source: str
    symbol: str
    left: Node
    right: Node


class Conditional(NamedTuple):
    source: str
    condition: Node
    then: Node
    otherwise: Node


class Cast(NamedTuple):
    source: str
    type_name: str  # as C spells it
    operand: Node


class Sizeof(NamedTuple):
    source: str
    operand: Node | str  # a string is the name of a type


class Assignment(NamedTuple):
    source: str
    symbol: str  # + for +=, and empty for =
    target: Node
    value: Node


class Increment(NamedTuple):
    source: str
    symbol: str  # + or -
    target: Node
    is_postfix: bool


Node = Union[Integer, Float, Character, String, Name, Tag, Member, Index, Slice, Call, Unary, Binary, ShortCircuit,
             Conditional, Cast, Sizeof, Assignment, Increment]


def has_effects(part: object) -> bool:
    """Tell whether evaluating a node, or any in a tuple of them, may change the program."""
    return isinstance(part, (Call, Assignment, Increment)) or isinstance(part, tuple) and any(map(has_effects, part))
