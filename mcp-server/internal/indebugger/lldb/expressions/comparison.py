"""Comparing two values: by the program's own operator if it has one, and else strings, optionals and containers by their contents."""
from __future__ import annotations

import math
import operator
import re
from typing import Callable

from ..errors import ExpressionError
from ..values.datatypes import ARRAY, ENUM, FLOAT, INTEGERS, NUMBERS, POINTER, STRUCT, Type
from ..values.decoding import content_of
from ..values.primitives import NULL
from ..values.type_names import base_name, short_name
from ..values.values import Value, from_number
from ..values.views import Mapping, Record, Sequence, Word
from . import cpp_operators, hierarchy, operands, rust_traits
from .operands import as_pointer, check_contiguous, is_literal, is_null, is_optional, plain, text_of
from .operators import common_type, in_type, is_strict, mismatch
from .runner import Runner

COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}
_EQUALITIES = ("==", "!=")
_MOST_COMPARED_ITEMS = 10_000
_MOST_UNORDERED_ITEMS = 300
# The standard classes that compare as their members do, when both have one type.
_BY_MEMBERS = re.compile(r"std::(__1::)?(chrono::(duration|time_point)<|monostate$|thread::id$|__thread_id$|complex<)")

_ORDERING = Type(ENUM, "std::partial_ordering", 1, True)
_ORDERING.enumerators = {"less": -1, "equal": 0, "greater": 1, "unordered": 2}


def compare(runner: Runner, symbol: str, left: Value, right: Value) -> bool:
    result = compared(runner, symbol, left, right)
    return result if isinstance(result, bool) else cpp_operators.truth(runner, result)


def compared(runner: Runner, symbol: str, left: Value, right: Value) -> Value | bool:
    """A C++ operator may return any type."""
    if left.type.kind in NUMBERS and right.type.kind in NUMBERS and ENUM not in (left.type.kind, right.type.kind):
        return _concluded(left, symbol, *_numbers(left, right))
    if left.type.kind == POINTER and right.type.kind == POINTER and not (
            left.type.language.pointers_read_as_content and right.type.language.pointers_read_as_content):
        return _concluded(left, symbol, *hierarchy.comparable_addresses(left, right))
    left, right = (value if value.type.kind == STRUCT and value.declared is None else hierarchy.as_declared(value) for value in (left, right))
    if not (cpp_operators.is_class(left) or cpp_operators.is_class(right)) or is_optional(left) or is_optional(right):
        order = _order_of_holders(symbol, left, right)
        if order is not None:
            return _concluded(left, symbol, order, 0)
        left, right = (plain(_borrowed_or_owned(value)) for value in (plain(left), plain(right)))
    if cpp_operators.may_overload(left) or cpp_operators.may_overload(right):
        result = _by_cpp_operator(runner, symbol, left, right)
        if result is not None:
            return result
    elif rust_traits.may_overload(left) and operands.items_of(right) is None:
        order = rust_traits.order(runner, "PartialEq" if symbol in _EQUALITIES else "PartialOrd", left, right)
        if order is not None:
            return _concluded(left, symbol, order, 0)
    return _concluded(left, symbol, *_as_numbers(runner, symbol, left, right))


def _borrowed_or_owned(value: Value) -> Value:
    view = content_of(value)[1] if value.type.name.startswith("alloc::borrow::Cow<") else None
    return view.members[0][1] if isinstance(view, Record) and view.variant else value


def _concluded(like: Value, symbol: str, left: float, right: float) -> Value | bool:
    if symbol != "<=>":
        return COMPARISONS[symbol](left, right)
    return from_number(like.program, _ORDERING, -1 if left < right else 1 if left > right else 0 if left == right else 2)


def order_of(left: bytes, right: bytes) -> int:
    """Return -1, 0 or 1, as strcmp does."""
    return (left > right) - (left < right)


def _numbers(left: Value, right: Value) -> tuple[float, float]:
    common = common_type(left, right)
    if _ORDERING in (left.type, right.type):
        return _sign(left) if left.type is _ORDERING else left.number(), _sign(right) if right.type is _ORDERING else right.number()
    if is_strict(left, right) and (common.kind != FLOAT or left.type.kind != right.type.kind):
        return left.number(), right.number()
    return in_type(left, common), in_type(right, common)


