"""Puts a jump in place of a breakpoint's trap, and back.

LLDB goes on believing in its breakpoint, so the adapter and the editor see no change. Only its server is told.
"""
from __future__ import annotations

import lldb

from ..machine import raw, stub
from ..machine.gate_maker import GateMaker, Instruction, Unfit
from ..machine.registry import processor_of

_TOO_SHORT = "the line's code is too short to be replaced by a jump; break on another line"
CROWDED = "another breakpoint is within this line's first instructions; remove that one"


def covered_instructions(frame: lldb.SBFrame, maker: GateMaker, may_cover_next: bool) -> tuple[Instruction, ...]:
    """Each call of a function whose start is covered traps, and lifts the gate. Padding may always be covered."""
    process, address = frame.GetThread().GetProcess(), frame.GetPC()
    target, found, start = process.GetTarget(), list[Instruction](), 0
    beyond = target.ResolveLoadAddress(address + maker.jump_size - 1).GetSymbol()
    covers_next = beyond.IsValid() and beyond.GetStartAddress() != frame.GetPCAddress().GetSymbol().GetStartAddress()
    if covers_next and not (may_cover_next and beyond.GetType() == lldb.eSymbolTypeCode):
        raise Unfit(_TOO_SHORT)
    code = raw.read(process, address, maker.jump_size + processor_of(target).longest_instruction)
    for each in target.GetInstructionsWithFlavor(frame.GetPCAddress(), "att", code):
        end = start + each.GetByteSize()
        found.append(Instruction(address + start, code[start:end], each.GetMnemonic(target) or "", each.GetOperands(target) or ""))
        if (start := end) >= maker.jump_size and not maker.is_prefix(found[-1]):
            if covers_next and all(each.address != beyond.GetStartAddress().GetLoadAddress(target) for each in found):
                break  # the padding was misread
            return tuple(found)
    raise Unfit(_TOO_SHORT)


def write(process: lldb.SBProcess, address: int, data: bytes) -> None:
    if process.WriteMemory(address, data, lldb.SBError()) != len(data):
        raise Unfit("the program's code cannot be changed; break at a line that is passed less often")


def apply(thread: lldb.SBThread, instructions: tuple[Instruction, ...], jump: bytes) -> None:
    first, *others = (each.address for each in instructions)
    for address in others:
        if stub.take_trap(thread, address):
            stub.put_trap(thread, address)
            raise Unfit(CROWDED)
    if not stub.take_trap(thread, first):
        raise Unfit(_TOO_SHORT)
    try:
        write(thread.GetProcess(), first, jump)
    except Unfit:
        stub.put_trap(thread, first)
        raise


def undo(thread: lldb.SBThread, instructions: tuple[Instruction, ...], jump: bytes, is_still_wanted: bool) -> None:
    """Breakpoints may have been set in the jump, or taken out, while the program ran."""
    process, first = thread.GetProcess(), instructions[0].address
    newer = [each.address for each in instructions if stub.take_trap(thread, each.address)]
    # If it is gone, so is its library.
    if stub.send(thread, f"m{first:x},{len(jump):x}") != jump.hex():
        is_still_wanted = False
    else:
        write(process, first, b"".join(each.data for each in instructions)[:len(jump)])
    for address in {*newer, *[first] * is_still_wanted}:
        stub.put_trap(thread, address)
