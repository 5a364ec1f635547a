"""Takes over a process that the sidecar's supervisor holds before its first instruction.

It waits in a system call that is not its own, and begins once it has its registers back.
"""
from __future__ import annotations

import time
from typing import TYPE_CHECKING

import lldb

from .. import state
from ..failures import Refusal
from . import breakpoints

if TYPE_CHECKING:
    from ..operations.contract import HeldProcess

_OWNER = "adoption"
_RESUME_SECONDS = 10.0


def adopt(target: lldb.SBTarget, held: HeldProcess) -> None:
    """Leave it stopped at its start, for an adapter that resumes it."""
    _restore(_attach(target, held).GetSelectedThread(), held)


def adopt_waiting(target: lldb.SBTarget, held: HeldProcess) -> None:
    """Leave it running, but still in its wait. CodeLLDB would report any other state as a stop, or as a failure."""
    def begin(frame: lldb.SBFrame) -> bool:
        gate.SetEnabled(False)
        _restore(frame.GetThread(), held)
        return False

    process = _attach(target, held)
    with breakpoints.unannounced(target):
        gate = breakpoints.hide(target.BreakpointCreateByAddress(int(held["waitsAt"], 16)), breakpoints.LAUNCH_OWNER, None, begin)
        breakpoints.suspend(target, [gate.GetID()], _OWNER)
    process.Continue()
    deadline = time.monotonic() + _RESUME_SECONDS
    while process.GetState() == lldb.eStateStopped and time.monotonic() < deadline:  # until the adapter has taken the event
        time.sleep(0.001)


def let_begin(target: lldb.SBTarget) -> None:
    """Enabling the breakpoint interrupts the wait, so the process makes its system call again, and hits it."""
    breakpoints.release(target, _OWNER, is_stopped=False)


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
