"""Finds the writes to some memory by running the program a second time.

Addresses repeat because the debugger turns randomisation off. Nothing counts how far the first
run got, so the second looks for the same state instead, by a fingerprint.
"""
from __future__ import annotations

import zlib
from typing import TYPE_CHECKING

import lldb

from .. import stacks
from ..control import breakpoints, descriptions, rows, watchpoints
from ..errors import ExpressionError
from ..failures import Refusal
from ..sources import is_user_frame
from ..values.datatypes import ARRAY, POINTER, REFERENCE, Type
from ..values.memory import program_of
from ..values.scopes import Scope
from ..values.values import Value

if TYPE_CHECKING:
    from ..operations.contract import Goal, RecordWritesRequest, WriteRow

_FINGERPRINTED_FRAMES = 32
_FINGERPRINTED_GLOBALS = 200
_FRAMES_WITH_LOCALS = 4
_CALLERS = 4


def watched_bytes(process: lldb.SBProcess, goal: Goal) -> str:
    """In hexadecimal, or empty if the memory cannot be read."""
    try:
        return program_of(process).read(int(goal["address"], 16), goal["size"]).hex()
    except ExpressionError:
        return ""


def _checksum(parts: object) -> int:
    return zlib.crc32(repr(parts).encode())


def _stack_checksum(thread: lldb.SBThread, goal: Goal) -> int:
    places = [(frame.GetPC(), frame.GetCFA()) for frame in stacks.frames(thread, _FINGERPRINTED_FRAMES)]
    return _checksum((places, watched_bytes(thread.GetProcess(), goal)))


def _locals_checksum(thread: lldb.SBThread, _goal: Goal) -> int:
    users = [frame for frame in stacks.frames(thread, _FINGERPRINTED_FRAMES) if is_user_frame(frame)]
    return _checksum([descriptions.locals_text(frame) for frame in users[:_FRAMES_WITH_LOCALS]])


def _globals_checksum(thread: lldb.SBThread, _goal: Goal) -> int:
    variables = Scope(stacks.first_user_frame(thread)).globals()[:_FINGERPRINTED_GLOBALS]
    return _checksum(sorted((name, descriptions.value_text(value)) for name, value in variables))


# From the cheapest; each counts only if those before it match.
_FINGERPRINT = (_stack_checksum, _locals_checksum, _globals_checksum)


def likeness(thread: lldb.SBThread, goal: Goal) -> int:
    """Count the leading parts of the goal's fingerprint that match the thread's."""
    for level, (part, wanted) in enumerate(zip(_FINGERPRINT, goal["fingerprint"])):
        if part(thread, goal) != wanted:
            return level
    return len(_FINGERPRINT)


def _load_address(target: lldb.SBTarget) -> str:
    return hex(target.GetModuleAtIndex(0).GetObjectFileHeaderAddress().GetLoadAddress(target))


def _build_id(target: lldb.SBTarget) -> str:
    return target.GetModuleAtIndex(0).GetUUIDString() or ""


def goal_of(watched: watchpoints.Watchable, named_in: lldb.SBThread, stopped: lldb.SBThread) -> Goal:
    """In the first run: what to watch, and how to know this stop again."""
    target = stopped.GetProcess().GetTarget()
    goal: Goal = {"address": hex(watched.address), "size": watched.size, "pc": hex(stopped.GetFrameAtIndex(0).GetPC()),
                  "base": _load_address(target), "build": _build_id(target), "fingerprint": []}
    home = stacks.frame_holding(named_in, watched.address)
    if home:
        goal["home"] = [hex(home.GetCFA()), stacks.activation_of(home).function]
    goal["fingerprint"] = [part(stopped, goal) for part in _FINGERPRINT]
    return goal


class Recorder(watchpoints.Watch):
    """In the second run: records each write, and stops where the first run is."""

    def __init__(self, request: RecordWritesRequest) -> None:
        goal, home = request["goal"], request["goal"].get("home")
        super().__init__(request["owner"], int(goal["address"], 16), goal["size"], "write")
        self._goal, self._pc = goal, int(goal["pc"], 16)
        self._rows_path, self._near_path = request["file"], request["near"]
        self._home = stacks.Activation(int(home[0], 16), home[1]) if home else None

    def start(self, target: lldb.SBTarget) -> None:
        if _build_id(target) != self._goal["build"]:
            raise Refusal("the program has been rebuilt since this session began; call restart_debugging first")
        if _load_address(target) != self._goal["base"]:
            raise Refusal("its addresses differ from the first run's, as this system does not let address randomisation be turned off "
                          "(in Docker, add --security-opt seccomp=unconfined); use add_watchpoint in a new run instead")
        watchpoints.start(target, self)
        with breakpoints.unannounced(target):
            breakpoints.hide(target.BreakpointCreateByAddress(self._pc), self.owner, "same", self.has_arrived)

    def refresh(self) -> None:
        """It keeps no value."""

    def on_access(self, frame: lldb.SBFrame) -> bool:
        thread = frame.GetThread()
        # Before its function is called, a local's place on the stack belongs to others.
        if not self._home or any(stacks.find(other, self._home) for other in (thread, *thread.GetProcess())):
            row: WriteRow = {"bytes": watched_bytes(thread.GetProcess(), self._goal),
                             "stack": descriptions.accessing_code(thread, _CALLERS),
                             "locals": descriptions.locals_text(stacks.first_user_frame(thread))}
            rows.append(self._rows_path, row)
        return frame.GetPC() == self._pc and self.has_arrived(frame)

    def has_arrived(self, frame: lldb.SBFrame) -> bool:
        row: WriteRow = {"likeness": likeness(frame.GetThread(), self._goal)}
        if row["likeness"]:
            rows.append(self._rows_path, row)
            rows.append(self._near_path, row)
        return row["likeness"] == len(_FINGERPRINT)


def _holds_pointer(datatype: Type) -> bool:
    if datatype.kind == ARRAY:
        return _holds_pointer(datatype.target)
    return datatype.kind in (POINTER, REFERENCE) or any(_holds_pointer(field.type) for field in datatype.fields)


def past_text(present: Value, data: bytes) -> str:
    """In the first run: describe a value's past bytes. Pointers are not followed, as their memory has changed since."""
    value = Value(present.program, present.type, None, data)
    value.bit_range = present.bit_range
    if not _holds_pointer(value.type) or (value.type.kind == POINTER and not value.integer()):
        return descriptions.value_text(value, 1)
    size, order = value.program.word_size, value.program.byte_order
    words = [hex(int.from_bytes(data[at:at + size], order)) for at in range(0, len(data), size)]
    return words[0] if len(words) == 1 else "{" + ", ".join(words) + "}"