def _sign(ordering: Value) -> float:
    """Both libraries keep one byte, with some other number for `unordered`."""
    number = ordering.integer() if ordering.type.kind in INTEGERS else int.from_bytes(ordering.read(0, 1), "little", signed=True)
    return number if abs(number) <= 1 or ordering.type.size > 1 else math.nan


def _order_of_holders(symbol: str, left: Value, right: Value) -> float | None:
    """Compare optionals and variants, unless it is for their contents to decide."""
    if NULL in (left.type, right.type):
        has = [value.type is not NULL and (operands.has_value(value) if is_optional(value) else not is_null(value)) for value in (left, right)]
        return has[0] - has[1]
    has = [not is_optional(value) or operands.has_value(value) for value in (left, right)]
    if not all(has):
        return has[0] - has[1]
    if left.type.name == right.type.name and base_name(left.type.name) == "variant" and left.type.language.is_standard(left.type):
        return operands.variant_index(left) - operands.variant_index(right) or None
    return None


def _by_cpp_operator(runner: Runner, symbol: str, left: Value, right: Value) -> Value | bool | None:
    """Returns None for enums that have no operator of their own."""
    left, right = hierarchy.as_declared(left), hierarchy.as_declared(right)
    for ordering, other in ((left, right), (right, left)):
        if ordering.type.name.startswith("std::") and ordering.type.name.endswith("_ordering") and other.type.kind in INTEGERS:
            return _concluded(left, symbol, *((_sign(left), 0) if ordering is left else (0, _sign(right))))
    try:
        if left.type.name == right.type.name and _BY_MEMBERS.match(left.type.name):
            raise cpp_operators.Defaulted
        found = cpp_operators.compare(runner, symbol, left, right)
    except cpp_operators.Defaulted:
        pairs = [(left.field(field), right.field(field)) for field in left.type.fields
                 if not field.name.startswith("_vptr") and (field.type.fields or not field.is_base)]
        return _concluded(left, symbol, _order_of_pairs(runner, symbol, pairs), 0)
    if found is not None:
        remaining, result = found
        if symbol == "<=>":
            return _concluded(left, symbol, *((0, _sign(result)) if remaining else (_sign(result), 0)))
        return _concluded(left, remaining, _sign(result), 0) if remaining else result
    if not (cpp_operators.is_class(left) or cpp_operators.is_class(right)):
        return None
    standing_in = [cpp_operators.converted(runner, value) or cpp_operators.standard_base(value) if cpp_operators.is_class(value) else value
                   for value in (left, right)]
    if standing_in[0] is None or standing_in[1] is None:
        raise cpp_operators.missing(runner, symbol, [left, right])
    if any(value.type.kind == STRUCT and value is not given for value, given in zip(filter(None, standing_in), (left, right))):
        runner.note(f"compared as its standard base class: no operator{symbol} of its own is compiled into the program")
    return compared(runner, symbol, standing_in[0], standing_in[1])


def _as_numbers(runner: Runner, symbol: str, left: Value, right: Value) -> tuple[float, float]:
    """Return two numbers that compare as the values do."""
    if left.type.kind in NUMBERS and right.type.kind in NUMBERS:
        return _numbers(left, right)
    if is_literal(left) or is_literal(right) or STRUCT in (left.type.kind, right.type.kind):
        limit = min((v.type.size + 1 for v in (left, right) if is_literal(v)), default=None)
        left_text, right_text = text_of(left, limit), text_of(right, limit)
        if left_text is not None and right_text is not None:
            return order_of(left_text, right_text), 0
    pointers = [value if value.type.kind in INTEGERS else None if value.type.kind == ARRAY and is_strict(value) else as_pointer(value)
                for value in (left, right)]
    is_empty = [value.type.kind not in NUMBERS and is_null(value) for value in (left, right)]
    if symbol in _EQUALITIES and any(is_empty) and None in pointers:
        return is_empty[0], is_empty[1]
    if None in pointers and (order := _order_of_parts(runner, symbol, left, right)) is not None:
        return order, 0
    if symbol in _EQUALITIES and any(value.type.language.is_error_union(value.type) for value in (left, right)):
        return False, True  # it holds an error, or `plain` would have given its payload
    if symbol not in _EQUALITIES:
        check_contiguous(left, right)
    first, second = pointers
    if first is None or second is None:
        raise mismatch(symbol, left, right)
    return hierarchy.comparable_addresses(first, second) if first.type.kind == second.type.kind == POINTER else (first.integer(), second.integer())


