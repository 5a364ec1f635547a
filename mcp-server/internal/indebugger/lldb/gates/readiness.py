"""Whether a gate may be armed at a hit."""
from __future__ import annotations

import itertools

import lldb

from .. import stacks, state
from ..control import continued_lines, held_threads, plans, verdicts
from ..machine import signals
from ..machine.gate_maker import GateMaker, Unfit
from . import hooks

_MOST_FRAMES = 2000


def threads_to_move(frame: lldb.SBFrame, maker: GateMaker) -> list[lldb.SBThread] | None:
    """Return the threads that have had their hit at this address, or None if it must wait for another."""
    own, site = frame.GetThread(), frame.GetPC()
    process, standing = own.GetProcess(), []
    if any(each.address == site for each in state.of_process(process).interruptions.passes):  # only the breakpoint would know that pass
        return None
    for thread in process:
        distance = thread.GetFrameAtIndex(0).GetPC() - site
        if distance == 0 and (thread.GetStopReason() == lldb.eStopReasonBreakpoint or signals.number_of(thread) or plans.is_leaving_breakpoint(thread)):
            if not verdicts.are_fresh(thread) or not verdicts.current(thread).may_be_gated:
                return None
            standing.append(thread)
        elif 0 < distance < maker.jump_size or hooks.is_forking(thread):
            return None
        if _may_step_into(thread, frame):
            return None
    return standing


def _may_step_into(thread: lldb.SBThread, frame: lldb.SBFrame) -> bool:
    """LLDB's step reads the code that it is in, and counts on its breakpoints there. It is safe while it runs out of a call."""
    listing = plans.active(thread)
    if len(listing) <= 1:
        return False
    if not listing[-1].startswith("Stepping out") or any(each.startswith("Stepping in") for each in listing):
        return True
    is_own, function = thread == frame.GetThread(), frame.GetSymbol().GetStartAddress()
    real = (each for each in stacks.frames(thread, _MOST_FRAMES) if not each.IsInlined())
    return any(each.GetSymbol().GetStartAddress() == function for each in itertools.islice(real, is_own, None))


def check_line(frame: lldb.SBFrame) -> None:
    process = frame.GetThread().GetProcess()
    if any(each.IsEnabled() and each.GetID() not in {watch.watchpoint_id for watch in state.of_process(process).target.watches}
           for each in process.GetTarget().watchpoint_iter()):
        raise Unfit("it cannot be decided in the program while the person has a data breakpoint")
    if any(continued_lines.has_parts(frame, point) for point in held_threads.breakpoints_at(frame.GetThread())):
        raise Unfit("the line has several parts, as a macro's call does, that count as one hit; break on another line")
