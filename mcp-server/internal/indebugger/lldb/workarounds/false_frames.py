"""Finds the frames whose registers LLDB has recovered wrongly, and whose variables would be others' bytes.

LLDB takes a function with a hot and a cold part to cover all that lies between them, and unwinds it by the cold
part's rules. On arm64 it takes the frame pointer to be at the top of the saved registers, as it is on macOS, and so gives
the caller a false stack pointer. So we unwind again by the right rules, and compare.

For LLDB before 21. Tests: TestWorkaroundsAreStillNeeded/split_functions, the oracle's cpp-gcc-O2 on CodeLLDB, and its
arm64-rust-O2 with seed 21.
"""
from __future__ import annotations

import contextlib
from typing import NamedTuple, Optional

import lldb

from ..dwarf.call_frames import CallFrames, Rule
from ..errors import Unreadable
from ..machine import raw
from ..machine.registry import processor_of
from ..values.memory import Program
from . import split_functions

PROBLEM = 'cannot tell: this LLDB misreads the stack here; use adapter="lldb-dap"'
_DEEPEST = 200


class _Tables(dict[int, CallFrames]):
    """By the address of their section."""


class _Rules(dict[int, Optional[Rule]]):
    """By an address of code."""


class Unwound(NamedTuple):
    cfa: int
    return_address: int


def is_suspect(frame: lldb.SBFrame) -> bool:
    """Whether LLDB may be wrong about the frame's own address."""
    return split_functions.has_wrong_prologue(frame.GetFunction())


def unwind(program: Program, frame: lldb.SBFrame) -> Unwound | None:
    """Go by the frame's registers, which are sure only for the top one."""
    name_of, is_top = processor_of(program.target).dwarf_register, frame.GetSP() == frame.GetThread().GetFrameAtIndex(0).GetSP()
    with contextlib.suppress(Unreadable):
        rule = rule_at(program, (raw.register(frame, "pc") or 0) - (not is_top))
        base = rule and (name := name_of(rule.register)) and raw.register(frame, name)
        if rule and base:
            for register, offset in rule.saved.items():
                if not name_of(register):  # only the return address has no name
                    return Unwound(base + rule.offset, program.word(base + rule.offset + offset))
    return None


def is_false(program: Program, frame: lldb.SBFrame) -> bool:
    if not split_functions.is_needed() or frame.GetFrameID() > _DEEPEST:
        return False
    frames = [frame.GetThread().GetFrameAtIndex(index) for index in range(frame.GetFrameID() + 1)]
    real = [each for each in frames[:-1] if not each.IsInlined() and not each.IsArtificial()] + [frame]
    with contextlib.suppress(Unreadable):
        if processor_of(program.target).has_low_frame_pointer:
            return len(real) > 1 and _has_false_stack_pointer(program, real[0], real[1], frame)
        return any(map(is_suspect, frames)) and _differs(program, real)
    return False


def _has_false_stack_pointer(program: Program, top: lldb.SBFrame, caller: lldb.SBFrame, frame: lldb.SBFrame) -> bool:
    """Only the top frame is misread. Those beyond its caller are right again, if that is found by its own frame pointer."""
    name_of, own, callers = processor_of(program.target).dwarf_register, rule_at(program, top.GetPC()), rule_at(program, caller.GetPC() - 1)
    base = own and raw.register(top, name_of(own.register) or "")
    if not own or not base or caller.GetSP() == base + own.offset:
        return False
    return frame.GetSP() == caller.GetSP() or not callers or name_of(callers.register) == "sp"


def _differs(program: Program, frames: list[lldb.SBFrame]) -> bool:
    processor = processor_of(program.target)
    name_of = processor.dwarf_register
    saved: dict[str, int] = {}
    for index, frame in enumerate(frames):
        if any(raw.register(frame, name) not in (content, None) for name, content in saved.items()):
            return True
        rule = rule_at(program, frame.GetPC() - (index > 0))
        base = rule and (name := name_of(rule.register)) and raw.register(frame, name)
        if not rule or not base:
            return False
        if frame.GetCFA() != base + rule.offset:
            return True
        saved = {name: content for name in processor.kept_by_calls if (content := raw.register(frame, name)) is not None}
        saved.update((name_of(register) or "pc", program.word(frame.GetCFA() + offset)) for register, offset in rule.saved.items())
    return False


def rule_at(program: Program, address: int) -> Rule | None:
    rules, tables = program.cache(_Rules), program.cache(_Tables)
    if address not in rules:
        module = program.target.ResolveLoadAddress(address).GetModule()
        header, records = module.FindSection(".eh_frame_hdr"), module.FindSection(".eh_frame")  # GCC links a static program with no header
        start = (header if header.IsValid() else records).GetLoadAddress(program.target)
        if start not in tables:
            tables[start] = CallFrames(program.read, start, 0 if header.IsValid() else records.GetByteSize())
        rules[address] = tables[start].rule_at(address)
    return rules[address]
