"""The operations that bind the agent's breakpoints on functions."""
from __future__ import annotations

import time
from typing import TYPE_CHECKING

import lldb

from .. import failures
from ..binding import reasons, resolvers
from ..control import breakpoints, function_names
from ..workarounds import indirect_functions
from .controlling import action_for

if TYPE_CHECKING:
    from . import contract

# The names that come after this time get no reason for not binding.
_EXPLAINING_SECONDS = 3


def expect(debugger: lldb.SBDebugger, request: contract.FunctionNames) -> contract.Nothing:
    target = debugger.GetSelectedTarget()
    with breakpoints.unannounced(target):
        for name in request["names"]:
            indirect_functions.resolve(target, function_names.parse(name).base)
    return {}


def bind(debugger: lldb.SBDebugger, request: contract.BindFunctionsRequest) -> contract.Nothing:
    target = debugger.GetSelectedTarget()
    wanted = {rule.get("at", "") for rule in request["functions"]}
    with breakpoints.unannounced(target):
        for companion in resolvers.companions(target):
            if companion.written not in wanted or companion.is_outdated():
                companion.remove()
    _accompany(target, request["file"], request["functions"])
    return {}


def bind_at_launch(debugger: lldb.SBDebugger, request: contract.BindFunctionsRequest) -> None:
    """The person's Restart runs this again, when the rules may have changed."""
    target = debugger.GetSelectedTarget()
    bound = {companion.written for companion in resolvers.companions(target) if request["file"] in companion.files}
    _accompany(target, request["file"], [rule for rule in request["functions"] if rule.get("at") not in bound])


def _accompany(target: lldb.SBTarget, file: str, rules: list[contract.Rule]) -> None:
    adapters, companions = resolvers.adapters_by_name(target), {each.written: each for each in resolvers.companions(target)}
    deadline = time.monotonic() + _EXPLAINING_SECONDS
    with breakpoints.unannounced(target):
        for rule in rules:
            written = rule.get("at", "")
            if written not in adapters:
                continue
            try:
                companion = companions.get(written) or resolvers.Resolution(target, written, adapters[written])
                breakpoints.set_action(companion.breakpoint, action_for(rule) if rule != {"at": written} else None)
                if file not in companion.files:
                    companion.files.add(file)
                    companion.report(explains=time.monotonic() < deadline)
            except Exception as error:  # that one stays as LLDB bound it
                failures.record_bug(error)


def explain(debugger: lldb.SBDebugger, request: contract.ExplainFunctionRequest) -> contract.ExplainFunctionAnswer:
    return {"why": reasons.why_unbound(debugger.GetSelectedTarget(), request["name"])}
