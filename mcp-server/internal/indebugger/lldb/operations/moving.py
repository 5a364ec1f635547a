"""The operations before and after each run of the program."""
from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

import lldb

from .. import state
from ..control import breakpoints, causes, gating, held_threads, stop_hook, verdicts
from ..machine import signals
from ..stepping import runs
from ..workarounds import reloaded_libraries, repeated_hits, stale_frames
from . import selection, stops

if TYPE_CHECKING:
    from . import contract


def begin_run(debugger: lldb.SBDebugger, request: contract.BeginRunRequest) -> contract.BeginRunAnswer:
    process = selection.process(debugger)
    run, thread = state.of_process(process), process.GetThreadByID(request["thread"])
    run.target.gates = request.get("gates", "")
    gating.clear(process)
    if request.get("goesOn"):
        step = run.step
    elif "step" in request and thread.IsValid():
        stop_hook.install(process.GetTarget())
        step = runs.begin(thread, request["step"], request.get("target", ""))
    else:
        step = None
        runs.end(process, keep_hooks=False)
    if step:
        step.is_running = True
        # LLDB's step would enter the handler.
        if signals.number_of(thread) and signals.number_of(thread) in signals.expected(process):
            step.take_over()
    if run.interruptions.passes:
        repeated_hits.forget_all_but(process, breakpoints.addresses(process.GetTarget()))
    reloaded_libraries.watch(process.GetTarget())
    gating.before_resume(process)
    held_threads.remember(process)
    run.interruptions.signalled = {each.GetThreadID() for each in process if signals.number_of(each)}
    stop_hook.watch_signals(process)
    return {"byBreakpoints": bool(step and step.by_breakpoints)}


def stop_causes(debugger: lldb.SBDebugger, request: contract.CausesRequest) -> contract.CausesAnswer:
    process = selection.process(debugger)
    stop_hook.catch_up(process)
    gating.clear(process)
    stepper, reasons, step = process.GetThreadByID(request["stepper"]), causes.reasons(process), state.of_process(process).step
    answer: contract.CausesAnswer = {
        "threads": reasons,
        "heededPause": any(verdicts.standing(process.GetThreadByID(reason["id"])).stopped_for_pause for reason in reasons),
        "incidental": bool(state.of_stop(process).incidental),
        "stepperLives": stepper.IsValid(),
        "midStep": False,
    }
    if step and stepper.IsValid() and step.thread_id == stepper.GetThreadID():
        answer["midStep"] = not step.has_ended(stepper)
        if not answer["midStep"]:
            state.of_stop(process).stepped = step.thread_id
            answer["event"], answer["caveat"] = step.account(stepper.GetFrameAtIndex(0))
    if not answer["midStep"]:
        runs.end(process, keep_hooks=True)
    # A report takes the problem, so one that may go unread must find none.
    if "report" in request and step and not answer["midStep"] and not state.of_process(process).problem and _is_only_a_step(reasons):
        with contextlib.suppress(Exception):  # it is asked for again, and fails there
            answer["report"] = stops.stop(debugger, request["report"])
    return answer


def _is_only_a_step(reasons: list[contract.ThreadReason]) -> bool:
    return [reason["kind"] for reason in reasons if reason["kind"] != "none"] == ["stepped"]


def clear_gates(debugger: lldb.SBDebugger, _request: contract.Nothing) -> contract.Nothing:
    process = selection.stopped_process(debugger)
    stale_frames.renew_all(process)
    gating.clear(process)
    return {}


def abandon_step(debugger: lldb.SBDebugger, _request: contract.Nothing) -> contract.Nothing:
    runs.end(selection.process(debugger), keep_hooks=False)
    return {}
