"""Where LLDB and CodeLLDB call in at a hit. Each callback says whether to stop."""
from __future__ import annotations

from collections.abc import Callable

import lldb

from .. import failures, state
from ..workarounds import stale_frames
from . import breakpoints, logpoints, pausing, rules, verdicts, watchpoints


def hit(at: str = "", when: str = "", count: str = "", log: str = "") -> bool:
    """The condition of a CodeLLDB breakpoint. The editor stores such conditions, so the arguments' names must stay."""
    frame, rule = lldb.frame, rules.Rule(at, when, count, log)

    def decide() -> bool:
        # CodeLLDB never stops at a logpoint.
        return pausing.after_hit(frame, rules.should_stop(stale_frames.current(frame), rule), can_stop=not log)

    return guarded(frame.GetThread(), decide, can_stop=not log)


def on_hit(frame: lldb.SBFrame, location: lldb.SBBreakpointLocation, _session: object) -> bool:
    """The callback of hidden breakpoints, and of lldb-dap's."""
    def decide() -> bool:
        return pausing.after_hit(frame, breakpoints.should_stop(stale_frames.current(frame), location.GetBreakpoint().GetID()))

    return guarded(frame.GetThread(), decide)


def on_watch(frame: lldb.SBFrame, watchpoint: lldb.SBWatchpoint, _session: object) -> bool:
    return guarded(frame.GetThread(), lambda: pausing.after_hit(frame, watchpoints.should_stop(frame, watchpoint.GetID())))


def guarded(thread: lldb.SBThread, decide: Callable[[], bool], can_stop: bool = True) -> bool:
    """At a bug of ours, stop and have the report say why: passing would hide the hit. Where that cannot be, log it."""
    try:
        with failures.recording_isolated_bugs():
            return decide()
    except Exception as error:
        cause = f"a bug in debugger-mcp, not in the program ({failures.record_bug(error)}); its log has the traceback"
    run = state.of_process(thread.GetProcess())
    if can_stop:
        run.problem = f"It stopped here because of {cause}"
        verdicts.current(thread).stopped_for_bug = True
    else:
        logpoints.write(run.target.log_path, f"<{cause}>")
    return can_stop
