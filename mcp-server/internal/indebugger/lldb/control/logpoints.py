"""Fills in a logpoint's message, and prints it."""
from __future__ import annotations

import contextlib
import os
import re
import sys

import lldb

from ..paths import os_path
from . import descriptions

_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
# Tells the sidecar that a line on the terminal is not the program's. Keep in step with logMark in debugger/logpoints.go.
_MARK = "\x1elog\x1e"


def fill_in(frame: lldb.SBFrame, message: str) -> str:
    return _PLACEHOLDER.sub(lambda match: descriptions.expression_text(frame, match[1]), message)


def write(terminal_path: str, line: str) -> None:
    """Lines go to the program's own terminal, which keeps the two in order, or else to the adapter's console."""
    if terminal_path:
        # The terminal goes with the sidecar, and a session in the editor may outlive both.
        with contextlib.suppress(OSError):
            descriptor = os.open(os_path(terminal_path), os.O_WRONLY | os.O_NOCTTY | os.O_APPEND)
            with open(descriptor, "w", encoding="utf-8", errors="replace") as terminal:
                terminal.write("".join(f"{_MARK}{part}\n" for part in line.split("\n")))
            return
    if "codelldb" in sys.modules:  # a mere import could find a file of the project's
        import codelldb
        codelldb.debugger_message(line, category="logpoint")
    else:
        print(line)
