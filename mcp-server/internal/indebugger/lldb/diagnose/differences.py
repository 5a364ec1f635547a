"""Compares a thread of the second run with the first run's snapshot, one variable at a time."""
from __future__ import annotations

import contextlib
import re
from typing import TYPE_CHECKING, NamedTuple

import lldb

from ..control import descriptions
from ..errors import ExpressionError
from ..values.datatypes import NUMBERS
from ..values.memory import program_of
from ..values.values import Value
from . import parts, snapshots
from .leftovers import Leftovers

if TYPE_CHECKING:
    from ..operations.contract import Difference, Subject

_NUMBER = re.compile(r"0x[0-9a-f]+|\d{10,}")
_MEMBER = re.compile(r"[.>](\w+)$")
_LOWEST_MOVABLE = 1 << 32
# Left-overs are this small in both runs only if the debugger's own calls left them.
_FLAG_LIMIT = 16
# A seed or a time is far above the flags, sizes and counts that tell of another path.
_LEAST_BY_CHANCE, _USUAL_BY_CHANCE = 1 << 12, 1 << 24


class Number(NamedTuple):
    """One that differs, with its variable in the second run, and its text and bytes in the first."""

    frame: str
    name: str
    root: Value
    path: str
    text: str
    data: bytes


def _looks_like_chance(difference: Difference, process_ids: list[int]) -> bool:
    try:
        sizes = [abs(float(text.partition(" ")[0])) for text in (difference["first"], difference["second"])]
    except ValueError:
        return False
    return sizes == process_ids or (min(sizes) >= _LEAST_BY_CHANCE and max(sizes) >= _USUAL_BY_CHANCE)


