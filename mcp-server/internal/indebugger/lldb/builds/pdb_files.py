"""Builds for Windows whose debug information is a PDB file, which only LLDB reads."""
from __future__ import annotations

import lldb

from ..machine.registry import system_of


def describes(frame: lldb.SBFrame) -> bool:
    """MinGW's compilers write DWARF instead."""
    return (system_of(frame.GetThread().GetProcess().GetTarget()).has_pdb_files and frame.GetCompileUnit().IsValid()
            and not frame.GetModule().FindSection(".debug_info").IsValid())


def unit_globals(frame: lldb.SBFrame) -> list[lldb.SBValue]:
    """Those that LLDB lists for a frame's file. A PDB file does not say where one is declared, and LLDB 20 finds some by no name."""
    variables = list(frame.GetVariables(False, False, True, True, lldb.eNoDynamicValues)) if describes(frame) else []
    for variable in variables:
        variable.SetPreferSyntheticValue(False)
    return variables
