"""The shared libraries that an ELF program's loader has listed for debuggers."""
from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import lldb

from ..values.memory import Program
from . import raw

_DT_DEBUG = 21
_MOST_LIBRARIES = 2000


class Library(NamedTuple):
    path: str  # as the program sees it
    dynamic_section: int


def loader_of(executable: lldb.SBModule) -> str:
    """Return the path that it asks for, or nothing if it is static."""
    data = executable.FindSection(".interp").GetSectionData()
    text = (data.GetByteSize() and data.ReadRawData(lldb.SBError(), 0, data.GetByteSize())) or b""
    return text.partition(b"\0")[0].decode(errors="replace")


def libraries(program: Program, executable: lldb.SBModule) -> Iterator[Library]:
    """There are none until the loader has run. It may raise Unreadable."""
    section, size = executable.FindSection(".dynamic"), program.word_size
    start = section.GetLoadAddress(program.target)
    entries = range(start, start + section.GetByteSize(), 2 * size)
    debug = next((program.word(entry + size) for entry in entries if program.word(entry) == _DT_DEBUG), 0)
    link = debug and program.word(debug + size)
    for _ in range(_MOST_LIBRARIES):
        if not link:
            return
        name, dynamic, link = (program.word(link + index * size) for index in (1, 2, 3))
        path = _text(program, name)
        if "/" in path:  # and so neither the executable nor the kernel's vdso
            yield Library(path, dynamic)


def _text(program: Program, address: int) -> str:
    text = b""
    for piece in program.pages(address, raw.LONGEST_TEXT) if address else ():
        text += piece
        if b"\0" in piece:
            break
    return text.partition(b"\0")[0].decode(errors="replace")
