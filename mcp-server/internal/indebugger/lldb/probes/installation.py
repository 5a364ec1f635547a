"""Keeps the sidecar's probes in the program while it runs, and out of it at each stop.

It writes through /proc, as LLDB's server would take a request for each of thousands of patches.
"""
from __future__ import annotations

import bisect
import contextlib
import os
import threading
from typing import TYPE_CHECKING

import lldb

from .. import state
from ..control import breakpoints, passed_signals, rows, stop_hook, verdicts
from ..failures import Refusal
from ..gates.contexts import Live
from ..machine import linux, signals, stub
from ..machine.gate_maker import Registers
from .evacuation import Evacuation

if TYPE_CHECKING:
    from ..operations.contract import Probes, RecordingRequest

# The door outlasts the recording's owner, as it is what takes the probes out of a running program.
OWNER = "probes"
_OVERLAP = "A breakpoint was set in code that had a probe, which ended the recording: what came after that is missing."


class Installation:
    def __init__(self, process: lldb.SBProcess, request: RecordingRequest, probes: Probes, memory: int) -> None:
        """`memory` is the process's open file, which reads as empty after an exec."""
        self.process, self.owner, self.probes, self._notes, self._memory = process, request["owner"], probes, request["notes"], memory
        self._patches = sorted((each["address"], each["end"], bytes.fromhex(each["old"]), bytes.fromhex(each["new"])) for each in probes["patches"])
        self._starts = [each[0] for each in self._patches]
        self.evacuation = Evacuation(process, probes)
        self.is_wanted, self.is_applied, self._lock = True, False, threading.RLock()
        if not self._has_own_code():
            raise Refusal("the program's code is not that of its file, which may have been rebuilt")
        for each in probes["writes"]:
            os.pwrite(memory, bytes.fromhex(each["new"]), each["address"])
        for routines in probes["routines"]:
            self.break_at(routines["door"], self._on_door)
        stop_hook.install(process.GetTarget())
        threading.Thread(target=self._listen, daemon=True).start()

    def break_at(self, address: int, action: breakpoints.Action) -> None:
        target = self.process.GetTarget()
        with breakpoints.unannounced(target):
            breakpoints.hide(target.BreakpointCreateByAddress(address), OWNER, None, action)

    def set_word(self, address: int, number: int) -> None:
        with contextlib.suppress(OSError):  # the program has ended
            os.pwrite(self._memory, (number % (1 << 64)).to_bytes(8, "little"), address)

    def covers(self, start: int, end: int) -> bool:
        index = bisect.bisect_left(self._starts, end) - 1
        return index >= 0 and start < self._patches[index][1]

    def _read(self, address: int, size: int) -> bytes:
        try:
            return os.pread(self._memory, size, address)
        except OSError:  # its library has been unloaded
            return b""

    def _has_own_code(self) -> bool:
        return all(self._read(address, len(old)) == old for address, _, old, _ in self._patches)

    def _crowding(self) -> list[int]:
        return [address for address in breakpoints.addresses(self.process.GetTarget()) if self.covers(address, address + 1)]

    def apply(self) -> None:
        """Just before a resume."""
        if not self.is_wanted or self.is_applied:
            return
        if self._crowding() or not self._has_own_code():
            self._give_up()
            return
        self.evacuation.enter_all(self._enter)  # first, as LLDB reads the code to unwind
        for address, _, _, new in self._patches:
            os.pwrite(self._memory, new, address)
        self.is_applied = True
        self.set_word(self.probes["isClosedAt"], False)
        self.evacuation.forget()

    def _enter(self, registers: Registers) -> None:
        pc = registers["pc"]
        if not self.evacuation.put_back(registers) and self.covers(pc, pc + 1):
            self.evacuation.enter_copy(registers, pc)

    def lift(self) -> None:
        """Every thread must be stopped."""
        with self._lock:
            if not self.is_applied:
                return
            self.rescue()
            thread, self.is_applied = self.process.GetThreadAtIndex(0), False
            newer = [address for address in self._crowding() if stub.take_trap(thread, address)]
            for address, _, old, new in self._patches:
                if self._read(address, len(new)) == new:
                    os.pwrite(self._memory, old, address)
            for address in newer:
                stub.put_trap(thread, address)
            self.evacuation.take_all_out()  # last, as LLDB keeps the code that it reads to unwind

    def end(self) -> None:
        """The program may be running. Its next probe then goes to the door."""
        self.is_wanted = False
        self.set_word(self.probes["isClosedAt"], True)

    def _give_up(self) -> None:
        rows.append(self._notes, {"text": _OVERLAP})
        self.end()

    def _listen(self) -> None:
        """The person can set a breakpoint while the program runs, and a moved instruction would pass it by."""
        changes, event, broadcaster = lldb.SBListener("probes"), lldb.SBEvent(), self.process.GetTarget().GetBroadcaster()
        broadcaster.AddListener(changes, lldb.SBTarget.eBroadcastBitBreakpointChanged)
        while self.is_wanted and self._read(self.probes["isClosedAt"], 1):
            if changes.WaitForEvent(1, event) and self.is_applied:
                self.set_word(self.probes["isClosedAt"], True)
        broadcaster.RemoveListener(changes)

    def _on_door(self, frame: lldb.SBFrame) -> bool:
        verdicts.current(frame.GetThread()).is_at_door = True
        if self.is_wanted and self._crowding():
            self._give_up()
        if self.is_wanted:
            self.set_word(self.probes["isClosedAt"], False)
        else:
            self.lift()
        return False

    def rescue(self) -> None:
        """At a stop: send on each thread that has entered the midst of a patch, whose bytes all trap."""
        stop = state.of_stop(self.process)
        for thread in self.process if self.is_applied else ():
            number = signals.number_of(thread)
            name = number and thread.GetThreadID() not in stop.stray and signals.name_of(self.process, number)
            if name not in ("SIGTRAP", "SIGILL") or not isinstance(signals.origin(thread, number), linux.Fault):
                continue
            entered = Live(thread)["pc"] - (name == "SIGTRAP")
            if self.covers(entered, entered + 1) and self.evacuation.enter_copy(Live(thread), entered):
                passed_signals.withhold(thread)
