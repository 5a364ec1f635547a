"""Arithmetic, comparison, conversion and assignment, by C's rules."""
from __future__ import annotations

import math
import operator
from typing import Any

import lldb

from ..values.datatypes import ARRAY, BOOL, FLOAT, FUNCTION, INT, INTEGERS, NUMBERS, POINTER, REFERENCE, STRUCT, Type, pointer_to
from ..values.decoding import content_of, view_of
from ..errors import ExpressionError
from ..values.escaping import decode
from ..values.primitives import BOOLEAN, DOUBLE, NOTHING, NULL, SINGLE, integer_type
from ..sources import C, RUST, ZIG
from ..values.type_names import short_name
from ..values.values import Value, from_number
from ..values.views import Pointer, Record, Sequence, Text, Word, Wrapper

COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt,
               "<=": operator.le, ">=": operator.ge}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor, "<<": operator.lshift, ">>": operator.rshift}
_LONGEST_COMPARED_TEXT = 16 << 20
_MOST_COMPARED_ITEMS = 10_000


def boolean(value: Value, truth: bool) -> Value:
    return Value(value.program, BOOLEAN, None, b"\1" if truth else b"\0")


def plain(value: Value) -> Value:
    """Look through references, cells and optionals."""
    if value.type.kind in NUMBERS or (value.type.kind == POINTER and value.type.language != RUST):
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
        return from_number(program, pointer_to((view.pointee.declared or view.pointee).type if view.pointee else NOTHING, program), view.address)
    return from_number(program, pointer_to(NOTHING, program), 0) if isinstance(view, Word) and view.is_null else None


def is_null(value: Value) -> bool:
    """Tell whether a pointer or an optional is empty."""
    if value.type.kind in INTEGERS or value.type.kind == POINTER:
        return value.integer() == 0
    view = content_of(value)[1]
    if isinstance(view, Record) and "None" in view.variants:
        return view.variant == "None"
    return isinstance(view, Word) and view.is_null


def _is_optional(value: Value) -> bool:
    return value.type.name.startswith(("?", "std::optional<", "core::option::Option<"))


def has_value(optional: Value) -> bool:
    """An optional may hold a null pointer, and is then not empty."""
    return isinstance(view_of(optional), Wrapper) or not is_null(optional)


def truth(value: Value) -> bool:
    if value.type.kind == REFERENCE:
        value = value.pointee()
    if _is_optional(value):
        return has_value(value)
    value = plain(value)
    if value.type.kind in NUMBERS:
        return value.number() != 0
    pointer = as_pointer(value)
    if pointer is None:
        raise ExpressionError(f"a {short_name(value.type)} is neither true nor false")
    return pointer.integer() != 0


def _promoted(value: Value) -> Type:
    datatype = value.type
    if datatype.kind == FLOAT:
        return SINGLE if datatype.size <= 4 else DOUBLE
    if datatype.size < 4 or (value.bit_range is not None and value.bit_range[1] < 32):
        return integer_type(4, True)
    if datatype.size > 16:
        raise ExpressionError(f"cannot compute with a {short_name(datatype)}")
    return datatype if datatype.prefers_hex else integer_type(1 << (datatype.size - 1).bit_length(), datatype.signed)


def _common_type(left: Value, right: Value) -> Type:
    return max(_promoted(left), _promoted(right), key=lambda t: (t.kind == FLOAT, t.size, not t.signed, t.prefers_hex))


def _mismatch(symbol: str, *operands: Value) -> ExpressionError:
    return ExpressionError(f"cannot apply {symbol} to " + " and ".join(short_name(value.type) for value in operands))


def unary(symbol: str, value: Value) -> Value:
    value = plain(value)
    if value.type.kind not in (INTEGERS if symbol == "~" else NUMBERS):
        raise _mismatch(symbol, value)
    number = value.number()
    return from_number(value.program, _promoted(value), ~number if symbol == "~" else -number if symbol == "-" else number)


def negation(value: Value) -> Value:
    """Rust's `!`, which flips the bits of an integer."""
    content = plain(value)
    if content.type.kind != INT:
        return boolean(value, not truth(value))
    return from_number(value.program, content.type, ~content.integer())


