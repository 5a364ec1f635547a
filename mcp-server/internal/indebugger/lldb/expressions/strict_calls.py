"""Calls in Rust and Zig, where an argument has its parameter's type and a function has no namesake in its scope."""
from __future__ import annotations

from collections.abc import Iterator

from ..dwarf import codes
from ..errors import ExpressionError
from ..values.datatypes import ARRAY, CHAR, FLOAT, INT, NUMBERS, POINTER, STRUCT, Type
from ..values.decoding import view_of
from ..values.primitives import is_untyped
from ..values.type_names import base_name, short_name
from ..values.values import Value, from_number
from ..values.views import Pointer, Sequence, Text, Wrapper, storage_of
from . import calls, functions, naming
from .functions import Function
from .runner import Runner

_LONGEST_CHAIN = 16


def call(runner: Runner, name: str, known: list[Function], given: list[Value]) -> Value:
    fitting = [function for function in known if fits(function, given)]
    if not fitting:
        raise ExpressionError(f"cannot call {name} with ({', '.join(short_name(value.type) for value in given)}): "
                              f"the program has {', '.join(list(dict.fromkeys(function.label for function in known))[:4])}")
    if len({(function.home, function.signature) for function in fitting}) > 1:
        raise ExpressionError(f"{name} is ambiguous: " + ", ".join(sorted({f"{each.home}::{each.label}" for each in fitting})[:4]))
    function = fitting[0]
    runner.will_write(function.result)
    return calls.call(runner, function, [_converted(runner, value, each.type) for value, each in zip(given, function.parameters)])


def fits(function: Function, given: list[Value]) -> bool:
    return len(given) == len(function.parameters) and all(_fits(value, each.type) for value, each in zip(given, function.parameters))


def _is_borrow(datatype: Type) -> bool:
    return datatype.kind == POINTER and datatype.name.startswith(("&", "*"))


def _slice_element(datatype: Type) -> Type | None:
    if datatype.kind != STRUCT or not datatype.name.startswith(("&", "[]", "[:")) or len(datatype.fields) != 2:
        return None
    return datatype.fields[0].type.target if datatype.fields[1].name in ("length", "len") else None


def _referents(value: Value) -> Iterator[Value]:
    """Yield a value, then what it points to, as a method's receiver is looked for."""
    for _ in range(_LONGEST_CHAIN):
        yield value
        view = None if value.type.kind in NUMBERS else view_of(value)
        if value.type.kind == POINTER and value.integer():
            value = value.pointee()
        elif isinstance(view, Pointer) and view.pointee is not None:
            value = view.pointee
        elif isinstance(view, Wrapper) and "Guard<" in value.type.name:
            value = view.content
        else:
            return


def _source(value: Value, wanted: Type) -> Value | None:
    """Return what a parameter takes: the value itself, or what a pointer or a slice is to point to."""
    element = _slice_element(wanted)
    for each in _referents(value):
        if each.type.name == wanted.name or (_is_borrow(wanted) and each.type.name == wanted.target.name):
            return each
        view = view_of(each) if element and each.type.kind in (STRUCT, ARRAY) else None
        storage = storage_of(view)
        if element and storage and (element.name == "u8" if isinstance(view, Text) else
                                    isinstance(view, Sequence) and "str" not in wanted.name and storage.type.target.name == element.name):
            return storage
    return None


def _fits(value: Value, wanted: Type) -> bool:
    if not value.type.is_described and value.type.kind in NUMBERS:  # a literal, or the result of arithmetic
        wanted = wanted.target if _is_borrow(wanted) else wanted
        if value.type.kind == CHAR:
            return wanted.kind in (CHAR, INT) and wanted.wrap(value.integer()) == value.integer()
        if value.type.kind != wanted.kind:
            return wanted.kind == FLOAT and value.type.kind == INT and is_untyped(value.type) and not wanted.language.has_overloading
        if is_untyped(value.type):
            return wanted.kind != INT or wanted.wrap(value.integer()) == value.integer()
        return (value.type.bits, value.type.signed) == (wanted.bits, wanted.signed)
    return _source(value, wanted) is not None or (_borrows_slice(wanted) and _fits(value, wanted.target))


