"""Hardware watchpoints, set inside LLDB because DAP's would replace the person's."""
from __future__ import annotations

from typing import Callable, Optional

import lldb

from . import activations, breakpoints, rules
from ..expressions import expressions
from .. import commands
from ..values.datatypes import REFERENCE
from ..errors import ExpressionError
from ..values.values import Value

_WIDEST = 32  # four registers of eight bytes


class Watch:
    """One watched range. `action` decides whether an access stops the program."""

    def __init__(self, owner: str, address: int, size: int, access: str, action: Callable[[lldb.SBFrame], bool]) -> None:
        self.owner, self.address, self.size, self.access, self.action = owner, address, size, access, action
        self.number = 0  # LLDB's
        self.ended_with = ""  # the function whose return ended it


_watches: list[Watch] = []
# What each thread's last stopping access did, with that stop's id.
_accesses: dict[int, tuple[int, dict]] = {}


def on_watch(frame: lldb.SBFrame, watchpoint: lldb.SBWatchpoint, _session: dict) -> bool:
    verdicts = rules.verdicts_now(frame.GetThread())
    stop = any([watch.action(frame) for watch in _watches if watch.number == watchpoint.GetID() and not watch.ended_with])
    verdicts[f"watch {watchpoint.GetID()}"] = stop
    return stop


def _create(target: lldb.SBTarget, watch: Watch) -> None:
    for other in target.watchpoint_iter():
        # LLDB would replace the other, which may be the person's.
        if other.GetWatchAddress() < watch.address + watch.size and watch.address < other.GetWatchAddress() + other.GetWatchSize():
            raise ExpressionError("that memory is watched already; list_breakpoints shows by what")
    options, error = lldb.SBWatchpointOptions(), lldb.SBError()
    options.SetWatchpointTypeRead(watch.access != "write")
    options.SetWatchpointTypeWrite(lldb.eWatchpointWriteTypeAlways)  # also for reads, to tell the two apart
    created = target.WatchpointCreateByAddress(watch.address, watch.size, options, error)
    if not created.IsValid():
        if target.GetNumWatchpoints() or watch.size > 8:
            raise ExpressionError("the processor's watch slots (usually 4, of 8 aligned bytes each) are used up; "
                                  "remove a watchpoint, or watch a smaller field")
        raise ExpressionError(f"this machine refused a hardware watchpoint ({error.GetCString()}); use trace_execution with stopWhen")
    watch.number = created.GetID()
    commands.run(target.GetDebugger(), f"watchpoint command add --python-function {__name__.partition('.')[0]}.on_watch {watch.number}")


def start(target: lldb.SBTarget, watch: Watch) -> None:
    _create(target, watch)
    _watches.append(watch)


def place_of(frame: lldb.SBFrame, text: str) -> Value:
    """Return the memory that an expression names, if hardware can watch it."""
    value = expressions.evaluate(frame, text)
    value = value.pointee() if value.type.kind == REFERENCE else value
    if value.address is None:
        raise ExpressionError(f"{text} is not in memory (it is computed, or kept in a register); name a variable, a field or *pointer")
    if not 0 < size_of(value) <= _WIDEST:
        raise ExpressionError(f"{text} has {size_of(value)} bytes, and hardware watches {_WIDEST} at most; name one field or element")
    return value


def size_of(value: Value) -> int:
    return (sum(value.bit_range) + 7) // 8 if value.bit_range else value.type.size


