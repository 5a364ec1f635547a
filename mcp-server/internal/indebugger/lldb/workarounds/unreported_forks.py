"""Tells the sidecar of each fork.

LLDB stops at a fork, lets one side go and resumes, with no stop hook and no event that names the child. Only its log
does, and just before it lets go. So the sidecar can take note of a child before that has run, at no further stop.

Seen in LLDB 20 and 22. Test: TestWorkaroundsAreStillNeeded/unreported_forks.
"""
from __future__ import annotations

import re
from typing import TYPE_CHECKING

import lldb

from .. import failures, state

if TYPE_CHECKING:
    import socket

_DETACH = re.compile(r"Detaching (?:forked )?process (\d+)")
# The program waits for the answer, so a sidecar that does not give it in time is told no more.
_ANSWER_SECONDS = 2.0


class Reporter:
    def __init__(self, address: str) -> None:
        self._address = address
        self._connection: socket.socket | None = None
        # A debugger with a log callback gives it every log that the user enables, so this has one of its own.
        self._log_owner = lldb.SBDebugger.Create(False, self._on_log)
        self._log_owner.EnableLog("gdb-remote", ["process"])

    def _on_log(self, line: str) -> None:
        found = _DETACH.search(line)
        if not found or not self._address:
            return
        try:
            self._tell(found[1])
        except OSError:
            self._address = ""
        except Exception as error:
            failures.record_bug(error)

    def _tell(self, pid: str) -> None:
        import socket  # few programs fork, and this takes 25 ms
        if self._connection is None:
            self._connection = socket.socket(socket.AF_UNIX)
            self._connection.settimeout(_ANSWER_SECONDS)
            self._connection.connect("\0" + self._address)
        self._connection.sendall(f"{pid}\n".encode(), socket.MSG_NOSIGNAL)
        self._connection.recv(1)


def report(target: lldb.SBTarget, address: str) -> None:
    """The address is that of an abstract Unix socket."""
    known = state.of_target(target)
    known.fork_reporter = known.fork_reporter or Reporter(address)
