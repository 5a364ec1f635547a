"""Rust source text, for the few facts that the debug information lacks."""
from __future__ import annotations

import os
import re
from typing import Callable, Optional

import lldb

from ...dwarf import codes, lookup
from ...dwarf.reader import Entry
from ...sources import text_as_built
from ..datatypes import Type
from ..dwarf_types import DwarfType
from ..memory import Program
from ..type_names import base_name

_NOISE = re.compile(r'''//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\\n])\'''')
_ATTRIBUTES = r"((?:#\[[^\]]*\]\s*)*)(?:pub(?:\([^)]*\))?\s+)?"


class _Origins(dict[tuple[str, str], Optional[bool]]):
    """By a type's name and a trait."""


def _read(path: str, module: lldb.SBModule) -> str:
    """Return a file without its comments and strings, or nothing if it has changed since the module was built."""
    return _NOISE.sub(lambda noise: "\n" * noise[0].count("\n"), text_as_built(path, module.GetFileSpec().fullpath or ""))


def derives(program: Program, datatype: Type, trait: str, compiled: Callable[[], int | None]) -> bool | None:
    """Only the source can tell, as a trait that the program does not use is not compiled."""
    known, key = program.cache(_Origins), (datatype.name, trait)
    if key not in known:
        name, text = re.escape(base_name(datatype.name)), _declaring_text(datatype) if isinstance(datatype, DwarfType) else ""
        derived = {bool(re.search(rf"#\[derive\([^)]*\b{trait}\b", attributes))
                   for attributes in re.findall(rf"{_ATTRIBUTES}(?:struct|enum)\s+{name}\b", text)}
        by_hand = re.search(rf"\bimpl\b[^{{;]*\b{trait}\s+for\s+(?:\w+::)*{name}\b", text)
        known[key] = False if by_hand else derived == {True} or None
        if known[key] is None and (address := compiled()) is not None:  # a derived method has the line of its attribute
            place = program.target.ResolveLoadAddress(address)
            line = _line(place, place.GetLineEntry().GetLine())
            known[key] = False if re.search(r"\bfn\b", line) else "derive(" in line or None
    return known[key]


def _line(place: lldb.SBAddress, number: int) -> str:
    return "".join(_read(place.GetLineEntry().GetFileSpec().fullpath or "", place.GetModule()).split("\n")[number - 1:number])


def _declaring_text(datatype: DwarfType) -> str:
    """A type's file is not recorded, so it is found from its module's path and the crate's root."""
    root, (crate, *modules, _) = datatype.entry.unit.root, datatype.name.partition("<")[0].split("::") + [""] * ("::" not in datatype.name)
    module = lookup.module_of(datatype.entry)
    main = os.path.join(root.text(codes.AT_comp_dir), root.name.partition("/@/")[0])
    if crate not in _crates_of(root):
        return ""
    for depth in range(len(modules), 0, -1):
        stem = os.path.join(os.path.dirname(main), *modules[:depth])
        if text := _read(stem + ".rs", module) or _read(os.path.join(stem, "mod.rs"), module):
            return text
    return _read(main, module)


def _crates_of(root: Entry) -> set[str]:
    """Return the crates that have a function from the root's folder in a unit, which leaves out the libraries."""
    named = re.match(r"(\w+)\.\w+-cgu", root.name.partition("/@/")[2])
    if named:
        return {named[1]}
    spaces = [space for space in root.children(codes.TAG_namespace) if space.name not in ("core", "alloc", "std")]
    own = {space.name for space in spaces if _has_plain_function(space)}
    return own if len(own) == 1 else set()


def _has_plain_function(scope: Entry) -> bool:
    """Only a crate's own units have the code of its functions that are not generic."""
    return any(function.has(codes.AT_low_pc) and "<" not in function.name for function in scope.children(codes.TAG_subprogram)) \
        or any(map(_has_plain_function, scope.children(codes.TAG_namespace)))


def is_extern(function: lldb.SBFunction, entry: Entry) -> bool | None:
    """Tell whether a function is declared `extern`, or return None if its source is not at hand."""
    line = _line(function.GetStartAddress(), entry.number(codes.AT_decl_line) or 0)
    return bool(re.search(r"\bextern\b", line)) if re.search(r"\bfn\b", line) else None
