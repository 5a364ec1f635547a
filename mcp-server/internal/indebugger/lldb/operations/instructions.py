"""Memory as it is, and as machine code with the function and the source line of each instruction."""
from __future__ import annotations

import binascii
from typing import TYPE_CHECKING

import lldb

from .. import sources
from ..binding import catalogs, search
from ..builds import edits
from ..machine import disassembly, raw
from ..values.memory import program_of
from . import selection

if TYPE_CHECKING:
    from . import contract


def read_memory(debugger: lldb.SBDebugger, request: contract.ReadMemoryRequest) -> contract.ReadMemoryAnswer:
    address = int(request["address"], 16)
    data = raw.read(selection.stopped_process(debugger), address, min(request["count"], raw.PAGE - address % raw.PAGE))
    return {"data": binascii.b2a_base64(data, newline=False).decode()}


def disassemble(debugger: lldb.SBDebugger, request: contract.DisassembleRequest) -> contract.DisassembleAnswer:
    target = debugger.GetSelectedTarget()
    address = target.ResolveLoadAddress(int(request["address"], 16))
    before = disassembly.preceding(target, address, request["before"])
    following = disassembly.following(target, address, request["count"] - len(before))
    return {"instructions": [_describe(target, instruction) for instruction in (before + following if following else [])]}


def _describe(target: lldb.SBTarget, instruction: lldb.SBInstruction) -> contract.Instruction:
    address = instruction.GetAddress()
    text = f"{instruction.GetMnemonic(target)} {instruction.GetOperands(target)}".strip() or "(not an instruction)"
    comment, entry = instruction.GetComment(target), address.GetLineEntry()
    described: contract.Instruction = {
        "address": hex(address.GetLoadAddress(target)),
        "instruction": f"{text} ; {comment}" if comment else text,
        "symbol": address.GetSymbol().GetDisplayName() or "",
    }
    if entry.IsValid() and entry.GetLine():
        described["location"], described["line"] = {"path": sources.local_path(entry.GetFileSpec(), target)}, entry.GetLine()
        described["stale"] = bool(edits.staleness(program_of(target.GetProcess()), address))
    return described


def function_address(debugger: lldb.SBDebugger, request: contract.FunctionAddressRequest) -> contract.AddressAnswer:
    """Unlike an expression, this finds a function that has a symbol and no debug information."""
    target = debugger.GetSelectedTarget()
    found = (each for catalog in catalogs.of_target(target) for each in search.in_module(catalog, request["name"]))
    for context in (each.context for each in search.best(request["name"], found)):
        start = context.GetSymbol().GetStartAddress() if context.GetSymbol().IsValid() else context.GetFunction().GetStartAddress()
        is_inlined = context.GetBlock().IsValid() and context.GetBlock().IsInlined()
        if not is_inlined and start.GetLoadAddress(target) != lldb.LLDB_INVALID_ADDRESS:
            return {"address": hex(start.GetLoadAddress(target))}
    return {}
