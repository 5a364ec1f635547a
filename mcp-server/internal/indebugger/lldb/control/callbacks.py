"""Where LLDB and CodeLLDB call in at a hit. Each callback says whether to stop."""
from __future__ import annotations

import lldb

from ..workarounds import dropped_steps, repeated_hits, stale_frames
from . import breakpoints, pausing, rules, stop_hook, verdicts, watchpoints
from .guarding import guarded


def hit(at: str = "", when: str = "", count: str = "", log: str = "") -> bool:
    """The condition of a CodeLLDB breakpoint. The editor stores such conditions, so the arguments' names must stay."""
    frame, rule = lldb.frame, rules.Rule(at, when, count, log)

    def decide(current: lldb.SBFrame) -> bool:
        verdicts.current(current.GetThread()).ruled.add(rule)
        return rules.should_stop(current, rule)

    return guarded(frame.GetThread(), lambda: _decide(frame, decide))


def on_hit(frame: lldb.SBFrame, location: lldb.SBBreakpointLocation, _session: object) -> bool:
    """The callback of hidden breakpoints, and of lldb-dap's."""
    return guarded(frame.GetThread(), lambda: _decide(frame, lambda current: breakpoints.should_stop(current, location.GetBreakpoint().GetID())))


def _decide(frame: lldb.SBFrame, action: breakpoints.Action) -> bool:
    frame = stale_frames.current(frame)
    thread = frame.GetThread()
    repeated_hits.note_hit(thread)
    stop = pausing.after_hit(frame, action(frame) or dropped_steps.ends_here(thread))
    stop_hook.watch_signals(thread.GetProcess())
    return stop


def on_watch(frame: lldb.SBFrame, watchpoint: lldb.SBWatchpoint, _session: object) -> bool:
    return guarded(frame.GetThread(), lambda: pausing.after_hit(frame, watchpoints.should_stop(frame, watchpoint.GetID())))
