"""Decides whether a breakpoint's hit stops, logs or passes: its condition, count and message."""
from __future__ import annotations

import contextlib
import os
import re
from typing import Optional

import lldb

from . import expressions

_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")

# What went wrong in a condition, until the next stop report takes it.
problems: list[str] = []

_log_path: Optional[str] = None
_process = 0
_hits: dict[tuple, int] = {}
_last: dict[tuple, tuple[tuple, bool]] = {}


def begin_run(terminal: Optional[str]) -> None:
    """Log lines go to the program's own terminal, which keeps the two in order."""
    global _log_path
    _log_path = terminal
    _hits.clear()


def should_stop(frame: lldb.SBFrame, at: str = "", when: str = "", count: str = "", log: str = "") -> bool:
    """`at` names the breakpoint's place; with the rest, it is what hits are counted under."""
    global _process
    thread = frame.GetThread()
    process = thread.GetProcess()
    if process.GetUniqueID() != _process:
        _process = process.GetUniqueID()
        _hits.clear()
        _last.clear()
    # A file is given to LLDB under each of its spellings, and more than one may bind.
    key, moment = (at, when, count, log), (process.GetStopID(), thread.GetThreadID())
    if key not in _last or _last[key][0] != moment:
        _last[key] = (moment, _decide(frame, key))
    return _last[key][1]


def hits_at(at: str) -> int:
    return sum(hits for key, hits in _hits.items() if key[0] == at)


def forget_hits(_debugger: lldb.SBDebugger, request: dict) -> dict:
    for key in [key for key in _hits if key[0] == request["at"]]:
        del _hits[key]
    return {}


def _decide(frame: lldb.SBFrame, key: tuple) -> bool:
    _, when, count, log = key
    try:
        if when and not expressions.is_true(frame, when):
            return False
    except Exception as error:
        problems[:] = [f"The condition `{when}` could not be evaluated, so it stopped here: {error}"]
        return True
    _hits[key] = _hits.get(key, 0) + 1
    if count and not _counts(count, _hits[key]):
        return False
    if log:
        _write(_PLACEHOLDER.sub(lambda match: shown(frame, match.group(1)), log))
    return not log


def _counts(count: str, hits: int) -> bool:
    if count.startswith(">="):
        return hits >= int(count[2:])
    if count.startswith("%"):
        return hits % int(count[1:]) == 0
    return hits == int(count)


def shown(frame: lldb.SBFrame, expression: str) -> str:
    try:
        return expressions.show(frame, expression)
    except Exception as error:
        return f"<{error}>"


def _write(line: str) -> None:
    # The terminal goes with the sidecar, and a session in the editor may outlive both.
    with contextlib.suppress(OSError):
        if _log_path:
            with open(os.open(_log_path, os.O_WRONLY | os.O_NOCTTY | os.O_APPEND), "w", encoding="utf-8", errors="replace") as terminal:
                terminal.write(line + "\n")
            return
    try:
        import codelldb
        codelldb.debugger_message(line, category="logpoint")
    except ImportError:
        print(line)
