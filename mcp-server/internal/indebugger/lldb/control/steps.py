"""How far a thread's step has come. Only LLDB's listing of its thread plans tells."""
from __future__ import annotations

import lldb

from .. import commands


def _plans(thread: lldb.SBThread) -> str:
    return commands.run_in_thread(thread, f"thread plan list {thread.GetIndexID()}")


def has_ended(thread: lldb.SBThread) -> bool:
    return "Completed plan" in _plans(thread)


def is_under_way(thread: lldb.SBThread) -> bool:
    plans = _plans(thread)
    return "Completed plan" not in plans and "Element 1:" in plans.split("Discarded plan")[0]


def abandon(thread: lldb.SBThread) -> None:
    """LLDB would keep an interrupted step, and stop at its end in the middle of some later move."""
    commands.run_in_thread(thread, "thread plan discard 1")
