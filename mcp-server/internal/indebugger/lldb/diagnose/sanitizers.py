"""Which sanitizer stopped the program, and what it has in memory of its report."""
from __future__ import annotations

import json
import re

import lldb

from .. import sources
from ..control import breakpoints
from ..machine import raw

RACE = "race"

_LONGEST_REPORT = 1 << 16
_PAGE, _STACK_WORDS = 4096, 4096
_REPORTERS = {
    "AddressSanitizer": re.compile(r"__asan::.*(AsanDie|ScopedInErrorReport|Report)|__asan_report_"),
    "ThreadSanitizer": re.compile(r"__tsan_on_report|__tsan::OutputReport"),
    "UndefinedBehaviorSanitizer": re.compile(r"__ubsan_on_report|__ubsan_handle_"),
}
_HANDLES_FAULTS = ("__asan_init", "__tsan_init", "__msan_init")


def is_present(target: lldb.SBTarget) -> bool:
    return any(target.FindSymbols(name).GetSize() for name in _HANDLES_FAULTS)


def finding(thread: lldb.SBThread, functions: str) -> dict:
    name = next((name for name, reporter in _REPORTERS.items() if reporter.search(functions)), None)
    if name is None:
        return {}
    facts = {"kind": "sanitizer", "type": name}
    if name == "AddressSanitizer":
        facts["report"] = _address_report(thread)
    elif name == "UndefinedBehaviorSanitizer":
        # It stops before it prints, but LLDB has asked it for the message.
        stream = lldb.SBStream()
        if thread.GetStopReasonExtendedInfoAsJSON(stream):
            facts["message"] = json.loads(stream.GetData()).get("summary")
    return facts


def _address_report(thread: lldb.SBThread) -> str | None:
    """The frame that ends the program holds a copy of the text, in pages of its own."""
    process = thread.GetProcess()
    for address in raw.words(process, thread.GetFrameAtIndex(0).GetSP(), _STACK_WORDS):
        if address % _PAGE == 0 and b"ERROR: AddressSanitizer" in raw.read(process, address, 200):
            return raw.c_string(process, address, _LONGEST_REPORT)
    return None


def stop_at_race_instead(thread: lldb.SBThread) -> bool:
    """LLDB 20 cannot unwind out of GCC's ThreadSanitizer. If so, set a stop for when the thread is back on the user's line."""
    top, target = thread.GetFrameAtIndex(0), thread.GetProcess().GetTarget()
    if "__tsan_on_report" not in (top.GetFunctionName() or "") or any(sources.is_user_frame(thread.GetFrameAtIndex(i)) for i in range(32)):
        return False
    if "halt_on_error=1" in (target.GetLaunchInfo().GetEnvironment().Get("TSAN_OPTIONS") or ""):
        return False  # it would never be back
    recorded = top.GetValueForVariablePath("rep->mops.begin_[0]->stack->frames")
    while recorded.GetValueAsUnsigned(0):
        returns_to = recorded.GetValueForExpressionPath("->info.address").GetValueAsUnsigned(0)
        if sources.is_user_file(target.ResolveLoadAddress(returns_to).GetLineEntry().GetFileSpec()):
            if returns_to not in raw.words(thread.GetProcess(), top.GetSP(), _STACK_WORDS):
                return False
            with breakpoints.unannounced(target):
                back = breakpoints.keep(target.BreakpointCreateByAddress(returns_to), "launch", RACE)
                back.SetThreadID(thread.GetThreadID())
                back.SetOneShot(True)
            return True
        recorded = recorded.GetChildMemberWithName("next")
    return False
