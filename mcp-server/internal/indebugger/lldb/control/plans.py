"""How far LLDB's own step of a thread has come. Only its listing of the thread's plans tells."""
from __future__ import annotations

import re

import lldb

from .. import commands


def _plans(thread: lldb.SBThread, options: str = "") -> str:
    return commands.run_in_thread(thread, f"thread plan list {options} {thread.GetIndexID()}")


def active(thread: lldb.SBThread) -> list[str]:
    """The first is the one that every thread has."""
    return re.findall(r"Element \d+: (.*)", _plans(thread, "--internal").split("Completed plan")[0].split("Discarded plan")[0])


def has_ended(thread: lldb.SBThread) -> bool:
    return "Completed plan" in _plans(thread)


def is_under_way(thread: lldb.SBThread) -> bool:
    plans = _plans(thread)
    return "Completed plan" not in plans and "Element 1:" in plans.split("Discarded plan")[0]


def was_dropped(thread: lldb.SBThread) -> bool:
    """Whether LLDB has given the step up at this stop, without ending it."""
    kept, _, discarded = _plans(thread).partition("Discarded plan")
    return "Stepping" in discarded and "Element 1:" not in kept


def is_leaving_breakpoint(thread: lldb.SBThread) -> bool:
    """Whether LLDB has yet to run the instruction under a breakpoint that the thread has met."""
    return any("past breakpoint site" in line and line.endswith(f" {thread.GetFrameAtIndex(0).GetPC():#x}") for line in active(thread))


def abandon(thread: lldb.SBThread) -> None:
    """LLDB would keep an interrupted step, and stop at its end in the middle of some later move."""
    commands.run_in_thread(thread, "thread plan discard 1")
