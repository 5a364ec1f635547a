"""Says what each thread has to do with a stop.

LLDB leaves a reason on every thread that met something: a hit that its rule passed over, one from an earlier
stop, or the breakpoint of another thread's step. Adapters name any of them as the cause.
"""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from .. import state
from ..binding import resolvers
from ..machine import signals
from ..workarounds import removed_breakpoints
from . import held_threads, plans, verdicts

if TYPE_CHECKING:
    from ..operations.contract import ThreadReason

_LONGEST_DESCRIPTION = 200
_NO_REASON = (lldb.eStopReasonNone, lldb.eStopReasonInvalid, lldb.eStopReasonTrace, lldb.eStopReasonThreadExiting,
              lldb.eStopReasonFork, lldb.eStopReasonVFork, lldb.eStopReasonVForkDone)


def reasons(process: lldb.SBProcess) -> list[ThreadReason]:
    stop = state.of_stop(process)
    if stop.held is None:
        stop.held = held_threads.find(process)
    placed = {thread.GetThreadID(): at for thread in process if state.of_process(process).keeper and (at := verdicts.standing(thread).placed_at) is not None}
    found = [_reason_of(thread) for thread in process if thread.GetStopReason() not in _NO_REASON and (
        thread.GetThreadID() not in placed or (signals.number_of(thread) and thread.GetThreadID() not in stop.incidental))]
    for reason in found:
        if reason["id"] in stop.held:
            reason["held"] = True
        if reason["id"] in stop.incidental and reason["kind"] != "stepped":
            reason["kind"], reason["hit"] = "none", []
    return found + [_out_of_gate(process.GetThreadByID(number), at) for number, at in placed.items() if all(each["id"] != number for each in found)]


def _out_of_gate(thread: lldb.SBThread, address: int) -> ThreadReason:
    """LLDB's reason is of what the thread met in the gate, if it has one."""
    reason: ThreadReason = {"id": thread.GetThreadID(), "description": "", "kind": "none", "placed": True}
    if address:
        points = thread.GetProcess().GetTarget().breakpoint_iter()
        _add_breakpoints(thread, reason, [each for each in points if each.IsEnabled() and each.FindLocationByAddress(address).IsEnabled()])
    return reason


def _reason_of(thread: lldb.SBThread) -> ThreadReason:
    process, stop_reason = thread.GetProcess(), thread.GetStopReason()
    description = thread.GetStopDescription(_LONGEST_DESCRIPTION) or ""
    reason: ThreadReason = {"id": thread.GetThreadID(), "description": description, "kind": "other"}
    if stop_reason == lldb.eStopReasonBreakpoint:
        _add_breakpoints(thread, reason, held_threads.breakpoints_at(thread))
    elif stop_reason == lldb.eStopReasonPlanComplete:
        reason["kind"] = "stepped"
    elif stop_reason == lldb.eStopReasonWatchpoint:
        point = process.GetTarget().FindWatchpointByID(thread.GetStopReasonDataAtIndex(0))
        decided = verdicts.standing(thread)
        reason["kind"] = "watchpoint" if decided.stopped_for_bug or decided.watchpoints.get(point.GetID(), True) else "none"
    elif stop_reason == lldb.eStopReasonSignal:
        if removed_breakpoints.caused_signal(thread):
            reason["kind"] = "removedTrap"
        elif not process.GetUnixSignals().GetShouldStop(signals.number_of(thread)):
            reason["kind"] = "none"
    return reason


def _add_breakpoints(thread: lldb.SBThread, reason: ThreadReason, points: list[lldb.SBBreakpoint]) -> None:
    target, decided, description = thread.GetProcess().GetTarget(), verdicts.standing(thread), reason["description"]
    if decided.reached or decided.stopped_for_bug or description.startswith("one-shot"):
        reason["kind"] = "reached"
    elif decided.ended_step or (decided.any_passed() and plans.has_ended(thread)):
        reason["kind"] = "stepped"
    elif not points and "deleted" in description:
        reason["kind"] = "removedTrap" if description.startswith("breakpoint -") else "deleted"
    else:
        reason["kind"] = "breakpoint"
    if decided.reached:
        reason["reached"] = decided.reached
    hidden = state.of_target(target).hidden
    reason["hit"] = [resolvers.adapters_id(target, point.GetID()) for point in points
                     if point.GetID() not in hidden and decided.hidden.get(point.GetID(), True)]
    reason["verdicts"] = [{"at": rule.place, "when": rule.condition, "count": rule.hit_condition, "log": rule.message, "stop": stop}
                          for rule, stop in decided.rules.items()]
