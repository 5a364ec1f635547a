"""Ends the two threads with which lldb-dap polls its own standard output and error, each taking a whole processor.

They end when their pipes have no writer left. Only LLDB's own messages went there.

For lldb-dap 20. Test: TestOlderLLDBDAPRestsAtAStop.
"""
from __future__ import annotations

import contextlib
import os
import stat
import sys

from . import versions

_FIRST_DESCRIPTORS = range(64)  # it makes the pipes as it starts


def end() -> None:
    """Call it before LLDB starts a process, which would inherit the pipes."""
    if sys.platform == "win32" or "codelldb" in sys.modules or versions.is_at_least(21) or not versions.is_at_least(20):
        return
    with open(os.devnull, "wb") as null:
        for stream in (1, 2):
            readers, writers = _ends_of(stream)
            for writer in writers if readers else ():  # with no reader here, the pipe is not one of those
                os.dup2(null.fileno(), writer, inheritable=os.get_inheritable(writer))


def _ends_of(stream: int) -> tuple[list[int], list[int]]:
    import fcntl  # Windows has none
    pipe, readers, writers = os.fstat(stream), list[int](), list[int]()
    for descriptor in _FIRST_DESCRIPTORS if stat.S_ISFIFO(pipe.st_mode) else ():
        with contextlib.suppress(OSError):  # it is not open
            if os.path.samestat(pipe, os.fstat(descriptor)):
                (writers if fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_WRONLY else readers).append(descriptor)
    return readers, writers
