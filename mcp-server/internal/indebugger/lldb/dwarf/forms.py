"""How the value of an attribute is stored, in 32-bit little-endian DWARF."""
from __future__ import annotations

from typing import Union

ADDRESS, STRING, SIGNED, STRING_OFFSET, GLOBAL_REFERENCE, LINE_STRING_OFFSET, IMPLICIT = 0x01, 0x08, 0x0D, 0x0E, 0x10, 0x1F, 0x21
PRESENT, LIST_INDEX = 0x19, 0x22
LOCAL_REFERENCES = frozenset((0x11, 0x12, 0x13, 0x14, 0x15))
STRING_INDEXES = frozenset((0x1A, 0x1F02, 0x25, 0x26, 0x27, 0x28))
ADDRESS_INDEXES = frozenset((0x1F01, 0x1B, 0x29, 0x2A, 0x2B, 0x2C))
# The size of each constant whose sign only its type can tell.
DATA_SIZES = {0x0B: 1, 0x05: 2, 0x06: 4, 0x07: 8, 0x1E: 16}
CONSTANTS = frozenset((*DATA_SIZES, SIGNED, 0x0F, IMPLICIT))

_FIXED_SIZES = {
    **DATA_SIZES, PRESENT: 0, IMPLICIT: 0, 0x0C: 1, STRING_OFFSET: 4, LINE_STRING_OFFSET: 4, GLOBAL_REFERENCE: 4, 0x17: 4,
    0x11: 1, 0x12: 2, 0x13: 4, 0x14: 8, 0x25: 1, 0x26: 2, 0x27: 3, 0x28: 4, 0x29: 1, 0x2A: 2, 0x2B: 3, 0x2C: 4}
_VARIABLE_NUMBERS = frozenset((0x0F, 0x15, 0x1A, 0x1B, 0x22, 0x23, 0x1F01, 0x1F02))
# The size of each block's length; 0 is a variable one.
_BLOCKS = {0x0A: 1, 0x03: 2, 0x04: 4, 0x09: 0, 0x18: 0}
# The others point into another file or a type unit.
KNOWN = frozenset((*_FIXED_SIZES, *_VARIABLE_NUMBERS, *_BLOCKS, ADDRESS, STRING, SIGNED))

Stored = Union[int, bytes]


def unsigned_leb(data: bytes, position: int) -> tuple[int, int]:
    """Return a number of variable length, and the position after it."""
    if (number := data[position]) < 0x80:
        return number, position + 1
    number = shift = 0
    while True:
        byte = data[position]
        position += 1
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            return number, position
        shift += 7


def signed_leb(data: bytes, position: int) -> tuple[int, int]:
    number, end = unsigned_leb(data, position)
    return number - (1 << 7 * (end - position)) if data[end - 1] & 0x40 else number, end


def fixed_size(form: int, address_size: int) -> int | None:
    return address_size if form == ADDRESS else _FIXED_SIZES.get(form)


def read(form: int, data: bytes, position: int, address_size: int) -> tuple[Stored, int]:
    """Return what is stored at a position, and the position after it."""
    size = fixed_size(form, address_size)
    if size is not None:
        return int.from_bytes(data[position:position + size], "little"), position + size
    if form == STRING:
        end = data.index(0, position)
        return data[position:end], end + 1
    if form == SIGNED:
        return signed_leb(data, position)
    if form in _VARIABLE_NUMBERS:
        return unsigned_leb(data, position)
    size = _BLOCKS[form]
    length, start = (int.from_bytes(data[position:position + size], "little"), position + size) if size \
        else unsigned_leb(data, position)
    return data[start:start + length], start + length
