"""Sets up a launch. Paths arrive as JSON, so none is ever part of an LLDB command.

These run as launch commands, and answer nothing, as the adapters print their output.
"""
from __future__ import annotations

import os
from typing import TYPE_CHECKING

import lldb

from .. import state
from ..commands import quoted, run, set_variable
from ..control import adoption, echoes, forks, landmarks, startup, stop_hook
from ..failures import Refusal
from ..paths import os_path
from ..workarounds import pacing, reloaded_libraries, rust_enum_formatter, split_functions
from . import selection

if TYPE_CHECKING:
    from . import contract


def configure(debugger: lldb.SBDebugger, request: contract.ConfigureRequest) -> None:
    if request.get("dir"):
        try:
            # LLDB looks in its own folder for a library that the program loads by a relative path.
            os.chdir(os_path(request["dir"]))
        except OSError as error:
            raise Refusal(f"cannot enter the folder {request['dir']}: {error.strerror}") from None
    # Indexing each library's debug information takes most of a launch, and few are ever searched by name.
    set_variable(debugger, "target.preload-symbols", "false")
    # Debian's LLDB would ask a server about every binary that lacks debug information, and wait for it.
    run(debugger, "settings clear plugin.symbol-locator.debuginfod.server-urls")
    split_functions.keep_stacks_whole(debugger)
    if request.get("sourceMap"):
        set_variable(debugger, "target.source-map", " ".join(quoted(path) for pair in request["sourceMap"] for path in pair))
    set_variable(debugger, "auto-confirm", "true")
    set_variable(debugger, "target.process.stop-on-exec", "false")  # it would stop in the loader
    if request.get("onlyEnv"):
        set_variable(debugger, "target.inherit-env", "false")


def open_core(debugger: lldb.SBDebugger, request: contract.OpenCoreRequest) -> None:
    error = lldb.SBError()
    target = debugger.CreateTarget(request["program"], None, None, False, error)
    if error.Success():
        target.LoadCore(request["core"], error)
    if error.Fail():
        raise Refusal(error.GetCString() or "LLDB cannot open the core file")


def prepare(debugger: lldb.SBDebugger, request: contract.PrepareRequest) -> None:
    target = debugger.GetSelectedTarget()
    rust_enum_formatter.repair()  # the adapter loads Rust's formatters after this script
    state.of_target(target).log_path = request.get("log", "")
    state.of_target(target).kept_earlier = request.get("kept", {})
    if request.get("stdio"):
        _redirect(target, request["stdio"])
    state.of_target(target).is_our_launch, state.of_target(target).gates = True, request.get("gates", "")
    stop_hook.install(target)
    reloaded_libraries.watch(target)
    landmarks.reset(target, request.get("breakOnThrow", False))
    if request.get("followChild"):
        set_variable(debugger, "target.process.follow-fork-mode", "child")
    forks.listen(target, request.get("forks", ""), request.get("followChild", False))
    if request.get("breakOnFailure"):
        landmarks.stop_at_failures(target)
    if request.get("stopAtMain") and not landmarks.stop_at_test(target, request.get("mainPattern", "")):
        landmarks.stop_at_main(target, request.get("main", ""))


def arrange_startup(debugger: lldb.SBDebugger, request: contract.StartupRequest) -> None:
    startup.arrange(debugger.GetSelectedTarget(), request.get("appending", []))


def adopt(debugger: lldb.SBDebugger, request: contract.HeldProcess) -> None:
    adoption.adopt(debugger.GetSelectedTarget(), request)


def adopt_waiting(debugger: lldb.SBDebugger, request: contract.HeldProcess) -> None:
    adoption.adopt_waiting(debugger.GetSelectedTarget(), request)
    if request.get("echo"):
        echoes.start(debugger, request["echo"])


def let_begin(debugger: lldb.SBDebugger, _request: contract.Nothing) -> None:
    adoption.let_begin(debugger.GetSelectedTarget())


def stop_at_main(debugger: lldb.SBDebugger, _request: contract.Nothing) -> None:
    landmarks.stop_at_main(debugger.GetSelectedTarget())


def pace(debugger: lldb.SBDebugger, _request: contract.Nothing) -> None:
    pacing.start(selection.process(debugger))


def _redirect(target: lldb.SBTarget, paths: list[str]) -> None:
    """Starts from a fresh launch info, since a file action cannot be taken back at a restart."""
    old = target.GetLaunchInfo()
    info = lldb.SBLaunchInfo([old.GetArgumentAtIndex(i) for i in range(old.GetNumArguments())])
    info.SetEnvironment(old.GetEnvironment(), False)
    info.SetLaunchFlags(old.GetLaunchFlags())
    folder = old.GetWorkingDirectory()
    if folder:
        info.SetWorkingDirectory(folder)
    for descriptor, path in enumerate(paths):
        # The person may restart the session after the sidecar has gone, and its files with it.
        if path and (descriptor > 0 or os.path.exists(os_path(path))):
            info.AddOpenFileAction(descriptor, path, descriptor == 0, descriptor > 0)
    target.SetLaunchInfo(info)
