"""Keeps a bug of ours in a callback from hiding a hit."""
from __future__ import annotations

from collections.abc import Callable

import lldb

from .. import failures, state
from . import verdicts


def guarded(thread: lldb.SBThread, decide: Callable[[], bool]) -> bool:
    """At a bug of ours, stop and have the report say why: passing would hide the hit."""
    try:
        with failures.recording_isolated_bugs():
            return decide()
    except Exception as error:
        cause = f"a bug in debugger-mcp, not in the program ({failures.record_bug(error)}); its log has the traceback"
    state.of_process(thread.GetProcess()).problem = f"It stopped here because of {cause}"
    verdicts.current(thread).stopped_for_bug = True
    return True
