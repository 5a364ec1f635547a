"""Pauses the program without LLDB's own halt, which fails while breakpoints are being decided.

That halt waits 20 s for an interrupt that LLDB has dropped, or decides the breakpoint on the wrong thread, which aborts
CodeLLDB. So a program that keeps reaching our breakpoints is stopped at the next, and any other gets an interrupt that does not wait.
"""
from __future__ import annotations

import collections
import functools
import time
from typing import Any, Callable

import lldb

from . import breakpoints, rules

# Hits are frequent if this many were passed over within this time.
_FREQUENT_HITS, _FREQUENT_SECONDS = 5, 2.0
# A sidecar that has gone cannot call its pause off.
_WISH_SECONDS = 2.0
OWNER = "pause"

_recent: collections.deque[float] = collections.deque(maxlen=_FREQUENT_HITS)
_wished_until = 0.0


def heeding(decide: Callable[..., bool]) -> Callable[..., bool]:
    """Make a callback stop the program, after its own work, when a pause is wished for."""
    @functools.wraps(decide)
    def callback(*given: Any, **named: Any) -> bool:
        global _wished_until
        stop, now = decide(*given, **named), time.monotonic()
        if not stop:
            _recent.append(now)
        if now < _wished_until and named.get("log"):
            _shadow_logpoint(lldb.frame)
        elif now < _wished_until:
            rules.verdicts_now((given[0] if given else lldb.frame).GetThread())[OWNER] = stop = True
            _wished_until = 0.0
        return stop
    return callback


def _shadow_logpoint(frame: lldb.SBFrame) -> None:
    """CodeLLDB never stops at a logpoint, so a breakpoint of ours heeds the wish at the next pass."""
    target = frame.GetThread().GetProcess().GetTarget()
    with breakpoints.unannounced(target):
        breakpoints.keep(target.BreakpointCreateByAddress(frame.GetPC()), OWNER, "", lambda _frame: False)


def _hits_are_frequent() -> bool:
    return len(_recent) == _FREQUENT_HITS and time.monotonic() - _recent[0] < _FREQUENT_SECONDS


def pause(debugger: lldb.SBDebugger, request: dict) -> dict:
    """The sidecar asks again, with insist, until the program has stopped."""
    global _wished_until
    _wished_until = time.monotonic() + _WISH_SECONDS
    if request.get("insist") or not _hits_are_frequent():
        debugger.GetSelectedTarget().GetProcess().SendAsyncInterrupt()
    return {}


def call_off(debugger: lldb.SBDebugger, request: dict) -> dict:
    global _wished_until
    _wished_until = 0.0
    return breakpoints.release(debugger, {**request, "owner": OWNER})


def frequent_hits(_debugger: lldb.SBDebugger, _request: dict) -> dict:
    return {"frequent": _hits_are_frequent()}


OPERATIONS = {"pause": pause, "callOffPause": call_off, "frequentHits": frequent_hits}
