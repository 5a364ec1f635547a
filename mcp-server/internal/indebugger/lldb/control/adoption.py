"""Takes over a process that the sidecar's supervisor holds before its first instruction.

It waits in a system call that is not its own, and begins once it has its registers back.
"""
from __future__ import annotations

import time
from typing import TYPE_CHECKING, NamedTuple

import lldb

from .. import state
from ..failures import Refusal
from . import breakpoints

if TYPE_CHECKING:
    from ..operations.contract import HeldProcess

_RESUME_SECONDS = 10.0


class Waiting(NamedTuple):
    held: HeldProcess
    trap: lldb.SBBreakpoint  # on its system call


def adopt(target: lldb.SBTarget, held: HeldProcess) -> None:
    """Leave it stopped at its start, for an adapter that resumes it."""
    _restore(_attach(target, held).GetSelectedThread(), held)


def adopt_waiting(target: lldb.SBTarget, held: HeldProcess) -> None:
    """Leave it running, but still in its wait. CodeLLDB would report any other state as a stop, or as a failure."""
    process = _attach(target, held)
    with breakpoints.unannounced(target):
        trap = target.BreakpointCreateByAddress(int(held["waitsAt"], 16))
        trap.SetEnabled(False)
    state.of_process(process).waiting = Waiting(held, trap)
    process.Continue()
    deadline = time.monotonic() + _RESUME_SECONDS
    while process.GetState() == lldb.eStateStopped and time.monotonic() < deadline:  # until the adapter has taken the event
        time.sleep(0.001)


def let_begin(target: lldb.SBTarget) -> None:
    """Enabling the breakpoint interrupts the wait, so the process makes its system call again, and meets it."""
    if waiting := state.of_process(target.GetProcess()).waiting:
        with breakpoints.unannounced(target):
            waiting.trap.SetEnabled(True)


def end_wait(process: lldb.SBProcess) -> bool:
    """At any stop: if it is at that breakpoint, give the process its registers, and say so.

    A callback would miss it. LLDB resumes before it records a new breakpoint, and takes a hit that comes between for a SIGTRAP.
    """
    run, target = state.of_process(process), process.GetTarget()
    if not run.waiting or not run.waiting.trap.IsEnabled():
        return False
    (held, trap), thread = run.waiting, process.GetThreadAtIndex(0)
    if thread.GetFrameAtIndex(0).GetPC() != int(held["waitsAt"], 16):
        return False
    run.waiting = None
    with breakpoints.unannounced(target):
        target.BreakpointDelete(trap.GetID())
    _restore(thread, held)
    return True


def _attach(target: lldb.SBTarget, held: HeldProcess) -> lldb.SBProcess:
    if target.GetProcess().IsValid():  # the person chose Restart, and the pid may be a stranger's by now
        raise Refusal("the agent's command started this program, so only the agent can restart it")
    error = lldb.SBError()
    process = target.Attach(lldb.SBAttachInfo(held["pid"]), error)
    if error.Fail():
        raise Refusal(f"cannot attach to process {held['pid']}: {error.GetCString()}")
    state.of_target(target).is_adopted = True
    return process


def _restore(thread: lldb.SBThread, held: HeldProcess) -> None:
    error = lldb.SBError()
    for name, value in held["registers"].items():
        if not thread.GetFrameAtIndex(0).FindRegister(name).SetValueFromCString(value, error):
            raise Refusal(f"cannot restore the register {name}: {error.GetCString()}")
