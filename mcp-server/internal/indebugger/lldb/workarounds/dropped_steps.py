"""Ends the person's step at a breakpoint of ours whose rule says to pass.

When a step jumps to a line with a breakpoint, LLDB drops the step and leaves the stop to the breakpoint. If that
passes, the program runs on. The agent's own steps have breakpoints of theirs in such places.

Seen in CodeLLDB 1.11.8 (LLDB 20). Test: TestWorkaroundsAreStillNeeded/dropped_steps.
"""
from __future__ import annotations

import sys

import lldb

from ..control import breakpoints, plans, verdicts
from ..stepping import runs
from . import versions

_OWNER = "logpoint"


class StepEndsHere(Exception):
    """CodeLLDB stops at a logpoint only if its condition fails."""


def ends_here(thread: lldb.SBThread) -> bool:
    """At a hit that would pass."""
    if "codelldb" not in sys.modules or versions.is_at_least(21) or runs.running_in(thread) or not plans.was_dropped(thread):
        return False
    verdicts.current(thread).ended_step = True
    return True


def end_at_logpoint(frame: lldb.SBFrame) -> None:
    """The failure shows in the Debug Console, so from then on a hidden breakpoint beside the logpoint ends such steps."""
    target = frame.GetThread().GetProcess().GetTarget()
    if frame.GetPC() in breakpoints.addresses_of(target, _OWNER):
        return
    with breakpoints.unannounced(target):
        beside = target.BreakpointCreateByAddress(frame.GetPC())

        def pass_or_leave(at: lldb.SBFrame) -> bool:
            if at.GetPC() not in breakpoints.addresses(target, but=beside):
                with breakpoints.unannounced(target):
                    beside.SetEnabled(False)
            return False

        breakpoints.hide(beside, _OWNER, None, pass_or_leave)
    raise StepEndsHere("Nothing is wrong: this is what ends your step at the agent's logpoint.")
