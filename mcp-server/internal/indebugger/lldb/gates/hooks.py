"""The hidden breakpoints that are on while gates are armed."""
from __future__ import annotations

from collections.abc import Iterator

import lldb

from .. import stacks
from ..control import breakpoints, landmarks

OWNER = "gates"

# Those with dots are Zig's.
_FORKING = ("fork", "_Fork", "vfork", "os.linux.fork")
_ENDING = ("_exit", "execve", "execveat", "os.linux.exit_group", "os.linux.execve")
_WRITING = ("write", "writev", "pwritev2", "os.linux.write", "os.linux.writev", "os.linux.pwrite", "os.linux.pwritev")
_FORKING_DEPTH = 3  # frames


class _Functions(landmarks.ModuleSearch):
    names: tuple[str, ...]

    def places(self, target: lldb.SBTarget, module: lldb.SBModule) -> Iterator[lldb.SBAddress]:
        for name in self.names:
            for found in module.FindSymbols(name, lldb.eSymbolTypeCode):
                yield found.GetSymbol().GetStartAddress()


class Leaving(_Functions):
    """A child must get the program's own code, and the last rows must be read before the program ends."""

    names = _FORKING + _ENDING


class Writing(_Functions):
    """A logpoint's lines must come before what the program prints next."""

    names = _WRITING


def is_forking(thread: lldb.SBThread) -> bool:
    """Whether it is past the breakpoint there. A function has many names, so this goes by their addresses."""
    for frame in stacks.frames(thread, _FORKING_DEPTH):
        start, module = frame.GetSymbol().GetStartAddress(), frame.GetModule()
        if any(found.GetSymbol().GetStartAddress() == start for name in _FORKING for found in module.FindSymbols(name, lldb.eSymbolTypeCode)):
            return True
    return False


class Hooks:
    def __init__(self, target: lldb.SBTarget) -> None:
        self._target = target
        self._made: dict[object, lldb.SBBreakpoint] = {}
        self._enabled: set[object] = set()
        breakpoints.release(target, OWNER, is_stopped=True)  # those of an earlier run

    def enable(self, place: int | type, action: breakpoints.Action) -> bool:
        """The place is an address, or a search. Return whether it is anywhere."""
        is_made = place in self._made and self._made[place].IsValid()  # `breakpoint delete` takes hidden ones too
        if place not in self._enabled or not is_made:
            with breakpoints.unannounced(self._target):
                if not is_made:
                    made = self._target.BreakpointCreateByAddress(place) if isinstance(place, int) else breakpoints.create_scripted(self._target, place)
                    self._made[place] = breakpoints.hide(made, OWNER, None, action)
                self._made[place].SetEnabled(True)
            self._enabled.add(place)
        return self._made[place].GetNumLocations() > 0

    def has(self, number: int) -> bool:
        """Tell whether a breakpoint is one of these."""
        return any(each.GetID() == number for each in self._made.values())

    def disable(self) -> None:
        with breakpoints.unannounced(self._target):
            while self._enabled:
                self._made[self._enabled.pop()].SetEnabled(False)
