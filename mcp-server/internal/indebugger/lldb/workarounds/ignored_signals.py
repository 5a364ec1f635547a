"""Starts the program with no signal ignored, as a terminal would.

lldb-server ignores SIGPIPE, and whatever started it may ignore others. The program inherits that, as
LLDB only clears the signal mask. No setting changes it, so the program itself must undo it.

Seen in LLDB 20 and 22. Test: TestWorkaroundsAreStillNeeded/ignored_signals.
"""
from __future__ import annotations

import lldb

from ..machine import procfs, system_calls

_SIGNALS = 64
_DEFAULT_ACTION = bytes(32)  # the kernel's struct sigaction, with SIG_DFL


def reset(frame: lldb.SBFrame) -> None:
    """Before any of the program's code has run."""
    ignored = procfs.signal_masks(frame.GetThread().GetProcess().GetProcessID()).ignored
    for bit in range(_SIGNALS):
        if ignored >> bit & 1:
            system_calls.call(frame, "rt_sigaction", bit + 1, _DEFAULT_ACTION, 0, _SIGNALS // 8)
