"""Recognises the trap of a breakpoint that was removed just after a thread met it.

LLDB no longer knows the breakpoint, and so reports a SIGTRAP, as if the program had crashed.

Seen in CodeLLDB 1.11.8 (LLDB 20). No test: it is a race.
"""
from __future__ import annotations

import lldb

from ..machine import linux, signals
from ..machine.registry import processor_of


def caused_signal(thread: lldb.SBThread) -> bool:
    process, number = thread.GetProcess(), signals.number_of(thread)
    if signals.name_of(process, number) != "SIGTRAP":
        return False
    origin = signals.origin(thread, number)
    return isinstance(origin, linux.Fault) and processor_of(process.GetTarget()).trap_is_gone(thread.GetFrameAtIndex(0), origin.code)
