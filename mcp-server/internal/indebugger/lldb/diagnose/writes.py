"""Records the writes to some memory in a second run. Its address repeats because the debugger turns randomisation off."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from .. import stacks, state
from ..control import descriptions, rows, watchpoints
from ..errors import ExpressionError
from ..values.datatypes import ARRAY, POINTER, REFERENCE, Type
from ..values.memory import program_of
from ..values.values import Value
from . import parts

if TYPE_CHECKING:
    from ..operations.contract import RecordWritesRequest, Subject, WriteRow

_CALLERS = 4


def watched_bytes(process: lldb.SBProcess, address: int, size: int) -> str:
    """In hexadecimal, or empty if the memory cannot be read."""
    try:
        return program_of(process).read(address, size).hex()
    except ExpressionError:
        return ""


def subject_of(frame: lldb.SBFrame, expression: str, watched: watchpoints.Watchable) -> Subject:
    """In the first run: what to watch."""
    thread = frame.GetThread()
    subject: Subject = {"expression": expression, "frame": frame.GetFrameID(), "address": hex(watched.address), "size": watched.size,
                        "bytes": watched_bytes(thread.GetProcess(), watched.address, watched.size), "mask": _mask(watched).hex()}
    if home := stacks.frame_holding(thread, watched.address):
        subject["home"] = [hex(home.GetCFA()), stacks.activation_of(home).function]
    return subject


def _mask(watched: watchpoints.Watchable) -> bytes:
    """Leave out padding, a bit field's neighbours, and the addresses within a larger value, which may move."""
    value = watched.value
    if value.bit_range:
        return ((1 << value.bit_range[1]) - 1 << value.bit_range[0]).to_bytes(watched.size, value.program.byte_order)
    if value.type.kind == POINTER:
        return b"\xff" * watched.size
    used: set[int] = set()
    for part in parts.parts_of("", value).values():
        if part.value.address is not None and part.kind != parts.ADDRESS and not part.value.bit_range and len(part.data) <= watched.size:
            used.update(range(part.value.address, part.value.address + len(part.data)))
    return bytes(0xFF * (watched.address + at in used) for at in range(watched.size))


class Recorder(watchpoints.Watch):
    def __init__(self, request: RecordWritesRequest) -> None:
        subject, home = request["subject"], request["subject"].get("home")
        super().__init__(request["owner"], int(subject["address"], 16), subject["size"], "write")
        self._rows_path = request["file"]
        self._home = stacks.Activation(int(home[0], 16), home[1]) if home else None

    def refresh(self) -> None:
        """It keeps no value."""

    def on_access(self, frame: lldb.SBFrame) -> bool:
        thread, second_run = frame.GetThread(), state.of_process(frame.GetThread().GetProcess()).second_run
        # Before its function is called, a local's place on the stack belongs to others.
        if not self._home or any(stacks.find(other, self._home) for other in (thread, *thread.GetProcess())):
            row: WriteRow = {"bytes": watched_bytes(thread.GetProcess(), self.address, self.size), "thread": thread.GetThreadID(),
                             "stack": descriptions.accessing_code(thread, _CALLERS),
                             "locals": descriptions.locals_text(stacks.first_user_frame(thread))}
            rows.append(self._rows_path, row)
        return second_run is not None and second_run.on_access(frame)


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
