"""The part of debugger-mcp that runs inside LLDB.

It adds one command, named like this package, that takes a JSON request and prints a JSON
answer. One such call does the work of many DAP requests, and alike on every LLDB adapter.
"""
from __future__ import annotations

import inspect
import json
import os
import sys

import lldb

# LLDB turns Python's bytecode cache off, and compiling this package would be a third of a launch.
_settings = sys.dont_write_bytecode, sys.pycache_prefix
sys.dont_write_bytecode, sys.pycache_prefix = False, os.path.join(os.path.dirname(__file__), "bytecode")
try:
    from .control import breakpoints, causes, pausing, watchpoints
    from .diagnose import crashes
    from .machine import signals
    from .operations import inspection, instructions, launch, replay, stops, threads, tracing
    from .workarounds import interrupts, pacing, stock_formatters
finally:
    sys.dont_write_bytecode, sys.pycache_prefix = _settings

# Conditions and callbacks name these.
hit, on_hit, on_watch = map(pausing.heeding, (breakpoints.hit, breakpoints.on_hit, watchpoints.on_watch))

_OPERATIONS = {**replay.OPERATIONS, **tracing.OPERATIONS, **watchpoints.OPERATIONS,
               **inspection.OPERATIONS, **breakpoints.OPERATIONS, **launch.OPERATIONS, **stops.OPERATIONS,
               **crashes.OPERATIONS, **signals.OPERATIONS, **pacing.OPERATIONS, **pausing.OPERATIONS,
               **threads.OPERATIONS, **instructions.OPERATIONS, **causes.OPERATIONS}
_silence = lldb.SBFile.Create(open(os.devnull, "w"), borrow=False)


def register(debugger: lldb.SBDebugger) -> None:
    """Add the command. Doing so again is harmless."""
    if not debugger.GetCommandInterpreter().UserCommandExists(__name__):
        debugger.HandleCommand(f"command script add --function {__name__}.run --synchronicity current {__name__}")
    # Lets a breakpoint on a real path match a binary that was built through a symlink.
    launch.set_variable(debugger, "target.source-realpath-prefixes", "/")
    stock_formatters.repair()
    interrupts.shield()


def run(debugger: lldb.SBDebugger, text: str, result: lldb.SBCommandReturnObject, _session: dict) -> None:
    # CodeLLDB would copy the answer to the person's Debug Console.
    result.SetImmediateOutputFile(_silence)
    request = json.loads(text)
    try:
        answer = _OPERATIONS[request["op"]](debugger, request)
    except Exception as error:  # the sidecar reports it; a traceback would only reach the console
        answer = {"failure": str(error) or type(error).__name__}
    if answer is not None:
        result.AppendMessage(json.dumps(answer, separators=(",", ":")))


# LLDB works out the signature of these at every call, which costs as much as a small operation.
for _callback in (run, on_hit, on_watch):
    _callback.__signature__ = inspect.signature(_callback)
