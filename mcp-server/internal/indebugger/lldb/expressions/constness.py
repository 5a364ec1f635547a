"""Whether a C++ object is const, which decides between two methods of one name."""
from __future__ import annotations

from ..dwarf import codes
from ..values.datatypes import POINTER, REFERENCE, STRUCT, Type
from ..values.dwarf_types import DwarfType
from ..values.values import Value


class _Constants(dict[Type, Type]):
    """By a type: its copy for the parts of a const object."""


def is_const(datatype: Type) -> bool:
    if datatype.kind == STRUCT and datatype.written.startswith("const "):
        return True
    if not isinstance(datatype, DwarfType):
        return False
    entry = datatype.spelled
    while entry.tag in (codes.TAG_typedef, *codes.QUALIFIER_TAGS) and entry.tag != codes.TAG_const_type and entry.type is not None:
        entry = entry.type
    return entry.tag == codes.TAG_const_type


def of_part(whole: Value, part: Value) -> Value:
    """Return a member or an element, which is const if the whole is."""
    if part.type.kind != STRUCT or not part.type.language.has_classes or part.address is None or part.declared is not None:
        return part
    if not is_const(whole.type.target if whole.type.kind in (POINTER, REFERENCE) else (whole.declared or whole).type) \
            or is_const(part.type) or "_ptr<" in whole.type.name or "span<" in whole.type.name:
        return part
    known = part.program.cache(_Constants)
    if part.type not in known:
        known[part.type] = part.type.shown_as(f"const {part.type.written}")
    return part.at(part.address, known[part.type])
