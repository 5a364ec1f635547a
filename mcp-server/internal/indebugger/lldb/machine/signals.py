"""Which signal came, where from, and what the program does with it."""
from __future__ import annotations

import re
from typing import TYPE_CHECKING

import lldb

from .. import commands, state
from . import core_notes, linux, procfs
from .registry import system_of

if TYPE_CHECKING:
    from ..operations.contract import Disposition

HIGHEST = 64

# Where the system does not say, as through a stub: a program that gets one of these and lives on has a handler, or for
# SIGPIPE, ignores it. SIGINT is not among them, as some stubs pause a program with it.
_USUALLY_HANDLED = re.compile(r"SIG(HUP|QUIT|ALRM|TERM|USR[12]|VTALRM|PROF|IO|POLL|XCPU|XFSZ|PWR|RT.*|3[4-9]|[4-6]\d)")
_USUALLY_IGNORED = "SIGPIPE"


def number_of(thread: lldb.SBThread) -> int:
    """The signal that stopped a thread, or 0."""
    return thread.GetStopReasonDataAtIndex(0) if thread.GetStopReason() == lldb.eStopReasonSignal else 0


def name_of(process: lldb.SBProcess, number: int) -> str:
    return process.GetUnixSignals().GetSignalAsCString(number) or f"signal {number}"


def is_live(process: lldb.SBProcess) -> bool:
    return "core" not in (process.GetPluginName() or "")


def is_local(process: lldb.SBProcess) -> bool:
    """Whether its pid is one of this system's. LLDB names the host for a stub's program too, if the processor is the same."""
    target = process.GetTarget()
    return is_live(process) and target.GetPlatform().GetName() == "host" and not state.of_target(target).is_remote


def _masks(process: lldb.SBProcess) -> procfs.SignalMasks | None:
    return system_of(process.GetTarget()).signal_masks(process.GetProcessID()) if is_local(process) else None


def _likely_masks(process: lldb.SBProcess) -> procfs.SignalMasks:
    if masks := _masks(process):
        return masks
    run = state.of_process(process)
    if run.usual_signal_masks is None:
        table = process.GetUnixSignals()
        names = {number: name_of(process, number) for number in map(table.GetSignalAtIndex, range(table.GetNumSignals())) if number > 0}
        run.usual_signal_masks = procfs.SignalMasks(
            sum(1 << (number - 1) for number, name in names.items() if _USUALLY_HANDLED.fullmatch(name)),
            sum(1 << (number - 1) for number, name in names.items() if name == _USUALLY_IGNORED))
    return run.usual_signal_masks


def _numbers_in(mask: int) -> list[int]:
    return [bit + 1 for bit in range(mask.bit_length()) if mask >> bit & 1 and bit + 1 not in linux.GLIBC_SIGNALS]


def with_handlers(process: lldb.SBProcess) -> list[int]:
    """The signals that the program handles, or may be taken to."""
    return _numbers_in(_likely_masks(process).handled)


def expected(process: lldb.SBProcess) -> list[int]:
    """The signals that the program handles or ignores, or may be taken to."""
    masks = _likely_masks(process)
    return _numbers_in(masks.handled | masks.ignored)


def disposition(process: lldb.SBProcess, number: int) -> Disposition | None:
    """None where the system does not say."""
    masks = _masks(process)
    return None if masks is None else _disposition_in(masks, number)


def likely_disposition(process: lldb.SBProcess, number: int) -> Disposition:
    """It may be a guess, so it is for moving the program, and never for a report."""
    return _disposition_in(_likely_masks(process), number)


def _disposition_in(masks: procfs.SignalMasks, number: int) -> Disposition:
    bit = 1 << (number - 1)
    if masks.handled & bit:
        return "handled"
    return "ignored" if masks.ignored & bit else "default"


def origin(thread: lldb.SBThread, number: int) -> linux.Fault | linux.Sender | None:
    process, size = thread.GetProcess(), linux.SIGINFO.size
    if process.GetAddressByteSize() != 8 or not system_of(process.GetTarget()).has_siginfo:
        return None
    if is_live(process):
        # The server reads its current thread's, and changes that without LLDB's knowing.
        commands.run_in_thread(thread, f"process plugin packet send Hg{thread.GetThreadID():x}")
        data = thread.GetSiginfo().GetData()
        siginfo = data.ReadRawData(lldb.SBError(), 0, size) if data.GetByteSize() >= size else None
    else:
        siginfo = next(core_notes.read(core_notes.path_of(process), core_notes.SIGINFO), None)
    return linux.decode_siginfo(siginfo or b"", number)
