"""Makes calls work in the program of a stub.

If the stub cannot allocate, LLDB calls mmap, and counts that as a new stop. So we have it take enough of each kind once, and carry the stop over.

It asks for code that the program cannot write, which QEMU's stub refuses to write too. LLDB goes on, and the call ends
in SIGILL. So we have the program make that memory writable, before each call, as QEMU protects a page again once it has
run code there.

Around a call it saves only what the stub sends as all registers, which from QEMU leaves out the floating-point ones. So we
save those, or the program would go on with the call's numbers.

Seen in LLDB 20 and 22, with QEMU 7.2. Test: TestARM64WorkaroundsAreStillNeeded.
"""
from __future__ import annotations

import contextlib
from collections.abc import Iterator

import lldb

from .. import state
from ..errors import ExpressionError
from ..machine import linux, raw, system_calls
from ..machine.registry import processor_of

_POOL_SIZE = 1 << 20
_READ, _WRITE, _EXECUTE = lldb.ePermissionsReadable, lldb.ePermissionsWritable, lldb.ePermissionsExecutable
_PROT_ALL = 7


def reserve(process: lldb.SBProcess) -> None:
    run = state.of_process(process)
    if run.has_call_memory or not run.target.is_remote:
        return
    stop = state.of_stop(process)
    try:
        for permissions in (_READ | _WRITE, _READ, _READ | _EXECUTE, _READ | _WRITE | _EXECUTE):
            start = _allocate(process, permissions)
            if not process.WriteMemory(start, b"\0", lldb.SBError()):
                run.unwritable_pools.append(start)
            process.DeallocateMemory(start)
        if run.unwritable_pools:
            run.system_call_site = _allocate(process, _READ | _WRITE | _EXECUTE)  # LLDB never gets this one back
        run.has_call_memory = True
    finally:
        for verdicts in run.verdicts_by_thread.values():
            if verdicts.stop_id == stop.stop_id:
                verdicts.stop_id = process.GetStopID()
        run.stop, stop.stop_id = stop, process.GetStopID()


def _allocate(process: lldb.SBProcess, permissions: int) -> int:
    error = lldb.SBError()
    start = process.AllocateMemory(_POOL_SIZE, permissions, error)
    if error.Fail():
        raise ExpressionError("this needs to run code in the program, and through this stub that takes the C library's mmap, "
                              "which it lacks or has no symbol for")
    return start


def make_writable(thread: lldb.SBThread) -> None:
    """Without memory, LLDB can still work out an expression that makes no call."""
    process = thread.GetProcess()
    with contextlib.suppress(ExpressionError, OSError):
        reserve(process)
        run = state.of_process(process)
        for start in run.unwritable_pools if linux.is_system_of(process.GetTarget()) else ():
            system_calls.call(thread.GetFrameAtIndex(0), "mprotect", start, _POOL_SIZE, _PROT_ALL, site=run.system_call_site)


@contextlib.contextmanager
def keeping_registers(thread: lldb.SBThread) -> Iterator[None]:
    target, frame = thread.GetProcess().GetTarget(), thread.GetFrameAtIndex(0)
    lists = processor_of(target).extra_registers if state.of_target(target).is_remote else ()
    names = next((names for names in lists if frame.FindRegister(names[0]).IsValid()), ())
    saved = {name: raw.register_bytes(frame, name) for name in names}
    try:
        yield
    finally:
        frame = thread.GetFrameAtIndex(0)
        for name, old in saved.items():
            if old and raw.register_bytes(frame, name) not in (old, b"") and not raw.set_register_bytes(frame, name, old):
                raise ExpressionError(f"the call changed the register {name}, and the stub would not restore it")
