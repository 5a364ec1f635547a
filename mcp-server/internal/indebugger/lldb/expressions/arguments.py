"""Converts a call's arguments to its parameters' types, and makes the objects that C++ would make on the way."""
from __future__ import annotations

from ..errors import ExpressionError
from ..values.datatypes import ARRAY, FLOAT, NUMBERS, POINTER, STRUCT, Type, pointer_to
from ..values.decoding import view_of
from ..values.primitives import DOUBLE, NOTHING, NULL, integer_type
from ..values.type_names import base_name, short_name
from ..values.values import Value, from_number
from ..values.views import storage_of
from . import assignment, calls, defaults, functions, hierarchy, operands, operators, overloads
from .functions import Function, Parameter
from .runner import Runner

# What makes a string from characters and their count. The libraries export these, whatever the program uses.
_STRING_MAKERS = {
    "std::__cxx11::": "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEC1EPKcmRKS3_",
    "std::__1::": "_ZNSt3__112basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEE6__initEPKcm",
    "std::basic_string<": "_ZNSsC1EPKcmRKSaIcE",
}


def call(runner: Runner, function: Function, given: list[Value]) -> Value:
    """Call a function of C or C++."""
    runner.will_write(function.result)
    if function.address is None and not function.has_receiver:
        return calls.call(runner, function, given)
    given = given + defaults.rest(function, len(given))
    converted = [_for_parameter(runner, value, parameter) for value, parameter in zip(given, function.parameters)]
    result = calls.call(runner, function, converted + [promoted(runner, value) for value in given[len(converted):]])
    for copy, value, parameter in zip(converted, given, function.parameters):
        if not parameter.is_reference and copy.address != value.address:
            _destroy(runner, copy)
    return result


def _for_parameter(runner: Runner, given: Value, parameter: Parameter) -> Value:
    value = convert(runner, given, parameter.type)
    if parameter.is_reference:
        return value
    if not runner.is_temporary(value) and value.type.language.is_copied_by_code(value.type):
        return _string(runner, value, value.type) if overloads.is_string(value.type) else construct(runner, value.type, [value])
    return value


def _destroy(runner: Runner, copy: Value) -> None:
    """A copy that was passed by value may hold a lock or a reference count."""
    if copy.type.kind == STRUCT and copy.address is not None and runner.is_temporary(copy) and copy.type.language.has_classes:
        for destructor in functions.methods(copy.type, "~" + base_name(copy.type.name))[:1]:
            if destructor.address is not None:
                calls.call(runner, destructor, [copy])


def promoted(runner: Runner, value: Value) -> Value:
    """Convert an argument that has no parameter, as C does."""
    value = hierarchy.as_declared(value)
    if value.type.kind in NUMBERS:
        return convert(runner, value, DOUBLE if value.type.kind == FLOAT and value.type.size < 8 else operators.promoted(value))
    if value.type.language.is_copied_by_code(value.type):
        raise ExpressionError(f"a {short_name(value.type)} cannot be passed to a function with no prototype for it")
    return value if value.type.kind == STRUCT else convert(runner, value, pointer_to(NOTHING, runner.program))


def convert(runner: Runner, given: Value, wanted: Type) -> Value:
    value = hierarchy.as_declared(given)
    if operands.is_literal(value):
        value = runner.temporary(value.type, value.data + b"\0")
        if wanted.kind == ARRAY:
            return value
    elif value.type.kind == ARRAY and value.address is None:
        value = runner.temporary(value.type, value.read())
    if value.type.name == wanted.name and value.bit_range is None:
        return value
    if value.type is NULL and wanted.kind != STRUCT:
        return from_number(value.program, wanted, 0)
    found = hierarchy.upcast(value, wanted) or hierarchy.upcast(given, wanted) or _by_user(runner, given if given.address is None else value, wanted)
    if found is None and value.type.kind != STRUCT:
        found = assignment.convert(value, wanted)
    if found is None:
        raise ExpressionError(f"cannot convert {short_name(value.type)} to {short_name(wanted)}")
    return found


