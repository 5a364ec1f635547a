"""The state of the first run at its stop, in a file that the second run's debugger reads."""
from __future__ import annotations

import collections
import itertools
import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import lldb

from .. import stacks
from ..control import gating, late_addresses
from ..machine import raw
from ..paths import os_path
from ..sources import is_user_frame
from ..values.memory import program_of
from ..values.scopes import Scope
from ..values.values import Value
from . import leftovers, parts

if TYPE_CHECKING:
    from ..operations.contract import CodePlace

MOST_FRAMES = 64
GLOBALS = ""  # in place of the key of a frame
_MOST_GLOBALS = 500
_MOST_PARTS = 10_000  # of all the locals, and again of all the globals


class Variable(NamedTuple):
    frame: str
    name: str
    parts: dict[str, list[str]]  # the text of each, and its bytes in hexadecimal


class Snapshot(NamedTuple):
    base: int
    build: str
    pcs: list[int]
    modules: list[str]  # the path of each frame's
    places: list[CodePlace]
    cfas: list[int]
    returns: list[tuple[int, int]]  # the first return addresses, each after its offset from the innermost frame's address
    variables: list[Variable]
    unset: list[leftovers.Unset]
    was_changed: bool
    fewest_passes: int  # through the stop's address
    process_id: int


def real_frames(thread: lldb.SBThread) -> Iterable[lldb.SBFrame]:
    """Which inlined frames LLDB shows depends on how the thread came to stop."""
    count = 0
    for frame in stacks.frames(thread):
        if not frame.IsInlined():
            yield frame
            if (count := count + 1) == MOST_FRAMES:
                return


def user_frames(thread: lldb.SBThread) -> dict[str, lldb.SBFrame]:
    """By a key that is the same in both runs: the count of real frames within it, and its function."""
    found, count = {}, 0
    for frame in stacks.frames(thread):
        if is_user_frame(frame):
            found[f"{count} {frame.GetFunctionName()}"] = frame
        if (count := count + (not frame.IsInlined())) == MOST_FRAMES:
            break
    return found


def globals_of(thread: lldb.SBThread) -> dict[str, Value]:
    """Files may each have a static of one name, so a later one has primes after it."""
    found, seen = {}, collections.Counter[str]()
    for name, value in Scope(stacks.first_user_frame(thread)).globals():
        found[name + "'" * seen[name]] = value
        seen[name] += 1
    return found


def place_of(frame: lldb.SBFrame) -> CodePlace:
    place: CodePlace = {"function": frame.GetFunctionName() or "library code"}
    if is_user_frame(frame):
        place["path"], place["line"] = frame.GetLineEntry().GetFileSpec().fullpath or "", frame.GetLineEntry().GetLine()
    return place


def identity(target: lldb.SBTarget) -> tuple[int, str]:
    """Return the executable's load address, and its build id."""
    module = target.GetModuleAtIndex(0)
    return module.GetObjectFileHeaderAddress().GetLoadAddress(target), module.GetUUIDString() or ""


def _hits_at(target: lldb.SBTarget, pc: int) -> int:
    """A breakpoint may have been set late, so there may have been more passes than hits."""
    seen = max((location.GetHitCount() for each in target.breakpoint_iter() for location in each if location.GetLoadAddress() == pc), default=0)
    return seen + gating.passes_at(target.GetProcess(), pc)


def _returns(frames: list[lldb.SBFrame]) -> list[tuple[int, int]]:
    """They end at a frame that does not keep its own just below its address."""
    process, real = frames[0].GetThread().GetProcess(), [frame for frame in frames if not frame.IsArtificial()]
    pairs = ((frame.GetCFA() - process.GetAddressByteSize(), caller.GetPC()) for frame, caller in zip(real, real[1:]))
    return [(place - frames[0].GetCFA(), pc) for place, pc in itertools.takewhile(lambda pair: raw.word(process, pair[0]) == pair[1], pairs)]


def _variables(named: list[tuple[str, str, Value]]) -> list[Variable]:
    found, room = [], _MOST_PARTS
    for frame, name, value in named:
        if room <= 0:
            break
        found.append(Variable(frame, name, {path: [part.text, part.data.hex()] for path, part in parts.parts_of(name, value).items()}))
        room -= len(found[-1].parts)
    return found


def save(thread: lldb.SBThread, path: str) -> int:
    """Return how many variables were left out."""
    process, users, frames = thread.GetProcess(), user_frames(thread), list(real_frames(thread))
    local = [(key, name, value) for key, frame in users.items() for name, value in parts.locals_of(frame).items()]
    shared = [(GLOBALS, name, value) for name, value in globals_of(thread).items()]
    with program_of(process).unchanging():
        variables = _variables(local) + _variables(shared[:_MOST_GLOBALS])
    unset = [each for key, frame in users.items() for each in leftovers.unset_locals(frame, int(key.partition(" ")[0]))]
    base, build = identity(process.GetTarget())
    snapshot = Snapshot(base, build, [frame.GetPC() for frame in frames], [late_addresses.path_of(frame.GetModule()) for frame in frames],
                        [place_of(frame) for frame in frames], [frame.GetCFA() for frame in frames], _returns(frames), variables,
                        [each for each in unset if each.frame < len(frames)], program_of(process).was_changed,
                        _hits_at(process.GetTarget(), frames[0].GetPC()), process.GetProcessID())
    with open(os_path(path), "w", encoding="ascii") as file:
        json.dump(snapshot, file)
    return len(local) + len(shared) - len(variables)


def load(path: str) -> Snapshot:
    with open(os_path(path), encoding="ascii") as file:
        snapshot = Snapshot(*json.load(file))
    return snapshot._replace(variables=[Variable(*each) for each in snapshot.variables], unset=[leftovers.Unset(*each) for each in snapshot.unset])
