"""Explicit conversions."""
from __future__ import annotations

from ..errors import ExpressionError
from ..values import floats
from ..values.datatypes import FLOAT, INT, POINTER, STRUCT, Type
from ..values.primitives import NOTHING, NULL
from ..values.type_names import short_name
from ..values.values import Value, from_number
from . import arguments, assignment, cpp_operators, hierarchy, operands
from .runner import Runner


def cast(runner: Runner, value: Value, wanted: Type, keyword: str = "", is_reference: bool = False) -> Value | None:
    """Returns None for one that only a compiler can make."""
    if wanted is NOTHING:
        return Value(runner.program, NOTHING)
    if (items := operands.items_of(value)) is not None:
        return construct(runner, wanted, items)
    if is_reference:
        return _of_reference(hierarchy.as_declared(value), wanted, keyword)
    if wanted.kind == STRUCT:
        return construct(runner, wanted, [value]) if wanted.language.lldb_can_compile else None
    if cpp_operators.is_class(value):
        value = cpp_operators.converted(runner, value, wanted, is_explicit=True) or value
    if value.type is NULL:
        return from_number(runner.program, wanted, 0)
    pointer = operands.as_pointer(hierarchy.as_declared(value)) if wanted.kind == POINTER else None
    if pointer is not None and pointer.integer() and keyword == "dynamic_cast":
        found = hierarchy.dynamic_cast(pointer.pointee(), wanted.target)
        return from_number(runner.program, wanted, (found and found.address) or 0)
    if keyword == "reinterpret_cast" and pointer is not None:
        return from_number(runner.program, wanted, pointer.integer())
    source = operands.plain(value)
    if source.type.kind == FLOAT and wanted.kind == INT and runner.scope.language.casts_saturate:
        number, lowest = source.number(), -(1 << wanted.bits - 1) * wanted.signed
        return from_number(runner.program, wanted, 0 if number != number else int(max(lowest, min(number, lowest + (1 << wanted.bits) - 1))))
    if source.type.kind == FLOAT and wanted.kind == INT and floats.is_finite(source.number()) and wanted.wrap(int(source.number())) != int(source.number()):
        raise ExpressionError(f"the number is out of the range of {short_name(wanted)}, so the result is undefined")
    if operands.is_literal(value) and wanted.kind == POINTER:
        return arguments.convert(runner, value, wanted)
    return assignment.convert(value, wanted)


def construct(runner: Runner, wanted: Type, given: list[Value]) -> Value:
    """Evaluate `T(a, b)` or `T{a, b}`."""
    if wanted.kind == STRUCT:
        return arguments.construct(runner, wanted, given)
    made = Value(runner.program, wanted, None, bytes(wanted.size)) if not given else cast(runner, given[0], wanted) if len(given) == 1 else None
    if made is None:
        raise ExpressionError(f"cannot make a {short_name(wanted)} of that")
    return made


def _of_reference(value: Value, wanted: Type, keyword: str) -> Value | None:
    if keyword == "dynamic_cast":
        found = hierarchy.dynamic_cast(value, wanted)
        if found is None:
            raise ExpressionError(f"it is not a {short_name(wanted)}, so this would throw std::bad_cast")
        return found
    found = None if keyword == "reinterpret_cast" else hierarchy.cast(value, wanted)
    return found or value.part(0, wanted)
