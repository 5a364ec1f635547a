"""Does the work of probes by breakpoints, where the program can have none. It writes the same records, to a file."""
from __future__ import annotations

import functools
import itertools
import re
import struct
from typing import TYPE_CHECKING

import lldb

from .. import stacks
from ..control import breakpoints, rows, verdicts
from ..machine import raw
from ..machine.registry import processor_of
from ..stepping.places import Nowhere

if TYPE_CHECKING:
    from ..operations.contract import Piece, RecordedValue, SlowProbes

_WORD = 8


class Sites:
    """One hidden breakpoint, with a handler for each of its places."""

    def __init__(self, target: lldb.SBTarget, owner: str) -> None:
        self._target, self.is_wanted = target, True
        self._handlers: dict[int, list[breakpoints.Action]] = {}
        with breakpoints.unannounced(target):
            self._breakpoint = breakpoints.hide(breakpoints.create_scripted(target, Nowhere), owner, None, self._on_hit)

    def add(self, handlers: list[tuple[int, breakpoints.Action]]) -> None:
        """A handler says whether it wants the next hit too."""
        with breakpoints.unannounced(self._target):
            for address, handler in handlers:
                if address not in self._handlers:
                    self._breakpoint.AddLocation(self._target.ResolveLoadAddress(address))
                elif not self._handlers[address]:
                    self._breakpoint.FindLocationByAddress(address).SetEnabled(True)
                self._handlers.setdefault(address, []).append(handler)

    def _on_hit(self, frame: lldb.SBFrame) -> bool:
        address = frame.GetPC()
        handlers, hit = self._handlers.get(address, []), verdicts.current(frame.GetThread())
        for handler in handlers.copy() if self.is_wanted and hit.repeat is not verdicts.Repeat.AFTER_HANDLER else ():
            if not handler(frame):
                handlers.remove(handler)
        if not handlers or not self.is_wanted:
            with breakpoints.unannounced(self._target):
                (self._breakpoint.FindLocationByAddress(address) if self.is_wanted else self._breakpoint).SetEnabled(False)
        return False


