"""Records values at each hit of some places, without a round trip to the sidecar.

Rows go to a file, which outlasts the program and the adapter. Output events would not do:
CodeLLDB drops them when they come too fast.
"""
from __future__ import annotations

import contextlib
import json
import os

import lldb

from ..control import activations, breakpoints, rules
from ..expressions import expressions
from ..paths import os_path


def append_row(path: str, row: dict) -> None:
    # Not created: once the sidecar has removed the file, nobody wants the row.
    with contextlib.suppress(FileNotFoundError), open(os.open(os_path(path), os.O_WRONLY | os.O_APPEND), "wb", buffering=0) as file:
        file.write(f"{json.dumps(row)}\n".encode())


class _Trace:
    def __init__(self, request: dict) -> None:
        self.request, self.hits = request, 0

    def at(self, index: int, condition: str) -> breakpoints.Action:
        return lambda frame: self._hit(frame, index, condition)

    def _hit(self, frame: lldb.SBFrame, index: int, condition: str) -> bool:
        request = self.request
        try:
            if not all(expressions.is_true(frame, text) for text in (condition, request["condition"]) if text):
                return False
        except expressions.ExpressionError as error:
            append_row(request["file"], {"end": f"the condition could not be evaluated: {error}"})
            return True
        self.hits += 1
        values = [rules.shown(frame, text) for text in request["expressions"]] or [activations.locals_text(frame)]
        row = {"place": index, "thread": frame.GetThread().GetThreadID(), "values": values}
        try:
            if request["stopWhen"] and expressions.is_true(frame, request["stopWhen"]):
                row["end"] = "stopWhen is true"
        except expressions.ExpressionError as error:
            # Among several places, it may make sense at only some.
            row["unknown" if len(request["places"]) > 1 else "end"] = f"stopWhen could not be evaluated: {error}"
        if self.hits >= request["maxHits"]:
            row.setdefault("end", f"the trace has its {self.hits} hits")
        append_row(request["file"], row)
        return "end" in row


def trace(debugger: lldb.SBDebugger, request: dict) -> dict:
    target, recorder, lines = debugger.GetSelectedTarget(), _Trace(request), []
    for text in [*request["expressions"], request["condition"], request["stopWhen"], *(place["when"] for place in request["places"])]:
        if text:
            try:
                expressions.check(text)
            except expressions.ExpressionError as error:
                raise expressions.ExpressionError(f"{text}: {error}") from None
    with breakpoints.unannounced(target):
        for index, place in enumerate(request["places"]):
            breakpoint = breakpoints.keep(breakpoints.create(target, place), request["owner"], "trace", recorder.at(index, place["when"]))
            first = breakpoint.GetLocationAtIndex(0)
            lines.append(first.GetAddress().GetLineEntry().GetLine() if first.IsValid() else -1)
        breakpoints.suspend(target, request["suspend"], request["owner"])
    return {"lines": lines}


OPERATIONS = {"trace": trace}
