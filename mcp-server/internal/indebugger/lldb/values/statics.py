"""The values of declarations that need no frame: constants, enumerators, and static and thread-local variables."""
from __future__ import annotations

import lldb

from ..dwarf import codes, forms, lookup, search
from ..dwarf.reader import Entry
from ..machine.registry import processor_of, system_of
from . import paths, symbols, thread_locals, variables, visibility
from .datatypes import ARRAY, Type
from .dwarf_types import dwarf_type, own_libraries
from .language import Language
from .memory import Program
from .values import OPTIMIZED_OUT, Value, from_number

_OP_ADDR = 0x03
_INDEXED = (0xA1, 0xA2, 0xFB, 0xFC)  # DW_OP_addrx, DW_OP_constx, and GNU's older forms of them
_OPS_CONSTANT, _OPS_TLS = (0x0C, 0x0E), (0x9B, 0xE0)


def value_of(program: Program, frame: lldb.SBFrame, entry: Entry, language: Language) -> Value:
    if entry.tag == codes.TAG_enumerator:
        enum = dwarf_type(program, entry.parent, language)
        return from_number(program, enum, enum.enumerators[entry.name])
    definition = _definition(program, entry)
    datatype = dwarf_type(program, definition.type, language)
    address = _address(program, frame, definition)
    if address is not None:
        return Value(program, datatype, address)
    value = _constant(program, definition, datatype) or (_elsewhere(program, frame, entry, datatype) if definition.is_declaration else None)
    if value is None:
        value = Value(program, datatype)
        value.problem = f"{entry.name} is declared, but not compiled into the program" if definition.is_declaration else OPTIMIZED_OUT
        if is_thread_local(program, entry):
            value.problem = "cannot tell where this thread's copy is"
    return value


def is_thread_local(program: Program, entry: Entry) -> bool:
    location = _definition(program, entry).block(codes.AT_location)
    if not location:
        return thread_locals.offset_of(program, _definition(program, entry)) is not None
    return location[0] in (*_OPS_CONSTANT, *_INDEXED) and location[-1] in _OPS_TLS


def has_storage(entry: Entry) -> bool:
    """Tell whether a variable of a function can be read without that function's frame."""
    location = entry.block(codes.AT_location) or b"\0"
    return location[0] in (_OP_ADDR, *_INDEXED) or location[-1] in _OPS_TLS or entry.has(codes.AT_const_value) or entry.is_declaration


def _definition(program: Program, entry: Entry) -> Entry:
    scope = entry.parent if entry.is_declaration else None
    while scope is not None:
        for variable in scope.children(codes.TAG_variable):
            if variable.origin is entry:
                return variable
        scope = scope.parent
    return entry


def _constant(program: Program, entry: Entry, datatype: Type) -> Value | None:
    data, number = entry.block(codes.AT_const_value), entry.number(codes.AT_const_value)
    if number is not None:
        data = (number % (1 << 8 * datatype.size)).to_bytes(datatype.size, program.byte_order)
    elif data is None and datatype.kind == ARRAY and entry.has(codes.AT_const_value):
        data = entry.text(codes.AT_const_value).encode()
    if data is None or (len(data) != datatype.size and datatype.kind != ARRAY):
        return None
    return Value(program, datatype, None, data.ljust(datatype.size, b"\0"))


