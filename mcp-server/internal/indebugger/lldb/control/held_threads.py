"""Tells a thread that has met a breakpoint again from one that has not moved.

LLDB runs one thread alone for much of a step, and to take it past a breakpoint. The others keep their reasons meanwhile,
and only the breakpoints' counts show that those are old. A fork or an exec resets the counts.
"""
from __future__ import annotations

import contextlib
from typing import NamedTuple

import lldb

from .. import state
from ..machine import procfs, signals


class Place(NamedTuple):
    address: int
    stop_reason: int


class Census(NamedTuple):
    threads: dict[Place, set[int]]
    hit_counts: dict[Place, int]
    paused: set[tuple[int, int]]  # the thread that a pause stopped, with how often Linux has run it


def breakpoints_at(thread: lldb.SBThread) -> list[lldb.SBBreakpoint]:
    """A breakpoint on a name can be hit in a namesake, just before that place is turned off."""
    return [location.GetBreakpoint() for location in _locations_at(thread) if location.IsEnabled() or not location.GetBreakpoint().IsEnabled()]


def count_at(thread: lldb.SBThread) -> int:
    """Count the breakpoints that it has met, LLDB's own too."""
    return thread.GetStopReasonDataCount() // 2 if thread.GetStopReason() == lldb.eStopReasonBreakpoint else 0


def _locations_at(thread: lldb.SBThread) -> list[lldb.SBBreakpointLocation]:
    target, data = thread.GetProcess().GetTarget(), [thread.GetStopReasonDataAtIndex(i) for i in range(thread.GetStopReasonDataCount())]
    found = (target.FindBreakpointByID(number).FindLocationByID(location) for number, location in zip(data[::2], data[1::2])
             if number < 1 << 31)  # LLDB's own are negative
    return [location for location in found if location.IsValid()]


def _census(process: lldb.SBProcess) -> Census:
    census, target = Census({}, {}, set()), process.GetTarget()
    for thread in process:
        stop_reason = thread.GetStopReason()
        if stop_reason == lldb.eStopReasonBreakpoint:
            hits = max((location.GetHitCount() for location in _locations_at(thread)), default=-1)  # the oldest has counted the most
        elif stop_reason == lldb.eStopReasonWatchpoint:
            hits = target.FindWatchpointByID(thread.GetStopReasonDataAtIndex(0)).GetHitCount()
        else:
            if (number := signals.number_of(thread)) and signals.name_of(process, number) == "SIGSTOP" and signals.is_local(process):
                with contextlib.suppress(OSError):
                    census.paused.add((thread.GetThreadID(), procfs.switches_of(thread.GetThreadID())))
            continue
        place = Place(thread.GetFrameAtIndex(0).GetPC(), stop_reason)
        census.threads.setdefault(place, set()).add(thread.GetThreadID())
        census.hit_counts[place] = hits
    return census


def remember(process: lldb.SBProcess) -> None:
    """Before a move, as a call or a change of breakpoints at the stop alters the counts."""
    state.of_process(process).census = _census(process)


def find(process: lldb.SBProcess) -> set[int]:
    """Return the threads that stand where they stood when this was last asked."""
    run, now, held = state.of_process(process), _census(process), set[int]()
    before, run.census = run.census or Census({}, {}, set()), now
    for place, threads in now.threads.items():
        old = threads & before.threads.get(place, set())
        unexplained = now.hit_counts[place] - before.hit_counts.get(place, 0) - len(threads - old)
        if unexplained <= 0:
            held |= old
        elif unexplained < len(old) and run.step:
            held |= old - {run.step.thread_id}
    return held | {thread for thread, _ in now.paused & before.paused}
