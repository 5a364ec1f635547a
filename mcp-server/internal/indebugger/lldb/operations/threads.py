"""Every thread's stack and what it waits for, in one operation."""
from __future__ import annotations

import itertools
from typing import TYPE_CHECKING

import lldb

from .. import stacks
from ..diagnose import lock_names, waits
from ..sources import is_user_frame
from ..values.memory import Program, program_of
from . import selection
from .frames import describe

if TYPE_CHECKING:
    from . import contract

_NAMING_FRAMES = 3  # how many of the user's frames are searched for a lock's variable


def threads(debugger: lldb.SBDebugger, request: contract.ThreadsRequest) -> contract.ThreadsAnswer:
    """Each distinct stack is described once, and threads refer to it by its index."""
    answer: contract.ThreadsAnswer = {"threads": [], "stacks": []}
    functions: list[str] = []
    indexes: dict[tuple[int, ...], int] = {}
    names: dict[tuple[int, int], contract.Wait] = {}
    for thread in selection.process(debugger):
        program, frames = program_of(thread.GetProcess()), list(stacks.frames(thread, request["depth"]))
        index = indexes.setdefault(tuple(frame.GetPC() for frame in frames), len(functions))
        if index == len(functions):
            answer["stacks"].append([describe(program, frame) for frame in frames])
            functions.append(waits.top_functions(program, frames))
        described: contract.Thread = {"id": thread.GetThreadID(), "name": thread.GetName() or "", "stack": index}
        wait = waits.wait_of(program, frames[0], functions[index]) if frames else None
        if wait:
            if "address" in wait:
                key = (index, wait["address"])
                if key not in names:
                    names[key] = _named_lock(program, frames, wait["address"])
                wait.update(names[key])
            described["wait"] = wait
        answer["threads"].append(described)
    return answer


def _named_lock(program: Program, frames: list[lldb.SBFrame], address: int) -> contract.Wait:
    lock: contract.Wait = {"kind": "lock", "global": lock_names.global_name(program, address) or ""}
    for frame in itertools.islice(filter(is_user_frame, frames), _NAMING_FRAMES):
        local = lock_names.local_name(frame, address)
        if local:
            lock["local"], lock["localFrame"] = local, frame.GetFrameID()
            break
    return lock
