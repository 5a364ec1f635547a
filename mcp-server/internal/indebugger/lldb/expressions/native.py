"""LLDB's own evaluator, for what needs a compiler or the program's code."""
from __future__ import annotations

import contextlib
import re
import time
from collections.abc import Iterator

import lldb

from .. import commands
from ..errors import ExpressionError
from ..values.datatypes import BOOL, FUNCTION, INTEGERS, NUMBERS, POINTER, STRUCT
from ..values.primitives import NOTHING, NULL, integer_type
from ..values.scopes import Scope
from ..values.values import Value, from_lldb
from . import calling, hierarchy
from .constness import is_const
from .operands import is_literal

_NO_RESULT = 0x1001  # the "error" of a call that returns void
_INJECTS_LOCALS = "target.experimental.inject-local-vars"


@contextlib.contextmanager
def _without_locals(debugger: lldb.SBDebugger) -> Iterator[None]:
    """LLDB declares each local whose name is in the text, and in another language one may be named `new` or `long`."""
    commands.set_variable(debugger, _INJECTS_LOCALS, "false")
    try:
        yield
    finally:
        commands.set_variable(debugger, _INJECTS_LOCALS, "true")


def run(scope: Scope, text: str, timeout: float, is_cpp: bool = False) -> Value:
    options = lldb.SBExpressionOptions()
    options.SetTimeoutInMicroSeconds(min(max(int(timeout * 1e6), 1000), 0xFFFFFFFF))
    options.SetUnwindOnError(True)
    options.SetIgnoreBreakpoints(True)
    options.SetTryAllThreads(False)  # other threads must stay where the agent saw them
    options.SetAutoApplyFixIts(False)
    options.SetSuppressPersistentResult(True)
    options.SetFetchDynamicValue(lldb.eNoDynamicValues)
    is_foreign = is_cpp or not scope.language.lldb_can_compile
    if is_foreign:
        options.SetLanguage(lldb.eLanguageTypeC_plus_plus)
    elif scope.language.has_classes and re.search(r" (!=|<=?|>=?|<=>) ", text):  # which C++20 may rewrite
        options.SetLanguage(getattr(lldb, "eLanguageTypeC_plus_plus_20", lldb.eLanguageTypeC_plus_plus))
    started = time.monotonic()
    with _without_locals(scope.program.target.GetDebugger()) if is_foreign else contextlib.nullcontext():
        result = calling.evaluate(scope.frame, text, options)
    result.SetPreferSyntheticValue(False)
    error = result.GetError()
    if error.Success():
        value = from_lldb(scope.program, result, scope.language)
        if value.type.kind in NUMBERS or value.type.kind == POINTER:
            value = from_lldb(scope.program, result, scope.language, is_result=True)
            value.origin = None  # a copy, which cannot be assigned to
        return value
    if error.GetError() == _NO_RESULT:
        return Value(scope.program, NOTHING)
    message = error.GetCString() or "LLDB could not evaluate it"
    # LLDB blames the interruption on whatever stopped the thread before the call.
    if time.monotonic() - started >= timeout and "interrupted" in message:
        raise ExpressionError(f"timed out after {timeout:g} s; the call was abandoned")
    raise ExpressionError(_cause(message))


def _cause(message: str) -> str:
    if "exception breakpoint" in message:
        return "the call threw a C++ exception, and was abandoned there"
    if match := re.search(r"(?:interrupted(?:, reason)?|stopped): (.*)", message):
        return f"the call failed and was abandoned: {match[1].rstrip('.')}"
    if match := re.search(r"look up symbols:\s*(.*)", message):
        return f"{match[1].strip()} is not compiled into the program"
    errors = re.findall(r"error: (?:<user expression \d+>:\d+:\d+: )?(.+)", message)
    return (errors[0] if errors else message.strip().partition("\n")[0]).strip()


def spell_operator(symbol: str, given: list[Value]) -> str:
    first, *rest = map(spell_operand, given)
    if symbol in ("[]", "()"):
        return f"{first}{symbol[0]}{', '.join(rest)}{symbol[1]}"
    if symbol == "->":
        return f"{first}.operator->()"
    if symbol in ("++", "--") and rest:
        return first + symbol
    return f"{first} {symbol} {rest[0]}" if rest else symbol + first


def spell_operand(value: Value) -> str:
    """Write an evaluated operand in C, as LLDB does not know our syntax, and would repeat the effects of its source."""
    value = hierarchy.as_declared(value)
    datatype = value.type
    if datatype is NULL:
        return "0"
    if is_literal(value):
        return _quoted(value.data)
    if datatype.kind == FUNCTION and value.address is not None:
        return f"((void *){value.address:#x})"
    if datatype.kind == POINTER:
        return f"(({datatype.name}){value.integer():#x})"
    name = f"__typeof__({datatype.name})" if "[" in datatype.name or "(" in datatype.name else datatype.name
    if value.address is not None and value.bit_range is None and datatype.is_described:
        return f"(*({'const ' * (datatype.kind == STRUCT and is_const(datatype))}{name} *){value.address:#x})"
    if datatype.kind == BOOL:
        return "(1 == 1)" if value.integer() else "(1 == 0)"
    if datatype.kind in INTEGERS:
        name = name if datatype.language.lldb_can_compile else integer_type(datatype.size, datatype.signed).name
        return f"(({name}){value.integer()}{'LL' if datatype.signed else 'ULL'})"
    return f"(*({name} *){_quoted(value.read())})"


def _quoted(data: bytes) -> str:
    return '"' + "".join(f"\\x{byte:02x}" for byte in data) + '"'
