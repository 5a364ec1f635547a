"""Keeps a bug of ours in a callback from hiding a hit."""
from __future__ import annotations

from collections.abc import Callable

import lldb

from .. import failures, state
from . import logpoints, verdicts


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
