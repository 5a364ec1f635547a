"""The part of a step into that finds the user's function, through whatever lies between."""
from __future__ import annotations

import lldb

from ..control import function_names
from ..failures import Refusal
from ..machine.registry import processor_of
from . import callees, frames, lines
from .places import Places

_MOST_NAMED_CALLS = 8


class Entering:
    def __init__(self, frame: lldb.SBFrame, places: Places) -> None:
        self._target, self._places = frame.GetThread().GetProcess().GetTarget(), places
        self._cfa, self._origin = frames.cfa_of(frame), callees.Origin(frame.GetModule(), lines.line_of(frame.GetLineEntry()).path, frame.GetPC())
        # Each function's place is at its start, or past its prologue if the line surely calls it.
        self._entries: set[int] = set()
        self._pointer_calls: set[int] = set()
        self._awaited: set[int] = set()
        self._has_all = self._is_any_depth = False
        self.caveat = ""

    def expect(self, calls: list[lines.Call]) -> bool:
        """Return whether they all go straight to functions of the user's."""
        self._pointer_calls |= {call.site for call in calls if not call.destination}
        self._places.add(self._pointer_calls)
        called = {call.destination for call in calls if call.destination}
        self._awaited |= callees.awaited(self._target, called).keys()
        are_straight = [self._expect(start) for start in called - self._awaited]
        return all(are_straight) and not self._pointer_calls and not self._awaited

    def expect_any(self) -> None:
        """For library code, which may call anything."""
        if not self._has_all:
            self._has_all, known = True, callees.of_user(self._target, self._origin)
            named = set(map(self._start_around, self._entries))
            self._add({entry.address for entry in known[:callees.MOST_ENTRIES]} - named - self._awaited)
            if len(known) > callees.MOST_ENTRIES:
                self.caveat = (f"Library code was followed only into the nearest {callees.MOST_ENTRIES:,} of the program's functions; "
                               "name any other in target.")

    def expect_named(self, wanted: str, calls: list[lines.Call], is_inlined: bool) -> None:
        base = function_names.parse(wanted).base
        called = {call.destination: lines.name_at(self._target, call.destination) for call in calls if call.destination}
        known = {**{entry.address: entry.name for entry in callees.of_user(self._target, self._origin) if base in entry.name}, **called}
        found = {address for address, name in known.items()
                 if function_names.matches(wanted, name) and self._target.ResolveLoadAddress(address).GetLineEntry().IsValid()}
        if not found and not is_inlined:
            names = sorted(set(filter(None, (function_names.parse(name).base for name in called.values()))))[:_MOST_NAMED_CALLS]
            raise Refusal(f"no function named {wanted} has source lines to enter" + (f"; this line calls {', '.join(names)}" if names else ""))
        # Unless the line calls it itself, it is meant wherever the line's calls lead.
        self._is_any_depth, awaited = found.isdisjoint(called), callees.awaited(self._target, set(called))
        self._add({awaited.get(start, start) for start in found})

    def follow_pointer_call(self, frame: lldb.SBFrame) -> None:
        if frame.GetPC() in self._pointer_calls and frames.cfa_of(frame) == self._cfa:
            destination = processor_of(self._target).branch_destination(frame)
            if destination is None:
                self.expect_any()
            elif destination == self._start_around(destination):  # and not a jump within a switch
                self._expect(destination)

    def on_hit(self, frame: lldb.SBFrame) -> int | None:
        """Return where the body begins, if the thread has entered a function that ends the step."""
        self.follow_pointer_call(frame)
        if (pc := frame.GetPC()) not in self._entries:
            return None
        if callees.is_in_new_handler(frame.GetThread(), self._cfa):
            self._places.remove(pc)  # or a fast timer would keep the thread here
            return None
        caller = None if self._is_any_depth else callees.user_caller(frame)
        return None if caller and frames.cfa_of(caller) < self._cfa else callees.body_of(self._target, pc)

    def _expect(self, start: int) -> bool:
        function = callees.forwarded(self._target, start)
        if callees.is_users(self._target, function):
            self._add({callees.body_of(self._target, function)})
            return function == start
        if callees.may_call_back(self._target, start):
            self.expect_any()
        return False

    def _add(self, entries: set[int]) -> None:
        self._entries |= entries
        self._places.add(entries)

    def _start_around(self, address: int) -> int:
        return self._target.ResolveLoadAddress(address).GetSymbol().GetStartAddress().GetLoadAddress(self._target)
