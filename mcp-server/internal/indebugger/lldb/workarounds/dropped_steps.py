"""Ends the person's step at a breakpoint of ours whose rule says to pass.

When a step jumps to a line with a breakpoint, LLDB drops the step and leaves the stop to the breakpoint. If that
passes, the program runs on. The agent's own steps have breakpoints of theirs in such places.

Seen in CodeLLDB 1.11.8 (LLDB 20). Test: TestWorkaroundsAreStillNeeded/dropped_steps.
"""
from __future__ import annotations

import sys

import lldb

from ..control import plans, verdicts
from ..stepping import runs
from . import versions


def ends_here(thread: lldb.SBThread) -> bool:
    """At a hit that would pass."""
    if "codelldb" not in sys.modules or versions.is_at_least(21) or runs.running_in(thread) or not plans.was_dropped(thread):
        return False
    verdicts.current(thread).ended_step = True
    return True
