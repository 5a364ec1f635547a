"""Which sanitizer stopped the program, and what it has in memory of its report."""
from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING

import lldb

from ..expressions import calling
from ..machine import raw

if TYPE_CHECKING:
    from ..operations.contract import Crash

_LONGEST_REPORT = 1 << 16
_STACK_WORDS = 4096
_REPORTERS = {
    "AddressSanitizer": r"__asan::.*(AsanDie|ScopedInErrorReport|Report)|__asan_report_",
    "ThreadSanitizer": r"__tsan_on_report|__tsan::OutputReport",
    "UndefinedBehaviorSanitizer": r"__ubsan_on_report|__ubsan_handle_",
}
# Of its six results, the second is the message.
_ASK_FOR_MESSAGE = ("long r[6] = {}; ((void (*)(long *, long *, long *, long *, long *, long *))__ubsan_get_current_report_data)"
                    "(r, r + 1, r + 2, r + 3, r + 4, r + 5); r[1]")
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
        facts["message"] = _undefined_behaviour(thread)
    return facts


def _undefined_behaviour(thread: lldb.SBThread) -> str:
    """It stops before it prints. Where the stop is LLDB's own, LLDB has asked it for the message."""
    stream = lldb.SBStream()
    if thread.GetStopReasonExtendedInfoAsJSON(stream):
        return json.loads(stream.GetData() or "{}").get("summary") or ""
    options = lldb.SBExpressionOptions()
    options.SetLanguage(lldb.eLanguageTypeC_plus_plus)
    options.SetTryAllThreads(False)
    options.SetIgnoreBreakpoints(True)
    options.SetSuppressPersistentResult(True)
    message = calling.evaluate(thread.GetFrameAtIndex(0), _ASK_FOR_MESSAGE, options).GetValueAsUnsigned(0)
    return raw.c_string(thread.GetProcess(), message) or ""


def _address_report(thread: lldb.SBThread) -> str | None:
    """The frame that ends the program holds a copy of the text, in pages of its own."""
    process = thread.GetProcess()
    for address in raw.words(process, thread.GetFrameAtIndex(0).GetSP(), _STACK_WORDS):
        if address % raw.PAGE == 0 and b"ERROR: AddressSanitizer" in raw.read(process, address, 200):
            return raw.c_string(process, address, _LONGEST_REPORT)
    return None
