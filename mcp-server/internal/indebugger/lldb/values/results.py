"""The result of the function that a step has just left.

LLDB assumes C's convention in every language, and misjudges which of GCC's classes it applies to. So we read the registers.
"""
from __future__ import annotations

import lldb

from .. import stacks, state
from ..dwarf import codes, lookup, optimization
from ..dwarf.reader import Entry
from ..errors import ExpressionError
from ..machine import raw
from ..machine.registry import processor_of, system_of
from ..machine.results import IN_MEMORY, Convention, Placement
from .datatypes import ARRAY, COMPLEX, OTHER, STRUCT, VOID, Type
from .language import Language
from .memory import Program
from .registry import language_of
from .values import OPTIMIZED_OUT, Value, from_lldb

_LARGEST_FRAME = 1 << 26
_UNKNOWN_TYPE = "cannot tell, as the debug information lacks its type: step to where it is stored"
_UNKNOWN_PLACE = "cannot tell where the function left it: step to where it is stored"


def remember_call(frame: lldb.SBFrame) -> None:
    """Note the call that a thread is stopped in. Once it has returned, nothing says what it was."""
    thread = frame.GetThread()
    calls = state.of_process(thread.GetProcess()).calls_by_thread
    call = state.Call(frame.GetFunction(), frame.GetCFA(), stacks.caller(frame).GetPC())
    calls[thread.GetThreadID()] = [call, *(other for other in calls.get(thread.GetThreadID(), ()) if other.stack != call.stack)][:2]


def returned(program: Program, frame: lldb.SBFrame, language: Language) -> Value | None:
    """Return None unless the top frame has just got a result."""
    thread, convention = frame.GetThread(), processor_of(program.target).convention
    by_lldb = thread.GetStopReturnValue()
    has_stepped = thread.GetStopReason() == lldb.eStopReasonPlanComplete or state.of_stop(program.process).stepped == thread.GetThreadID()
    function = _left_function(program, frame) if by_lldb.IsValid() or has_stepped else None
    entry = lookup.of_function(program, function) if function and convention else None
    if function and entry and convention:
        return _result(program, frame, function, entry, convention)
    if not by_lldb.IsValid():
        has_result = function and not convention and function.GetType().GetFunctionReturnType().GetByteSize()
        return _unknown(program, _UNKNOWN_PLACE) if has_result else None
    value = from_lldb(program, by_lldb, language, is_result=True)
    is_trusted = not convention and language.returns_aggregates_as_c and system_of(program.target).lldb_finds_aggregates
    if value.type.kind in (STRUCT, ARRAY, COMPLEX) and not is_trusted:
        value.problem = _UNKNOWN_PLACE
    return value


def _unknown(program: Program, problem: str) -> Value:
    unknown = Value(program, Type(OTHER, "?", 0))
    unknown.problem = problem
    return unknown


def _left_function(program: Program, frame: lldb.SBFrame) -> lldb.SBFunction | None:
    for call in state.of_process(program.process).calls_by_thread.get(frame.GetThread().GetThreadID(), ()):
        if call.return_address == frame.GetPC() and call.stack == frame.GetSP():
            return call.function
    if not frame.GetThread().GetStopReturnValue().IsValid():
        return None
    called = processor_of(program.target).call_destination(frame.GetPC(), program.read)
    return None if called is None else program.target.ResolveLoadAddress(called).GetFunction()


def _result(program: Program, frame: lldb.SBFrame, function: lldb.SBFunction, entry: Entry, convention: Convention) -> Value | None:
    language = language_of(function.GetStartAddress().GetLineEntry().GetFileSpec())
    try:
        datatype, placements = language.result_of(program, function, entry, frame, convention)
    except ExpressionError:
        return _unknown(program, _UNKNOWN_TYPE)
    if datatype.kind == VOID:
        return None
    value = Value(program, datatype)
    if may_drop_result(function, entry, optimization.is_optimized(entry)):
        value.problem = OPTIMIZED_OUT
    elif (placement := _chosen(placements, frame, convention)) is None:
        value.problem = _UNKNOWN_PLACE
    elif placement == IN_MEMORY:
        value.address = convention.address(frame)
        value.problem = _UNKNOWN_PLACE if value.address is None else ""
    else:
        _read_registers(value, frame, placement, convention)
    return value


def may_drop_result(function: lldb.SBFunction, entry: Entry, is_optimized: bool) -> bool:
    """An optimiser that sees all the callers may change what a function returns. GCC then renames it, and LLVM may not."""
    symbol = function.GetStartAddress().GetSymbol()
    if entry.number(codes.AT_calling_convention) == codes.CC_nocall or any(
            mark in (symbol.GetName() or "") for mark in (".isra", ".constprop", ".part")):
        return True
    return is_optimized and not entry.unit.producer.startswith("GNU") and not symbol.IsExternal()


def _chosen(placements: list[Placement], frame: lldb.SBFrame, convention: Convention) -> Placement | None:
    """Where the debug information leaves several possible, the caller's code tells them apart."""
    if len(set(map(outline, placements))) <= 1:
        return placements[0] if placements else None
    taken = convention.taken_registers(frame)
    fitting = [placement for placement in placements if _fits(placement, taken, convention)]
    if len(set(map(outline, fitting))) != 1:
        return None
    # A caller that discards the result takes no register either.
    is_on_stack = 0 <= (convention.address(frame) or 0) - frame.GetSP() < _LARGEST_FRAME
    return fitting[0] if fitting[0] != IN_MEMORY or (is_on_stack and placements[0] == IN_MEMORY) else None


def outline(placement: Placement) -> tuple[tuple[str, int], ...]:
    """Placements that differ only in how much padding they take give the same value."""
    return tuple((piece.kind, piece.offset) for piece in placement)


def _fits(placement: Placement, taken: dict[str, int], convention: Convention) -> bool:
    registers = convention.registers(placement)
    return set(registers) == set(taken) and all(taken[name] >= piece.size for name, piece in zip(registers, placement))


def _read_registers(value: Value, frame: lldb.SBFrame, placement: Placement, convention: Convention) -> None:
    data = bytearray(value.type.size)
    for piece, name in zip(placement, convention.registers(placement)):
        part = raw.register_bytes(frame, name)[:piece.size]
        if len(part) < piece.size:
            value.problem = _UNKNOWN_PLACE
            return
        data[piece.offset:piece.offset + piece.size] = bytes([part[0] & 1]) if piece.is_bit else part
    value.data = bytes(data)
