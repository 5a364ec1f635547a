"""The facts about a stop at an exception of Windows."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from ..machine import windows
from . import faults, panics

if TYPE_CHECKING:
    from ..operations.contract import Crash

_LONGEST_DESCRIPTION = 256
_NULL_PAGES = 1 << 16  # which Windows never maps


def facts(thread: lldb.SBThread, library: list[lldb.SBFrame], user: lldb.SBFrame | None) -> Crash:
    """It is empty at any other stop."""
    raised = windows.parse_exception(thread.GetStopDescription(_LONGEST_DESCRIPTION) or "")
    if raised is None:
        return {}
    for frame in library if raised.code == windows.BREAKPOINT else ():
        name = frame.GetFunctionName() or ""
        if windows.BREAK_IN in name:
            return {"kind": "named", "type": "interrupted by a debugger"}
        if name.removeprefix("debug.").startswith("defaultPanic"):  # Zig aborts by a breakpoint instruction
            return {"kind": "panic", "message": panics.zig_message(frame) or ""}
    found: Crash = {"kind": "windows", "exception": f"{raised.code:#010x}"}
    if raised.address is not None:
        found["type"], found["address"] = raised.access, hex(raised.address)
        if raised.address < _NULL_PAGES and user:
            found["null"] = faults.null_pointers(user, raised.address, user.GetFrameID() > 0)
    return found
