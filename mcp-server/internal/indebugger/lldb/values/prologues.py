"""Arguments at the start of a function, before unoptimised code has stored them where the debug information says."""
from __future__ import annotations

import re

import lldb

from ..dwarf import lookup, optimization
from ..dwarf.reader import Entry
from ..machine import raw
from ..machine.registry import processor_of
from .language import Language
from .memory import Program
from .values import Value

_SAVED_POINTER = re.compile(r"-> DW_OP_breg(\d+) \w+([-+]\d+), DW_OP_deref$")
_NOT_STORED = "not stored yet: step to the function's first line"
_LOST_POINTER = "cannot tell, as the compiler has not recorded where it is: read it in the caller's frame"
_BREG0, _BREGS = 0x70, 32


class _Ends(dict[int, int]):
    """By an address of code: where its function has stored all the arguments."""


def _is_optimized(program: Program, function: lldb.SBFunction) -> bool:
    described = lookup.of_function(program, function)
    return described is not None and optimization.is_optimized(described)


def end_of(program: Program, frame: lldb.SBFrame, language: Language) -> int:
    ends, pc = program.cache(_Ends), frame.GetPC()
    if pc not in ends:
        function = frame.GetFunction()
        start = function.GetStartAddress()
        ends[pc] = start.GetLoadAddress(program.target) + function.GetPrologueByteSize()
        if not function.GetPrologueByteSize() and not _is_optimized(program, function):
            ends[pc] += processor_of(program.target).prologue_size(program.target, start)
        row = program.target.ResolveLoadAddress(ends[pc]).GetLineEntry()
        if language.stores_arguments_late and row.GetLine() == start.GetLineEntry().GetLine():
            ends[pc] = row.GetEndAddress().GetLoadAddress(program.target)
    return ends[pc]


def as_passed(argument: Value, frame: lldb.SBFrame, language: Language) -> Value:
    """Take an argument that has one place in memory for the whole function."""
    program, end = argument.program, end_of(argument.program, frame, language)
    if argument.address is None or frame.GetPC() >= end or frame.IsInlined():
        return argument
    stores = processor_of(program.target).coming_stores(frame, end, program.read) if frame.GetFrameID() == 0 else None
    places = range(argument.address, argument.address + argument.type.size)
    if stores is not None and not any(address in places for address in stores):
        return argument
    passed = Value(program, argument.type)
    content = [stores.get(address, byte) for address, byte in zip(places, argument.read())] if stores else [None]
    if None in content:
        passed.problem = _NOT_STORED
    else:
        passed.data = bytes(byte or 0 for byte in content)
    return passed


def behind_register(argument: Value, frame: lldb.SBFrame, location: bytes, language: Language) -> Value | None:
    """Check an argument that was passed by address, and whose pointer is said to be in one register for the whole function.

    Unoptimised GCC says so of the register that it will move the pointer to, and of the one that it came in if it stores it.
    """
    program, processor = argument.program, processor_of(argument.program.target)
    name = processor.dwarf_register(location[0] - _BREG0) if location[1:] == b"\0" and location[0] - _BREG0 in range(_BREGS) else None
    if name is None or name in ("sp", "rsp") or frame.IsInlined() or _is_optimized(program, frame.GetFunction()):
        return None
    if name not in processor.kept_by_calls:
        pointer, problem = processor.passed_pointer(frame, name, program.read), _LOST_POINTER
    elif frame.GetPC() < end_of(program, frame, language):
        pointer, problem = None, _NOT_STORED
    else:
        return None
    found = Value(program, argument.type, pointer)
    found.problem = "" if pointer else problem
    return found


def through_saved_pointer(argument: Value, frame: lldb.SBFrame, entry: Entry, language: Language) -> Value:
    """Find an argument that was passed by address. Unoptimised LLVM saves that at once, but records so only from the first branch."""
    program, function = argument.program, frame.GetFunction()
    if frame.IsInlined() or _is_optimized(program, function):
        return argument
    start, last = (address.GetLoadAddress(program.target) for address in (function.GetStartAddress(), function.GetEndAddress()))
    location = next((location for number, _, location in lookup.variables_at(program, (frame.GetPC() + last) // 2)
                     if number == entry.lldb_id), "")
    slot = _SAVED_POINTER.search(location)
    name = slot and processor_of(program.target).dwarf_register(int(slot[1]))
    base = name and raw.register(frame, name)
    if slot and name and base and frame.GetPC() >= start + function.GetPrologueByteSize():
        done = program.read(start, min(frame.GetPC(), end_of(program, frame, language)) - start)
        if processor_of(program.target).writes_slot(program.target, start, done, name, int(slot[2])):
            return argument.at(program.word(base + int(slot[2])), argument.type)
    return argument
