"""Fills in a logpoint's message, and prints it."""
from __future__ import annotations

import contextlib
import os
import re
import sys
import time

import lldb

from .. import state
from ..paths import os_path
from . import descriptions

_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
# Tells the sidecar that a line on the terminal is not the program's. Keep in step with logMark in debugger/logpoints.go.
_MARK = "\x1elog\x1e"
# VS Code freezes if its Debug Console gets lines as fast as a gate makes them.
_CONSOLE_BATCH, _CONSOLE_LINES_A_SECOND = 200, 5000


def most_at_once(target: state.TargetState) -> int:
    """Return how many lines a gate may record before the program must wait for them to be written."""
    return _CONSOLE_BATCH if "codelldb" in sys.modules and not target.log_path else sys.maxsize


def fill_in(frame: lldb.SBFrame, message: str) -> str:
    return _PLACEHOLDER.sub(lambda match: descriptions.expression_text(frame, match[1]), message)


def split(message: str) -> tuple[list[str], list[str]]:
    """Return its own text, and the expressions between the pieces of that."""
    parts = _PLACEHOLDER.split(message)
    return parts[::2], parts[1::2]


def write(target: state.TargetState, lines: list[str]) -> None:
    """Lines go to the program's own terminal, which keeps the two in order, or else to the adapter's console."""
    text = "\n".join(lines)
    if target.log_path:
        # The terminal goes with the sidecar, and a session in the editor may outlive both.
        with contextlib.suppress(OSError):
            descriptor = os.open(os_path(target.log_path), os.O_WRONLY | os.O_NOCTTY | os.O_APPEND)
            with open(descriptor, "w", encoding="utf-8", errors="replace") as terminal:
                terminal.write(_MARK + text.replace("\n", "\n" + _MARK) + "\n")
            return
    if "codelldb" in sys.modules:  # a mere import could find a file of the project's
        from codelldb import interface  # its debugger_message works only within a command
        interface.fire_event(target.debugger_id, {"type": "DebuggerMessage", "category": "logpoint", "output": text})
        time.sleep((len(lines) - 1) / _CONSOLE_LINES_A_SECOND)
    else:
        print(text)
