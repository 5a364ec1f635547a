"""Keeps an interrupt that was meant for another request out of ours.

VS Code cancels its own reads whenever the program resumes. CodeLLDB then raises KeyboardInterrupt
in whatever Python runs next, which would cut one of our operations short at any line.

Seen in CodeLLDB 1.11.8. No test: the cancellation must meet a request as it ends, which is a race.
"""
from __future__ import annotations

import contextlib
import signal
import sys
import traceback
from types import FrameType

from .. import commands


def install_handler() -> None:
    if "codelldb" in sys.modules:
        with contextlib.suppress(ValueError):  # only Python's main thread may
            signal.signal(signal.SIGINT, _interrupt_others)


def _interrupt_others(_number: int, frame: FrameType | None) -> None:
    callers = traceback.walk_stack(frame) if frame else ()
    if not any(caller.f_globals.get("__name__", "").partition(".")[0] == commands.PACKAGE for caller, _ in callers):
        raise KeyboardInterrupt
