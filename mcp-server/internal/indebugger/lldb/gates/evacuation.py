"""Takes threads out of gates, so that a stop shows the program's own code."""
from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import lldb

from .. import state
from ..control import breakpoints, gating, passed_signals
from ..machine import linux, signals
from ..machine.gate_maker import Point, Registers, Stage
from ..values.memory import program_of
from ..workarounds import repeated_hits
from . import contexts
from .contexts import Live

if TYPE_CHECKING:
    from .keeper import Gate, Keeper

_FAULTS = ("SIGSEGV", "SIGBUS", "SIGILL", "SIGTRAP")


def clear(keeper: Keeper) -> None:
    """At a stop that will be shown."""
    if not keeper.is_in_use:
        return
    rescue_all(keeper)
    keeper.lift_all()
    process, undecided = keeper.process, []
    addresses, has_handlers = breakpoints.addresses(process.GetTarget()), bool(signals.with_handlers(process))
    for thread in process:
        if _take_out(keeper, thread, addresses):
            undecided.append(thread)
        for saved in contexts.interrupted_in(thread, keeper.maker) if has_handlers else ():
            if found := keeper.find(saved):
                _return_to_program(keeper, thread, saved, *found)
                Live(thread)["pc"] = Live(thread)["pc"]
    keeper.rest()
    for thread in undecided:
        gating.decide_now(thread)


def _take_out(keeper: Keeper, thread: lldb.SBThread, addresses: set[int]) -> bool:
    """Return whether it now stands at a breakpoint that it has yet to hit, and that LLDB will step over."""
    registers = Live(thread)
    found = keeper.find(registers)
    if found is None:
        return False
    gate, point = found
    number = signals.number_of(thread)
    if number and signals.likely_disposition(keeper.process, number) == "handled" and thread.GetThreadID() not in state.of_stop(keeper.process).stray:
        _return_to_program(keeper, thread, registers, gate, point)  # the handler runs first, and returns to the breakpoint
        return False
    is_further = point.origin != gate.site and point.origin in addresses
    if is_further and not gating.can_decide(keeper.process, point.origin):
        return False  # it is shown in the gate, sooner than lose that hit
    if standing := keeper.gate_at(point.origin):
        keeper.shown_at_sites[thread.GetThreadID()] = standing
    return not _undo(keeper, registers, gate, point) or is_further


def _return_to_program(keeper: Keeper, thread: lldb.SBThread, registers: Registers, gate: Gate, point: Point) -> None:
    if _undo(keeper, registers, gate, point) and point.origin == gate.site:
        repeated_hits.expect(thread, registers.__getitem__)


def _undo(keeper: Keeper, registers: Registers, gate: Gate, point: Point) -> bool:
    """Put it where it would be with no gate, and return whether the gate has dealt with its hit."""
    read: Callable[[int, int], bytes] = program_of(keeper.process).read
    ticket = keeper.maker.ticket(registers, point)
    if ticket is not None and gate.code.row:
        keeper.accounts.finish_row(ticket, [int.from_bytes(read(registers["sp"] + offset, 8), "little") for offset in gate.code.row])
    keeper.maker.restore(registers, point, read)
    registers["pc"] = point.origin
    return ticket is not None or point.stage is Stage.PASSED


def rescue_all(keeper: Keeper) -> None:
    stop = state.of_stop(keeper.process)
    for thread in keeper.process:
        if signals.number_of(thread) and thread.GetThreadID() not in stop.stray and _rescue(keeper, thread):
            passed_signals.withhold(thread)


def _rescue(keeper: Keeper, thread: lldb.SBThread) -> bool:
    """At a signal. Return whether a gate caused it, in which case the thread will go on as if there had been none."""
    number, registers = signals.number_of(thread), Live(thread)
    name = signals.name_of(keeper.process, number)
    if name not in _FAULTS or not isinstance(signals.origin(thread, number), linux.Fault):
        return False
    if found := keeper.find(registers):
        if found[1].stage is not Stage.UNDECIDED:  # it is the program's own, in an instruction that was moved
            return False
        keeper.send_back(thread)
        return True
    entered = registers["pc"] - (keeper.maker.trap_advance if name == "SIGTRAP" else 0)
    gate = keeper.covering(entered)
    if gate is None or name not in ("SIGILL", "SIGTRAP"):
        return False
    keeper.midway_entries[gate.site] += 1
    keeper.lift(gate.site)
    registers["pc"] = entered
    return True


def leave_for_watchpoint(keeper: Keeper, thread: lldb.SBThread) -> bool:
    """Return whether the access was the program's, and not a gate's own read or use of the stack."""
    registers = Live(thread)
    found = keeper.find(registers)
    if found is None:
        return True
    gate, point = found
    if registers["pc"] <= gate.code.moved or point.stage is not Stage.PASSED:
        return False
    keeper.lift(gate.site)
    keeper.lift(point.origin)
    if point.depth:  # a call has pushed its return address, and has yet to jump
        return True
    registers["pc"] = point.origin
    return True
