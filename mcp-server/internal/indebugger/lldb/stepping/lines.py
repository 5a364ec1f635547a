"""The code of a function by its lines, and the calls in it."""
from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import lldb

from .. import sources
from ..machine.registry import processor_of


class Line(NamedTuple):
    path: str
    number: int


class Inlined(NamedTuple):
    """One copy of an inlined function."""

    name: str
    start: int
    caller: Line


class Row(NamedTuple):
    """Instructions that follow each other, and belong to one line."""

    start: int
    end: int
    line: Line
    inside: tuple[Inlined, ...]  # outermost first

    def line_in(self, scope: tuple[Inlined, ...]) -> Line | None:
        """Return its line as a frame sees it that is inside those copies, or None if it is not that frame's code."""
        if self.inside[:len(scope)] != scope:
            return None
        return self.inside[len(scope)].caller if len(self.inside) > len(scope) else self.line


class Call(NamedTuple):
    site: int
    destination: int | None  # None if it goes through a pointer


class Flow(NamedTuple):
    """Where some code may lead."""

    exits: set[int]
    calls: list[Call]
    # The jumps through a pointer, as in a switch. Only the running program tells where they lead.
    jumps: set[int]


def line_of(entry: lldb.SBLineEntry) -> Line:
    return Line(entry.GetFileSpec().fullpath or "", entry.GetLine())


def copies_around(block: lldb.SBBlock) -> tuple[Inlined, ...]:
    block = block.GetContainingInlinedBlock()
    if not block.IsValid():
        return ()
    caller = Line(block.GetInlinedCallSiteFile().fullpath or "", block.GetInlinedCallSiteLine())
    return (*copies_around(block.GetParent()), Inlined(block.GetInlinedName() or "", block.GetRangeStartAddress(0).GetFileAddress(), caller))


def row_at(target: lldb.SBTarget, start: int) -> Row | None:
    address = target.ResolveLoadAddress(start)
    entry = address.GetLineEntry()
    if not entry.IsValid():
        return None
    size = entry.GetEndAddress().GetFileAddress() - address.GetFileAddress()
    return Row(start, start + max(size, 1), line_of(entry), copies_around(address.GetBlock()))


def ranges_of(target: lldb.SBTarget, function: lldb.SBFunction) -> list[range]:
    """An optimised function may lie in several pieces."""
    block = function.GetBlock()
    return [range(block.GetRangeStartAddress(index).GetLoadAddress(target), block.GetRangeEndAddress(index).GetLoadAddress(target))
            for index in range(block.GetNumRanges())]


def rows_in(target: lldb.SBTarget, ranges: list[range]) -> Iterator[Row]:
    for piece in ranges:
        address = piece.start
        while address < piece.stop:
            row = row_at(target, address)
            address = row.end if row else address + 1
            if row:
                yield row


def walk(target: lldb.SBTarget, start: int, own: list[range], is_beyond: Callable[[Row], bool]) -> Flow:
    """Follow a function's code from an address, up to the rows that lie beyond."""
    flow, seen, coming = Flow(set(), [], set()), set[int](), [start]
    while coming:
        address = coming.pop()
        row = row_at(target, address) if address not in seen and any(address in piece for piece in own) else None
        seen.add(address)
        if row and is_beyond(row):
            flow.exits.add(address)
        elif row:
            coming.append(row.end)
            for is_call, call in _branches(target, row):
                destination = call.destination
                if is_call or not any(destination in piece for piece in own if destination):  # a jump may be a tail call
                    flow.calls.append(call)
                if not is_call and destination:
                    coming.append(destination)
                elif not is_call:
                    flow.jumps.add(call.site)
    return flow


def successors(target: lldb.SBTarget, row: Row) -> list[int]:
    return [row.end, *(call.destination for is_call, call in _branches(target, row) if not is_call and call.destination)]


def _branches(target: lldb.SBTarget, row: Row) -> Iterator[tuple[bool, Call]]:
    """Each comes with whether it is a call, and not a jump."""
    start = target.ResolveLoadAddress(row.start)
    for instruction in target.GetInstructions(start, target.ReadMemory(start, row.end - row.start, lldb.SBError()) or b"\0"):
        if instruction.DoesBranch() and not (mnemonic := instruction.GetMnemonic(target) or "").startswith("ret"):
            direct = re.search(r"(?:^|, )(0x[0-9a-f]+)$", instruction.GetOperands(target) or "")
            yield processor_of(target).is_call(mnemonic), Call(instruction.GetAddress().GetLoadAddress(target), int(direct[1], 16) if direct else None)


def next_rows(target: lldb.SBTarget, start: int) -> set[int]:
    """Return where the first whole row with a line may begin, from an address on."""
    address = target.ResolveLoadAddress(start)
    is_whole = address.GetLineEntry().GetStartAddress() == address
    flow = walk(target, start, ranges_of(target, address.GetFunction()), lambda row: row.line.number != 0 and (is_whole or row.start != start))
    return flow.exits or {start}


def name_at(target: lldb.SBTarget, address: int) -> str:
    return re.sub(sources.RUST_HASH, "", target.ResolveLoadAddress(address).GetSymbol().GetName() or "")
