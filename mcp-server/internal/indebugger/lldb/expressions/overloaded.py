"""Applies an operator: the program's own for its types, and the built-in one for any other."""
from __future__ import annotations

from ..values.datatypes import POINTER, STRUCT
from ..values.decoding import content_of, view_of
from ..values.primitives import integer_type
from ..values.type_names import short_name
from ..values.values import Value, from_number
from ..values.views import Mapping, Pointer, Record, Sequence, Text, Wrapper
from . import access, assignment, constness, cpp_operators, hierarchy, keys, operands, operators, rust_traits
from .runner import Runner

_LONGEST_CHAIN = 16


def _operands(given: list[Value]) -> list[Value]:
    """Look through references, but not through C++'s holders, whose own operators would apply."""
    return [hierarchy.as_declared(value) if value.type.language.has_classes else
            value if value.type.kind not in (STRUCT, POINTER) else operands.plain(value) for value in given]


def _own(runner: Runner, symbol: str, given: list[Value]) -> Value | None:
    if any(cpp_operators.may_overload(value) or _is_container(value) for value in given):
        return cpp_operators.apply(runner, symbol, given)
    return rust_traits.apply(runner, symbol, given) if any(map(rust_traits.may_overload, given)) else None


def _is_container(value: Value) -> bool:
    return value.type.kind == STRUCT and value.type.language.has_classes and isinstance(view_of(value), (Text, Sequence, Mapping))


def _built_in_operands(runner: Runner, symbol: str, given: list[Value]) -> list[Value]:
    """With no operator, a class may still convert to a number or a pointer."""
    if any(rust_traits.may_overload(value) for value in given):
        raise rust_traits.missing(symbol, given)
    converted = [cpp_operators.converted(runner, value) if cpp_operators.is_class(value) else None if _is_container(value) else value
                 for value in given]
    if None in converted:
        raise cpp_operators.missing(runner, symbol, given)
    for value in given:
        if value.type.is_scoped and value.type.language.has_classes:
            runner.note(f"computed on the numbers, as no operator{symbol} for {short_name(value.type)} is compiled into the program", is_doubt=True)
    return list(filter(None, converted))


def binary(runner: Runner, symbol: str, left: Value, right: Value) -> Value:
    given = _operands([left, right])
    return _own(runner, symbol, given) or operators.binary(symbol, *_built_in_operands(runner, symbol, given))


def unary(runner: Runner, symbol: str, value: Value) -> Value:
    given = _operands([value])
    return _own(runner, symbol, given) or operators.unary(symbol, *_built_in_operands(runner, symbol, given))


def negation(runner: Runner, value: Value, flips_bits: bool) -> Value:
    given = _operands([value])
    own = _own(runner, "!", given) if not _is_container(given[0]) else None
    return own or (operators.flip(value) if flips_bits else operands.boolean(value, not cpp_operators.truth(runner, value)))


def dereference(runner: Runner, value: Value, source: str) -> Value:
    if cpp_operators.is_class(value):
        given = _operands([value])
        return _own(runner, "*", given) or access.dereference(_built_in_operands(runner, "*", given)[0], source)
    if rust_traits.may_overload(value) and value.type.kind == STRUCT:
        return rust_traits.apply(runner, "*", [value]) or _built_in_operands(runner, "*", [value])[0]
    return access.dereference(value, source)


def arrow(runner: Runner, value: Value, source: str) -> Value:
    """Apply operator-> for as long as the result has one. That of a standard type gives the object itself."""
    for _ in range(_LONGEST_CHAIN):
        holder = hierarchy.as_declared(value)
        if holder.type.kind == STRUCT and holder.type.language.has_classes and isinstance(view_of(holder), (Pointer, Wrapper)):
            return access.dereference(holder, source)
        further = cpp_operators.apply(runner, "->", _operands([value])) if cpp_operators.is_class(value) else None
        if further is None:
            break
        value = further
    return value


def deref_target(runner: Runner, value: Value) -> Value | None:
    """Return what Rust's `.` tries next, for a type that has Deref."""
    content = content_of(value)[0]
    return rust_traits.apply(runner, "*", [content]) if rust_traits.may_overload(content) else None


def element(runner: Runner, value: Value, index: Value, source: str) -> Value:
    [holder] = _operands([value])
    if cpp_operators.is_class(holder):
        base = cpp_operators.standard_base(holder)
        if base is None or cpp_operators.declares(holder, "operator[]"):
            own = _own(runner, "[]", [holder, index])
            if own or not _is_container(holder):  # by the user's formatter
                return own or element(runner, _built_in_operands(runner, "[]", [holder, index])[0], index, source)
        value = base or value
    elif rust_traits.may_overload(holder) and isinstance(view_of(holder), Record):
        own = rust_traits.apply(runner, "[]", [holder, index])
        target = None if own else deref_target(runner, holder)
        return own or element(runner, target or _built_in_operands(runner, "[]", [holder, index])[0], index, source)
    if cpp_operators.is_class(index) and not isinstance(content_of(value, True)[1], Mapping):
        index = cpp_operators.converted(runner, index) or index
    return constness.of_part(value, access.element(value, index, source, lambda container, view: keys.look_up(runner, container, view, index)))


def assign(runner: Runner, symbol: str, place: Value, value: Value) -> Value:
    """The symbol is + for +=, and empty for =."""
    given = _operands([place, value])
    is_own = cpp_operators.may_overload(given[0]) or _is_container(given[0]) or (symbol and rust_traits.may_overload(given[0]))
    own = _own(runner, symbol + "=", given) if is_own else None
    if own is not None:
        return place
    if symbol and (cpp_operators.is_class(place) or rust_traits.may_overload(given[0])):
        raise cpp_operators.missing(runner, symbol + "=", given) if cpp_operators.is_class(place) else rust_traits.missing(symbol + "=", given)
    if symbol:
        value = operators.binary(symbol, *_built_in_operands(runner, symbol + "=", given))
    elif cpp_operators.is_class(value) and given[0].type.kind != STRUCT:
        value = cpp_operators.converted(runner, value, given[0].type) or value
    runner.will_write(place.type)
    return assignment.assign(place, value)


def increment(runner: Runner, symbol: str, place: Value, is_postfix: bool) -> Value:
    if cpp_operators.may_overload(place):
        given = _operands([place]) + [from_number(runner.program, integer_type(4, True), 0)] * is_postfix
        own = cpp_operators.apply(runner, symbol * 2, given)
        if own is not None:
            return own
        if cpp_operators.is_class(place):
            raise cpp_operators.missing(runner, symbol * 2, given[:1])
    content, view = operands.plain(place), view_of(place)
    if isinstance(view, Pointer) and view.is_iterator and place.type.size == runner.program.word_size:
        place = content = place.part(0, operators.binary(symbol, place, operators.one_like(place)).type)  # it is only that pointer
    before, new = assignment.convert(content, content.type), operators.binary(symbol, place, operators.one_like(content))
    runner.will_write(place.type)
    after = assignment.assign(place, new)
    return before if is_postfix and before is not None else after
