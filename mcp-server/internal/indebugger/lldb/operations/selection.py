"""Finds the process, thread or frame that a request names, or refuses."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from ..failures import Refusal

if TYPE_CHECKING:
    from . import contract


def process(debugger: lldb.SBDebugger) -> lldb.SBProcess:
    """It is invalid before the launch."""
    return debugger.GetSelectedTarget().GetProcess()


def stopped_process(debugger: lldb.SBDebugger) -> lldb.SBProcess:
    found = process(debugger)
    if not found.IsValid() or found.GetState() not in (lldb.eStateStopped, lldb.eStateCrashed):
        raise Refusal("the program is not stopped")
    return found


def thread(debugger: lldb.SBDebugger, thread_id: int) -> lldb.SBThread:
    found = stopped_process(debugger).GetThreadByID(thread_id) if 0 <= thread_id < 1 << 64 else None
    if found is None or not found.IsValid():
        raise Refusal(f"there is no thread {thread_id}")
    return found


def frame(debugger: lldb.SBDebugger, request: contract.Frame) -> lldb.SBFrame:
    owner, index = thread(debugger, request["thread"]), request["frame"]
    found = owner.GetFrameAtIndex(index) if 0 <= index < 1 << 32 else None
    if found is None or not found.IsValid():
        raise Refusal(f"there is no frame #{index}")
    return found
