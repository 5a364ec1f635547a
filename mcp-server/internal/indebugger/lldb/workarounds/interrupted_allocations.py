"""Gets the memory that calls need, whatever signals wait.

The debug server allocates by having a thread step over a system call. If a signal is waiting, even the server's own
SIGSTOP, that step ends early. The server then drops the signal, and gives the call's number as the address. LLDB keeps
what it has allocated, so we have it take enough of each kind once, with care.

Seen in LLDB 20 and 22. Test: TestWorkaroundsAreStillNeeded/interrupted_allocations.
"""
from __future__ import annotations

import time

import lldb

from .. import state
from ..errors import ExpressionError
from ..machine import linux, signals, stub

_POOL_SIZE, _LONGEST_WAIT = 1 << 20, 8


def reserve(thread: lldb.SBThread) -> None:
    process = thread.GetProcess()
    run = state.of_process(process)
    if run.has_call_memory or not signals.is_local(process) or not linux.is_system_of(process.GetTarget()):
        return
    read, write, execute = lldb.ePermissionsReadable, lldb.ePermissionsWritable, lldb.ePermissionsExecutable
    held, deadline = stub.HeldSignals(thread), time.monotonic() + _LONGEST_WAIT
    run.has_call_memory = all(_take_pool(process, kind, held, deadline) for kind in (read, read | write, read | execute, read | write | execute))
    held.send_again()
    if not run.has_call_memory:
        raise ExpressionError("the program's signals come faster than the debugger can prepare a call; try again")


def _take_pool(process: lldb.SBProcess, permissions: int, held: stub.HeldSignals, deadline: float) -> bool:
    """A try works only if it comes before a timer's next tick."""
    while time.monotonic() < deadline:
        error = lldb.SBError()
        address = process.AllocateMemory(_POOL_SIZE, permissions, error)
        if error.Fail() or address >= linux.NULL_PAGES:
            process.DeallocateMemory(address)
            return True
        held.take(held.current())  # the false block stays taken, so that LLDB never hands it out
    return False
