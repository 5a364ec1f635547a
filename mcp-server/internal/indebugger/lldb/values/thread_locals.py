"""Finds thread-local variables by their symbols. For arm64, GCC and LLVM describe them with no location."""
from __future__ import annotations

import re
from typing import NamedTuple

import lldb

from ..dwarf import codes, lookup, optimization
from ..dwarf.reader import Entry
from ..machine.registry import processor_of
from . import paths
from .memory import Program

_SECTIONS = (".tdata", ".tbss")
_MOST_SYMBOLS = 500_000


class _Symbol(NamedTuple):
    name: str
    mangled: str
    offset: int  # in its module's block


class _Symbols(dict[str, list[_Symbol]]):
    """The thread-local ones, by their module's path."""


def offset_of(program: Program, entry: Entry) -> int | None:
    """Return a definition's place in its module's block, if it has no location and just one thread-local symbol is its."""
    if processor_of(program.target).has_thread_local_locations or entry.tag != codes.TAG_variable or entry.is_declaration \
            or entry.has(codes.AT_location) or entry.has(codes.AT_const_value):
        return None
    symbols = _symbols(program, lookup.module_of(entry))
    pattern = _name_pattern(entry) if symbols else ""
    offsets = {each.offset for each in symbols if re.fullmatch(pattern, each.name) or re.fullmatch(pattern, each.mangled)}
    return offsets.pop() if len(offsets) == 1 else None


def _name_pattern(entry: Entry) -> str:
    if linkage := entry.text(codes.AT_linkage_name):
        return re.escape(linkage)
    function = entry.parent
    while function is not None and function.tag == codes.TAG_lexical_block:
        function = function.parent
    if function is None or function.tag not in (codes.TAG_subprogram, codes.TAG_inlined_subroutine):
        return re.escape(f"{paths.of_scope(entry.scope)}::{entry.name}".removeprefix("::"))
    name, owner = re.escape(entry.name), re.escape(function.name)
    # GCC's C only numbers it, and in optimised code a local that is gone looks the same.
    numbered = "" if optimization.is_optimized(function) else rf"|{name}\.\d+"
    return rf"(.*::)?{owner}(\(.*\).*)?::{name}|{owner}\.{name}{numbered}"


def _symbols(program: Program, module: lldb.SBModule) -> list[_Symbol]:
    """LLDB gives them no type."""
    known, path = program.cache(_Symbols), str(module.GetFileSpec())
    if path not in known:
        has_any = any(module.FindSection(name).IsValid() for name in _SECTIONS)
        every = map(module.GetSymbolAtIndex, range(min(module.GetNumSymbols(), _MOST_SYMBOLS) if has_any else 0))
        known[path] = [_Symbol(re.sub(r"\[abi:\w+\]|\(anonymous namespace\)::", "", each.GetName() or ""), each.GetMangledName() or "", each.GetValue())
                       for each in every if each.GetType() == lldb.eSymbolTypeInvalid and each.GetStartAddress().GetSection().GetName() in _SECTIONS]
    return known[path]
