"""Keeps LLDB from freezing at a breakpoint on a name that the C library has as an indirect function: log, index, time, strlen.

To learn where such a function leads, LLDB calls it. A search by name does so with the list of modules locked, which the
thread that runs the call then waits for. But LLDB remembers the answer, and a place that a script adds takes no such lock.

For LLDB before 21. Test: TestWorkaroundsAreStillNeeded/indirect_functions.
"""
from __future__ import annotations

import lldb

from . import split_functions


def resolve(target: lldb.SBTarget, name: str) -> None:
    """Call it while the program is stopped, before a breakpoint by this name is made."""
    symbols = [found.GetSymbol() for found in target.FindSymbols(name, lldb.eSymbolTypeResolver)] if split_functions.is_needed() else []
    if symbols:
        anywhere = lldb.SBFileSpecList()
        breakpoint = target.BreakpointCreateFromScript(f"{__name__}.Nowhere", lldb.SBStructuredData(), anywhere, anywhere)
        for symbol in symbols:
            breakpoint.AddLocation(symbol.GetStartAddress())
        target.BreakpointDelete(breakpoint.GetID())


class Nowhere:
    def __init__(self, _breakpoint: lldb.SBBreakpoint, _arguments: lldb.SBStructuredData, _session: object) -> None:
        pass

    def __callback__(self, _context: lldb.SBSymbolContext) -> None:
        pass
