"""What our callbacks said of each thread's last hit. LLDB keeps no record of that."""
from __future__ import annotations

import enum
from collections.abc import Hashable
from typing import TYPE_CHECKING, TypeVar

import lldb

from .. import state

if TYPE_CHECKING:
    from ..operations.contract import Access, Landmark
    from .breakpoints import Action
    from .rules import Rule

_Key = TypeVar("_Key")


class Repeat(enum.Enum):
    """Why a hit belongs to a pass that has been counted."""

    AFTER_HANDLER = enum.auto()  # a signal's handler has returned to the breakpoint
    LATER_PART = enum.auto()  # of its line


class Verdicts:
    """Those of one thread at one stop. True is "stop", and False is "pass"."""

    def __init__(self, stop_id: int) -> None:
        self.stop_id = stop_id
        self.rules: dict[Rule, bool] = {}
        # The adapter's own breakpoints that have run a rule: by id, or by the rule where CodeLLDB gives no id.
        self.ruled: set[int | Rule] = set()
        self.deciding = 0  # LLDB's id of the breakpoint whose action is running
        # These two are by LLDB's id.
        self.hidden: dict[int, bool] = {}
        self.watchpoints: dict[int, bool] = {}
        # The hidden breakpoint and the access that said to stop.
        self.reached: Landmark | None = None
        self.access: Access | None = None
        self.ended_step = False
        self.repeat: Repeat | None = None
        self.stopped_for_pause = False
        self.stopped_for_bug = False
        # What the breakpoint that is being decided is for, if a gate could stand in for it; then those of all that have passed.
        self.offer: Hashable | None = None
        self.offers: list[tuple[Hashable, Action]] = []
        self.may_be_gated = self.is_at_door = False
        # Set for a thread that was taken out of a gate: the address of the breakpoints that stop it, or 0.
        self.placed_at: int | None = None

    def any_passed(self) -> bool:
        return not all([*self.rules.values(), *self.hidden.values(), *self.watchpoints.values()])


def current(thread: lldb.SBThread) -> Verdicts:
    """Return the thread's verdicts at this stop, to add to."""
    process = thread.GetProcess()
    by_thread, thread_id, stop_id = state.of_process(process).verdicts_by_thread, thread.GetThreadID(), process.GetStopID()
    if thread_id not in by_thread or by_thread[thread_id].stop_id != stop_id:
        by_thread[thread_id] = Verdicts(stop_id)
    return by_thread[thread_id]


def are_fresh(thread: lldb.SBThread) -> bool:
    """Whether a callback has run for the thread at this stop."""
    process = thread.GetProcess()
    last = state.of_process(process).verdicts_by_thread.get(thread.GetThreadID())
    return bool(last and last.stop_id == process.GetStopID())


def standing(thread: lldb.SBThread) -> Verdicts:
    """Return the verdicts that apply to the thread now, to read.

    One that was held while another moved still stands at an earlier stop's hit, but that cannot stop the program again.
    """
    process = thread.GetProcess()
    last, stop_id = state.of_process(process).verdicts_by_thread.get(thread.GetThreadID()), process.GetStopID()
    if last and last.stop_id == stop_id:
        return last
    passes = Verdicts(stop_id)
    if last:
        passes.rules, passes.hidden, passes.watchpoints = _passes(last.rules), _passes(last.hidden), _passes(last.watchpoints)
    return passes


def _passes(verdicts: dict[_Key, bool]) -> dict[_Key, bool]:
    return {key: stop for key, stop in verdicts.items() if not stop}
