"""Describes frames, with what the adapters leave out: a source that is gone, and Rust's generic arguments."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from ..dwarf import lookup
from ..sources import is_user_frame
from ..values.memory import Program, program_of
from ..values.rust import function_names
from . import selection

if TYPE_CHECKING:
    from . import contract

_NAMELESS = "::(anonymous)("


def frames(debugger: lldb.SBDebugger, request: contract.FramesRequest) -> contract.FramesAnswer:
    thread = selection.thread(debugger, request["thread"])
    program = program_of(thread.GetProcess())
    return {"frames": [describe(program, thread.GetFrameAtIndex(index)) for index in request["frames"]]}


def describe(program: Program, frame: lldb.SBFrame) -> contract.StackFrame:
    entry = frame.GetLineEntry()
    described: contract.StackFrame = {"name": frame.GetDisplayFunctionName() or "", "instructionPointerReference": hex(frame.GetPC())}
    # LLDB cannot name a constructor or destructor that GCC gave no symbol in the debug information.
    if _NAMELESS in described["name"] and (function := lookup.of_block(program, frame.GetFrameBlock())):
        described["name"] = described["name"].replace(_NAMELESS, f"::{function.name}(", 1)
    if entry.IsValid():
        path = entry.GetFileSpec().fullpath or ""
        described["source"], described["line"], described["users"] = {"path": path}, entry.GetLine(), is_user_frame(frame)
        if path.endswith(".rs") and (function := lookup.of_block(program, frame.GetFrameBlock())):
            described["generics"] = [{"parameter": name, "argument": argument} for name, argument in function_names.generics(function)]
    return described
