"""Converting a value to a type, and writing it to the program."""
from __future__ import annotations

import lldb

from ..errors import ExpressionError
from ..values import floats
from ..values.datatypes import ARRAY, BOOL, FLOAT, INT, NUMBERS, POINTER, REFERENCE, STRUCT, Type
from ..values.decoding import content_of
from ..values.primitives import NULL
from ..values.type_names import short_name
from ..values.values import Value, from_number
from . import hierarchy
from .operands import as_pointer, plain


def convert(value: Value, datatype: Type) -> Value | None:
    """Cast between numbers and pointers. Returns None for any other cast."""
    if datatype.kind not in NUMBERS and datatype.kind != POINTER:
        return None
    if value.type.kind != POINTER:
        value = plain(value)
    if (moved := hierarchy.cast_pointer(value, datatype)) is not None:
        return moved
    source = value if value.type.kind in NUMBERS else as_pointer(value)
    if source is None:
        return None
    number = source.number()
    if datatype.kind == BOOL:
        number = int(number != 0)
    elif datatype.kind != FLOAT and not floats.is_finite(number):
        raise ExpressionError(f"{number} has no value as {short_name(datatype)}")
    elif datatype.kind != FLOAT:
        number = datatype.wrap(int(number))
    return from_number(value.program, datatype, number)


def assign(place: Value, value: Value) -> Value:
    """Write a value and return the place that now holds it."""
    if value.type is NULL and place.type.kind != POINTER and plain(place).type.kind != POINTER:
        raise ExpressionError(f"cannot make {short_name(place.type)} empty; only a pointer can be set to null")
    # Anything but another pointer goes to the content of a pointer that reads as its content.
    is_borrowed = (place.type.kind == POINTER and place.type.language.pointers_read_as_content
                   and value.type.kind != POINTER and value.type is not NULL)
    if is_borrowed or place.type.kind in (STRUCT, REFERENCE) and place.type.name != value.type.name:
        place = content_of(place)[0]
    new = convert(value, place.type)
    if new is not None and place.type.kind == value.type.kind == INT and not place.type.language.converts_implicitly \
            and new.integer() != value.integer():
        raise ExpressionError(f"{value.integer()} does not fit in {short_name(place.type)}")
    if new is None:
        value = hierarchy.upcast(hierarchy.as_declared(value), place.type) or value
        value = value if value.type.name == place.type.name else plain(value)
        if value.type.name != place.type.name or not owns_nothing(place.type):
            raise ExpressionError(f"cannot assign {short_name(value.type)} to {short_name(place.type)}")
        new = value
    if place.address is None:
        return _assign_register(place, new)
    data = new.read()
    if place.bit_range is not None:
        (offset, size), order = place.bit_range, place.program.byte_order
        old, mask = place.read(0, (offset + size + 7) // 8), (1 << size) - 1 << offset
        data = (int.from_bytes(old, order) & ~mask | new.integer() << offset & mask).to_bytes(len(old), order)
    place.program.write(place.address, data)
    return place


def owns_nothing(datatype: Type) -> bool:
    """Tell whether a copy of the bytes is safe. That of a string or a container would have its buffer freed twice."""
    if datatype.kind == POINTER:
        return not datatype.language.pointers_may_own
    if datatype.kind == ARRAY:
        return owns_nothing(datatype.target)
    return all(owns_nothing(field.type) for field in datatype.fields)


def _assign_register(place: Value, new: Value) -> Value:
    if place.problem:
        raise ExpressionError("cannot assign: it is optimized out")
    error = lldb.SBError()
    if place.origin is None or not place.origin.SetValueFromCString(str(float(new.number()) if new.type.kind == FLOAT else new.number()), error):
        raise ExpressionError(f"cannot assign: {error.GetCString() or 'it is not in memory'}")
    return new
