"""The hidden breakpoints of a launch: at main, at a Rust panic and at a C++ throw."""
from __future__ import annotations

import lldb

from . import breakpoints
from .. import sources


def set_all(debugger: lldb.SBDebugger, request: dict) -> None:
    target = debugger.GetSelectedTarget()
    breakpoints.release(debugger, {"owner": "launch", "stopped": True})
    # The editor sets these from the person's own choice, which does not apply to our launch.
    for breakpoint in target.breakpoint_iter():
        if breakpoint.MatchesName("cpp_exception") or breakpoint.MatchesName("rust_panic"):
            breakpoint.SetEnabled(False)
    with breakpoints.unannounced(target):
        anywhere = lldb.SBFileSpecList()
        panics = target.BreakpointCreateFromScript(f"{__name__}.RustPanics", lldb.SBStructuredData(), anywhere, anywhere)
        breakpoints.keep(panics, "launch", "panic")
        if request.get("breakOnThrow"):
            breakpoints.keep(target.BreakpointCreateByName("__cxa_throw"), "launch", "throw")
    if request.get("stopAtMain"):
        stop_at_main(debugger, request)


class RustPanics:
    """Finds rust_panic in the modules that hold Rust. A breakpoint by name would have LLDB index all the others."""

    def __init__(self, breakpoint: lldb.SBBreakpoint, _arguments: lldb.SBStructuredData, _session: dict) -> None:
        self._breakpoint = breakpoint

    def __callback__(self, context: lldb.SBSymbolContext) -> None:
        module = context.GetModule()
        if module.FindSymbol("rust_eh_personality").IsValid():
            for found in module.FindFunctions("rust_panic", lldb.eFunctionNameTypeAuto):
                function = found.GetFunction() if found.GetFunction().IsValid() else found.GetSymbol()
                self._breakpoint.AddLocation(function.GetStartAddress())


def stop_at_main(debugger: lldb.SBDebugger, request: dict) -> None:
    """Rust and Zig have a main of their runtime's besides the user's."""
    target = debugger.GetSelectedTarget()
    with breakpoints.unannounced(target):
        breakpoint = target.BreakpointCreateByName(request.get("main") or "main", target.GetExecutable().GetFilename())
        foreign = [place for place in breakpoint if not sources.is_user_file(place.GetAddress().GetLineEntry().GetFileSpec())]
        if len(foreign) < breakpoint.GetNumLocations():
            for place in foreign:
                place.SetEnabled(False)
        breakpoints.keep(breakpoint, "launch", "entry").SetOneShot(True)
