"""What a thread on macOS is blocked on, by the layouts of libpthread."""
from __future__ import annotations

import re
import struct
from collections.abc import Callable
from typing import TYPE_CHECKING

import lldb

from . import raw

if TYPE_CHECKING:
    from ..operations.contract import Wait
    from .processor import Processor

_MUTEX = struct.Struct("<Q4xI")  # struct pthread_mutex_s: its signature and options
_MUTEX_SIGNATURES = (0x4D555458, 0x4D55545A)  # "MUTX" and "MUTZ"
_SHARED = 0x10  # the option of one that other processes may hold
_HOLDER_OFFSET = 24  # rounded up to a multiple of 8

# struct pthread_s: the Mach port that a joiner waits on, the thread's id, and its own port.
_THREAD = struct.Struct("<52xI160xQ24xQ")
_EXIT_GATE_OFFSET = 52


def wait_of(processor: Processor, top: lldb.SBFrame, functions: str) -> Wait | None:
    """Each system call has a function of its own, so the top frame's name says which it is."""
    call = top.GetFunctionName() or ""
    if call == "__psynch_mutexwait":
        return _mutex_wait(processor, top)
    if call.startswith("__ulock_wait") and "pthread_join" in functions:
        return _join(processor, top)
    is_unfair = call.startswith("__ulock_wait") and re.search(r"os_unfair_\w*lock|pthread_mutex_ulock", functions)
    return {"kind": "lock"} if is_unfair or call in ("__psynch_rw_rdlock", "__psynch_rw_wrlock") else None


def _mutex_wait(processor: Processor, top: lldb.SBFrame) -> Wait:
    process = top.GetThread().GetProcess()

    def mutex_at(address: int) -> int | None:
        data = raw.read(process, address, _MUTEX.size)
        return address if len(data) == _MUTEX.size and _MUTEX.unpack(data)[0] in _MUTEX_SIGNATURES else None

    mutex = _awaited(processor, top, 0, mutex_at)
    if mutex is None:
        return {"kind": "lock"}
    wait: Wait = {"kind": "lock", "address": mutex}
    holder = raw.word(process, (mutex + _HOLDER_OFFSET + 7) & ~7) or 0
    if 0 < holder < 1 << 53:  # otherwise it is changing hands
        if process.GetThreadByID(holder).IsValid():
            wait["holder"] = holder
        elif not _MUTEX.unpack(raw.read(process, mutex, _MUTEX.size))[1] & _SHARED and _has_true_ids(process):
            wait["holder"], wait["holderGone"] = holder, True
    return wait


def _has_true_ids(process: lldb.SBProcess) -> bool:
    """The kernel's core files record none, and LLDB then counts from 0."""
    return process.GetThreadAtIndex(0).GetThreadID() != 0


def _join(processor: Processor, top: lldb.SBFrame) -> Wait | None:
    process = top.GetThread().GetProcess()

    def joined_at(address: int) -> int | None:
        for start in (address - _EXIT_GATE_OFFSET, address):  # the caller keeps the gate's address, or the thread's
            data = raw.read(process, start, _THREAD.size)
            if len(data) == _THREAD.size:
                gate, thread_id, port = _THREAD.unpack(data)
                if gate and gate == port and thread_id != top.GetThread().GetThreadID() and process.GetThreadByID(thread_id).IsValid():
                    return int(thread_id)
        return None

    joined = _awaited(processor, top, 1, joined_at)
    return {"kind": "join", "holder": joined} if joined else None


def _awaited(processor: Processor, top: lldb.SBFrame, argument: int, identify: Callable[[int], int | None]) -> int | None:
    """On arm64, a call that was interrupted has its result in place of its first two arguments.

    Its caller will make it again, and so has them in registers that it keeps. But those may hold an outer caller's too.
    """
    if found := identify(processor.argument(top, argument) or 0):
        return found
    kept = {identify(raw.register(top, name) or 0) for name in processor.kept_by_calls} - {None}
    return kept.pop() if len(kept) == 1 else None
