"""The operations that record a run's calls, lines or allocations. Their modules are imported at first use, as a launch does not need them."""
from __future__ import annotations

import gc
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

import lldb

from .. import sources, state
from ..control import breakpoints, gating, landmarks, rows
from ..machine.registry import processor_of
from ..paths import os_path
from ..stepping import runs
from ..values.memory import program_of
from . import selection

if TYPE_CHECKING:
    from . import contract


def find_functions(debugger: lldb.SBDebugger, request: contract.FindFunctionsRequest) -> contract.Nothing:
    from ..probes import functions, heap

    process = selection.stopped_process(debugger)
    finder = functions.Finder(program_of(process), request["purpose"])
    if request["purpose"] == "allocations":
        heap.find_allocators(finder)
        state.of_process(process).allocators = list(finder.found.values())
    else:
        gc.disable()  # it would go through the growing tables again and again
        try:
            finder.find(request["patterns"])
        finally:
            gc.enable()
    with open(os_path(request["file"]), "w", encoding="utf-8") as file:
        file.write(json.dumps(finder.result(), separators=(",", ":")))
    return {}


def map_probes(debugger: lldb.SBDebugger, request: contract.MapProbesRequest) -> contract.MapProbesAnswer:
    process = selection.stopped_process(debugger)
    run = state.of_process(process)
    run.target.gates = request.get("gates", "")
    if run.target.fork_listener and run.target.fork_listener.follows_child:
        return {"obstacle": "the session follows children"}
    if obstacle := gating.why_no_code(run, process):
        return {"obstacle": obstacle}
    from ..probes import areas

    runs.end(process, keep_hooks=False)  # whose breakpoints would be in the way
    gating.clear(process)
    return areas.prepare(process, request)


def set_probes(debugger: lldb.SBDebugger, request: contract.RecordingRequest) -> contract.Nothing:
    from ..probes.installation import Installation

    process = selection.stopped_process(debugger)
    run = state.of_process(process)
    assert run.probe_areas is not None
    with open(os_path(request["file"]), encoding="utf-8") as file:
        run.probes = Installation(process, request, json.load(file), run.probe_areas.memory)
    _note_libraries(process.GetTarget(), request)
    return {}


def set_slow_probes(debugger: lldb.SBDebugger, request: contract.RecordingRequest) -> contract.Nothing:
    from ..probes.slow import SlowRecording

    process = selection.stopped_process(debugger)
    with open(os_path(request["file"]), encoding="utf-8") as file:
        state.of_process(process).slow_probes = SlowRecording(process.GetTarget(), request["owner"], json.load(file))
    _note_libraries(process.GetTarget(), request)
    return {}


def stack_pointers(debugger: lldb.SBDebugger, _request: contract.Nothing) -> contract.StackPointersAnswer:
    process = selection.stopped_process(debugger)
    tops, processor = [thread.GetFrameAtIndex(0) for thread in process], processor_of(process.GetTarget())
    return {"threads": [[top.GetThread().GetThreadID(), processor.thread_descriptor(top) or 0, top.GetSP()] for top in tops]}


def _note_libraries(target: lldb.SBTarget, request: contract.RecordingRequest) -> None:
    known = state.of_target(target)
    known.probe_notes = ""  # the search begins with the modules that are there
    with breakpoints.unannounced(target):
        breakpoints.hide(breakpoints.create_scripted(target, LateLibraries), request["owner"], None)
    known.probe_notes = request["notes"]


class LateLibraries(landmarks.ModuleSearch):
    """It has no places. A search is the one thing that LLDB calls as each module loads."""

    def places(self, target: lldb.SBTarget, module: lldb.SBModule) -> Iterator[lldb.SBAddress]:
        notes, file = state.of_target(target).probe_notes, module.GetFileSpec()
        if notes and sources.is_user_binary(file, target):
            rows.append(notes, {"text": f"{file.GetFilename()} was loaded after the recording began, so its code is left out."})
        return iter(())
