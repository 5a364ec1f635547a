"""What a blocked thread waits for, from registers and memory alone, so that a core file tells it too."""
from __future__ import annotations

import re
from typing import TYPE_CHECKING

import lldb

from ..errors import Unreadable
from ..machine import linux
from ..machine.registry import processor_of, system_of
from ..values.memory import Program

if TYPE_CHECKING:
    from ..operations.contract import Wait

_PTHREAD_MUTEX = r"pthread_mutex_(cond_|timed|clock)?lock"
# These record no holder that can be relied on.
_OTHER_LOCK = r"pthread_rwlock_\w*(rd|wr)lock|Mutex>?::lock_contended|RwLock>?::(read|write)_contended|Thread\.Mutex\."
_GLIBC = r"libc\.so\.6|libpthread\.so\.0|lib(c|pthread)-2\.\d+\.so"
_JOIN = r"pthread_\w*join|std::thread::join"
_LOCKING_FRAMES = 6  # how far below the system call a locking function may be


def top_functions(program: Program, frames: list[lldb.SBFrame]) -> str:
    """Name the functions at the top of a stack, one a line."""
    top = frames[:_LOCKING_FRAMES]
    names = [frame.GetFunctionName() or "" for frame in top]
    caller = next((frame for frame in top if frame.GetModule() != top[0].GetModule()), None)
    return "\n".join(names if caller is None else [*names, _callee(program, caller)])


def wait_of(program: Program, top: lldb.SBFrame, functions: str) -> Wait | None:
    """Return the lock or the thread that a thread is blocked on, given its top frame and its top_functions."""
    processor, is_pthread = processor_of(program.target), re.search(_PTHREAD_MUTEX, functions)
    is_lock = is_pthread or re.search(_OTHER_LOCK, functions)
    if processor.futex_call is None or not linux.is_system_of(program.target):
        # Failing that, the stack is all there is to go by.
        return system_of(program.target).wait_of(processor, top, functions) or ({"kind": "lock"} if is_lock else None)
    try:
        arguments = processor.system_call_arguments(top, program.read, processor.futex_call)
        futex = linux.decode_futex(arguments) if arguments else None
        if futex is None:
            return None  # the thread is only passing through
        if not is_lock:
            joined = _joined(program, futex, functions)
            return {"kind": "join", "holder": joined, "timed": futex.is_timed} if joined else None
        wait: Wait = {"kind": "lock", "address": futex.address, "timed": futex.is_timed}
        is_glibc = re.fullmatch(_GLIBC, top.GetModule().GetFileSpec().GetFilename() or "") or "__lll_lock_wait" in functions
        if is_pthread and is_glibc:
            _add_holder(program, top, futex, wait)
        return wait
    except Unreadable:
        return None


def _int32(program: Program, address: int) -> int:
    return int.from_bytes(program.read(address, 4), program.byte_order)


def _add_holder(program: Program, top: lldb.SBFrame, futex: linux.FutexWait, wait: Wait) -> None:
    word = _int32(program, futex.address)
    holder = word & linux.FUTEX_TID_MASK if futex.holds_tid else _int32(program, futex.address + linux.MUTEX_OWNER_OFFSET)
    if not word or not 0 < holder <= linux.FUTEX_TID_MASK:
        return  # it is changing hands
    if program.process.GetThreadByID(holder).IsValid():
        wait["holder"] = holder
        return
    # A shared mutex may be held by another process, and in a container threads have other numbers.
    processor = processor_of(program.target)
    descriptor = processor.thread_descriptor(top)
    if futex.is_private and (not descriptor or processor.thread_id_in(descriptor, program.read) == top.GetThread().GetThreadID()):
        wait["holder"], wait["holderGone"] = holder, True


def _joined(program: Program, futex: linux.FutexWait, functions: str) -> int | None:
    """A join waits on the thread's id, in its descriptor, which the kernel clears when it exits."""
    other = program.process.GetThreadByID(_int32(program, futex.address))
    if futex.is_private or not other.IsValid():
        return None
    if re.search(_JOIN, functions):
        return other.GetThreadID()
    # Without the C library's symbols, there may be no function named as a join.
    descriptor = processor_of(program.target).thread_descriptor(other.GetFrameAtIndex(0))
    return other.GetThreadID() if descriptor and 0 <= futex.address - descriptor < linux.LARGEST_THREAD_DESCRIPTOR else None


def _callee(program: Program, frame: lldb.SBFrame) -> str:
    """Name what a frame called. After a tail call to a function with no symbol, the stack does not."""
    try:
        destination = processor_of(program.target).call_destination(frame.GetPC(), program.read)
    except Unreadable:
        return ""
    return "" if destination is None else program.target.ResolveLoadAddress(destination).GetSymbol().GetName() or ""
