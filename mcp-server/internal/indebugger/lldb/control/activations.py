"""Recognises one call of a function again, and says where a thread is in the user's code."""
from __future__ import annotations

from typing import Iterator, NamedTuple, Optional

import lldb

from ..errors import ExpressionError, isolated
from ..values.rendering import Rendering, problem_text
from ..values.scopes import Scope
from ..sources import is_user_frame
from ..values.values import Value

_DEEPEST = 256
_RED_ZONE = 128  # a leaf function keeps its locals below the stack pointer


class Activation(NamedTuple):
    cfa: int
    function: str


def frames(thread: lldb.SBThread, limit: int = _DEEPEST) -> Iterator[lldb.SBFrame]:
    """Iterating an SBThread would first unwind all of it."""
    for index in range(limit):
        frame = thread.GetFrameAtIndex(index)
        if not frame.IsValid():
            return
        yield frame


def of(frame: lldb.SBFrame) -> Activation:
    return Activation(frame.GetCFA(), frame.GetFunctionName() or "")


def find(thread: lldb.SBThread, wanted: Activation) -> Optional[lldb.SBFrame]:
    for frame in frames(thread, 100_000):
        if of(frame) == wanted:
            return frame
        if frame.GetCFA() > wanted.cfa:  # stacks grow down, so it cannot be further out
            break
    return None


def holding(thread: lldb.SBThread, address: int) -> Optional[lldb.SBFrame]:
    """Return the frame whose part of the stack holds the address, if any does."""
    if address >= thread.GetFrameAtIndex(0).GetSP() - _RED_ZONE:
        for frame in frames(thread):
            if address < frame.GetCFA() and not frame.IsInlined():
                return frame
    return None


def first_users(thread: lldb.SBThread) -> lldb.SBFrame:
    return next(filter(is_user_frame, frames(thread)), thread.GetFrameAtIndex(0))


def accessor(thread: lldb.SBThread, callers: int = 0) -> list[dict]:
    """Describe the code that has just touched watched memory, then its callers in the user's code."""
    described = []
    for frame in frames(thread):
        is_users = is_user_frame(frame)
        if is_users:
            line = frame.GetLineEntry()
            if frame.GetFrameID() == 0:  # the processor stops after the instruction, often on the next line
                before = thread.GetProcess().GetTarget().ResolveLoadAddress(frame.GetPC() - 1).GetLineEntry()
                line = before if before.IsValid() and before.GetLine() else line
            entry = {"function": frame.GetFunctionName() or "", "path": line.GetFileSpec().fullpath, "line": line.GetLine()}
            if not described and frame.GetFrameID() > 0:
                entry["inside"] = thread.GetFrameAtIndex(frame.GetFrameID() - 1).GetFunctionName() or "library code"
            described.append(entry)
        if len(described) > callers:
            break
    return described or [{"function": thread.GetFrameAtIndex(0).GetFunctionName() or "library code"}]


def text_of(value: Value, depth: int = 2) -> str:
    try:
        with isolated():
            return Rendering(value, depth).text
    except ExpressionError as error:
        return problem_text(error)


def locals_text(frame: lldb.SBFrame) -> str:
    return ", ".join(f"{name} = {text_of(value)}" for name, value in Scope(frame).locals()[0])
