"""Finds the writes to some memory by running the program a second time.

Addresses repeat because the debugger turns randomisation off. Nothing counts how far the first
run got, so the second looks for the same state instead, by a fingerprint.
"""
from __future__ import annotations

import zlib
from typing import Optional

import lldb

from ..control import activations, breakpoints, watchpoints
from ..values.datatypes import ARRAY, POINTER, REFERENCE, Type
from ..errors import ExpressionError
from ..values.memory import program_of
from ..values.scopes import Scope
from ..sources import is_user_frame
from .tracing import append_row
from ..values.values import Value

_FINGERPRINTED_FRAMES = 32
_FRAMES_WITH_LOCALS = 4
_CALLERS = 4


def _frame(debugger: lldb.SBDebugger, request: dict) -> lldb.SBFrame:
    return debugger.GetSelectedTarget().GetProcess().GetThreadByID(request["thread"]).GetFrameAtIndex(request["frame"])


def _bytes(process: lldb.SBProcess, request: dict) -> Optional[str]:
    try:
        return program_of(process).read(int(request["address"], 16), request["size"]).hex()
    except ExpressionError:
        return None


def _checksum(parts: object) -> int:
    return zlib.crc32(repr(parts).encode())


def _stack(thread: lldb.SBThread, request: dict) -> int:
    return _checksum(([(frame.GetPC(), frame.GetCFA()) for frame in activations.frames(thread, _FINGERPRINTED_FRAMES)],
                      _bytes(thread.GetProcess(), request)))


def _locals(thread: lldb.SBThread, _request: dict) -> int:
    users = [frame for frame in activations.frames(thread, _FINGERPRINTED_FRAMES) if is_user_frame(frame)]
    return _checksum([activations.locals_text(frame) for frame in users[:_FRAMES_WITH_LOCALS]])


def _globals(thread: lldb.SBThread, _request: dict) -> int:
    return _checksum(sorted((name, activations.text_of(value)) for name, value in Scope(activations.first_users(thread)).globals()[:200]))


# From the cheapest; each counts only if those before it match.
_FINGERPRINT = (_stack, _locals, _globals)


def _likeness(thread: lldb.SBThread, request: dict) -> int:
    for level, (part, wanted) in enumerate(zip(_FINGERPRINT, request["fingerprint"])):
        if part(thread, request) != wanted:
            return level
    return len(_FINGERPRINT)


def _load_address(target: lldb.SBTarget) -> str:
    return hex(target.GetModuleAtIndex(0).GetObjectFileHeaderAddress().GetLoadAddress(target))


def describe_run(debugger: lldb.SBDebugger, request: dict) -> dict:
    """In the first run: how it was launched, what to watch, and how to know this stop again."""
    target, frame = debugger.GetSelectedTarget(), _frame(debugger, request)
    value, info = watchpoints.place_of(frame, request["expression"]), target.GetLaunchInfo()
    home = activations.holding(frame.GetThread(), value.address)
    stopped = target.GetProcess().GetThreadByID(request["stopped"])
    goal = {"address": hex(value.address), "size": watchpoints.size_of(value), "pc": hex(stopped.GetFrameAtIndex(0).GetPC()),
            "home": [hex(home.GetCFA()), activations.of(home).function] if home else None, "base": _load_address(target),
            "build": target.GetModuleAtIndex(0).GetUUIDString()}
    goal["fingerprint"] = [part(stopped, goal) for part in _FINGERPRINT]
    return {
        "goal": goal, "bytes": _bytes(target.GetProcess(), goal) or "", "text": activations.text_of(value),
        "program": target.GetExecutable().fullpath, "dir": info.GetWorkingDirectory() or "",
        "args": [info.GetArgumentAtIndex(index) for index in range(info.GetNumArguments())],
        "env": [*target.GetEnvironment().GetEntries(), *info.GetEnvironment().GetEntries()],
    }


class _Recorder:
    def __init__(self, goal: dict, path: str, near: str) -> None:
        self.goal, self.path, self.near, self.pc = goal, path, near, int(goal["pc"], 16)
        self.home = activations.Activation(int(goal["home"][0], 16), goal["home"][1]) if goal["home"] else None

    def on_write(self, frame: lldb.SBFrame) -> bool:
        thread = frame.GetThread()
        # Before its function is called, a local's place on the stack belongs to others.
        if not self.home or any(activations.find(other, self.home) for other in (thread, *thread.GetProcess())):
            append_row(self.path, {"bytes": _bytes(thread.GetProcess(), self.goal), "stack": activations.accessor(thread, _CALLERS),
                                   "locals": activations.locals_text(activations.first_users(thread))})
        return frame.GetPC() == self.pc and self.on_arrival(frame)

    def on_arrival(self, frame: lldb.SBFrame) -> bool:
        likeness = _likeness(frame.GetThread(), self.goal)
        if likeness:
            append_row(self.path, {"likeness": likeness})
            append_row(self.near, {})
        return likeness == len(_FINGERPRINT)


def record(debugger: lldb.SBDebugger, request: dict) -> dict:
    """In the second run, at main."""
    target, goal = debugger.GetSelectedTarget(), request["goal"]
    if target.GetModuleAtIndex(0).GetUUIDString() != goal["build"]:
        raise ExpressionError("the program has been rebuilt since this session began; call restart_debugging first")
    if _load_address(target) != goal["base"]:
        raise ExpressionError("its addresses differ from the first run's, as this system does not let address randomisation be turned off "
                              "(in Docker, add --security-opt seccomp=unconfined); use add_watchpoint in a new run instead")
    recorder = _Recorder(goal, request["file"], request["near"])
    watchpoints.start(target, watchpoints.Watch(request["owner"], int(goal["address"], 16), goal["size"], "write", recorder.on_write))
    with breakpoints.unannounced(target):
        breakpoints.keep(target.BreakpointCreateByAddress(recorder.pc), request["owner"], "same", recorder.on_arrival)
    arrived = recorder.on_arrival(_frame(debugger, request))
    return {"bytes": "" if goal["home"] else _bytes(target.GetProcess(), goal) or "", "arrived": arrived}


def likeness(debugger: lldb.SBDebugger, request: dict) -> dict:
    """In the second run, at a stop that is not the recorder's: a signal, or a pause."""
    return {"likeness": max(_likeness(thread, request["goal"]) for thread in debugger.GetSelectedTarget().GetProcess())}


def _holds_pointer(datatype: Type) -> bool:
    if datatype.kind == ARRAY:
        return _holds_pointer(datatype.target)
    return datatype.kind in (POINTER, REFERENCE) or any(_holds_pointer(field.type) for field in datatype.fields)


def _past_text(value: Value) -> str:
    if not _holds_pointer(value.type) or (value.type.kind == POINTER and not value.integer()):
        return activations.text_of(value, 1)
    size, order = value.program.word_size, value.program.byte_order
    words = [hex(int.from_bytes(value.data[at:at + size], order)) for at in range(0, len(value.data), size)]
    return words[0] if len(words) == 1 else "{" + ", ".join(words) + "}"


def render(debugger: lldb.SBDebugger, request: dict) -> dict:
    """In the first run, which knows the type. Pointers are not followed, as their memory has changed since."""
    model = watchpoints.place_of(_frame(debugger, request), request["expression"])
    texts = []
    for data in request["bytes"]:
        value = Value(model.program, model.type, None, bytes.fromhex(data))
        value.bit_range = model.bit_range
        texts.append(_past_text(value))
    return {"texts": texts}


OPERATIONS = {"describeRun": describe_run, "recordWrites": record, "likeness": likeness, "renderBytes": render}
