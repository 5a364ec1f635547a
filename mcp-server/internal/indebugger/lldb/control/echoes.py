"""Shows the person, in the Debug Console, what the sidecar has already."""
from __future__ import annotations

import codecs
import os
import sys
import threading
import time

import lldb

from ..paths import os_path

# CodeLLDB drops messages when VS Code falls behind, so this sends at most 50 a second.
_MOST_BYTES, _PAUSE_SECONDS = 4096, 0.02


def say(line: str) -> None:
    """Works only within a command or a condition."""
    if "codelldb" in sys.modules:
        import codelldb
        codelldb.debugger_message(line, category="echo")


def start(debugger: lldb.SBDebugger, path: str) -> None:
    """Copies a command's output from the named pipe at path."""
    pipe = os.open(os_path(path), os.O_RDONLY | os.O_NONBLOCK)  # or it would wait for ever, if the sidecar has gone
    os.set_blocking(pipe, True)
    threading.Thread(target=_copy, args=(pipe, debugger.GetID()), daemon=True).start()


def _copy(pipe: int, debugger_id: int) -> None:
    from codelldb import interface  # its debugger_message works only within a command
    decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
    with open(pipe, "rb", buffering=0) as file:
        while data := file.read(_MOST_BYTES):
            # The sidecar has this output already, and passes over a category of our own. CodeLLDB ends each message's line.
            interface.fire_event(debugger_id, {"type": "DebuggerMessage", "category": "echo", "output": decoder.decode(data).removesuffix("\n")})
            time.sleep(_PAUSE_SECONDS)
