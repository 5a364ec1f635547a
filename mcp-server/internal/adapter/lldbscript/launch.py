"""Sets up a launch. Paths arrive as JSON, so none is ever part of an LLDB command.

These operations answer nothing, as the adapters print a launch command's output.
"""
from __future__ import annotations

import os
import re

import lldb

from . import breakpoints, rules, stock_formatters, stop_hook, sources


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
    if request.get("onlyEnv"):
        set_variable(debugger, "target.inherit-env", "false")


def open_core(debugger: lldb.SBDebugger, request: dict) -> None:
    error = lldb.SBError()
    target = debugger.CreateTarget(request["program"], None, None, False, error)
    if error.Success():
        _keep_stacks_whole(target)
        target.LoadCore(request["core"], error)
    if error.Fail():
        raise RuntimeError(error.GetCString())


def prepare(debugger: lldb.SBDebugger, request: dict) -> None:
    """Runs before each start of the program."""
    target = debugger.GetSelectedTarget()
    stock_formatters.repair(debugger)
    _keep_stacks_whole(target)
    # LLDB looks in its own folder for a library that the program loads by a relative path.
    os.chdir(target.GetLaunchInfo().GetWorkingDirectory() or ".")
    rules.log_to(request.get("log"))
    if request.get("stdio"):
        _redirect(target, request["stdio"])
    stop_hook.install(target)
    breakpoints.release(debugger, {"owner": "launch", "stopped": True})
    # The editor sets these from the person's own choice, which does not apply to our launch.
    for breakpoint in target.breakpoint_iter():
        if breakpoint.MatchesName("cpp_exception") or breakpoint.MatchesName("rust_panic"):
            breakpoint.SetEnabled(False)
    with breakpoints.unannounced(target):
        breakpoints.keep(target.BreakpointCreateByName("rust_panic"), "launch", "panic")
        if request.get("breakOnThrow"):
            breakpoints.keep(target.BreakpointCreateByName("__cxa_throw"), "launch", "throw")
    if request.get("stopAtMain"):
        stop_at_main(debugger, request)


def _keep_stacks_whole(target: lldb.SBTarget) -> None:
    """Before version 21, LLDB loses the callers of a function that was split into a hot and a cold part, if it has that
    function's debug information. glibc has many, so its debug package would end the stack inside getchar or malloc.
    """
    if int(re.search(r"\d+", lldb.SBDebugger.GetVersionString())[0]) < 21:
        debugger, folder = target.GetDebugger(), target.GetExecutable().GetDirectory()
        set_variable(debugger, "symbols.enable-external-lookup", "false")
        if folder:
            set_variable(debugger, "target.debug-file-search-paths", _quoted(folder))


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


OPERATIONS = {"configure": configure, "openCore": open_core, "prepare": prepare, "stopAtMain": stop_at_main}
