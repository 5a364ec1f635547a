"""Bytes of which only some are known, for working out what instructions will do without running them."""
from __future__ import annotations

from typing import Optional

Bytes = list[Optional[int]]  # None where a byte is not known


def number_in(data: Bytes) -> int | None:
    return None if None in data else int.from_bytes(bytes(byte or 0 for byte in data), "little")


def bytes_of(number: int | None, size: int) -> Bytes:
    return [None] * size if number is None else list((number % (1 << size * 8)).to_bytes(size, "little"))
