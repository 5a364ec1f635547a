"""Arithmetic, by C's rules."""
from __future__ import annotations

import math
import operator
from typing import Callable

from ..errors import ExpressionError
from ..values.datatypes import FLOAT, INT, INTEGERS, NUMBERS, Type
from ..values.primitives import DOUBLE, SINGLE, integer_type
from ..values.type_names import short_name
from ..values.values import Value, from_number
from .operands import as_pointer, boolean, check_contiguous, plain, truth

_ON_FLOATS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "%": math.fmod}
_ON_INTEGERS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul,
    "&": operator.and_, "|": operator.or_, "^": operator.xor, "<<": operator.lshift, ">>": operator.rshift}


def _promoted(value: Value) -> Type:
    datatype = value.type
    if datatype.kind == FLOAT:
        return SINGLE if datatype.size <= 4 else DOUBLE
    if datatype.size < 4 or (value.bit_range is not None and value.bit_range[1] < 32):
        return integer_type(4, True)
    if datatype.size > 16:
        raise ExpressionError(f"cannot compute with a {short_name(datatype)}")
    return datatype if datatype.prefers_hex else integer_type(1 << (datatype.size - 1).bit_length(), datatype.signed)


def common_type(left: Value, right: Value) -> Type:
    return max(_promoted(left), _promoted(right), key=lambda t: (t.kind == FLOAT, t.size, not t.signed, t.prefers_hex))


def mismatch(symbol: str, *operands: Value) -> ExpressionError:
    return ExpressionError(f"cannot apply {symbol} to " + " and ".join(short_name(value.type) for value in operands))


def unary(symbol: str, value: Value) -> Value:
    value = plain(value)
    if value.type.kind not in (INTEGERS if symbol == "~" else NUMBERS):
        raise mismatch(symbol, value)
    number = ~value.integer() if symbol == "~" else -value.number() if symbol == "-" else value.number()
    return from_number(value.program, _promoted(value), number)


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
    result = _promoted(left) if symbol in ("<<", ">>") else common_type(left, right)
    a, b = left.number(), right.number()
    if symbol in ("/", "%") and b == 0:
        raise ExpressionError("division by zero")
    if FLOAT not in (left.type.kind, right.type.kind):
        return from_number(left.program, result, _integer_arithmetic(symbol, int(a), int(b), result))
    if symbol not in _ON_FLOATS or (symbol == "%" and math.isinf(a)):
        raise mismatch(symbol, left, right)
    return from_number(left.program, result, _ON_FLOATS[symbol](a, b))


def _integer_arithmetic(symbol: str, a: int, b: int, result: Type) -> int:
    if symbol in ("/", "%"):  # C rounds towards zero, and Python downwards
        a, b = result.wrap(a), result.wrap(b)
        quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
        return quotient if symbol == "/" else a - quotient * b
    if symbol in ("<<", ">>") and not 0 <= b < result.bits:
        raise ExpressionError(f"cannot shift a {result.bits}-bit number by {b}")
    return _ON_INTEGERS[symbol](a, b)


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
            distance = (pointer.integer() - other.integer()) // stride
            return from_number(program, integer_type(program.word_size, True), distance)
    raise mismatch(symbol, left, right)
