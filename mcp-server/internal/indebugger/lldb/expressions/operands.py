"""A value as an operator takes it: as a number, a pointer, a truth or a text."""
from __future__ import annotations

from ..errors import ExpressionError
from ..values.datatypes import ARRAY, FUNCTION, INTEGERS, NUMBERS, OTHER, POINTER, REFERENCE, STRUCT, Type, array_of, pointer_to
from ..values.decoding import content_of, view_of
from ..values.escaping import decode
from ..values.memory import Program
from ..values.primitives import BOOLEAN, NOTHING, plain_character
from ..values.type_names import short_name
from ..values.values import Value, from_number
from ..values.views import Pointer, Record, Text, Word, Wrapper

_LONGEST_COMPARED_TEXT = 16 << 20
_LIST = "{…}"


def boolean(value: Value, truth: bool) -> Value:
    return Value(value.program, BOOLEAN, None, b"\1" if truth else b"\0")


def literal(program: Program, data: bytes) -> Value:
    datatype = array_of(plain_character(program), len(data))
    datatype.decoder, datatype.written = Text, "string literal"
    return Value(program, datatype, None, data)


def is_literal(value: Value) -> bool:
    """Tell whether a value is a string written in the expression."""
    return value.type.decoder is Text and value.address is None and not value.type.is_described


def list_of(program: Program, items: list[Value]) -> Value:
    """Make the value of `(a, b)` or `{a, b}`, which has a type only where it is used."""
    datatype = Type(OTHER, _LIST, 0)
    datatype.decoder = lambda _: Record([(str(index), item) for index, item in enumerate(items)], is_tuple=True)
    return Value(program, datatype)


def items_of(value: Value) -> list[Value] | None:
    view = view_of(value) if value.type.name == _LIST else None
    return [item for _, item in view.members] if isinstance(view, Record) else None


def variant_index(variant: Value) -> int:
    """Return which alternative a std::variant holds."""
    return variant["_M_index" if variant.has("_M_index") else "__impl_.__index" if variant.has("__impl_") else "__impl.__index"].integer()


def innermost(value: Value) -> Value:
    """Look through structs of one member."""
    while value.type.kind == STRUCT and len(value.type.fields) == 1:
        value = value.field(value.type.fields[0])
    return value


def plain(value: Value) -> Value:
    """Look through references, cells and optionals."""
    if value.type.kind in NUMBERS or (value.type.kind == POINTER and not value.type.language.pointers_read_as_content):
        return value
    return content_of(value)[0]


def as_pointer(value: Value) -> Value | None:
    """Return the pointer that C would use in place of this value, if there is one."""
    program, datatype = value.program, value.type
    if datatype.kind == POINTER:
        return value
    if datatype.kind in (ARRAY, FUNCTION) and value.address is not None:
        target = datatype.target if datatype.kind == ARRAY else datatype
        return from_number(program, pointer_to(target, program), value.address)
    if datatype.kind in NUMBERS:
        return None
    view = content_of(value)[1]
    if isinstance(view, Pointer):
        target = (view.pointee.declared or view.pointee).type if view.pointee else NOTHING
        return from_number(program, pointer_to(target, program), view.address)
    return from_number(program, pointer_to(NOTHING, program), 0) if isinstance(view, Word) and view.is_null else None


def check_contiguous(*values: Value) -> None:
    for value in values:
        view = view_of(value) if value.type.kind == STRUCT else None
        if isinstance(view, Pointer) and not view.is_contiguous:
            raise ExpressionError("this iterator cannot be moved or ordered here, as its elements are not contiguous; index the container")


def is_null(value: Value) -> bool:
    """Tell whether a pointer or an optional is empty."""
    if value.type.kind in INTEGERS or value.type.kind == POINTER:
        return value.integer() == 0
    view = content_of(value)[1]
    if isinstance(view, Record) and "None" in view.variants:
        return view.variant == "None"
    return isinstance(view, Word) and view.is_null


def is_optional(value: Value) -> bool:
    return value.type.language.is_optional(value.type)


def has_value(optional: Value) -> bool:
    """An optional may hold a null pointer, and is then not empty."""
    return isinstance(view_of(optional), Wrapper) or not is_null(optional)


def truth(value: Value) -> bool:
    if value.type.kind == REFERENCE:
        value = value.pointee()
    if is_optional(value):
        return has_value(value)
    value = plain(value)
    if value.type.kind in NUMBERS:
        return value.number() != 0
    pointer = as_pointer(value)
    if pointer is None:
        raise ExpressionError(f"a {short_name(value.type)} is neither true nor false")
    return pointer.integer() != 0


def text_of(value: Value, limit: int | None = None) -> bytes | None:
    """Return any kind of string as UTF-8: all of it, or its first `limit` code units."""
    view = content_of(value, through_pointers=True)[1]
    if not isinstance(view, Text):
        return None
    view = view.whole() if limit is None else view.at_least(limit)
    length, unit = view.length if limit is None else min(view.length, limit), view.units.type.target.size
    if length > _LONGEST_COMPARED_TEXT:
        raise ExpressionError(f"a string of {view.length} characters is too long to search or compare; take a range of it")
    data = view.units.read(0, length * unit)
    return data if unit == 1 else decode(data, unit, value.program.byte_order).encode()
