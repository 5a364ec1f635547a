"""The real class of an object, from its virtual table."""
from __future__ import annotations

from typing import Optional

from ..errors import Unreadable
from .datatypes import Type
from .dwarf_types import type_named
from .language import Language
from .memory import Program
from .values import Value

_SYMBOL_PREFIX = "vtable for "


class _Classes(dict[int, Optional[tuple[Type, int]]]):
    """By a table's address: the class, and the offset from the table's holder to the whole object."""


def most_derived(value: Value) -> Value:
    """Return the whole object that a value is a base class of, or the value if that cannot be told."""
    if not value.type.is_polymorphic or value.address is None:
        return value
    program = value.program
    classes = program.cache(_Classes)
    try:
        table = program.word(value.address)
        if table not in classes:
            classes[table] = _class_of_table(program, table, value.type.language)
    except Unreadable:
        return value
    found = classes[table]
    if found is None:
        return value
    datatype, offset = found
    derived = value.at(value.address + offset, datatype)
    derived.declared = value
    return derived


def _class_of_table(program: Program, table: int, language: Language) -> tuple[Type, int] | None:
    place = program.target.ResolveLoadAddress(table - 1)
    name = place.GetSymbol().GetName() or ""
    if not name.startswith(_SYMBOL_PREFIX):
        return None
    datatype = type_named(program, name.removeprefix(_SYMBOL_PREFIX), language, place.GetModule())
    if datatype is None or not datatype.size:
        return None
    offset_to_top = program.read(table - 2 * program.word_size, program.word_size)
    return datatype, int.from_bytes(offset_to_top, program.byte_order, signed=True)
