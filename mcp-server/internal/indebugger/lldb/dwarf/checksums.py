"""The MD5 sums of source files, which DWARF 5 may have in the header of each table of lines."""
from __future__ import annotations

import posixpath
from collections.abc import Iterator

from . import forms
from .reader import DebugInfo

_PATH, _FOLDER, _MD5 = 1, 2, 5  # DW_LNCT_*
_STRING_SECTIONS = {forms.STRING_OFFSET: ".debug_str", forms.LINE_STRING_OFFSET: ".debug_line_str"}
_FIXED_HEADER = 18  # up to the number of opcodes

# The form and value of each fact about a folder or file.
_Row = dict[int, tuple[int, forms.Stored]]


def tables(info: DebugInfo) -> Iterator[int]:
    """Yield the offset of each table."""
    offset = 0
    while length := int.from_bytes(info.read(".debug_line", offset, 4), "little"):
        yield offset
        offset += 4 + length


def files(info: DebugInfo, table: int) -> Iterator[tuple[str, bytes]]:
    """Yield the path and sum of a table's files, its unit's own first. Yield nothing if it has no sums."""
    start = info.read(".debug_line", table, _FIXED_HEADER)
    if len(start) < _FIXED_HEADER or start[4:6] != b"\5\0":
        return
    header = info.read(".debug_line", table, 12 + int.from_bytes(start[8:12], "little"))
    try:
        folders, position = _rows(header, _FIXED_HEADER + start[-1] - 1)
        for row in _rows(header, position)[0]:
            folder, checksum = row[_FOLDER][1], row[_MD5][1]
            assert isinstance(folder, int) and isinstance(checksum, int)
            parts = (_path(info, part) for part in (folders[0], folders[folder] if folder else {}, row) if part)
            yield posixpath.normpath(posixpath.join(*parts)), checksum.to_bytes(16, "little")
    except LookupError:  # no sums, or a form that we do not know
        return


def _rows(header: bytes, position: int) -> tuple[list[_Row], int]:
    columns, count, position = [], header[position], position + 1
    for _ in range(count):
        fact, position = forms.unsigned_leb(header, position)
        form, position = forms.unsigned_leb(header, position)
        columns.append((fact, form))
    count, position = forms.unsigned_leb(header, position)
    rows: list[_Row] = []
    for _ in range(min(count, len(header))):
        rows.append({})
        for fact, form in columns:
            stored, position = forms.read(form, header, position, header[6])
            rows[-1][fact] = form, stored
    return rows, position


def _path(info: DebugInfo, row: _Row) -> str:
    form, stored = row[_PATH]
    return stored.decode(errors="replace") if isinstance(stored, bytes) else info.string(_STRING_SECTIONS[form], stored)
