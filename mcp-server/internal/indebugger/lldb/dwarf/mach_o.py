"""The symbol table of a 64-bit Mach-O file, and the debug map in it.

Apple's linker leaves debug information in the object files, until dsymutil gathers it in a dSYM bundle.
The map lists each of those files, and where its symbols went. LLDB's API gives that only one symbol at a time.
"""
from __future__ import annotations

import functools
import re
import struct
from collections.abc import Iterator
from typing import NamedTuple

import lldb

_MAGIC, _SYMTAB, _SEGMENT = 0xFEEDFACF, 0x2, 0x19
_HEADER = struct.Struct("<I12xII8x")  # the magic, and the number and size of the load commands
_SYMBOL = struct.Struct("<IBxHQ")  # its name's offset, its kind, its description and its value
_KIND_OFFSET = 4
_OBJECT_FILE, _PLACED = 0x66, (0x24, 0x26, 0x28)  # N_OSO; N_FUN, N_STSYM and N_LCSYM


class ObjectFile(NamedTuple):
    path: str
    member: str  # if the path is an archive's
    # The addresses of its functions and static variables in the linked file, by name.
    addresses: dict[str, int]


class SymbolTable:
    """It is empty for any other kind of file, and for a library in the shared cache, whose table is that of them all."""

    def __init__(self, module: lldb.SBModule) -> None:
        self._symbols = self.names = b""
        linking = module.FindSection("__LINKEDIT")
        if not linking.IsValid() or not module.GetFileSpec().Exists():
            return
        commands = list(_load_commands(module.FindSection("__TEXT")))
        start = next((struct.unpack_from("<40xQ", data)[0] for kind, data in commands
                      if kind == _SEGMENT and data[8:19] == b"__LINKEDIT\0"), None)
        table = next((data for kind, data in commands if kind == _SYMTAB), None)
        if start is not None and table:
            symbols, count, names, size = struct.unpack_from("<8x4I", table)
            self._symbols, self.names = _read(linking, symbols - start, count * _SYMBOL.size), _read(linking, names - start, size)

    @functools.cached_property
    def _object_starts(self) -> list[int]:
        found = re.finditer(bytes([_OBJECT_FILE]), self._symbols[_KIND_OFFSET::_SYMBOL.size])
        # LLDB counts only those with this description.
        return [start for start in (each.start() * _SYMBOL.size for each in found) if _SYMBOL.unpack_from(self._symbols, start)[2] == 1]

    def count_object_files(self) -> int:
        return len(self._object_starts)

    def object_file(self, index: int) -> ObjectFile | None:
        if not 0 <= index < len(self._object_starts):
            return None
        start, end = (*self._object_starts[index:index + 2], len(self._symbols))[:2]
        (name, *_), *symbols = _SYMBOL.iter_unpack(self._symbols[start:end])
        path = self._name(name)
        in_archive = re.fullmatch(r"(.*)\(([^()]+)\)", path)
        return ObjectFile(in_archive[1] if in_archive else path, in_archive[2] if in_archive else "", {
            self._name(name).removeprefix("_"): value for name, kind, _, value in symbols if kind in _PLACED and self._name(name)})

    def _name(self, offset: int) -> str:
        return self.names[offset:self.names.find(b"\0", offset)].decode(errors="replace")


def section_name(name: str) -> str:
    """Return Mach-O's name for one of ELF's debug sections."""
    return f"__{name[1:]}"[:16]


def _load_commands(text: lldb.SBSection) -> Iterator[tuple[int, bytes]]:
    magic, count, size = _HEADER.unpack(_read(text, 0, _HEADER.size).ljust(_HEADER.size, b"\0"))
    data, position = _read(text, _HEADER.size, size) if magic == _MAGIC else b"", 0
    for _ in range(count if data else 0):
        kind, size = struct.unpack_from("<II", data, position)
        yield kind, data[position:position + size]
        position += size


def _read(section: lldb.SBSection, offset: int, size: int) -> bytes:
    data = section.GetSectionData()
    return (offset >= 0 and 0 < size <= data.GetByteSize() - offset and data.ReadRawData(lldb.SBError(), offset, size)) or b""
