"""macOS, on both its processors."""
from __future__ import annotations

import re
import struct
import sys
from typing import TYPE_CHECKING

import lldb

from . import darwin_locks, mach_exceptions, raw
from .procfs import SignalMasks
from .system import HeldFault, System

if TYPE_CHECKING:
    from ..operations.contract import Crash, Wait
    from .processor import Processor

_PROCESS_BY_ID = (1, 14, 1)  # CTL_KERN, KERN_PROC, KERN_PROC_PID
_PROCESS_INFO = struct.Struct("<40xi188xII408x")  # struct kinfo_proc: p_pid, p_sigignore and p_sigcatch

_LONGEST_DESCRIPTION = 400
_MESSAGE_OFFSET = 8  # in a library's crashreporter_annotations_t
_PLAIN_ABORT = ("", "abort() called", "__abort() called")


class Darwin(System):
    has_siginfo = copies_variables = False
    assert_function = r"__assert_rtn"
    allocator_function = r"malloc_vreport"

    def signal_masks(self, process_id: int) -> SignalMasks | None:
        if sys.platform == "darwin":
            return masks_in(_sysctl((*_PROCESS_BY_ID, process_id), _PROCESS_INFO.size), process_id)
        return None

    def symbols_of(self, function: str) -> tuple[str, ...]:
        """Those such as strlen are only other names for libplatform's."""
        return ("__error",) if function == "__errno_location" else (function, f"_platform_{function}")

    def held_fault(self, thread: lldb.SBThread) -> HeldFault | None:
        if thread.GetStopReason() != lldb.eStopReasonException:
            return None
        return mach_exceptions.decode(thread.GetStopDescription(_LONGEST_DESCRIPTION) or "", thread.GetFrameAtIndex(0).GetPC())

    def last_message(self, process: lldb.SBProcess, library: list[lldb.SBFrame]) -> str:
        """Each system library has a section for the crash reporter. dyld's is in use while all is well."""
        for frame in library:
            if frame.GetModule().GetFileSpec().GetFilename() == "dyld" and frame.GetFrameID() > 0:
                continue
            section = frame.GetModule().FindSection("__crash_info")
            if section.IsValid():
                message = raw.c_string(process, raw.word(process, section.GetLoadAddress(process.GetTarget()) + _MESSAGE_OFFSET)) or ""
                if message not in _PLAIN_ABORT:
                    return message
        return ""

    def uncaught_exception(self, message: str) -> Crash:
        found = re.fullmatch(r"terminating (?:due to|with) \w+ exception of type (.+?)(?:: (.*))?", message, re.DOTALL)
        return {"type": found[1], "message": found[2] or ""} if found else {}

    def wait_of(self, processor: Processor, top: lldb.SBFrame, functions: str) -> Wait | None:
        return darwin_locks.wait_of(processor, top, functions)


def masks_in(process_info: bytes, process_id: int) -> SignalMasks | None:
    """The record is empty for a process that has gone."""
    if len(process_info) != _PROCESS_INFO.size:
        return None
    found_id, ignored, handled = _PROCESS_INFO.unpack(process_info)
    return SignalMasks(handled, ignored) if found_id == process_id else None


def _sysctl(name: tuple[int, ...], size: int) -> bytes:
    try:
        import ctypes  # noqa: PLC0415 - a debugger's own Python may lack it
    except ImportError:
        return b""
    record, length = ctypes.create_string_buffer(size), ctypes.c_size_t(size)
    failed = ctypes.CDLL(None).sysctl((ctypes.c_int * len(name))(*name), len(name), record, ctypes.byref(length), None, ctypes.c_size_t(0))
    return b"" if failed else record.raw[:length.value]