class Differences:
    """A doubt is a difference that runs which did the same can have: a moved address, left-overs, or the count of passes."""

    def __init__(self, thread: lldb.SBThread, first: snapshots.Snapshot, leftovers: Leftovers, subject: Subject | None) -> None:
        self.thread, self._first, self._leftovers, self._subject = thread, first, leftovers, subject
        self._program = program_of(thread.GetProcess())
        self._process_ids = [first.process_id, thread.GetProcess().GetProcessID()]
        self._cfas = [frame.GetCFA() for frame in snapshots.real_frames(thread)]
        self._frames = snapshots.user_frames(thread)
        self._locals: dict[str, dict[str, Value]] = {}
        self.found: dict[int, list[Difference]] = {}  # by the index of the variable
        self.numbers: list[Number] = []
        self.count = self.doubts = self.by_chance = 0
        self.has_moved = False
        self.unset: list[str] = []
        self.subject_bytes = ""  # set if they differ

    def local(self, frame: str, name: str) -> Value | None:
        if frame not in self._locals:
            self._locals[frame] = parts.locals_of(self._frames[frame]) if frame in self._frames else {}
        return self._locals[frame].get(name)

    def add_subject(self, subject: Subject) -> None:
        address, order = int(subject["address"], 16), self._program.byte_order
        try:
            data = self._program.read(address, subject["size"])
        except ExpressionError:
            if subject["bytes"]:  # or else it had been unmapped in the first run too
                self.count, self.subject_bytes = self.count + 1, "unreadable"
            return
        if not subject["bytes"]:
            self.count, self.subject_bytes = self.count + 1, data.hex()
            return
        first, mask = bytes.fromhex(subject["bytes"]), bytes.fromhex(subject["mask"])
        changed = [at for at in range(len(data)) if (first[at] ^ data[at]) & mask[at]]
        if not changed:
            return
        before, now = int.from_bytes(first, order), int.from_bytes(data, order)
        if len(data) == self._program.word_size and self._has_moved(before, now):
            self.doubts, self.has_moved = self.doubts + 1, True
        elif not self._are_flags(first, data) and all(self._leftovers.may_hold(address + at, 1, self._cfas) for at in changed):
            self._doubt(subject["expression"])
        else:
            self.count, self.subject_bytes = self.count + 1, data.hex()

    def add(self, index: int, value: Value) -> bool:
        """Return whether the variable differs."""
        variable = self._first.variables[index]
        for path, part in parts.parts_of(variable.name, value).items():
            text, digits = variable.parts.get(path, (part.text, part.data.hex()))
            if text == part.text and (part.kind in (parts.WORD, parts.ADDRESS) or digits == part.data.hex()):
                continue
            with contextlib.suppress(ExpressionError):
                if (difference := self._compare(variable.name, path, part, text, bytes.fromhex(digits))) is not None:
                    difference["function"] = variable.frame.partition(" ")[2]
                    self.found.setdefault(index, []).append(difference)
                    self.count += 1
                    self.by_chance += bool(part.route) and part.kind != parts.ADDRESS and _looks_like_chance(difference, self._process_ids)
                    self._note_number(variable, value, difference["name"], part, text, bytes.fromhex(digits))
        return index in self.found

    def _note_number(self, variable: snapshots.Variable, root: Value, path: str, part: parts.Part, text: str, data: bytes) -> None:
        if part.kind == parts.ARRAY:
            size = part.value.type.target.size
            data = data[int(path[path.rindex("[") + 1:-1]) * size:][:size]
        elif part.kind != parts.WORD or not (part.value.type.kind in NUMBERS or path.startswith("len(")):
            return
        self.numbers.append(Number(variable.frame, variable.name, root, path, text, data))

    def _compare(self, name: str, path: str, part: parts.Part, text: str, data: bytes) -> Difference | None:
        address, size, member = part.value.address, self._program.word_size, _MEMBER.search(path)
        if part.kind != parts.ARRAY and part.kind != parts.TEXT and self._is_subject(address, len(part.data)):
            return None
        if any(self._leftovers.may_hold(pointer, size, self._cfas) for pointer in part.route):
            self._doubt(name)
        elif part.kind in (parts.TEXT, parts.ARRAY):
            return self._compare_bytes(name, path, part, text, data)
        elif _NUMBER.fullmatch(text) and _NUMBER.fullmatch(part.text) and self._has_moved(int(text, 0), int(part.text, 0), part.kind):
            self.doubts, self.has_moved = self.doubts + 1, True
        elif address is not None and not self._are_flags(data, part.data) and self._leftovers.may_hold(address, part.value.type.size, self._cfas):
            self._doubt(name)
            if member:
                self._leftovers.members.add((member[1], text, part.text))
        elif member and (member[1], text, part.text) in self._leftovers.members:
            self._doubt(name)
        else:
            return {"name": path, "first": text, "second": part.text}
        return None

    def _compare_bytes(self, name: str, path: str, part: parts.Part, text: str, data: bytes) -> Difference | None:
        element, address = part.value.type.target, part.value.address
        size, is_text = element.size, part.kind == parts.TEXT
        # An array's length is a part of its own, and a string's is where its terminator is.
        for at in range(0, min(len(data), len(part.data)) + size * is_text, size):
            before, now = data[at:at + size], part.data[at:at + size]
            if before == now or (address is not None and self._is_subject(address + at, size)):
                continue
            if address is not None and self._leftovers.may_hold(address + at, size, self._cfas):
                self._doubt(name)
            elif is_text:
                return {"name": path, "first": text, "second": part.text}
            else:
                first, second = (descriptions.value_text(Value(self._program, element, None, each)) for each in (before, now))
                return {"name": f"{path}[{at // size}]", "first": first, "second": second}
        return None

    def _doubt(self, name: str) -> None:
        if name not in self.unset:
            self.unset.append(name)
            self.doubts += 1

    def _is_subject(self, address: int | None, size: int) -> bool:
        """Its difference is told once, under the name that the agent gave it."""
        if self._subject is None or address is None or not self.subject_bytes:
            return False
        return 0 <= address - int(self._subject["address"], 16) <= self._subject["size"] - size

    def _are_flags(self, first: bytes, second: bytes) -> bool:
        """A flag that was set to what its place held already looks as if it had not been set."""
        return not self._first.was_changed and all(
            each and int.from_bytes(each, self._program.byte_order) < _FLAG_LIMIT for each in (first, second))

    def _has_moved(self, first: int, second: int, kind: str = parts.WORD) -> bool:
        """Nothing in the executable moves. A number counts as an address if it is large, and leads somewhere."""
        target = self._program.target
        if max(first, second) >= 1 << 64 or any(target.ResolveLoadAddress(each).GetModule() == target.GetModuleAtIndex(0) for each in (first, second)):
            return False
        return (kind == parts.ADDRESS or min(first, second) >= _LOWEST_MOVABLE) and self._program.is_readable(second)
