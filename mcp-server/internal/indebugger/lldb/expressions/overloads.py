"""Chooses among C++ functions of one name. Only the compiled instances of a template are known, so those must fit exactly."""
from __future__ import annotations

from typing import NamedTuple

from ..dwarf import codes
from ..errors import ExpressionError
from ..values import paths
from ..values.datatypes import ARRAY, BOOL, ENUM, FLOAT, FUNCTION, INT, NUMBERS, POINTER, STRUCT, VOID, Type
from ..values.dwarf_types import DwarfType
from ..values.primitives import NULL
from ..values.type_names import short_name
from ..values.values import Value
from . import defaults, functions, hierarchy, operands, operators
from .constness import is_const
from .functions import Function, Parameter
from .runner import Runner

# How well an argument fits. A fraction is added for what only breaks a tie.
EXACT, PROMOTION, CONVERSION, USER_CONVERSION, ELLIPSIS = 0.0, 1.0, 2.0, 3.0, 4.0
_ADDS_CONST, _DROPS_CONST, _STEP = 0.01, 0.02, 0.05


class Candidate(NamedTuple):
    function: Function
    arguments: list[Value]  # with the receiver
    preference: int = 0  # of those that fit alike, the lowest is chosen
    is_written_out: bool = False  # the template's arguments were given, so the call's may be converted


def choose(runner: Runner, candidates: list[Candidate]) -> Candidate | None:
    """Returns None if none fits."""
    ranked = [(ranks, candidate) for candidate in candidates if (ranks := _ranks(runner, candidate)) is not None]
    viable = [(ranks, each) for ranks, each in ranked if _has_enough(each)]

    def beats(first: tuple[list[float], Candidate], second: tuple[list[float], Candidate]) -> bool:
        if first[0] == second[0]:
            return _tie_breaker(runner, first[1]) < _tie_breaker(runner, second[1])
        return all(a <= b for a, b in zip(first[0], second[0]))

    best = [each for each in viable if not any(beats(other, each) for other in viable)]
    if len({each.function.signature for _, each in best}) > 1:
        raise ExpressionError("cast the arguments, as they fit several functions: " + ", ".join(each.function.label for _, each in best[:4]))
    for ranks, longer in ranked:
        if best and sum(map(int, ranks)) < sum(map(int, best[0][0])) and len(longer.arguments) < len(longer.function.parameters) \
                and defaults.required(longer.function) is None:
            raise ExpressionError(f"{longer.function.label} fits better if it has default arguments, which are not recorded: give them, or cast")
    return best[0][1] if best else None


def _has_enough(candidate: Candidate) -> bool:
    count = len(candidate.arguments)
    if count >= len(candidate.function.parameters):
        return True
    required = defaults.required(candidate.function)
    return required is not None and count >= required


def _tie_breaker(runner: Runner, candidate: Candidate) -> tuple[int, bool, bool, bool]:
    function, here = candidate.function, runner.scope.namespaces.block
    is_hidden = not function.entry.has(codes.AT_external) and here is not None and function.entry.unit is not here.unit
    return candidate.preference, function.is_instance, is_hidden, function.address is None


def no_match(name: str, arguments: list[Value], known: list[Function]) -> ExpressionError:
    given = ", ".join(short_name(hierarchy.as_declared(argument).type) for argument in arguments)
    labels = list(dict.fromkeys(function.label for function in sorted(known, key=lambda each: each.address is None)))
    lacks_some = any(len(function.parameters) - function.has_receiver > len(arguments) and defaults.required(function) is None for function in known)
    return ExpressionError(f"no {name}({given}) is compiled into the program; it has {', '.join(labels[:4])}{', …' * (len(labels) > 4)}"
                           + ("; default arguments are not recorded, so give them" if lacks_some else ""))


def _ranks(runner: Runner, candidate: Candidate) -> list[float] | None:
    function, arguments = candidate.function, candidate.arguments
    if len(arguments) > len(function.parameters) and not function.is_variadic:
        return None
    ranks = []
    for argument, parameter in zip(arguments, function.parameters):
        found = rank(runner, argument, parameter)
        is_deduced = function.is_instance and not candidate.is_written_out and not parameter.is_receiver and _is_deduced(function, parameter.type)
        if found is None or (is_deduced and found >= PROMOTION and hierarchy.distance(hierarchy.as_declared(argument).type, parameter.type) is None):
            return None
        ranks.append(found)
    ranks += [ELLIPSIS] * (len(arguments) - len(ranks))
    if candidate.preference % 2:  # its operands are reversed
        ranks.reverse()
    return ranks


def _is_deduced(function: Function, datatype: Type) -> bool:
    while datatype.kind in (POINTER, ARRAY) and datatype.name not in function.deduced:
        datatype = datatype.target
    return datatype.name in function.deduced or not function.deduced


