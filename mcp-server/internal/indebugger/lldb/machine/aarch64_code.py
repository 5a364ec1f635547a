"""A64 instructions, as LLVM's disassembler writes them."""
from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

import lldb

SIZE = 4

_WIDTHS = {"b": 1, "h": 2, "w": 4, "s": 4, "x": 8, "d": 8, "q": 16, "v": 16}
_OPERAND = re.compile(r"\[[^\]]*\]!?|\{[^}]*\}(?:\[\d+\])?|[^,\s][^,]*")
_WRITES_NO_OPERAND = re.compile(r"st(?!l?x[rp])\w+|f?c?cm[pn]e?|tst|[ct]bn?z|b(\.\w+)?|bl?r\w*|bl|ret\w*|prfu?m|nop|bti|hint|dmb|dc|msr")
# The mask and the pattern of each kind of direct jump, then the lowest bit and the width of its distance.
_JUMPS = ((0xFC000000, 0x14000000, 0, 26), (0xFF000000, 0x54000000, 5, 19), (0x7E000000, 0x34000000, 5, 19),
          (0x7E000000, 0x36000000, 5, 14))
_CALL = (0xFC000000, 0x94000000, 0, 26)


class Register(NamedTuple):
    whole: str  # as LLDB names it
    size: int


def register(operand: str) -> Register | None:
    """Of a vector's lane, it gives the whole vector."""
    if operand in ("sp", "wsp", "xzr", "wzr"):
        return Register("sp" if "sp" in operand else "xzr", 4 if operand[0] == "w" else 8)
    name = re.fullmatch(r"([bhwsxdqv])(\d+)(\..*)?", operand)
    return Register(("x" if name[1] in "wx" else "v") + name[2], _WIDTHS[name[1]]) if name else None


class Instruction(NamedTuple):
    mnemonic: str
    operands: list[str]

    @property
    def is_call(self) -> bool:
        return self.mnemonic == "bl" or self.mnemonic.startswith("blr")

    @property
    def is_branch(self) -> bool:
        return self.is_call or bool(re.fullmatch(r"b(\.\w+)?|br(a[ab]z?)?|[ct]bn?z|ret\w*", self.mnemonic))

    @property
    def memory(self) -> int | None:
        """The index of its operand in brackets."""
        return next((index for index, operand in enumerate(self.operands) if operand.startswith("[")), None)

    @property
    def moves_base(self) -> bool:
        """As `[sp, #-16]!` and `[sp], #16` do."""
        return self.memory is not None and (self.operands[self.memory].endswith("!") or self.memory < len(self.operands) - 1)

    @property
    def results(self) -> list[str]:
        """The operands that it writes."""
        if _WRITES_NO_OPERAND.fullmatch(self.mnemonic):
            return []
        if self.memory is not None and not self.mnemonic.startswith("st"):
            return [name for operand in self.operands[:self.memory] for name in re.findall(r"[a-z]\w+(?:\.\w+)?", operand)]
        return self.operands[:1]

    @property
    def written(self) -> set[str]:
        """The whole registers that it changes."""
        base = parts_of(self.operands[self.memory])[:1] if self.memory is not None and self.moves_base else []
        return {each.whole for each in map(register, self.results + base) if each}


def parse(mnemonic: str, operands: str) -> Instruction:
    return Instruction(mnemonic, _OPERAND.findall(operands))


def decoded(target: lldb.SBTarget, instructions: Iterable[lldb.SBInstruction]) -> list[Instruction]:
    return [parse(each.GetMnemonic(target) or "", each.GetOperands(target) or "") for each in instructions]


def parts_of(memory: str) -> list[str]:
    """The base of an operand in brackets, then what is added to it."""
    return memory.strip("[]!").split(", ")


def _destination(word: int, address: int, kinds: Iterable[tuple[int, int, int, int]]) -> int | None:
    for mask, pattern, lowest, width in kinds:
        if word & mask == pattern:
            distance = word >> lowest & (1 << width) - 1
            return address + SIZE * (distance - (distance >> width - 1 << width))
    return None


def call_destination(code: bytes, address: int) -> int | None:
    return _destination(int.from_bytes(code, "little"), address, [_CALL])


def jump_destinations(code: bytes, start: int) -> set[int | None]:
    """It goes by the bits, as the disassembler would take seconds over a large function."""
    return {_destination(word, start + SIZE * index, _JUMPS) for index, word in enumerate(memoryview(code).cast("I"))
            if word & 0x1C000000 == 0x14000000}
