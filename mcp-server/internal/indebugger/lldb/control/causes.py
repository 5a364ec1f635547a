"""Says what each thread has to do with a stop.

LLDB leaves a reason on every thread that met something: a hit that its rule passed over, one from an earlier
stop, or the breakpoint of another thread's step. Adapters name any of them as the cause.
"""
from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import lldb

from .. import state
from ..binding import resolvers
from ..machine import signals
from ..workarounds import removed_breakpoints
from . import steps, verdicts

if TYPE_CHECKING:
    from ..operations.contract import ThreadReason

_LONGEST_DESCRIPTION = 200
_NO_REASON = (lldb.eStopReasonNone, lldb.eStopReasonInvalid, lldb.eStopReasonTrace, lldb.eStopReasonThreadExiting,
              lldb.eStopReasonFork, lldb.eStopReasonVFork, lldb.eStopReasonVForkDone)


class Hit(NamedTuple):
    """A thread at some breakpoints or at a watchpoint."""

    thread_id: int
    stop_reason: int
    ids_and_hit_counts: tuple[tuple[int, int], ...]


def reasons(process: lldb.SBProcess) -> list[ThreadReason]:
    run, stop_id = state.of_process(process), process.GetStopID()
    if stop_id != run.causes_stop_id:
        run.causes_stop_id, run.current_hits, run.earlier_hits = stop_id, set(), run.current_hits
    return [_reason_of(thread) for thread in process if thread.GetStopReason() not in _NO_REASON]


def _reason_of(thread: lldb.SBThread) -> ThreadReason:
    process, stop_reason = thread.GetProcess(), thread.GetStopReason()
    description = thread.GetStopDescription(_LONGEST_DESCRIPTION) or ""
    reason: ThreadReason = {"id": thread.GetThreadID(), "description": description, "kind": "other"}
    if stop_reason == lldb.eStopReasonBreakpoint:
        _add_breakpoints(thread, reason)
    elif stop_reason == lldb.eStopReasonPlanComplete:
        reason["kind"] = "stepped"
    elif stop_reason == lldb.eStopReasonWatchpoint:
        point = process.GetTarget().FindWatchpointByID(thread.GetStopReasonDataAtIndex(0))
        decided = verdicts.standing(thread)
        reason["kind"] = "watchpoint" if decided.stopped_for_bug or decided.watchpoints.get(point.GetID(), True) else "none"
        reason["held"] = _seems_held(thread, [point])
    elif stop_reason == lldb.eStopReasonSignal:
        if removed_breakpoints.caused_signal(thread):
            reason["kind"] = "removedTrap"
        elif not process.GetUnixSignals().GetShouldStop(signals.number_of(thread)):
            reason["kind"] = "none"
    return reason


def _add_breakpoints(thread: lldb.SBThread, reason: ThreadReason) -> None:
    target, decided, description = thread.GetProcess().GetTarget(), verdicts.standing(thread), reason["description"]
    numbers = [thread.GetStopReasonDataAtIndex(i) for i in range(0, thread.GetStopReasonDataCount(), 2)]
    numbers = [number for number in numbers if number < 1 << 31]  # LLDB's own are negative
    points = [point for point in map(target.FindBreakpointByID, numbers) if point.IsValid()]
    if decided.reached or decided.stopped_for_bug or description.startswith("one-shot"):
        reason["kind"] = "reached"
    elif decided.any_passed() and steps.has_ended(thread):
        reason["kind"] = "stepped"
    elif not points and "deleted" in description:
        reason["kind"] = "removedTrap" if description.startswith("breakpoint -") else "deleted"
    else:
        reason["kind"] = "breakpoint"
    if decided.reached:
        reason["reached"] = decided.reached
    hidden = state.of_target(target).hidden
    reason["hit"] = [resolvers.adapters_id(target, point.GetID()) for point in points
                     if decided.hidden.get(point.GetID(), point.GetID() not in hidden)]
    reason["verdicts"] = [{"at": rule.place, "when": rule.condition, "count": rule.hit_condition, "log": rule.message, "stop": stop}
                          for rule, stop in decided.rules.items()]
    reason["held"] = _seems_held(thread, points)


def _seems_held(thread: lldb.SBThread, points: Sequence[lldb.SBBreakpoint | lldb.SBWatchpoint]) -> bool:
    """A thread that was held while another stepped keeps its reason, and adds to no count. But a fork or exec resets counts."""
    run = state.of_process(thread.GetProcess())
    hit = Hit(thread.GetThreadID(), thread.GetStopReason(), tuple((point.GetID(), point.GetHitCount()) for point in points))
    run.current_hits.add(hit)
    return hit in run.earlier_hits
