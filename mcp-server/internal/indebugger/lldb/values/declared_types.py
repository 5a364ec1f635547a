"""The declared types of variables, in the languages whose types LLDB renames.

LLDB's API turns `usize` into `unsigned long`, a Zig error into `unsigned short`, and
every reference into a C pointer. Only `image lookup` still prints the real names.
"""
from __future__ import annotations

import re

import lldb

from .. import commands
from .datatypes import INT, POINTER, Type
from .memory import Program

_VARIABLE = re.compile(r'Variable: id = \S+ name = "(.*?)", type = "(.*?)", .*decl = .*:(\d+)')


class _Types(dict[tuple[int, tuple[str, int]], Type]):
    """By the address of the block, and the variable's name and line."""


class _Names(dict[int, dict[tuple[str, int], str]]):
    """By the address of a block: the name of each variable's type, by the variable's name and line."""


def declared_type(program: Program, block: lldb.SBBlock, variable: lldb.SBValue, datatype: Type) -> Type:
    if datatype.kind not in (INT, POINTER):
        return datatype
    address = block.GetRangeStartAddress(0).GetLoadAddress(program.target)
    identity = (variable.GetName() or "", variable.GetDeclaration().GetLine())
    types, key = program.cache(_Types), (address, identity)
    if key not in types:
        name = _names_at(program, address).get(identity)
        types[key] = _with_name(datatype, name) if name else datatype
    return types[key]


def _names_at(program: Program, address: int) -> dict[tuple[str, int], str]:
    names = program.cache(_Names)
    if address not in names:
        listing = commands.run(program.target.GetDebugger(), f"image lookup --verbose --address {address:#x}")
        innermost_last = reversed(_VARIABLE.findall(listing))
        names[address] = {(name, int(line)): kind for name, kind, line in innermost_last}
    return names[address]


def _with_name(datatype: Type, name: str) -> Type:
    renamed = datatype.renamed(name)
    width = re.fullmatch(r"[iu](\d+)", name)
    if width and 0 < int(width[1]) < datatype.bits:  # the spare bits of a Zig i5 are undefined
        renamed.bits = int(width[1])
    return renamed
