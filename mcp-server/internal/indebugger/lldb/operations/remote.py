"""Starts a session with a gdb stub."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from .. import state
from ..control import arrival, landmarks, libraries, remote
from ..machine.registry import processor_of
from . import selection

if TYPE_CHECKING:
    from . import contract


def expect_stub(debugger: lldb.SBDebugger, _request: contract.Nothing) -> None:
    remote.expect(debugger)


def is_lost(debugger: lldb.SBDebugger) -> bool:
    link = state.of_target(debugger.GetSelectedTarget()).stub_link
    return link is not None and link.is_lost and selection.process(debugger).GetState() == lldb.eStateStopped


def connect(debugger: lldb.SBDebugger, request: contract.Stub) -> None:
    remote.connect(debugger.GetSelectedTarget(), request)


def arrive(debugger: lldb.SBDebugger, request: contract.ArriveRequest) -> contract.ArriveAnswer:
    process = selection.process(debugger)
    state.of_target(process.GetTarget()).is_remote = True
    libraries.use_sysroot(process.GetTarget())  # a launch.json entry may have connected
    processor_of(process.GetTarget()).describe_addresses(process)
    libraries.check(process.GetSelectedThread())
    may_run, stops = request.get("mayRun", False), request.get("stopAtMain", False)
    if not (may_run or process.GetStopID() == 1) or not arrival.is_held(process):
        return {"deaf": arrival.is_deaf(process)}
    if may_run and stops and arrival.is_before_main(process):
        landmarks.stop_at_main(process.GetTarget())
        stops = False
    return {"held": True, "runsOn": may_run and not stops, "deaf": arrival.is_deaf(process), "notes": arrival.notes(process)}
