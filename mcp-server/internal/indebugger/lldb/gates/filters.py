"""What a gate is to do for each kind of breakpoint."""
from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from .. import state
from ..control import logpoints, rules
from ..control.traces import TracedPlace
from ..machine import terms
from ..machine.gate_maker import ROW_WORDS, Unfit
from ..machine.terms import Term
from . import records
from .compiling.compiler import Compiler
from .records import Column

if TYPE_CHECKING:
    from ..control.gating import Tally

_MOST_COLUMNS = ROW_WORDS - 3  # the others have the ticket, the recorder and the thread


class Recorder(NamedTuple):
    columns: list[Column]
    # Takes the thread of each row, then the texts of each column.
    deliver: Callable[[list[int], list[list[str]]], None]
    is_output: bool  # its rows have their place among what the program prints


class Filter(NamedTuple):
    traps_if: Term
    # Otherwise, a hit counts if this holds, for as long as the tally allows.
    counts_if: Term = terms.FALSE
    tally: Tally | None = None
    recorder: Recorder | None = None
    gap: str = ""  # why it may trap at hits that then pass


def _gap(compiler: Compiler) -> str:
    part = compiler.gap
    if compiler.unplaced:
        return f"the program cannot find `{compiler.unplaced}` by itself at this line; test another variable first, or break on another line"
    return part and (f"the program cannot work out `{part}` by itself; "
                     f"put a test of plain numbers before it, as in `n > 1000 && {part}`")


def _columns(compiler: Compiler, expressions: list[str]) -> list[Column]:
    if len(expressions) > _MOST_COLUMNS:
        raise Unfit(f"the program can record {_MOST_COLUMNS} values at most by itself; record fewer")
    return [records.column(compiler, expression) for expression in expressions]


def of_rule(compiler: Compiler, rule: rules.Rule) -> Filter:
    run = state.of_process(compiler.scope.program.process)
    holds, tally = compiler.condition(rule.condition), rules.Hits(run, rule)
    if not rule.message or not tally.are_all_due():
        return Filter(terms.FALSE, holds, tally, gap=_gap(compiler)) if rule.hit_condition else Filter(holds, gap=_gap(compiler))
    pieces, expressions = logpoints.split(rule.message)

    def deliver(threads: list[int], texts: list[list[str]]) -> None:
        logpoints.write(run.target, records.joined(pieces, texts, len(threads)))

    try:
        return Filter(terms.FALSE, holds, rules.Lines(tally), Recorder(_columns(compiler, expressions), deliver, is_output=True), _gap(compiler))
    except Unfit as unfit:
        return Filter(holds, gap=str(unfit))


def of_trace(compiler: Compiler, place: TracedPlace) -> Filter:
    trace, request = place.trace, place.trace.request
    holds = terms.all_of([compiler.condition(text) for text in (request["places"][place.number]["when"], request["condition"]) if text])
    ends = terms.choice(holds, compiler.condition(request["stopWhen"]), terms.FALSE) if request["stopWhen"] else terms.FALSE
    names = [] if request["expressions"] else [name for name, _ in compiler.scope.locals()[0]]
    pieces = [f"{', ' * bool(index)}{name} = " for index, name in enumerate(names)] + [""]

    def deliver(threads: list[int], texts: list[list[str]]) -> None:
        trace.record(place.number, threads, texts if request["expressions"] else [records.joined(pieces, texts, len(threads))])

    try:
        return Filter(ends, holds, trace, Recorder(_columns(compiler, request["expressions"] or names), deliver, is_output=False), _gap(compiler))
    except Unfit as unfit:
        return Filter(holds, gap=str(unfit))


def without_effect(wanted: Filter) -> Filter:
    """A gate has one effect at most, so that a thread has either had it or not."""
    return Filter(terms.choice(wanted.traps_if, terms.TRUE, wanted.counts_if), gap="two breakpoints count or record at this line; remove one")
