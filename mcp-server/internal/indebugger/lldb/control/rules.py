"""Decides whether a breakpoint's hit stops, logs or passes: its condition, count and message."""
from __future__ import annotations

import contextlib
import os
import re
from typing import Optional

import lldb

from ..expressions import expressions
from ..paths import os_path

_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")

# What went wrong in a condition, until the next stop report takes it.
problems: list[str] = []

_log_path: Optional[str] = None
_process = 0
_hits: dict[tuple, int] = {}
# LLDB keeps no verdicts. These are each thread's last, with that stop's id: of rules, hidden breakpoints and watchpoints.
_verdicts: dict[int, tuple[int, dict[object, bool]]] = {}


def begin_run(terminal: Optional[str]) -> None:
    """Log lines go to the program's own terminal, which keeps the two in order."""
    global _log_path
    _log_path = terminal
    _hits.clear()
    _verdicts.clear()


def should_stop(frame: lldb.SBFrame, at: str = "", when: str = "", count: str = "", log: str = "") -> bool:
    """`at` names the breakpoint's place; with the rest, it is what hits are counted under."""
    global _process
    thread = frame.GetThread()
    process = thread.GetProcess()
    if process.GetUniqueID() != _process:
        _process = process.GetUniqueID()
        _hits.clear()
        _verdicts.clear()
    # A file is given to LLDB under each of its spellings, and more than one may bind.
    key, verdicts = (at, when, count, log), verdicts_now(thread)
    if key not in verdicts:
        verdicts[key] = _decide(frame, key)
    return verdicts[key]


def verdicts_now(thread: lldb.SBThread) -> dict[object, bool]:
    """Return the thread's verdicts at this stop, to add to."""
    number, moment = thread.GetThreadID(), thread.GetProcess().GetStopID()
    if number not in _verdicts or _verdicts[number][0] != moment:
        _verdicts[number] = (moment, {})
    return _verdicts[number][1]


def last_verdicts(thread: lldb.SBThread) -> dict[object, bool]:
    """A thread that was held while another moved still stands at an earlier stop's hit, but that cannot stop the program again."""
    moment, verdicts = _verdicts.get(thread.GetThreadID(), (0, {}))
    return {decider: stop for decider, stop in verdicts.items() if not stop or moment == thread.GetProcess().GetStopID()}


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
            descriptor = os.open(os_path(_log_path), os.O_WRONLY | os.O_NOCTTY | os.O_APPEND)
            with open(descriptor, "w", encoding="utf-8", errors="replace") as terminal:
                terminal.write(line + "\n")
            return
    try:
        import codelldb
        codelldb.debugger_message(line, category="logpoint")
    except ImportError:
        print(line)
