"""What a faulting instruction was doing: running out of stack, or following a null pointer."""
from __future__ import annotations

import re

import lldb

from ..builds import edits
from ..machine.registry import processor_of
from ..paths import os_path
from ..values.memory import program_of

_LARGEST_FRAME = 1 << 32

_PATH = r"(?<![\w.])(?<!->)[A-Za-z_]\w*(?:(?:->|\.)[A-Za-z_]\w*|\[\w+\])*"
_STEP = r"(?:->|\.)?\w+|\[\w+\]"
_NOT_CODE = r'"(?:\\.|[^"\\])*"|//.*|/\*.*?\*/'


def overflows_stack(thread: lldb.SBThread, address: int) -> bool:
    """The address is in the newest frame. A caller must exist, or the stack pointer is merely corrupt."""
    top = thread.GetFrameAtIndex(0)
    lowest = top.GetSP() - processor_of(thread.GetProcess().GetTarget()).longest_push
    return lowest <= address < top.GetCFA() < top.GetSP() + _LARGEST_FRAME and thread.GetFrameAtIndex(1).IsValid()


def null_pointers(frame: lldb.SBFrame, address: int, in_callee: bool) -> list[str]:
    """The null pointers on a frame's line whose use there would touch this address."""
    line, found = re.sub(_NOT_CODE, "", _source_line(frame)), []
    for path in re.finditer(_PATH, line):
        before, after = line[:path.start()].rstrip(), line[path.end():].lstrip()
        steps, value = re.findall(_STEP, path[0]), None
        for count, step in enumerate(steps, 1):
            value = _follow(frame, value, step)
            pointer = _as_pointer(value)
            if pointer is None or pointer.GetValueAsUnsigned(1) != 0:
                continue
            pointee = pointer.GetType().GetPointeeType()
            if count < len(steps):
                fits = in_callee or _touches(frame, pointee, steps[count], address)
            elif in_callee:
                fits = after[:1] in ("(", ")", ",") and before[-1:] in ("(", ",", "*") or after[:1] == "(" and address == 0
            else:
                fits = (before.endswith("*") or after.startswith(".*")) and address < max(pointee.GetByteSize(), 1)
            if fits:
                found.append("".join(steps[:count]))
            break
        this = frame.FindVariable("this")
        if (this.GetValueAsUnsigned(1) == 0 and not frame.FindVariable(steps[0]).IsValid()
                and _touches(frame, this.GetType().GetPointeeType(), steps[0], address)):
            found.append("this")
    return list(dict.fromkeys(found))


def _source_line(frame: lldb.SBFrame) -> str:
    if edits.staleness(program_of(frame.GetThread().GetProcess()), frame):
        return ""
    entry = frame.GetLineEntry()
    try:
        with open(os_path(entry.GetFileSpec().fullpath or ""), encoding="utf-8", errors="replace") as source:
            return next((text for number, text in enumerate(source, 1) if number == entry.GetLine()), "")
    except OSError:
        return ""


def _follow(frame: lldb.SBFrame, value: lldb.SBValue | None, step: str) -> lldb.SBValue:
    """One step along a path, by reading alone: an expression could run the program's operators."""
    if value is None:
        named = frame.GetValueForVariablePath(step)
        return named if named.GetError().Success() else frame.FindVariable("this").GetChildMemberWithName(step)
    if step.startswith("["):
        index = _index(frame, step)
        return lldb.SBValue() if index is None else value.GetChildAtIndex(index, lldb.eNoDynamicValues, True)
    pointer = _as_pointer(value)
    return (value if pointer is None else pointer).GetChildMemberWithName(step.lstrip("->."))


def _index(frame: lldb.SBFrame, step: str) -> int | None:
    text = step[1:-1]
    index = int(text) if text.isdecimal() else _follow(frame, None, text).GetValueAsSigned(-1)
    return index if 0 <= index < 1 << 31 else None


def _as_pointer(value: lldb.SBValue) -> lldb.SBValue | None:
    if not value.IsValid():
        return None
    if value.GetType().IsReferenceType():
        value = value.Dereference()
    if re.match(r"(const )?std::(\w+::)?(unique|shared)_ptr<", value.GetType().GetCanonicalType().GetName() or ""):
        value = value.GetChildMemberWithName("pointer")
    return value if value.GetType().IsPointerType() else None


def _touches(frame: lldb.SBFrame, pointee: lldb.SBType, step: str, address: int) -> bool:
    if step.startswith("["):
        return address // max(pointee.GetByteSize(), 1) == _index(frame, step)
    pointee = pointee.GetCanonicalType()
    for field in pointee.get_fields_array():
        if field.GetName() == step.lstrip("->."):
            return 0 <= address - field.GetOffsetInBytes() < max(field.GetType().GetByteSize(), 1)
    return any(_touches(frame, base.GetType(), step, address - base.GetOffsetInBytes()) for base in pointee.get_bases_array())
