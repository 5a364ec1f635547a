"""Finds a key in a map or a set, by what the container itself takes for the same key."""
from __future__ import annotations

import re
import time
from collections.abc import Iterator
from typing import Callable, TypeVar

from ..errors import ExpressionError
from ..values import paths
from ..values.datatypes import INTEGERS, NUMBERS, POINTER, STRUCT, Type
from ..values.type_names import base_name, short_name
from ..values.values import Value
from ..values.views import Entry, Key, Mapping, Sequence
from . import arguments, assignment, cpp_operators, functions, operands, rust_traits
from .comparison import compare
from .runner import Runner

_Item = TypeVar("_Item")
_Relation = Callable[[Value, Value], bool]

_SCAN_SECONDS = 3
_DEEPEST_MEMBER = 8
# The index of the template's argument that compares keys.
_ORDERED = {"map": 2, "multimap": 2, "set": 1, "multiset": 1}
_UNORDERED = {"unordered_map": 3, "unordered_multimap": 3, "unordered_set": 2, "unordered_multiset": 2}
_USUAL_CONTEXT = re.compile(r"\b(Auto|String)Context\b")


def scan(fetch: Callable[[int, int], list[_Item]], length: int) -> Iterator[_Item]:
    """Yield all of a container's items or entries, within a time limit."""
    deadline, start, count = time.monotonic() + _SCAN_SECONDS, 0, 64
    while start < length:
        for item in fetch(start, min(count, length - start)):
            if time.monotonic() > deadline:
                raise ExpressionError(f"gave up after searching {start} of {length} entries")
            start += 1
            yield item
        count = min(count * 4, 16384)


def look_up(runner: Runner, container: Value, view: Mapping | Sequence, wanted: Value) -> Value | None:
    """Return the value of a map's key, or the item of a set or a list."""
    def entries(start: int, count: int) -> list[Entry]:
        return view.entries(start, count) if isinstance(view, Mapping) else [(item, item) for item in view.items(start, count)]

    if not view.length:
        return None
    wanted, kind = wanted if cpp_operators.is_class(wanted) else operands.plain(wanted), base_name(container.type.name)
    first = operands.plain(entries(0, 1)[0][0])
    relation = _own_relation(runner, container, kind) if container.type.language.has_classes else None
    is_keyed = container.type.language.has_classes and (kind in _ORDERED or kind in _UNORDERED)
    if is_keyed and (cpp_operators.is_class(first) or (first.type.kind == POINTER and relation)):
        wanted = arguments.convert(runner, wanted, first.type)
    elif is_keyed and first.type.kind in NUMBERS and wanted.type.kind in NUMBERS and not relation:
        wanted = assignment.convert(wanted, first.type) or wanted
    if kind in _ORDERED and is_keyed and (relation or first.type.kind not in NUMBERS):
        return _bisect(entries, view.length, wanted, relation or (lambda a, b: compare(runner, "<", a, b)))
    if kind.startswith("BTree") and rust_traits.may_overload(first) and rust_traits.is_written_by_hand(runner, first.type, "Ord"):
        return _bisect(entries, view.length, wanted, lambda a, b: rust_traits.order(runner, "Ord", a, b) == -1)
    key = Key(lambda stored: compare(runner, "<", wanted, stored), wanted.integer() if wanted.type.kind in INTEGERS else None)
    is_ordered = not relation and (wanted.type.kind in INTEGERS or operands.text_of(wanted, 0) is not None)
    candidates = view.candidates(key) if isinstance(view, Mapping) and view.candidates and is_ordered else None
    is_same = relation or (lambda a, b: compare(runner, "==", a, b))
    found = next((value for stored, value in (scan(entries, view.length) if candidates is None else candidates) if is_same(stored, wanted)), None)
    if found is None and container.type.language.paths_use_dots and "hash_map." in container.type.name and not _USUAL_CONTEXT.search(container.type.name):
        raise ExpressionError("no key is identical, and whether one is equal is for the map's own context to say")
    return found


def _bisect(entries: Callable[[int, int], list[Entry]], length: int, wanted: Value, precedes: _Relation) -> Value | None:
    low, high = 0, length
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if precedes(entries(middle, 1)[0][0], wanted) else (low, middle)
    found = entries(low, 1) if low < length else []
    return found[0][1] if found and not precedes(wanted, found[0][0]) else None


def _own_relation(runner: Runner, container: Value, kind: str) -> _Relation | None:
    """Return how a C++ container orders its keys, or tests them for equality. None is the usual way."""
    index = _ORDERED.get(kind) or _UNORDERED.get(kind)
    listed = paths.split(container.type.name.partition("<")[2][:-1], ",")
    if index is None or index >= len(listed) or paths.comparable(listed[index]).startswith(("std::less<", "std::equal_to<")):
        return None
    if paths.comparable(listed[index]).startswith("std::greater<"):
        return lambda a, b: compare(runner, ">", a, b)
    datatype = container.type.argument(index)
    functor = _part_of_type(container, datatype, _DEEPEST_MEMBER) or (None if datatype.fields or datatype.kind != STRUCT else container.part(0, datatype))
    if functor is None:
        raise ExpressionError(f"the container's {short_name(datatype)} cannot be found in it")

    def relation(a: Value, b: Value) -> bool:
        function = functions.at_address(runner.program, functor.integer(), datatype.language) if datatype.kind == POINTER else None
        result = arguments.call(runner, function, [a, b]) if function else cpp_operators.apply(runner, "()", [functor, a, b])
        if result is None:
            raise cpp_operators.missing(runner, "()", [functor, a, b])
        return operands.truth(result)

    return relation


def _part_of_type(value: Value, datatype: Type, depth: int) -> Value | None:
    if value.type.name == datatype.name:
        return value
    parts = (_part_of_type(value.field(field), datatype, depth - 1) for field in (value.type.fields if depth else ()))
    return next(filter(None, parts), None)
