"""The hidden breakpoints of a launch: at main, at a Rust panic and at a C++ throw."""
from __future__ import annotations

import lldb

from .. import failures, sources
from ..workarounds import split_functions
from . import breakpoints
from .breakpoints import LAUNCH_OWNER


def reset(target: lldb.SBTarget, break_on_throw: bool) -> None:
    """Delete those of an earlier run, and set all but the one at main."""
    breakpoints.release(target, LAUNCH_OWNER, is_stopped=True)
    # The editor sets these from the person's own choice, which does not apply to our launch.
    for breakpoint in target.breakpoint_iter():
        if breakpoint.MatchesName("cpp_exception") or breakpoint.MatchesName("rust_panic"):
            breakpoint.SetEnabled(False)
    with breakpoints.unannounced(target):
        anywhere = lldb.SBFileSpecList()
        panics = target.BreakpointCreateFromScript(f"{__name__}.RustPanics", lldb.SBStructuredData(), anywhere, anywhere)
        breakpoints.hide(panics, LAUNCH_OWNER, "panic")
        if break_on_throw:
            breakpoints.hide(target.BreakpointCreateByName("__cxa_throw"), LAUNCH_OWNER, "throw")


class RustPanics:
    """Finds rust_panic in the modules that hold Rust. A breakpoint by name would have LLDB index all the others."""

    def __init__(self, breakpoint: lldb.SBBreakpoint, _arguments: lldb.SBStructuredData, _session: object) -> None:
        self._breakpoint = breakpoint

    def __callback__(self, context: lldb.SBSymbolContext) -> None:
        try:
            self._search(context.GetModule())
        except Exception as error:
            failures.record_bug(error)

    def _search(self, module: lldb.SBModule) -> None:
        if module.FindSymbol("rust_eh_personality").IsValid():
            for found in module.FindFunctions("rust_panic", lldb.eFunctionNameTypeAuto):
                function = found.GetFunction() if found.GetFunction().IsValid() else found.GetSymbol()
                self._breakpoint.AddLocation(function.GetStartAddress())


def stop_at_main(target: lldb.SBTarget, function: str = "") -> None:
    """Rust and Zig have a main of their runtime's besides the user's."""
    with breakpoints.unannounced(target):
        with split_functions.placing(target, function or "main", target.FindModule(target.GetExecutable())):
            breakpoint = target.BreakpointCreateByName(function or "main", target.GetExecutable().GetFilename())
        foreign = [place for place in breakpoint if not sources.is_user_file(place.GetAddress().GetLineEntry().GetFileSpec())]
        if len(foreign) < breakpoint.GetNumLocations():
            for place in foreign:
                place.SetEnabled(False)
        breakpoints.hide(breakpoint, LAUNCH_OWNER, "entry").SetOneShot(True)
