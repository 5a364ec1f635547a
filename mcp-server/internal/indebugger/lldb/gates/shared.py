"""The memory that the program's gates share with us. It outlasts the program.

We write a word that gates change only while every thread is stopped, as Python has no atomic operations.
"""
from __future__ import annotations

import mmap
from collections.abc import Iterator

from ..machine.gate_maker import RING_ROWS, ROW_WORDS, TICKET_BITS, Unfit

_COUNTERS = 1 << 17  # words
_IS_OPEN, _FIRST_COUNTER = 0, 8  # on different cache lines
_LOW = (1 << TICKET_BITS) - 1
SIZE = (_COUNTERS + RING_ROWS * ROW_WORDS) * 8


class Memory:
    def __init__(self, descriptor: int, address: int) -> None:
        """The address is that of the same bytes in the program."""
        self.words, self._address, self._free = memoryview(mmap.mmap(descriptor, SIZE)).cast("Q"), address, _FIRST_COUNTER
        self.is_open = True
        self.is_open_at, self.ring_at = self.address_of(_IS_OPEN), self.address_of(_COUNTERS)

    def address_of(self, word: int) -> int:
        return self._address + 8 * word

    def new_word(self) -> int:
        if self._free == _COUNTERS:
            raise Unfit("too many conditions have been tried in this run; call restart_debugging")
        self._free += 1
        return self._free - 1

    @property
    def is_open(self) -> bool:
        return bool(self.words[_IS_OPEN])

    @is_open.setter
    def is_open(self, is_open: bool) -> None:
        self.words[_IS_OPEN] = is_open


class Tickets:
    """Each lets one hit pass."""

    def __init__(self, memory: Memory) -> None:
        self._words, self._word = memory.words, memory.new_word()
        self.address = memory.address_of(self._word)
        self._words[self._word] = 1 << TICKET_BITS  # so that no row of the empty ring seems written
        self._seen = self.next

    @property
    def next(self) -> int:
        return self._words[self._word] >> TICKET_BITS

    def allow(self, count: int) -> None:
        self._words[self._word] = self.next << TICKET_BITS | min(max(count, 0), _LOW >> 1)

    def newly_taken(self) -> int:
        before, self._seen = self._seen, self.next
        return self._seen - before & _LOW


class Ring:
    """Rows in the order of their tickets."""

    def __init__(self, memory: Memory) -> None:
        self.tickets, self._words = Tickets(memory), memory.words[_COUNTERS:]
        self.next_to_read = self.tickets.next
        self._late: list[int] = []  # the tickets of threads that were stopped, or interrupted, as they wrote

    @property
    def room(self) -> int:
        return min(self._late, default=self.next_to_read) + RING_ROWS - self.tickets.next

    @property
    def unwritten(self) -> int:
        return len(self._late)

    def write(self, stamp: int, row: list[int]) -> None:
        start = (stamp >> TICKET_BITS) % RING_ROWS * ROW_WORDS
        for index, word in (*enumerate(row, 1), (0, stamp)):
            self._words[start + index] = word

    def take(self, is_stopped: bool) -> Iterator[memoryview]:
        """Yield runs of whole rows. While the program runs, one that is being written holds back those after it."""
        for ticket in [ticket for ticket in self._late if self._written(ticket, 1)]:
            self._late.remove(ticket)
            yield self._rows(ticket, 1)
        while waiting := self.tickets.next - self.next_to_read:
            count = self._written(self.next_to_read, min(waiting, RING_ROWS - self.next_to_read % RING_ROWS))
            if not count and not is_stopped:
                return
            first, self.next_to_read = self.next_to_read, self.next_to_read + max(count, 1)
            if count:
                yield self._rows(first, count)
            else:
                self._late.append(first)

    def _rows(self, ticket: int, count: int) -> memoryview:
        start = ticket % RING_ROWS * ROW_WORDS
        return self._words[start:start + count * ROW_WORDS]

    def _written(self, ticket: int, most: int) -> int:
        stamps = self._rows(ticket, most).cast("B").cast("I")[1::2 * ROW_WORDS].tolist()
        if stamps == list(range(ticket, ticket + most)):
            return most
        return next(index for index, stamp in enumerate(stamps) if stamp != ticket + index)
