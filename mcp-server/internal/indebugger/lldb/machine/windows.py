"""Windows, where a crash is an exception, which LLDB gives only as text."""
from __future__ import annotations

import re
from typing import NamedTuple

from .system import System

BREAKPOINT = 0x80000003
# The function of the thread that Windows starts in a program to pause it.
BREAK_IN = "DbgUiRemoteBreakin"

# As LLDB's ProcessWindows words it. For a minidump it ends after the first address.
_DESCRIPTION = re.compile(r"Exception (0x[0-9a-f]+) encountered at address 0x[0-9a-f]+(?:: (.*) location (0x[0-9a-f]+))?")


class Raised(NamedTuple):
    code: int
    access: str = ""  # "reading", "writing" or "executing"
    address: int | None = None


def parse_exception(description: str) -> Raised | None:
    found = _DESCRIPTION.match(description)
    if not found:
        return None
    if not found[3]:
        return Raised(int(found[1], 16))
    access = "executing" if "(DEP)" in found[2] else found[2].rpartition(" ")[2]
    return Raised(int(found[1], 16), access if access in ("reading", "writing", "executing") else "", int(found[3], 16))


class Windows(System):
    has_siginfo = False
    long_size = 4
    has_one_long_double = False
    has_pdb_files = True
    lldb_finds_aggregates = False
    repeats_addresses = False
