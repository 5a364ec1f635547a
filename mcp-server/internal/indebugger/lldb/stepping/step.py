"""One step of the agent's: where it may end, and whether it has."""
from __future__ import annotations

import functools
import re
from typing import TYPE_CHECKING

import lldb

from .. import commands, sources, stacks, state
from ..control import breakpoints, descriptions, function_names, plans, verdicts
from ..machine.registry import processor_of
from ..values import results
from ..values.memory import program_of
from ..values.registry import language_of
from ..workarounds import false_frames, unexecuted_breakpoints
from . import callees, frames, lines, unwinding
from .entering import Entering
from .frames import Landing
from .places import Places
from .unwinding import Hook

if TYPE_CHECKING:
    from ..operations.contract import StepKind

_STOP_ON_EXEC = "target.process.stop-on-exec"
_ASYNC_CONTEXT = "_task_context"  # which rustc gives the body of each async function and block


class Step:
    def __init__(self, frame: lldb.SBFrame, kind: StepKind, wanted: str, places: Places) -> None:
        thread = frame.GetThread()
        self._process, self._target, self._places = thread.GetProcess(), thread.GetProcess().GetTarget(), places
        self._thread_id, self._process_id, self._kind, self._wanted = thread.GetThreadID(), self._process.GetProcessID(), kind, wanted
        self._start, self._cfa, self._line = frames.resuming(frame).address, frames.cfa_of(frame), lines.line_of(frame.GetLineEntry())
        self._scope = lines.copies_around(frame.GetFrameBlock())
        self._ranges = lines.ranges_of(self._target, frame.GetFunction())
        self._is_async = frame.FindVariable(_ASYNC_CONTEXT, lldb.eNoDynamicValues).IsValid()
        # Past the end of a callback, a step into goes on through the library that called it.
        caller = callees.user_caller(frame) if kind == "into" and not wanted and not false_frames.is_suspect(frame) else None
        self._return = frames.resuming(caller) if caller else frames.return_of(frame)
        self._entering = Entering(frame, places) if kind == "into" else None
        # Once it is known where it will end: each such address, with the lowest stack pointer that counts there.
        self._landings: dict[int, int] = {}
        self._is_unwinding = False
        self._has_entered = self._stops_at_exec = False
        self.by_breakpoints = False
        # A stop ends it, unless the sidecar lets it go on. So nobody else's move meets its breakpoints.
        self.is_running = True
        self.panic_message = ""
        # What took the thread out of its line, if that was no ordinary flow.
        self.event = ""

    @property
    def thread_id(self) -> int:
        """With `follow`, it goes on in the child."""
        process_id = self._process.GetProcessID()
        return self._thread_id if process_id == self._process_id else process_id

    def begin(self, frame: lldb.SBFrame) -> None:
        results.remember_call(frame)
        # LLDB can drop a step that meets a breakpoint whose rule says to pass. Ours in the same place says to stop.
        shared = {address for address in breakpoints.addresses(self._target, but=self._places.breakpoint) if self._may_end_at(address)}
        if self._kind == "out":  # LLDB passes the return if it cannot recognise the caller's frame
            shared.add(self._return.address)
        self._places.keep_only({*unwinding.hooks(self._process), *shared})
        is_plain = not self._entering or self._expect_calls(frame, self._entering)
        # LLDB's step cannot follow a fork, nor leave a frame that it misreads.
        listener = state.of_target(self._target).fork_listener
        is_lost = (listener and listener.follows_child) or false_frames.is_suspect(frame) or not stacks.caller(frame).IsValid()
        if not is_plain or is_lost or frame.GetFrameID() > 0 or (self._is_async and self._kind != "out"):
            self.take_over()

    def end(self) -> None:
        if self._stops_at_exec:
            commands.set_variable(self._target.GetDebugger(), _STOP_ON_EXEC, "false")

    def take_over(self) -> None:
        """Finish it without LLDB's step."""
        if not self.by_breakpoints:
            self.by_breakpoints = True
            plans.abandon(thread := self._process.GetThreadByID(self.thread_id))
            self._places.add([self._return.address, *self._flow.exits, *self._flow.jumps])
            self._follow_jump(thread.GetFrameAtIndex(0))

    def _follow_jump(self, frame: lldb.SBFrame) -> None:
        """A breakpoint on each line of an interpreter's loop would take seconds."""
        if frame.GetPC() not in self._flow.jumps or frames.cfa_of(frame) != self._cfa:
            return
        destination = processor_of(self._target).branch_destination(frame)
        if destination is None:
            self._places.add(row.start for row in lines.rows_in(self._target, self._ranges) if self._is_new_line(row))
            return
        further = lines.walk(self._target, destination, self._ranges, self._is_new_line)
        self._flow.jumps.update(further.jumps)
        self._places.add([*further.exits, *further.jumps])
        if self._entering and not self._wanted:
            self._entering.expect(further.calls)

    def has_ended(self, thread: lldb.SBThread) -> bool:
        """At a stop. If it has not, a continue will finish it."""
        frame = thread.GetFrameAtIndex(0)
        if verdicts.standing(thread).ended_step:
            return True
        if not self.by_breakpoints and plans.is_under_way(thread):
            return False
        is_over = self.ends_at(frame) or (not self.by_breakpoints and not self._landings and plans.has_ended(thread) and self._is_fit_end(frame))
        if is_over and not (frame.GetPC() != self._start and unexecuted_breakpoints.is_at_one(thread, but=self._places.breakpoint)):
            return True
        if is_over:
            self.by_breakpoints = True
            self._land({frame.GetPC()}, frame.GetSP())
        elif self._enters(frame):
            return True
        self.take_over()
        return False

    def on_hit(self, frame: lldb.SBFrame) -> bool:
        """At one of its places, in its thread. Return whether that ends it."""
        pc = frame.GetPC()
        if hook := unwinding.hooks(self._process).get(pc):
            return self._on_hook(frame, hook)
        if self.by_breakpoints:
            self._follow_jump(frame)
        return self._enters(frame) or self.ends_at(frame)

    def _enters(self, frame: lldb.SBFrame) -> bool:
        """Return whether it ends right here, in a function that it has entered."""
        body = self._entering.on_hit(frame) if self._entering and not self._has_entered and not self._is_unwinding else None
        if body is not None:
            self._has_entered = True
            self._land({body}, 0)
        return body == frame.GetPC()

    def ends_at(self, frame: lldb.SBFrame) -> bool:
        pc = frame.GetPC()
        if pc in self._landings:
            return frame.GetSP() >= self._landings[pc]
        if self._is_unwinding:
            return False
        if pc == self._return.address and frame.GetSP() >= self._return.stack:
            return True
        row = lines.row_at(self._target, pc) if self._is_own(pc) and frames.cfa_of(frame) == self._cfa else None
        return bool(row and self._is_new_line(row))

    def account(self, frame: lldb.SBFrame) -> tuple[str, str]:
        """At its end: what happened on the way, and what the agent should know besides."""
        if self._has_entered or self.event:
            return self.event, ""
        if self._wanted:
            return "", f"The line did not call {self._wanted}."
        if self._is_async and frame.GetPC() == self._return.address and self._has_yielded(frame):
            return "the task yielded at an .await", "To stay with it, call continue_execution with until at its next line."
        return "", self._entering.caveat if self._entering and frame.GetCFA() >= self._cfa else ""

    def _has_yielded(self, frame: lldb.SBFrame) -> bool:
        result = results.returned(program_of(self._process), frame, language_of(frame.GetLineEntry().GetFileSpec()))
        return result is None or bool(re.search("Pending|cannot tell", descriptions.value_text(result)))

    def _is_own(self, address: int) -> bool:
        return any(address in piece for piece in self._ranges)

    @functools.cached_property
    def _flow(self) -> lines.Flow:
        return lines.walk(self._target, self._start, [] if self._kind == "out" and not self._scope else self._ranges, self._is_new_line)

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
        if not self._ranges:
            return True
        if self._kind == "over":  # it can take a callee for the frame that it steps
            return frame.GetSP() >= self._return.stack or (self._is_own(frame.GetPC()) and frames.cfa_of(frame) == self._cfa)
        is_users = sources.is_user_frame(frame) and not callees.is_forwarder(frame.GetFunctionName() or "")
        is_where_it_began = frame.GetCFA() == self._cfa and lines.line_of(frame.GetLineEntry()) == self._line and not frame.IsInlined()
        return is_users and not is_where_it_began

    def _expect_calls(self, frame: lldb.SBFrame, entering: Entering) -> bool:
        """Return whether LLDB's own step into can be trusted with the line."""
        if self._wanted:
            rows = (lines.row_at(self._target, address) for address in self._flow.exits)
            entering.expect_named(self._wanted, self._flow.calls, any(row and self._enters_copy(row) for row in rows))
            return False
        is_among_libraries = frame.GetFrameID() > 0 or frames.return_of(frame) != self._return
        is_plain = entering.expect(self._flow.calls)
        entering.follow_pointer_call(frame.GetThread().GetFrameAtIndex(0))  # LLDB leaves a breakpoint under the thread with no hit
        if is_among_libraries:
            entering.expect_any()
        return is_plain and not is_among_libraries

    def _on_hook(self, frame: lldb.SBFrame, hook: Hook) -> bool:
        if hook is Hook.EXEC:
            self._stops_at_exec = state.of_target(self._target).is_our_launch  # others stop there by default
            if self._stops_at_exec:
                commands.set_variable(self._target.GetDebugger(), _STOP_ON_EXEC, "true")
        elif hook is not Hook.THREAD_END:
            self._on_unwinding(frame, hook)
        elif unwinding.ends_only_thread(frame):
            self.event, state.of_process(self._process).ended_thread = "the thread is ending", self.thread_id
            return True
        return False

    def _on_unwinding(self, frame: lldb.SBFrame, hook: Hook) -> None:
        if self.event:
            return  # a destructor on the way has had an exception of its own
        landing = unwinding.landing(frame, hook)
        if landing and self._is_beyond(frame.GetThread(), landing):
            self.event = unwinding.describe(frame, hook, self.panic_message)
            # A handler's first statement is in the row after the one that takes the exception, whose line may be the try's.
            self._land(lines.next_rows(self._target, landing.address) if hook is Hook.CATCH else {landing.address}, landing.stack)
        # A frame's clean-up code has lines too, which are no place to end.
        self._is_unwinding = bool(self.event) or (hook is Hook.RAISE and not landing)

    def _is_beyond(self, thread: lldb.SBThread, landing: Landing) -> bool:
        """Whether control lands in the frame that is stepped, or further out, and not in something that it called."""
        if landing.stack >= self._cfa:
            return True
        return self._kind != "out" and self._is_own(landing.address) and any(
            frames.cfa_of(each) == self._cfa and each.GetSP() <= landing.stack for each in stacks.frames(thread))

    def _land(self, addresses: set[int], stack: int) -> None:
        self._landings = dict.fromkeys(addresses, stack)
        self._places.add(addresses)