def _order_of_parts(runner: Runner, symbol: str, left: Value, right: Value) -> float | None:
    a, b = content_of(left)[1], content_of(right)[1]
    if isinstance(a, Word) and isinstance(b, Word) and left.type.name == right.type.name:
        if base_name(left.type.name) == "Duration":
            return _order_of_pairs(runner, symbol, [(operands.innermost(left[name]), operands.innermost(right[name])) for name in ("secs", "nanos")])
        return float(a.text != b.text) if symbol in _EQUALITIES else None
    if isinstance(a, Record) and isinstance(b, Record):
        return _order_of_records(runner, symbol, (left, a), (right, b))
    first, second = _items(left), _items(right)
    if first is None or second is None:
        return None
    if symbol in _EQUALITIES and len(first) != len(second):
        return 1
    if any(re.search("unordered_|Hash", base_name(value.type.name)) for value in (left, right)):
        return _differ_as_sets(runner, first, second) if symbol in _EQUALITIES else None
    return _order_of_pairs(runner, symbol, list(zip(first, second))) or len(first) - len(second)


def _order_of_records(runner: Runner, symbol: str, left: tuple[Value, Record], right: tuple[Value, Record]) -> float | None:
    (value, a), (other, b) = left, right
    has_list = any(operands.items_of(each) is not None for each in (value, other))
    is_tuples = a.is_tuple and b.is_tuple and not a.label and not b.label
    if a.is_raw or b.is_raw or value.type.is_union or not (value.type.name == other.type.name or has_list or is_tuples):
        return None
    if value.type.name.startswith("core::cmp::Reverse<"):
        a, b = b, a
    if a.variant != b.variant:
        return a.variants.index(a.variant) - b.variants.index(b.variant) if a.variant and b.variant else None
    if len(a.members) != len(b.members):
        return None
    if not value.type.language.has_overloading and not has_list:
        if symbol not in _EQUALITIES:
            return None
        runner.note(f"compared member by member, as {value.type.language.name} has no == for {short_name(value.type)}")
    return _order_of_pairs(runner, symbol, [(x[1], y[1]) for x, y in zip(a.members, b.members)])


def _items(value: Value) -> list[Value] | None:
    view = content_of(value)[1]
    if not isinstance(view, (Sequence, Mapping)):
        return operands.items_of(value)
    if view.length > _MOST_COMPARED_ITEMS:
        raise ExpressionError(f"a container of {view.length} items is too long to compare; take a range of it")
    if isinstance(view, Sequence):
        return view.items(0, view.length)
    return [operands.list_of(value.program, list(entry)) for entry in view.entries(0, view.length)]


def _differ_as_sets(runner: Runner, first: list[Value], second: list[Value]) -> bool:
    if len(first) > _MOST_UNORDERED_ITEMS:
        raise ExpressionError(f"a hash table of {len(first)} items is too long to compare")
    for item in first:
        index = next((index for index, other in enumerate(second) if compare(runner, "==", item, other)), None)
        if index is None:
            return True
        del second[index]
    return False


def _order_of_pairs(runner: Runner, symbol: str, pairs: list[tuple[Value, Value]]) -> float:
    """The first pair that differs decides. A member that is an array counts by its elements."""
    for left, right in pairs:
        if left.type.kind == right.type.kind == ARRAY and left.type.is_described and right.type.is_described:
            elements = [[each.part(index * each.type.target.size, each.type.target) for index in range(each.type.length)] for each in (left, right)]
            order = _order_of_pairs(runner, symbol, list(zip(*elements))) or left.type.length - right.type.length
        elif symbol in _EQUALITIES:
            order = not compare(runner, "==", left, right)
        elif compare(runner, "<", left, right):
            order = -1
        elif compare(runner, "<", right, left):
            order = 1
        else:
            order = math.nan if left.type.kind == FLOAT and left.number() != right.number() else 0
        if order:
            return order
    return 0


