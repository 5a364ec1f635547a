"""Sets up a launch. Paths arrive as JSON, so none is ever part of an LLDB command.

Those that run as launch commands answer nothing, as the adapters print their output.
"""
from __future__ import annotations

import os
import re

import lldb

from ..control import landmarks, rules, stop_hook
from ..workarounds import stock_formatters
from ..paths import os_path


def set_variable(debugger: lldb.SBDebugger, name: str, value: str) -> None:
    """Like `settings set`, which would evaluate backticks in the value."""
    lldb.SBDebugger.SetInternalVariable(name, value, debugger.GetInstanceName())


def _quoted(path: str) -> str:
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"') + '"'


def configure(debugger: lldb.SBDebugger, request: dict) -> None:
    """Runs before the target exists."""
    # LLDB looks in its own folder for a library that the program loads by a relative path.
    os.chdir(os_path(request.get("dir") or "."))
    # Indexing each library's debug information takes most of a launch, and few are ever searched by name.
    set_variable(debugger, "target.preload-symbols", "false")
    if request.get("sourceMap"):
        set_variable(debugger, "target.source-map", " ".join(_quoted(p) for pair in request["sourceMap"] for p in pair))
    set_variable(debugger, "auto-confirm", "true")
    set_variable(debugger, "target.process.stop-on-exec", "false")  # it would stop in the loader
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
    stock_formatters.repair()
    _keep_stacks_whole(target)
    rules.begin_run(request.get("log"))
    if request.get("stdio"):
        _redirect(target, request["stdio"])
    stop_hook.install(target)
    landmarks.set_all(debugger, request)


def _keep_stacks_whole(target: lldb.SBTarget) -> None:
    """Before version 21, LLDB loses the callers of a function that was split into a hot and a cold part, if it has that
    function's debug information. glibc has many, so its debug package would end the stack inside getchar or malloc.
    """
    if int(re.search(r"\d+", lldb.SBDebugger.GetVersionString())[0]) < 21:
        debugger, folder = target.GetDebugger(), target.GetExecutable().GetDirectory()
        set_variable(debugger, "symbols.enable-external-lookup", "false")
        if folder:
            set_variable(debugger, "target.debug-file-search-paths", _quoted(folder))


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
        if path and (descriptor > 0 or os.path.exists(os_path(path))):
            info.AddOpenFileAction(descriptor, path, descriptor == 0, descriptor > 0)
    target.SetLaunchInfo(info)


OPERATIONS = {"configure": configure, "openCore": open_core, "prepare": prepare, "stopAtMain": landmarks.stop_at_main}
