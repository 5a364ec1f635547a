"""Reaching into a value: members, elements, pointees, and the methods that need no code run."""
from __future__ import annotations

import time
from typing import Iterator

from . import operators
from ..values.c_values import most_derived
from ..values.datatypes import ARRAY, INTEGERS, POINTER, REFERENCE, STRUCT, VOID, array_of
from ..values.decoding import content_of, view_of
from ..errors import ExpressionError
from ..values.primitives import integer_type
from ..values.rendering import Rendering
from ..sources import RUST, ZIG
from ..values.type_names import short_name
from ..values.values import Value, from_number
from ..values.views import Key, Mapping, Pointer, Record, Sequence, Text, View, Word, Wrapper, checked_length, storage_of

_LONGEST_CHAIN = 32
_SCAN_SECONDS = 3
_LENGTHS = ("len", "size", "length")


def _null_error(source: str, view: Word | Record) -> ExpressionError:
    return ExpressionError(f"{source} is {view.text if isinstance(view, Word) else view.label}")


def dereference(value: Value, source: str) -> Value:
    if value.type.kind == REFERENCE:
        value = value.pointee()
    if value.type.kind == ARRAY:
        return value.part(0, value.type.target)
    if value.type.kind == POINTER and value.integer():
        if value.type.target.kind == VOID:
            raise ExpressionError(f"{source} points to void: cast it first")
        return most_derived(value.pointee())
    view = view_of(value)
    if isinstance(view, Wrapper):
        is_guard = value.type.language == RUST and view.content.type.kind == POINTER
        return dereference(view.content, source) if is_guard else view.content
    if isinstance(view, Pointer) and view.pointee is not None:
        return view.pointee
    if isinstance(view, Word) and view.is_null:
        raise _null_error(source, view)
    if value.type.language == RUST and isinstance(view, (Text, Sequence)):
        return value  # a str or a slice has no form of its own
    raise ExpressionError(f"{source} is not a pointer: it is {short_name(value.type)}")


def unwrap(value: Value, source: str) -> Value:
    """Return the content of an optional or a result."""
    content, view = content_of(value)
    if isinstance(view, Record) and view.variant in ("Some", "Ok") and content.type.language == RUST:
        return view.members[0][1]
    if operators.is_null(content) and content.type.kind not in INTEGERS or getattr(view, "variant", "") == "Err":
        raise _null_error(source, view)
    return content


def member(value: Value, name: str, source: str) -> Value:
    """Look for the member in the value, then in what it points to or holds."""
    for _ in range(_LONGEST_CHAIN):
        if value.type.kind == POINTER and value.type.target.kind == STRUCT and value.integer():
            value = most_derived(value.pointee())
        if value.declared is not None and value.declared.has(name):  # a derived class may have one of the same name
            return value.declared[name]
        # Rust's holders have private fields such as `value`, which must not hide those of their content.
        if value.type.language != RUST and value.has(name):
            return value[name]
        view = view_of(value)
        if isinstance(view, Wrapper) or (isinstance(view, Pointer) and view.pointee is not None):
            value = view.content if isinstance(view, Wrapper) else view.pointee
        elif isinstance(view, Record) and view.variant in ("Some", "Ok") and not name.isdigit():
            value = view.members[0][1]
        else:
            break
    if isinstance(view, Record):
        for index, (label, part) in enumerate(view.members):
            if label == name or (view.is_tuple and name in (str(index), f"__{index}")):
                return part
        if name in view.variants or (view.variants and not view.members):
            raise ExpressionError(f"{source} is {view.label or '.' + view.variant}")
    if name == "len" and isinstance(view, (Text, Sequence, Mapping)):
        return _size(value, _length(content_of(value)[1]))
    if value.has(name):
        return value[name]
    if name == "items" and isinstance(view, (Text, Sequence)):
        return value
    if isinstance(view, Word) and view.is_null:
        raise _null_error(source, view)
    raise ExpressionError(f"{short_name(value.type)} has no member {name}")


def _length(view: Text | Sequence | Mapping) -> int:
    return view.whole().length if isinstance(view, Text) else view.length


def _size(value: Value, number: int) -> Value:
    return from_number(value.program, integer_type(value.program.word_size, False), number)


