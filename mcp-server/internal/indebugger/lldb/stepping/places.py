"""One hidden breakpoint for many addresses, as steps need. Switching its locations is far quicker than making breakpoints."""
from __future__ import annotations

from collections.abc import Iterable

import lldb

from ..control import breakpoints, gating


class Places:
    def __init__(self, target: lldb.SBTarget, action: breakpoints.Action, owner: str) -> None:
        self._target, self._enabled = target, set[int]()
        breakpoints.release(target, owner, is_stopped=True)  # that of an earlier run
        with breakpoints.unannounced(target):
            self.breakpoint = breakpoints.hide(breakpoints.create_scripted(target, Nowhere), owner, None, action)

    def add(self, addresses: Iterable[int]) -> None:
        self.keep_only(self._enabled.union(addresses))

    def remove(self, address: int) -> None:
        self.keep_only(self._enabled - {address})

    def keep_only(self, addresses: set[int]) -> None:
        if addresses == self._enabled:
            return
        gating.lift(self._target.GetProcess())
        with breakpoints.unannounced(self._target):
            for address in addresses ^ self._enabled:
                location = self.breakpoint.FindLocationByAddress(address)
                if location.IsValid():
                    location.SetEnabled(address in addresses)
                elif address in addresses:
                    self.breakpoint.AddLocation(self._target.ResolveLoadAddress(address))
        self._enabled = set(addresses)


class Nowhere:
    def __init__(self, _breakpoint: lldb.SBBreakpoint, _arguments: lldb.SBStructuredData, _session: object) -> None:
        pass

    def __callback__(self, _context: lldb.SBSymbolContext) -> None:
        pass
