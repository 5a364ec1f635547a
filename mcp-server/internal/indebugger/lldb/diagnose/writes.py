"""Describes the memory whose writes a second run records. Its address repeats because the debugger turns randomisation off."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from .. import stacks
from ..control import descriptions, watchpoints
from ..errors import ExpressionError
from ..values.datatypes import ARRAY, POINTER, REFERENCE, Type
from ..values.memory import program_of
from ..values.values import Value
from . import parts

if TYPE_CHECKING:
    from ..operations.contract import Subject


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
    subject["isStatic"] = thread.GetProcess().GetTarget().ResolveLoadAddress(watched.address).GetSection().IsValid()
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