def _position(index: Value, length: int | None) -> int:
    index = operators.plain(index)
    if index.type.kind not in INTEGERS:
        raise ExpressionError(f"an index must be an integer, not {short_name(index.type)}")
    if length is not None and not 0 <= index.integer() < length:
        raise ExpressionError(f"index {index.integer()} is out of range: the length is {length}")
    return index.integer()


def _is_c_pointer(value: Value) -> bool:
    """In Rust and Zig, indexing a pointer to a container indexes the container."""
    if value.type.kind != POINTER:
        return False
    if value.type.language == RUST:
        return value.type.written.startswith("*")
    return not (value.type.language == ZIG and value.type.target.kind == ARRAY)


def element(value: Value, index: Value, source: str) -> Value:
    if value.type.kind == REFERENCE:
        value = value.pointee()
    if value.type.kind == ARRAY or _is_c_pointer(value):
        if value.type.kind == POINTER and not value.integer():
            raise _null_error(source, view_of(value))
        first = dereference(value, source) if value.type.kind == ARRAY else value.pointee()
        if not first.type.size and value.type.kind == POINTER:
            raise ExpressionError(f"the size of what {source} points to is not known: cast it first")
        is_bounded = value.type.kind == ARRAY and (value.type.size or not value.type.written.endswith("[]"))
        offset = _position(index, value.type.length if is_bounded else None) * first.type.size
        return (value if value.type.kind == ARRAY else first).part(offset, first.type)
    value, view = content_of(value)
    if isinstance(view, Pointer) and view.pointee is not None:
        if view.is_iterator or not isinstance(view_of(view.pointee), (Sequence, Mapping, Text)):  # or a unique_ptr<T[]>
            operators.check_contiguous(value)
            return view.pointee.part(_position(index, None) * view.pointee.type.size, view.pointee.type)
        value, view = content_of(view.pointee)
    if isinstance(view, Text):
        unit = view.units.type.target
        return view.units.part(_position(index, _length(view)) * unit.size, unit)
    if isinstance(view, Sequence):
        return view.items(_position(index, view.length), 1)[0]
    if isinstance(view, Mapping):
        found = _look_up(view, index)
        if found is None:
            raise ExpressionError(f"{source} has no key {Rendering(index).text}")
        return found
    if isinstance(view, Record) and view.is_tuple:
        return view.members[_position(index, len(view.members))][1]
    if isinstance(view, Word) and view.is_null:
        raise _null_error(source, view)
    raise ExpressionError(f"cannot index {source}: it is {short_name(value.type)}")


def subrange(value: Value, low: Value | None, high: Value | None, source: str) -> Value:
    """Return `value[low..high]` as an array. This is also how to see a pointer as one."""
    view = None if _is_c_pointer(value) else content_of(value, through_pointers=True)[1]
    storage = value if value.type.kind == ARRAY and value.type.size else storage_of(view.reaching() if isinstance(view, Text) else view)
    if storage is None and (high is None or not (_is_c_pointer(value) or value.type.kind == ARRAY)):
        raise ExpressionError(f"cannot take a range of {source}: it needs contiguous elements and an end")
    start = _position(low, None) if low else 0
    end = _position(high, None) if high else storage.type.length
    if start > end or (storage is not None and (start < 0 or end > storage.type.length)):
        raise ExpressionError(f"{start}..{end} is out of range" + (f": the length is {storage.type.length}" if storage else ""))
    unit = (storage or value).type.target
    array = array_of(unit, checked_length(end - start, unit.size))
    if isinstance(view, Text):
        array.decoder = Text
    return (storage or dereference(value, source)).part(start * unit.size, array)


def _scan(view: Sequence | Mapping) -> Iterator:
    fetch = view.items if isinstance(view, Sequence) else view.entries
    deadline, start, count = time.monotonic() + _SCAN_SECONDS, 0, 64
    while start < view.length:
        if time.monotonic() > deadline:
            raise ExpressionError(f"gave up after searching {start} of {view.length} entries")
        yield from fetch(start, min(count, view.length - start))
        start, count = start + count, min(count * 4, 16384)


