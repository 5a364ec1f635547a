"""Does in a new process what a shell does before it starts a program, and LLDB cannot."""
from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import lldb

from .. import state
from ..machine import system_calls
from ..machine.registry import processor_of
from ..workarounds import ignored_signals, interrupted_allocations
from . import breakpoints, landmarks

if TYPE_CHECKING:
    from ..operations.contract import Appending

_OWNER = breakpoints.LAUNCH_OWNER + " startup"
_AT_FDCWD = -100


def arrange(target: lldb.SBTarget, appending: list[Appending]) -> None:
    """Call it before each launch."""
    breakpoints.release(target, _OWNER, is_stopped=True)
    if sys.platform != "linux" or target.GetPlatform().GetName() != "host" or not processor_of(target).system_calls:
        return

    def set_up(frame: lldb.SBFrame) -> bool:
        with breakpoints.unannounced(target):
            start.SetEnabled(False)  # what the program ignores before an exec is its own choice
        state.of_process(frame.GetThread().GetProcess()).had_startup = True
        ignored_signals.reset(frame)
        for each in appending:
            _append(frame, each["path"], each["descriptors"])
        interrupted_allocations.reserve(frame.GetThread())  # while no timer runs
        return False

    with breakpoints.unannounced(target):
        start = breakpoints.create_scripted(target, EntryPoints)
        breakpoints.hide(start, _OWNER, None, set_up)


def _append(frame: lldb.SBFrame, path: str, descriptors: list[int]) -> None:
    opened = system_calls.call(frame, "openat", _AT_FDCWD, path.encode() + b"\0", os.O_WRONLY | os.O_APPEND)
    for descriptor in descriptors:
        system_calls.call(frame, "dup3", opened, descriptor, 0)
    system_calls.call(frame, "close", opened)


class EntryPoints(landmarks.ModuleSearch):
    """The start of the loader, which precedes the libraries' constructors, and that of a program with no loader."""

    def places(self, target: lldb.SBTarget, module: lldb.SBModule) -> Iterator[lldb.SBAddress]:
        file = module.GetFileSpec()
        if file == target.GetExecutable() or (file.GetFilename() or "").startswith(("ld-", "ld.so")):
            entry = module.GetObjectFileEntryPointAddress()
            # The second instruction, as the process is at the first already.
            for first in target.ReadInstructions(entry, 1):
                entry.OffsetAddress(first.GetByteSize())
                yield entry
