"""The watchpoints of add_watchpoint, which stop at an access to a value and end with the function whose local it is."""
from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import lldb

from .. import stacks, state
from ..errors import ExpressionError
from ..expressions import expressions
from . import breakpoints, descriptions, rules, verdicts, watchpoints

if TYPE_CHECKING:
    from ..operations.contract import WatchRequest


class Reading(NamedTuple):
    content: int | bytes | None
    text: str


class ValueWatch(watchpoints.Watch):
    def __init__(self, frame: lldb.SBFrame, request: WatchRequest) -> None:
        self._value, address, size = watchpoints.watchable(frame, request["expression"])
        super().__init__(request["owner"], address, size, request["access"])
        thread = frame.GetThread()
        self._condition = request.get("condition", "")
        self._thread_id, self._set_in = thread.GetThreadID(), stacks.activation_of(frame)
        home = stacks.frame_holding(thread, address)
        # The call whose local the value is, if it is one.
        self.home = stacks.activation_of(home) if home else None
        self._return_address = thread.GetFrameAtIndex(home.GetFrameID() + 1).GetPC() if home else 0
        self.last = self._read()

    def start(self, target: lldb.SBTarget) -> None:
        watchpoints.start(target, self)
        if self.home:
            with breakpoints.unannounced(target):
                breakpoints.hide(target.BreakpointCreateByAddress(self._return_address), self.owner, None, self._on_return)

    def refresh(self) -> None:
        self.last = self._read()

    def on_access(self, frame: lldb.SBFrame) -> bool:
        thread = frame.GetThread()
        # An exception or longjmp leaves a frame without passing its return address.
        if self.home and not self._find(thread.GetProcess(), self.home):
            self._end(thread.GetProcess(), self.home)
            return False
        old, new = self.last, self._read()
        self.last, changed = new, old.content != new.content
        if self.access == ("read" if changed else "write") or not self._condition_holds(thread):
            return False
        verdicts.current(thread).access = {
            "owner": self.owner, "changed": changed, "old": old.text, "new": new.text, "by": descriptions.accessing_code(thread)[0]}
        return True

    def _read(self) -> Reading:
        try:
            content = self._value.integer() if self._value.bit_range else self._value.read()
        except ExpressionError:
            content = None
        return Reading(content, descriptions.value_text(self._value))

    def _find(self, process: lldb.SBProcess, call: stacks.Activation) -> lldb.SBFrame | None:
        return stacks.find(process.GetThreadByID(self._thread_id), call)

    def _condition_holds(self, thread: lldb.SBThread) -> bool:
        """The condition is read where the watch was set, and failing that, in the code that wrote."""
        if not self._condition:
            return True
        failure: ExpressionError | None = None
        for frame in (self._find(thread.GetProcess(), self._set_in), stacks.first_user_frame(thread)):
            try:
                if frame:
                    return expressions.is_true(frame, self._condition)
            except ExpressionError as error:
                failure = failure or error
        state.of_process(thread.GetProcess()).problem = rules.condition_problem(self._condition, failure)
        return True

    def _on_return(self, frame: lldb.SBFrame) -> bool:
        # A deeper call of a recursive function returns to the same address.
        if self.home and frame.GetThread().GetThreadID() == self._thread_id and frame.GetSP() >= self.home.cfa:
            self._end(frame.GetThread().GetProcess(), self.home)
        return False

    def _end(self, process: lldb.SBProcess, home: stacks.Activation) -> None:
        self.ended_with = home.function or "its function"
        # Deleting it must wait until LLDB is out of its own callback.
        process.GetTarget().FindWatchpointByID(self.watchpoint_id).SetEnabled(False)
