"""The operations on breakpoints, watchpoints and pauses."""
from __future__ import annotations

import functools
from typing import TYPE_CHECKING

import lldb

from .. import state
from ..binding import resolvers
from ..builds import edits
from ..control import breakpoints, gating, hit_frames, landmarks, pausing, rules, watchpoints
from ..control.value_watches import ValueWatch
from ..expressions import expressions
from ..values.memory import program_of
from ..workarounds import linked_sources, split_functions
from . import selection

if TYPE_CHECKING:
    from . import contract


def action_for(rule: contract.Rule | None) -> breakpoints.Action | None:
    return functools.partial(rules.should_stop, rule=rules.from_request(rule)) if rule else None


def attach_rules(debugger: lldb.SBDebugger, request: contract.AttachRulesRequest) -> contract.Nothing:
    """For lldb-dap, whose breakpoints arrive with a condition that never holds, to be replaced here."""
    for entry in request["breakpoints"]:
        breakpoint = debugger.GetSelectedTarget().FindBreakpointByID(entry["id"])
        breakpoints.set_action(breakpoint, action_for(entry.get("rule")))
        breakpoint.SetCondition("")
    return {}


def describe_breakpoints(debugger: lldb.SBDebugger, request: contract.DescribeBreakpointsRequest) -> contract.DescribeBreakpointsAnswer:
    return {"breakpoints": [_details(debugger.GetSelectedTarget(), entry) for entry in request["breakpoints"]]}


def _details(target: lldb.SBTarget, named: contract.NamedBreakpoint) -> contract.BreakpointDetails:
    breakpoint = target.FindBreakpointByID(named["id"])
    address, count = breakpoint.GetLocationAtIndex(0).GetAddress(), breakpoint.GetNumLocations()
    for companion in resolvers.companions(target):
        if companion.adapters == breakpoint and companion.sites:
            address, count = next(iter(companion.sites.values())).address, len(companion.sites)
    line = hit_frames.line_of(breakpoint, address)
    details: contract.BreakpointDetails = {
        "path": line.path,
        "line": line.number,
        "locations": count,
        "hits": rules.logged_at(target.GetProcess(), named["at"]),
    }
    if stale := edits.staleness(program_of(target.GetProcess()), address):
        details["stale"] = stale
    return details


def find_split(debugger: lldb.SBDebugger, request: contract.FunctionNames) -> contract.FunctionNames:
    return {"names": [name for name in request["names"] if split_functions.is_split(debugger.GetSelectedTarget(), name)]}


def find_linked(debugger: lldb.SBDebugger, request: contract.Place) -> contract.Spellings:
    return {"paths": linked_sources.spellings(debugger.GetSelectedTarget(), request["paths"][-1], request["line"])}


def skip_prologues(debugger: lldb.SBDebugger, request: contract.SkipProloguesRequest) -> contract.Nothing:
    split_functions.skip_prologues(debugger, request["skip"])
    return {}


def check(_debugger: lldb.SBDebugger, request: contract.CheckRequest) -> contract.Nothing:
    for text in request["expressions"]:
        expressions.check(text)
    return {}


def forget_hits(debugger: lldb.SBDebugger, request: contract.ForgetHitsRequest) -> contract.Nothing:
    rules.forget_hits(selection.process(debugger), request["at"])
    return {}


def frequent_hits(debugger: lldb.SBDebugger, _request: contract.Nothing) -> contract.FrequentHitsAnswer:
    answer: contract.FrequentHitsAnswer = {"frequent": pausing.hits_are_frequent(selection.process(debugger))}
    if answer["frequent"] and (slowest := gating.slowest(selection.process(debugger))):
        answer["slowest"] = slowest
    return answer


def run_to(debugger: lldb.SBDebugger, request: contract.RunToRequest) -> contract.RunToAnswer:
    target, rule = debugger.GetSelectedTarget(), request.get("rule")
    if rule and rule.get("when"):
        expressions.check(rule["when"])
    with breakpoints.unannounced(target):
        breakpoint = breakpoints.hide(breakpoints.create(target, request["place"]), request["owner"], "until", action_for(rule))
    return {"bound": breakpoint.GetNumLocations() > 0}


def stop_at_throws(debugger: lldb.SBDebugger, _request: contract.Nothing) -> contract.Nothing:
    landmarks.stop_at_throws(debugger.GetSelectedTarget())
    return {}


def watch(debugger: lldb.SBDebugger, request: contract.WatchRequest) -> contract.WatchAnswer:
    frame = selection.frame(debugger, request)
    if request.get("condition"):
        expressions.check(request["condition"])
    added = ValueWatch(frame, request)
    added.start(debugger.GetSelectedTarget())
    return {"text": added.last.text, "address": hex(added.address), "size": added.size, "endsWith": added.home.function if added.home else ""}


def rearm(debugger: lldb.SBDebugger, request: contract.OwnerRequest) -> contract.RearmAnswer:
    return {"ended": watchpoints.rearm(debugger.GetSelectedTarget(), request["owner"], request.get("stopped", False))}


def release(debugger: lldb.SBDebugger, request: contract.OwnerRequest) -> contract.Nothing:
    gating.end_recording(debugger.GetSelectedTarget().GetProcess(), request["owner"])
    watchpoints.release(debugger.GetSelectedTarget(), request["owner"], request.get("stopped", False))
    return {}


def mute(debugger: lldb.SBDebugger, request: contract.MuteRequest) -> contract.Nothing:
    muted = state.of_target(debugger.GetSelectedTarget()).muted_owners
    (muted.add if request["muted"] else muted.discard)(request["owner"])
    if request["muted"]:
        gating.end_recording(debugger.GetSelectedTarget().GetProcess(), request["owner"])
    return {}


def pause(debugger: lldb.SBDebugger, request: contract.PauseRequest) -> contract.Nothing:
    pausing.request(selection.process(debugger), request.get("insist", False))
    return {}


def call_off_pause(debugger: lldb.SBDebugger, _request: contract.Nothing) -> contract.Nothing:
    pausing.cancel(debugger.GetSelectedTarget())
    return {}
