"""Begins and ends the step of a run, of which a process has one at most."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from .. import stacks, state
from ..control import gating, plans, verdicts
from ..diagnose import panics
from ..failures import Refusal
from . import unwinding
from .places import Places
from .step import Step

if TYPE_CHECKING:
    from ..operations.contract import StepKind


def begin(thread: lldb.SBThread, kind: StepKind, wanted: str) -> Step:
    """It starts from the frame that a report shows."""
    run, frame = state.of_process(thread.GetProcess()), stacks.first_user_frame(thread)
    if (loop := state.of_stop(thread.GetProcess()).loop) and loop["thread"] == thread.GetThreadID():
        frame = thread.GetFrameAtIndex(loop["frame"])
    if run.ended_thread == thread.GetThreadID():
        raise Refusal("this thread is ending, and has no more lines; call continue_execution, or step another with threadId")
    if run.step:
        end(thread.GetProcess(), keep_hooks=True)
    run.places = run.places or Places(run.target.target, _on_hit, "step")
    step = Step(frame, kind, wanted, run.places)
    step.begin(frame)
    run.step = step
    return step


def end(process: lldb.SBProcess, keep_hooks: bool) -> None:
    """Another step is likely to follow one, and would need the same hooks."""
    run = state.of_process(process)
    step, run.step = run.step, None
    if step:
        step.end()
    if step and (thread := process.GetThreadByID(step.thread_id)).IsValid():
        plans.abandon(thread)
    if run.places:
        run.places.keep_only(set(run.hooks) if step and keep_hooks else set())


def running_in(thread: lldb.SBThread) -> Step | None:
    step = state.of_process(thread.GetProcess()).step
    return step if step and step.is_running and step.thread_id == thread.GetThreadID() else None


def _on_hit(frame: lldb.SBFrame) -> bool:
    thread = frame.GetThread()
    run = state.of_process(thread.GetProcess())
    if run.places and not (run.step and run.step.is_running):
        run.places.remove(frame.GetPC())
    step = running_in(thread)
    if step and step.on_hit(frame):
        verdicts.current(thread).ended_step = True
    return verdicts.current(thread).ended_step


def stops_at_panic(frame: lldb.SBFrame) -> bool:
    """A step or a recording goes on through a panic that the user's code catches, and tells of it."""
    step = running_in(frame.GetThread())
    if not (step or gating.is_recording(frame.GetThread().GetProcess())) or not unwinding.panic_catcher(frame.GetThread()):
        return True
    if step:
        step.panic_message = panics.rust_message(frame) or ""
    return False
