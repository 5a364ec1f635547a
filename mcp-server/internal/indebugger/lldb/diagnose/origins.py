"""Works out where a signal came from, for a stub that does not say. It gives only what the thread's state proves."""
from __future__ import annotations

import lldb

from ..machine import linux, raw, signals
from ..machine.processor import Access
from ..machine.registry import processor_of


def of(thread: lldb.SBThread, signal: str) -> linux.Fault | linux.Sender | None:
    process, top = thread.GetProcess(), thread.GetFrameAtIndex(0)
    processor = processor_of(process.GetTarget())
    if not signals.is_live(process):  # a core file leaves out memory that the program could read
        return None
    if processor.has_signalled_itself(top):
        return linux.Sender(process.GetProcessID())
    if signal == "SIGILL" and processor.is_at_illegal_instruction(top):
        return linux.Fault(linux.ILL_ILLOPC, top.GetPC())
    if signal not in ("SIGSEGV", "SIGBUS"):
        return None
    section = top.GetPCAddress().GetSection()
    if not section.IsValid() or not section.GetPermissions() & lldb.ePermissionsExecutable:
        return _outside_code(top) if signal == "SIGSEGV" else None
    access = processor.coming_access(top)
    if access is None:
        return None
    access = access._replace(address=processor.untagged(access.address))
    if signal == "SIGSEGV":
        return _refused(process, access)
    return linux.Fault(linux.BUS_ADRALN, access.address) if access.address % access.alignment else None


def _outside_code(top: lldb.SBFrame) -> linux.Fault | None:
    """Readable memory of no file may hold data or code. It cannot be code if running it would have been a SIGILL."""
    process = top.GetThread().GetProcess()
    if not _is_readable(process, top.GetPC()):
        return linux.Fault(linux.UNREADABLE, top.GetPC())
    is_data = top.GetPCAddress().GetSection().IsValid() or processor_of(process.GetTarget()).is_at_illegal_instruction(top)
    return linux.Fault(linux.SEGV_ACCERR, top.GetPC()) if is_data else None


def _refused(process: lldb.SBProcess, access: Access) -> linux.Fault | None:
    last_page = (access.address + (access.size or 1) - 1) // raw.PAGE * raw.PAGE
    for address in sorted({access.address, max(access.address, last_page)}):
        if not _is_readable(process, address):
            return linux.Fault(linux.UNREADABLE, address)
        # Writing back the same byte changes nothing, and a stub is refused where the program was.
        if access.is_write and not process.WriteMemory(address, raw.read(process, address, 1), lldb.SBError()):
            return linux.Fault(linux.SEGV_ACCERR, address)
    return None


def _is_readable(process: lldb.SBProcess, address: int) -> bool:
    return bool(process.ReadMemory(address, 1, lldb.SBError()))
