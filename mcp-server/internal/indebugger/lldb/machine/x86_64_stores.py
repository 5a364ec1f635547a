"""Works out what a few straight instructions will write, without running them."""
from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Callable

from .rehearsing import Bytes, bytes_of, number_in

_WIDTHS = {"b": 1, "w": 2, "l": 4, "q": 8, "ss": 4, "sd": 8, "d": 4, "aps": 16, "ups": 16, "dqa": 16, "dqu": 16}
_COPY = re.compile(r"v?mov(?:abs)?(b|w|l|q|ss|sd|d|aps|ups|dqa|dqu)")
_OLD_REGISTER = re.compile(r"[re]?(?:([abcd])[xl]|(si|di|bp|sp)l?)")
_WIDEST = 16


def _whole(name: str) -> str:
    """Return the register that a name such as `al` or `r9d` is the low part of."""
    old = _OLD_REGISTER.fullmatch(name)
    return f"r{old[2] or old[1] + 'x'}" if old else re.sub(r"(?<=\d)[bwd]$", "", name)


class Rehearsal:
    def __init__(self, register: Callable[[str], bytes], read: Callable[[int, int], bytes]) -> None:
        self._register, self._read = register, read
        self._registers: dict[str, Bytes] = {}
        self._stores: dict[int, int | None] = {}

    def run(self, instructions: Iterable[tuple[str, str]]) -> dict[int, int | None] | None:
        """Take mnemonics and operands in AT&T syntax. Return each byte that they write by its address, or None if that is not known."""
        for mnemonic, text in instructions:
            operands = text.split(", ")
            copy, mask = _COPY.fullmatch(mnemonic), re.fullmatch(r"and([bwlq])", mnemonic)
            if mnemonic == "endbr64":
                continue
            if mnemonic == "pushq":
                top = number_in(self._content("%rsp")[:8])
                self._store("%rsp", bytes_of(top and top - 8, 8))
                copy, operands = _COPY.fullmatch("movq"), [operands[0], "(%rsp)"]
            if len(operands) < 2:  # a call or a jump
                return None
            if copy and len(operands) == 2:
                data = self._load(operands[0], _WIDTHS[copy[1]])
            elif mask:
                left, right = (number_in(self._load(operand, _WIDTHS[mask[1]])) for operand in operands)
                data = bytes_of(None if left is None or right is None else left & right, _WIDTHS[mask[1]])
            elif mnemonic == "leaq":
                data = bytes_of(self._address(operands[0]), 8)
            else:
                data = [None] * _WIDEST
            if not self._store(operands[-1], data):
                return None
        return self._stores

    def _content(self, operand: str) -> Bytes:
        name = _whole(operand.removeprefix("%"))
        if name not in self._registers:
            self._registers[name] = [*self._register(name), *[None] * _WIDEST][:_WIDEST]
        return self._registers[name]

    def _address(self, operand: str) -> int | None:
        match = re.fullmatch(r"(-?0x\w+)?\((%r(?!ip)\w+)\)", operand)
        base = match and number_in(self._content(match[2])[:8])
        return base + int(match[1] or "0", 0) if match and base else None

    def _load(self, operand: str, size: int) -> Bytes:
        if operand.startswith("$"):
            return bytes_of(int(operand[1:], 0), size)
        if operand.startswith("%"):
            return self._content(operand)[:size]
        address = self._address(operand)
        if address is None:
            return [None] * size
        return [self._stores.get(address + index, byte) for index, byte in enumerate(self._read(address, size))]

    def _store(self, operand: str, data: Bytes) -> bool:
        if operand.startswith("%"):
            whole = data + bytes_of(0, 4) if len(data) == 4 else data  # a 32-bit write clears the upper half
            self._content(operand)[:len(whole)] = whole
            return True
        address = self._address(operand)
        if address is not None:
            self._stores.update(enumerate(data, address))
        return address is not None
