"""Records values at each hit of some places."""
from __future__ import annotations

import functools
import itertools
from typing import TYPE_CHECKING, NamedTuple

import lldb

from ..errors import ExpressionError
from ..expressions import expressions
from . import breakpoints, descriptions, hit_frames, rows, verdicts

if TYPE_CHECKING:
    from ..operations.contract import TraceAnswer, TraceRequest, TraceRow


class TracedPlace(NamedTuple):
    trace: Trace
    number: int  # in the request


class Trace:
    def __init__(self, request: TraceRequest) -> None:
        self.request, self._hits = request, 0

    def start(self, target: lldb.SBTarget) -> TraceAnswer:
        owner = self.request["owner"]
        bound: TraceAnswer = {"lines": [], "paths": []}
        with breakpoints.unannounced(target):
            for index, place in enumerate(self.request["places"]):
                breakpoint = breakpoints.hide(breakpoints.create(target, place), owner, "trace", functools.partial(self._on_hit, index))
                first = breakpoint.GetLocationAtIndex(0)
                path, number = hit_frames.line_of(breakpoint, first.GetAddress()) if first.IsValid() else ("", -1)
                bound["lines"].append(number)
                bound["paths"].append(path)
            breakpoints.suspend(target, self.request["suspend"], owner)
        return bound

    def allowance(self) -> int:
        """The last hit ends it, and so must stop the program."""
        return self.request["maxHits"] - self._hits - 1

    def add(self, hits: int) -> None:
        self._hits += hits

    def record(self, index: int, threads: list[int], columns: list[list[str]]) -> None:
        """Take hits that a gate has recorded."""
        start = 0
        for thread, run in itertools.groupby(threads):
            end = start + len(list(run))
            batch: TraceRow = {"place": index, "thread": thread, "columns": [column[start:end] for column in columns]}
            rows.append(self.request["file"], batch)
            start = end

    def _on_hit(self, index: int, frame: lldb.SBFrame) -> bool:
        request, verdicts.current(frame.GetThread()).offer = self.request, TracedPlace(self, index)
        frame = hit_frames.of(frame, TracedPlace(self, index))
        try:
            if not all(expressions.is_true(frame, text) for text in (request["places"][index]["when"], request["condition"]) if text):
                return False
        except ExpressionError as error:
            last: TraceRow = {"end": f"the condition could not be evaluated: {error}"}
            rows.append(request["file"], last)
            return True
        self._hits += 1
        values = [descriptions.expression_text(frame, text) for text in request["expressions"]] or [descriptions.locals_text(frame)]
        row: TraceRow = {"place": index, "thread": frame.GetThread().GetThreadID(), "values": values}
        try:
            if request["stopWhen"] and expressions.is_true(frame, request["stopWhen"]):
                row["end"] = "stopWhen is true"
        except ExpressionError as error:
            problem = f"stopWhen could not be evaluated: {error}"
            if len(request["places"]) > 1:  # it may make sense at only some of them
                row["unknown"] = problem
            else:
                row["end"] = problem
        if self._hits >= request["maxHits"]:
            row.setdefault("end", f"the trace has its {self._hits} hits")
        rows.append(request["file"], row)
        return "end" in row
