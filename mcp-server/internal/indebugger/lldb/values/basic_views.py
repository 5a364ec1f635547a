"""Views of the types that all languages share: numbers, enums, pointers, arrays and structs."""
from __future__ import annotations

import re
from collections.abc import Iterator

from ..errors import Unreadable
from ..sources import RUST_HASH
from . import floats
from .datatypes import (
    ARRAY,
    BOOL,
    CHAR,
    COMPLEX,
    ENUM,
    FLOAT,
    FUNCTION,
    NUMBERS,
    OTHER,
    POINTER,
    REFERENCE,
    STRUCT,
    VOID,
    Type,
    array_of,
)
from .escaping import quote_character
from .language import Language
from .memory import Program
from .type_names import short_name
from .values import Value, from_lldb
from .views import Decoder, Pointer, Record, Sequence, Text, View, Word, Wrapper, array_view, checked_length
from .vtables import most_derived

_FIRST_SEARCH = 64 << 10  # bytes searched for a terminator, until an expression or a page needs more
_LONGEST_C_STRING = 16 << 20

NULLPTR = Word("nullptr", is_null=True)
INCOMPLETE = Word("<incomplete type: the debug information only declares it>")


def decoder_for(datatype: Type) -> Decoder:
    if datatype.kind in NUMBERS:
        return _scalar
    if not datatype.is_complete:
        return lambda value: INCOMPLETE
    decoders: dict[str, Decoder] = {STRUCT: record, POINTER: pointer, REFERENCE: reference, ARRAY: _array, COMPLEX: _complex}
    return decoders.get(datatype.kind, _other)


def _scalar(value: Value) -> View:
    datatype = value.type
    if datatype.kind == FLOAT:
        return Word(_float_text(value))
    number = value.integer()
    if datatype.kind == BOOL:
        return Word(("false", "true")[number] if number in (0, 1) else f"{number} (not a valid bool)")
    if datatype.kind == CHAR:
        return Word(quote_character(number % (1 << datatype.bits), datatype.size), is_integer=True)
    if datatype.kind == ENUM:
        return Word(_enum_text(datatype, number), is_integer=True)
    return Word(hex(number) if datatype.prefers_hex else str(number), is_integer=True)


def _float_text(value: Value) -> str:
    number = value.number()
    assert value.type.float_format is not None
    return floats.text(value.type.float_format, number)


def _complex(value: Value) -> View:
    part = value.type.target
    real, imaginary = (_float_text(value.part(offset, part)) for offset in (0, part.size))
    return Word(f"{real} {'-' if imaginary[0] == '-' else '+'} {imaginary.lstrip('-')}i")


def _enum_text(datatype: Type, number: int) -> str:
    for name, constant in datatype.enumerators.items():
        if constant == number:
            return datatype.language.enumerator_text(datatype, name)
    flags = {constant: name for name, constant in datatype.enumerators.items() if constant}
    if datatype.language.has_flag_enums and len(flags) > 2 and all(flag & (flag - 1) == 0 for flag in flags):
        present = [flag for flag in flags if number & flag]
        if present and sum(present) == number:
            return " | ".join(flags[flag] for flag in present)
    return str(number)


def null(language: Language) -> Word:
    return Word(language.null_text, is_null=True)


def pointer(value: Value) -> View:
    address, target = value.integer(), value.type.target
    if address == 0:
        return null(value.type.language)
    if target.kind == FUNCTION:
        return Word(function_name(value.program, address))
    if target.kind == CHAR and target.language.has_c_strings and value.program.is_readable(address):
        return c_string(value.at(address, target))
    return pointer_view(value.at(address, target))


def pointer_view(pointee: Value, shows_address: bool = True) -> Pointer:
    assert pointee.address is not None
    whole = most_derived(pointee)
    datatype = pointee.type
    is_unsized = not datatype.is_complete or (datatype.size == 0 and not datatype.language.has_zero_sized_types)
    opaque = datatype.name == "void" or (is_unsized and not datatype.is_polymorphic and whole is pointee)
    return Pointer(pointee.address, None if opaque else whole, shows_address or opaque)


def reference(value: Value) -> View:
    return Wrapper(most_derived(value.pointee()))


