"""The operations that read a stopped program's values: variables, evaluate, children and address."""
from __future__ import annotations

import re
import time
from typing import TYPE_CHECKING

import lldb

from .. import state
from ..builds import gaps, optimization, pdb_files
from ..errors import ExpressionError, isolated
from ..expressions import expressions, kept
from ..expressions.syntax import Assignment
from ..failures import Refusal
from ..values import children, results
from ..values.datatypes import ARRAY, INTEGERS, POINTER, STRUCT
from ..values.decoding import content_of
from ..values.memory import Program
from ..values.rendering import DEFAULT_DEPTH, DEFAULT_WIDTH, Rendering, problem_text
from ..values.scopes import Scope
from ..values.type_names import short_name
from ..values.values import OPTIMIZED_OUT, Value
from ..values.views import Pointer, Text, Word, storage_of
from . import selection

if TYPE_CHECKING:
    from . import contract

_MOST_GLOBALS = 500
_LARGEST_PAGE = 10_000
_CHUNK_WIDTH = children.TEXT_CHUNK * 12  # enough for a chunk of nothing but escapes


def _describe(stop: state.StopState, name: str, value: Value, shape: contract.Shape) -> contract.Value:
    """Raises ExpressionError if the value has no text."""
    with isolated():
        type_name = short_name(value.type).replace("const const ", "const ")
        if value.problem == OPTIMIZED_OUT:
            return {"name": name, "type": type_name, "text": OPTIMIZED_OUT}
        rendering = Rendering(value, shape.get("depth") or DEFAULT_DEPTH, shape.get("width") or DEFAULT_WIDTH, shape.get("format", ""))
        described: contract.Value = {"name": name, "type": type_name, "text": rendering.text}
        if rendering.is_partial:
            described["partial"], described["digest"] = True, rendering.digest()
        if not isinstance(rendering.view, Word) and children.has_children(value, rendering):
            described["handle"] = next(state.root.handles)
            stop.values_by_handle[described["handle"]] = value, shape.get("format", "")
        return described


def _listed(stop: state.StopState, name: str, value: Value, shape: contract.Shape) -> contract.Value:
    """In a list, a value that cannot be read says so in its place."""
    try:
        return _describe(stop, name, value, shape)
    except ExpressionError as error:
        return {"name": name, "type": short_name(value.type), "text": problem_text(error)}


def variables(debugger: lldb.SBDebugger, request: contract.VariablesRequest) -> contract.VariablesAnswer:
    answer: contract.VariablesAnswer = {}
    add = _add_globals if request["scope"] == "global" else add_locals
    add(answer, selection.frame(debugger, request), request)
    return answer


def add_locals(answer: contract.VariablesAnswer, frame: lldb.SBFrame, shape: contract.Shape) -> None:
    scope = Scope(frame)
    found, answer["pending"] = scope.locals()
    answer["optimized"] = optimization.is_optimized(scope.program, frame)
    if pdb_files.describes(frame):
        answer["pdb"] = scope.language.name
    if not found and not answer["pending"] and (gap := gaps.of_frame(scope.program, frame)):
        answer["gap"] = gap
    top = frame.GetThread().GetFrameAtIndex(0)
    returned = results.returned(scope.program, top, scope.language)
    if returned is not None:
        answer["returned"] = _listed(state.of_stop(scope.program.process), "returned", returned, shape)
    results.remember_call(top)
    _add_values(answer, frame, scope.program, found, shape)
    for described, (name, value) in zip(answer["values"], found):
        if scope.is_static(name):
            if value.type.kind == ARRAY and re.search(r"\bconst\b", described["type"]):
                described["kind"] = "staticTable"
        elif scope.is_compiler_made(name):
            described["kind"] = "compilerMade"
        elif scope.declaration_line(name):
            described["kind"] = "automatic"


def _add_globals(answer: contract.VariablesAnswer, frame: lldb.SBFrame, shape: contract.Shape) -> None:
    scope = Scope(frame)
    found = scope.globals()
    if not found and not frame.GetFunction().IsValid() and (gap := gaps.of_frame(scope.program, frame)):
        answer["gap"] = gap
    answer["pdbGlobals"] = pdb_files.describes(frame)
    answer["unsearched"], answer["omitted"] = scope.has_unsearched_symbols(), max(len(found) - _MOST_GLOBALS, 0)
    _add_values(answer, frame, scope.program, found[:_MOST_GLOBALS], shape)


def _add_values(answer: contract.VariablesAnswer, frame: lldb.SBFrame, program: Program,
                found: list[tuple[str, Value]], shape: contract.Shape) -> None:
    answer["frameKey"] = f"{frame.GetCFA():x} {frame.GetFunctionName()}"
    stop = state.of_stop(program.process)
    with program.unchanging():
        answer["values"] = [_listed(stop, name, value, shape) for name, value in found]


def evaluate(debugger: lldb.SBDebugger, request: contract.EvaluateRequest) -> contract.EvaluateAnswer:
    answer: contract.EvaluateAnswer = {"values": [], "wrote": False}
    deadline = time.monotonic() + (request["timeout"] or expressions.DEFAULT_TIMEOUT)
    for text in request.get("expressions", ()):
        # A call invalidates frames, and all the calls share one time limit.
        frame = selection.frame(debugger, request)
        evaluator = expressions.evaluator_for(frame, max(round(deadline - time.monotonic(), 1), 0.1))
        try:
            with isolated():
                node = evaluator.parse(text)
                name = node.target.source if isinstance(node, Assignment) and node.target.source in text else text
                value = evaluator.value(node)
                described = _describe(state.of_stop(value.program.process), name, value, request)
                described["text"] = expressions.with_notes(described["text"], evaluator)
                answer["values"].append(described)
        except ExpressionError as error:
            answer["values"].append({"name": text, "type": "", "text": " ".join(str(error).split()), "error": True})
        answer["wrote"] = answer["wrote"] or evaluator.runner.wrote
        for name, value in evaluator.kept.items():
            answer.setdefault("kept", {})[name] = kept.portable(value)
    return answer


def list_children(debugger: lldb.SBDebugger, request: contract.ChildrenRequest) -> contract.ChildrenAnswer:
    stop = state.of_stop(selection.stopped_process(debugger))
    parent, base = stop.values_by_handle.get(request["handle"], (None, ""))
    if parent is None:
        raise Refusal("the program has moved on since that value was read")
    with isolated():
        page, total = children.page(parent, max(request["start"], 0), min(max(request["count"], 0), _LARGEST_PAGE))
    values = [_listed(stop, name, value, {"width": _CHUNK_WIDTH if value.type.decoder is Text else 0, "format": base})
              for name, value in page]
    return {"values": values, "total": total}


def address(debugger: lldb.SBDebugger, request: contract.AddressRequest) -> contract.AddressAnswer:
    value = expressions.evaluate(selection.frame(debugger, request), request["expression"])
    with isolated():
        found = _address_in(value)
    if found is None:
        raise Refusal(f"{request['expression']} is neither an address nor in memory")
    return {"address": hex(found % (1 << 64))}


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
