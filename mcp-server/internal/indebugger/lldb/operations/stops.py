"""Answers about the current stop as a whole, and about the program's end."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from .. import sources, state
from ..builds import edits
from ..control import libraries, verdicts
from ..diagnose import crashes
from ..machine import signals
from ..values import lldb_formatters
from ..values.memory import program_of
from ..workarounds import fatal_signals, stale_frames
from . import inspection, selection

if TYPE_CHECKING:
    from . import contract


def stop(debugger: lldb.SBDebugger, request: contract.StopRequest) -> contract.StopAnswer:
    process = selection.process(debugger)
    thread = process.GetThreadByID(request["thread"])
    if request.get("renew") and stale_frames.renew(thread.GetFrameAtIndex(0)):
        return {"renewed": True}
    if request.get("onlyIfUsers") and not sources.is_user_frame(thread.GetFrameAtIndex(request["frame"])):
        return {"skipped": True}
    frame = selection.frame(debugger, request)
    entry, run, decided = frame.GetLineEntry(), state.of_process(process), verdicts.standing(thread)
    answer: contract.StopAnswer = {"file": entry.GetFileSpec().fullpath or "", "line": entry.GetLine(), "pc": hex(frame.GetPC())}
    answer["alone"] = process.GetNumThreads() == 1
    if stale := edits.staleness(program_of(process), frame):
        answer["stale"] = stale
    inspection.add_locals(answer, frame, request)
    if decided.access:
        answer["access"] = decided.access
    if run.problem:
        answer["problems"], run.problem = [run.problem], ""
    if note := libraries.note(thread):
        answer.setdefault("problems", []).append(note)
    if request.get("expressions"):
        answer["watches"] = inspection.evaluate(debugger, request)["values"]
    return answer


def crash(debugger: lldb.SBDebugger, request: contract.DiagnoseRequest) -> contract.Crash:
    return crashes.diagnose(selection.process(debugger), request["thread"], request.get("mayCall", False))


def killer(debugger: lldb.SBDebugger, _request: contract.Nothing) -> contract.KillerAnswer:
    process = selection.process(debugger)
    return {"signal": signals.name_of(process, process.GetExitStatus()) if fatal_signals.was_killed(process) else ""}


def moment(debugger: lldb.SBDebugger, _request: contract.Nothing) -> contract.MomentAnswer:
    process = selection.process(debugger)
    lldb_formatters.forget_types(process)  # it is asked after each raw command, which may have added a formatter
    # After a resume, the state changes only when the adapter takes the event, and the stop id only at the next stop.
    # Threads are invalid from the resume itself until after that stop, so this is read first.
    is_stopped = process.GetSelectedThread().IsValid()
    return {"moment": f"{process.GetUniqueID()} {process.GetStopID()} {is_stopped}"}


def select(debugger: lldb.SBDebugger, request: contract.Frame) -> contract.Nothing:
    """For lldb-dap, which runs a command in LLDB's selected frame whatever the request says."""
    process = selection.process(debugger)
    process.SetSelectedThreadByID(request["thread"])
    process.GetSelectedThread().SetSelectedFrame(request["frame"])
    return {}
