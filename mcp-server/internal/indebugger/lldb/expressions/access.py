"""Reaching into a value: its members, elements and pointee. Each `source` is the text of the value, for messages."""
from __future__ import annotations

from typing import Callable

from ..errors import ExpressionError
from ..values.datatypes import ARRAY, FUNCTION, INTEGERS, POINTER, REFERENCE, STRUCT, VOID, array_of
from ..values.decoding import content_of, view_of
from ..values.primitives import in_language, integer_type
from ..values.rendering import Rendering
from ..values.type_names import base_name, short_name
from ..values.values import Value, from_number
from ..values.views import Mapping, Pointer, Record, Sequence, Text, View, Word, Wrapper, checked_length, storage_of
from ..values.vtables import most_derived
from . import operands, sequences

_PRIVATE_LAYERS = ("core::cell::UnsafeCell<", "core::mem::maybe_dangling::MaybeDangling<")
_LONGEST_CHAIN = 32


class NoMember(ExpressionError):
    def __init__(self, holder: Value, name: str) -> None:
        super().__init__(f"{short_name(holder.type)} has no member {name}")
        self.holder = holder


def null_error(source: str, view: View) -> ExpressionError:
    state = view.text if isinstance(view, Word) else view.label if isinstance(view, Record) else "null"
    return ExpressionError(f"{source} is {state}")


def dereference(value: Value, source: str) -> Value:
    if value.type.kind == REFERENCE:
        value = value.pointee()
    if value.type.kind == ARRAY:
        return value.part(0, value.type.target)
    if value.type.kind == FUNCTION:
        return value
    if value.type.kind == POINTER and value.integer():
        if value.type.target.kind == VOID:
            raise ExpressionError(f"{source} points to void: cast it first")
        return most_derived(value.pointee())
    view = view_of(value)
    if isinstance(view, Wrapper):
        return _rust_target(value, source) if value.type.language.pointers_read_as_content else view.content
    if isinstance(view, Pointer) and view.pointee is not None:
        return view.pointee
    if isinstance(view, Word) and view.is_null:
        raise null_error(source, view)
    if value.type.language.can_dereference_sequences and isinstance(view, (Text, Sequence)):
        return value  # a str or a slice has no form of its own
    raise ExpressionError(f"{source} is not a pointer: it is {short_name(value.type)}")


def held(value: Value) -> Value:
    """Return the T of a holder such as Rust's RefCell<T>, without the private layer around it."""
    view = view_of(value)
    if not isinstance(view, Wrapper):
        return value
    inner = view_of(view.content) if view.content.type.name.startswith(_PRIVATE_LAYERS) else view
    return inner.content if isinstance(inner, Wrapper) else view.content


def _rust_target(holder: Value, source: str) -> Value:
    """Go as far as Deref does. A holder reads as its content, so a step too few would show only at the next `*`."""
    kind, content = base_name(holder.type.name), held(holder)
    if kind.endswith("Guard"):  # its content is the lock
        return held(dereference(content, source))
    goes_on = kind == "Pin" or (kind != "ManuallyDrop" and _is_pointer(content))  # a cell has no Deref, and stands for its content
    return dereference(content, source) if goes_on else content


def _is_pointer(value: Value) -> bool:
    view = None if value.type.kind == POINTER else view_of(value)
    return _is_pointer(view.content) if isinstance(view, Wrapper) else view is None or isinstance(view, Pointer)


def unwrap(value: Value, source: str) -> Value:
    """Return the content of an optional or a result."""
    if operands.is_optional(value) and isinstance(own := view_of(value), Wrapper):
        return own.content  # which may be null itself
    content, view = content_of(value)
    if isinstance(view, Record) and view.variant in content.type.language.success_variants:
        return view.members[0][1]
    if operands.is_null(content) and content.type.kind not in INTEGERS or isinstance(view, Record) and view.variant == "Err":
        raise null_error(source, view)
    return content


def member(value: Value, name: str, source: str) -> Value:
    """Look for the member in the value, then in what it points to or holds."""
    if value.type.is_range and isinstance(view_of(value), Sequence) and (
            name not in ("len", "items") or (not value.type.language.paths_use_dots and sequences.has_member(value, name))):
        return sequences.project(value, name, lambda item: member(item, name, "it"))
    for _ in range(_LONGEST_CHAIN):
        if value.type.kind == POINTER and value.type.target.kind == STRUCT and value.integer():
            value = most_derived(value.pointee())
        if value.declared is not None and value.declared.has(name):  # a derived class may have one of the same name
            return value.declared[name]
        if not value.type.language.content_hides_members and value.has(name):
            return value[name]
        view = view_of(value)
        if isinstance(view, Wrapper):
            value = view.content
        elif isinstance(view, Pointer) and view.pointee is not None:
            value = view.pointee
        elif isinstance(view, Record) and view.variant in value.type.language.success_variants and not name.isdigit():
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
        return size_value(value, length_of(view))
    if value.has(name):
        return value[name]
    if name == "items" and isinstance(view, (Text, Sequence)):
        return value
    if isinstance(view, Word) and view.is_null:
        raise null_error(source, view)
    if isinstance(view, Word) and not view.is_integer and view.text.endswith(">"):  # it says why its members are not known
        raise ExpressionError(f"{source} is {view.text}")
    raise NoMember(value, name)


