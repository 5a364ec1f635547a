"""Joins a gdb stub: QEMU, gdbserver or a probe."""
from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import lldb

from .. import state
from ..failures import Refusal
from ..workarounds import gdbserver

if TYPE_CHECKING:
    from ..operations.contract import Stub


def connect(target: lldb.SBTarget, stub: Stub) -> None:
    state.of_target(target).is_remote = True
    debugger, error, url = target.GetDebugger(), lldb.SBError(), _open(target, stub)
    gdbserver.read_libraries_from_memory(debugger)
    was_async = debugger.GetAsync()
    debugger.SetAsync(False)
    try:
        process = target.ConnectRemote(debugger.GetListener(), url, "gdb-remote", error)
    finally:
        debugger.SetAsync(was_async)
    if error.Fail():
        raise Refusal(f"what listens there did not answer as a gdb stub does, or serves another debugger ({error.GetCString()})")
    if process.GetState() != lldb.eStateStopped:
        raise Refusal("the stub has no program; name one on its command line")


def _open(target: lldb.SBTarget, stub: Stub) -> str:
    """Return the URL for LLDB."""
    if sys.platform == "win32":  # there LLDB takes no descriptor
        return f"connect://[{stub.get('host')}]:{stub.get('port')}"
    from ..machine.stub_link import Link  # its imports would slow every launch
    known = state.of_target(target)
    if known.stub_link:  # the person chose Restart
        known.stub_link.close()
    try:
        known.stub_link = Link(stub, gdbserver.pad_ending)
    except OSError as error:
        raise Refusal(f"cannot connect to the stub: {error.strerror or error}") from None
    return known.stub_link.url()


def check_link(process: lldb.SBProcess) -> None:
    """After a drop, LLDB would answer from its caches, and take the rest for unreadable memory."""
    link = state.of_target(process.GetTarget()).stub_link
    if link and not link.is_open:
        raise Refusal("the connection to the remote stub was lost; start the stub again, then call start_debugging")
