"""Our connection to a remote stub, which carries LLDB's packets.

LLDB would try an absent host for minutes and name no cause, and it does not notice a drop while the program is stopped.
"""
from __future__ import annotations

import contextlib
import re
import selectors
import socket
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..paths import os_path
from ..workarounds import breakpoint_addresses

if TYPE_CHECKING:
    from ..operations.contract import Stub

_CONNECT_SECONDS = 8.0
# A stub that was started a moment ago may not listen yet.
_RETRY_SECONDS, _RETRY_PAUSE = 2.0, 0.05
# LLDB gives up on an answer after 5 s, and then asks the next question. These are for memory, registers and breakpoints.
_ANSWER_SECONDS = 8.0
_PROMPT_REQUEST = re.compile(rb"\$[mxgpzZH]")
_NO_SIGNAL = getattr(socket, "MSG_NOSIGNAL", 0)
_ENDING = re.compile(rb"\$[WX][0-9a-f]{1,2}[;#]")


class Link:
    """Making one raises OSError if the stub cannot be reached. `mend` sees all that the stub sends."""

    def __init__(self, stub: Stub, mend: Callable[[bytes], bytes]) -> None:
        self._stub, self._mend = _dial(stub), mend
        self._ours, self._lldbs = socket.socketpair()
        # Set if it has ended with no word of the program's end.
        self.is_lost = False
        threading.Thread(target=self._carry, daemon=True).start()

    def url(self) -> str:
        return f"fd://{self._lldbs.fileno()}"

    def _carry(self) -> None:
        patience, has_ended = None, False
        with contextlib.suppress(OSError), selectors.DefaultSelector() as ends:
            ends.register(self._stub, selectors.EVENT_READ)
            ends.register(self._ours, selectors.EVENT_READ)
            while ready := ends.select(None if patience is None else patience - time.monotonic()):
                source = self._stub if ready[0][0].fileobj is self._stub else self._ours
                if not (data := source.recv(1 << 16)):
                    break
                if source is self._stub:
                    patience, has_ended = None, has_ended or bool(_ENDING.search(data))
                    self._ours.sendall(self._mend(data), _NO_SIGNAL)
                else:
                    if patience is None and _PROMPT_REQUEST.search(data):
                        patience = time.monotonic() + _ANSWER_SECONDS
                    self._stub.sendall(breakpoint_addresses.offer_swbreak(data), _NO_SIGNAL)
        self.is_lost = not has_ended
        self.close()

    def close(self) -> None:
        """LLDB may still write, as a SIGPIPE would kill lldb-dap."""
        for end, how in ((self._stub, socket.SHUT_RDWR), (self._ours, socket.SHUT_WR)):
            with contextlib.suppress(OSError):
                end.shutdown(how)


def _dial(stub: Stub) -> socket.socket:
    deadline = time.monotonic() + _RETRY_SECONDS
    while True:
        try:
            connection = _open(stub)
            connection.settimeout(None)
            return connection
        except ConnectionRefusedError:
            if time.monotonic() > deadline:
                raise
        time.sleep(_RETRY_PAUSE)


def _open(stub: Stub) -> socket.socket:
    if "socket" in stub:
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(_CONNECT_SECONDS)
        connection.connect(os_path(stub["socket"]))
    else:
        connection = socket.create_connection((stub["host"], stub["port"]), _CONNECT_SECONDS)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection
