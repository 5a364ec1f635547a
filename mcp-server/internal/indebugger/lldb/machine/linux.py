"""What Linux and glibc lay out alike on every 64-bit processor: siginfo, futexes and mutexes."""
from __future__ import annotations

import struct
from typing import NamedTuple

import lldb

NULL_PAGES = 0x10000  # nothing is mapped below this
LARGEST_THREAD_DESCRIPTOR = 0x1000

# Values of si_code.
SI_KERNEL, FPE_INTDIV, ILL_ILLOPC, BUS_ADRALN, SEGV_ACCERR = 0x80, 1, 1, 1, 2
UNREADABLE = -1  # ours, for a SIGSEGV at memory that is either not mapped or protected
_SI_USER, _SI_QUEUE, _SI_TKILL = 0, -1, -6
_SENT_BY_A_PROCESS = (_SI_USER, _SI_QUEUE, _SI_TKILL)

FIRST_QUEUED_SIGNAL = 32  # of each lower one, a second merges with one that waits
GLIBC_SIGNALS = (32, 33)  # every threaded program has handlers for these

# The start of siginfo_t: the signal, the code, and a union that begins with an address or a process id.
SIGINFO = struct.Struct("<i4xi4xQ")
_SIGINFO_SIZE, _CODE_OFFSET = 128, 8

_FUTEX_PRIVATE, _FUTEX_REALTIME = 0x80, 0x100
_FUTEX_WAITS = (0, 9)  # WAIT, WAIT_BITSET
_FUTEX_LOCKS = (6, 13)  # LOCK_PI, LOCK_PI2
FUTEX_TID_MASK = 0x3FFFFFFF
MUTEX_OWNER_OFFSET = 8


def is_system_of(target: lldb.SBTarget) -> bool:
    return "linux" in (target.GetTriple() or "")


class Fault(NamedTuple):
    """A signal came from the kernel."""

    code: int
    address: int


class Sender(NamedTuple):
    """A signal came from a process, or with an id of 0, from something like a timer."""

    process_id: int


def decode_siginfo(data: bytes, number: int) -> Fault | Sender | None:
    """Return where a signal came from, if the record is that signal's."""
    if len(data) < SIGINFO.size:
        return None
    signal, code, word = SIGINFO.unpack_from(data)
    if signal != number:
        return None
    if code > 0:
        return Fault(code, word)
    return Sender(word & 0xFFFFFFFF if code in _SENT_BY_A_PROCESS else 0)


class FutexWait(NamedTuple):
    address: int
    is_private: bool
    is_timed: bool
    holds_tid: bool  # a mutex with priority inheritance keeps its holder in the futex itself


def decode_futex(arguments: list[int]) -> FutexWait | None:
    """Return what a futex call waits for, if its first four arguments are those of a wait."""
    address, operation, _expected, timeout = arguments
    command = operation & 0xFFFFFFFF & ~(_FUTEX_PRIVATE | _FUTEX_REALTIME)
    if command not in _FUTEX_WAITS + _FUTEX_LOCKS:
        return None
    return FutexWait(address, bool(operation & _FUTEX_PRIVATE), timeout != 0, command in _FUTEX_LOCKS)


def signal_in(siginfo: bytes) -> int:
    return int.from_bytes(siginfo[:4], "little")


def queue_signal(system_call: int, process_id: int, thread_id: int, siginfo: bytes) -> None:
    """Send a thread a signal with its details. Only the kernel may use the codes from 0 up, so those become SI_QUEUE."""
    import ctypes
    record = bytearray(siginfo.ljust(_SIGINFO_SIZE, b"\0"))
    number, code, _ = SIGINFO.unpack_from(record)
    if code >= 0 or code == _SI_TKILL:
        struct.pack_into("<i", record, _CODE_OFFSET, _SI_QUEUE)
    ctypes.CDLL(None).syscall(system_call, process_id, thread_id, number, bytes(record))
