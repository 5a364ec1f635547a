"""Tells a fatal signal from an exit code.

LLDB gives the signal's number as the exit status. Only its server's last packet differs: X for a signal, W for an exit.

Seen in LLDB 20 and 22. Test: TestWorkaroundsAreStillNeeded/fatal_signals.
"""
from __future__ import annotations

import re

import lldb

from .. import commands


def was_killed(process: lldb.SBProcess) -> bool:
    if process.GetExitStatus() <= 0:
        return False
    history = commands.run(process.GetTarget().GetDebugger(), "process plugin packet history")
    return f"{process.GetExitStatus():02x}" in re.findall(r"read packet: \$X([0-9a-f]{2})(?:;process:\w+)?#", history)
