"""Hardware watchpoints, set inside LLDB because DAP's would replace the person's."""
from __future__ import annotations

import abc
from typing import TYPE_CHECKING, NamedTuple

import lldb

from .. import commands, state
from ..expressions import expressions
from ..failures import Refusal
from ..machine.registry import processor_of
from ..values.datatypes import REFERENCE
from ..values.values import Value
from . import breakpoints, verdicts

if TYPE_CHECKING:
    from ..operations.contract import AccessKind, EndedWatch


class Watch(abc.ABC):
    """One watched range of memory."""

    def __init__(self, owner: str, address: int, size: int, access: AccessKind) -> None:
        self.owner, self.address, self.size, self.access = owner, address, size, access
        self.watchpoint_id = 0
        self.ended_with = ""  # the function whose return ended it

    @abc.abstractmethod
    def on_access(self, frame: lldb.SBFrame) -> bool:
        """Return whether the access stops the program."""

    @abc.abstractmethod
    def refresh(self) -> None:
        """Called at a stop: an assignment in the debugger, or a system call, changes the memory without a hit."""


class Watchable(NamedTuple):
    value: Value
    address: int
    size: int


def watchable(frame: lldb.SBFrame, text: str) -> Watchable:
    """Return the memory that an expression names, if hardware can watch it."""
    value = expressions.evaluate(frame, text)
    value = value.pointee() if value.type.kind == REFERENCE else value
    if value.address is None:
        raise Refusal(f"{text} is not in memory (it is computed, or kept in a register); name a variable, a field or *pointer")
    size = (sum(value.bit_range) + 7) // 8 if value.bit_range else value.type.size
    widest = processor_of(frame.GetThread().GetProcess().GetTarget()).widest_watch
    if not 0 < size <= widest:
        raise Refusal(f"{text} has {size} bytes, and hardware watches {widest} at most; name one field or element")
    return Watchable(value, value.address, size)


def should_stop(frame: lldb.SBFrame, watchpoint_id: int) -> bool:
    thread = frame.GetThread()
    decided, known, stop = verdicts.current(thread), state.of_process(thread.GetProcess()).target, False
    for watch in known.watches:
        if watch.watchpoint_id != watchpoint_id or watch.ended_with:
            continue
        if watch.owner in known.muted_owners:
            watch.refresh()
        else:
            stop = watch.on_access(frame) or stop
    decided.watchpoints[watchpoint_id] = stop
    return stop


def start(target: lldb.SBTarget, watch: Watch) -> None:
    _create(target, watch)
    state.of_target(target).watches.append(watch)


def release(target: lldb.SBTarget, owner_prefix: str, is_stopped: bool) -> None:
    """Delete the watchpoints and hidden breakpoints of every owner whose name starts as given."""
    for watch in _owned_by(target, owner_prefix):
        target.DeleteWatchpoint(watch.watchpoint_id)
        state.of_target(target).watches.remove(watch)
    breakpoints.release(target, owner_prefix, is_stopped)


def rearm(target: lldb.SBTarget, owner_prefix: str, is_stopped: bool) -> list[EndedWatch]:
    """Put back those that the adapter deleted when the person changed theirs, and give up the ones that have ended."""
    ended: list[EndedWatch] = []
    for watch in _owned_by(target, owner_prefix):
        if watch.ended_with or not _restore(target, watch):
            ended.append({"owner": watch.owner, "returned": watch.ended_with})
            release(target, watch.owner, is_stopped)
        elif is_stopped:
            watch.refresh()
    return ended


def _owned_by(target: lldb.SBTarget, owner_prefix: str) -> list[Watch]:
    return [watch for watch in state.of_target(target).watches if watch.owner.startswith(owner_prefix)]


def _restore(target: lldb.SBTarget, watch: Watch) -> bool:
    try:
        if not target.FindWatchpointByID(watch.watchpoint_id).IsValid():
            _create(target, watch)
    except Refusal:
        return False
    return True


def _create(target: lldb.SBTarget, watch: Watch) -> None:
    for other in target.watchpoint_iter():
        # LLDB would replace the other, which may be the person's.
        if other.GetWatchAddress() < watch.address + watch.size and watch.address < other.GetWatchAddress() + other.GetWatchSize():
            raise Refusal("that memory is watched already; list_breakpoints shows by what")
    if not 0 <= watch.address < 1 << 64:
        raise Refusal(f"{watch.address:#x} is not an address")
    options, error = lldb.SBWatchpointOptions(), lldb.SBError()
    options.SetWatchpointTypeRead(watch.access != "write")
    options.SetWatchpointTypeWrite(lldb.eWatchpointWriteTypeAlways)  # also for reads, to tell the two apart
    created = target.WatchpointCreateByAddress(watch.address, watch.size, options, error)
    if not created.IsValid():
        if target.GetNumWatchpoints() or watch.size > 8:
            raise Refusal("the processor's watch slots (usually 4, of 8 aligned bytes each) are used up; "
                          "remove a watchpoint, or watch a smaller field")
        raise Refusal(f"this machine refused a hardware watchpoint ({error.GetCString()}); use trace_execution with stopWhen")
    watch.watchpoint_id = created.GetID()
    commands.run(target.GetDebugger(), f"watchpoint command add --python-function {commands.PACKAGE}.on_watch {watch.watchpoint_id}")
