"""Joins a gdb stub: QEMU, gdbserver or a probe."""
from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import lldb

from .. import commands, state
from ..failures import Refusal
from ..workarounds import gdbserver, split_functions
from . import libraries

if TYPE_CHECKING:
    from ..operations.contract import Stub


def expect(debugger: lldb.SBDebugger) -> None:
    # As the host's, LLDB would debug with the executable of whichever local process has the stub's pid.
    commands.run(debugger, "platform select remote-linux")
    split_functions.keep_stacks_whole(debugger)  # on that platform too
    gdbserver.read_libraries_from_memory(debugger)


def connect(target: lldb.SBTarget, stub: Stub) -> None:
    state.of_target(target).is_remote = True
    libraries.use_sysroot(target)
    libraries.use_source_map(target)
    debugger, result, url = target.GetDebugger(), lldb.SBCommandReturnObject(), _open(target, stub)
    was_async = debugger.GetAsync()
    debugger.SetAsync(False)
    try:
        # Unlike the API, the command waits until the program counts as stopped. The sidecar lets no odd character into a host.
        debugger.GetCommandInterpreter().HandleCommand(f"process connect --plugin gdb-remote {url}", result)
    finally:
        debugger.SetAsync(was_async)
    if cause := (result.GetError() or "").partition("error: ")[2].strip():
        raise Refusal(f"what listens there did not answer as a gdb stub does, or serves another debugger ({cause})")
    if target.GetProcess().GetState() != lldb.eStateStopped:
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
        known.stub_link = Link(stub, gdbserver.mend)
    except OSError as error:
        raise Refusal(f"cannot connect to the stub: {error.strerror or error}") from None
    return known.stub_link.url()
