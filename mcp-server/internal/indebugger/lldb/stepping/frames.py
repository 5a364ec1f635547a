"""Which call a frame is, and where it returns to. LLDB's own answers are wrong in some optimised code."""
from __future__ import annotations

from typing import NamedTuple

import lldb

from .. import stacks
from ..machine import raw
from ..values.memory import program_of
from ..workarounds import false_frames


class Landing(NamedTuple):
    address: int
    # The stack pointer there, which tells the frames that are gone.
    stack: int


def cfa_of(frame: lldb.SBFrame) -> int:
    found = false_frames.unwind(program_of(frame.GetThread().GetProcess()), frame) if false_frames.is_suspect(frame) else None
    return found.cfa if found else frame.GetCFA()


def return_of(frame: lldb.SBFrame) -> Landing:
    caller = stacks.caller(frame)
    if false_frames.is_suspect(frame) or not caller.IsValid():
        if found := false_frames.unwind(program_of(frame.GetThread().GetProcess()), frame):
            return Landing(found.return_address, found.cfa)
    return resuming(caller)


def resuming(frame: lldb.SBFrame) -> Landing:
    """The frame of a function that has an inlined call open gives that call's start as its pc."""
    return Landing(raw.register(frame, "pc") or frame.GetPC(), frame.GetSP())
