"""The operations that record a trace, or the writes of a second run."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from ..control import descriptions, watchpoints
from ..control.traces import Trace
from ..diagnose import second_run
from ..errors import ExpressionError, InternalError
from ..expressions import expressions
from ..failures import Refusal
from . import selection

if TYPE_CHECKING:
    from . import contract


def trace(debugger: lldb.SBDebugger, request: contract.TraceRequest) -> contract.TraceAnswer:
    conditions = [request["condition"], request["stopWhen"], *(place["when"] for place in request["places"])]
    for text in filter(None, request["expressions"] + conditions):
        try:
            expressions.check(text)
        except InternalError:
            raise
        except ExpressionError as error:
            raise Refusal(f"{text}: {error}") from None
    return {"lines": Trace(request).start(debugger.GetSelectedTarget())}


def describe_run(debugger: lldb.SBDebugger, request: contract.DescribeRunRequest) -> contract.DescribeRunAnswer:
    target, frame = debugger.GetSelectedTarget(), selection.frame(debugger, request)
    watched, info = watchpoints.watchable(frame, request["expression"]), target.GetLaunchInfo()
    goal = second_run.goal_of(watched, frame.GetThread(), selection.thread(debugger, request["stopped"]))
    return {
        "goal": goal, "bytes": second_run.watched_bytes(target.GetProcess(), goal), "text": descriptions.value_text(watched.value),
        "program": target.GetExecutable().fullpath or "", "dir": info.GetWorkingDirectory() or "",
        "args": [info.GetArgumentAtIndex(index) for index in range(info.GetNumArguments())],
        "env": [*target.GetEnvironment().GetEntries(), *info.GetEnvironment().GetEntries()],
    }


def record_writes(debugger: lldb.SBDebugger, request: contract.RecordWritesRequest) -> contract.RecordWritesAnswer:
    target, frame, goal = debugger.GetSelectedTarget(), selection.frame(debugger, request), request["goal"]
    recorder = second_run.Recorder(request)
    recorder.start(target)
    arrived = recorder.has_arrived(frame)
    return {"bytes": "" if goal.get("home") else second_run.watched_bytes(target.GetProcess(), goal), "arrived": arrived}


def likeness(debugger: lldb.SBDebugger, request: contract.LikenessRequest) -> contract.LikenessAnswer:
    """In the second run, at a stop that is not the recorder's: a signal, or a pause."""
    return {"likeness": max((second_run.likeness(thread, request["goal"]) for thread in selection.stopped_process(debugger)), default=0)}


def render_bytes(debugger: lldb.SBDebugger, request: contract.RenderBytesRequest) -> contract.RenderBytesAnswer:
    present = watchpoints.watchable(selection.frame(debugger, request), request["expression"]).value
    return {"texts": [second_run.past_text(present, bytes.fromhex(data)) for data in request["bytes"]]}
