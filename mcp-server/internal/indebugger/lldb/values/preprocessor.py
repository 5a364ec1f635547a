"""The macros that are in force at a frame."""
from __future__ import annotations

from typing import Optional

import lldb

from ..dwarf import lookup, macros
from ..dwarf.reader import Unit, Unsupported
from .memory import Program


class _Tables(dict[Unit, Optional[macros.Macros]]):
    """Each unit's, if it can be read."""


def definitions_at(program: Program, frame: lldb.SBFrame) -> dict[str, str] | None:
    """Return None if the compiler recorded none."""
    function = lookup.of_function(program, frame.GetFunction())
    if function is None or not macros.are_recorded(function.unit):
        return None
    tables = program.cache(_Tables)
    if function.unit not in tables:
        try:
            tables[function.unit] = macros.Macros(function.unit)
        except Unsupported:
            tables[function.unit] = None
    table, unit, here = tables[function.unit], frame.GetCompileUnit(), frame.GetLineEntry()
    path = here.GetFileSpec().fullpath
    return None if table is None else table.at(lambda index: unit.GetSupportFileAtIndex(index).fullpath == path, here.GetLine())
