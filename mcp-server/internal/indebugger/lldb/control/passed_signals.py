"""Which signals go to the program with no stop, and when we must see one all the same.

A handler that runs just as LLDB steps a thread makes it lose its way. So the next handled signal after each hit or
move is watched for. The rest pass at the program's own speed, as checking one takes milliseconds.
"""
from __future__ import annotations

import contextlib
from collections.abc import Iterator

import lldb

from .. import state
from ..machine import procfs, signals
from ..machine.registry import processor_of
from ..workarounds import removed_breakpoints

# These mean a bug or a debugger, so they stop the program even if it has a handler.
_ALWAYS_STOPPING = {"SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL", "SIGABRT", "SIGSYS", "SIGTRAP", "SIGSTOP"}
# With no handler, the system drops these.
_HARMLESS = {"SIGCHLD", "SIGCONT", "SIGURG", "SIGWINCH", "SIGINFO"}
# One that LLDB stops at may be fatal the next time, so it is checked this often before it passes unseen.
_MOST_CHECKS = 100


def passes(process: lldb.SBProcess, number: int) -> bool:
    """In the person's own launch, only those do that LLDB's settings let pass."""
    run, name = state.of_process(process), signals.name_of(process, number)
    if number in run.watched_signals or not process.GetUnixSignals().GetShouldStop(number):
        return True
    if not run.target.is_our_launch or name in _ALWAYS_STOPPING:
        return False
    return name in _HARMLESS or signals.likely_disposition(process, number) != "default"


def count(process: lldb.SBProcess, number: int) -> None:
    table, run = process.GetUnixSignals(), state.of_process(process)
    run.passed_signal_counts[number] += 1
    if run.passed_signal_counts[number] >= _MOST_CHECKS:
        table.SetShouldStop(number, False)
        table.SetShouldNotify(number, False)
        run.watched_signals.discard(number)


def deliver(thread: lldb.SBThread) -> None:
    """At a signal. LLDB takes SIGINT for its own Ctrl-C, and SIGTRAP for a breakpoint."""
    process, number = thread.GetProcess(), signals.number_of(thread)
    name = signals.name_of(process, number)
    if name == "SIGINT" and signals.is_local(process):  # a stub reports an interrupt as one
        process.GetUnixSignals().SetShouldSuppress(number, False)
    elif name == "SIGTRAP":  # with no handler, it is a request to stop here, as a failed test makes
        processor, top = processor_of(process.GetTarget()), thread.GetFrameAtIndex(0)
        is_handled = signals.disposition(process, number) == "handled" and not removed_breakpoints.caused_signal(thread)
        process.GetUnixSignals().SetShouldSuppress(number, not (is_handled or processor.is_at_trap(top)))
        if not is_handled:
            processor.pass_debug_trap(top)


def withhold(thread: lldb.SBThread) -> None:
    """Keep the program and the report from the signal that a thread has stopped for, which code of ours caused."""
    process, number, thread_id = thread.GetProcess(), signals.number_of(thread), thread.GetThreadID()
    run, stop = state.of_process(process), state.of_stop(process)
    stop.stray.add(thread_id)
    stop.incidental.add(thread_id)
    with contextlib.suppress(OSError):  # it has been killed
        run.stray_threads[thread_id] = procfs.switches_of(thread_id)
    if not process.GetUnixSignals().GetShouldSuppress(number):
        process.GetUnixSignals().SetShouldSuppress(number, True)
        run.withheld_signals.add(number)


def review_withholding(process: lldb.SBProcess) -> None:
    """At any later stop. A thread that was held while another stepped is reported with its old signal."""
    run = state.of_process(process)
    earlier, run.stray_threads = run.stray_threads, {}
    for thread_id, switches in earlier.items():
        with contextlib.suppress(OSError):
            if signals.number_of(thread := process.GetThreadByID(thread_id)) and procfs.switches_of(thread_id) == switches:
                withhold(thread)
    while run.withheld_signals and not state.of_stop(process).stray:
        process.GetUnixSignals().SetShouldSuppress(run.withheld_signals.pop(), False)


def _ordinary(process: lldb.SBProcess, numbers: list[int]) -> list[int]:
    return [number for number in numbers if signals.name_of(process, number) not in _ALWAYS_STOPPING]


def watch(process: lldb.SBProcess) -> bool:
    """Have the next handled signal reach the stop hook. Return whether the program handles any."""
    table, handled = process.GetUnixSignals(), _ordinary(process, signals.with_handlers(process))
    for number in handled:
        if not table.GetShouldStop(number):
            state.of_process(process).watched_signals.add(number)
            table.SetShouldStop(number, True)
    return bool(handled)


def stop_watching(process: lldb.SBProcess) -> None:
    watched = state.of_process(process).watched_signals
    while watched:
        process.GetUnixSignals().SetShouldStop(watched.pop(), False)


@contextlib.contextmanager
def unseen(process: lldb.SBProcess) -> Iterator[None]:
    """For a call from an expression, which LLDB would abandon at a signal."""
    table = process.GetUnixSignals()
    harmless = [number for number in map(table.GetSignalNumberFromName, _HARMLESS) if 0 < number <= signals.HIGHEST]
    stopping = [number for number in {*_ordinary(process, signals.expected(process)), *harmless} if table.GetShouldStop(number)]
    for number in stopping:
        table.SetShouldStop(number, False)
    try:
        yield
    finally:
        for number in stopping:
            table.SetShouldStop(number, True)
