"""Looks at a stub's program as we find it: held before its start, or somewhere on its way."""
from __future__ import annotations

import lldb

from .. import commands, sources, state
from ..machine import raw, signals
from . import libraries

_HOLDING_SIGNALS = ("SIGTRAP", "SIGSTOP", "SIGINT")


def is_held(process: lldb.SBProcess) -> bool:
    """Whether nothing but the stub has stopped it. A launch.json entry may have let it run."""
    return all(thread.GetStopReason() in (lldb.eStopReasonNone, lldb.eStopReasonInvalid, lldb.eStopReasonTrace)
               or signals.name_of(process, signals.number_of(thread)) in _HOLDING_SIGNALS for thread in process)


def is_before_main(process: lldb.SBProcess) -> bool:
    target, frame = process.GetTarget(), process.GetThreadAtIndex(0).GetFrameAtIndex(0)
    if not _has_main(target):
        return False
    if frame.GetModule().IsValid():
        entry = frame.GetModule().GetObjectFileEntryPointAddress().GetLoadAddress(target)
        return raw.register(frame, "pc") in (entry, entry & ~1)  # the low bit marks Thumb code
    # It may be in a loader that LLDB has no file for.
    return commands.send_packet(process, "qAttached") == "0" and not any(sources.is_user_file(each.GetLineEntry().GetFileSpec()) for each in frame.GetThread())


def has_begun_again(thread: lldb.SBThread) -> bool:
    """At a SIGTRAP, which is how gdbserver reports an exec."""
    process, frame = thread.GetProcess(), thread.GetFrameAtIndex(0)
    target = process.GetTarget()
    if not state.of_target(target).is_remote:
        return False
    entry = frame.GetModule().GetObjectFileEntryPointAddress().GetLoadAddress(target)
    return frame.GetPC() == entry or libraries.differs(process, target.FindModule(target.GetExecutable()))


def is_deaf(process: lldb.SBProcess) -> bool:
    """QEMU in user mode reads its connection only at a stop. In system mode it says that it has attached."""
    return commands.send_packet(process, "qqemu.sstepbits").startswith("ENABLE") and commands.send_packet(process, "qAttached") == "0"


def _has_main(target: lldb.SBTarget) -> bool:
    """Without the C library, Zig has no symbol of that name."""
    executable = target.FindModule(target.GetExecutable())
    return executable.FindSymbol("main", lldb.eSymbolTypeCode).IsValid() or executable.FindFunctions("main", lldb.eFunctionNameTypeAuto).GetSize() > 0


def notes(process: lldb.SBProcess) -> list[str]:
    target = process.GetTarget()
    if libraries.differs(process, target.FindModule(target.GetExecutable())):
        return [f"Warning: the stub's program is not {target.GetExecutable().GetFilename()} as it is here: its memory differs from the file. "
                "Lines and values may be wrong, and breakpoints can damage it. Give fileFullPath the build that the stub runs."]
    return []
