"""Looks at a stub's program as we find it: held before its start, or somewhere on its way."""
from __future__ import annotations

import lldb

from .. import commands, sources
from ..machine import signals

_HOLDING_SIGNALS = ("SIGTRAP", "SIGSTOP", "SIGINT")
_COMPARED_BYTES = 256


def is_held(process: lldb.SBProcess) -> bool:
    """Whether nothing but the stub has stopped it. A launch.json entry may have let it run."""
    return all(thread.GetStopReason() in (lldb.eStopReasonNone, lldb.eStopReasonInvalid, lldb.eStopReasonTrace)
               or signals.name_of(process, signals.number_of(thread)) in _HOLDING_SIGNALS for thread in process)


def is_before_main(process: lldb.SBProcess) -> bool:
    target, frame = process.GetTarget(), process.GetThreadAtIndex(0).GetFrameAtIndex(0)
    if not _main_of(target).IsValid():
        return False
    if frame.GetModule().IsValid():
        entry = frame.GetModule().GetObjectFileEntryPointAddress().GetLoadAddress(target)
        return frame.GetPC() in (entry, entry & ~1)  # the low bit marks Thumb code
    # It may be in a loader that LLDB has no file for.
    return commands.send_packet(process, "qAttached") == "0" and not any(sources.is_user_file(each.GetLineEntry().GetFileSpec()) for each in frame.GetThread())


def is_deaf(process: lldb.SBProcess) -> bool:
    """QEMU in user mode reads its connection only at a stop. In system mode it says that it has attached."""
    return commands.send_packet(process, "qqemu.sstepbits").startswith("ENABLE") and commands.send_packet(process, "qAttached") == "0"


def _main_of(target: lldb.SBTarget) -> lldb.SBSymbol:
    return target.FindModule(target.GetExecutable()).FindSymbol("main", lldb.eSymbolTypeCode)


def notes(process: lldb.SBProcess) -> list[str]:
    target = process.GetTarget()
    executable = target.FindModule(target.GetExecutable())
    # The build id covers every byte. Without one, a sample of the code must do.
    sections = [section for section in map(executable.FindSection, (".note.gnu.build-id", ".text")) if section.IsValid()]
    if sections and _differs(process, sections[0]):
        return [f"Warning: the stub's program is not {target.GetExecutable().GetFilename()} as it is here: its memory differs from the file. "
                "Lines and values may be wrong, and breakpoints can damage it. Give fileFullPath the build that the stub runs."]
    return []


def _differs(process: lldb.SBProcess, section: lldb.SBSection) -> bool:
    size, error = min(section.GetByteSize(), _COMPARED_BYTES), lldb.SBError()
    in_file = section.GetSectionData(0, size).ReadRawData(error, 0, size)
    address = section.GetLoadAddress(process.GetTarget())
    return address == lldb.LLDB_INVALID_ADDRESS or process.ReadMemory(address, size, error) != in_file
