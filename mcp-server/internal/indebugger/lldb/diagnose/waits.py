"""What a blocked thread waits for, from registers and memory alone, so that a core file tells it too."""
from __future__ import annotations

import re
from typing import Any, NamedTuple

import lldb

from ..machine import raw
from ..errors import Unreadable
from ..values.memory import Program, program_of

LOCK, JOIN = "lock", "join"

_PTHREAD_MUTEX = re.compile(r"pthread_mutex_(cond_|timed|clock)?lock")
# These record no holder that can be relied on.
_OTHER_LOCK = re.compile(r"pthread_rwlock_\w*(rd|wr)lock|Mutex>?::lock_contended|RwLock>?::(read|write)_contended|Thread\.Mutex\.")
_GLIBC = re.compile(r"libc\.so\.6|libpthread\.so\.0|lib(c|pthread)-2\.\d+\.so")
_JOIN = re.compile(r"pthread_\w*join|std::thread::join")
_LOCKING_FRAMES = 6  # how far below the system call a locking function may be

# Linux on x86-64, with glibc.
_SYSCALL = b"\x0f\x05"
_CALL, _CALL_SIZE = 0xE8, 5
_SYS_FUTEX = 202
_FUTEX_COMMAND, _FUTEX_PRIVATE = 0x7F, 0x80
_FUTEX_WAITS = (0, 9)  # WAIT, WAIT_BITSET
_FUTEX_LOCKS = (6, 13)  # LOCK_PI, LOCK_PI2
_FUTEX_TID = 0x3FFFFFFF
_MUTEX_OWNER = 8
_DESCRIPTOR_TID, _DESCRIPTOR_SIZE = 0x2D0, 0x1000


class _Futex(NamedTuple):
    address: int
    is_private: bool
    is_timed: bool
    holds_tid: bool  # a mutex with priority inheritance keeps its holder in the futex itself


def _register(thread: lldb.SBThread, name: str) -> int:
    return raw.register(thread.GetFrameAtIndex(0), name) or 0


def _int32(program: Program, address: int) -> int:
    return int.from_bytes(program.read(address, 4), program.byte_order)


def _futex(program: Program, thread: lldb.SBThread) -> _Futex | None:
    """Read the arguments of the futex call that a thread is in; the kernel leaves them in their registers."""
    triple = program.target.GetTriple() or ""
    if not triple.startswith("x86_64") or "linux" not in triple:
        return None
    pc = thread.GetFrameAtIndex(0).GetPC()
    result = _register(thread, "rax")
    # Either the call was interrupted, with a negative errno, or it is about to be made again.
    is_interrupted = program.read(pc - 2, 2) == _SYSCALL and result >> 63
    if not is_interrupted and not (program.read(pc, 2) == _SYSCALL and result == _SYS_FUTEX):
        return None
    operation = _register(thread, "rsi") & 0xFFFFFFFF
    command = operation & _FUTEX_COMMAND
    if operation >> 9 or command not in _FUTEX_WAITS + _FUTEX_LOCKS:
        return None
    return _Futex(_register(thread, "rdi"), bool(operation & _FUTEX_PRIVATE), _register(thread, "r10") != 0, command in _FUTEX_LOCKS)


def _holder(program: Program, thread: lldb.SBThread, futex: _Futex) -> dict[str, Any]:
    state = _int32(program, futex.address)
    holder = state & _FUTEX_TID if futex.holds_tid else _int32(program, futex.address + _MUTEX_OWNER)
    if not state or not 0 < holder <= _FUTEX_TID:
        return {}  # it is changing hands
    if program.process.GetThreadByID(holder).IsValid():
        return {"holder": holder}
    # A shared mutex may be held by another process, and in a container threads have other numbers.
    descriptor = _register(thread, "fs_base")
    if futex.is_private and (not descriptor or _int32(program, descriptor + _DESCRIPTOR_TID) == thread.GetThreadID()):
        return {"holder": holder, "holderGone": True}
    return {}


def _joined(program: Program, futex: _Futex, functions: str) -> int | None:
    """A join waits on the thread's id, in its descriptor, which the kernel clears when it exits."""
    other = program.process.GetThreadByID(_int32(program, futex.address))
    if futex.is_private or not other.IsValid():
        return None
    # Without the C library's symbols, there may be no function named as a join.
    is_join = _JOIN.search(functions) or 0 <= futex.address - _register(other, "fs_base") < _DESCRIPTOR_SIZE
    return other.GetThreadID() if is_join else None


def _callee(program: Program, frame: lldb.SBFrame) -> str:
    """Name what a frame called. After a tail call to a function with no symbol, the stack does not."""
    pc = frame.GetPC()
    try:
        call = program.read(pc - _CALL_SIZE, _CALL_SIZE)
    except Unreadable:
        return ""
    if call[0] != _CALL:
        return ""
    destination = (pc + int.from_bytes(call[1:], "little", signed=True)) % (1 << 64)
    return program.target.ResolveLoadAddress(destination).GetSymbol().GetName() or ""


def top_functions(program: Program, frames: list[lldb.SBFrame]) -> str:
    """Name the functions at the top of a stack, one a line."""
    top = frames[:_LOCKING_FRAMES]
    names = [frame.GetFunctionName() or "" for frame in top]
    caller = next((frame for frame in top if frame.GetModule() != top[0].GetModule()), None)
    return "\n".join(names if caller is None else [*names, _callee(program, caller)])


def wait_of(thread: lldb.SBThread, frames: list[lldb.SBFrame], functions: str) -> dict[str, Any] | None:
    """Return the lock or the thread that a thread is blocked on, given its top_functions."""
    program = program_of(thread.GetProcess())
    is_pthread, is_other = _PTHREAD_MUTEX.search(functions), _OTHER_LOCK.search(functions)
    try:
        futex = _futex(program, thread)
        if futex is None:
            # Elsewhere the stack is all there is to go by; here, the thread is only passing through.
            is_decodable = re.match(r"x86_64.*linux", program.target.GetTriple() or "")
            return {"kind": LOCK} if (is_pthread or is_other) and not is_decodable else None
        if is_pthread or is_other:
            is_glibc = _GLIBC.fullmatch(frames[0].GetModule().GetFileSpec().GetFilename() or "") or "__lll_lock_wait" in functions
            holder = _holder(program, thread, futex) if is_pthread and is_glibc else {}
            return {"kind": LOCK, "address": futex.address, "timed": futex.is_timed, **holder}
        joined = _joined(program, futex, functions)
        return {"kind": JOIN, "holder": joined, "timed": futex.is_timed} if joined else None
    except Unreadable:
        return None
