"""What a wide pointer points to: a slice, a trait object, or a struct that ends in one.

rustc describes an unsized last field as one element of the slice, or as an empty struct. The pointer's second word
gives the length or the real type, and from those we make the type that this one value has.
"""
from __future__ import annotations

import contextlib
import copy
import re

from ...dwarf import codes, lookup
from ...errors import UnknownLayout
from ...sources import RUST_HASH
from ..datatypes import INT, OTHER, STRUCT, Type, array_of
from ..dwarf_types import dwarf_type
from ..type_names import short_name
from ..values import Value
from ..views import Text, Word, checked_length

_TO_SLICE = re.compile(r"(&(mut )?|\*\w+ |alloc::boxed::Box<)(\[|str\b(?!:))")
_TEXT_TYPES = re.compile(r"(std|core)::.*::(Path|OsStr|CStr)")


class _ConcreteTypes(dict[int, Type]):
    """The type behind a trait object, by the address of its table."""


def is_wide(pointer: Type) -> bool:
    return set(pointer.members) in ({"data_ptr", "length"}, {"pointer", "vtable"}) and pointer.name.startswith(
        ("&", "*", "alloc::boxed::Box<"))


def address_in(pointer: Value) -> int:
    return (pointer.field(pointer.type.fields[0]) if pointer.type.kind == STRUCT else pointer).integer()


def pointee(pointer: Value) -> Value:
    """Follow a pointer, wide or not."""
    if pointer.type.kind != STRUCT:
        return pointer.pointee()
    if pointer.has("vtable"):
        start = pointer["pointer"].pointee()
        return start.part(0, _with_object(start.type, *_object_type(pointer)))
    start, length = pointer["data_ptr"].pointee(), pointer["length"].integer()
    direct = _TO_SLICE.match(pointer.type.name)
    return start.part(0, slice_of(start.type, length, direct[3] != "[") if direct else _with_slice(start.type, length))


def slice_of(element: Type, length: int, is_text: bool) -> Type:
    if is_text:
        element = Type(INT, "u8", 1, language=element.language)
    array = array_of(element, checked_length(length, element.size))
    if is_text:
        array.name = array.written = "str"
        array.decoder = Text
    return array


def _with_slice(holder: Type, length: int) -> Type:
    if text := _TEXT_TYPES.fullmatch(holder.name):
        return slice_of(holder, max(length - (text[2] == "CStr"), 0), True)
    if holder.kind != STRUCT or not holder.fields:
        raise UnknownLayout(holder.name)
    last = holder.fields[-1]
    if f"[{last.type.name}]" in holder.name or last.type.kind != STRUCT or last.offset + last.type.size > holder.size:
        is_text = last.type.size == 1 and last.type.kind == INT and re.search(r"[< ]str[,>]", holder.name) is not None
        return _with_last(holder, slice_of(last.type, length, is_text), last.offset)
    if last.type.size and not re.search(r"[< ](\[|str[,>])", last.type.name):  # an element, or itself unsized
        raise UnknownLayout(holder.name)
    return _with_last(holder, _with_slice(last.type, length), last.offset)


def _with_object(holder: Type, concrete: Type, alignment: int) -> Type:
    if not holder.fields:
        return concrete
    last = holder.fields[-1]
    return _with_last(holder, _with_object(last.type, concrete, alignment), -(-last.offset // alignment) * alignment)


def _with_last(holder: Type, datatype: Type, offset: int) -> Type:
    sized = copy.copy(holder)
    vars(sized).pop("members", None)
    sized.fields = [*holder.fields[:-1], holder.fields[-1]._replace(type=datatype, bit_offset=offset * 8)]
    sized.size, sized.decoder = max(holder.size, offset + datatype.size), None
    return sized


def _object_type(pointer: Value) -> tuple[Type, int]:
    """Return the real type and its alignment. A table starts with a destructor, the size and the alignment."""
    program, table = pointer.program, pointer["vtable"].integer()
    size, alignment = (program.word(table + index * program.word_size) for index in (1, 2))
    types = program.cache(_ConcreteTypes)
    if table not in types:
        found = _described(pointer, table)
        if len(found) > 1:  # an optimiser has merged the tables of several types
            types[table] = _unknown(size, "cannot tell whether it is " + " or ".join(sorted(map(short_name, found))[:3]))
        else:
            types[table] = found[0].showing_name if found and found[0].size == size else _undescribed(pointer, table, size)
    return types[table], max(alignment, 1)


def _described(pointer: Value, table: int) -> list[Type]:
    entries = (variable.type and variable.type.reference(codes.AT_containing_type)
               for variable in lookup.of_unnamed_globals(pointer.program, table))
    types = (dwarf_type(pointer.program, entry, pointer.type.language) for entry in entries if entry)
    return list({datatype.name: datatype for datatype in types}.values())


def _unknown(size: int, why: str) -> Type:
    unknown = Type(OTHER, "dyn", size)
    unknown.decoder = lambda _: Word(f"<{why}>")
    return unknown


def _undescribed(pointer: Value, table: int, size: int) -> Type:
    """The standard library's tables have no debug information, so the names of their functions tell the type."""
    program = pointer.program
    drop, method = (_symbol_name(pointer, program.word(table + index * program.word_size)) for index in (0, 3))
    match = re.search(r"drop_in_place(?:::)?<(.*)>$", drop) or re.match(r"<(.*) as ", method)
    match = match if match and "::" in match[1] else None  # older symbols name a parameter, such as T
    name = match[1].replace(",", ", ").replace("  ", " ") if match else "the type behind this dyn"
    with contextlib.suppress(UnknownLayout):
        found = pointer.type.sibling(name) if match else None
        if found and found.size == size and found.name.replace(", alloc::alloc::Global", "") == name:
            return found.showing_name
    unknown = _unknown(size, f"the debug information lacks {name}")
    if name.endswith("::StringError") and "core::error::Error" in name and size == 3 * program.word_size:
        unknown.decoder = _message
    return unknown


def _message(error: Value) -> Text:
    """Read the String in what `"text".into()` makes. Its length is last; its address and capacity have changed places."""
    assert error.address is not None
    program = error.program
    *others, length = (program.word(error.address + index * program.word_size) for index in range(3))
    addresses = [word for word in others if program.is_readable(word)] if length else [0]
    if len(addresses) != 1:
        raise UnknownLayout(error.type.name)
    return Text(error.at(addresses[0], slice_of(error.type, length, is_text=True)))


def _symbol_name(value: Value, address: int) -> str:
    name = value.program.target.ResolveLoadAddress(address).GetSymbol().GetName() or ""
    for escape, text in (("$LT$", "<"), ("$GT$", ">"), ("$u20$", " "), ("$C$", ","), ("$RF$", "&"), ("..", "::")):
        name = name.replace(escape, text)
    return re.sub(r"^_(?=<)|" + RUST_HASH, "", name)
