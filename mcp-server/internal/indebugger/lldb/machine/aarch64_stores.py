"""Works out what a few straight instructions will do to registers and memory, without running them."""
from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence

from .aarch64_code import Instruction, parts_of, register
from .processor import Access
from .rehearsing import Bytes, bytes_of, number_in

_WIDEST = 16
_COPY = re.compile(r"(ld|st)(?:u?r([bh]?)|p)")
_ATOMIC = re.compile(r"(?:lda?xr|stl?xr|ldar|stlr|(?:cas|swp|(?:ld|st)(?:add|clr|eor|set|[su]max|[su]min))a?l?)([bh]?)")
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "add": int.__add__, "sub": int.__sub__, "subs": int.__sub__, "and": int.__and__, "orr": int.__or__,
    "lsr": lambda number, bits: number >> bits % 64,
}
_EXTENDED_BYTES = {"b": 1, "h": 2, "w": 4, "x": 8}


class Rehearsal:
    def __init__(self, content: Callable[[str], bytes], read: Callable[[int, int], Sequence[int | None]]) -> None:
        self._first_content, self._read = content, read
        self._registers: dict[str, Bytes] = {}
        self.stores: dict[int, int | None] = {}

    def run(self, instructions: Iterable[Instruction]) -> dict[int, int | None] | None:
        """Return each byte that they write by its address, or None if that is not known."""
        return self.stores if all(map(self.step, instructions)) else None

    def step(self, instruction: Instruction) -> bool:
        """Return whether the next one follows it, and it is known where it writes."""
        if instruction.memory is not None:
            return self._transfer(instruction, instruction.memory)
        for result in instruction.results:
            self._set(result, self._computed(instruction))
        return not instruction.is_branch

    def number(self, operand: str, modifier: str = "lsl #0") -> int | None:
        """The modifier is a shift or an extension, such as `sxtw #2`."""
        if re.fullmatch(r"#-?(0x[0-9a-f]+|\d+)", operand):
            value: int | None = int(operand[1:], 0)
        else:
            value = number_in(self._get(operand)) if register(operand) else None
        how = re.fullmatch(r"(?:lsl|([su])xt([bhwx]))(?: #(\d+))?", modifier)
        if value is None or how is None:
            return None
        if how[1]:
            size = _EXTENDED_BYTES[how[2]]
            value = int.from_bytes((value % (1 << 8 * size)).to_bytes(size, "little"), "little", signed=how[1] == "s")
        return value << int(how[3] or 0)

    def access(self, instruction: Instruction) -> Access | None:
        """Return the memory that an instruction reads or writes."""
        mnemonic, operands, index = instruction.mnemonic, instruction.operands, instruction.memory
        if mnemonic == "dc" and operands[0] == "zva":  # memset clears a cache line so
            address = self.number(operands[1])
            return None if address is None else Access(address, 1, True)
        if index is None or mnemonic.startswith("prf"):
            return None
        base, *added = parts_of(operands[index])
        start, offset = self.number(base), self.number(*added) if added else 0
        if start is None or offset is None:
            return None
        is_read = re.fullmatch(r"ld(?!add|clr|eor|set|[su]m(ax|in))\w+", mnemonic)
        size, atomic = _size(mnemonic, operands[:index]), _ATOMIC.fullmatch(mnemonic)
        if atomic and (moved := register(operands[index - 1])):
            size = _EXTENDED_BYTES.get(atomic[1]) or moved.size
        return Access((start + offset) % (1 << 64), size, not is_read, (atomic and size) or 1)

    def _transfer(self, instruction: Instruction, index: int) -> bool:
        access, copy, operands = self.access(instruction), _COPY.fullmatch(instruction.mnemonic), instruction.operands
        base, *added = parts_of(operands[index])
        start, step = self.number(base), self.number(*(operands[index + 1:] or added or ["#0"]))
        for result in instruction.results:
            self._set(result, None)
        if access and access.size and copy:
            size = access.size // index
            for operand, address in zip(operands[:index], range(access.address, access.address + access.size, size)):
                if access.is_write:
                    self.stores.update(enumerate(self._get(operand)[:size], address))
                else:
                    self._set(operand, [self.stores.get(at, byte) for at, byte in enumerate(self._read(address, size), address)])
        if instruction.moves_base:
            self._set(base, bytes_of(None if start is None or step is None else start + step, 8))
        return bool(access and copy) or (not access.is_write if access else bool(copy and copy[1] == "ld"))

    def _computed(self, instruction: Instruction) -> Bytes | None:
        mnemonic, operands = instruction.mnemonic, instruction.operands
        if any("[" in operand for operand in operands):  # a vector's lane
            return None
        if mnemonic in ("mov", "fmov", "mov.16b") and len(operands) == 2:
            if register(operands[1]):
                return self._get(operands[1])
            return bytes_of(self.number(operands[1]), 8) if mnemonic == "mov" and operands[0][0] in "wx" else None
        if mnemonic in _ARITHMETIC and len(operands) in (3, 4) and (operands[0][0] in "wx" or operands[0] == "sp"):
            left, right = self.number(operands[1]), self.number(*operands[2:])
            return None if left is None or right is None else bytes_of(_ARITHMETIC[mnemonic](left, right), 8)
        return None

    def _get(self, operand: str) -> Bytes:
        named = register(operand)
        if named is None:
            return [None] * _WIDEST
        if named.whole == "xzr":
            return bytes_of(0, named.size)
        if named.whole not in self._registers:
            self._registers[named.whole] = [*self._first_content(named.whole), *[None] * _WIDEST]
        return self._registers[named.whole][:named.size]

    def _set(self, operand: str, data: Bytes | None) -> None:
        """A write clears the rest of the register."""
        if named := register(operand):
            self._registers[named.whole] = [*data[:named.size], *[0] * _WIDEST] if data else [None] * _WIDEST


def _size(mnemonic: str, operands: list[str]) -> int | None:
    """That of a plain load or store, or of a pair."""
    plain = re.fullmatch(r"(?:ld|st)(?:u|a|l|ap|a?x|n)?[rp]s?([bhw]?)", mnemonic)
    sizes = [each.size for each in map(register, operands) if each]
    if not plain or not sizes or mnemonic.startswith("stx"):
        return None
    return len(sizes) * _EXTENDED_BYTES[plain[1]] if plain[1] else sum(sizes)
