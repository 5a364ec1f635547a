"""Decides whether a breakpoint's hit stops, logs or passes: its condition, count and message."""
from __future__ import annotations

import operator
import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import lldb

from .. import state
from ..errors import ExpressionError
from ..expressions import expressions
from . import echoes, hit_frames, logpoints, verdicts

if TYPE_CHECKING:
    from ..operations import contract

# A person who edits an agent's breakpoint may use any of CodeLLDB's forms.
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "": operator.eq, "=": operator.eq, "==": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "%": lambda hits, period: period > 0 and hits % period == 0,
}
_COUNT = re.compile(r"\s*([<>=]?=?|%)\s*([0-9]{1,18})\s*")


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
        decided.rules[rule] = not decided.repeat and _decide(state.of_process(thread.GetProcess()), hit_frames.of(frame, rule), rule)
    decided.offer = None if decided.repeat else rule
    return decided.rules[rule]


class Hits(NamedTuple):
    """Those of a rule that come before the next that its count selects."""

    run: state.ProcessState
    rule: Rule

    def _next_due(self) -> int | None:
        count, first = _COUNT.fullmatch(self.rule.hit_condition), self.run.hit_counts.get(self.rule, 0) + 1
        if count is None:
            return first
        number = int(count[2])
        return min((hits for hits in (first, number, number + 1, first + -first % (number or 1)) if hits >= first and _is_due(count, hits)), default=None)

    def are_all_due(self) -> bool:
        count = _COUNT.fullmatch(self.rule.hit_condition)
        return not self.rule.hit_condition or (count is not None and count[1] in (">", ">=") and self.allowance() == 0)

    def allowance(self) -> int:
        due = self._next_due()
        return sys.maxsize if due is None else due - 1 - self.run.hit_counts.get(self.rule, 0)

    def add(self, hits: int) -> None:
        self.run.hit_counts[self.rule] = self.run.hit_counts.get(self.rule, 0) + hits


class Lines(NamedTuple):
    """Those of a logpoint that logs every hit."""

    hits: Hits

    def allowance(self) -> int:
        return logpoints.most_at_once(self.hits.run.target)

    def add(self, hits: int) -> None:
        self.hits.add(hits)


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
        return _stop_for(run, condition_problem(rule.condition, error))
    hits = run.hit_counts[rule] = run.hit_counts.get(rule, 0) + 1
    if rule.hit_condition:
        count = _COUNT.fullmatch(rule.hit_condition)
        if count is None:
            return _stop_for(run, f"The hit count `{rule.hit_condition}` is not like 5, >=5, <5 or %5, so it stopped here.")
        if not _is_due(count, hits):
            return False
    if rule.message:
        logpoints.write(run.target, [logpoints.fill_in(frame, rule.message)])
    return not rule.message


def _is_due(count: re.Match[str], hits: int) -> bool:
    return _COMPARISONS[count[1]](hits, int(count[2]))


def _stop_for(run: state.ProcessState, problem: str) -> bool:
    """The person may have written the rule, and have no agent to read the problem."""
    run.problem = problem
    echoes.say(problem)
    return True
