"""The operations that find the loop of a busy program. A launch does not need what they import."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from .. import state
from . import selection

if TYPE_CHECKING:
    from . import contract


def find_busy(debugger: lldb.SBDebugger, request: contract.BusyThread) -> contract.BusyThread:
    from ..diagnose import loops

    return {"thread": loops.busy_thread(selection.stopped_process(debugger), request["thread"])}


def watch_returns(debugger: lldb.SBDebugger, request: contract.WatchReturnsRequest) -> contract.Nothing:
    from ..diagnose import loops

    thread = selection.thread(debugger, request["thread"])
    state.of_process(thread.GetProcess()).return_watch = loops.ReturnWatch(thread, request["owner"])
    return {}


def is_starved(debugger: lldb.SBDebugger, _request: contract.Nothing) -> contract.IsStarvedAnswer:
    watch = state.of_process(selection.process(debugger)).return_watch
    return {"starved": bool(watch and watch.is_starved())}


def find_loop(debugger: lldb.SBDebugger, _request: contract.Nothing) -> contract.FindLoopAnswer:
    process = selection.stopped_process(debugger)
    run = state.of_process(process)
    watch, run.return_watch = run.return_watch, None
    if watch and watch.is_spoilt():
        return {"tryAgain": True}
    loop = state.of_stop(process).loop = watch.loop() if watch else None
    return {"loop": loop} if loop else {}
