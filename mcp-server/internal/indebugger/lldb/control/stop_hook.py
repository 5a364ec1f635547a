"""Passes over the stops that are not worth a report, before the adapter hears of them."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from .. import commands, state
from ..machine import signals
from ..workarounds import repeated_hits, thread_sanitizer
from . import adoption, breakpoints, causes, gating, libraries, passed_signals, pausing, verdicts
from .guarding import guarded

if TYPE_CHECKING:
    from ..operations.contract import ThreadReason


def install(target: lldb.SBTarget) -> None:
    known = state.of_target(target)
    if not known.has_stop_hook:
        known.has_stop_hook = True
        commands.run(target.GetDebugger(), f"target stop-hook add --script-class {__name__}.StopHook")


def watch_signals(process: lldb.SBProcess) -> None:
    if passed_signals.watch(process):
        install(process.GetTarget())


class StopHook:
    """LLDB asks it about each thread that has a reason to stop, and resumes if all answers are False."""

    def __init__(self, _target: lldb.SBTarget, _arguments: lldb.SBStructuredData, _session: object) -> None:
        pass

    def handle_stop(self, context: lldb.SBExecutionContext, _output: lldb.SBStream) -> bool:
        process = context.GetProcess()
        stop = state.of_stop(process)
        if stop.is_kept is None:
            stop.is_kept = guarded(context.GetThread(), lambda: _should_stop(process))
            if stop.is_kept:
                guarded(context.GetThread(), lambda: _clear_gates(process))
                passed_signals.stop_watching(process)  # or they would interrupt the person's calls
                if step := state.of_process(process).step:
                    step.is_running = False
        return stop.is_kept


def _clear_gates(process: lldb.SBProcess) -> bool:
    gating.clear(process)
    return True


def catch_up(process: lldb.SBProcess) -> None:
    """LLDB runs no hook at a stop that has met an interrupt."""
    stop = state.of_stop(process)
    if state.of_process(process).target.has_stop_hook and stop.is_kept is None:
        stop.is_kept = True
        adoption.end_wait(process)
        _find_incidental(process, _stopped_threads(process))


def _stopped_threads(process: lldb.SBProcess) -> list[lldb.SBThread]:
    return [thread for thread in process if thread.GetStopReason() not in (lldb.eStopReasonNone, lldb.eStopReasonInvalid)]


def _find_incidental(process: lldb.SBProcess, stopped: list[lldb.SBThread]) -> None:
    run, stop = state.of_process(process), state.of_stop(process)
    passed_signals.review_withholding(process)
    gating.rescue(process)
    for thread in stopped:
        if thread.GetThreadID() in stop.stray:
            continue
        if number := signals.number_of(thread):
            if run.target.is_our_launch:
                passed_signals.deliver(thread)
            if not gating.holds(thread):
                repeated_hits.note_signal(thread)
            if passed_signals.passes(process, number):
                stop.incidental.add(thread.GetThreadID())
                passed_signals.count(process, number)
        else:
            repeated_hits.note_hit(thread)
        if verdicts.standing(thread).repeat:
            stop.incidental.add(thread.GetThreadID())


def _should_stop(process: lldb.SBProcess) -> bool:
    if adoption.end_wait(process):
        return False
    run, stop, stopped = state.of_process(process), state.of_stop(process), _stopped_threads(process)
    if stopped:
        libraries.check(stopped[0])
    if len(stopped) == 1 and stopped[0].GetStopReason() == lldb.eStopReasonInstrumentation:
        return not (run.target.is_our_launch and thread_sanitizer.postpone_stop(stopped[0]))
    _find_incidental(process, stopped)
    if not stop.incidental or any(_may_be_cause(process, reason) for reason in causes.reasons(process)):
        return True
    if pausing.is_heeded_by(process.GetThreadByID(min(stop.incidental))):
        return True
    if (step := run.step) and step.is_running and (stepper := process.GetThreadByID(step.thread_id)).IsValid():
        step.take_over()
        if not gating.holds(stepper) and step.has_ended(stepper):
            return True
    sites = breakpoints.addresses(process.GetTarget())
    if any(_has_yet_to_leave(thread) for thread in process if thread.GetFrameAtIndex(0).GetPC() in sites):
        passed_signals.watch(process)
    else:
        passed_signals.stop_watching(process)
    return False


def _may_be_cause(process: lldb.SBProcess, reason: ThreadReason) -> bool:
    decided = verdicts.standing(process.GetThreadByID(reason["id"]))
    if decided.stopped_for_pause:
        return True
    if reason["kind"] == "none" or reason.get("held"):
        return False
    return reason["kind"] != "breakpoint" or any(decided.rules.values()) or len(reason.get("hit", ())) > len(decided.ruled)


def _has_yet_to_leave(thread: lldb.SBThread) -> bool:
    """Whether LLDB will step it past the breakpoint that it is at, which the next signal could interrupt unseen."""
    number = signals.number_of(thread)
    return not number or signals.likely_disposition(thread.GetProcess(), number) != "handled"
