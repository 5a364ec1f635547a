"""The operations that read a stopped program: variables, evaluate, children and address."""
from __future__ import annotations

import itertools
import time
from typing import Any

import lldb

from ..values import children
from ..values.datatypes import ARRAY, INTEGERS, POINTER, STRUCT
from ..values.decoding import content_of
from ..errors import ExpressionError, isolated
from ..expressions.evaluator import Evaluator
from ..expressions.expressions import DEFAULT_TIMEOUT, evaluate
from ..values.rendering import DEFAULT_DEPTH, DEFAULT_WIDTH, Rendering, problem_text
from ..values.scopes import Scope
from ..expressions.syntax import Assignment
from ..values.type_names import short_name
from ..values.values import OPTIMIZED_OUT, Value, from_lldb
from ..values.views import Pointer, Text, Word, storage_of

Json = dict[str, Any]

_MOST_GLOBALS = 500
_LARGEST_PAGE = 10_000
_CHUNK_WIDTH = children.TEXT_CHUNK * 12  # enough for a chunk of nothing but escapes


class _Handles:
    """The values handed out at this stop. Numbers are never reused."""

    def __init__(self) -> None:
        self._values: dict[int, Value] = {}
        self._numbers = itertools.count(1)
        self._stop: tuple[int, int] | None = None

    def follow(self, process: lldb.SBProcess) -> None:
        """Forget the values of an earlier stop. A call in an expression is no new stop."""
        stop = (process.GetUniqueID(), process.GetStopID())
        if stop != self._stop:
            self._values, self._stop = {}, stop

    def add(self, value: Value) -> int:
        handle = next(self._numbers)
        self._values[handle] = value
        return handle

    def get(self, handle: int) -> Value:
        if handle not in self._values:
            raise ExpressionError("the program has moved on since that value was read")
        return self._values[handle]


_handles = _Handles()


def _stopped_process(debugger: lldb.SBDebugger) -> lldb.SBProcess:
    process = debugger.GetSelectedTarget().GetProcess()
    if not process.IsValid() or process.GetState() not in (lldb.eStateStopped, lldb.eStateCrashed):
        raise ExpressionError("the program is not stopped")
    _handles.follow(process)
    return process


def _frame(debugger: lldb.SBDebugger, request: Json) -> lldb.SBFrame:
    thread = _stopped_process(debugger).GetThreadByID(request["thread"])
    if not thread.IsValid():
        raise ExpressionError(f"there is no thread {request['thread']}")
    index = request.get("frame", 0)
    frame = thread.GetFrameAtIndex(index) if 0 <= index < 1 << 32 else lldb.SBFrame()
    if not frame.IsValid():
        raise ExpressionError(f"there is no frame #{index}")
    return frame


def _failure(name: str, error: ExpressionError, type_name: str = "") -> Json:
    return {"name": name, "type": type_name, "text": " ".join(str(error).split()), "error": True}


def _describe(name: str, value: Value, request: Json) -> Json:
    """Raises ExpressionError if the value has no text."""
    with isolated():
        result: Json = {"name": name, "type": short_name(value.type).replace("const const ", "const ")}
        if value.problem == OPTIMIZED_OUT:
            return {**result, "text": OPTIMIZED_OUT}
        width = _CHUNK_WIDTH if value.type.decoder is Text and "handle" in request else request.get("width")
        rendering = Rendering(value, request.get("depth") or DEFAULT_DEPTH, width or DEFAULT_WIDTH)
        result["text"] = rendering.text
        if rendering.is_partial:
            result.update(partial=True, digest=rendering.digest())
        if not isinstance(rendering.view, Word) and children.has_children(value, rendering):
            result["handle"] = _handles.add(value)
        return result


def _listed(name: str, value: Value, request: Json) -> Json:
    """In a list, a value that cannot be read says so in its place."""
    try:
        return _describe(name, value, request)
    except ExpressionError as error:
        return {"name": name, "type": short_name(value.type), "text": problem_text(error)}


def _variables(debugger: lldb.SBDebugger, request: Json) -> Json:
    frame = _frame(debugger, request)
    scope = Scope(frame)
    result: Json = {"frameKey": f"{frame.GetCFA():x} {frame.GetFunctionName()}", "debugInfo": frame.GetFunction().IsValid()}
    if request.get("scope") == "global":
        variables, result["pending"] = scope.globals(), []
        result["unsearched"] = scope.has_unsearched_symbols()
        if len(variables) > _MOST_GLOBALS:
            variables, result["omitted"] = variables[:_MOST_GLOBALS], len(variables) - _MOST_GLOBALS
    else:
        variables, result["pending"] = scope.locals()
        # Unoptimised code keeps every variable in memory, except that Zig folds its constants.
        result["optimized"] = not scope.language.folds_constants and any(value.address is None and value.type.size for _, value in variables)
        returned = frame.GetThread().GetStopReturnValue()
        if returned.IsValid():
            value = from_lldb(scope.program, returned, scope.language, is_result=True)
            if _is_returned_as_in_c(value):
                result["returned"] = _listed("returned", value, request)
    with scope.program.unchanging():
        result["values"] = [_listed(name, value, request) for name, value in variables]
    return result


def _is_returned_as_in_c(value: Value) -> bool:
    """LLDB finds a return value by C's convention, which Rust and Zig follow only for scalars."""
    return value.type.language.returns_aggregates_as_c or value.type.kind not in (STRUCT, ARRAY)


def _evaluate(debugger: lldb.SBDebugger, request: Json) -> Json:
    values, wrote = [], False
    timeout = request.get("timeout") or DEFAULT_TIMEOUT
    deadline = time.monotonic() + timeout
    for text in request["expressions"]:
        # A call invalidates frames, and all the calls share one time limit.
        evaluator = Evaluator(Scope(_frame(debugger, request)), max(round(deadline - time.monotonic(), 1), 0.1))
        try:
            with isolated():
                node = evaluator.parse(text)
                name = node.target.source if isinstance(node, Assignment) else text
                values.append(_describe(name, evaluator.value(node), request))
        except ExpressionError as error:
            values.append(_failure(text, error))
        wrote = wrote or evaluator.wrote
    return {"values": values, "wrote": wrote}


def _children(debugger: lldb.SBDebugger, request: Json) -> Json:
    _stopped_process(debugger)
    start, count = max(request.get("start", 0), 0), min(max(request.get("count", 100), 0), _LARGEST_PAGE)
    with isolated():
        page, total = children.page(_handles.get(request["handle"]), start, count)
    return {"values": [_listed(name, value, request) for name, value in page], "total": total}


def _address(debugger: lldb.SBDebugger, request: Json) -> Json:
    value = evaluate(_frame(debugger, request), request["expression"])
    with isolated():
        address = _address_in(value)
    if address is None:
        raise ExpressionError(f"{request['expression']} is neither an address nor in memory")
    return {"address": hex(address % (1 << 64))}


def _address_in(value: Value) -> int | None:
    if value.type.kind == POINTER and not value.type.language.pointers_read_as_content:
        return value.integer()
    content, view = content_of(value)
    storage = storage_of(view)
    if storage is not None:
        return storage.address
    if isinstance(view, Pointer):
        return view.address
    if value.type.kind == POINTER or (content.type.kind in INTEGERS and value.type.kind != STRUCT):
        return (value if value.type.kind == POINTER else content).integer()
    return 0 if isinstance(view, Word) and view.text in ("NULL", "nullptr") else content.address


OPERATIONS = {"variables": _variables, "evaluate": _evaluate, "children": _children, "address": _address}
