"""Counts a run's passes through a place, so that another run can stop at the same one."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from .. import state
from ..control import rules

if TYPE_CHECKING:
    from ..operations.contract import CountAnswer

_NEVER = 10 ** 17


class Passes:
    def __init__(self, process: lldb.SBProcess, name: str, condition: str, stop_at: int) -> None:
        self._process, self._run = process, state.of_process(process)
        self._rule, self._last_stop = rules.Rule(name, condition, str(stop_at or _NEVER), ""), 0
        self.is_bound, self.problem = False, ""

    def on_hit(self, frame: lldb.SBFrame) -> bool:
        before = self._run.hit_counts.get(self._rule, 0)
        stop = rules.should_stop(frame, self._rule)
        if self._run.hit_counts.get(self._rule, 0) != before:
            self._last_stop = self._process.GetStopID()
        elif stop and self._run.problem:
            self.problem = self._run.problem.replace(", so it stopped here", "")
        return stop

    def count(self) -> CountAnswer:
        count = self._run.hit_counts.get(self._rule, 0)
        return {"count": count, "isNow": self._last_stop == self._process.GetStopID(), "isUnbound": not (count or self.is_bound)}
