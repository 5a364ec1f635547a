"""The processors that the script knows."""
from __future__ import annotations

import lldb

from . import processor, x86_64

# By how a target's triple begins.
_PROCESSORS: dict[str, processor.Processor] = {
    "x86_64": x86_64.X86_64(),
}
_UNKNOWN = processor.Processor()


def processor_of(target: lldb.SBTarget) -> processor.Processor:
    triple = target.GetTriple() or ""
    if "windows" in triple:  # its calling conventions are its own
        return _UNKNOWN
    return next((known for prefix, known in _PROCESSORS.items() if triple.startswith(prefix)), _UNKNOWN)
