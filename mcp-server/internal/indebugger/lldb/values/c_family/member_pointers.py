"""Pointers to members, by the Itanium ABI: an offset for data, and for a method an address or a table's slot, and an adjustment."""
from __future__ import annotations

from ...dwarf import codes, forms
from .. import basic_views
from ..datatypes import FUNCTION, Type
from ..dwarf_types import DwarfType, dwarf_type
from ..primitives import integer_type
from ..type_names import short_name
from ..values import Value
from ..views import View, Word


def view(value: Value) -> View:
    program, datatype = value.program, value.type
    word, owner = integer_type(program.word_size, True), None
    if isinstance(datatype, DwarfType):
        owner = dwarf_type(program, datatype.entry.reference(codes.AT_containing_type), datatype.language)
    first = value.part(0, word).integer()
    if datatype.size == word.size:
        return basic_views.NULLPTR if first == -1 else Word(_data_member(datatype, owner, first))
    adjustment = value.part(word.size, word).integer()
    if (program.target.GetTriple() or "").startswith(("arm", "aarch64", "mips")):  # where an address may be odd
        is_virtual, adjustment = adjustment & 1, adjustment >> 1
    else:
        is_virtual, first = first & 1, first & ~1
    if not is_virtual:
        if not first:
            return basic_views.NULLPTR
        name = basic_views.function_name(program, first % (1 << word.bits))
        return Word(name if name.startswith("0x") else f"&{name}")
    method = _virtual_method(owner, first // word.size, adjustment) if owner else ""
    return Word(f"&{method} (virtual)" if method else f"<the virtual method at table offset {first}, of the part at offset {adjustment}>")


def _data_member(pointer: Type, owner: Type | None, offset: int) -> str:
    if owner is not None and pointer.target.kind != FUNCTION:
        found = [name for name, field in owner.members.items()
                 if field.offset == offset and not field.virtual_bases and field.type.name == pointer.target.name]
        if len(found) == 1:
            return f"&{short_name(owner)}::{found[0]}"
    return f"<the member at offset {offset}>"


def _virtual_method(owner: Type, slot: int, offset: int) -> str:
    """Name the method in a slot of the table at an offset in a class. A class shares its table with its first base."""
    if not isinstance(owner, DwarfType):
        return ""
    for method in owner.entry.children(codes.TAG_subprogram) if not offset else ():
        place = method.block(codes.AT_vtable_elem_location)
        if place and place[0] == codes.OP_constu and forms.unsigned_leb(place, 1)[0] == slot and not method.name.startswith("~"):
            return f"{short_name(owner)}::{method.name}"
    bases = (field for field in owner.fields if field.is_base and not field.virtual_bases and field.type.is_polymorphic)
    return next(filter(None, (_virtual_method(base.type, slot, offset - base.offset) for base in bases if base.offset <= offset)), "")
