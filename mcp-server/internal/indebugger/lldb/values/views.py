"""What a value means, whatever its language and layout. Decoders make views; text and expressions use them."""
from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Callable, Union

from ..errors import Corrupt, ExpressionError
from .values import Value

Entry = tuple[Value, Value]  # a key and its value

_LARGEST_OBJECT = 1 << 44


@dataclass
class Word:
    """A value with no parts: a number, an enumerator, an empty optional."""
    text: str
    is_null: bool = False


@dataclass
class Text:
    units: Value  # an array of code units
    is_complete: bool = True  # False when no terminator was found
    read_rest: Callable[[], Text] | None = None  # searches further for one

    @property
    def length(self) -> int:
        return self.units.type.length

    def at_least(self, length: float = math.inf) -> Text:
        """Return the text, searched for its end through at least so many code units."""
        return self.read_rest() if self.read_rest and self.length < length else self

    def whole(self) -> Text:
        text = self.at_least()
        if not text.is_complete:
            raise ExpressionError(f"the string does not end within {text.length} characters")
        return text


@dataclass
class Sequence:
    length: int
    items: Callable[[int, int], list[Value]]  # takes a start and a count, both within range
    storage: Value | None = None  # the array that holds the items, if they are contiguous
    is_set: bool = False
    read_rest: Callable[[], Sequence] | None = None  # counts the rest, where `length` is only how far a first count went


@dataclass
class Key:
    """What a map is searched for."""
    precedes: Callable[[Value], bool]  # whether it sorts before a stored key
    integer: int | None


@dataclass
class Mapping:
    length: int
    entries: Callable[[int, int], list[Entry]]  # takes a start and a count, both within range
    # Yields every entry that may have the key. Returns None where only a full scan can tell.
    candidates: Callable[[Key], Iterator[Entry] | None] | None = None


@dataclass
class Record:
    """A struct, a tuple, or the active variant of a sum type."""
    members: list[tuple[str, Value]]
    label: str = ""  # shown before the members
    is_tuple: bool = False
    variant: str = ""  # the active one
    variants: tuple[str, ...] = ()  # all that the type has


@dataclass
class Pointer:
    address: int
    pointee: Value | None  # None for void
    shows_address: bool = True  # False for one that reads as its pointee, such as a Rust reference
    is_iterator: bool = False
    is_contiguous: bool = True  # whether the next element is at the next address


@dataclass
class Wrapper:
    """A holder that reads as its content: a full optional, a cell, a C++ reference."""
    content: Value


View = Union[Word, Text, Sequence, Mapping, Record, Pointer, Wrapper]
Decoder = Callable[[Value], View]


def storage_of(view: View | None) -> Value | None:
    """Return the array that holds the elements, if they are contiguous."""
    return view.units if isinstance(view, Text) else view.storage if isinstance(view, Sequence) else None


def checked_length(length: int, element_size: int = 1, capacity: int | None = None) -> int:
    if length < 0 or length * element_size > _LARGEST_OBJECT or (capacity is not None and length > capacity):
        raise Corrupt(f"invalid length {length}")
    return length


def array_view(array: Value, length: int | None = None) -> Sequence:
    element = array.type.target

    def items(start: int, count: int) -> list[Value]:
        return [array.part(index * element.size, element) for index in range(start, start + count)]

    return Sequence(array.type.length if length is None else length, items, array)
