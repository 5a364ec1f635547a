"""Follows a program that has gates armed, as no callback of ours may run for a long time.

It looks at the process's state in turns. To take one of its events would have LLDB act on that a second time.
"""
from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import lldb

from .. import failures
from ..control import gating, pausing
from ..machine import signals

if TYPE_CHECKING:
    from .keeper import Keeper

_TURN_SECONDS = 0.02
# No breakpoint's condition takes so long.
_SURELY_STOPPED_SECONDS = 0.5


class Watcher:
    def __init__(self, keeper: Keeper) -> None:
        self._keeper, self._process = keeper, keeper.process
        self._changes, self._is_on = lldb.SBListener("gates"), threading.Event()
        self._has_threads = self._is_over = False
        self._seen_stop = (0, 0.0)  # its id, and since when
        # After an exec or a restart, the last one's threads would keep its shared memory for good.
        earlier, keeper.run.target.gate_watcher = keeper.run.target.gate_watcher, self
        if earlier:
            earlier._is_over = True
            earlier._is_on.set()

    def begin(self) -> None:
        if self._is_on.is_set():
            return
        self._process.GetTarget().GetBroadcaster().AddListener(self._changes, lldb.SBTarget.eBroadcastBitBreakpointChanged)
        self._is_on.set()
        for work in () if self._has_threads else (self._listen, self._look):
            threading.Thread(target=self._repeat, args=(work,), daemon=True).start()
        self._has_threads = True

    def end(self) -> None:
        self._is_on.clear()
        self._process.GetTarget().GetBroadcaster().RemoveListener(self._changes)

    def _repeat(self, work: Callable[[], None]) -> None:
        while self._is_on.wait() and not self._is_over:
            try:
                work()
            except Exception as error:
                failures.record_bug(error)

    def _listen(self) -> None:
        """The person can change a breakpoint while the program runs."""
        event = lldb.SBEvent()
        if self._changes.WaitForEvent(1, event) and not self._keeper.is_hook(lldb.SBBreakpoint.GetBreakpointFromEvent(event).GetID()):
            self._keeper.close()

    def _look(self) -> None:
        before = self._keeper.passes()
        time.sleep(_TURN_SECONDS)
        if "codelldb" in sys.modules and self._is_on.is_set() and self._is_paused():  # no other adapter has a person
            gating.clear(self._process)
        if self._process.GetState() in (lldb.eStateExited, lldb.eStateDetached, lldb.eStateInvalid):
            self._is_over = True
            self._keeper.close()
        self._keeper.collect()
        pausing.note_passes(self._keeper.run, self._keeper.passes() - before)

    def _is_paused(self) -> bool:
        """LLDB runs no stop hook at a pause, and the extension tells of none but its Pause button's.

        The program also counts as stopped while a hit is decided.
        """
        process = self._process
        if process.GetState() != lldb.eStateStopped or not process.GetSelectedThread().IsValid():
            return False
        if self._seen_stop[0] != process.GetStopID(True):
            self._seen_stop = process.GetStopID(True), time.monotonic()
        if self._keeper.decided_stop == process.GetStopID():
            return False
        return time.monotonic() - self._seen_stop[1] > _SURELY_STOPPED_SECONDS or any(
            signals.name_of(process, signals.number_of(thread)) == "SIGSTOP" for thread in process)
