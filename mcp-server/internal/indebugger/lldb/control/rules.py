"""Decides whether a breakpoint's hit stops, logs or passes: its condition, count and message."""
from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import lldb

from .. import state
from ..errors import ExpressionError
from ..expressions import expressions
from . import logpoints, verdicts

if TYPE_CHECKING:
    from ..operations import contract


class Rule(NamedTuple):
    """Hits are counted for a rule as a whole, so a changed rule counts from 0."""

    place: str
    condition: str
    hit_condition: str
    message: str


def from_request(rule: contract.Rule) -> Rule:
    return Rule(rule.get("at", ""), rule.get("when", ""), rule.get("count", ""), rule.get("log", ""))


def should_stop(frame: lldb.SBFrame, rule: Rule) -> bool:
    thread = frame.GetThread()
    # A file is given to LLDB under each of its spellings, and more than one may bind.
    decided = verdicts.current(thread)
    if rule not in decided.rules:
        decided.rules[rule] = not decided.is_repeat and _decide(state.of_process(thread.GetProcess()), frame, rule)
    return decided.rules[rule]


def logged_at(process: lldb.SBProcess, place: str) -> int:
    counts = state.of_process(process).hit_counts.copy()  # the program may be running
    return sum(hits for rule, hits in counts.items() if rule.place == place and rule.message)


def forget_hits(process: lldb.SBProcess, place: str) -> None:
    counts = state.of_process(process).hit_counts
    for rule in list(counts):
        if rule.place == place:
            del counts[rule]


def condition_problem(condition: str, error: ExpressionError | None) -> str:
    return f"The condition `{condition}` could not be evaluated, so it stopped here: {error}"


def _decide(run: state.ProcessState, frame: lldb.SBFrame, rule: Rule) -> bool:
    try:
        if rule.condition and not expressions.is_true(frame, rule.condition):
            return False
    except ExpressionError as error:
        run.problem = condition_problem(rule.condition, error)
        return True
    hits = run.hit_counts[rule] = run.hit_counts.get(rule, 0) + 1
    if rule.hit_condition and not _is_due(rule.hit_condition, hits):
        return False
    if rule.message:
        logpoints.write(run.target.log_path, logpoints.fill_in(frame, rule.message))
    return not rule.message


def _is_due(hit_condition: str, hits: int) -> bool:
    if hit_condition.startswith(">="):
        return hits >= int(hit_condition[2:])
    if hit_condition.startswith("%"):
        return hits % int(hit_condition[1:]) == 0
    return hits == int(hit_condition)
