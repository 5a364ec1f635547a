"""The real class of an object, from its virtual table."""
from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Optional

from ..dwarf import codes, lookup
from ..errors import Unreadable
from . import type_infos
from .datatypes import OTHER, STRUCT, Field, Type
from .dwarf_types import dwarf_type, type_named
from .language import Language
from .lldb_types import lldb_type
from .memory import Program
from .type_names import base_name
from .values import Value
from .views import Word

# While a base with virtual bases is built, it has a table of its own, and is the real class.
_TABLE_SYMBOL = re.compile(r"construction vtable for (.*)-in-.*|vtable for ([^@]*).*")
_PRIVATE = re.compile(r"\(anonymous namespace\)|\)( const)?::|(?<![\w:])main::|\$_\d|\{(lambda|unnamed)|'(lambda|unnamed)")
_MOST_SLOTS = 64
_UNDESCRIBED = Type(OTHER, "?", 0)
_UNDESCRIBED.decoder = lambda value: Word("<no debug information>")


class _Names(dict[int, str]):
    """The name of each table's class, by the table's address."""


class _Classes(dict[int, Optional[Type]]):
    """By a table's address."""


class _Owners(dict[int, Optional[Type]]):
    """By a method's address."""


class _Wholes(dict[tuple[int, Type], Optional[tuple[Type, int]]]):
    """By a table's address and a declared class: the real class, and the offset from the table's holder to the whole object."""


def most_derived(value: Value) -> Value:
    """Return the whole object that a value is a base class of, or the value if it is whole or that cannot be told."""
    declared = value.type
    may_be_polymorphic = declared.is_polymorphic or (not declared.is_complete and declared.language.has_classes)
    if not may_be_polymorphic or value.address is None:
        return value
    program = value.program
    wholes = program.cache(_Wholes)
    try:
        key = program.word(value.address), declared
        if key not in wholes:
            wholes[key] = _whole(program, *key, value.address)
    except Unreadable:
        return value
    found = wholes[key]
    if found is None:
        return value
    datatype, offset = found
    derived = value.at(value.address + offset, datatype)
    derived.declared = value
    return derived


def _whole(program: Program, table: int, declared: Type, address: int) -> tuple[Type, int] | None:
    name = class_name(program, table)
    if not name or (name == declared.name and not is_private(name)):
        return None
    offset = int.from_bytes(program.read(table - 2 * program.word_size, program.word_size), program.byte_order, signed=True)
    if not declared.is_polymorphic:  # it is only declared, and the table may be that of its first member
        type_info = type_infos.of_table(program, table)
        parts = type_infos.parts(program, type_info, address + offset) if type_info else ()
        if not any(place == address and _scopes(type_infos.name(program, part)) == _scopes(declared.name) for part, place in parts):
            return None
    real = class_of_table(program, table, declared.language)
    if real is None:
        return _undescribed(program, name, declared, offset)
    if not offset and real.name == declared.name and real.size == declared.size:
        return None
    # Memory that holds no object yet may still have the table of an earlier one.
    return (real.showing_name, offset) if _derives(real, declared, -offset) else None


def _undescribed(program: Program, name: str, declared: Type, offset: int) -> tuple[Type, int] | None:
    """Name a class that has no debug information, and show the part of it that has."""
    if not offset and base_name(name) == base_name(declared.name):  # it may be the same, as a demangler spells it
        return None
    real = Type(STRUCT, name, 0, language=declared.language)
    real.is_complete, real.shows_name = False, True
    declared.language.describe(real, program)
    if real.is_polymorphic or not declared.is_complete:
        return real, offset
    real.is_complete, real.size, real.sb = True, declared.size, declared.sb
    real.fields = [Field(declared.name, declared, 0, 0, is_base=True), Field("…", _UNDESCRIBED, 0, 0)]
    return real, 0


def _derives(derived: Type, base: Type, offset: int | None) -> bool:
    """Tell whether a class may have a base at an offset. None is any offset, as that of a virtual base varies."""
    if not derived.is_complete or (not offset and base_name(derived.name) == base_name(base.name)):
        return True
    return any(_derives(field.type, base, None if offset is None or field.virtual_bases else offset - field.offset)
               for field in derived.fields if field.is_base)


