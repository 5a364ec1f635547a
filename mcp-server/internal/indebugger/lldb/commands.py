"""LLDB's commands and settings, for what its API does not offer."""
from __future__ import annotations

import lldb


def run(debugger: lldb.SBDebugger, line: str) -> str:
    """Return what the command printed. The line must hold no text of the user's, as LLDB evaluates backticks."""
    result = lldb.SBCommandReturnObject()
    debugger.GetCommandInterpreter().HandleCommand(line, result)
    return result.GetOutput() or ""
