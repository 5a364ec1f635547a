"""Sets up a launch. Paths arrive as JSON, so none is ever part of an LLDB command.

These operations answer nothing, as the adapters print a launch command's output.
"""
from __future__ import annotations

import os

import lldb

from . import breakpoints, rules, stock_formatters, sources


def set_variable(debugger: lldb.SBDebugger, name: str, value: str) -> None:
    """Like `settings set`, which would evaluate backticks in the value."""
    lldb.SBDebugger.SetInternalVariable(name, value, debugger.GetInstanceName())


def _quoted(path: str) -> str:
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"') + '"'


def configure(debugger: lldb.SBDebugger, request: dict) -> None:
    """Runs before the target exists."""
    if request.get("sourceMap"):
        set_variable(debugger, "target.source-map", " ".join(_quoted(p) for pair in request["sourceMap"] for p in pair))
    set_variable(debugger, "auto-confirm", "true")


def prepare(debugger: lldb.SBDebugger, request: dict) -> None:
    """Runs before each start of the program."""
    target = debugger.GetSelectedTarget()
    stock_formatters.repair(debugger)
    # LLDB looks in its own folder for a library that the program loads by a relative path.
    os.chdir(target.GetLaunchInfo().GetWorkingDirectory() or ".")
    rules.log_to(request.get("log"))
    if request.get("stdio"):
        _redirect(target, request["stdio"])
    breakpoints.release(debugger, {"owner": "launch"})
    # The editor sets these from the person's own choice, which does not apply to our launch.
    for breakpoint in target.breakpoint_iter():
        if breakpoint.MatchesName("cpp_exception") or breakpoint.MatchesName("rust_panic"):
            breakpoint.SetEnabled(False)
    with breakpoints.unannounced(target):
        breakpoints.keep(target.BreakpointCreateByName("rust_panic"), "launch", "panic")
        if request.get("breakOnThrow"):
            breakpoints.keep(target.BreakpointCreateByName("__cxa_throw"), "launch", "throw")
        if request.get("stopAtMain"):
            breakpoints.keep(_at_main(target), "launch", "entry").SetOneShot(True)


def _at_main(target: lldb.SBTarget) -> lldb.SBBreakpoint:
    """Rust and Zig have a main of their runtime's besides the user's."""
    breakpoint = target.BreakpointCreateByName("main", target.GetExecutable().GetFilename())
    foreign = [place for place in breakpoint if not sources.is_user_file(place.GetAddress().GetLineEntry().GetFileSpec())]
    if len(foreign) < breakpoint.GetNumLocations():
        for place in foreign:
            place.SetEnabled(False)
    return breakpoint


def _redirect(target: lldb.SBTarget, paths: list) -> None:
    """Starts from a fresh launch info, since a file action cannot be taken back at a restart."""
    old = target.GetLaunchInfo()
    info = lldb.SBLaunchInfo([old.GetArgumentAtIndex(i) for i in range(old.GetNumArguments())])
    info.SetEnvironment(old.GetEnvironment(), False)
    info.SetLaunchFlags(old.GetLaunchFlags())
    if old.GetWorkingDirectory():
        info.SetWorkingDirectory(old.GetWorkingDirectory())
    for descriptor, path in enumerate(paths):
        # The person may restart the session after the sidecar has gone, and its files with it.
        if path and (descriptor > 0 or os.path.exists(path)):
            info.AddOpenFileAction(descriptor, path, descriptor == 0, descriptor > 0)
    target.SetLaunchInfo(info)


OPERATIONS = {"configure": configure, "prepare": prepare}
