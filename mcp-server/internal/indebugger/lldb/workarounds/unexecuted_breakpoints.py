"""Makes a step that ends at a breakpoint count as its hit.

LLDB ends such a step just before the trap. The next move then meets it at once, and seems not to have moved.

Seen in LLDB 22, and in the source of 21. Test: TestWorkaroundsAreStillNeeded/unexecuted_breakpoints.
"""
from __future__ import annotations

import lldb

from ..control import breakpoints, verdicts
from . import versions


def is_at_one(thread: lldb.SBThread, but: lldb.SBBreakpoint) -> bool:
    """A hit that stops is the thread's reason, and one that passes leaves a verdict."""
    if not versions.is_at_least(21) or thread.GetStopReason() == lldb.eStopReasonBreakpoint or verdicts.are_fresh(thread):
        return False
    return thread.GetFrameAtIndex(0).GetPC() in breakpoints.addresses(thread.GetProcess().GetTarget(), but)