def _address(program: Program, frame: lldb.SBFrame, entry: Entry) -> int | None:
    location, unit, module = entry.block(codes.AT_location) or b"\0", entry.unit, lookup.module_of(entry)
    if is_thread_local(program, entry):
        offset = thread_locals.offset_of(program, entry)
        if offset is None:
            offset = unit.indexed_address(forms.unsigned_leb(location, 1)[0]) if location[0] in _INDEXED \
                else int.from_bytes(location[1:-1], "little")
        return _thread_local_address(program, frame, entry, offset)
    if location[0] in _INDEXED and (index := forms.unsigned_leb(location, 1))[1] == len(location):
        location = bytes([_OP_ADDR]) + unit.indexed_address(index[0]).to_bytes(unit.address_size, "little")
    if location[0] != _OP_ADDR or len(location) != 1 + unit.address_size:
        return None
    # In an object file, a variable of -fcommon has no address.
    if not unit.info.is_linked and entry.has(codes.AT_external) and (named := _symbol_address(program, entry, module)):
        return named
    in_file = unit.info.linked_address(int.from_bytes(location[1:], "little"))
    if not in_file:
        return None
    if entry.has(codes.AT_external) and module != program.target.GetModuleAtIndex(0) and system_of(program.target).copies_variables:
        # The executable may have its own copy of a library's variable, which both then use.
        copy = _symbol_address(program, entry, program.target.GetModuleAtIndex(0))
        if copy is not None:
            return copy
    address = module.ResolveFileAddress(in_file).GetLoadAddress(program.target)
    return None if address == lldb.LLDB_INVALID_ADDRESS else address


def _thread_local_address(program: Program, frame: lldb.SBFrame, entry: Entry, offset: int) -> int | None:
    """The executable's block has a fixed place. Only LLDB knows where a library's is."""
    module = lookup.module_of(entry)
    sections = [section for section in map(module.FindSection, (".tdata", ".tbss")) if section.IsValid()]
    if sections and module == program.target.GetModuleAtIndex(0):
        size = sections[-1].GetFileAddress() + sections[-1].GetByteSize() - sections[0].GetFileAddress()
        block = processor_of(program.target).first_thread_local_block(
            frame.GetThread().GetFrameAtIndex(0), size, max(section.GetAlignment() or 1 for section in sections))
        if offset >= size:  # with -gsplit-dwarf, GCC gives the address in the file
            offset -= sections[0].GetFileAddress()
        if block and 0 <= offset < size:
            return block + offset
    return symbols.thread_local_address(frame, f"{paths.of_scope(entry.scope)}::{entry.name}") or None


def thread_local_definitions(program: Program, module: lldb.SBModule, name: str) -> list[Entry]:
    return [_definition(program, entry) for unit in search.units_mentioning(lookup.info_of(program, module), name)
            for entry in dict.fromkeys(visibility.everywhere(program, unit.root, name)) if is_thread_local(program, entry)]


def _elsewhere(program: Program, frame: lldb.SBFrame, entry: Entry, datatype: Type) -> Value | None:
    """Find what another unit or a library defines."""
    home = paths.of_scope(entry.scope)
    for variable in symbols.named(program, entry.name):
        if paths.comparable(symbols.full_name(variable)) == f"{home}::{entry.name}".removeprefix("::"):
            value = variables.global_value(program, variable, datatype.language)
            definition = None if value.address is None else lookup.of_global(program, value.address)
            if value.address is not None and (definition is None or definition.has(codes.AT_external)):
                return value.at((definition and _address(program, frame, definition)) or value.address, value.type)
    own = lookup.module_of(entry)
    for definition in (each for module in (own, *own_libraries(program, own)) for each in thread_local_definitions(program, module, entry.name)):
        if paths.of_scope(definition.scope) == home and definition.has(codes.AT_external):
            return value_of(program, frame, definition, datatype.language)
    addresses = (_symbol_address(program, entry, module) for module in program.target.modules)
    return next((Value(program, datatype, address) for address in addresses if address is not None), None)


def _symbol_address(program: Program, entry: Entry, module: lldb.SBModule) -> int | None:
    name = entry.text(codes.AT_linkage_name) or f"{paths.of_scope(entry.scope)}::{entry.name}".removeprefix("::")
    for found in module.FindSymbols(name, lldb.eSymbolTypeData):
        start = found.GetSymbol().GetStartAddress()
        if found.GetSymbol().IsExternal() and start.GetSection().GetName() not in (".tdata", ".tbss"):
            return start.GetLoadAddress(program.target)
    return None
