"""The operators that a C++ program defines for its classes and enums."""
from __future__ import annotations

import re

from ..dwarf import codes
from ..errors import ExpressionError
from ..values.datatypes import BOOL, ENUM, STRUCT, Type
from ..values.decoding import view_of
from ..values.dwarf_types import DwarfType
from ..values.primitives import BOOLEAN
from ..values.type_names import base_name, short_name
from ..values.values import Value
from ..values.views import Record
from . import arguments, calls, functions, hierarchy, native, operands, overloads
from .overloads import Candidate
from .runner import Runner

_MEMBERS_ONLY = ("=", "[]", "()", "->")
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!=", "<=>": "<=>"}


class Defaulted(Exception):
    """The operator is `= default`, so the members decide."""


def is_class(value: Value) -> bool:
    """Tell whether only the program's code gives operators a meaning for a value. Standard containers are read from memory."""
    value = hierarchy.as_declared(value)
    if value.type.kind != STRUCT or not value.type.language.has_classes:
        return False
    if not value.type.name.startswith(("std::", "__gnu_")):
        return True
    view = view_of(value)
    return isinstance(view, Record) and not view.is_tuple


def may_overload(value: Value) -> bool:
    datatype = hierarchy.as_declared(value).type
    return is_class(value) or (datatype.kind == ENUM and datatype.language.has_classes)


def _candidates(runner: Runner, symbol: str, given: list[Value], preference: int = 0) -> list[Candidate]:
    name, types = "operator" + symbol, [hierarchy.as_declared(value).type for value in given]
    found = functions.methods(types[0], name) if types[0].kind == STRUCT else []
    related = {each.name for datatype in types if datatype.kind in (STRUCT, ENUM) for each in functions.lineage(datatype)}
    if symbol not in _MEMBERS_ONLY and related:
        found = found + [function for function in functions.named(runner.program, name, runner.scope.language, frozenset(map(base_name, related)))
                         if not function.has_receiver and any(parameter.type.name in related for parameter in function.parameters)]
    return [Candidate(function, given, preference) for function in found if len(function.parameters) == len(given) or symbol == "()"]


def has_binary(runner: Runner, symbol: str, left: Value) -> bool:
    return bool(_candidates(runner, symbol, [left, left]))


def declares(value: Value, name: str) -> bool:
    """Tell whether a method is the class's own, or that of a base outside the standard library."""
    return any(not each.home.startswith("std::") for each in functions.methods(hierarchy.as_declared(value).type, name))


def _is_beyond_us(runner: Runner, symbol: str, given: list[Value]) -> bool:
    """Without its DWARF or the calling convention, only LLDB can find and call a type's operator."""
    types = [hierarchy.as_declared(value).type for value in given if may_overload(value)]
    if calls.convention_of(runner) and all(isinstance(each, DwarfType) for each in types):
        return False
    if symbol not in ("=", "->") and any(each.kind == STRUCT for each in types):
        return True
    # These have a meaning without one, so LLDB is asked only if one is compiled.
    words = {base_name(each.name) for datatype in types for each in functions.lineage(datatype)}
    return any(words & set(re.findall(r"\w+", function.GetName() or "")) for function in functions.compiled(runner.program, "operator" + symbol).values())


def apply(runner: Runner, symbol: str, given: list[Value]) -> Value | None:
    """Returns None if no such operator fits. A postfix one has a second operand, as in its declaration."""
    if _is_beyond_us(runner, symbol, given):
        return runner.run(native.spell_operator(symbol, given))
    chosen = overloads.choose(runner, _candidates(runner, symbol, given))
    if chosen is None or (symbol == "=" and chosen.function.address is None and _is_implicit(chosen)):
        return None
    return arguments.call(runner, chosen.function, given)


def _is_implicit(chosen: Candidate) -> bool:
    entry = chosen.function.entry
    return entry.has(codes.AT_artificial) or entry.number(codes.AT_defaulted) == codes.DEFAULTED_in_class


def missing(runner: Runner, symbol: str, given: list[Value]) -> ExpressionError:
    """An inline function that the program never calls leaves no trace, so it may exist all the same."""
    types = " and ".join(short_name(hierarchy.as_declared(value).type) for value in given)
    known = list(dict.fromkeys(each.function.label for each in _candidates(runner, symbol, given) if each.function.address is not None))
    hint = f"; it has {', '.join(known[:3])}" if known else "; compare the members that matter" if symbol in _MIRRORED else ""
    return ExpressionError(f"no operator{symbol} for {types} is compiled into the program{hint}")


def compare(runner: Runner, symbol: str, left: Value, right: Value) -> tuple[str, Value] | None:
    """Call the operator, or what C++20 rewrites it to. Return its result, and the comparison with 0 that is still to be made."""
    if _is_beyond_us(runner, symbol, [left, right]):
        return "", runner.run(native.spell_operator(symbol, [left, right]))
    rewritten = "==" if symbol in ("==", "!=") else "<=>"
    chosen = overloads.choose(runner, [
        *_candidates(runner, symbol, [left, right]), *(_candidates(runner, rewritten, [left, right], 2) if rewritten != symbol else ()),
        *_candidates(runner, rewritten, [right, left], 3)])
    is_same_type = hierarchy.as_declared(left).type.name == hierarchy.as_declared(right).type.name
    if chosen is None:
        if rewritten == "==" and is_same_type and any(map(_is_implicit, _candidates(runner, "<=>", [left, right]))):
            raise Defaulted
        return None
    if _is_implicit(chosen) and is_same_type and chosen.function.parameters[0].type.name == hierarchy.as_declared(left).type.name:
        raise Defaulted
    result = arguments.call(runner, chosen.function, chosen.arguments)
    if not chosen.preference:
        return "", result
    if rewritten == "==":
        return "", operands.boolean(result, truth(runner, result) == (symbol == "=="))
    return (symbol if chosen.preference == 2 else _MIRRORED[symbol]), result


def converted(runner: Runner, value: Value, wanted: Type | None = None, is_explicit: bool = False) -> Value | None:
    """Call a class's conversion operator: that for a type, or its only one for a number or a pointer."""
    value = hierarchy.as_declared(value)
    function = overloads.conversion(runner, value, wanted, is_explicit)
    return None if function is None else arguments.call(runner, function, [value])


def truth(runner: Runner, value: Value) -> bool:
    if value.type.kind == BOOL or not is_class(value):
        return operands.truth(value)
    result = runner.run(f"{native.spell_operand(value)}.operator bool()") if _is_beyond_us(runner, " bool", [value]) else converted(runner, value, BOOLEAN, True)
    if result is None:
        raise ExpressionError(f"a {short_name(value.type)} is neither true nor false: no operator bool for it is compiled into the program")
    return operands.truth(result)


def standard_base(value: Value) -> Value | None:
    """Return the standard container that a class is derived from."""
    value = hierarchy.as_declared(value)
    for base in functions.lineage(value.type):
        part = hierarchy.upcast(value, base) if base.name.startswith("std::") else None
        if part is not None:
            return None if is_class(part) else part
    return None
