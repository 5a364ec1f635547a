"""Describes values and places at a hit. Where a value has no text, the reason takes its place."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from .. import stacks
from ..builds import edits
from ..errors import ExpressionError, isolated
from ..expressions import expressions
from ..sources import is_user_frame, local_path
from ..values.memory import program_of
from ..values.rendering import Rendering, problem_text
from ..values.scopes import Scope
from ..values.values import Value

if TYPE_CHECKING:
    from ..operations.contract import CodePlace


def value_text(value: Value, depth: int = 2) -> str:
    try:
        with isolated():
            return Rendering(value, depth).text
    except ExpressionError as error:
        return problem_text(error)


def expression_text(frame: lldb.SBFrame, expression: str) -> str:
    try:
        return expressions.show(frame, expression)
    except ExpressionError as error:
        return f"<{error}>"


def locals_text(frame: lldb.SBFrame) -> str:
    return ", ".join(f"{name} = {value_text(value)}" for name, value in Scope(frame).locals()[0])


def accessing_code(thread: lldb.SBThread, callers: int = 0) -> list[CodePlace]:
    """Describe the code that has just touched watched memory, then its callers in the user's code."""
    places: list[CodePlace] = []
    for frame in filter(is_user_frame, stacks.frames(thread)):
        line, index, target = frame.GetLineEntry(), frame.GetFrameID(), thread.GetProcess().GetTarget()
        path = line.GetFileSpec().fullpath or ""
        if index == 0:  # the processor stops after the instruction, often on the next line
            before = target.ResolveLoadAddress(frame.GetPC() - 1).GetLineEntry()
            if before.IsValid() and before.GetLine():
                line, path = before, local_path(before.GetFileSpec(), target)
        place: CodePlace = {"function": frame.GetFunctionName() or "", "path": path, "line": line.GetLine()}
        if not places and edits.staleness(program_of(thread.GetProcess()), frame):
            place["stale"] = True
        if not places and index > 0:
            place["inside"] = thread.GetFrameAtIndex(index - 1).GetFunctionName() or "library code"
        places.append(place)
        if len(places) > callers:
            break
    return places or [{"function": thread.GetFrameAtIndex(0).GetFunctionName() or "library code"}]