def _by_user(runner: Runner, value: Value, wanted: Type) -> Value | None:
    if (items := operands.items_of(value)) is not None and wanted.kind == STRUCT:
        return construct(runner, wanted, items)
    if not (wanted.language.has_classes or value.type.language.has_classes):
        return None
    if overloads.is_built_from(runner, value, wanted):
        return _string(runner, value, wanted)
    if wanted.kind == STRUCT and (constructor := overloads.constructor(runner, value, wanted)):
        made = runner.temporary(wanted)
        call(runner, constructor, [made, value])
        return made
    operator = overloads.conversion(runner, value, wanted)
    return None if operator is None else convert(runner, call(runner, operator, [value]), wanted)


def construct(runner: Runner, datatype: Type, given: list[Value]) -> Value:
    """Make an object, as `T(a, b)` or `T{a, b}` does."""
    if len(given) == 1 and overloads.is_string(datatype) and operands.text_of(given[0], 0) is not None:
        return _string(runner, given[0], datatype)
    is_copy = len(given) == 1 and hierarchy.distance(hierarchy.as_declared(given[0]).type, datatype) is not None
    is_trivial = not datatype.language.is_copied_by_code(datatype)
    if is_copy and is_trivial:
        return Value(runner.program, datatype, None, convert(runner, given[0], datatype).read())
    if not is_copy and is_trivial and overloads.is_aggregate(datatype, len(given)):
        return _aggregate(runner, datatype, given)
    candidates = overloads.constructors(datatype, [Value(runner.program, datatype, 0), *given])
    if not given and not candidates and is_trivial and not datatype.is_polymorphic:
        if datatype.fields:
            runner.note(f"{short_name(datatype)}() was made of zeros: a default member initialiser that is never used is not recorded")
        return Value(runner.program, datatype, None, bytes(datatype.size))
    chosen = overloads.choose(runner, candidates)
    if chosen is None:
        raise overloads.no_match(short_name(datatype), given, [each.function for each in candidates]) if candidates else ExpressionError(
            f"cannot make a {short_name(datatype)} of {len(given)} values: give each member")
    if any(field.virtual_bases for each in functions.lineage(datatype) for field in each.fields):
        raise ExpressionError(f"cannot make a {short_name(datatype)}, as it has a virtual base")
    runner.will_write(datatype)
    made = runner.temporary(datatype)
    call(runner, chosen.function, [made, *given])
    return made


def _aggregate(runner: Runner, datatype: Type, given: list[Value]) -> Value:
    data = bytearray(datatype.size)
    for field, value in zip((field for field in datatype.fields if field.type.fields or not field.is_base), given):
        if field.bit_size or field.type.kind == ARRAY:
            raise ExpressionError(f"cannot make a {short_name(datatype)}, as it has an array or a bit field")
        data[field.offset:field.offset + field.type.size] = convert(runner, value, field.type).read()
    return Value(runner.program, datatype, None, bytes(data))


def _string(runner: Runner, value: Value, wanted: Type) -> Value:
    text, storage = operands.text_of(value), storage_of(view_of(value))
    if text is None:
        raise ExpressionError(f"cannot make a {short_name(wanted)} of this {short_name(value.type)}")
    size, word = integer_type(runner.program.word_size, False), pointer_to(NOTHING, runner.program)
    start = storage.address if storage and storage.address else runner.store(text + b"\0")
    if "_view<" in wanted.name and len(wanted.fields) == 2:
        parts = (from_number(runner.program, size, start if field.type.kind == POINTER else len(text)) for field in wanted.fields)
        return Value(runner.program, wanted, None, b"".join(part.data for part in parts))
    name = next((symbol for prefix, symbol in _STRING_MAKERS.items() if wanted.name.startswith(prefix)), "")
    maker, convention = functions.symbol_address(runner.program, name), calls.convention_of(runner)
    if maker is None or convention is None:
        raise ExpressionError(f"the constructor of {short_name(wanted)} is not compiled into the program")
    runner.will_write(wanted)
    made = runner.temporary(wanted, bytes(4 * size.size))  # Clang may not describe the type, which is at most this large
    given = [from_number(runner.program, word, number or 0) for number in (made.address, start, len(text), made.address)]
    calls.run(runner, maker, calls.as_c(convention, NOTHING, [word] * len(given)), given)
    return made
