"""One step of the agent's: where it may end, and whether it has."""
from __future__ import annotations

import functools
import re
from typing import TYPE_CHECKING

import lldb

from .. import sources, stacks
from ..control import breakpoints, descriptions, function_names, plans, verdicts
from ..failures import Refusal
from ..values import results
from ..values.memory import program_of
from ..values.registry import language_of
from ..workarounds import unexecuted_breakpoints
from . import callees, lines, unwinding
from .places import Places
from .unwinding import Hook, Landing

if TYPE_CHECKING:
    from ..operations.contract import StepKind

_ASYNC_CONTEXT = "_task_context"  # which rustc gives the body of each async function and block
_MOST_NAMED_CALLS = 8


class Step:
    def __init__(self, frame: lldb.SBFrame, kind: StepKind, wanted: str, places: Places) -> None:
        thread = frame.GetThread()
        self._process, self._target, self._places = thread.GetProcess(), thread.GetProcess().GetTarget(), places
        self.thread_id, self._kind, self._wanted = thread.GetThreadID(), kind, wanted
        self._start, self._cfa, self._line = frame.GetPC(), frame.GetCFA(), lines.line_of(frame.GetLineEntry())
        self._scope = lines.copies_around(frame.GetFrameBlock())
        self._ranges = lines.ranges_of(self._target, frame.GetFunction())
        self._is_async = frame.FindVariable(_ASYNC_CONTEXT, lldb.eNoDynamicValues).IsValid()
        # Past the end of a callback, a step into goes on through the library that called it.
        caller = (callees.user_caller(frame) if kind == "into" and not wanted else None) or stacks.caller(frame)
        self._return = Landing(caller.GetPC(), caller.GetSP())
        # Where it may enter a function. For the few that the line names, that is past the prologue at once.
        self._entries: set[int] = set()
        self._landing: Landing | None = None
        self._is_unwinding = False
        self._has_entered = False
        self.by_breakpoints = False
        # A stop ends it, unless the sidecar lets it go on. So nobody else's move meets its breakpoints.
        self.is_running = True
        self.panic_message = ""
        # What took the thread out of its line, if that was no ordinary flow, and a limit that may have changed the end.
        self.event = self.caveat = ""

    def begin(self, frame: lldb.SBFrame) -> None:
        results.remember_call(frame)
        if self._kind == "into":
            self._entries = self._find_wanted(frame) if self._wanted else self._find_entries(frame)
        # LLDB can drop a step that meets a breakpoint whose rule says to pass. Ours in the same place says to stop.
        shared = {address for address in breakpoints.addresses(self._target, but=self._places.breakpoint) if self._may_end_at(address)}
        self._places.keep_only({*unwinding.hooks(self._process), *self._entries, *shared})
        if frame.GetFrameID() or self._wanted or (self._is_async and self._kind != "out"):
            self.take_over()

    def take_over(self) -> None:
        """Finish it without LLDB's step."""
        if not self.by_breakpoints:
            self.by_breakpoints = True
            plans.abandon(self._process.GetThreadByID(self.thread_id))
            self._places.add([self._return.address, *self._flow.exits])

    def has_ended(self, thread: lldb.SBThread) -> bool:
        """At a stop. If it has not, a continue will finish it."""
        frame = thread.GetFrameAtIndex(0)
        if verdicts.standing(thread).ended_step:
            return True
        if not self.by_breakpoints and plans.is_under_way(thread):
            return False
        is_over = self.ends_at(frame) or (not self.by_breakpoints and not self._landing and plans.has_ended(thread) and self._is_fit_end(frame))
        if is_over and not (frame.GetPC() != self._start and unexecuted_breakpoints.is_at_one(thread, but=self._places.breakpoint)):
            return True
        if is_over:
            self.by_breakpoints = True
            self._land(Landing(frame.GetPC(), frame.GetSP()))
        elif frame.GetPC() in self._entries and self._enter(frame):
            return True
        self.take_over()
        return False

    def on_hit(self, frame: lldb.SBFrame) -> bool:
        """At one of its places, in its thread. Return whether that ends it."""
        pc = frame.GetPC()
        if hook := unwinding.hooks(self._process).get(pc):
            self._on_unwinding(frame, hook)
            return False
        if pc in self._entries and not self._has_entered and not self._is_unwinding:
            return self._enter(frame)
        return self.ends_at(frame)

    def ends_at(self, frame: lldb.SBFrame) -> bool:
        pc = frame.GetPC()
        if self._landing and pc == self._landing.address:
            return frame.GetSP() >= self._landing.stack
        if self._is_unwinding:
            return False
        if pc == self._return.address and frame.GetSP() >= self._return.stack:
            return True
        row = lines.row_at(self._target, pc) if self._is_own(pc) and frame.GetCFA() == self._cfa else None
        return bool(row and self._is_new_line(row))

    def account(self, frame: lldb.SBFrame) -> tuple[str, str]:
        """At its end: what happened on the way, and what the agent should know besides."""
        if self._has_entered or self.event:
            return self.event, ""
        if self._wanted:
            return "", f"The line did not call {self._wanted}."
        if self._is_async and frame.GetPC() == self._return.address and self._has_yielded(frame):
            return "the task yielded at an .await", "To stay with it, call continue_execution with until at its next line."
        return "", self.caveat if frame.GetCFA() >= self._cfa else ""

    def _has_yielded(self, frame: lldb.SBFrame) -> bool:
        result = results.returned(program_of(self._process), frame, language_of(frame.GetLineEntry().GetFileSpec()))
        return result is None or bool(re.search("Pending|cannot tell", descriptions.value_text(result)))

    def _is_own(self, address: int) -> bool:
        return any(address in piece for piece in self._ranges)

    @functools.cached_property
    def _flow(self) -> lines.Flow:
        return lines.walk(self._target, self._start, self._ranges, self._is_new_line)

    def _is_new_line(self, row: lines.Row) -> bool:
        line = row.line_in(self._scope)
        if line is None or self._kind == "out":
            return line is None and row.line.number != 0
        if self._kind == "into" and self._enters_copy(row):
            return True
        return line.number != 0 and line != self._line

    def _enters_copy(self, row: lines.Row) -> bool:
        copies = row.inside[len(self._scope):]
        if self._wanted:
            return any(function_names.matches(self._wanted, copy.name) for copy in copies)
        return bool(copies) and row.line.number != 0 and not sources.is_library_source(row.line.path)

    def _may_end_at(self, address: int) -> bool:
        if address == self._return.address:
            return True
        row = lines.row_at(self._target, address) if self._is_own(address) else None
        return bool(row and self._is_new_line(row))

    def _is_fit_end(self, frame: lldb.SBFrame) -> bool:
        """Whether LLDB has ended it where we would."""
        if self._kind == "out":
            return bool(self._scope) or frame.GetSP() >= self._return.stack
        if self._kind == "over" or not self._ranges:
            return True
        is_users = sources.is_user_frame(frame) and not callees.is_forwarder(frame.GetFunctionName() or "")
        is_where_it_began = frame.GetCFA() == self._cfa and lines.line_of(frame.GetLineEntry()) == self._line and not frame.IsInlined()
        return is_users and not is_where_it_began

    def _find_entries(self, frame: lldb.SBFrame) -> set[int]:
        calls = self._flow.calls
        named = {call.address for call in calls if call.address and callees.is_users(self._target, call.address)}
        entries = {callees.body_of(self._target, start) for start in named}
        is_among_libraries = frame.GetFrameID() or stacks.caller(frame).GetPC() != self._return.address
        if is_among_libraries or any(callees.may_lead_elsewhere(self._target, call) for call in calls):
            known = callees.of_user(frame)
            entries.update(entry.address for entry in known[:callees.MOST_ENTRIES] if entry.address not in named)
            if len(known) > callees.MOST_ENTRIES:
                self.caveat = (f"Library code was followed only into the nearest {callees.MOST_ENTRIES:,} of the program's functions; "
                               "name any other in target.")
        return entries

    def _find_wanted(self, frame: lldb.SBFrame) -> set[int]:
        calls, base = self._flow.calls, function_names.parse(self._wanted).base
        known = [*(lines.Call(entry.address, entry.name) for entry in callees.of_user(frame) if base in entry.name), *calls]
        entries = {call.address for call in known if call.address and function_names.matches(self._wanted, call.name)
                   and self._target.ResolveLoadAddress(call.address).GetLineEntry().IsValid()}
        if entries or any(row and self._enters_copy(row) for row in (lines.row_at(self._target, exit) for exit in self._flow.exits)):
            return entries
        names = list(dict.fromkeys(filter(None, (function_names.parse(call.name).base for call in calls))))[:_MOST_NAMED_CALLS]
        raise Refusal(f"no function named {self._wanted} has source lines to enter" + (f"; this line calls {', '.join(names)}" if names else ""))

    def _enter(self, frame: lldb.SBFrame) -> bool:
        """At the start of a function. Return whether the step ends right here."""
        if callees.is_in_new_handler(frame.GetThread(), self._cfa):
            self._places.remove(frame.GetPC())  # or a fast timer would keep the thread here
            return False
        caller = callees.user_caller(frame)
        if caller and caller.GetCFA() < self._cfa:
            return False
        self._has_entered, body = True, callees.body_of(self._target, frame.GetPC())
        self._land(Landing(body, 0))
        return body == frame.GetPC()

    def _on_unwinding(self, frame: lldb.SBFrame, hook: Hook) -> None:
        if self.event:
            return  # a destructor on the way has had an exception of its own
        landing = unwinding.landing(frame, hook)
        if landing and self._is_beyond(frame.GetThread(), landing):
            self.event = unwinding.describe(frame, hook, self.panic_message)
            self._land(landing)
        # A frame's clean-up code has lines too, which are no place to end.
        self._is_unwinding = bool(self.event) or (hook is Hook.RAISE and not landing)

    def _is_beyond(self, thread: lldb.SBThread, landing: Landing) -> bool:
        """Whether control lands in the frame that is stepped, or further out, and not in something that it called."""
        if landing.stack >= self._cfa:
            return True
        return self._kind != "out" and self._is_own(landing.address) and any(
            each.GetCFA() == self._cfa and each.GetSP() <= landing.stack for each in stacks.frames(thread))

    def _land(self, landing: Landing) -> None:
        self._landing = landing
        self._places.add([landing.address])
