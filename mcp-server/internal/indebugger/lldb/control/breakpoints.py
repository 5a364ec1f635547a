"""Gives the adapter's breakpoints their actions, and keeps hidden ones of our own.

A hidden breakpoint is unknown to the adapter and the editor, so it can share a line with the
person's without altering it.
"""
from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import lldb

from .. import commands, state
from ..binding import resolvers
from ..workarounds import linked_sources
from . import verdicts

if TYPE_CHECKING:
    from ..operations.contract import Landmark, Place

# Runs at a hit, and says whether to stop.
Action = Callable[[lldb.SBFrame], bool]

# Owns the hidden breakpoints that last until the next start of the program.
LAUNCH_OWNER = "launch"


class Hidden(NamedTuple):
    owner: str
    landmark: Landmark | None


def should_stop(frame: lldb.SBFrame, breakpoint_id: int) -> bool:
    thread = frame.GetThread()
    known = state.of_process(thread.GetProcess()).target
    if resolution := known.resolutions.get(breakpoint_id):
        is_call = verdicts.current(thread).hidden[breakpoint_id] = resolution.is_call(frame)
        if not is_call:
            return False
    action, hidden, decided = known.actions.get(breakpoint_id), known.hidden.get(breakpoint_id), verdicts.current(thread)
    is_muted = hidden and hidden.landmark and hidden.owner in known.muted_owners
    if is_muted or (decided.repeat and (not action or (hidden and hidden.landmark))):
        stop = False
    else:
        decided.deciding = breakpoint_id
        stop = action(frame) if action else True
        decided.deciding = 0
    if hidden:
        decided.hidden[breakpoint_id] = stop
        if stop and hidden.landmark:
            decided.reached = hidden.landmark
    elif action:
        decided.ruled.add(breakpoint_id)
    return stop


def addresses(target: lldb.SBTarget, but: lldb.SBBreakpoint | None = None) -> set[int]:
    """Where the breakpoints are that are enabled, hidden or not."""
    points = (point for point in target.breakpoint_iter() if point.IsEnabled() and (but is None or point.GetID() != but.GetID()))
    return {place.GetLoadAddress() for point in points for place in point if place.IsEnabled()}


@contextlib.contextmanager
def unannounced(target: lldb.SBTarget) -> Iterator[None]:
    """CodeLLDB would tell VS Code of a new breakpoint, which would then list it as the person's."""
    listener, changes = target.GetDebugger().GetListener(), lldb.SBTarget.eBroadcastBitBreakpointChanged
    was_listening = listener.StopListeningForEvents(target.GetBroadcaster(), changes)
    try:
        yield
    finally:
        if was_listening:
            listener.StartListeningForEvents(target.GetBroadcaster(), changes)


def create(target: lldb.SBTarget, place: Place) -> lldb.SBBreakpoint:
    """Set a breakpoint on a function, or under the first spelling of a file that binds."""
    if place.get("function"):
        return resolvers.Resolution(target, place["function"]).breakpoint
    *given, real = place["paths"]
    for path in [*given, *linked_sources.spellings(target, real, place["line"])]:
        breakpoint = target.BreakpointCreateByLocation(path, place["line"])
        if breakpoint.GetNumLocations():
            return breakpoint
        target.BreakpointDelete(breakpoint.GetID())
    return target.BreakpointCreateByLocation(real, place["line"])


def create_scripted(target: lldb.SBTarget, resolver: type) -> lldb.SBBreakpoint:
    """LLDB calls the resolver for each module, now or as it loads. Only such a breakpoint can be given locations."""
    anywhere = lldb.SBFileSpecList()
    return target.BreakpointCreateFromScript(f"{resolver.__module__}.{resolver.__name__}", lldb.SBStructuredData(), anywhere, anywhere)


def set_action(breakpoint: lldb.SBBreakpoint, action: Action | None) -> None:
    """With no action, the breakpoint always stops."""
    actions = state.of_target(breakpoint.GetTarget()).actions
    if action:
        actions[breakpoint.GetID()] = action
    else:
        actions.pop(breakpoint.GetID(), None)
    breakpoint.SetScriptCallbackFunction(f"{commands.PACKAGE}.on_hit")


def hide(breakpoint: lldb.SBBreakpoint, owner: str, landmark: Landmark | None, action: Action | None = None) -> lldb.SBBreakpoint:
    """Take a new breakpoint as a hidden one, until its owner is released."""
    state.of_target(breakpoint.GetTarget()).hidden[breakpoint.GetID()] = Hidden(owner, landmark)
    set_action(breakpoint, action)
    return breakpoint


def suspend(target: lldb.SBTarget, breakpoint_ids: list[int], owner: str) -> None:
    """Disable some of the adapter's breakpoints, until the owner is released."""
    for number in breakpoint_ids:
        target.FindBreakpointByID(number).SetEnabled(False)
        state.of_target(target).suspended_by[number] = owner


def release(target: lldb.SBTarget, owner_prefix: str, is_stopped: bool) -> None:
    """Delete the hidden breakpoints of every owner whose name starts as given, and enable those that it suspended."""
    known = state.of_target(target)
    with unannounced(target):
        for number, hidden in known.hidden.copy().items():
            if not hidden.owner.startswith(owner_prefix):
                continue
            if is_stopped:
                target.BreakpointDelete(number)
                del known.hidden[number]
                known.actions.pop(number, None)
            else:
                known.actions[number] = _disable_at_next_hit(target.FindBreakpointByID(number))
        for number, owner in known.suspended_by.copy().items():
            if owner.startswith(owner_prefix):
                target.FindBreakpointByID(number).SetEnabled(True)
                del known.suspended_by[number]


def _disable_at_next_hit(breakpoint: lldb.SBBreakpoint) -> Action:
    """While the program runs, a hit may be on its way, and LLDB stops at one whose breakpoint has gone."""
    def action(_frame: lldb.SBFrame) -> bool:
        breakpoint.SetEnabled(False)
        return False
    return action
