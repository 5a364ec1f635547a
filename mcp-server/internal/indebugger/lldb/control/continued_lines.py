"""Makes one hit of a pass through a line that has several of a breakpoint's locations, as each Rust macro call has."""
from __future__ import annotations

from typing import NamedTuple

import lldb

from .. import state
from ..stepping import lines
from . import held_threads


class Visit(NamedTuple):
    address: int
    line: lines.Line
    scope: tuple[lines.Inlined, ...]


def note_hit(thread: lldb.SBThread) -> bool:
    """Return whether each breakpoint here has had its hit earlier in this pass."""
    run = state.of_process(thread.GetProcess())
    points = [point for point in held_threads.breakpoints_at(thread) if not run.places or point.GetID() != run.places.breakpoint.GetID()]
    if thread.GetStopReason() != lldb.eStopReasonBreakpoint or not any(point.GetNumLocations() > 1 for point in points):
        return False
    frame = thread.GetFrameAtIndex(0)
    now, are_repeats = Visit(frame.GetPC(), lines.line_of(frame.GetLineEntry()), lines.copies_around(frame.GetFrameBlock())), []
    for point in points:
        call = thread.GetThreadID(), frame.GetCFA(), point.GetID()
        last, run.visits[call] = run.visits.get(call), now
        if last and (last, now) not in run.continuations:
            run.continuations[last, now] = _continues(frame, last, now)
        are_repeats.append(last is not None and run.continuations[last, now])
    return all(are_repeats)


def has_parts(frame: lldb.SBFrame, point: lldb.SBBreakpoint) -> bool:
    """Tell whether a hit here can lead to another of the breakpoint in the same pass, or follow one."""
    def visit(address: lldb.SBAddress) -> Visit:
        block = address.GetBlock()
        scope = lines.copies_around(block.GetContainingInlinedBlock() or address.GetFunction().GetBlock())
        return Visit(address.GetLoadAddress(point.GetTarget()), lines.line_of(address.GetLineEntry()), scope)

    here = Visit(frame.GetPC(), lines.line_of(frame.GetLineEntry()), lines.copies_around(frame.GetFrameBlock()))
    others = [visit(each.GetAddress()) for each in point if each.GetAddress().GetFunction() == frame.GetFunction() and each.GetLoadAddress() != here.address]
    return any(_continues(frame, here, other) or _continues(frame, other, here) for other in others)


def _continues(frame: lldb.SBFrame, last: Visit, now: Visit) -> bool:
    """In a loop that is all on one line, each turn is a pass."""
    if last.address == now.address or (last.line, last.scope) != (now.line, now.scope):
        return False
    target = frame.GetThread().GetProcess().GetTarget()
    own = lines.ranges_of(target, frame.GetFunction())

    def leads_here(start: int) -> bool:
        def is_beyond(row: lines.Row) -> bool:
            line = row.line_in(now.scope)
            return row.start == now.address or line is None or (line.number != 0 and line != now.line)
        return now.address in lines.walk(target, start, own, is_beyond).exits

    here = lines.row_at(target, now.address)
    return here is not None and leads_here(last.address) and not any(map(leads_here, lines.successors(target, here)))