def _look_up(view: Mapping, wanted: Value) -> Value | None:
    wanted = operators.plain(wanted)
    key = Key(lambda stored: operators.compare("<", wanted, stored),
              wanted.integer() if wanted.type.kind in INTEGERS else None)
    is_ordered = wanted.type.kind in INTEGERS or operators.text_of(wanted, 0) is not None
    candidates = view.candidates(key) if view.candidates and is_ordered else None
    entries = _scan(view) if candidates is None else candidates
    return next((value for stored, value in entries if operators.compare("==", stored, wanted)), None)


def method(value: Value, name: str, arguments: list[Value], source: str) -> Value | None:
    """Answer a call on a standard type from memory. Returns None if the program's own code must run."""
    holder = value.pointee() if value.type.kind == REFERENCE else value
    if holder.type.language == RUST or holder.type.name.startswith(("std::", "?")):
        answer = _holder_method(holder, name, source) if not arguments else None
        if answer is not None:
            return answer
    content, view = content_of(value, through_pointers=True)
    if isinstance(view, (Text, Sequence, Mapping)):
        return _container_method(content, view, name, arguments, source)
    if isinstance(view, Word) and view.is_null:
        raise _null_error(source, view)
    return None


def _holder_method(value: Value, name: str, source: str) -> Value | None:
    view = content_of(value)[1]
    if isinstance(view, Record) and name.startswith("is_") and name[3:].capitalize() in view.variants:
        return operators.boolean(value, view.variant == name[3:].capitalize())
    if name == "has_value" and "optional<" in value.type.name:
        return operators.boolean(value, operators.has_value(value))
    if (name == "value" and "optional<" in value.type.name) or (name == "unwrap" and getattr(view, "variants", ())):
        return unwrap(value, source)
    if name == "get" and "_ptr<" in value.type.name:
        return operators.as_pointer(value)
    if name in ("borrow", "get", "load") and value.type.name.startswith(("core::", "alloc::", "std::atomic<")):
        return content_of(value)[0]
    return None


def _container_method(value: Value, view: View, name: str, arguments: list[Value], source: str) -> Value | None:
    if not arguments:
        if name in _LENGTHS or (name == "count" and value.type.language == ZIG):  # a bitset's counts its ones
            return _size(value, _length(view))
        if name in ("is_empty", "empty"):
            return operators.boolean(value, view.length == 0)
        if name in ("front", "back") and not isinstance(view, Mapping):
            if not view.length:
                raise ExpressionError(f"{source} is empty")
            return element(value, _size(value, 0 if name == "front" else _length(view) - 1), source)
        if name in ("c_str", "as_str") and isinstance(view, Text):
            return value
        if name in ("data", "as_ptr") and not isinstance(view, Mapping):
            storage = storage_of(view)
            return storage and operators.as_pointer(storage)
    if len(arguments) != 1:
        return None
    argument = arguments[0]
    if name == "at":
        return element(value, argument, source)
    if isinstance(view, Text):
        part = operators.text_of(argument)
        test = {"contains": bytes.__contains__, "starts_with": bytes.startswith, "ends_with": bytes.endswith}.get(name)
        if not test or part is None:
            return None
        return operators.boolean(value, test(operators.text_of(value, len(part) if name == "starts_with" else None), part))
    if name in ("contains", "contains_key") or (name == "count" and "multi" not in value.type.name.partition("<")[0]):
        if isinstance(view, Mapping):
            found = _look_up(view, argument) is not None
        else:
            found = any(operators.compare("==", item, argument) for item in _scan(view))
        return _size(value, found) if name == "count" else operators.boolean(value, found)
    return None


def c_function(name: str, arguments: list[Value]) -> Value | None:
    """Answer the string functions that conditions use. Calling them is slow, and libc seldom has their types."""
    if (name, len(arguments)) not in (("strlen", 1), ("strcmp", 2), ("strncmp", 3)):
        return None
    limit = max(_position(arguments[2], None), 0) if name == "strncmp" else None
    texts = [operators.text_of(argument, limit) for argument in arguments[:2]]
    if None in texts:
        raise ExpressionError(f"{name} needs readable strings, not {Rendering(arguments[texts.index(None)]).text}")
    if name == "strlen":
        return _size(arguments[0], len(texts[0]))
    first, second = texts
    return from_number(arguments[0].program, integer_type(4, True), (first > second) - (first < second))
