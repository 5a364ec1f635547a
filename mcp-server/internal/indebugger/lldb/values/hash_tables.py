"""Open-addressing tables with one control byte per slot, as Rust and Zig have them."""
from __future__ import annotations

from ..errors import Corrupt
from .memory import Program

_CHUNK = 1 << 17
_MOST_SLOTS = 1 << 32
HIGH_BIT_CLEAR = bytes(byte < 0x80 for byte in range(256))
HIGH_BIT_SET = bytes(byte >= 0x80 for byte in range(256))


def check_shape(length: int, slots: int) -> None:
    if length > slots or slots > _MOST_SLOTS or slots & (slots - 1):
        raise Corrupt(f"invalid length {length}")


def full_slots(program: Program, control: int, slots: int, is_full: bytes, start: int, count: int) -> list[int]:
    """Return the slots of `count` entries from entry `start`. `is_full` maps a control byte to 0 or 1."""
    found: list[int] = []
    base, size = 0, 256
    while len(found) < count:
        if base >= slots:
            raise Corrupt("fewer entries than its length")
        flags = program.read(control + base, min(size, slots - base)).translate(is_full)
        full = flags.count(1)
        if full > start:
            position = -1
            for index in range(min(full, start + count - len(found))):
                position = flags.find(1, position + 1)
                if index >= start:
                    found.append(base + position)
        start = max(start - full, 0)
        base, size = base + len(flags), min(size * 8, _CHUNK)
    return found