class SlowRecording:
    def __init__(self, target: lldb.SBTarget, owner: str, probes: SlowProbes) -> None:
        self._target, self._probes, self.owner = target, probes, owner
        self.sites, self._entered = Sites(target, owner), set[int]()
        self._starts = {function["ranges"][0] for function in probes["functions"]}
        self._first_lines = [0, *itertools.accumulate(map(len, probes.get("lines", ())))]
        # The rest of a function gets its breakpoints once it is entered, or is found to be running.
        running = {frame.GetSymbol().GetStartAddress().GetLoadAddress(target) for thread in target.GetProcess() for frame in stacks.frames(thread)}
        on_entry = self._on_first_line if "lines" in probes else self._on_entry
        self.sites.add([(function["site"], functools.partial(on_entry, index)) for index, function in enumerate(probes["functions"])])
        for index, function in enumerate(probes["functions"]):
            if function["ranges"][0] in running:
                self._enter(index)
        for thread in target.GetProcess() if "lines" in probes else ():  # LLDB steps past the breakpoint that a thread stands at
            frame = thread.GetFrameAtIndex(0)
            for number, address in enumerate(itertools.chain(*probes["lines"])):
                if address == frame.GetPC():
                    self._on_line(number, frame)

    def _enter(self, index: int) -> None:
        if index in self._entered:
            return
        self._entered.add(index)
        function = self._probes["functions"][index]
        if "lines" in self._probes:
            numbered = enumerate(self._probes["lines"][index], self._first_lines[index])
            self.sites.add([(address, functools.partial(self._on_line, number)) for number, address in numbered])
        elif "role" not in function:
            self.sites.add([(address, functools.partial(self._on_exit, index, is_jump)) for address, is_jump in self._exits_of(index).items()])

    def _exits_of(self, index: int) -> dict[int, bool]:
        """By their addresses: whether it is a jump to code that is not recorded, and so has no result."""
        ranges, exits = self._probes["functions"][index]["ranges"], {}
        for each in instructions_in(self._target, ranges):
            mnemonic, operand = each.GetMnemonic(self._target) or "", each.GetOperands(self._target) or ""
            target = int(operand, 16) if mnemonic in ("jmp", "b") and re.fullmatch(r"0x\w+", operand) else None
            is_jump = target is not None and target not in self._starts and not any(start <= target < end for start, end in zip(ranges[::2], ranges[1::2]))
            if is_jump or mnemonic.startswith("ret"):
                exits[each.GetAddress().GetLoadAddress(self._target)] = is_jump
        return exits

    def _on_first_line(self, index: int, frame: lldb.SBFrame) -> bool:
        self._enter(index)
        if self._probes["lines"][index][:1] == [frame.GetPC()]:
            self._on_line(self._first_lines[index], frame)
        return False

    def _on_line(self, number: int, frame: lldb.SBFrame) -> bool:
        self._append(frame, [number, frame.GetThread().GetThreadID(), 0], [])
        return False

    def _on_entry(self, index: int, frame: lldb.SBFrame) -> bool:
        function, is_first = self._probes["functions"][index], index not in self._entered
        self._enter(index)
        self._append(frame, [2 * index, frame.GetThread().GetThreadID(), frame.GetCFA(), stacks.caller(frame).GetPC()], function.get("arguments", []))
        if is_first and "role" not in function and (is_jump := self._exits_of(index).get(frame.GetPC())) is not None:
            self._on_exit(index, is_jump, frame)  # its handler has come too late for this hit
        return True

    def _on_exit(self, index: int, is_jump: bool, frame: lldb.SBFrame) -> bool:
        function, pushed = self._probes["functions"][index], processor_of(self._target).pushed_by_call
        cfa = frame.GetCFA() if pushed is None else frame.GetSP() + pushed
        self._append(frame, [2 * index + 1, frame.GetThread().GetThreadID(), cfa + is_jump], [function["result"]] if "result" in function else [])
        return True

    def _append(self, frame: lldb.SBFrame, words: list[int], values: list[RecordedValue]) -> None:
        rows.append_bytes(self._probes["log"], struct.pack(f"<{len(words)}Q", *words) + b"".join(self._bytes_of(frame, value) for value in values))

    def _bytes_of(self, frame: lldb.SBFrame, value: RecordedValue) -> bytes:
        layout, process = self._probes["layouts"][value["layout"]], frame.GetThread().GetProcess()
        data = bytearray(layout["size"])
        for piece in value.get("pieces", ()):
            _put(data, piece.get("at", 0), _read_piece(frame, piece))
        for copy in layout.get("copies", ()):
            pointer = int.from_bytes(data[copy["from"]:copy["from"] + _WORD], "little")
            content = raw.read(process, pointer + copy.get("offset", 0), copy["size"])
            _put(data, copy["at"], len(content).to_bytes(_WORD, "little") + content)
        return bytes(data[:layout["size"]])


def _put(data: bytearray, at: int, part: bytes) -> None:
    data[at:at + len(part)] = part


def _read_piece(frame: lldb.SBFrame, piece: Piece) -> bytes:
    name = piece["register"]
    number = frame.GetCFA() if name == "cfa" else int.from_bytes(raw.register_bytes(frame, name)[:_WORD], "little")
    number = (number + piece.get("offset", 0)) % (1 << 64)
    if piece.get("inMemory"):
        return raw.read(frame.GetThread().GetProcess(), number, piece["size"])
    return (number & 1 if piece.get("isBit") else number).to_bytes(_WORD, "little")[:piece["size"]]


def instructions_in(target: lldb.SBTarget, ranges: list[int]) -> list[lldb.SBInstruction]:
    places = [(target.ResolveLoadAddress(start), end - start) for start, end in zip(ranges[::2], ranges[1::2])]
    return [each for place, size in places for each in target.GetInstructions(place, target.ReadMemory(place, size, lldb.SBError()) or b"")]
