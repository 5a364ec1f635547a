"""The names that Rust and Zig give to the types of variables.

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


def declared_type(program: Program, block: lldb.SBBlock, variable: lldb.SBValue, datatype: Type) -> Type:
    if datatype.kind not in (INT, POINTER):
        return datatype
    address = block.GetRangeStartAddress(0).GetLoadAddress(program.target)
    identity = (variable.GetName(), variable.GetDeclaration().GetLine())
    key = ("declared type", address, identity)
    if key not in program.cache:
        name = _names_at(program, address).get(identity)
        program.cache[key] = _with_name(datatype, name) if name else datatype
    return program.cache[key]


def _names_at(program: Program, address: int) -> dict[tuple[str, int], str]:
    if ("declared names", address) not in program.cache:
        listing = commands.run(program.target.GetDebugger(), f"image lookup --verbose --address {address:#x}")
        innermost_last = reversed(_VARIABLE.findall(listing))
        program.cache["declared names", address] = {(name, int(line)): kind for name, kind, line in innermost_last}
    return program.cache["declared names", address]


def _with_name(datatype: Type, name: str) -> Type:
    renamed = datatype.renamed(name)
    width = re.fullmatch(r"[iu](\d+)", name)
    if width and 0 < int(width[1]) < datatype.bits:  # the spare bits of a Zig i5 are undefined
        renamed.bits = int(width[1])
    return renamed
