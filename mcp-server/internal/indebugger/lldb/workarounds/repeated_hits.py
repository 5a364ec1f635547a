"""Makes one hit of a pass that a signal interrupts.

To leave a breakpoint, LLDB lifts it and runs one instruction. If a signal is waiting, that step enters the handler, which
returns to the breakpoint. LLDB takes that for a new hit. With a timer that is faster than LLDB, the thread never gets away.

Seen in LLDB 20 and 22. Test: TestWorkaroundsAreStillNeeded/repeated_hits.
"""
from __future__ import annotations

import collections
from collections.abc import Callable
from typing import NamedTuple

import lldb

from .. import state
from ..control import continued_lines, plans, verdicts
from ..machine import raw, signals, stub
from ..machine.registry import processor_of

_DWARF_REGISTERS = 32
# The debug server would not tell LLDB of a watchpoint that our own step meets, so then it is the last resort.
_REPEATS_WITH_WATCHPOINTS = 10


class Pass(NamedTuple):
    """A handler that returns restores every register, and one that jumps away hardly will."""

    thread_id: int
    address: int
    registers: tuple[int | None, ...]


def _pass_of(thread: lldb.SBThread) -> Pass:
    frame = thread.GetFrameAtIndex(0)
    names = map(processor_of(thread.GetProcess().GetTarget()).dwarf_register, range(_DWARF_REGISTERS))
    return Pass(thread.GetThreadID(), frame.GetPC(), (frame.GetSP(), *(raw.register(frame, name) for name in names if name)))


def expect(thread: lldb.SBThread, register: Callable[[str], int]) -> None:
    """Take the registers with which a handler will return to a breakpoint, in a pass that has been counted."""
    process = thread.GetProcess()
    names = filter(None, map(processor_of(process.GetTarget()).dwarf_register, range(_DWARF_REGISTERS)))
    state.of_process(process).interruptions.passes.add(Pass(thread.GetThreadID(), register("pc"), (register("sp"), *map(register, names))))


def note_signal(thread: lldb.SBThread) -> None:
    """At a signal that the thread is about to get. Its handler runs first, unless the signal has shown itself too fast for that."""
    process, number, thread_id = thread.GetProcess(), signals.number_of(thread), thread.GetThreadID()
    known = state.of_process(process).interruptions
    is_new = thread_id not in known.signalled  # it keeps its reason while LLDB takes other threads past their breakpoints
    known.signalled.add(thread_id)
    if not is_new or signals.likely_disposition(process, number) != "handled" or not plans.is_leaving_breakpoint(thread):
        return
    this = _pass_of(thread)
    repeats = known.repeats[this]
    if repeats:
        known.fast_signals.add(number)
    may_step = number in known.fast_signals and (not process.GetTarget().GetNumWatchpoints() or repeats >= _REPEATS_WITH_WATCHPOINTS)
    if not (may_step and stub.step_past_breakpoint(thread, number)):
        known.passes.add(this)


def note_hit(thread: lldb.SBThread) -> None:
    """Comes first at every hit that we see, and marks a repeat in the thread's verdicts."""
    known = state.of_process(thread.GetProcess()).interruptions
    known.signalled.discard(thread.GetThreadID())
    if verdicts.are_fresh(thread):
        return
    if continued_lines.note_hit(thread):
        verdicts.current(thread).repeat = verdicts.Repeat.LATER_PART
    if not (known.passes or known.repeats):
        return
    this = _pass_of(thread)
    if this in known.passes:
        known.passes.remove(this)
        known.repeats[this] += 1
        verdicts.current(thread).repeat = verdicts.Repeat.AFTER_HANDLER
    else:
        known.repeats = collections.Counter({one: count for one, count in known.repeats.items() if one.thread_id != this.thread_id})


def forget_all_but(process: lldb.SBProcess, addresses: set[int]) -> None:
    """A pass whose breakpoint has gone makes no second hit."""
    known = state.of_process(process).interruptions
    known.passes = {one for one in known.passes if one.address in addresses}
