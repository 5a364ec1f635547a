"""Breakpoints on a function's name, which follow the libraries as they load.

The adapter's own breakpoint has what LLDB finds by the name, and only a scripted one can be given more places. So each of
the agent's gets a companion: that turns off the places which are not meant, and has those which were missed.
"""
from __future__ import annotations

import re
from typing import TYPE_CHECKING

import lldb

from .. import failures, state
from ..control import function_names, rows
from . import catalogs, reasons, search
from .sites import Site, site_of

if TYPE_CHECKING:
    from ..operations.contract import FunctionRow


def _key(address: lldb.SBAddress) -> tuple[str | None, int]:
    return address.GetModule().GetFileSpec().fullpath, address.GetFileAddress()


class Resolution:
    """The places of one name, and the scripted breakpoint that has those which the adapter's does not."""

    def __init__(self, target: lldb.SBTarget, written: str, adapters: lldb.SBBreakpoint | None = None) -> None:
        self.target, self.written, self.adapters = target, written, adapters
        # Each sidecar that shares the session has a file, which is told of every change.
        self.files: set[str] = set()
        self._searched, self._adapters_places = catalogs.of_target(target), 0
        self.chosen: list[search.Candidate] = []
        self.sites: dict[tuple[str | None, int], Site] = {}
        self._choose()
        anywhere = lldb.SBFileSpecList()
        self.breakpoint = target.BreakpointCreateFromScript(f"{__name__}.Resolver", lldb.SBStructuredData(), anywhere, anywhere)
        known = state.of_target(target)
        known.resolutions = {number: each for number, each in known.resolutions.items() if each.breakpoint.IsValid()}
        known.resolutions[self.breakpoint.GetID()] = self
        self._place()

    def _choose(self) -> None:
        self.chosen = search.best(self.written, (each for catalog in self._searched for each in search.in_module(catalog, self.written)))
        # The user's function of that name may be the one meant, though it has no code.
        is_namesake = bool(self.chosen) and self.chosen[0].standing == search.Standing.LIBRARY_NAMESAKE
        if is_namesake and reasons.is_users_word(self._searched, self.written):
            self.chosen = []
        sites = sorted(map(site_of, self.chosen), key=lambda site: site.address.GetFileAddress())
        self.sites = {_key(site.address): site for site in sites}

    def loaded(self, module: lldb.SBModule) -> None:
        catalog = catalogs.of_module(self.target, module)
        is_new, has_candidates = catalog not in self._searched, bool(search.in_module(catalog, self.written))
        if is_new:
            rebuilt = [each for each in self._searched if each.module.GetFileSpec() == module.GetFileSpec()]
            self._searched = [*(each for each in self._searched if each not in rebuilt), catalog]
        if is_new and has_candidates:
            self._choose()
        if has_candidates or (self.adapters is not None and self.adapters.GetNumLocations() != self._adapters_places):
            self._place()
        if is_new and (has_candidates or catalog.is_users):
            self.report()

    def _place(self) -> None:
        """A library that loads can only bring a better choice, so no place is ever turned on again."""
        missing, searched = dict(self.sites), {each.module.GetFileSpec().fullpath for each in self._searched}
        # Of libraries that load together, the adapter's breakpoint has its places in all before we hear of the first.
        adapters = [location for location in self._adapters_locations() if _key(location.GetAddress())[0] in searched]
        self._adapters_places = len(adapters)
        for location in adapters:
            key = _key(location.GetAddress())
            if key in self.sites and not self.sites[key].polling:
                missing.pop(key, None)
            else:
                location.SetEnabled(False)
        for location in self.breakpoint:
            if _key(location.GetAddress()) not in missing:
                location.SetEnabled(False)
        for site in missing.values():
            self.breakpoint.AddLocation(site.address)

    def _adapters_locations(self) -> list[lldb.SBBreakpointLocation]:
        return list(self.adapters) if self.adapters is not None and self.adapters.IsValid() else []

    def is_call(self, frame: lldb.SBFrame) -> bool:
        """Tell whether a hit of the scripted breakpoint is one."""
        site = self.sites.get(_key(frame.GetPCAddress()))
        if site and site.polling and not site.polling.is_first(frame):
            return False
        return self.adapters is None or self._is_still_wanted()

    def _is_still_wanted(self) -> bool:
        """The person can remove the adapter's breakpoint, or switch it off and on, which makes a new one."""
        if self.adapters is not None and not self.adapters.IsValid():
            successor = adapters_by_name(self.target).get(self.written)
            if successor is None:
                self.breakpoint.SetEnabled(False)
                return False
            self.adapters = successor
        return self.adapters is not None and self.adapters.IsEnabled()

    def is_outdated(self) -> bool:
        """A companion must be newer than the adapter's breakpoint, to see that one's places in a library that loads."""
        return self.adapters is not None and (not self.adapters.IsValid() or self.adapters.GetID() > self.breakpoint.GetID())

    def report(self, explains: bool = True) -> None:
        if not self.files:
            return
        row: FunctionRow = {"function": self.written, "bound": bool(self.sites)}
        if self.chosen:
            wanted = function_names.parse(self.written)
            row["foreign"] = self.chosen[0].standing >= search.Standing.LIBRARY and len(wanted.paths[0]) == 1 and not wanted.is_rooted
        elif explains:
            row["why"] = reasons.why_unbound(self.target, self.written)
        for path in self.files:
            rows.append(path, row)

    def remove(self) -> None:
        # Turning on a place of a breakpoint that is off would leave a trap behind, at which LLDB crashes.
        if self.adapters is not None and self.adapters.IsEnabled():
            for location in self._adapters_locations():
                location.SetEnabled(True)
        known, number = state.of_target(self.target), self.breakpoint.GetID()
        self.target.BreakpointDelete(number)
        del known.resolutions[number]
        known.actions.pop(number, None)


def companions(target: lldb.SBTarget) -> list[Resolution]:
    return [each for each in state.of_target(target).resolutions.values() if each.adapters is not None]


def adapters_id(target: lldb.SBTarget, breakpoint_id: int) -> int:
    """Return the id by which the adapter knows a breakpoint."""
    resolution = state.of_target(target).resolutions.get(breakpoint_id)
    return resolution.adapters.GetID() if resolution and resolution.adapters is not None else breakpoint_id


def adapters_by_name(target: lldb.SBTarget) -> dict[str, lldb.SBBreakpoint]:
    """In the editor, the sidecar learns their ids only once the program runs."""
    found: dict[str, lldb.SBBreakpoint] = {}
    hidden = state.of_target(target).hidden
    for breakpoint in target.breakpoint_iter():
        description = lldb.SBStream()
        breakpoint.GetDescription(description, False)
        name = re.match(r"SBBreakpoint: id = \d+, (?:name = '(.*)'|names = \{'(.*?)'(?:, '.*)?\})$", description.GetData() or "")
        if name and breakpoint.GetID() not in hidden:
            found[name[1] or name[2]] = breakpoint  # an older one was made by a raw command
    return found


class Resolver:
    """LLDB calls it for each module that loads. The adapter's breakpoint is older, so it has its places in that module by then."""

    def __init__(self, breakpoint: lldb.SBBreakpoint, _arguments: lldb.SBStructuredData, _session: object) -> None:
        self._breakpoint = breakpoint

    def __callback__(self, context: lldb.SBSymbolContext) -> None:
        try:
            resolution = state.of_target(self._breakpoint.GetTarget()).resolutions.get(self._breakpoint.GetID())
            if resolution and self._breakpoint.IsEnabled():
                resolution.loaded(context.GetModule())
        except Exception as error:
            failures.record_bug(error)
