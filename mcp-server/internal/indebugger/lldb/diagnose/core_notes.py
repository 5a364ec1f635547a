"""What a 64-bit ELF core file records and LLDB 20 does not read."""
from __future__ import annotations

import struct
from typing import Iterator

import lldb

from ..paths import os_path

_PT_NOTE, _NT_PRSTATUS, _NT_SIGINFO = 4, 1, 0x53494749
# x86-64's elf_prstatus, as far as the thread's id and its fs_base register.
_THREAD_STATUS = struct.Struct("<32xi244xQ")


def siginfo(process: lldb.SBProcess) -> bytes | None:
    return next(_notes(process, _NT_SIGINFO), None)


def thread_pointer(thread: lldb.SBThread) -> int | None:
    statuses = (_THREAD_STATUS.unpack_from(note) for note in _notes(thread.GetProcess(), _NT_PRSTATUS) if len(note) >= _THREAD_STATUS.size)
    return next((pointer for number, pointer in statuses if number == thread.GetThreadID()), None)


def _notes(process: lldb.SBProcess, wanted: int) -> Iterator[bytes]:
    path = process.GetCoreFile().fullpath if hasattr(process, "GetCoreFile") else None
    try:
        with open(os_path(path or ""), "rb") as core:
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
    except (OSError, struct.error):
        return
