"""The debugged process: its memory, and the caches of what has been learnt about it."""
from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator
from typing import Literal, TypeVar

import lldb

from .. import state
from ..errors import ExpressionError, Unreadable
from ..machine.raw import PAGE
from ..workarounds import hidden_segments

ByteOrder = Literal["little", "big"]
_Cache = TypeVar("_Cache")

_LINE = 512  # what LLDB itself fetches for any smaller read
_ADDRESS_LIMIT = 1 << 64
_WALK_SECONDS = 10
_BLOCK_BITS = 17
_BLOCK_MASK = (1 << _BLOCK_BITS) - 1


class Program:
    """One run of the program, with what has been learnt about it that no stop changes."""

    def __init__(self, process: lldb.SBProcess) -> None:
        self.process = process
        self.target = process.GetTarget()
        self.word_size = process.GetAddressByteSize()
        self.byte_order: ByteOrder = "big" if process.GetByteOrder() == lldb.eByteOrderBig else "little"
        self.was_changed = False  # an expression has assigned something, or called a function
        self._caches: dict[type, object] = {}
        self._lines: dict[int, bytes] | None = None
        self._unloads, self._unload = lldb.SBListener("unloads"), lldb.SBEvent()
        self.target.GetBroadcaster().AddListener(self._unloads, lldb.SBTarget.eBroadcastBitModulesUnloaded)
        if hidden_segments.is_needed():  # in a core file, whose modules nothing saw load
            for module in self.target.modules:
                hidden_segments.uncover(self.target, module)

    def cache(self, kind: type[_Cache]) -> _Cache:
        """Return this program's one instance of a class, made on first use. Each module declares those that it needs."""
        cache = self._caches.get(kind)
        if not isinstance(cache, kind):
            cache = self._caches[kind] = kind()
        return cache

    def forget_unloaded(self) -> None:
        """Drop the caches after a dlclose or an exec, as other code and data may then have the same addresses."""
        # With no event waiting, GetNextEvent alone would sleep for the kernel's timer slack.
        while self._unloads.PeekAtNextEvent(self._unload) and self._unloads.GetNextEvent(self._unload):
            self._caches.clear()

    @contextlib.contextmanager
    def unchanging(self) -> Iterator[None]:
        """Let many small reads share one of LLDB's. The block must not write memory or run the program."""
        self._lines = {}
        try:
            yield
        finally:
            self._lines = None

    def read(self, address: int, size: int) -> bytes:
        if size <= 0:
            return b""
        lines, offset = self._lines, address % _LINE
        if lines is not None and offset + size <= _LINE and 0 <= address < _ADDRESS_LIMIT:
            start = address - offset
            if start not in lines:
                lines[start] = self.process.ReadMemory(start, _LINE, lldb.SBError()) or b""
            if len(lines[start]) == _LINE:
                return lines[start][offset:offset + size]
        if 0 <= address and address + size < _ADDRESS_LIMIT:
            data = self.process.ReadMemory(address, size, lldb.SBError())
            if data is None or len(data) != size:
                data = self._read_constant(address, size)
            if data is not None and len(data) == size:
                return data
        raise Unreadable(address % _ADDRESS_LIMIT)

    def _read_constant(self, address: int, size: int) -> bytes | None:
        """A core file leaves out code and constants, which are in the executable and its libraries."""
        place = self.target.ResolveLoadAddress(address)
        section = place.GetSection()
        if not section.IsValid() or section.GetPermissions() & lldb.ePermissionsWritable:
            return None
        return self.target.ReadMemory(place, size, lldb.SBError())

    def is_readable(self, address: int) -> bool:
        try:
            self.read(address, 1)
        except Unreadable:
            return False
        return True

    def word(self, address: int) -> int:
        return int.from_bytes(self.read(address, self.word_size), self.byte_order)

    def write(self, address: int, data: bytes) -> None:
        if self.process.WriteMemory(address, data, lldb.SBError()) != len(data):
            raise ExpressionError(f"cannot write memory at {address:#x}")

    def pages(self, address: int, limit: int) -> Iterator[bytes]:
        """Yield up to `limit` bytes in pieces, none of which straddles into an unmapped page."""
        size, end = 256, address + limit
        while address < end:
            piece = min(size - address % size, end - address)
            try:
                data = self.read(address, piece)
            except Unreadable:
                data = self._read_constant(address, piece) or b""  # its section may end within the piece
                if not data:
                    raise
            yield data
            piece = len(data)
            address, size = address + piece, PAGE


def program_of(process: lldb.SBProcess) -> Program:
    known = state.of_process(process)
    if known.program is None:
        known.program = Program(process)
    known.program.forget_unloaded()
    return known.program


class LinkReader:
    """Reads the pointers of a linked structure.

    Each read is a round trip to the debug server, so a long walk switches to whole
    blocks, which hold many nodes each.
    """

    _SINGLE_READS = 256

    def __init__(self, program: Program) -> None:
        self._program = program
        self._blocks: dict[int, memoryview] = {}
        self._single_reads = 0
        self._shift = program.word_size.bit_length() - 1
        self._deadline = time.monotonic() + _WALK_SECONDS

    def word(self, address: int) -> int:
        block = self._blocks.get(address >> _BLOCK_BITS)
        if block:
            return block[(address & _BLOCK_MASK) >> self._shift]
        if time.monotonic() > self._deadline:
            raise ExpressionError(f"gave up following links after {_WALK_SECONDS} s")
        self._single_reads += 1
        if block is None and self._single_reads > self._SINGLE_READS:
            self._load(address >> _BLOCK_BITS)
        return self._program.word(address)

    def _load(self, number: int) -> None:
        program = self._program
        try:
            data = program.read(number << _BLOCK_BITS, 1 << _BLOCK_BITS)
        except Unreadable:
            data = b""  # the edge of a mapping: its words are read one by one
        usable = data if program.byte_order == "little" else b""
        self._blocks[number] = memoryview(usable).cast("Q" if program.word_size == 8 else "I")