def binary(symbol: str, left: Value, right: Value) -> Value:
    if symbol in COMPARISONS:
        return boolean(left, compare(symbol, left, right))
    left, right = plain(left), plain(right)
    if left.type.kind not in NUMBERS or right.type.kind not in NUMBERS:
        return _pointer_arithmetic(symbol, left, right)
    result = _promoted(left) if symbol in ("<<", ">>") else _common_type(left, right)
    a, b = left.number(), right.number()
    if symbol in ("/", "%") and b == 0:
        raise ExpressionError("division by zero")
    if FLOAT in (left.type.kind, right.type.kind):
        if symbol in _BITWISE or (symbol == "%" and math.isinf(a)):
            raise _mismatch(symbol, left, right)
        number = a / b if symbol == "/" else math.fmod(a, b) if symbol == "%" else _ARITHMETIC[symbol](a, b)
    elif symbol in ("/", "%"):
        a, b = result.wrap(a), result.wrap(b)
        quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
        number = quotient if symbol == "/" else a - quotient * b
    elif symbol in ("<<", ">>") and not 0 <= b < result.bits:
        raise ExpressionError(f"cannot shift a {result.bits}-bit number by {b}")
    else:
        number = (_ARITHMETIC.get(symbol) or _BITWISE[symbol])(a, b)
    return from_number(left.program, result, number)


def check_contiguous(*values: Value) -> None:
    for value in values:
        view = view_of(value) if value.type.kind == STRUCT else None
        if isinstance(view, Pointer) and not view.is_contiguous:
            raise ExpressionError("this iterator cannot be moved or ordered here, as its elements are not contiguous; index the container")


def _pointer_arithmetic(symbol: str, left: Value, right: Value) -> Value:
    check_contiguous(left, right)
    if symbol == "+" and left.type.kind in INTEGERS:
        left, right = right, left
    pointer, program = as_pointer(left), left.program
    if pointer is not None and symbol in ("+", "-"):
        stride = pointer.type.target.size or 1
        if right.type.kind in INTEGERS:
            return from_number(program, pointer.type, _ARITHMETIC[symbol](pointer.integer(), right.integer() * stride))
        other = as_pointer(right)
        if other is not None and symbol == "-":
            distance = (pointer.integer() - other.integer()) // stride
            return from_number(program, integer_type(program.word_size, True), distance)
    raise _mismatch(symbol, left, right)


def text_of(value: Value, limit: int | None = None) -> bytes | None:
    """Return any kind of string as UTF-8: all of it, or its first `limit` code units."""
    view = content_of(value, through_pointers=True)[1]
    if not isinstance(view, Text):
        return None
    view = view.whole() if limit is None else view.reaching(limit)
    length, unit = view.length if limit is None else min(view.length, limit), view.units.type.target.size
    if length > _LONGEST_COMPARED_TEXT:
        raise ExpressionError(f"a string of {view.length} characters is too long to search or compare; take a range of it")
    data = view.units.read(0, length * unit)
    return data if unit == 1 else decode(data, unit, value.program.byte_order).encode()


def _is_literal(value: Value) -> bool:
    return value.type.kind == ARRAY and value.address is None and value.type.sb is None


def _comparable(symbol: str, left: Value, right: Value) -> tuple[Any, Any]:
    if left.type.kind == POINTER and right.type.kind == POINTER and RUST not in (left.type.language, right.type.language):
        return left.integer(), right.integer()
    if NULL in (left.type, right.type):
        return not is_null(left), not is_null(right)
    if left.type.kind == POINTER and right.type.kind == POINTER and left.type.language != right.type.language:
        return left.integer(), right.integer()  # a Rust reference against an address taken with &
    left, right = plain(left), plain(right)
    if left.type.kind in NUMBERS and right.type.kind in NUMBERS:
        common = _common_type(left, right)
        # Rust and Zig never mix signs, so there a literal means what it says.
        if common.kind == FLOAT or {left.type.language, right.type.language} & {RUST, ZIG}:
            return _as_written(left, right), _as_written(right, left)
        return common.wrap(left.integer()), common.wrap(right.integer())
    if _is_literal(left) or _is_literal(right) or STRUCT in (left.type.kind, right.type.kind):
        limit = min((v.type.size + 1 for v in (left, right) if _is_literal(v)), default=None)
        texts = text_of(left, limit), text_of(right, limit)
        if None not in texts:
            return texts
    pointers = [value if value.type.kind in INTEGERS else as_pointer(value) for value in (left, right)]
    is_empty = [value.type.kind not in NUMBERS and is_null(value) for value in (left, right)]
    if symbol in ("==", "!="):
        if any(empty and (_is_optional(value) or None in pointers) for empty, value in zip(is_empty, (left, right))):
            return is_empty[0], is_empty[1]
        if None in pointers and left.type.name == right.type.name:
            return _have_equal_parts(left, right), True
        if any(value.type.kind == STRUCT and value.type.language == ZIG and "!" in value.type.name for value in (left, right)):
            return False, True  # an error union that holds an error equals no payload
    else:
        check_contiguous(left, right)
    if None in pointers:
        raise _mismatch(symbol, left, right)
    return pointers[0].integer(), pointers[1].integer()


