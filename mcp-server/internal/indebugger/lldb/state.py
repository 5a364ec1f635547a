"""All that the script remembers between calls, grouped by how long it lasts.

A target outlives its processes: it is set up before the first exists, and VS Code's Restart starts another in it.
State is made on first use, as a condition may run in a session that no sidecar prepared.
"""
from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import lldb

    from .values.memory import Program


class TargetState:
    """What holds for every run of one program."""

    def __init__(self, target: lldb.SBTarget) -> None:
        self.target = target


class ProcessState:
    """What holds for one run."""

    def __init__(self, target: TargetState) -> None:
        self.target = target
        self.program: Program | None = None


class State:
    """The root. Callbacks and operations run on different threads, and a lock held over a call of LLDB's could deadlock."""

    def __init__(self) -> None:
        self._targets: list[TargetState] = []
        self._processes: dict[int, ProcessState] = {}

    def of_target(self, target: lldb.SBTarget) -> TargetState:
        for known in self._targets:
            if known.target == target:
                return known
        self._targets.append(TargetState(target))
        return self.of_target(target)  # if two threads have each added one, both take the first

    def of_process(self, process: lldb.SBProcess) -> ProcessState:
        number = process.GetUniqueID()
        known = self._processes.get(number)
        if known is None:
            known = self._processes.setdefault(number, ProcessState(self.of_target(process.GetTarget())))
            for earlier, other in list(self._processes.items()):
                if earlier < number and other.target is known.target:
                    self._processes.pop(earlier, None)
        return known


_root = State()
of_target, of_process = _root.of_target, _root.of_process