def rank(runner: Runner, argument: Value, parameter: Parameter, may_convert: bool = True) -> float | None:
    """Returns None if the argument does not fit."""
    value, wanted = hierarchy.as_declared(argument), parameter.type
    is_rvalue = runner.is_temporary(value) and not operands.is_literal(value)
    steps = 0 if _is_same(value, wanted) else hierarchy.distance(value.type, wanted)
    if steps is not None:
        if parameter.is_reference and not parameter.is_receiver and (
                parameter.is_rvalue != is_rvalue and (parameter.is_rvalue or not parameter.is_const)):
            return None
        was_const = is_const(value.type) or operands.is_literal(value)
        change = 0 if not parameter.is_reference or parameter.is_const == was_const else _DROPS_CONST if was_const else _ADDS_CONST
        return (CONVERSION + steps * _STEP if steps else EXACT) + change
    if parameter.is_receiver or (parameter.is_reference and not (parameter.is_const or parameter.is_rvalue)):
        return None
    found = _standard_rank(value, wanted)
    if found is None and may_convert and (
            is_built_from(runner, value, wanted) or constructor(runner, value, wanted) or conversion(runner, value, wanted)):
        found = USER_CONVERSION
    return None if found is None else found + _ADDS_CONST * parameter.is_const


def _is_same(value: Value, wanted: Type) -> bool:
    if operands.is_literal(value):
        return wanted.kind == ARRAY and wanted.target.name == "char" and wanted.length == value.type.length + 1
    if value.type is NULL:
        return wanted.name.endswith("nullptr_t")
    return value.type.kind == wanted.kind != POINTER and value.type.name == wanted.name


def _standard_rank(value: Value, wanted: Type) -> float | None:
    given = value.type
    if given.kind in NUMBERS and wanted.kind in NUMBERS:
        if wanted.kind == ENUM or given.is_scoped:
            return None
        promoted = "double" if given.kind == FLOAT and given.size == 4 else operators.promoted(value).name
        return PROMOTION if wanted.name == promoted and (given.kind != INT or given.size < 4) else CONVERSION
    is_null = given is NULL or (given.kind == INT and value.address is None and not value.integer())
    if is_null or given.kind not in (POINTER, ARRAY, FUNCTION):
        return CONVERSION if is_null and wanted.kind == POINTER else None
    if wanted.kind != POINTER:
        return CONVERSION + 10 * _STEP if wanted.kind == BOOL else None
    target = given if given.kind == FUNCTION else given.target
    was_const = is_const(target) or operands.is_literal(value)
    change = 0 if was_const == is_const(wanted.target) else _DROPS_CONST if was_const else _ADDS_CONST
    if target.name == wanted.target.name or (target.kind == wanted.target.kind == FUNCTION and functions.have_one_type(target, wanted.target)):
        return EXACT + change
    steps = 9 if wanted.target.kind == VOID else hierarchy.distance(target, wanted.target)
    return None if steps is None else CONVERSION + steps * _STEP + change


def is_string(datatype: Type) -> bool:
    return paths.comparable(datatype.name).startswith(("std::basic_string<char,", "std::basic_string_view<char,"))


def is_built_from(runner: Runner, value: Value, wanted: Type) -> bool:
    """Tell whether arguments.py makes such an object itself: a string from characters, or an aggregate from a list."""
    if is_string(wanted):
        if value.type.kind in (POINTER, ARRAY):
            return value.type.target.name == "char"
        return "_view<" in wanted.name and is_string(value.type)
    items = operands.items_of(value)
    if items is None or wanted.kind != STRUCT:
        return False
    return is_aggregate(wanted, len(items)) or choose(runner, constructors(wanted, [Value(value.program, wanted, 0), *items])) is not None


def is_aggregate(datatype: Type, count: int) -> bool:
    """Without a list of members, what a default member initialiser would give is not known."""
    name = paths.without_arguments(datatype.entry.name) if isinstance(datatype, DwarfType) else ""
    is_plain = datatype.name.startswith("std::pair<") or not (name and datatype.language.has_classes) or all(
        function.entry.has(codes.AT_artificial) for function in functions.methods(datatype, name))
    return is_plain and not datatype.is_polymorphic and count == len([field for field in datatype.fields if field.type.fields or not field.is_base])


def constructors(datatype: Type, arguments: list[Value]) -> list[Candidate]:
    name = paths.without_arguments(datatype.entry.name) if isinstance(datatype, DwarfType) and datatype.kind == STRUCT else ""
    return [Candidate(function, arguments) for function in (functions.methods(datatype, name) if name else ())]


def constructor(runner: Runner, value: Value, wanted: Type) -> Function | None:
    """Find the one that converts a value implicitly."""
    fitting = [each for each in constructors(wanted, [Value(value.program, wanted, 0), value])
               if len(each.function.parameters) == 2 and not each.function.entry.has(codes.AT_explicit)
               and rank(runner, value, each.function.parameters[1], may_convert=False) is not None]
    chosen = choose(runner, fitting)
    return chosen.function if chosen else None


def conversion(runner: Runner, value: Value, wanted: Type | None, is_explicit: bool = False) -> Function | None:
    """Find the conversion operator for a type, or with None, for any number or pointer."""
    if value.type.kind != STRUCT or not value.type.language.has_classes:
        return None
    ranked = []
    for function in functions.conversions(value.type):
        result = hierarchy.as_declared(Value(value.program, function.result, None, b"\1" * function.result.size))
        found = rank(runner, result, Parameter(wanted), may_convert=False) if wanted else EXACT if result.type.kind in (*NUMBERS, POINTER) else None
        if found is not None and (not function.entry.has(codes.AT_explicit) or (is_explicit and found < PROMOTION)):
            ranked.append((found, function))
    chosen = choose(runner, [Candidate(function, [value]) for found, function in ranked if found == min(each for each, _ in ranked)])
    return chosen.function if chosen else None
