"""What Linux's /proc says of the program and of LLDB. Where there is no such entry, these raise OSError."""
from __future__ import annotations

import contextlib
import functools
import glob
import os
import re
from typing import NamedTuple


class SignalMasks(NamedTuple):
    """Bit 0 is signal 1."""

    handled: int
    ignored: int


def signal_masks(process_id: int) -> SignalMasks:
    status = _status(process_id)
    if not _is_own_child(int(status.get("TracerPid", "0"))):  # the person may have connected to a stub, whose pid is a stranger's here
        raise ProcessLookupError(f"LLDB's server does not trace process {process_id}")
    return SignalMasks(int(status.get("SigCgt", "0"), 16), int(status.get("SigIgn", "0"), 16))


def _status(process_id: int) -> dict[str, str]:
    with open(f"/proc/{process_id}/status", errors="replace") as status:
        return dict(re.findall(r"^(SigCgt|SigIgn|TracerPid|PPid|Seccomp|Seccomp_filters|voluntary_ctxt_switches):\s*(\w+)", status.read(), re.MULTILINE))


@functools.cache
def _is_own_child(process_id: int) -> bool:
    return _status(process_id).get("PPid") == str(os.getpid())


def is_launched(process_id: int) -> bool:
    """Whether LLDB's own server started it."""
    try:
        status = _status(process_id)
        return status["PPid"] == status["TracerPid"] and _is_own_child(int(status["PPid"]))
    except OSError:
        return False


def has_own_filter(process_id: int) -> bool:
    """Whether it has asked Linux to refuse some system calls, besides those that a container refuses us too."""
    theirs, ours = _status(process_id), _status(os.getpid())
    return any(theirs.get(name) != ours.get(name) for name in ("Seccomp", "Seccomp_filters"))


def system_call_of(thread_id: int) -> int | None:
    """Return the number of the one that a stopped thread is in."""
    with open(f"/proc/{thread_id}/syscall") as state:
        number = state.read().split()[0]
    return int(number) if number.isdigit() else None


def switches_of(thread_id: int) -> int:
    """It grows each time that the thread runs and is stopped."""
    return int(_status(thread_id)["voluntary_ctxt_switches"])


class Image:
    """A process's present program. Its memory's file reads as empty once an exec has replaced that."""

    def __init__(self, process_id: int) -> None:
        self._memory = os.open(f"/proc/{process_id}/mem", os.O_RDONLY)

    def is_replaced(self, mapped_address: int) -> bool:
        return not os.pread(self._memory, 1, mapped_address)


def exists(process_id: int) -> bool:
    return os.path.exists(f"/proc/{process_id}")


class Usage(NamedTuple):
    seconds: float  # on a processor
    is_asleep: bool


def usage(process_id: int, thread_id: int) -> Usage:
    with open(f"/proc/{process_id}/task/{thread_id}/stat", errors="replace") as stat:
        fields = stat.read().rpartition(")")[2].split()
    if not fields:
        raise ProcessLookupError(f"thread {thread_id} has ended")
    return Usage((int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"), fields[0] == "S")


def output_terminal(process_id: int) -> str | None:
    """Return the path of the process's standard output, if that is a pseudo-terminal."""
    path = os.readlink(f"/proc/{process_id}/fd/1")
    return path if path.startswith("/dev/pts/") else None


def own_thread_named(part: str) -> int | None:
    for folder in glob.glob("/proc/self/task/*"):
        with contextlib.suppress(OSError), open(f"{folder}/comm", errors="replace") as name:
            if part in name.read():
                return int(os.path.basename(folder))
    return None


class Reads(NamedTuple):
    calls: int
    size: int


def reads_by_own_thread(thread_id: int) -> Reads:
    with open(f"/proc/self/task/{thread_id}/io") as counters:
        counts = dict(line.split(":") for line in counters)
    return Reads(int(counts["syscr"]), int(counts["rchar"]))
