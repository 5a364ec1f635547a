"""Tells memory that the program has set from memory that only holds left-overs.

Left-overs differ between runs that did the same, as they include the C library's random guards.
"""
from __future__ import annotations

import contextlib
import functools
import re
from typing import NamedTuple

import lldb

from ..control import breakpoints, late_addresses
from ..errors import ExpressionError
from ..values import declarations
from ..values.datatypes import STRUCT
from ..values.memory import Program
from ..values.scopes import Scope
from .parts import MOST_BYTES, locals_of

# Each call that is looked at costs a stop.
_MOST_CALLS = 200


class Unset(NamedTuple):
    """A local that is declared without a value, or whose constructor may pass over a member."""

    function: int  # the address of the function whose frame holds it
    frame: int  # the index of that frame among those that are not inlined
    offset: int  # from the frame's address
    size: int


def unset_locals(frame: lldb.SBFrame, index: int) -> list[Unset]:
    """Rust lets no code read such a local, and Zig fills it with a pattern."""
    scope, found = Scope(frame), []
    if not scope.language.includes_headers:
        return []
    function = frame.GetFunction().GetStartAddress().GetLoadAddress(scope.program.target)
    lines = declarations.source_lines(scope.program, frame.GetLineEntry().GetFileSpec())
    for name, value in locals_of(frame).items():
        line = scope.declaration_line(name)
        if not line or value.address is None or not frame.GetSP() - MOST_BYTES <= value.address < frame.GetCFA():
            continue
        if value.type.kind == STRUCT or not re.search(rf"\b{re.escape(name)}\s*(\[[^]]*\]\s*)*=", "".join(lines[line - 1:line])):
            found.append(Unset(function, index, value.address - frame.GetCFA(), min(value.type.size, MOST_BYTES)))
    return found


class Leftovers:
    """In the second run: keeps what those locals held when their function was called."""

    def __init__(self, program: Program, unset: list[Unset]) -> None:
        self._program, self._unset = program, unset
        self._calls = dict.fromkeys((local.function for local in unset), 0)
        self._at_call: dict[tuple[Unset, int], bytes] = {}  # by the local and its frame's address
        # Each member that held left-overs, with its text in both runs. A copy of its object has the same.
        self.members: set[tuple[str, str, str]] = set()

    def follow_calls(self, owner: str, modules: list[str]) -> None:
        """Take the path of each frame's module."""
        target, paths = self._program.target, {local.function: modules[local.frame] for local in self._unset}
        for function, calls in self._calls.items():
            if calls <= _MOST_CALLS:
                entry = late_addresses.create(target, function, paths[function])
                breakpoints.hide(entry, owner, None, functools.partial(self._on_call, entry))

    def _on_call(self, entry: lldb.SBBreakpoint, frame: lldb.SBFrame) -> bool:
        function = frame.GetPC()
        self._calls[function] += 1
        if self._calls[function] <= _MOST_CALLS:
            self.note_call(function, frame.GetCFA())
        else:
            entry.SetEnabled(False)
            self._at_call = {key: data for key, data in self._at_call.items() if key[0].function != function}
        return False

    def note_call(self, function: int, cfa: int) -> None:
        for local in self._unset:
            if local.function == function:
                self._at_call.pop((local, cfa), None)
                with contextlib.suppress(ExpressionError):  # the stack has not grown so far yet
                    self._at_call[local, cfa] = self._program.read(cfa + local.offset, local.size)

    def may_hold(self, address: int, size: int, cfas: list[int]) -> bool:
        """Tell whether some bytes may be left-overs, in a stack with these frame addresses."""
        for local in self._unset:
            start = address - cfas[local.frame] - local.offset
            if 0 <= start < local.size:
                then = self._at_call.get((local, cfas[local.frame]))
                return then is None or self._program.read(address, min(size, local.size - start)) == then[start:start + size]
        return self._is_freed_mark(address)

    def _is_freed_mark(self, address: int) -> bool:
        """glibc writes a random key in a freed block, after a link that it scrambles with the block's address."""
        size = self._program.word_size
        block = address - address % (2 * size)
        if address < block + size or not self._program.is_readable(block - size):
            return False
        link = self._program.word(block) ^ block >> 12
        return link == 0 or (link % (2 * size) == 0 and link != block >> 12 and self._program.is_readable(link))