def length_of(view: Text | Sequence | Mapping) -> int:
    if isinstance(view, Text):
        return view.whole().length
    return view.read_rest().length if isinstance(view, Sequence) and view.read_rest else view.length


def size_value(value: Value, number: int) -> Value:
    return from_number(value.program, in_language(integer_type(value.program.word_size, False), value.type.language), number)


def index_number(index: Value, length: int | None = None) -> int:
    index = operands.plain(index)
    if index.type.kind not in INTEGERS:
        raise ExpressionError(f"an index must be an integer, not {short_name(index.type)}")
    if length is not None and not 0 <= index.integer() < length:
        raise ExpressionError(f"index {index.integer()} is out of range: the length is {length}")
    return index.integer()


def _is_raw_pointer(value: Value) -> bool:
    return value.type.kind == POINTER and value.type.language.is_raw_pointer(value.type)


def element(value: Value, index: Value, source: str, look_up: Callable[[Value, Mapping], Value | None] | None = None) -> Value:
    """`look_up` finds the index among a map's keys."""
    if value.type.kind == REFERENCE:
        value = value.pointee()
    if value.type.kind == ARRAY or _is_raw_pointer(value):
        if value.type.kind == POINTER and not value.integer():
            raise null_error(source, view_of(value))
        first = dereference(value, source) if value.type.kind == ARRAY else value.pointee()
        if not first.type.size and (value.type.kind == POINTER or first.type.is_open):
            raise ExpressionError(f"the size of what {source} points to is not known: cast it first")
        is_bounded = value.type.kind == ARRAY and not value.type.is_open
        offset = index_number(index, value.type.length if is_bounded else None) * first.type.size
        return (value if value.type.kind == ARRAY else first).part(offset, first.type)
    value, view = content_of(value)
    if isinstance(view, Pointer) and view.pointee is not None:
        if view.is_iterator or not isinstance(view_of(view.pointee), (Sequence, Mapping, Text)):  # or a unique_ptr<T[]>
            operands.check_contiguous(value)
            return view.pointee.part(index_number(index) * view.pointee.type.size, view.pointee.type)
        value, view = content_of(view.pointee)
    if isinstance(view, Text):
        unit = view.units.type.target
        return view.units.part(index_number(index, length_of(view)) * unit.size, unit)
    if isinstance(view, Sequence):
        return view.items(index_number(index, view.length), 1)[0]
    if isinstance(view, Mapping) and look_up:
        found = look_up(value, view)
        if found is None:
            raise ExpressionError(f"{source} has no key {Rendering(index).text}")
        return found
    if isinstance(view, Record) and view.is_tuple:
        return view.members[index_number(index, len(view.members))][1]
    if isinstance(view, Word) and view.is_null:
        raise null_error(source, view)
    raise ExpressionError(f"cannot index {source}: it is {short_name(value.type)}")


def subrange(value: Value, low: Value | None, high: Value | None, source: str) -> Value:
    """Return `value[low..high]` as an array. This is also how to see a pointer as one."""
    view = view_of(value) if value.type.is_range and value.type.kind != ARRAY else None
    if not (isinstance(view, Sequence) and high is not None and index_number(high) <= view.length):  # a walk need not go further
        view = None if _is_raw_pointer(value) else content_of(value, through_pointers=True)[1]
    if isinstance(view, Sequence) and view.storage is None:
        start, end = index_number(low) if low else 0, index_number(high) if high else view.length
        if not 0 <= start <= end <= view.length:
            raise ExpressionError(f"{start}..{end} is out of range: the length is {view.length}")
        return sequences.part_of(value, view, start, end)
    if isinstance(view, Text):
        view = view.at_least()
    storage = storage_of(view) if value.type.kind != ARRAY else None if value.type.is_open else value
    if storage is not None:
        start, end = index_number(low) if low else 0, index_number(high) if high else storage.type.length
    elif high is not None and (_is_raw_pointer(value) or value.type.kind == ARRAY):
        start, end = index_number(low) if low else 0, index_number(high)
    else:
        raise ExpressionError(f"cannot take a range of {source}: it needs elements and an end")
    if start > end or (storage is not None and (start < 0 or end > storage.type.length)):
        raise ExpressionError(f"{start}..{end} is out of range" + (f": the length is {storage.type.length}" if storage else ""))
    unit = (storage or value).type.target
    array = array_of(unit, checked_length(end - start, unit.size))
    if isinstance(view, Text):
        array.decoder = Text
    array.is_range = True
    return (storage or dereference(value, source)).part(start * unit.size, array)