def function_name(program: Program, address: int) -> str:
    place = program.target.ResolveLoadAddress(address)
    symbol = place.GetSymbol()
    if not symbol.IsValid() or symbol.GetStartAddress().GetLoadAddress(program.target) != address:
        return hex(address)
    name = (place.GetFunction().GetName() or symbol.GetName() or "").replace("(anonymous namespace)::", "")
    return re.sub(RUST_HASH + r"|\((?:[^()]|\([^()]*\))*\)( const)?$", "", name)


def _terminator(data: bytes, unit: int) -> int:
    position = data.find(bytes(unit))
    while position > 0 and position % unit:
        position = data.find(bytes(unit), position + 1)
    return position


def c_string(first: Value, capacity: int | None = None, limit: int = _FIRST_SEARCH) -> Text:
    """Take the text from this code unit to the terminator, or to the end of an array of `capacity` bytes."""
    unit, size, terminated = first.type.size, 0, False
    assert first.address is not None
    try:
        for piece in first.program.pages(first.address, limit if capacity is None else min(limit, capacity)):
            end = _terminator(piece, unit)
            terminated = end >= 0
            size += end if terminated else len(piece)
            if terminated:
                break
    except Unreadable:
        if not size:
            raise
    text = Text(first.part(0, array_of(first.type, size // unit)), terminated or size == capacity)
    if not text.is_complete and size == _FIRST_SEARCH:
        text.read_rest = lambda: c_string(first, capacity, _LONGEST_C_STRING)
    return text


def text_at(first: Value, length: int, capacity: int | None = None) -> Text:
    return Text(first.part(0, array_of(first.type, checked_length(length, first.type.size, capacity))))


def items_at(first: Value, length: int, capacity: int | None = None) -> Sequence:
    checked_length(length, first.type.size, capacity)
    return array_view(first.part(0, array_of(first.type, length)), length)


def _array(value: Value) -> View:
    element = value.type.target
    is_text = element.kind == CHAR and element.language.has_c_strings
    if value.type.is_open and value.address is not None:
        if is_text:
            return c_string(value.part(0, element))
        return array_view(value, is_open=True) if value.type.size else Pointer(value.address, None)
    if not is_text:
        return array_view(value)
    if value.address is None:
        end = _terminator(value.read(), element.size)
        return Text(value.part(0, array_of(element, end // element.size)) if end >= 0 else value)
    return c_string(value.part(0, element), value.type.size)


def record(value: Value) -> Record:
    parts = list(_parts(value, set()))
    names = [name for _, name, _ in parts]
    # A member that another hides goes by its class's name.
    members = [(f"{short_name(owner)}::{name}" if names.count(name) > 1 and owner is not value.type else name, part)
               for owner, name, part in parts] if len(set(names)) < len(names) else [(name, part) for _, name, part in parts]
    if value.type.undescribed_bytes:
        members.append(left_out(value.program, f"{value.type.undescribed_bytes} bytes that LLDB cannot describe"))
    return Record(members)


def _parts(value: Value, virtual_bases: set[str]) -> Iterator[tuple[Type, str, Value]]:
    """Yield each member, inherited ones too, with the class that declares it. A virtual base comes only once."""
    for field in value.type.fields:
        if field.virtual_bases:
            if field.type.name in virtual_bases:
                continue
            virtual_bases.add(field.type.name)
        if field.is_base and (field.type.name.startswith("std::") and field.type.members or not field.type.is_complete):
            yield value.type, short_name(field.type), value.field(field)
        elif field.is_base or not field.name:
            for owner, name, part in _parts(value.field(field), virtual_bases):
                yield owner if field.is_base else value.type, name, part
        elif not field.name.startswith("_vptr"):
            yield value.type, field.name, value.field(field)


def left_out(program: Program, what: str) -> tuple[str, Value]:
    """Make a last member that says what a record lacks."""
    missing = Value(program, Type(OTHER, "?", 0))
    missing.problem = what
    return "…", missing


def _other(value: Value) -> View:
    """Leave member pointers and the like to LLDB."""
    if value.type.kind == VOID:
        return Word(value.type.language.void_text)
    if value.type.kind == FUNCTION and value.address is not None:
        return Word(function_name(value.program, value.address))
    if value.type.name.endswith("nullptr_t"):
        return NULLPTR
    sbvalue = value.to_lldb()
    text = sbvalue.GetValue() or sbvalue.GetSummary()
    if text:
        return Word(" ".join(text.split()))
    children = map(sbvalue.GetChildAtIndex, range(sbvalue.GetNumChildren(256)))
    return Record([(child.GetName() or "", from_lldb(value.program, child, value.type.language)) for child in children])