def _as_written(value: Value, other: Value) -> Any:
    """Outside C, a float literal takes the type of what it is compared with."""
    if value.type is DOUBLE and other.type.kind == FLOAT and other.type.size == 4 and other.type.language in (RUST, ZIG):
        return from_number(value.program, SINGLE, value.number()).number()
    return value.number()


def _have_equal_parts(left: Value, right: Value) -> bool:
    a, b = content_of(left)[1], content_of(right)[1]
    if isinstance(a, Record) and isinstance(b, Record):
        return a.variant == b.variant and all(compare("==", x[1], y[1]) for x, y in zip(a.members, b.members))
    if isinstance(a, Sequence) and isinstance(b, Sequence) and not a.is_set:
        if a.length != b.length:
            return False
        if a.length <= _MOST_COMPARED_ITEMS:
            return all(compare("==", x, y) for x, y in zip(a.items(0, a.length), b.items(0, b.length)))
    if isinstance(a, Word) and isinstance(b, Word):
        return a.text == b.text
    raise _mismatch("==", left, right)


def compare(symbol: str, left: Value, right: Value) -> bool:
    return COMPARISONS[symbol](*_comparable(symbol, left, right))


def convert(value: Value, datatype: Type) -> Value | None:
    """Cast between numbers and pointers. Returns None for any other cast."""
    if datatype.kind not in NUMBERS and datatype.kind != POINTER:
        return None
    if value.type.kind != POINTER:
        value = plain(value)
    source = value if value.type.kind in NUMBERS else as_pointer(value)
    if source is None:
        return None
    number = source.number()
    if datatype.kind == BOOL:
        number = int(number != 0)
    elif datatype.kind == FLOAT:
        number = float(number)
    elif not math.isfinite(number):
        raise ExpressionError(f"{number} has no value as {short_name(datatype)}")
    else:
        number = datatype.wrap(int(number))
    return from_number(value.program, datatype, number)


def assign(place: Value, value: Value) -> Value:
    """Write a value and return the place that now holds it."""
    if value.type is NULL and place.type.kind != POINTER and plain(place).type.kind != POINTER:
        raise ExpressionError(f"cannot make {short_name(place.type)} empty; only a pointer can be set to null")
    # A Rust reference or box reads as its content, so that is where anything but another pointer goes.
    is_borrowed = place.type.kind == POINTER and place.type.language == RUST and value.type.kind != POINTER and value.type is not NULL
    if is_borrowed or place.type.kind in (STRUCT, REFERENCE) and place.type.name != value.type.name:
        place = content_of(place)[0]
    new = convert(value, place.type)
    if new is None:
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
    """Copying the bytes of a string or a container would have its buffer freed twice."""
    if datatype.kind == POINTER:
        return datatype.language in (C, ZIG)
    if datatype.kind == ARRAY:
        return owns_nothing(datatype.target)
    return all(owns_nothing(field.type) for field in datatype.fields)


def _assign_register(place: Value, new: Value) -> Value:
    if place.problem:
        raise ExpressionError("cannot assign: it is optimized out")
    error = lldb.SBError()
    if place.origin is None or not place.origin.SetValueFromCString(str(new.number()), error):
        raise ExpressionError(f"cannot assign: {error.GetCString() or 'it is not in memory'}")
    return new
