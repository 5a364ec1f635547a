"""Finds the end of a prologue that shares its line with a statement.

GCC does not mark it, so LLDB looks for the next line. It then skips the statements on the first, and in a function
of one line it skips nothing, so that the arguments are not stored yet.

For LLDB 20 to 22. Test: TestWorkaroundsAreStillNeeded/gcc_prologues.
"""
from __future__ import annotations

import lldb

from ..dwarf import lookup, optimization
from ..dwarf.modules import ModuleInfo


def size(info: ModuleInfo, function: lldb.SBFunction) -> int:
    by_lldb, by_gcc = function.GetPrologueByteSize(), unoptimized_size(function)
    entry = by_gcc != by_lldb and lookup.of_block_in(info, function.GetBlock())
    return by_gcc if entry and entry.unit.producer.startswith("GNU C") and not optimization.is_optimized(entry) else by_lldb


def unoptimized_size(function: lldb.SBFunction) -> int:
    by_lldb, start = function.GetPrologueByteSize(), function.GetStartAddress()
    limit = by_lldb or function.GetEndAddress().GetFileAddress() - start.GetFileAddress()
    brace = row = start.GetLineEntry()
    while row.IsValid() and (offset := row.GetEndAddress().GetFileAddress() - start.GetFileAddress()) < limit:
        row = row.GetEndAddress().GetLineEntry()
        if (row.GetLine(), row.GetColumn()) != (brace.GetLine(), brace.GetColumn()):
            return offset
    return by_lldb
