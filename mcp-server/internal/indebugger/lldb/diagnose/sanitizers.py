"""Which sanitizer stopped the program, and what it has in memory of its report."""
from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING

import lldb

from ..machine import raw

if TYPE_CHECKING:
    from ..operations.contract import Crash

_LONGEST_REPORT = 1 << 16
_PAGE, _STACK_WORDS = 4096, 4096
_REPORTERS = {
    "AddressSanitizer": r"__asan::.*(AsanDie|ScopedInErrorReport|Report)|__asan_report_",
    "ThreadSanitizer": r"__tsan_on_report|__tsan::OutputReport",
    "UndefinedBehaviorSanitizer": r"__ubsan_on_report|__ubsan_handle_",
}
_HANDLES_FAULTS = ("__asan_init", "__tsan_init", "__msan_init")


def is_present(target: lldb.SBTarget) -> bool:
    return any(target.FindSymbols(name).GetSize() for name in _HANDLES_FAULTS)


def finding(thread: lldb.SBThread, functions: str) -> Crash:
    name = next((name for name, reporter in _REPORTERS.items() if re.search(reporter, functions)), None)
    if name is None:
        return {}
    facts: Crash = {"kind": "sanitizer", "type": name}
    if name == "AddressSanitizer":
        facts["report"] = _address_report(thread) or ""
    elif name == "UndefinedBehaviorSanitizer":
        # It stops before it prints, but LLDB has asked it for the message.
        stream = lldb.SBStream()
        if thread.GetStopReasonExtendedInfoAsJSON(stream):
            facts["message"] = json.loads(stream.GetData() or "{}").get("summary") or ""
    return facts


def _address_report(thread: lldb.SBThread) -> str | None:
    """The frame that ends the program holds a copy of the text, in pages of its own."""
    process = thread.GetProcess()
    for address in raw.words(process, thread.GetFrameAtIndex(0).GetSP(), _STACK_WORDS):
        if address % _PAGE == 0 and b"ERROR: AddressSanitizer" in raw.read(process, address, 200):
            return raw.c_string(process, address, _LONGEST_REPORT)
    return None
