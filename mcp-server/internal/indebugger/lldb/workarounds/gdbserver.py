"""Lets LLDB understand gdbserver.

gdbserver writes an exit code or a fatal signal below 16 as one digit, which LLDB reads as 0. And LLDB takes the address in
gdbserver's list of libraries for another, and so finds none.

LLDB takes its breakpoints out during a vfork, as in system and posix_spawn. It reads gdbserver's word for the end of that as
a SIGTRAP, and never puts them back.

Seen in LLDB 20 and 22, with gdbserver 13. Tests: TestWorkaroundsAreStillNeeded/gdbserver, TestBreakpointsOutlastAStubsChildren.
"""
from __future__ import annotations

import re

import lldb

from .. import commands

_SHORT_ENDING = re.compile(rb"\$([WX])([0-9a-f];process:[0-9a-f]+)#([0-9a-f]{2})")
_VFORK_DONE = re.compile(rb"\$T05vforkdone:;([^#]*)#[0-9a-f]{2}")


def mend(packets: bytes) -> bytes:
    return _VFORK_DONE.sub(_with_reason, _pad_ending(packets))


def _with_reason(found: re.Match[bytes]) -> bytes:
    text = b"T05reason:vforkdone;" + found[1]
    return b"$%s#%02x" % (text, sum(text) % 256)


def _pad_ending(packets: bytes) -> bytes:
    return _SHORT_ENDING.sub(lambda found: b"$%s0%s#%02x" % (found[1], found[2], (int(found[3], 16) + ord("0")) % 256), packets)


def read_libraries_from_memory(debugger: lldb.SBDebugger) -> None:
    commands.set_variable(debugger, "plugin.process.gdb-remote.use-libraries-svr4", "false")
