"""Arithmetic: by C's conversions, or in the operands' own type where the language has none."""
from __future__ import annotations

import math
import operator
from typing import Callable

from ..errors import ExpressionError
from ..values import floats
from ..values.datatypes import BOOL, ENUM, FLOAT, INT, INTEGERS, NUMBERS, Type
from ..values.primitives import DOUBLE, SINGLE, integer_type, is_untyped
from ..values.type_names import short_name
from ..values.values import Value, from_number
from . import hierarchy
from .operands import as_pointer, boolean, check_contiguous, plain, truth

_ON_FLOATS: dict[str, Callable[[float, float], float]] = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_ON_INTEGERS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul,
    "&": operator.and_, "|": operator.or_, "^": operator.xor, "<<": operator.lshift, ">>": operator.rshift}
_INT = integer_type(4, True)


def is_strict(*values: Value) -> bool:
    return not all(value.type.language.converts_implicitly for value in values)


def promoted(value: Value) -> Type:
    datatype = value.type
    if datatype.kind == FLOAT:
        return SINGLE if datatype.size <= 4 else DOUBLE if datatype.size == 8 else datatype
    if datatype.size < 4 or (value.bit_range is not None and value.bit_range[1] < 32):
        return _INT
    # C's enumerators are ints, though a variable has the enum's underlying type. C++ promotes both by their range.
    if datatype.kind == ENUM and datatype.size == 4 and (datatype.language.has_classes or value.address is None) \
            and not datatype.is_scoped and all(number == _INT.wrap(number) for number in datatype.enumerators.values()):
        return _INT
    if datatype.size > 16:
        raise ExpressionError(f"cannot compute with a {short_name(datatype)}")
    return datatype if datatype.prefers_hex else integer_type(1 << (datatype.size - 1).bit_length(), datatype.signed)


def _width(datatype: Type) -> tuple[bool, int, int, bool, bool]:
    precision = datatype.float_format.fraction_bits if datatype.float_format else 0
    return datatype.kind == FLOAT, precision, datatype.bits, not datatype.signed, datatype.prefers_hex


def common_type(left: Value, right: Value) -> Type:
    if not is_strict(left, right):
        return max(promoted(left), promoted(right), key=_width)
    # A literal takes the other's type. Of two types, Zig takes the wider; Rust would ask for a cast.
    return max(left.type, right.type, key=lambda each: (each.kind == FLOAT, not is_untyped(each), *_width(each)[1:3], each.signed))


def in_type(value: Value, datatype: Type) -> float:
    """Return a number as it is after conversion to a common type."""
    if datatype.kind == FLOAT:
        return from_number(value.program, datatype, value.number()).number()
    return datatype.wrap(value.integer()) if datatype.language.converts_implicitly else value.integer()


def mismatch(symbol: str, *operands: Value) -> ExpressionError:
    return ExpressionError(f"cannot apply {symbol} to " + " and ".join(short_name(value.type) for value in operands))


def _checked(like: Value, datatype: Type, number: int) -> Value:
    if not datatype.language.converts_implicitly and datatype.wrap(number) != number:
        raise ExpressionError(f"the result, {number}, overflows {short_name(datatype)}")
    return from_number(like.program, datatype, number)


def one_like(value: Value) -> Value:
    return from_number(value.program, value.type if is_strict(value) and value.type.kind in NUMBERS else _INT, 1)


def unary(symbol: str, value: Value) -> Value:
    value = plain(value)
    if value.type.kind not in (INTEGERS if symbol == "~" else NUMBERS):
        raise mismatch(symbol, value)
    datatype = value.type if is_strict(value) else promoted(value)
    if symbol == "~" or datatype.kind == FLOAT:
        number = ~value.integer() if symbol == "~" else -value.number() if symbol == "-" else value.number()
        return from_number(value.program, datatype, number if datatype.kind == FLOAT else datatype.wrap(int(number)))
    return _checked(value, datatype, -value.integer() if symbol == "-" else value.integer())


