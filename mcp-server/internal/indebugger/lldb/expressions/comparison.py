"""Comparing two values: numbers and pointers as C does, and strings, optionals and containers by their contents."""
from __future__ import annotations

import operator
from typing import Callable

from ..values.datatypes import ARRAY, FLOAT, INTEGERS, NUMBERS, POINTER, STRUCT
from ..values.decoding import content_of
from ..values.primitives import DOUBLE, NULL, SINGLE
from ..values.values import Value, from_number
from ..values.views import Record, Sequence, Word
from .operands import as_pointer, check_contiguous, is_null, is_optional, plain, text_of
from .operators import common_type, mismatch

COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}
_MOST_COMPARED_ITEMS = 10_000


def compare(symbol: str, left: Value, right: Value) -> bool:
    return COMPARISONS[symbol](*_as_numbers(symbol, left, right))


def order_of(left: bytes, right: bytes) -> int:
    """Return -1, 0 or 1, as strcmp does."""
    return (left > right) - (left < right)


def _as_numbers(symbol: str, left: Value, right: Value) -> tuple[float, float]:
    """Return two numbers that compare as the values do."""
    if left.type.kind == POINTER and right.type.kind == POINTER and not (
            left.type.language.pointers_read_as_content and right.type.language.pointers_read_as_content):
        return left.integer(), right.integer()
    if NULL in (left.type, right.type):
        return not is_null(left), not is_null(right)
    left, right = plain(left), plain(right)
    if left.type.kind in NUMBERS and right.type.kind in NUMBERS:
        common = common_type(left, right)
        if common.kind != FLOAT and left.type.language.converts_implicitly and right.type.language.converts_implicitly:
            return common.wrap(left.integer()), common.wrap(right.integer())
        return _number_beside(left, right), _number_beside(right, left)
    if _is_literal(left) or _is_literal(right) or STRUCT in (left.type.kind, right.type.kind):
        limit = min((v.type.size + 1 for v in (left, right) if _is_literal(v)), default=None)
        left_text, right_text = text_of(left, limit), text_of(right, limit)
        if left_text is not None and right_text is not None:
            return order_of(left_text, right_text), 0
    pointers = [value if value.type.kind in INTEGERS else as_pointer(value) for value in (left, right)]
    is_empty = [value.type.kind not in NUMBERS and is_null(value) for value in (left, right)]
    if symbol in ("==", "!="):
        if any(empty and (is_optional(value) or None in pointers) for empty, value in zip(is_empty, (left, right))):
            return is_empty[0], is_empty[1]
        if None in pointers and left.type.name == right.type.name:
            return _have_equal_parts(left, right), True
        if any(value.type.language.is_error_union(value.type) for value in (left, right)):
            return False, True  # it holds an error, or `plain` would have given its payload
    else:
        check_contiguous(left, right)
    if pointers[0] is None or pointers[1] is None:
        raise mismatch(symbol, left, right)
    return pointers[0].integer(), pointers[1].integer()


def _is_literal(value: Value) -> bool:
    """Tell whether a value is a string written in the expression."""
    return value.type.kind == ARRAY and value.address is None and not value.type.is_described


def _number_beside(value: Value, other: Value) -> float:
    """Where nothing converts implicitly, a float literal has the type of what it is compared with."""
    if value.type is DOUBLE and other.type.kind == FLOAT and other.type.size == 4 and not other.type.language.converts_implicitly:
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
    raise mismatch("==", left, right)
