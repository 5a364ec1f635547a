"""Starts a session with a gdb stub."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from .. import state
from ..control import arrival, landmarks, remote
from . import selection

if TYPE_CHECKING:
    from . import contract


def connect(debugger: lldb.SBDebugger, request: contract.Stub) -> None:
    remote.connect(debugger.GetSelectedTarget(), request)


def arrive(debugger: lldb.SBDebugger, request: contract.ArriveRequest) -> contract.ArriveAnswer:
    process = selection.process(debugger)
    state.of_target(process.GetTarget()).is_remote = True
    held, stops = arrival.is_held(process), request.get("stopAtMain", False)
    if held and stops and arrival.is_before_main(process):
        landmarks.stop_at_main(process.GetTarget())
        stops = False
    return {"held": held, "runsOn": held and not stops, "notes": arrival.notes(process)}
