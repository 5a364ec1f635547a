"""Pauses the program without LLDB's own halt, which fails while breakpoints are being decided.

That halt waits 20 s for an interrupt that LLDB has dropped, or decides the breakpoint on the wrong thread, which aborts
CodeLLDB. So a program that keeps reaching our breakpoints is stopped at the next, and any other gets an interrupt that does not wait.
"""
from __future__ import annotations

import time

import lldb

from .. import state
from . import verdicts

# Hits are frequent if this many were passed over within this time.
_FREQUENT_HITS, _FREQUENT_SECONDS = 5, 2.0
# A request expires, as a sidecar that has gone cannot cancel it.
_REQUEST_SECONDS = 2.0


def request(process: lldb.SBProcess, insist: bool) -> None:
    """The sidecar asks again, and then insists, until the program has stopped."""
    state.of_process(process).pause_deadline = time.monotonic() + _REQUEST_SECONDS
    if insist or not hits_are_frequent(process):
        process.SendAsyncInterrupt()


def cancel(target: lldb.SBTarget) -> None:
    state.of_process(target.GetProcess()).pause_deadline = 0.0


def hits_are_frequent(process: lldb.SBProcess) -> bool:
    times = state.of_process(process).passed_hit_times
    return len(times) >= _FREQUENT_HITS and time.monotonic() - times[0] < _FREQUENT_SECONDS


def note_passes(run: state.ProcessState, count: int) -> None:
    if count > 0:
        run.passed_hit_times = [*run.passed_hit_times, *[time.monotonic()] * min(count, _FREQUENT_HITS)][-_FREQUENT_HITS:]


def after_hit(frame: lldb.SBFrame, stop: bool) -> bool:
    """Return whether a hit stops the program: as its callback said, or because a pause is requested."""
    thread = frame.GetThread()
    note_passes(state.of_process(thread.GetProcess()), not stop)
    return is_heeded_by(thread) or stop


def is_heeded_by(thread: lldb.SBThread) -> bool:
    """At a stop that would be passed over, and that may have swallowed the interrupt."""
    run = state.of_process(thread.GetProcess())
    if time.monotonic() >= run.pause_deadline:
        return False
    run.pause_deadline = 0.0
    verdicts.current(thread).stopped_for_pause = True
    return True
