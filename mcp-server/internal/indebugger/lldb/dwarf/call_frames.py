"""The rules in .eh_frame for finding a function's caller, as far as compilers write them for ordinary functions."""
from __future__ import annotations

import bisect
import struct
from typing import Callable, NamedTuple

from .forms import signed_leb, unsigned_leb

_USUAL_HEADER = bytes((1, 0x1B, 0x03, 0x3B))  # its version, then a table of 32-bit offsets
_ADVANCE, _OFFSET, _RESTORE = 1, 2, 3  # in the two highest bits
_NOP, _ADVANCE1, _ADVANCE4, _REMEMBER, _RECALL, _DEF_CFA, _DEF_REGISTER, _DEF_OFFSET, _ARGS_SIZE = 0, 2, 4, 10, 11, 12, 13, 14, 0x2E
_OFFSET_EXTENDED, _RESTORE_EXTENDED, _SIGNS_RETURN_ADDRESS = 5, 6, 0x2D  # as on arm64


class Rule(NamedTuple):
    register: int  # the frame's address is this register plus `offset`
    offset: int
    saved: dict[int, int]  # by a register: where the caller's value is, from the frame's address


class CallFrames:
    """Those of one module, from the address of its .eh_frame_hdr, or the address and size of its .eh_frame."""

    def __init__(self, read: Callable[[int, int], bytes], header: int, size: int = 0) -> None:
        self._read, self._header = read, header
        table = memoryview(_table_of(read(header, size)) if size else _table_in_header(read, header)).cast("i")
        self._functions, self._records = table[::2], table[1::2]

    def _record(self, address: int) -> bytes:
        return self._read(address + 4, int.from_bytes(self._read(address, 4), "little"))

    def rule_at(self, address: int) -> Rule | None:
        index = bisect.bisect_right(self._functions, address - self._header) - 1
        if index < 0:
            return None
        place, distance = self._header + self._records[index], address - self._header - self._functions[index]
        record = self._record(place)
        to_common, _, size = struct.unpack_from("<IiI", record)
        common = self._record(place + 4 - to_common)
        augmentation, _, rest = common[5:].partition(b"\0")
        if distance >= size or not augmentation.startswith(b"z"):
            return None
        step, position = signed_leb(rest, 1)
        return _run(_after_block(rest, position + 1) + _after_block(record, 12), step, distance // rest[0])  # it counts in instructions


def _table_in_header(read: Callable[[int, int], bytes], header: int) -> bytes:
    start = read(header, 12)
    return read(header + 12, 8 * int.from_bytes(start[8:], "little")) if start.startswith(_USUAL_HEADER) else b""


def _table_of(records: bytes) -> bytes:
    """Make what a header would hold: the offset of each function, and of its record."""
    pairs, place = [], 0
    while place + 12 <= len(records):
        length, to_common, to_function = struct.unpack_from("<IIi", records, place)
        if length and to_common:
            pairs.append((place + 8 + to_function, place))
        place += 4 + length
    return b"".join(struct.pack("ii", *pair) for pair in sorted(pairs))


def _after_block(data: bytes, position: int) -> bytes:
    size, position = unsigned_leb(data, position)
    return data[position + size:]


def _run(code: bytes, step: int, distance: int) -> Rule | None:
    """Follow the instructions up to a distance into the function."""
    rule, remembered, position = Rule(0, 0, {}), [], 0
    while position < len(code) and distance >= 0:
        (kind, low), operation, position = divmod(code[position], 64), code[position], position + 1
        if kind == _ADVANCE:
            distance -= low
        elif kind == _RESTORE:
            rule = rule._replace(saved={register: offset for register, offset in rule.saved.items() if register != low})
        elif _ADVANCE1 <= operation <= _ADVANCE4:
            end = position + (1 << operation - _ADVANCE1)
            distance, position = distance - int.from_bytes(code[position:end], "little"), end
        elif operation == _REMEMBER:
            remembered.append(rule)
        elif operation == _RECALL:
            rule = remembered.pop()
        elif kind == _OFFSET or operation in (_DEF_CFA, _DEF_REGISTER, _DEF_OFFSET, _ARGS_SIZE):
            number, position = unsigned_leb(code, position)
            if kind == _OFFSET:
                rule = rule._replace(saved={**rule.saved, low: number * step})
            elif operation in (_DEF_CFA, _DEF_REGISTER):
                rule = rule._replace(register=number)
            if operation == _DEF_CFA:
                number, position = unsigned_leb(code, position)
            if operation in (_DEF_CFA, _DEF_OFFSET):
                rule = rule._replace(offset=number)
        elif operation in (_OFFSET_EXTENDED, _RESTORE_EXTENDED):  # of vector registers, which nothing here follows
            for _ in range(2 if operation == _OFFSET_EXTENDED else 1):
                position = unsigned_leb(code, position)[1]
        elif operation not in (_NOP, _SIGNS_RETURN_ADDRESS):
            return None
    return rule
