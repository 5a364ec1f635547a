"""The operations that record a trace, or a second run.

The modules of second runs are imported at first use, as a launch does not need them.
"""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from .. import state
from ..control import descriptions, watchpoints
from ..control.traces import Trace
from ..errors import ExpressionError, InternalError
from ..expressions import expressions
from ..failures import Refusal
from ..machine.registry import system_of
from ..values.memory import program_of
from . import selection

if TYPE_CHECKING:
    from ..diagnose.second_run import SecondRun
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
    return Trace(request).start(debugger.GetSelectedTarget())


def describe_run(debugger: lldb.SBDebugger, request: contract.DescribeRunRequest) -> contract.DescribeRunAnswer:
    from ..diagnose import snapshots

    target = debugger.GetSelectedTarget()
    if not system_of(target).repeats_addresses:
        raise Refusal("Windows gives each run's stack and heap other addresses; use add_watchpoint after restart_debugging instead")
    info, omitted = target.GetLaunchInfo(), snapshots.save(selection.thread(debugger, request["thread"]), request["snapshot"])
    return {
        "program": target.GetExecutable().fullpath or "", "dir": info.GetWorkingDirectory() or "",
        "args": [info.GetArgumentAtIndex(index) for index in range(info.GetNumArguments())],
        "env": [*target.GetEnvironment().GetEntries(), *info.GetEnvironment().GetEntries()],
        "libraries": [module.GetFileSpec().fullpath or "" for module in target.modules[1:]],
        "omitted": omitted, "changed": program_of(target.GetProcess()).was_changed,
        "hadStartup": state.of_process(target.GetProcess()).had_startup,
    }


def begin_second_run(debugger: lldb.SBDebugger, request: contract.BeginSecondRunRequest) -> contract.Nothing:
    from ..diagnose.second_run import SecondRun

    thread = selection.thread(debugger, request["thread"])
    state.of_process(thread.GetProcess()).second_run = SecondRun(thread, request)
    return {}


def _second_run(debugger: lldb.SBDebugger) -> SecondRun:
    begun = state.of_process(selection.stopped_process(debugger)).second_run
    if begun is None:
        raise Refusal("it is now another process")
    return begun


def seek_stop(debugger: lldb.SBDebugger, request: contract.SeekStopRequest) -> contract.Nothing:
    _second_run(debugger).seek(request["owner"], request["ties"])
    return {}


def compare_stop(debugger: lldb.SBDebugger, _request: contract.Nothing) -> contract.CompareStopAnswer:
    second_run = _second_run(debugger)
    nearer = [likeness for thread in selection.process(debugger) if (likeness := second_run.likeness(thread))]
    return {"nearer": nearer[-1]} if nearer else {}


def describe_subject(debugger: lldb.SBDebugger, request: contract.DescribeSubjectRequest) -> contract.DescribeSubjectAnswer:
    from ..diagnose import writes

    frame = selection.frame(debugger, request)
    watched = watchpoints.watchable(frame, request["expression"])
    return {"subject": writes.subject_of(frame, request["expression"], watched), "text": descriptions.value_text(watched.value)}


def record_writes(debugger: lldb.SBDebugger, request: contract.RecordWritesRequest) -> contract.RecordWritesAnswer:
    from ..diagnose import writes

    target, recorder = debugger.GetSelectedTarget(), writes.Recorder(request)
    watchpoints.start(target, recorder)
    return {"bytes": "" if request["subject"].get("home") else writes.watched_bytes(target.GetProcess(), recorder.address, recorder.size)}


def render_bytes(debugger: lldb.SBDebugger, request: contract.RenderBytesRequest) -> contract.RenderBytesAnswer:
    from ..diagnose import writes

    present = watchpoints.watchable(selection.frame(debugger, request), request["expression"]).value
    return {"texts": [writes.past_text(present, bytes.fromhex(data)) for data in request["bytes"]]}
