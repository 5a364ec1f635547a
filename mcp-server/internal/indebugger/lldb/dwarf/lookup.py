"""Finds the entry of something that LLDB has found. LLDB's ids are offsets in .debug_info, but it only prints them.

Each gives None where the entries are elsewhere: in a .dwp file or type units, and on Windows.
"""
from __future__ import annotations

import contextlib
import re
from typing import TYPE_CHECKING, Optional

import lldb

from .. import commands
from . import codes
from .modules import ModuleInfo
from .reader import Entry

if TYPE_CHECKING:
    from ..values.memory import Program

_VARIABLE_TAGS = (codes.TAG_formal_parameter, codes.TAG_variable)
_BLOCK_TAGS = (codes.TAG_subprogram, codes.TAG_inlined_subroutine, codes.TAG_lexical_block)
_TYPE_TAGS = (*codes.CLASS_TAGS, codes.TAG_enumeration_type, codes.TAG_typedef, codes.TAG_base_type)
_UNQUOTABLE = re.compile(r'[`"\\\x00-\x1f]')


class _Modules(list[ModuleInfo]):
    """Those met so far."""


class _Locals(dict[Optional[Entry], dict[tuple[str, int], list[Entry]]]):
    """By their block."""


class _Definitions(dict[tuple[Optional[str], str], list[Entry]]):
    """By a module's path and a type's name."""


def module_of(entry: Entry) -> lldb.SBModule:
    assert isinstance(entry.unit.info, ModuleInfo)
    return entry.unit.info.module


def info_of(program: Program, module: lldb.SBModule) -> ModuleInfo:
    modules = program.cache(_Modules)
    info = next((known for known in modules if known.module == module), None)
    if info is None:
        modules.append(info := ModuleInfo(module))
    return info


def _entry(program: Program, module: lldb.SBModule, number: int, tags: tuple[int, ...]) -> Entry | None:
    entry = info_of(program, module).entry_with_id(number) if module.IsValid() else None
    return entry if entry is not None and entry.tag in tags else None


def of_block(program: Program, block: lldb.SBBlock) -> Entry | None:
    """The outermost block of a function gives the function."""
    module = block.GetRangeStartAddress(0).GetModule()
    return of_block_in(info_of(program, module), block) if module.IsValid() else None


def of_block_in(info: ModuleInfo, block: lldb.SBBlock) -> Entry | None:
    found = re.match(r"Block: \{id: (\d+)\}", str(block))
    entry = info.entry_with_id(int(found[1])) if found else None
    return entry if entry is not None and entry.tag in _BLOCK_TAGS else None


def of_function(program: Program, function: lldb.SBFunction) -> Entry | None:
    return of_block(program, function.GetBlock()) if function.IsValid() else None


def of_locals(program: Program, block: lldb.SBBlock) -> dict[tuple[str, int], list[Entry]]:
    """Find a block's variables, by name and line. The arguments in a parameter pack share both."""
    known, holder = program.cache(_Locals), of_block(program, block)
    if holder not in known:
        found = known[holder] = {}
        while holder is not None:  # an inlined call leaves out the variables that it has no place for
            earlier = set(found)
            for parent in (holder, *holder.children(codes.TAG_GNU_formal_parameter_pack)):
                for variable in parent.children(*_VARIABLE_TAGS):
                    if (key := (variable.name, variable.number(codes.AT_decl_line) or 0)) not in earlier:
                        found.setdefault(key, []).append(variable)
            holder = holder.origin
        return found
    return known[holder]


def of_inner_locals(program: Program, block: lldb.SBBlock) -> list[Entry]:
    """Find the variables in the inner blocks of what a function was inlined from. LLVM does not link its blocks to those."""
    holder = of_block(program, block)
    blocks = holder.origin.children(codes.TAG_lexical_block) if holder and holder.origin else []
    for inner in blocks:
        blocks += inner.children(codes.TAG_lexical_block)
    return [variable for inner in blocks for variable in inner.children(codes.TAG_variable)]


def _listing(program: Program, address: int) -> str:
    return commands.run(program.target.GetDebugger(), f"image lookup --verbose --address {address:#x}")


def variables_at(program: Program, address: int) -> list[tuple[int, str, str]]:
    """List the variables that are in scope at an address of code: each id, name and location."""
    listing = _listing(program, address)
    rows = re.findall(r'Variable: id = \{(\w+)\}, name = "(.*?)", type = .*?location = (.*?), decl = ', listing)
    return [(int(number, 16), name, location) for number, name, location in rows]


def of_global(program: Program, address: int) -> Entry | None:
    """Find the variable that starts at an address."""
    module = program.target.ResolveLoadAddress(address).GetModule()
    found = re.search(r"Variable: id = \{(\w+)\}", _listing(program, address))
    return _entry(program, module, int(found[1], 16), _VARIABLE_TAGS) if found else None


def of_unnamed_globals(program: Program, address: int) -> list[Entry]:
    """Find the variables at an address that has no symbol, which LLDB cannot. An entry starts a few bytes before its location."""
    place, found = program.target.ResolveLoadAddress(address), []
    if not place.GetModule().IsValid():
        return []
    info = info_of(program, place.GetModule())
    for use in info.address_uses.get(place.GetFileAddress(), ()):
        location = info.read(".debug_info", use + 1, 9)
        for start in range(use - 6, use - 20, -1):
            with contextlib.suppress(LookupError, ValueError):  # no entry starts there
                entry = info.entry(start)
                if entry and entry.tag == codes.TAG_variable and entry.block(codes.AT_location) == location:
                    found.append(entry)
                    break
    return found


def of_types(program: Program, module: lldb.SBModule, name: str) -> list[Entry]:
    """Find a module's definitions of the types with a name, as the compiler spelt it."""
    known, path = program.cache(_Definitions), module.GetFileSpec().fullpath
    if (path, name) not in known:
        listing = "" if _UNQUOTABLE.search(f"{name}{path}") else commands.run(
            program.target.GetDebugger(), f'image lookup --type "{name}" -- "{path}"')
        entries = (_entry(program, module, int(number, 16), _TYPE_TAGS) for number in re.findall(r"^id = \{(\w+)\}", listing, re.M))
        known[path, name] = [entry for entry in entries if entry is not None and not entry.is_declaration]
    return known[path, name]
