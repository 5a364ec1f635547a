"""Gets memory in the program for gates: near each module's code, and far from where the program's own will go."""
from __future__ import annotations

import mmap
import os
from typing import NamedTuple

import lldb

from ..machine import system_calls
from ..machine.gate_maker import GateMaker, Unfit
from ..machine.raw import PAGE
from . import shared

_CODE_SIZE = 32 << 20
_NO_RESERVE, _CLOSE_ON_EXEC = 0x4000, 1  # Python's mmap lacks these
_REFUSED = "the program has no room for our code, or may not map any; break at a line that is passed less often"


class Region:
    """Has the gates of one section of code, and after them an image of that section, where the jumps over its lines land."""

    def __init__(self, start: int, distance: int) -> None:
        self.door, self.distance = start, distance
        self.free, self._end = start + 64, start + _CODE_SIZE

    def take(self, size: int) -> None:
        if self.free + size > self._end:
            raise Unfit(_REFUSED)
        self.free += -(-size // 16) * 16


class Section(NamedTuple):
    start: int
    end: int


def section_of(frame: lldb.SBFrame) -> Section:
    section = frame.GetPCAddress().GetSection()
    if not section.IsValid():
        raise Unfit(_REFUSED)
    start = section.GetLoadAddress(frame.GetThread().GetProcess().GetTarget())
    return Section(start, start + section.GetByteSize())


def new_region(frame: lldb.SBFrame, maker: GateMaker, section: Section) -> Region:
    for distance in maker.distances:
        start = (section.start + distance) // PAGE * PAGE - _CODE_SIZE
        size = section.end + distance + maker.jump_size - start
        if system_calls.map_at(frame, start, size, mmap.PROT_READ | mmap.PROT_EXEC, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _NO_RESERVE):
            frame.GetThread().GetProcess().WriteMemory(start, maker.door, lldb.SBError())
            return Region(start, distance)
    raise Unfit(_REFUSED)


def share(frame: lldb.SBFrame, region: Region) -> shared.Memory:
    """The program has the file open only while it is stopped."""
    address = region.door - shared.SIZE
    try:
        theirs = system_calls.call(frame, "memfd_create", b"debugger-mcp\0", _CLOSE_ON_EXEC)
        try:
            with open(f"/proc/{frame.GetThread().GetThreadID()}/fd/{theirs}", "r+b") as file:
                os.ftruncate(file.fileno(), shared.SIZE)
                if system_calls.map_at(frame, address, shared.SIZE, mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_SHARED, theirs):
                    return shared.Memory(file.fileno(), address)
        finally:
            system_calls.call(frame, "close", theirs)
    except OSError:
        pass
    raise Unfit(_REFUSED)
