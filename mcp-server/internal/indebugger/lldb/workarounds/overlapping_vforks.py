"""Keeps breakpoints removable when two threads are in vfork or posix_spawn at once.

LLDB removes every breakpoint at each vfork, and inserts it again when that is done. lldb-server counts insertions,
so two that overlap leave a count of two. From then on no removal works: a later child dies of SIGTRAP, and the
program cannot leave a breakpoint. So each such insertion gets a removal before it.

Seen in LLDB 22. No test: whether two vforks come in one stop is a race.
"""
from __future__ import annotations

import threading

import lldb

from .. import commands


class Insertions:
    def __init__(self) -> None:
        # LLDB's thread that handles a vfork and its end. A command on any other could deadlock.
        self._handler: int | None = None

    def begin(self, process: lldb.SBProcess) -> bool:
        """At a vfork. Return whether insertions must be watched from now on."""
        if self._handler is None and len(process) == 1:
            return False
        is_first, self._handler = self._handler is None, threading.get_ident()
        return is_first

    def prepare(self, target: lldb.SBTarget, address: int) -> None:
        if threading.get_ident() == self._handler:
            commands.send_packet(target.GetProcess(), f"z0,{address:x},0")
