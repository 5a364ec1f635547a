"""Makes the data of a module with thread-local variables known by its addresses again.

LLDB loads the thread-local segment over the data segment that it shares an address with. No address in the rest of
that segment then has a module or a symbol, so the virtual tables there tell no object's type.

For LLDB 18. Test: TestOlderLLDBFaults/hidden_segments.
"""
from __future__ import annotations

import lldb

from . import versions

_ELSEWHERE = 1 << 62


def is_needed() -> bool:
    return not versions.is_at_least(19)


def _shared_segments(module: lldb.SBModule) -> list[lldb.SBSection]:
    cover = module.FindSection("PT_TLS[0]")
    if not is_needed() or not cover.IsValid():
        return []
    return [each for each in module.sections if (each.GetName() or "").startswith("PT_LOAD") and each.GetFileAddress() == cover.GetFileAddress()]


def _is_hidden(target: lldb.SBTarget, segment: lldb.SBSection) -> bool:
    start = segment.GetLoadAddress(target)
    return start != lldb.LLDB_INVALID_ADDRESS and not target.ResolveLoadAddress(start + segment.GetByteSize() - 1).GetModule().IsValid()


def is_uncovered(target: lldb.SBTarget, module: lldb.SBModule) -> bool:
    """Whether that has been done since the module last loaded."""
    return any(not _is_hidden(target, segment) for segment in _shared_segments(module))


def uncover(target: lldb.SBTarget, module: lldb.SBModule) -> None:
    """LLDB takes this for more loads of the module."""
    for segment in _shared_segments(module):
        if _is_hidden(target, segment):
            start = segment.GetLoadAddress(target)
            target.SetSectionLoadAddress(segment, _ELSEWHERE + start)  # LLDB ignores an address that has not changed
            target.SetSectionLoadAddress(segment, start)
