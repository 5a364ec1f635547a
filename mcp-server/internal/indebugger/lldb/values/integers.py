"""An integer as text, in the base that was asked for."""
from __future__ import annotations

from .datatypes import ENUM, INT
from .values import Value

_ADDRESSES = (range(0x55 << 40, 0x57 << 40), range(0x7F << 40, 0x80 << 40))  # of a program and its heap, and of mappings and stacks
LOWEST_BIT_PATTERN = 1 << 32
_NANOSECOND_CLOCK = range(1_500 * 10 ** 15, 2_200 * 10 ** 15)  # the years 2017 to 2039


def text(value: Value, usual: str, base: str) -> str:
    """`usual` is how it reads when no base is asked for."""
    if not base and (value.type.size != 8 or value.type.kind != INT or value.type.prefers_hex):
        return usual
    number = value.integer()
    bits = number % (1 << (value.bit_range[1] if value.bit_range else value.type.bits))
    if not base:
        return long_text(number, bits, usual)
    digits = str(number) if base == "decimal" else hex(bits) if base == "hex" else bin(bits)
    return f"{usual} ({digits})" if value.type.kind == ENUM and usual != str(number) else digits


def long_text(number: int, bits: int, usual: str) -> str:
    return f"{usual} ({bits:#x})" if _is_bit_pattern(number, bits) else usual


def _is_bit_pattern(number: int, bits: int) -> bool:
    """Tell a hash, a mask or an address from a count, a size or a time."""
    if abs(number) < LOWEST_BIT_PATTERN or number % 1000 == 0 or number in _NANOSECOND_CLOCK:
        return False
    return abs(number) >= 1 << 53 or any(bits in block for block in _ADDRESSES) or len(set(f"{bits:x}")) <= 3
