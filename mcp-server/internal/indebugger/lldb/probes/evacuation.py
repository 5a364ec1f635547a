"""Takes threads out of probes, so that a stop shows the program's own code, and puts them back."""
from __future__ import annotations

import bisect
import enum
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import lldb

from ..gates import contexts
from ..gates.contexts import Live
from ..machine import signals
from ..machine.gate_maker import Registers
from ..machine.registry import gate_maker_of
from ..values.memory import program_of

if TYPE_CHECKING:
    from ..operations.contract import Probes

_WORD = 8


class _Kind(enum.IntEnum):
    """As internal/probes/copy.go numbers them."""

    MOVED = 0
    CALLING = 1  # a moved call has pushed its return address
    HEAD = 2
    LATE_HEAD = 3  # of a probe that belongs to the instruction before its origin
    TAIL = 4


class Place(NamedTuple):
    origin: int  # in the program's own code
    resume: int  # where it goes on, with the program's registers, so that each probe records once
    depth: int = 0
    is_saved: bool = False


class Evacuation:
    def __init__(self, process: lldb.SBProcess, probes: Probes) -> None:
        self._process, self._probes = process, probes
        self._addresses, self._origins, self._kinds = (probes["points"][column::3] for column in range(3))
        self._jumps = dict(zip(probes["jumps"][::2], probes["jumps"][1::2]))
        self._ranges = [range(each["address"], each["address"] + len(each["new"]) // 2) for each in probes["writes"]
                        if any(each["address"] == routines["start"] for routines in probes["routines"])]
        self._taken_out: dict[int, Place] = {}  # by the stack pointer, which no two threads or handlers share

    def find(self, registers: Registers) -> Place | None:
        pc = registers["pc"]
        if pc in self._jumps:
            return Place(self._jumps[pc], pc)
        if not any(pc in each for each in self._ranges):
            return None
        for routines in self._probes["routines"]:
            if routines["start"] <= pc < routines["end"]:
                pc = registers[self._probes["link"]] - (pc not in (routines["done"], routines["notice"]))
        index = bisect.bisect_right(self._addresses, pc) - 1
        start, origin, kind = self._addresses[index], self._origins[index], self._kinds[index]
        if kind <= _Kind.CALLING:
            return Place(origin, self._addresses[index - kind], kind * _WORD)
        step = next(each for each in reversed(self._probes["tail" if kind == _Kind.TAIL else "head"]) if each["offset"] <= pc - start)
        return Place(origin, self._addresses[index + 1] if kind == _Kind.TAIL else start, step["depth"], step["isSaved"])

    def _restore(self, registers: Registers, place: Place) -> None:
        stack, read = registers["sp"], program_of(self._process).word
        for index, name in enumerate(self._probes["saved"] if place.is_saved else ()):
            registers[name] = read(stack + _WORD * index)
        if place.depth:
            registers["sp"] = stack + place.depth
        registers["pc"] = place.origin

    def take_out(self, registers: Registers) -> bool:
        place = self.find(registers)
        if place:
            self._restore(registers, place)
            self._taken_out[registers["sp"]] = place
        return place is not None

    def leave_for_watchpoint(self, thread: lldb.SBThread) -> bool | None:
        """Return whether the access was the program's and not a probe's own, or None for a thread that is in none."""
        place = self.find(Live(thread))
        if place is not None and not place.depth:
            self.take_out(Live(thread))
        return None if place is None else not place.depth

    def return_from_watchpoint(self, thread: lldb.SBThread) -> None:
        self.put_back(Live(thread))

    def _threads(self) -> Iterator[tuple[Live, Iterable[Registers]]]:
        """Each comes with what its signal handlers will return to. Those are found lazily, as LLDB cannot unwind a probe."""
        maker = gate_maker_of(self._process.GetTarget()) if signals.with_handlers(self._process) else None
        for thread in self._process:
            yield Live(thread), contexts.interrupted_in(thread, maker) if maker else ()

    def take_all_out(self) -> None:
        for live, interrupted in self._threads():
            self.take_out(live)
            for saved in interrupted:
                if self.take_out(saved):
                    live["pc"] = live["pc"]  # so that LLDB unwinds again

    def enter_all(self, enter: Callable[[Registers], None]) -> None:
        for live, interrupted in self._threads():
            for registers in [*interrupted, live]:
                enter(registers)

    def put_back(self, registers: Registers) -> bool:
        """Return whether it had been taken out, and has not moved since."""
        place = self._taken_out.pop(registers["sp"], None) if self._taken_out else None
        if place is None or place.origin != registers["pc"]:
            return False
        registers["pc"] = place.resume
        return True

    def enter_copy(self, registers: Registers, address: int) -> bool:
        """Go on from where an instruction has been moved to."""
        for copy, origin, kind in zip(self._addresses, self._origins, self._kinds) if address in self._origins else ():
            if origin == address and kind in (_Kind.MOVED, _Kind.HEAD):
                registers["pc"] = copy
                return True
        return False

    def forget(self) -> None:
        self._taken_out.clear()
