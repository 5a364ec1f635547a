"""Sets a breakpoint at an address whose library may have yet to load. LLDB would never bind one that is given as a number."""
from __future__ import annotations

from collections.abc import Iterator

import lldb

from .. import state
from . import breakpoints, landmarks


def create(target: lldb.SBTarget, address: int, module_path: str) -> lldb.SBBreakpoint:
    """The path is empty for code that is in no file."""
    if path_of(target.ResolveLoadAddress(address).GetModule()) == module_path:
        return target.BreakpointCreateByAddress(address)
    breakpoint = breakpoints.create_scripted(target, LateAddress)
    state.of_target(target).late_addresses[breakpoint.GetID()] = address, module_path
    return breakpoint


def path_of(module: lldb.SBModule) -> str:
    return module.GetFileSpec().fullpath or ""


class LateAddress(landmarks.ModuleSearch):
    def places(self, target: lldb.SBTarget, module: lldb.SBModule) -> Iterator[lldb.SBAddress]:
        wanted = state.of_target(target).late_addresses.get(self._breakpoint.GetID())
        if wanted and path_of(module) == wanted[1] and (address := target.ResolveLoadAddress(wanted[0])).GetModule() == module:
            yield address