def flip(value: Value) -> Value:
    """Flip the bits of an integer, in its own type, or negate a truth."""
    content = plain(value)
    if content.type.kind != INT:
        return boolean(value, not truth(value))
    return from_number(value.program, content.type, ~content.integer())


def binary(symbol: str, left: Value, right: Value) -> Value:
    left, right = plain(left), plain(right)
    if left.type.kind not in NUMBERS or right.type.kind not in NUMBERS:
        return _pointer_arithmetic(symbol, left, right)
    if is_strict(left, right):
        left, right = (_as_integer(value, symbol) for value in (left, right))
    is_shift = symbol in ("<<", ">>")
    result = common_type(left, left if is_shift else right)
    if FLOAT in (left.type.kind, right.type.kind):
        if symbol not in _ON_FLOATS and symbol != "%":
            raise mismatch(symbol, left, right)
        return from_number(left.program, result, _float_arithmetic(symbol, in_type(left, result), in_type(right, result)))
    a, b = int(in_type(left, result)), right.integer() if is_shift else int(in_type(right, result))
    number = _integer_arithmetic(symbol, a, b, result)
    return _checked(left, result, number) if symbol in ("+", "-", "*", "/") else from_number(left.program, result, result.wrap(number))


def _as_integer(value: Value, symbol: str) -> Value:
    """Neither Rust nor Zig computes with an enum or a character. A byte literal is a number."""
    if value.type.kind in (INT, FLOAT) or (value.type.kind == BOOL and symbol in ("&", "|", "^")):
        return value
    return from_number(value.program, promoted(value) if value.type.size > 1 else integer_type(1, False), value.integer())


def _float_arithmetic(symbol: str, a: float, b: float) -> float:
    """A wide number is a Fraction, which may be too large for a float, and has no infinity and no negative zero."""
    if a and b and floats.is_finite(a) and floats.is_finite(b):
        if symbol != "%":
            return _ON_FLOATS[symbol](a, b)
        return math.fmod(a, b) if isinstance(a, float) else a - b * int(a / b)
    if symbol == "%":
        return a if b and b == b and floats.is_finite(a) else math.nan
    if symbol in ("+", "-") and floats.is_finite(a) and floats.is_finite(b) and (a or b):
        return a or (b if symbol == "+" else -b)
    a, b = (each if isinstance(each, float) else 1.0 if each > 0 else -1.0 for each in (a, b))  # only its sign matters now
    return a * math.copysign(math.inf, b) if symbol == "/" and not b else _ON_FLOATS[symbol](a, b)


def _integer_arithmetic(symbol: str, a: int, b: int, result: Type) -> int:
    if symbol in ("/", "%"):  # C rounds towards zero, and Python downwards
        if not b:
            raise ExpressionError("division by zero")
        quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
        return quotient if symbol == "/" else a - quotient * b
    if symbol in ("<<", ">>") and not 0 <= b < result.bits:
        raise ExpressionError(f"cannot shift a {result.bits}-bit number by {b}")
    return _ON_INTEGERS[symbol.removesuffix("%")](a, b)


def _pointer_arithmetic(symbol: str, left: Value, right: Value) -> Value:
    check_contiguous(left, right)
    if symbol == "+" and left.type.kind in INTEGERS:
        left, right = right, left
    pointer, program = as_pointer(left), left.program
    if pointer is not None and symbol in ("+", "-"):
        stride = pointer.type.target.size or 1
        if right.type.kind in INTEGERS:
            return from_number(program, pointer.type, _ON_INTEGERS[symbol](pointer.integer(), right.integer() * stride))
        other = as_pointer(right)
        if other is not None and symbol == "-":
            first, second = hierarchy.comparable_addresses(pointer, other)
            return from_number(program, integer_type(program.word_size, True), (first - second) // stride)
    raise mismatch(symbol, left, right)
