"""Answers about the current stop as a whole."""
from __future__ import annotations

import lldb

from . import inspection
from .. import sources
from ..control import breakpoints, rules, watchpoints
from ..values import lldb_formatters
from ..workarounds import freshness


def _process(debugger: lldb.SBDebugger) -> lldb.SBProcess:
    return debugger.GetSelectedTarget().GetProcess()


def stop(debugger: lldb.SBDebugger, request: dict) -> dict:
    """All that a stop report shows of one frame."""
    thread = _process(debugger).GetThreadByID(request["thread"])
    if request.get("renew") and freshness.renew(thread.GetFrameAtIndex(0)):
        return {"renewed": True}
    frame = thread.GetFrameAtIndex(request["frame"])
    if request.get("onlyIfUsers") and not sources.is_user_frame(frame):
        return {"skipped": True}
    answer = inspection.OPERATIONS["variables"](debugger, {**request, "scope": "local"})
    entry = frame.GetLineEntry()
    answer.update(reached=breakpoints.reached(thread), access=watchpoints.access_at(thread), problems=rules.problems[:],
                  file=entry.GetFileSpec().fullpath or "", line=entry.GetLine(), pc=hex(frame.GetPC()),
                  binary=frame.GetModule().GetFileSpec().fullpath or "")
    rules.problems.clear()
    if request.get("expressions"):
        answer["watches"] = inspection.OPERATIONS["evaluate"](debugger, request)["values"]
    return answer


def moment(debugger: lldb.SBDebugger, _request: dict) -> dict:
    """Changes whenever the program resumes, and sooner than the adapter says so."""
    process = _process(debugger)
    lldb_formatters.forget_types(process)  # it is asked after each raw command, which may have added a formatter
    return {"moment": f"{process.GetUniqueID()} {process.GetStopID()} {process.GetState()}"}


def select(debugger: lldb.SBDebugger, request: dict) -> dict:
    """For lldb-dap, which runs a command in LLDB's selected frame whatever the request says."""
    process = _process(debugger)
    process.SetSelectedThreadByID(request["thread"])
    process.GetSelectedThread().SetSelectedFrame(request["frame"])
    return {}


OPERATIONS = {"stop": stop, "moment": moment, "select": select}