def is_private(name: str) -> bool:
    """Tell whether a demangled name is of a class, or has an argument, that only one file or function knows."""
    return _PRIVATE.search(name) is not None


def symbol_name(program: Program, address: int) -> str:
    return re.sub(r"\[abi:\w+\]", "", program.target.ResolveLoadAddress(address).GetSymbol().GetName() or "")


def class_name(program: Program, table: int) -> str:
    """Return the name of a virtual table's class, or "" if it is no such table."""
    names = program.cache(_Names)
    if table not in names:
        symbol = _TABLE_SYMBOL.fullmatch(symbol_name(program, table - 1)) if table else None
        names[table] = symbol[1] or symbol[2] if symbol else _name_in_type_info(program, table)
    return names[table]


def _name_in_type_info(program: Program, table: int) -> str:
    """A stripped library has no symbols for the tables that it keeps to itself."""
    try:
        type_info = type_infos.of_table(program, table)
        return type_infos.name(program, type_info) if type_info else ""
    except Unreadable:
        return ""


def class_of_table(program: Program, table: int, language: Language) -> Type | None:
    """Return None if the debug information does not define it."""
    classes = program.cache(_Classes)
    if table not in classes:
        name = class_name(program, table)
        # A name is not enough: two files may each have a class of that name, and compilers do not spell it as demanglers do.
        owners = (class_of_method(program, method, language) for method in _own_methods(program, table, name))
        found = next((owner for owner in owners if owner and owner.is_complete and base_name(owner.name) == base_name(name)), None)
        if found is None and name:
            found = _class_named(program, table, name, language)
        classes[table] = found if found and found.kind == STRUCT and found.is_complete and found.size else None
    return classes[table]


def _class_named(program: Program, table: int, name: str, language: Language) -> Type | None:
    module = program.target.ResolveLoadAddress(table - 1).GetModule()
    if not is_private(name):
        found = type_named(program, name, language, module)
        return found if found and _scopes(found.name) == _scopes(name) else None
    namesakes = lookup.of_types(program, module, name if "(anonymous namespace)" in name else base_name(name))
    return dwarf_type(program, namesakes[0], language) if len(namesakes) == 1 else None


def _scopes(name: str) -> list[str]:
    """LLDB's search for `Impl` also finds `other::Impl`. LLDB leaves inline namespaces out of some names."""
    return [scope for scope in name.partition("<")[0].split("::") if not scope.startswith("__")]


def _own_methods(program: Program, table: int, name: str) -> Iterator[int]:
    """Yield the methods in a table that its class itself defines."""
    symbol = program.target.ResolveLoadAddress(table - 1).GetSymbol()
    if not name or not _TABLE_SYMBOL.fullmatch(symbol.GetName() or ""):
        return
    start, end = (place.GetLoadAddress(program.target) for place in (symbol.GetStartAddress(), symbol.GetEndAddress()))
    for slot in range(start, end, program.word_size)[:_MOST_SLOTS]:
        method = program.word(slot)
        if re.match(re.escape(name) + r"::(~?\w+|operator\W+?)\(", symbol_name(program, method)):
            yield method


def class_of_method(program: Program, address: int, language: Language) -> Type | None:
    """Return the class of the method that starts at an address."""
    owners = program.cache(_Owners)
    if address not in owners:
        function = program.target.ResolveLoadAddress(address).GetFunction()
        entry, owner = lookup.of_function(program, function), None
        if entry is not None:
            scope = entry.scope
            owner = dwarf_type(program, scope, language) if scope and scope.tag in codes.CLASS_TAGS else None
        elif function.IsValid():
            receiver = function.GetBlock().GetVariables(program.target, True, False, False).GetFirstValueByName("this")
            owner = lldb_type(program, receiver.GetType().GetPointeeType(), language) if receiver.IsValid() else None
        owners[address] = owner
    return owners[address]
