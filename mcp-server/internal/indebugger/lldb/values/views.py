"""What a value means, whatever its language and layout. Decoders make views; text and expressions use them.

They are plain classes because dataclasses are slow to import, which each launch would pay for.
"""
from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Callable, Union

from ..errors import Corrupt, ExpressionError
from .values import Value

Entry = tuple[Value, Value]  # a key and its value

_LARGEST_OBJECT = 1 << 44


class Word:
    """A value with no parts: a number, an enumerator, an empty optional."""

    def __init__(self, text: str, is_null: bool = False, is_integer: bool = False) -> None:
        self.text, self.is_null = text, is_null
        self.is_integer = is_integer  # it spells the value's own integer, which another base could too


class Text:
    def __init__(self, units: Value, is_complete: bool = True, read_rest: Callable[[], Text] | None = None) -> None:
        self.units = units  # an array of code units
        self.is_complete = is_complete  # False when no terminator was found
        self.read_rest = read_rest  # searches further for one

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


class Sequence:
    def __init__(self, length: int, items: Callable[[int, int], list[Value]], storage: Value | None = None,
                 is_set: bool = False, read_rest: Callable[[], Sequence] | None = None, is_open: bool = False,
                 ending: str = "", link: str = "") -> None:
        self.length = length
        self.items = items  # takes a start and a count, both within range
        self.storage = storage  # the array that holds the items, if they are contiguous
        self.is_set = is_set
        self.read_rest = read_rest  # counts the rest, where `length` is only how far a first count went
        self.is_open = is_open  # there may be more than `length`, and only the program knows
        self.ending = ending  # why a walk ended, if not at a null
        self.link = link  # the member that leads from each item to the next, and so is not shown


class Key:
    """What a map is searched for."""

    def __init__(self, precedes: Callable[[Value], bool], integer: int | None) -> None:
        self.precedes = precedes  # whether it sorts before a stored key
        self.integer = integer


class Mapping:
    def __init__(self, length: int, entries: Callable[[int, int], list[Entry]],
                 candidates: Callable[[Key], Iterator[Entry] | None] | None = None) -> None:
        self.length = length
        self.entries = entries  # takes a start and a count, both within range
        # Yields every entry that may have the key. Returns None where only a full scan can tell.
        self.candidates = candidates


class Record:
    """A struct, a tuple, or the active variant of a sum type."""

    def __init__(self, members: list[tuple[str, Value]], label: str = "", is_tuple: bool = False, variant: str = "",
                 variants: tuple[str, ...] = (), is_raw: bool = False, is_flat: bool = False) -> None:
        self.members = members
        self.label = label  # shown before the members
        self.is_tuple = is_tuple
        self.variant = variant  # the active one
        self.variants = variants  # all that the type has
        self.is_raw = is_raw  # the private members of a type whose layout was not recognised
        self.is_flat = is_flat  # it only groups its members, and is no level of nesting


class Pointer:
    def __init__(self, address: int, pointee: Value | None, shows_address: bool = True, is_iterator: bool = False,
                 is_contiguous: bool = True, counts: tuple[int, int] | None = None) -> None:
        self.address = address
        self.pointee = pointee  # None for void
        self.shows_address = shows_address  # False for one that reads as its pointee, such as a Rust reference
        self.is_iterator = is_iterator
        self.is_contiguous = is_contiguous  # whether the next element is at the next address
        self.counts = counts  # of the strong and the weak references, if it is one


class Wrapper:
    """A holder that reads as its content: a full optional, a cell, a C++ reference."""

    def __init__(self, content: Value) -> None:
        self.content = content


View = Union[Word, Text, Sequence, Mapping, Record, Pointer, Wrapper]
Decoder = Callable[[Value], View]


def storage_of(view: View | None) -> Value | None:
    """Return the array that holds the elements, if they are contiguous."""
    return view.units if isinstance(view, Text) else view.storage if isinstance(view, Sequence) else None


def keys_of(mapping: Mapping) -> Sequence:
    return Sequence(mapping.length, lambda start, count: [key for key, _ in mapping.entries(start, count)], is_set=True)


def checked_length(length: int, element_size: int = 1, capacity: int | None = None) -> int:
    if length < 0 or length * element_size > _LARGEST_OBJECT or (capacity is not None and length > capacity):
        raise Corrupt(f"invalid length {length}")
    return length


def array_view(array: Value, length: int | None = None, is_open: bool = False) -> Sequence:
    element = array.type.target

    def items(start: int, count: int) -> list[Value]:
        return [array.part(index * element.size, element) for index in range(start, start + count)]

    return Sequence(array.type.length if length is None else length, items, array, is_open=is_open)
