"""The body of a Rust `async fn`: a closure that each poll calls, and that first jumps to where the last one left off."""
from __future__ import annotations

import re
from typing import NamedTuple

import lldb

from .. import sources
from ..dwarf import codes
from ..dwarf.reader import Entry
from ..machine import disassembly

_LONGEST_SIGNATURE = 30


def is_body(closure: Entry | None, start: lldb.SBAddress, word: str) -> bool:
    """Macros such as async_trait and tokio::main turn the body into an async block, which only the source tells from others."""
    if closure is None or not closure.name.startswith("{async_block#"):
        return closure is not None and closure.name.startswith("{async_fn#")
    place = _brace(start)
    lines = sources.text_as_built(place.GetFileSpec().fullpath or "", start.GetModule().GetFileSpec().fullpath or "").split("\n")
    before = lines[max(place.GetLine() - _LONGEST_SIGNATURE, 0):place.GetLine()]
    return bool(re.search(rf"\basync\s+fn\s+{re.escape(word)}\b[^{{]*\{{[^\n]*\Z", "\n".join(before)))


def _brace(start: lldb.SBAddress) -> lldb.SBLineEntry:
    """The body's first position with a column is its opening brace."""
    row = start.GetLineEntry()
    return row if row.GetColumn() else row.GetEndAddress().GetLineEntry()


def first_jump(target: lldb.SBTarget, body: lldb.SBFunction) -> lldb.SBAddress:
    """Every poll passes it. At the end of the prologue, the captured arguments cannot be read yet."""
    return next((each.GetAddress() for each in disassembly.of_function(target, body) if each.DoesBranch()), body.GetStartAddress())


def first_statement(target: lldb.SBTarget, body: lldb.SBFunction, entry: Entry) -> lldb.SBAddress | None:
    """Return a place that each call passes once, with its arguments unpacked, if one is certain.

    Unoptimised code has the first poll's branch before the others, and gives all that is not a statement the signature's position.
    But a loop may come first, and a macro may have put branches of its own there.
    """
    if not entry.name.startswith("{async_fn#"):
        return None
    start, instructions = body.GetStartAddress(), disassembly.of_function(target, body)
    brace = _brace(start)
    branch_start, is_in_branch = start.GetFileAddress(), False
    for index, instruction in enumerate(instructions):
        address = instruction.GetAddress()
        place, here = address.GetLineEntry(), address.GetFileAddress()
        position, opening = (place.GetLine(), place.GetColumn()), (brace.GetLine(), brace.GetColumn())
        if place.GetFileSpec() == brace.GetFileSpec() and position > opening:
            resumes = any(each.GetName() == "__awaitee" for each in address.GetBlock().GetVariables(target, False, True, False))
            repeats = any(branch_start <= _destination(target, later) <= here for later in instructions[index:])
            return None if resumes or repeats else address
        is_in_branch = is_in_branch or (all(position) and position != opening)
        if instruction.DoesBranch():
            if is_in_branch:
                return None
            branch_start = here + instruction.GetByteSize()
    return None


def _destination(target: lldb.SBTarget, instruction: lldb.SBInstruction) -> int:
    """Return a file address. LLDB prints load addresses once the module has one."""
    found = instruction.DoesBranch() and re.search(r"\b0x[0-9a-f]+$", instruction.GetOperands(target) or "")
    if not found:
        return -1
    loaded = target.ResolveLoadAddress(int(found[0], 16))
    return loaded.GetFileAddress() if loaded.GetSection().IsValid() else int(found[0], 16)


class Polling(NamedTuple):
    """Where a body's future has its state, which is 0 until it first yields."""

    block: lldb.SBBlock
    offset: int

    def is_first(self, frame: lldb.SBFrame) -> bool:
        """Where the state cannot be read, every poll counts."""
        for argument in self.block.GetVariables(frame, True, False, False, lldb.eNoDynamicValues):
            if (argument.GetType().GetName() or "").startswith("core::pin::Pin<"):
                future = argument.GetNonSyntheticValue().GetChildAtIndex(0).GetValueAsUnsigned(0)
                state = future and frame.GetThread().GetProcess().ReadMemory(future + self.offset, 1, lldb.SBError())
                return not state or not state[0]
        return True


def polling(block: lldb.SBBlock, body: Entry) -> Polling | None:
    """Its first parameter is a pinned pointer to the future. LLDB's own reading of that has the state at the wrong offset."""
    def first(parent: Entry | None, tag: int) -> Entry | None:
        return next(iter(parent.children(tag)), None) if parent else None

    pinned = first(body, codes.TAG_formal_parameter)
    pointer = first(pinned and pinned.type, codes.TAG_member)
    state = first(first(pointer and pointer.type and pointer.type.type, codes.TAG_variant_part), codes.TAG_member)
    return Polling(block, state.number(codes.AT_data_member_location) or 0) if state else None
