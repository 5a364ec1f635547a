"""What a 64-bit ELF core file records and LLDB 20 does not read."""
from __future__ import annotations

import struct
from collections.abc import Iterator

import lldb

from ..paths import os_path

# The kinds of note: NT_PRSTATUS and NT_SIGINFO.
THREAD_STATUS, SIGINFO = 1, 0x53494749

_PT_NOTE = 4


def path_of(process: lldb.SBProcess) -> str:
    """Empty for a live process, and in an LLDB that is too old to say."""
    return (process.GetCoreFile().fullpath or "") if hasattr(process, "GetCoreFile") else ""


def read(path: str, wanted: int) -> Iterator[bytes]:
    """Yield the notes of one kind, as far as the file can be read."""
    try:
        with open(os_path(path), "rb") as core:
            table, entry_size, entries = struct.unpack("<32xQ14xHH", core.read(58))
            for index in range(entries):
                core.seek(table + index * entry_size)
                segment, offset, size = struct.unpack("<I4xQ16xQ", core.read(40))
                end = offset + size
                while segment == _PT_NOTE and offset < end:
                    core.seek(offset)
                    name_size, note_size, kind = struct.unpack("<III", core.read(12))
                    offset += 12 + (name_size + 3) // 4 * 4
                    if kind == wanted:
                        core.seek(offset)
                        yield core.read(min(note_size, 4096))
                    offset += (note_size + 3) // 4 * 4
    except (OSError, ValueError, struct.error):
        return
