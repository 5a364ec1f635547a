"""Machine code, with the function and the source line of each instruction."""
from __future__ import annotations

from typing import Any

import lldb

Json = dict[str, Any]

_LONGEST_INSTRUCTION = 15
_FARTHEST_START = 1 << 16  # bytes that are decoded to find the instructions before an address


def _preceding(target: lldb.SBTarget, address: lldb.SBAddress, count: int) -> list[lldb.SBInstruction]:
    """Instructions vary in length, so they are only certain when decoded from the function's start."""
    start = address.GetSymbol().GetStartAddress()
    distance = address.GetLoadAddress(target) - start.GetLoadAddress(target)
    if not count or not start.IsValid() or not 0 < distance <= _FARTHEST_START:
        return []
    code = target.ReadMemory(start, distance, lldb.SBError())
    decoded = list(target.GetInstructions(start, code)) if code else []
    return decoded[-count:] if sum(instruction.GetByteSize() for instruction in decoded) == distance else []


def _following(target: lldb.SBTarget, address: lldb.SBAddress, count: int) -> list[lldb.SBInstruction]:
    instructions = list(target.ReadInstructions(address, count))
    if instructions:
        return instructions
    # A core file leaves out code, and only a plain read falls back to the executable in every LLDB.
    code = target.ReadMemory(address, count * _LONGEST_INSTRUCTION, lldb.SBError())
    return list(target.GetInstructions(address, code))[:count] if code else []


def _describe(target: lldb.SBTarget, instruction: lldb.SBInstruction) -> Json:
    address = instruction.GetAddress()
    text = f"{instruction.GetMnemonic(target)} {instruction.GetOperands(target)}".strip() or "(not an instruction)"
    comment, entry = instruction.GetComment(target), address.GetLineEntry()
    described = {"address": hex(address.GetLoadAddress(target)), "instruction": f"{text} ; {comment}" if comment else text,
                 "symbol": address.GetSymbol().GetDisplayName() or ""}
    if entry.IsValid() and entry.GetLine():
        described.update(location={"path": entry.GetFileSpec().fullpath}, line=entry.GetLine())
    return described


def disassemble(debugger: lldb.SBDebugger, request: Json) -> Json:
    """Answers as the DAP request of this name does."""
    target = debugger.GetSelectedTarget()
    address = target.ResolveLoadAddress(int(request["address"], 16))
    before = _preceding(target, address, request["before"])
    following = _following(target, address, request["count"] - len(before))
    return {"instructions": [_describe(target, instruction) for instruction in (before + following if following else [])]}


def function_address(debugger: lldb.SBDebugger, request: Json) -> Json:
    """Unlike an expression, this finds a function that has a symbol and no debug information."""
    target = debugger.GetSelectedTarget()
    for context in target.FindFunctions(request["name"]):
        start = context.GetSymbol().GetStartAddress() if context.GetSymbol().IsValid() else context.GetFunction().GetStartAddress()
        is_inlined = context.GetBlock().IsValid() and context.GetBlock().IsInlined()
        if not is_inlined and start.GetLoadAddress(target) != lldb.LLDB_INVALID_ADDRESS:
            return {"address": hex(start.GetLoadAddress(target))}
    return {}


OPERATIONS = {"disassemble": disassemble, "functionAddress": function_address}
