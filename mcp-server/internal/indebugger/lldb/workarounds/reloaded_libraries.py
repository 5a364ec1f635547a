"""Puts the breakpoints back into a library that is loaded again.

When a library goes, the debug server fails to take its traps out, and keeps its record of them. So it takes them for
being in place when that library, or another, comes at the same address.

Seen in LLDB 20, and not in 22. Test: TestWorkaroundsAreStillNeeded/reloaded_libraries.
"""
from __future__ import annotations

import lldb

from .. import failures, state
from ..control import breakpoints
from . import hidden_segments, versions

_OWNER = "libraries"


def watch(target: lldb.SBTarget) -> None:
    """A breakpoint's resolver is the one thing that LLDB calls as each library loads."""
    if not versions.is_at_least(22) and not any(hidden.owner == _OWNER for hidden in state.of_target(target).hidden.values()):
        with breakpoints.unannounced(target):
            breakpoints.hide(breakpoints.create_scripted(target, Loads), _OWNER, None)


class Loads:
    def __init__(self, breakpoint: lldb.SBBreakpoint, _arguments: lldb.SBStructuredData, _session: object) -> None:
        self._target = breakpoint.GetTarget()

    def __callback__(self, context: lldb.SBSymbolContext) -> None:
        try:
            if self._target.GetProcess().IsValid() and context.GetModule().GetFileSpec() != self._target.GetExecutable():
                self._renew(context.GetModule())
        except Exception as error:
            failures.record_bug(error)

    def _renew(self, module: lldb.SBModule) -> None:
        if hidden_segments.is_uncovered(self._target, module):  # this is no real load, which would have hidden it again
            return
        loaded, path = state.of_process(self._target.GetProcess()).loaded_libraries, module.GetFileSpec().fullpath or ""
        has_any_gone = path in loaded or not loaded <= {each.GetFileSpec().fullpath for each in self._target.modules}
        loaded.add(path)
        if not has_any_gone:
            return
        for breakpoint in self._target.breakpoint_iter():
            for location in breakpoint:
                if location.IsEnabled() and location.GetAddress().GetModule() == module:
                    # LLDB may not have set it again yet. Only taking out one that is set clears the record.
                    for enabled in (False, True, False, True):
                        location.SetEnabled(enabled)
