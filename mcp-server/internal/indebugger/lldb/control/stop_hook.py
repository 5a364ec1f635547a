"""Passes over the stops of our launches that are not worth a report."""
from __future__ import annotations

import lldb

from .. import commands, state
from ..machine import signals
from ..workarounds import thread_sanitizer
from . import callbacks

# These mean a bug or a debugger, so they stop the program even if it has a handler.
_ALWAYS_STOPPING = {"SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL", "SIGABRT", "SIGSYS", "SIGTRAP", "SIGSTOP"}
# Checking a signal takes milliseconds, so one that keeps coming goes to the program unchecked.
_MOST_CHECKS = 100


def install(target: lldb.SBTarget) -> None:
    known = state.of_target(target)
    if not known.has_stop_hook:
        known.has_stop_hook = True
        commands.run(target.GetDebugger(), f"target stop-hook add --script-class {__name__}.StopHook")


class StopHook:
    """LLDB asks it about each thread that has a reason to stop, and resumes on False."""

    def __init__(self, _target: lldb.SBTarget, _arguments: lldb.SBStructuredData, _session: object) -> None:
        pass

    def handle_stop(self, context: lldb.SBExecutionContext, _output: lldb.SBStream) -> bool:
        thread = context.GetThread()
        if thread.GetStopReason() not in (lldb.eStopReasonSignal, lldb.eStopReasonInstrumentation):
            return True
        return callbacks.guarded(thread, lambda: _should_stop(thread))


def _should_stop(thread: lldb.SBThread) -> bool:
    process = thread.GetProcess()
    stopped = [other for other in process if other.GetStopReason() not in (lldb.eStopReasonNone, lldb.eStopReasonInvalid)]
    if thread.GetStopReason() == lldb.eStopReasonSignal:
        return not _pass_expected_signals(process, [signals.number_of(other) for other in stopped])
    return not (len(stopped) == 1 and thread_sanitizer.postpone_stop(thread))


def _is_expected(process: lldb.SBProcess, number: int) -> bool:
    """Whether it is an ordinary signal that the program handles or ignores."""
    if not number or signals.name_of(process, number) in _ALWAYS_STOPPING:
        return False
    return signals.disposition(process, number) in ("handled", "ignored")


def _pass_expected_signals(process: lldb.SBProcess, numbers: list[int]) -> bool:
    """Return whether expected signals are all that stopped the program."""
    table = process.GetUnixSignals()
    table.SetShouldSuppress(table.GetSignalNumberFromName("SIGINT"), False)  # LLDB takes it for its own Ctrl-C
    if not numbers or not all(_is_expected(process, number) for number in numbers):
        return False
    counts = state.of_process(process).expected_signal_counts
    counts.update(numbers)
    for number in numbers:
        if counts[number] >= _MOST_CHECKS:
            table.SetShouldStop(number, False)
            table.SetShouldNotify(number, False)
    return True
