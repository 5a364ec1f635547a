"""The names of Zig's errors.

Debug information gives an error only as a number. The table behind @errorName has the
names, but no symbol, so it is recognised by its shape: a null slice, then one slice for
each error, among them two that the standard library always uses.
"""
from __future__ import annotations

import re

import lldb

from ..memory import Program

_ALWAYS_PRESENT = ("OutOfMemory", "Unexpected")
_SECTIONS = (".rodata", ".data.rel.ro", "__const", "__cstring", ".rdata")
_LARGEST_SECTION = 32 << 20
_LONGEST_NAME = 200


def error_text(program: Program, code: int, error_set: str = "") -> str:
    """`error_set` is a type name such as `error{A,B}`, against which the name is checked."""
    listed = re.match(r"error\{([^}]*)\}", error_set)
    possible = listed[1].split(",") if listed else []
    names = all_of(program)
    if code <= len(names) and (not possible or names[code - 1] in possible):
        return f"error.{names[code - 1]}"
    return f"error.{possible[0]}" if len(possible) == 1 and not names else f"error #{code}"


class _Table:
    names: list[str] | None = None  # None until it has been searched for


def all_of(program: Program) -> list[str]:
    """Return the names in the order of their numbers, from 1, or none if the table is not found."""
    table = program.cache(_Table)
    if table.names is None:
        table.names = _find_names(program)
    return table.names


def _constants(program: Program) -> list[tuple[int, bytes]]:
    found, sections = [], list(program.target.GetModuleAtIndex(0).sections)
    while sections:
        section = sections.pop()
        sections += map(section.GetSubSectionAtIndex, range(section.GetNumSubSections()))
        address, size = section.GetLoadAddress(program.target), section.GetByteSize()
        if section.GetName() in _SECTIONS and address != lldb.LLDB_INVALID_ADDRESS and size <= _LARGEST_SECTION:
            found.append((address, program.read(address, size)))
    return found


def _find_names(program: Program) -> list[str]:
    sections, word = _constants(program), program.word_size

    def name_at(data: bytes, offset: int) -> str:
        address, length = (int.from_bytes(data[at:at + word], program.byte_order) for at in (offset, offset + word))
        for base, content in sections:
            if offset >= 0 and 0 < length <= _LONGEST_NAME and 0 <= address - base < len(content) - length:
                text = content[address - base:address - base + length + 1]
                return text[:-1].decode(errors="replace") if text.find(0) == length else ""
        return ""

    known = _ALWAYS_PRESENT[0].encode()
    slices = [(base + match.start()).to_bytes(word, program.byte_order) + len(known).to_bytes(word, program.byte_order)
              for base, data in sections for match in re.finditer(known + b"\0", data)]
    for _, data in sections:
        for offset in (match.start() for needle in slices for match in re.finditer(re.escape(needle), data)):
            while name_at(data, offset - 2 * word):
                offset -= 2 * word
            names: list[str] = []
            while name := name_at(data, offset + len(names) * 2 * word):
                names.append(name)
            if data[max(offset - 2 * word, 0):offset] == bytes(2 * word) and all(name in names for name in _ALWAYS_PRESENT):
                return names
    return []
