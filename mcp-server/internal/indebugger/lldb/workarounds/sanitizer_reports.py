"""Stops at a sanitizer's report in LLDB's place, as LLDB crashes when it reads the report.

Our breakpoint is at the same address as LLDB's own, and older. So it is decided first, and can disable the other.

For LLDB 18. Test: TestOlderLLDBFaults/sanitizer_reports.
"""
from __future__ import annotations

from collections.abc import Iterator

import lldb

from . import thread_sanitizer, versions

_REPORTERS = ("_ZN6__asanL7AsanDieEv", "__tsan_on_report", "__ubsan_on_report")
# LLDB numbers its own breakpoints down from -1, and lists them nowhere in its API.
_OWN_IDS = range(-1, -100_000, -1)


def is_needed() -> bool:
    return not versions.is_at_least(19)


def places(module: lldb.SBModule) -> Iterator[lldb.SBAddress]:
    symbols = (module.FindSymbol(name, lldb.eSymbolTypeCode) for name in _REPORTERS)
    return (symbol.GetStartAddress() for symbol in symbols if symbol.IsValid())


def should_stop(frame: lldb.SBFrame) -> bool:
    target = frame.GetThread().GetProcess().GetTarget()
    for own in map(target.FindBreakpointByID, _OWN_IDS):
        if own.IsValid() and any(place.GetLoadAddress() == frame.GetPC() for place in own):
            own.SetEnabled(False)
            break
    return not thread_sanitizer.postpone_stop(frame.GetThread())
