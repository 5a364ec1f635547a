"""Talks to LLDB's debug server directly, for what must be quicker than LLDB itself."""
from __future__ import annotations

import re

import lldb

from .. import commands
from . import linux, signals
from .registry import processor_of

_MOST_TRIES = 200
_MOST_TRIES_OF_CALL = 10_000  # as one that fails costs the place its gate, and on a busy machine most steps lose to a fast timer
_SYSTEM_CALLS = ("syscall", "sysenter", "int", "svc")  # which may block
_DEBUGGERS = ("SIGTRAP", "SIGSTOP")
_FAULTS = ("SIGTRAP", "SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL")


class Starved(Exception):
    """A thread could not run. Unlike an OSError, it says nothing of what the thread was to do."""


def send(thread: lldb.SBThread, packet: str) -> str:
    return commands.run_in_thread(thread, f"process plugin packet send {packet}").rpartition("response: ")[2].removesuffix("\n")


def take_trap(thread: lldb.SBThread, address: int) -> bool:
    """Return whether a breakpoint was there. Only the server knows of them all, and LLDB goes on believing in it."""
    return send(thread, f"z0,{address:x},{processor_of(thread.GetProcess().GetTarget()).trap_size:x}") == "OK"


def put_trap(thread: lldb.SBThread, address: int) -> None:
    send(thread, f"Z0,{address:x},{processor_of(thread.GetProcess().GetTarget()).trap_size:x}")


class HeldSignals:
    """Those that the server has stopped a thread for, and will drop."""

    def __init__(self, thread: lldb.SBThread) -> None:
        self._thread, self._held = thread, list[bytes]()
        send(thread, f"Hg{thread.GetThreadID():x}")

    def current(self) -> int:
        """Read the number alone of the one that the thread has stopped for."""
        answer = send(self._thread, "qXfer:siginfo:read::0,1")
        return ord(answer[1]) if len(answer) == 2 else 0

    def take(self, number: int) -> None:
        # The next try must come before a timer's next tick, so one that Linux would merge with an earlier is not read.
        if number < linux.FIRST_QUEUED_SIGNAL and number in map(linux.signal_in, self._held):
            return
        data = self._thread.GetSiginfo().GetData()
        siginfo = (data.GetByteSize() and data.ReadRawData(lldb.SBError(), 0, data.GetByteSize())) or b""
        if siginfo and signals.name_of(self._thread.GetProcess(), linux.signal_in(siginfo)) not in _DEBUGGERS:
            self._held.append(siginfo)

    def send_again(self) -> None:
        process = self._thread.GetProcess()
        call = processor_of(process.GetTarget()).queue_signal_call
        while call and self._held:
            linux.queue_signal(call, process.GetProcessID(), self._thread.GetThreadID(), self._held.pop(0))


def step(thread: lldb.SBThread) -> None:
    """Run one instruction, whatever signals wait. LLDB knows nothing of it."""
    process = thread.GetProcess()
    if not signals.is_local(process):
        send(thread, f"vCont;s:{thread.GetThreadID():x}")
        return
    table, held = process.GetUnixSignals(), HeldSignals(thread)
    trap = table.GetSignalNumberFromName("SIGTRAP")
    send(thread, "QPassSignals:")  # or the step would enter a handler
    stopped_for = _step_until(thread, {trap}, held, _MOST_TRIES_OF_CALL)
    held.send_again()
    table.SetShouldStop(trap, table.GetShouldStop(trap))  # so LLDB sends its list of passed signals again
    if not stopped_for:
        raise Starved("the program's signals come faster than the debugger can step")


def step_past_breakpoint(thread: lldb.SBThread, signal: int) -> bool:
    """Run the instruction under the breakpoint of a thread that is about to get a signal, and say whether that was possible.

    LLDB knows nothing of it, and finds the thread about to get that signal still.
    """
    process, frame = thread.GetProcess(), thread.GetFrameAtIndex(0)
    if not signals.is_local(process) or not linux.is_system_of(process.GetTarget()):  # it sends the signals again itself
        return False
    target, table = process.GetTarget(), process.GetUnixSignals()
    processor, instruction = processor_of(target), target.ReadInstructions(frame.GetPCAddress(), 1).GetInstructionAtIndex(0)
    site = frame.GetPC()
    if not processor.queue_signal_call or instruction.GetMnemonic(target) in _SYSTEM_CALLS or not take_trap(thread, site):
        return False
    send(thread, "QPassSignals:")
    held = HeldSignals(thread)
    held.take(signal)
    faults = {table.GetSignalNumberFromName(name) for name in _FAULTS}
    stopped_for = _step_until(thread, faults, held)
    put_trap(thread, site)
    held.send_again()
    _step_until(thread, {signal, *faults}, held)
    held.send_again()
    trap = table.GetSignalNumberFromName("SIGTRAP")
    table.SetShouldStop(trap, table.GetShouldStop(trap))  # so LLDB sends its list of passed signals again
    return stopped_for == trap


def _step_until(thread: lldb.SBThread, wanted: set[int], held: HeldSignals, tries: int = _MOST_TRIES) -> int:
    """Return the signal that came, or 0."""
    for _ in range(tries):
        stop = re.match(r"T(\w\w)", send(thread, f"vCont;s:{thread.GetThreadID():x}"))
        if not stop or int(stop[1], 16) in wanted:
            return int(stop[1], 16) if stop else 0
        held.take(int(stop[1], 16))
    return 0
