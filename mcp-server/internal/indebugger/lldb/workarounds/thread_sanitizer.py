"""Moves the stop at a data race from ThreadSanitizer's report to the user's line.

LLDB cannot unwind out of GCC's ThreadSanitizer, so at the report none of the user's frames can be read.

Seen in LLDB 20, and not in 22. Test: TestWorkaroundsAreStillNeeded/thread_sanitizer.
"""
from __future__ import annotations

import lldb

from .. import sources, stacks
from ..control import breakpoints
from ..machine import raw

_FRAMES, _STACK_WORDS = 32, 4096


def postpone_stop(thread: lldb.SBThread) -> bool:
    """If the stack is cut short, set a stop for when the thread is back in the user's code, and say whether it did."""
    top, target = thread.GetFrameAtIndex(0), thread.GetProcess().GetTarget()
    if "__tsan_on_report" not in (top.GetFunctionName() or "") or any(map(sources.is_user_frame, stacks.frames(thread, _FRAMES))):
        return False
    if "halt_on_error=1" in (target.GetLaunchInfo().GetEnvironment().Get("TSAN_OPTIONS") or ""):
        return False  # it would never be back
    recorded = top.GetValueForVariablePath("rep->mops.begin_[0]->stack->frames")
    while recorded.GetValueAsUnsigned(0):
        returns_to = recorded.GetChildMemberWithName("info").GetChildMemberWithName("address").GetValueAsUnsigned(0)
        if sources.is_user_file(target.ResolveLoadAddress(returns_to).GetLineEntry().GetFileSpec()):
            if returns_to not in raw.words(thread.GetProcess(), top.GetSP(), _STACK_WORDS):
                return False
            with breakpoints.unannounced(target):
                back = breakpoints.hide(target.BreakpointCreateByAddress(returns_to), breakpoints.LAUNCH_OWNER, "race")
                back.SetThreadID(thread.GetThreadID())
                back.SetOneShot(True)
            return True
        recorded = recorded.GetChildMemberWithName("next")
    return False
