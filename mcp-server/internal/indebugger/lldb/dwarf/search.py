"""Finds the units that may declare a name, for what LLDB does not index."""
from __future__ import annotations

import re
import time
from collections.abc import Iterator

from ..errors import ExpressionError
from .reader import DebugInfo, Unit

_LARGEST_SECTION = 1 << 30
_SEARCH_SECONDS = 10


def units_mentioning(info: DebugInfo, name: str) -> Iterator[Unit]:
    """A unit has a name in itself, or the name's offset in itself or in its table of offsets."""
    stored, deadline = name.encode() + b"\0", time.monotonic() + _SEARCH_SECONDS
    offsets = [found.start().to_bytes(4, "little") for found in re.finditer(re.escape(stored), info.read(".debug_str", 0, _LARGEST_SECTION))]
    for unit in info.units():
        if time.monotonic() > deadline:
            raise ExpressionError(f"gave up searching the program's other files for {name}")
        base = unit.string_offsets
        holder = unit.data if not base else info.read(
            ".debug_str_offsets", base, int.from_bytes(info.read(".debug_str_offsets", base - 8, 4), "little"))
        if stored in unit.data or any(offset in holder for offset in offsets):
            yield unit
