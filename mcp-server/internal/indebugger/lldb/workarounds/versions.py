"""Which LLDB this is."""
from __future__ import annotations

import functools
import re

import lldb

# The LLVM that Apple branched from, by the hundreds of its own number: lldb-1600 is Xcode 16's, and lldb-1700 that of 16.3.
# From lldb-2100 on, the two agree.
_APPLE = {16: 17, 17: 19}


@functools.cache
def is_at_least(major: int) -> bool:
    return major_in(lldb.SBDebugger.GetVersionString()) >= major


def major_in(version: str) -> int:
    found = re.search(r"\d+", version)
    number = int(found[0]) if found else 0
    return _APPLE.get(number // 100, number // 100) if number >= 1000 else number