class _Stopper:
    """The action of add_watchpoint."""

    def __init__(self, frame: lldb.SBFrame, request: dict) -> None:
        self.value = place_of(frame, request["expression"])
        self.request, self.origin = request, activations.of(frame)
        self.thread = frame.GetThread().GetThreadID()
        self.watch = Watch(request["owner"], self.value.address, size_of(self.value), request["access"], self)
        home = activations.holding(frame.GetThread(), self.value.address)
        self.home = activations.of(home) if home else None
        self.return_address = home.GetThread().GetFrameAtIndex(home.GetFrameID() + 1).GetPC() if home else None
        self.seen = self._read()

    def look_again(self) -> None:
        """An assignment in the debugger, or a system call, changes the value without a hit."""
        self.seen = self._read()

    def _read(self) -> tuple[object, str]:
        try:
            content = self.value.integer() if self.value.bit_range else self.value.read()
        except ExpressionError:
            content = None
        return content, activations.text_of(self.value)

    def _own_thread(self, frame: lldb.SBFrame) -> lldb.SBThread:
        return frame.GetThread().GetProcess().GetThreadByID(self.thread)

    def __call__(self, frame: lldb.SBFrame) -> bool:
        # An exception or longjmp leaves a frame without passing its return address.
        if self.home and not activations.find(self._own_thread(frame), self.home):
            return self._end(frame)
        old, new = self.seen, self._read()
        self.seen, changed = new, old[0] != new[0]
        if self.request["access"] == ("read" if changed else "write") or not self._holds(frame):
            return False
        thread = frame.GetThread()
        _accesses[thread.GetThreadID()] = (thread.GetProcess().GetStopID(), {
            "owner": self.watch.owner, "changed": changed, "old": old[1], "new": new[1], "by": activations.accessor(thread)[0]})
        return True

    def _holds(self, frame: lldb.SBFrame) -> bool:
        """The condition is read where the watch was set, and failing that, in the code that wrote."""
        condition, failure = self.request.get("condition"), None
        if not condition:
            return True
        for place in (activations.find(self._own_thread(frame), self.origin), activations.first_users(frame.GetThread())):
            try:
                if place:
                    return expressions.is_true(place, condition)
            except ExpressionError as error:
                failure = failure or error
        rules.problems[:] = [f"The condition `{condition}` could not be evaluated, so it stopped here: {failure}"]
        return True

    def on_return(self, frame: lldb.SBFrame) -> bool:
        # A deeper call of a recursive function returns to the same address.
        return frame.GetThread().GetThreadID() == self.thread and frame.GetSP() >= self.home.cfa and self._end(frame)

    def _end(self, frame: lldb.SBFrame) -> bool:
        self.watch.ended_with = self.home.function or "its function"
        # Deleting it must wait until LLDB is out of its own callback.
        frame.GetThread().GetProcess().GetTarget().FindWatchpointByID(self.watch.number).SetEnabled(False)
        return False


def add(debugger: lldb.SBDebugger, request: dict) -> dict:
    target = debugger.GetSelectedTarget()
    frame = target.GetProcess().GetThreadByID(request["thread"]).GetFrameAtIndex(request["frame"])
    if request.get("condition"):
        expressions.check(request["condition"])
    stopper = _Stopper(frame, request)
    start(target, stopper.watch)
    if stopper.home:
        with breakpoints.unannounced(target):
            breakpoints.keep(target.BreakpointCreateByAddress(stopper.return_address), request["owner"], "", stopper.on_return)
    return {"text": stopper.seen[1], "address": hex(stopper.watch.address), "size": stopper.watch.size,
            "endsWith": stopper.home.function if stopper.home else ""}


def release(debugger: lldb.SBDebugger, request: dict) -> dict:
    """Delete the watchpoints and hidden breakpoints of every owner whose name starts as given."""
    for watch in [watch for watch in _watches if watch.owner.startswith(request["owner"])]:
        debugger.GetSelectedTarget().DeleteWatchpoint(watch.number)
        _watches.remove(watch)
    return breakpoints.release(debugger, request)


def rearm(debugger: lldb.SBDebugger, request: dict) -> dict:
    """Put back those that the adapter deleted when the person changed theirs, and give up the ones that have ended."""
    target, ended = debugger.GetSelectedTarget(), []
    for watch in [watch for watch in _watches if watch.owner.startswith(request["owner"])]:
        over = bool(watch.ended_with)
        try:
            if not over and not target.FindWatchpointByID(watch.number).IsValid():
                _create(target, watch)
            if request.get("stopped") and isinstance(watch.action, _Stopper):
                watch.action.look_again()
        except ExpressionError:
            over = True
        if over:
            ended.append({"owner": watch.owner, "returned": watch.ended_with})
            release(debugger, {**request, "owner": watch.owner})
    return {"ended": ended}


def access_at(thread: lldb.SBThread) -> Optional[dict]:
    stop, access = _accesses.get(thread.GetThreadID(), (-1, None))
    return access if stop == thread.GetProcess().GetStopID() else None


OPERATIONS = {"watch": add, "release": release, "rearm": rearm}
