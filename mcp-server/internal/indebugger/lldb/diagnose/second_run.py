"""Finds the moment of a second run that is most like the first run's stop.

Nothing counts how far the first run got, so each pass through that stop's address is compared with its snapshot.
"""
from __future__ import annotations

import contextlib
import itertools
import sys
from typing import TYPE_CHECKING

import lldb

from .. import stacks
from ..control import breakpoints, late_addresses, rows, verdicts
from ..errors import ExpressionError, isolated
from ..expressions import expressions
from ..failures import Refusal
from ..machine import procfs
from ..values.datatypes import REFERENCE
from ..values.memory import program_of
from ..values.values import Value
from . import snapshots
from .differences import Differences, Number
from .leftovers import Leftovers

if TYPE_CHECKING:
    from ..operations.contract import BeginSecondRunRequest, Likeness

_SHOWN = 3
_ANY_NUMBER = 1 << 30


class SecondRun:
    def __init__(self, thread: lldb.SBThread, request: BeginSecondRunRequest) -> None:
        """Take the thread that is at the start of main."""
        self._program, self.first = program_of(thread.GetProcess()), snapshots.load(request["snapshot"])
        self._subject, self._passes_path = request.get("subject"), request["passes"]
        base, build = snapshots.identity(self._program.target)
        if build != self.first.build:
            raise Refusal("the program has been rebuilt since this session began; call restart_debugging first")
        if base != self.first.base:
            raise Refusal("its addresses differ from the first run's, as this system does not let address randomisation be turned off "
                          "(in Docker, add --security-opt seccomp=unconfined); use add_watchpoint in a new run instead")
        self._image: procfs.Image | None = None
        with contextlib.suppress(OSError):
            self._image = procfs.Image(thread.GetProcess().GetProcessID())
        self._leftovers = Leftovers(self._program, self.first.unset)
        main = thread.GetFrameAtIndex(0)
        self._leftovers.note_call(main.GetFunction().GetStartAddress().GetLoadAddress(self._program.target), main.GetCFA())
        self._globals: dict[int, dict[str, Value]] = {}  # by thread, for the sake of thread-local ones
        # Those that last differed come first, so that most passes are ruled out by one variable.
        self._order = list(range(len(self.first.variables)))
        self._fewest = (_ANY_NUMBER, 0)  # the differences and doubts of the nearest pass
        self._has_passed = self._wants_ties = False
        self._passes = int(main.GetPC() == self.first.pcs[0])
        self.last_numbers: list[Number] | None = None  # those that differed at the last pass, if it had the same callers
        self._counted: set[int] = set()  # the threads whose pass a watchpoint has seen first

    def seek(self, owner: str, wants_ties: bool) -> None:
        """Stop at each pass that is nearer than any so far. With wants_ties, stop at each one with the same state."""
        target, self._wants_ties = self._program.target, wants_ties
        with breakpoints.unannounced(target):
            breakpoints.hide(late_addresses.create(target, self.first.pcs[0], self.first.modules[0]), owner, "same", self._on_hit)
            self._leftovers.follow_calls(owner, self.first.modules)

    def on_access(self, frame: lldb.SBFrame) -> bool:
        """A thread that a watchpoint stops at the address may not hit the breakpoint there."""
        if frame.GetPC() != self.first.pcs[0]:
            self._counted.discard(frame.GetThread().GetThreadID())
            return False
        self._counted.add(frame.GetThread().GetThreadID())
        self._passes += 1
        return self._on_pass(frame)

    def _on_hit(self, frame: lldb.SBFrame) -> bool:
        self._passes += frame.GetThread().GetThreadID() not in self._counted
        self._counted.discard(frame.GetThread().GetThreadID())
        verdicts.current(frame.GetThread()).offer = self
        return self._on_pass(frame)

    def allowance(self) -> int:
        return sys.maxsize

    def add(self, hits: int) -> None:
        """Take passes that a gate has skipped."""
        self._passes += hits
        if self._fewest[0] > 0:
            rows.append(self._passes_path, {})

    def _on_pass(self, frame: lldb.SBFrame) -> bool:
        self.last_numbers = None
        if self._other_caller(frame.GetThread()) is not None:
            return not self._has_passed
        differences = self._compare(frame.GetThread())
        self.last_numbers = differences.numbers
        if differences.count == 0 or self._fewest[0] > 0:
            rows.append(self._passes_path, {})
        return self._is_nearer(differences)

    def likeness(self, thread: lldb.SBThread) -> Likeness | None:
        """Take a stopped thread as the nearest pass, if it is that."""
        if thread.GetFrameAtIndex(0).GetPC() != self.first.pcs[0]:
            return None
        if self._image and self._fewest[0] > 0 and self._image.is_replaced(self.first.base):
            raise Refusal("the program starts itself again by an exec, which ends what is being recorded; "
                          "use add_watchpoint in a new run, once it has done so")
        had_passed, self._has_passed = self._has_passed, True
        if (caller := self._other_caller(thread)) is not None:
            return None if had_passed else caller
        known = len(self._leftovers.members)
        differences = self._compare(thread)
        if len(self._leftovers.members) > known:  # a copy of left-overs may have come before them
            differences = self._compare(thread)
        if not self._is_nearer(differences):
            return None
        self._fewest = (differences.count, differences.doubts)
        values = [each for _, found in sorted(differences.found.items()) for each in found]
        is_by_chance = 0 < differences.count == differences.by_chance
        return {"differences": differences.count, "doubts": differences.doubts, "values": values[:_SHOWN], "unset": differences.unset,
                "moved": differences.has_moved, "early": self._passes < self.first.fewest_passes,
                "subjectBytes": differences.subject_bytes, "byChance": is_by_chance,
                "subjectMoved": (is_by_chance or not values) and self._has_subject_moved(differences)}

    def _is_nearer(self, differences: Differences) -> bool:
        return (differences.count, differences.doubts) < self._fewest or (self._wants_ties and differences.count == 0)

    def _other_caller(self, thread: lldb.SBThread) -> Likeness | None:
        first = self.first
        for index, (pc, frame) in enumerate(itertools.zip_longest(first.pcs, snapshots.real_frames(thread))):
            if frame is None or pc is None:
                return {"differences": 1, "otherDepth": True}
            if frame.GetPC() != pc:
                return {"differences": 1, "callers": [first.places[index], snapshots.place_of(frame)]}
        is_cut = len(first.pcs) == snapshots.MOST_FRAMES
        return {"differences": 1, "otherDepth": True} if is_cut and thread.GetFrameAtIndex(0).GetCFA() != first.cfas[0] else None

    def _compare(self, thread: lldb.SBThread) -> Differences:
        """It gives up on a pass that has too many differences to be the nearest."""
        differences, limit = Differences(thread, self.first, self._leftovers, self._subject), max(self._fewest[0], 1)
        differences.doubts += self._passes < self.first.fewest_passes
        with self._program.unchanging():
            if self._subject:
                differences.add_subject(self._subject)
            for index in self._order.copy():
                if differences.count >= limit:
                    return differences
                value = self._value_of(self.first.variables[index], differences)
                if value is not None and differences.add(index, value):
                    self._order.remove(index)
                    self._order.insert(0, index)
        if differences.subject_bytes and differences.count == 1 and self._has_subject_moved(differences):
            differences.count, differences.doubts, differences.subject_bytes = 0, differences.doubts + 1, ""
        return differences

    def _value_of(self, variable: snapshots.Variable, differences: Differences) -> Value | None:
        if variable.frame != snapshots.GLOBALS:
            return differences.local(variable.frame, variable.name)
        thread = differences.thread
        if thread.GetThreadID() not in self._globals:
            self._globals[thread.GetThreadID()] = snapshots.globals_of(thread)
        return self._globals[thread.GetThreadID()].get(variable.name)

    def _has_subject_moved(self, differences: Differences) -> bool:
        """An expression that cannot be read here without running code is taken to name the same memory."""
        if not self._subject or self._subject["frame"] < 0:
            return False
        frame = next(itertools.islice(stacks.frames(differences.thread), self._subject["frame"], None), None)
        with contextlib.suppress(ExpressionError), isolated():
            if frame is not None:
                evaluator = expressions.evaluator_for(frame)
                with evaluator.runner.only_looking():
                    value = evaluator.value(evaluator.parse(self._subject["expression"]))
                return (value.pointee() if value.type.kind == REFERENCE else value).address not in (None, int(self._subject["address"], 16))
        return False
