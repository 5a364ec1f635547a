"""Which signal came, what the program does with it, and whether one ended the program."""
from __future__ import annotations

import collections
import re
import struct

import lldb

from .. import commands
from ..diagnose import core_notes

# These mean a bug or a debugger, so they stop the program even if it has a handler.
_ALWAYS_STOPPING = {"SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL", "SIGABRT", "SIGSYS", "SIGTRAP", "SIGSTOP"}
# Looking at a signal takes milliseconds, so one that keeps coming is left to the program unseen.
_MOST_LOOKS = 100


def number_of(thread: lldb.SBThread) -> int:
    """The signal that stopped a thread, or 0."""
    return thread.GetStopReasonDataAtIndex(0) if thread.GetStopReason() == lldb.eStopReasonSignal else 0


def name_of(process: lldb.SBProcess, number: int) -> str:
    return process.GetUnixSignals().GetSignalAsCString(number) or f"signal {number}"


def is_live(process: lldb.SBProcess) -> bool:
    return "core" not in process.GetPluginName()


def disposition(process: lldb.SBProcess, number: int) -> str:
    """handled, ignored or default. Empty where the system does not say."""
    if not is_live(process) or process.GetTarget().GetPlatform().GetName() != "host":
        return ""
    try:
        with open(f"/proc/{process.GetProcessID()}/status", errors="replace") as status:
            masks = dict(re.findall(r"^Sig(Cgt|Ign):\s*(\w+)", status.read(), re.MULTILINE))
    except OSError:
        return ""
    for mask, meaning in (("Cgt", "handled"), ("Ign", "ignored")):
        if int(masks.get(mask, "0"), 16) >> (number - 1) & 1:
            return meaning
    return "default"


def origin(thread: lldb.SBThread, number: int) -> dict:
    """From Linux's siginfo_t: the si_code, with the fault's address or the sender."""
    process = thread.GetProcess()
    if is_live(process):
        data = thread.GetSiginfo().GetData()
        record = data.ReadRawData(lldb.SBError(), 0, 24) if data.GetByteSize() >= 24 else None
    else:
        record = core_notes.siginfo(process)
    if not record or process.GetAddressByteSize() != 8:
        return {}
    signal, code, address = struct.unpack_from("<i4xi4xQ", record)
    if signal != number:
        return {}
    if code > 0:
        return {"code": code, "address": address}
    sender = address & 0xFFFFFFFF if code in (0, -1, -6) else 0  # kill, sigqueue and tkill
    return {"sender": sender, "raised": sender == process.GetProcessID()}


class Expected:
    """The ordinary signals that the program handles or ignores."""

    def __init__(self) -> None:
        self._seen: collections.Counter[int] = collections.Counter()

    def admit(self, stopped: list[lldb.SBThread]) -> bool:
        """Whether such signals are all that stopped these threads."""
        process, numbers = stopped[0].GetProcess(), [number_of(thread) for thread in stopped]
        table = process.GetUnixSignals()
        table.SetShouldSuppress(table.GetSignalNumberFromName("SIGINT"), False)  # LLDB takes it for its own Ctrl-C
        for number in numbers:
            if not number or name_of(process, number) in _ALWAYS_STOPPING or disposition(process, number) not in ("handled", "ignored"):
                return False
        self._seen.update(numbers)
        for number in numbers:
            if self._seen[number] >= _MOST_LOOKS:
                table.SetShouldStop(number, False)
                table.SetShouldNotify(number, False)
        return True


def killer(debugger: lldb.SBDebugger, _request: dict) -> dict:
    """LLDB gives a fatal signal as an exit code. Only its server's last packet tells them apart: X, or W."""
    endings = re.findall(r"read packet: \$([WX])([0-9a-f]{2})(?:;process:\w+)?#", commands.run(debugger, "process plugin packet history"))
    process = debugger.GetSelectedTarget().GetProcess()
    killed = ("X", f"{process.GetExitStatus():02x}") in endings
    return {"signal": name_of(process, process.GetExitStatus()) if killed else ""}


OPERATIONS = {"killer": killer}
