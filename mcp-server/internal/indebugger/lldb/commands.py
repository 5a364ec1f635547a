"""LLDB's commands and settings, for what its API does not offer."""
from __future__ import annotations

import lldb

# LLDB finds a callback by its full name, and the package's name holds a hash of its contents.
PACKAGE = __name__.partition(".")[0]


def run(debugger: lldb.SBDebugger, line: str) -> str:
    """Return what the command printed. The line must hold no text of the user's, as LLDB evaluates backticks."""
    result = lldb.SBCommandReturnObject()
    debugger.GetCommandInterpreter().HandleCommand(line, result)
    return result.GetOutput() or ""


def run_in_thread(thread: lldb.SBThread, line: str) -> str:
    result, debugger = lldb.SBCommandReturnObject(), thread.GetProcess().GetTarget().GetDebugger()
    debugger.GetCommandInterpreter().HandleCommand(line, lldb.SBExecutionContext(thread), result)
    return result.GetOutput() or ""


def send_packet(process: lldb.SBProcess, packet: str) -> str:
    """Ask LLDB's debug server directly, and return its answer."""
    return run(process.GetTarget().GetDebugger(), f"process plugin packet send '{packet}'").partition("response: ")[2].strip()


def set_variable(debugger: lldb.SBDebugger, name: str, value: str) -> None:
    """Like `settings set`, which would evaluate backticks in the value."""
    lldb.SBDebugger.SetInternalVariable(name, value, debugger.GetInstanceName())


def quoted(path: str) -> str:
    """Spell a path as one item of a setting that holds a list."""
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"') + '"'
