"""Hooks rules onto the adapter's breakpoints, and keeps hidden ones of our own.

A hidden breakpoint is unknown to the adapter and the editor, so it can share a line with the
person's without altering it.
"""
from __future__ import annotations

import contextlib
from typing import Callable, Iterator, NamedTuple, Optional

import lldb

from . import rules
from ..expressions import expressions
from ..workarounds import freshness

Action = Callable[[lldb.SBFrame], bool]


class _Hidden(NamedTuple):
    owner: str
    label: str


_actions: dict[int, Action] = {}
_hidden: dict[int, _Hidden] = {}
_suspended: dict[int, str] = {}
# The label of the hidden breakpoint that stopped each thread, with that stop's id.
_reached: dict[int, tuple[int, str]] = {}


def hit(**rule: str) -> bool:
    """CodeLLDB's way in: a breakpoint's /py condition calls it."""
    return rules.should_stop(freshness.current(lldb.frame), **rule)


def on_hit(frame: lldb.SBFrame, location: lldb.SBBreakpointLocation, _session: dict) -> bool:
    """LLDB's way in: the callback of every breakpoint that has an action."""
    number, thread = location.GetBreakpoint().GetID(), frame.GetThread()
    stop = _actions[number](freshness.current(frame)) if number in _actions else True
    if number in _hidden:
        rules.verdicts_now(thread)[number] = stop
        if stop:
            _reached[thread.GetThreadID()] = (thread.GetProcess().GetStopID(), _hidden[number].label)
    return stop


def is_hidden(breakpoint: lldb.SBBreakpoint) -> bool:
    return breakpoint.GetID() in _hidden


def reached(thread: lldb.SBThread) -> str:
    stop, label = _reached.get(thread.GetThreadID(), (-1, ""))
    return label if stop == thread.GetProcess().GetStopID() else ""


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


def _act(breakpoint: lldb.SBBreakpoint, action: Optional[Action]) -> None:
    _actions.pop(breakpoint.GetID(), None)
    if action:
        _actions[breakpoint.GetID()] = action
    breakpoint.SetScriptCallbackFunction(f"{__name__.partition('.')[0]}.on_hit")


def _follow(rule: dict) -> Action:
    return lambda frame: rules.should_stop(frame, **rule)


def keep(breakpoint: lldb.SBBreakpoint, owner: str, label: str, action: Optional[Action] = None) -> lldb.SBBreakpoint:
    """Take a new breakpoint as a hidden one, until its owner is released."""
    _hidden[breakpoint.GetID()] = _Hidden(owner, label)
    _act(breakpoint, action)
    return breakpoint


def suspend(target: lldb.SBTarget, numbers: list[int], owner: str) -> None:
    """Disable some of the adapter's breakpoints, until the owner is released."""
    for number in numbers:
        target.FindBreakpointByID(number).SetEnabled(False)
        _suspended[number] = owner


def create(target: lldb.SBTarget, place: dict) -> lldb.SBBreakpoint:
    """Set a breakpoint on a function, or under the first spelling of a file that binds."""
    if place.get("function"):
        return target.BreakpointCreateByName(place["function"])
    for path in place["paths"][:-1]:
        breakpoint = target.BreakpointCreateByLocation(path, place["line"])
        if breakpoint.GetNumLocations():
            return breakpoint
        target.BreakpointDelete(breakpoint.GetID())
    return target.BreakpointCreateByLocation(place["paths"][-1], place["line"])


def attach_rules(debugger: lldb.SBDebugger, request: dict) -> dict:
    """For lldb-dap, whose breakpoints arrive with a condition that never holds, to be replaced here."""
    for entry in request["breakpoints"]:
        breakpoint = debugger.GetSelectedTarget().FindBreakpointByID(entry["id"])
        _act(breakpoint, _follow(entry["rule"]) if entry.get("rule") else None)
        breakpoint.SetCondition("")
    return {}


def run_to(debugger: lldb.SBDebugger, request: dict) -> dict:
    target, rule = debugger.GetSelectedTarget(), request.get("rule")
    if rule:
        expressions.check(rule["when"])
    with unannounced(target):
        breakpoint = keep(create(target, request["place"]), request["owner"], "until", _follow(rule) if rule else None)
    return {"bound": breakpoint.GetNumLocations() > 0}


def _retire(breakpoint: lldb.SBBreakpoint) -> Action:
    """While the program runs, a hit may be on its way, and LLDB stops at one whose breakpoint has gone."""
    def action(_frame: lldb.SBFrame) -> bool:
        breakpoint.SetEnabled(False)
        return False
    return action


def release(debugger: lldb.SBDebugger, request: dict) -> dict:
    """Delete the hidden breakpoints of every owner whose name starts as given."""
    target = debugger.GetSelectedTarget()
    with unannounced(target):
        for number in [n for n, hidden in _hidden.items() if hidden.owner.startswith(request["owner"])]:
            if not request.get("stopped"):
                _actions[number] = _retire(target.FindBreakpointByID(number))
                continue
            target.BreakpointDelete(number)
            del _hidden[number]
            _actions.pop(number, None)
        for number in [n for n, owner in _suspended.items() if owner.startswith(request["owner"])]:
            target.FindBreakpointByID(number).SetEnabled(True)
            del _suspended[number]
    return {}


def describe(debugger: lldb.SBDebugger, request: dict) -> dict:
    """Say what DAP does not: where each breakpoint bound, in which binary, and how often it logged."""
    answers = []
    for entry in request["breakpoints"]:
        breakpoint = debugger.GetSelectedTarget().FindBreakpointByID(entry["id"])
        address = breakpoint.GetLocationAtIndex(0).GetAddress()
        line = address.GetLineEntry()
        answers.append({
            "binary": address.GetModule().GetFileSpec().fullpath or "",
            "path": line.GetFileSpec().fullpath or "",
            "line": line.GetLine() if line.IsValid() else 0,
            "locations": breakpoint.GetNumLocations(),
            "hits": rules.hits_at(entry["at"]),
        })
    return {"breakpoints": answers}


def check(_debugger: lldb.SBDebugger, request: dict) -> dict:
    for text in request["expressions"]:
        expressions.check(text)
    return {}


OPERATIONS = {"attachRules": attach_rules, "runTo": run_to, "describeBreakpoints": describe, "check": check,
              "forgetHits": rules.forget_hits}
