"""Every thread's stack and what it waits for, in one operation."""
from __future__ import annotations

import itertools
from typing import Any

import lldb

from ..control import activations
from ..diagnose import lock_names, waits
from ..values.memory import program_of
from ..sources import is_user_frame

Json = dict[str, Any]

_NAMING_FRAMES = 3  # how many of the user's frames are searched for a lock's variable


def _describe(frame: lldb.SBFrame) -> Json:
    entry = frame.GetLineEntry()
    described = {"name": frame.GetDisplayFunctionName() or "", "instructionPointerReference": hex(frame.GetPC())}
    if entry.IsValid():
        described.update(source={"path": entry.GetFileSpec().fullpath}, line=entry.GetLine())
    return described


def _names(thread: lldb.SBThread, frames: list[lldb.SBFrame], address: int) -> Json:
    names = {"global": lock_names.global_name(program_of(thread.GetProcess()), address)}
    for frame in itertools.islice(filter(is_user_frame, frames), _NAMING_FRAMES):
        local = lock_names.local_name(frame, address)
        if local:
            return {**names, "local": local, "localFrame": frame.GetFrameID()}
    return names


def threads(debugger: lldb.SBDebugger, request: Json) -> Json:
    """Each distinct stack is described once, and threads refer to it by its index."""
    stacks: list[list[Json]] = []
    functions: list[str] = []
    indexes: dict[tuple[int, ...], int] = {}
    names: dict[tuple[int, int], Json] = {}
    listed = []
    for thread in debugger.GetSelectedTarget().GetProcess():
        frames = list(activations.frames(thread, request["depth"]))
        index = indexes.setdefault(tuple(frame.GetPC() for frame in frames), len(stacks))
        if index == len(stacks):
            stacks.append([_describe(frame) for frame in frames])
            functions.append(waits.top_functions(program_of(thread.GetProcess()), frames))
        wait = waits.wait_of(thread, frames, functions[index]) if frames else None
        if wait and "address" in wait:
            key = (index, wait["address"])
            if key not in names:
                names[key] = _names(thread, frames, wait["address"])
            wait.update(names[key])
        listed.append({"id": thread.GetThreadID(), "name": thread.GetName() or "", "stack": index, "wait": wait})
    return {"threads": listed, "stacks": stacks}


OPERATIONS = {"threads": threads}
