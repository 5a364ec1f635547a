"""Replaces frames that LLDB has kept from an earlier hit.

A stackTrace request that arrives while the program runs, as VS Code's late ones do, can make LLDB
keep the frames of a hit that did not stop, and show them as those of the next hit or stop.
So can the request for a pause: the first after a launch gets the loader's frames.

Seen in CodeLLDB 1.11.8 (LLDB 20), mostly in the editor, where it is a race. The scenario hang-busy has that pause.
"""
from __future__ import annotations

import sys

import lldb

from ..machine import raw


def renew(frame: lldb.SBFrame) -> bool:
    """Drop the thread's frames if its top one is not where the thread is, and say whether it did."""
    pc = raw.register(frame, "pc")
    if pc is None or pc == frame.GetPC():
        return False
    if not frame.GetThread().GetProcess().GetTarget().ResolveLoadAddress(pc).GetSection().IsValid():
        return False
    # Setting the pc to what it is already is the one call that has LLDB unwind again.
    return frame.SetPC(pc)


def renew_all(process: lldb.SBProcess) -> None:
    """After a pause."""
    if "codelldb" in sys.modules:
        for thread in process:
            renew(thread.GetFrameAtIndex(0))


def current(frame: lldb.SBFrame) -> lldb.SBFrame:
    """Return the top frame that a breakpoint's callback should have been given."""
    if "codelldb" not in sys.modules:  # no other adapter runs the script in the editor
        return frame
    thread = frame.GetThread()
    return thread.GetFrameAtIndex(0) if renew(frame) else frame