def _borrows_slice(datatype: Type) -> bool:
    """As the `&&str` of a comparison with a string does."""
    return _is_borrow(datatype) and _slice_element(datatype.target) is not None


def _converted(runner: Runner, value: Value, wanted: Type) -> Value:
    program = runner.program
    if not value.type.is_described and value.type.kind in NUMBERS:
        value = from_number(program, wanted.target if _is_borrow(wanted) else wanted, value.number())
    if _source(value, wanted) is None and _borrows_slice(wanted):
        value = _converted(runner, value, wanted.target)
    source = _source(value, wanted) or value
    if source.type.name == wanted.name:
        if wanted.language.has_overloading and not _is_plain_data(runner, wanted):
            raise ExpressionError(f"cannot pass a {short_name(wanted)} by value: the call would drop what the program still owns")
        return Value(program, wanted, None, from_number(program, wanted, source.integer()).data if source.bit_range else source.read())
    address = runner.store(source.read()) if source.address is None else source.address
    if _is_borrow(wanted):
        return from_number(program, wanted, address)
    data = bytearray(wanted.size)
    for field, number in zip(wanted.fields, (address, source.type.length)):
        data[field.offset:field.offset + field.type.size] = from_number(program, field.type, number).data
    return Value(program, wanted, None, bytes(data))


def _is_plain_data(runner: Runner, datatype: Type) -> bool:
    """Tell whether a value can be given away twice. A file descriptor's number, for one, cannot."""
    if datatype.name.startswith("&") or datatype.kind in NUMBERS:
        return True
    if datatype.kind == ARRAY:
        return _is_plain_data(runner, datatype.target)
    if datatype.kind != STRUCT or datatype.name.startswith(("std::", "alloc::")) or _has_drop(runner, datatype):
        return False
    variants = [field for _, field in datatype.variant_part.variants] if datatype.variant_part else []
    return all(_is_plain_data(runner, field.type) for field in datatype.fields + variants)


def _has_drop(runner: Runner, datatype: Type) -> bool:
    return any(function.parameters and function.parameters[0].type.name == f"&mut {datatype.name}"
               for function in functions.named(runner.program, "drop", datatype.language, frozenset([base_name(datatype.name)])))


def method(runner: Runner, receiver: Value, name: str, given: list[Value]) -> Value | None:
    """Returns None if the program has no such method for the receiver, or for what it points to."""
    known = [function for function in functions.named(runner.program, name.partition("<")[0], runner.scope.language)
             if function.parameters and naming.is_instance(runner.scope, name, function)]
    for each in _referents(receiver):
        own = [function for function in known if _is_method_of(function, each.type)] or _generic_methods(runner, each.type, name)
        inherent = [function for function in own if function.entry.scope and function.entry.scope.tag != codes.TAG_namespace]
        if own:
            return call(runner, name, inherent or own, [each, *given])
    return None


def _generic_methods(runner: Runner, owner: Type, name: str) -> list[Function]:
    """The name of a generic type's method ends in the type's arguments."""
    arguments = owner.name.partition("<")[2] if owner.kind == STRUCT and "<" not in name else ""
    known = functions.named(runner.program, f"{name}<{arguments}", owner.language) if arguments else []
    return [function for function in known if function.parameters and _is_method_of(function, owner)]


def _is_method_of(function: Function, owner: Type) -> bool:
    first = function.parameters[0].type
    if owner.name not in (first.name, first.target.name if _is_borrow(first) else ""):
        return False
    if owner.language.paths_use_dots:
        return function.entry.text(codes.AT_linkage_name).startswith(owner.name.removeprefix("*").removeprefix("const ") + ".")
    return any(parameter.name == "self" for parameter in function.entry.children(codes.TAG_formal_parameter))


