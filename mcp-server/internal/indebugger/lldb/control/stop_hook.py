"""Passes over the stops of our launches that are not worth a report."""
from __future__ import annotations

import lldb

from ..diagnose import sanitizers
from .. import commands
from ..machine import signals

_hooked: list[lldb.SBTarget] = []


class StopHook:
    """LLDB asks it about each thread that has a reason to stop, and resumes on False."""

    def __init__(self, _target: lldb.SBTarget, _arguments: lldb.SBStructuredData, _session: dict) -> None:
        self._signals = signals.Expected()

    def handle_stop(self, context: lldb.SBExecutionContext, _output: lldb.SBStream) -> bool:
        thread = context.GetThread()
        if thread.GetStopReason() not in (lldb.eStopReasonSignal, lldb.eStopReasonInstrumentation):
            return True
        stopped = [other for other in context.GetProcess() if other.GetStopReason() not in (lldb.eStopReasonNone, lldb.eStopReasonInvalid)]
        if thread.GetStopReason() == lldb.eStopReasonSignal:
            return not self._signals.admit(stopped)
        return not (len(stopped) == 1 and sanitizers.stop_at_race_instead(thread))


def install(target: lldb.SBTarget) -> None:
    if target not in _hooked:  # a restart keeps the target
        _hooked.append(target)
        commands.run(target.GetDebugger(), f"target stop-hook add --script-class {__name__}.StopHook")
