"""Acts at each fork of a Linux program.

LLDB stops at a fork, lets one side go and resumes, with no stop hook and no event that names the child. Only its log
tells, on the thread that does the work and just before each step of it. So this listens to the log, at no further stop.
The log adds a sixth to the cost of every stop, so it begins when the program first calls a function that forks.
"""
from __future__ import annotations

import re
import sys

import lldb

from .. import failures, state
from ..workarounds.inherited_breakpoints import Changes
from ..workarounds.overlapping_vforks import Insertions
from ..workarounds.unreported_forks import Reporter
from . import breakpoints

# The C library's system, popen, daemon and forkpty call these too. The last is Zig's.
_FORKING = ("fork", "_Fork", "vfork", "posix_spawn", "posix_spawnp", "pidfd_spawn", "pidfd_spawnp", "os.linux.fork")
_LINE = re.compile(r"ProcessGDBRemote::(?P<site>Enable|Disable)BreakpointSite \(si[tz]e_id = \d+\) addr(?:ess)? = 0x(?P<at>\w+)$"
                   r"|(?P<resume>ProcessGDBRemote::Resume\()"
                   r"|(?P<vfork>::DidV?Fork\(\) called)"
                   r"|Detaching process (?P<detach>\d+)"
                   r"|SendGDBStoppointTypePacket\(\) add at addr = 0x(?P<add>\w+)")


def listen(target: lldb.SBTarget, address: str, follows_child: bool) -> None:
    """The address is that of the sidecar's abstract Unix socket, or empty."""
    known = state.of_target(target)
    if sys.platform != "linux" or known.fork_listener:
        return
    if follows_child:
        known.fork_listener = Listener(target, address, follows_child)
        return

    def begin(_frame: lldb.SBFrame) -> bool:
        with breakpoints.unannounced(target):
            first.SetEnabled(False)
        known.fork_listener = known.fork_listener or Listener(target, address, follows_child)
        return False

    with breakpoints.unannounced(target):
        anywhere = lldb.SBFileSpecList()
        first = target.BreakpointCreateFromScript(f"{__name__}.ForkingFunctions", lldb.SBStructuredData(), anywhere, anywhere)
        breakpoints.hide(first, breakpoints.LAUNCH_OWNER, None, begin)


class ForkingFunctions:
    """Finds them by their symbols. A breakpoint by name would have LLDB index all the debug information."""

    def __init__(self, breakpoint: lldb.SBBreakpoint, _arguments: lldb.SBStructuredData, _session: object) -> None:
        self._breakpoint = breakpoint

    def __callback__(self, context: lldb.SBSymbolContext) -> None:
        try:
            for name in _FORKING:
                for found in context.GetModule().FindSymbols(name, lldb.eSymbolTypeCode):
                    self._breakpoint.AddLocation(found.GetSymbol().GetStartAddress())
        except Exception as error:
            failures.record_bug(error)


class Listener:
    def __init__(self, target: lldb.SBTarget, address: str, follows_child: bool) -> None:
        self._target, self.follows_child = target, follows_child
        self._reporter, self._changes, self._insertions = Reporter(address), Changes(), Insertions()
        self._is_vfork = False
        # A debugger with a log callback gives it every log that the user enables, so this has one of its own.
        self._log_owner = lldb.SBDebugger.Create(False, self._on_log)
        self._log_owner.EnableLog("gdb-remote", ["process", "break"])

    def _on_log(self, line: str) -> None:
        found = _LINE.search(line)
        try:
            if found:
                self._act(found)
        except Exception as error:
            failures.record_bug(error)

    def _act(self, line: re.Match[str]) -> None:
        if line["site"]:
            self._changes.note(int(line["at"], 16), is_set=line["site"] == "Enable")
        elif line["resume"]:
            self._changes.clear()
        elif line["add"]:
            self._insertions.prepare(self._target, int(line["add"], 16))
        elif line["vfork"]:
            self._is_vfork = True
        else:
            self._on_fork(int(line["detach"]))

    def _on_fork(self, leaving: int) -> None:
        process, is_vfork, self._is_vfork = self._target.GetProcess(), self._is_vfork, False
        if self.follows_child:
            if not is_vfork:
                self._changes.copy_to_followed_child(process)
        elif not is_vfork:
            self._changes.copy_to_child(process, leaving)
        elif self._insertions.begin(process):
            self._log_owner.EnableLog("lldb", ["break"])
        self._reporter.tell(leaving)
