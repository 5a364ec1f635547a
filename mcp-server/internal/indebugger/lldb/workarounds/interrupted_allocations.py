"""Gets the memory that calls need, whatever signals wait.

The debug server allocates by having a thread step over a system call. If a signal is waiting, even the server's own
SIGSTOP, that step ends early. The server then drops the signal, and gives the call's number as the address. LLDB keeps
what it has allocated, so we have it take enough of each kind once, with care.

Seen in LLDB 20 and 22. Test: TestWorkaroundsAreStillNeeded/interrupted_allocations.
"""
from __future__ import annotations

import lldb

from .. import state
from ..machine import linux, signals, stub

_POOL_SIZE, _MOST_TRIES = 1 << 20, 200


def reserve(thread: lldb.SBThread) -> None:
    process = thread.GetProcess()
    run = state.of_process(process)
    if run.has_call_memory or not signals.is_local(process) or not linux.is_system_of(process.GetTarget()):
        return
    run.has_call_memory = True
    read, write, execute = lldb.ePermissionsReadable, lldb.ePermissionsWritable, lldb.ePermissionsExecutable
    held = stub.HeldSignals(thread)
    for permissions in (read, read | write, read | execute, read | write | execute):
        for _ in range(_MOST_TRIES):
            error = lldb.SBError()
            address = process.AllocateMemory(_POOL_SIZE, permissions, error)
            if error.Fail() or address >= linux.NULL_PAGES:
                process.DeallocateMemory(address)
                break
            held.take()  # the false block stays taken, so that LLDB never hands it out
    held.send_again()
