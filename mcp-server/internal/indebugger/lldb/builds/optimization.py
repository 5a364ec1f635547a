"""Whether the code of a frame was optimised."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from ..dwarf import lookup, optimization
from . import pdb_files

if TYPE_CHECKING:
    from ..values.memory import Program


class _Verdicts(dict[int, bool]):
    """By the address of the function."""


def is_optimized(program: Program, frame: lldb.SBFrame) -> bool:
    function, known = frame.GetFunction(), program.cache(_Verdicts)
    if not function.IsValid() or pdb_files.describes(frame):  # there each place has a range, optimised or not
        return False
    start = function.GetStartAddress().GetLoadAddress(program.target)
    if start not in known:
        entry = lookup.of_function(program, function)
        known[start] = optimization.is_optimized(entry) if entry else function.GetIsOptimized() or _variables_move(program, frame)
    return known[start]


def _variables_move(program: Program, frame: lldb.SBFrame) -> bool:
    """For entries that we cannot read. LLDB prints a range before a place that holds for only part of the function."""
    places = [place for _, _, place in lookup.variables_at(program, frame.GetPC()) if "DW_OP_addr" not in place]
    moving = sum("->" in place for place in places)
    return moving > 0 and moving >= sum("DW_OP_fbreg" in place and "->" not in place for place in places) / 2
