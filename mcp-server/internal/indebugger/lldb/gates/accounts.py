"""Keeps the script's counts and rows in step with what the gates have let pass."""
from __future__ import annotations

import itertools
import threading
from typing import TYPE_CHECKING

from ..machine import terms
from ..machine.gate_maker import ROW_WORDS, TICKET_BITS, Test
from ..machine.terms import Term
from .filters import Filter, Recorder
from .shared import Memory, Ring, Tickets

if TYPE_CHECKING:
    from ..control.gating import Tally

_RECORDER, _THREAD, _FIRST_COLUMN = 1, 2, 3  # in a row


class Accounts:
    """Any thread may use it. It calls nothing of LLDB's, so its lock cannot meet theirs."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._lock = memory, threading.Lock()
        self.ring = Ring(memory)
        self._tickets: dict[Tally, Tickets] = {}
        self._recorders: list[tuple[Tally, Recorder]] = []
        # By a gate's word of passes: who is told of them, and how many it knows of.
        self._followers: dict[int, tuple[Tally, int]] = {}
        # Those of the gates that were armed since the last stop.
        self._counting: set[Tally] = set()
        self._recording: set[Tally] = set()
        # A word with the ring's next ticket, as it was when all rows were last delivered.
        self._delivered = memory.new_word()

    def test_for(self, wanted: Filter) -> Test:
        assert wanted.tally is not None
        with self._lock:
            if wanted.recorder is None:
                if wanted.tally not in self._tickets:
                    self._tickets[wanted.tally] = Tickets(self._memory)
                return Test(wanted.counts_if, self._tickets[wanted.tally].address)
            self._recorders.append((wanted.tally, wanted.recorder))
            row = terms.constant(len(self._recorders) - 1), terms.FALSE if wanted.recorder.is_output else terms.THREAD_ID
            return Test(wanted.counts_if, self.ring.tickets.address, (*row, *(column.term for column in wanted.recorder.columns)))

    def follow_passes(self, word: int, tally: Tally) -> None:
        with self._lock:
            self._followers.setdefault(word, (tally, self._memory.words[word]))

    def has_rows_waiting(self) -> Term:
        taken = terms.load(terms.constant(self.ring.tickets.address + TICKET_BITS // 8), TICKET_BITS // 8)
        return terms.negation(terms.apply("equal", taken, terms.load(terms.constant(self._memory.address_of(self._delivered)), 8)))

    def begin(self, wanted: Filter) -> None:
        with self._lock:
            if wanted.tally is not None:
                (self._counting if wanted.recorder is None else self._recording).add(wanted.tally)

    def collect(self, is_stopped: bool) -> None:
        """At a stop, the tickets that are left go too, as the script may now count hits itself."""
        with self._lock:
            for tally in self._counting:
                tickets = self._tickets[tally]
                if is_stopped:
                    tickets.allow(0)
                if taken := tickets.newly_taken():
                    tally.add(taken)
            for word, (tally, known) in self._followers.items():
                if (passes := self._memory.words[word]) > known:
                    self._followers[word] = tally, passes
                    tally.add(passes - known)
            if is_stopped:
                self.ring.tickets.allow(0)
            for rows in self.ring.take(is_stopped):
                self._deliver(rows)
            self._memory.words[self._delivered] = self.ring.next_to_read

    def _deliver(self, rows: memoryview) -> None:
        start = 0
        for number, run in itertools.groupby(rows[_RECORDER::ROW_WORDS].tolist()):
            tally, recorder = self._recorders[number]
            count = len(list(run))
            own, start = rows[start:start + count * ROW_WORDS], start + count * ROW_WORDS
            tally.add(count)
            recorder.deliver(own[_THREAD::ROW_WORDS].tolist(),
                             [column.spell(own[index::ROW_WORDS].tolist()) for index, column in enumerate(recorder.columns, _FIRST_COLUMN)])

    def finish_row(self, ticket: int, row: list[int]) -> None:
        """For a thread that is taken out of its gate. It may have written the row already, which may have been delivered."""
        with self._lock:
            self.ring.write(ticket, row)

    def hand_out(self) -> None:
        """Before the program goes on."""
        with self._lock:
            for tally in self._counting:
                self._tickets[tally].allow(tally.allowance())
            if self._recording:
                self.ring.tickets.allow(min(self.ring.room, *(tally.allowance() - self.ring.unwritten for tally in self._recording)))

    def end(self) -> None:
        """At a stop, once no gate is armed."""
        self.collect(is_stopped=True)
        with self._lock:
            self._counting.clear()
            self._recording.clear()
