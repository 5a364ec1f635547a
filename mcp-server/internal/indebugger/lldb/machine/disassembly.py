"""Decodes the instructions before and after an address."""
from __future__ import annotations

import lldb

from .registry import processor_of

_FARTHEST_START = 1 << 16  # bytes that are decoded to find the instructions before an address


def preceding(target: lldb.SBTarget, address: lldb.SBAddress, count: int) -> list[lldb.SBInstruction]:
    """Instructions vary in length, so they are only certain when decoded from the function's start."""
    start = address.GetSymbol().GetStartAddress()
    distance = address.GetLoadAddress(target) - start.GetLoadAddress(target)
    if not count or not start.IsValid() or not 0 < distance <= _FARTHEST_START:
        return []
    code = target.ReadMemory(start, distance, lldb.SBError())
    decoded = list(target.GetInstructions(start, code)) if code else []
    return decoded[-count:] if sum(instruction.GetByteSize() for instruction in decoded) == distance else []


def following(target: lldb.SBTarget, address: lldb.SBAddress, count: int) -> list[lldb.SBInstruction]:
    if count <= 0:
        return []
    instructions = list(target.ReadInstructions(address, count))
    if instructions:
        return instructions
    # A core file leaves out code, and only a plain read falls back to the executable in every LLDB.
    code = target.ReadMemory(address, count * processor_of(target).longest_instruction, lldb.SBError())
    return list(target.GetInstructions(address, code))[:count] if code else []


def of_function(target: lldb.SBTarget, function: lldb.SBFunction) -> list[lldb.SBInstruction]:
    """They come from the file, so the program may be running or yet to start."""
    start = function.GetStartAddress()
    size = function.GetEndAddress().GetFileAddress() - start.GetFileAddress()
    code = start.GetSection().GetSectionData(start.GetOffset(), size).ReadRawData(lldb.SBError(), 0, size)
    return list(target.GetInstructions(start, code or b""))
