"""Our connection to a remote stub, which carries LLDB's packets.

LLDB would try an absent host for minutes and name no cause, and it does not notice a drop while the program is stopped.
"""
from __future__ import annotations

import contextlib
import socket
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..paths import os_path

if TYPE_CHECKING:
    from ..operations.contract import Stub

_CONNECT_SECONDS = 8.0
# A stub that was started a moment ago may not listen yet.
_RETRY_SECONDS, _RETRY_PAUSE = 2.0, 0.05


class Link:
    """Making one raises OSError if the stub cannot be reached. `mend` sees all that the stub sends."""

    def __init__(self, stub: Stub, mend: Callable[[bytes], bytes]) -> None:
        self._stub = _dial(stub)
        self._ours, self._lldbs = socket.socketpair()
        self.is_open = True
        for route in ((self._stub, self._ours, mend), (self._ours, self._stub, bytes)):
            threading.Thread(target=self._carry, args=route, daemon=True).start()

    def url(self) -> str:
        return f"fd://{self._lldbs.fileno()}"

    def _carry(self, source: socket.socket, sink: socket.socket, mend: Callable[[bytes], bytes]) -> None:
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(mend(data))
        self.close()

    def close(self) -> None:
        self.is_open = False
        for end in (self._stub, self._ours):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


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
