"""Where a variable is at one address of code."""
from __future__ import annotations

from collections.abc import Iterator

from . import codes, forms
from .reader import Entry, Unit

_LONGEST_LIST = 1024  # bytes that are read; the entries for a function's start come first
_BASE_INDEX, _INDEXES, _INDEX_AND_LENGTH, _OFFSETS, _BASE, _START_AND_LENGTH = 1, 2, 3, 4, 6, 8


def expression_at(variable: Entry, address: int) -> bytes:
    """The address is the file's. It is empty where the variable has no place."""
    if (only := variable.block(codes.AT_location)) is not None:
        return only
    unit, offset = variable.unit, variable.section_offset(codes.AT_location)
    if offset is None or unit.split_id is not None or not unit.info.is_linked:
        return b""
    base = unit.root.address(codes.AT_low_pc) or 0
    if variable.form_of(codes.AT_location) == forms.LIST_INDEX:
        table = unit.root.section_offset(codes.AT_loclists_base) or 0
        offset = table + int.from_bytes(unit.info.read(".debug_loclists", table + 4 * offset, 4), "little")
    try:
        entries = _entries(unit, offset, base) if unit.version == 5 else _older_entries(unit, offset, base)
        return next((expression for covered, expression in entries if address in covered), b"")
    except IndexError:
        return b""


def _older_entries(unit: Unit, offset: int, base: int) -> Iterator[tuple[range, bytes]]:
    data, size, at = unit.info.read(".debug_loc", offset, _LONGEST_LIST), unit.address_size, 0
    while any(data[at:at + 2 * size]):
        start, end = (int.from_bytes(data[each:each + size], "little") for each in (at, at + size))
        at += 2 * size
        if start == (1 << 8 * size) - 1:
            base = end
        else:
            length = int.from_bytes(data[at:at + 2], "little")
            yield range(base + start, base + end), data[at + 2:at + 2 + length]
            at += 2 + length


def _entries(unit: Unit, offset: int, base: int) -> Iterator[tuple[range, bytes]]:
    data, at = unit.info.read(".debug_loclists", offset, _LONGEST_LIST), 0
    while (kind := data[at]) in (_BASE_INDEX, _INDEXES, _INDEX_AND_LENGTH, _OFFSETS, _BASE, _START_AND_LENGTH):
        if kind in (_BASE, _START_AND_LENGTH):
            start, at = int.from_bytes(data[at + 1:at + 1 + unit.address_size], "little"), at + 1 + unit.address_size
        else:
            start, at = forms.unsigned_leb(data, at + 1)
            start = base + start if kind == _OFFSETS else unit.indexed_address(start)
        if kind in (_BASE_INDEX, _BASE):
            base = start
            continue
        end, at = forms.unsigned_leb(data, at)
        end = base + end if kind == _OFFSETS else unit.indexed_address(end) if kind == _INDEXES else start + end
        length, at = forms.unsigned_leb(data, at)
        yield range(start, end), data[at:at + length]
        at += length
