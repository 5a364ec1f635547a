"""Finds a source file that was compiled through a symlink, which LLDB does not match with its real path.

For LLDB before 20, which has target.source-realpath-prefixes. Test: TestOlderLLDBFaults/linked_sources.
"""
from __future__ import annotations

import os

import lldb

from ..paths import os_path
from . import versions


def spellings(target: lldb.SBTarget, path: str, line: int) -> list[str]:
    """The other paths under which the loaded code knows a file. It sets a breakpoint for a moment."""
    if versions.is_at_least(20):
        return []
    namesakes = target.BreakpointCreateByLocation(os.path.basename(path), line)
    recorded = {place.GetAddress().GetLineEntry().GetFileSpec().fullpath or path for place in namesakes}
    target.BreakpointDelete(namesakes.GetID())
    return sorted(other for other in recorded - {path} if os.path.realpath(os_path(other)) == os_path(path))
