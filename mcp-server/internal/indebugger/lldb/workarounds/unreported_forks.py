"""Tells the sidecar of each fork, which LLDB and its adapters keep to themselves.

It waits for an answer, so that the sidecar can take note of a child before that has run.

Seen in LLDB 20 and 22. Test: TestWorkaroundsAreStillNeeded/unreported_forks.
"""
from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import socket

# The program waits too, so a sidecar that does not answer in time is told no more.
_ANSWER_SECONDS = 5.0


class Reporter:
    def __init__(self, address: str) -> None:
        self._address = address
        self._connection: socket.socket | None = None

    def tell(self, pid: int) -> None:
        """Name the process that LLDB is about to let go."""
        if not self._address:
            return
        import socket  # few programs fork, and this takes 25 ms
        try:
            if self._connection is None:
                self._connection = socket.socket(socket.AF_UNIX)
                self._connection.settimeout(_ANSWER_SECONDS)
                self._connection.connect("\0" + self._address)
            self._connection.sendall(f"{pid}\n".encode(), socket.MSG_NOSIGNAL)
            self._connection.recv(1)
        except OSError:
            self._address = ""
