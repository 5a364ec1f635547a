"""The operations that record a trace, or a second run.

The modules of second runs are imported at first use, as a launch does not need them.
"""
from __future__ import annotations

import os
from typing import TYPE_CHECKING

import lldb

from .. import sources, state
from ..control import breakpoints, descriptions, watchpoints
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
    target, omitted = debugger.GetSelectedTarget(), 0
    if request["snapshot"]:
        from ..diagnose import snapshots

        if not system_of(target).repeats_addresses:
            raise Refusal("Windows gives each run's stack and heap other addresses; use add_watchpoint after restart_debugging instead")
        omitted = snapshots.save(selection.thread(debugger, request["thread"]), request["snapshot"])
    info = target.GetLaunchInfo()
    return {
        "program": target.GetExecutable().fullpath or "", "sourceMap": sources.source_map(target),
        "dir": os.path.abspath(info.GetWorkingDirectory() or "."),  # with none, it has the adapter's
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


def count_passes(debugger: lldb.SBDebugger, request: contract.CountPassesRequest) -> contract.CountAnswer:
    from ..diagnose.passes import Passes

    process = selection.stopped_process(debugger)
    run, target, is_first = state.of_process(process), process.GetTarget(), state.of_process(process).passes is None
    passes = run.passes = run.passes or Passes(process, "past", request["condition"], request["stopAt"])
    with breakpoints.unannounced(target):
        counted = breakpoints.hide(breakpoints.create(target, request["place"]), request["owner"], "until", passes.on_hit)
    frame = process.GetSelectedThread().GetFrameAtIndex(0)
    if is_first and counted.FindLocationByAddress(frame.GetPC()).IsValid():  # main begins there
        passes.on_hit(frame)
    passes.is_bound = passes.is_bound or counted.GetNumLocations() > 0
    if passes.problem:
        raise Refusal(passes.problem)
    return passes.count()


def count_so_far(debugger: lldb.SBDebugger, _request: contract.Nothing) -> contract.CountAnswer:
    run = state.of_process(selection.stopped_process(debugger))
    counter = run.history or run.passes
    return counter.count() if counter else {"count": 0}


def describe_subject(debugger: lldb.SBDebugger, request: contract.DescribeSubjectRequest) -> contract.DescribeSubjectAnswer:
    from ..diagnose import writes

    frame = selection.frame(debugger, request)
    watched = watchpoints.watchable(frame, request["expression"])
    return {"subject": writes.subject_of(frame, request["expression"], watched), "text": descriptions.value_text(watched.value)}


def record_writes(debugger: lldb.SBDebugger, request: contract.RecordWritesRequest) -> contract.RecordWritesAnswer:
    from ..diagnose import writes
    from ..diagnose.history import History

    process, subject = selection.stopped_process(debugger), request["subject"]
    run = state.of_process(process)
    history = run.history = run.history or History(process, request)
    history.arm(request["owner"])
    return {"bytes": "" if subject.get("home") else writes.watched_bytes(process, int(subject["address"], 16), subject["size"]),
            "count": history.count()["count"]}


def render_bytes(debugger: lldb.SBDebugger, request: contract.RenderBytesRequest) -> contract.RenderBytesAnswer:
    from ..diagnose import writes

    present = watchpoints.watchable(selection.frame(debugger, request), request["expression"]).value
    return {"texts": [writes.past_text(present, bytes.fromhex(data)) for data in request["bytes"]]}
