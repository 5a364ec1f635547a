"""Which signal came, where from, and what the program does with it."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from . import core_notes, linux, procfs

if TYPE_CHECKING:
    from ..operations.contract import Disposition


def number_of(thread: lldb.SBThread) -> int:
    """The signal that stopped a thread, or 0."""
    return thread.GetStopReasonDataAtIndex(0) if thread.GetStopReason() == lldb.eStopReasonSignal else 0


def name_of(process: lldb.SBProcess, number: int) -> str:
    return process.GetUnixSignals().GetSignalAsCString(number) or f"signal {number}"


def is_live(process: lldb.SBProcess) -> bool:
    return "core" not in (process.GetPluginName() or "")


def disposition(process: lldb.SBProcess, number: int) -> Disposition | None:
    """None where the system does not say."""
    if not is_live(process) or process.GetTarget().GetPlatform().GetName() != "host":
        return None
    try:
        masks = procfs.signal_masks(process.GetProcessID())
    except OSError:
        return None
    bit = 1 << (number - 1)
    if masks.handled & bit:
        return "handled"
    return "ignored" if masks.ignored & bit else "default"


def origin(thread: lldb.SBThread, number: int) -> linux.Fault | linux.Sender | None:
    process, size = thread.GetProcess(), linux.SIGINFO.size
    if process.GetAddressByteSize() != 8:
        return None
    if is_live(process):
        data = thread.GetSiginfo().GetData()
        siginfo = data.ReadRawData(lldb.SBError(), 0, size) if data.GetByteSize() >= size else None
    else:
        siginfo = next(core_notes.read(core_notes.path_of(process), core_notes.SIGINFO), None)
    return linux.decode_siginfo(siginfo or b"", number)
