"""The part of debugger-mcp that runs inside LLDB.

It adds one command, named like this package, that takes a JSON request and prints a JSON
answer. One such call does the work of many DAP requests, and alike on every LLDB adapter.
"""
from __future__ import annotations

import os
import sys

import lldb

# LLDB turns Python's bytecode cache off, and compiling this package would be a third of a launch.
_settings = sys.dont_write_bytecode, sys.pycache_prefix, sys.path
sys.dont_write_bytecode, sys.pycache_prefix = False, os.path.join(os.path.dirname(__file__), "bytecode")
# It also adds the working folder, where a file could pass for one of the modules that Python's library only tries.
sys.path = [folder for folder in sys.path if os.path.isabs(folder)]
try:
    import inspect

    from . import bytecode_cache, commands
    from .control.callbacks import hit, on_hit, on_pause, on_watch
    from .operations import dispatch
    from .workarounds import cpp_list_formatter, keyboard_interrupts, rust_enum_formatter, spinning_readers, stray_messages
finally:
    sys.dont_write_bytecode, sys.pycache_prefix, sys.path = _settings
sys.meta_path.insert(0, bytecode_cache.Finder())
bytecode_cache.add_library()

# The sidecar's commands, stored conditions, the extension and LLDB call these by name.
__all__ = ["hit", "on_hit", "on_pause", "on_watch", "register", "run"]

_NULL_FILE = lldb.SBFile.Create(open(os.devnull, "w"), borrow=False)


def register(debugger: lldb.SBDebugger) -> None:
    """Add the command. Doing so again is harmless."""
    if not debugger.GetCommandInterpreter().UserCommandExists(__name__):
        debugger.HandleCommand(f"command script add --function {__name__}.run --synchronicity current {__name__}")
    # Lets a breakpoint on a real path match a binary that was built through a symlink.
    commands.set_variable(debugger, "target.source-realpath-prefixes", "/")
    rust_enum_formatter.repair()
    cpp_list_formatter.repair()
    keyboard_interrupts.install_handler()
    stray_messages.discard(debugger)
    spinning_readers.end()


def run(debugger: lldb.SBDebugger, text: str, result: lldb.SBCommandReturnObject, _session: object) -> None:
    # CodeLLDB would copy the answer to the person's Debug Console.
    result.SetImmediateOutputFile(_NULL_FILE)
    answer = dispatch.answer(debugger, text)
    if answer:
        result.AppendMessage(answer)


# LLDB works out the signature of these at every call, which costs as much as a small operation.
for _callback in (run, on_hit, on_watch):
    vars(_callback)["__signature__"] = inspect.signature(_callback)
