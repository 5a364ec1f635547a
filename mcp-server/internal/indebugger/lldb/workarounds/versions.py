"""Which LLDB this is."""
from __future__ import annotations

import functools
import re

import lldb


@functools.cache
def is_at_least(major: int) -> bool:
    """Apple's LLDB has far higher numbers of its own, and so counts as the newest."""
    version = re.search(r"(\d+)", lldb.SBDebugger.GetVersionString())
    return bool(version and int(version[1]) >= major)
