"""Where LLDB and CodeLLDB call in at a hit. Each callback says whether to stop."""
from __future__ import annotations

import lldb

from .. import state
from ..workarounds import dropped_steps, nested_callbacks, repeated_hits, stale_frames
from . import breakpoints, gating, passed_signals, pausing, rules, stop_hook, verdicts, watchpoints
from .guarding import guarded


def hit(at: str = "", when: str = "", count: str = "", log: str = "") -> bool:
    """The condition of a CodeLLDB breakpoint. The editor stores such conditions, so the arguments' names must stay."""
    frame, rule = lldb.frame, rules.Rule(at, when, count, log)

    def decide(current: lldb.SBFrame) -> bool:
        verdicts.current(current.GetThread()).ruled.add(rule)
        return rules.should_stop(current, rule)

    return guarded(frame.GetThread(), lambda: _decide(frame, decide))


def on_hit(frame: lldb.SBFrame, location: lldb.SBBreakpointLocation, session: dict[str, object]) -> bool:
    """The callback of hidden breakpoints, and of lldb-dap's."""
    number, known = location.GetBreakpoint().GetID(), len(session)
    stop = guarded(frame.GetThread(), lambda: _decide(frame, lambda current: breakpoints.should_stop(current, number)))
    if len(session) != known:
        nested_callbacks.share_names(session)
    return stop


def _decide(frame: lldb.SBFrame, action: breakpoints.Action) -> bool:
    frame = stale_frames.current(frame)
    thread = frame.GetThread()
    process = thread.GetProcess()
    passed_signals.review_withholding(process)
    gating.before_hit(thread)
    repeated_hits.note_hit(thread)
    stop = action(frame) or dropped_steps.ends_here(thread)
    if not verdicts.current(thread).is_at_door:
        stop = pausing.after_hit(frame, stop)
    if not gating.after_hit(frame, action, stop):
        stop_hook.watch_signals(process)
    elif state.of_process(process).watched_signals and not breakpoints.addresses(process.GetTarget()) & {
            each.GetFrameAtIndex(0).GetPC() for each in process}:
        passed_signals.stop_watching(process)
    return stop


def on_pause(debugger: lldb.SBDebugger) -> None:
    """The extension calls this at the person's Pause, before VS Code reads the stack."""
    gating.clear(debugger.GetSelectedTarget().GetProcess())


def on_watch(frame: lldb.SBFrame, watchpoint: lldb.SBWatchpoint, _session: object) -> bool:
    thread = frame.GetThread()

    def decide() -> bool:
        is_own = gating.before_access(thread)
        top = thread.GetFrameAtIndex(0)
        verdicts.current(thread).watchpoints[watchpoint.GetID()] = False
        stop = is_own and pausing.after_hit(top, watchpoints.should_stop(top, watchpoint.GetID()))
        gating.after_access(top, stop)
        return stop

    return guarded(thread, decide)
