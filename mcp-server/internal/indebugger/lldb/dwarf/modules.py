"""The debug information of a module, and of its .dwo files or on macOS its object files, from the sections that LLDB has opened."""
from __future__ import annotations

import functools
import itertools
import os
import re

import lldb

from ..paths import os_path
from . import codes, mach_o
from .reader import DebugInfo, Entry, Unit

_FIRST_FILE, _IN_OTHER_FILE = 1 << 40, 1 << 22
_FIXED_LOCATION = re.compile(rb"\x09\x03(.{5}\0\0\0)", re.DOTALL)  # its length, DW_OP_addr, and the address
_SEARCH_CHUNK = 8 << 20
_CHECKED_SYMBOLS = 4


class ModuleInfo(DebugInfo):
    def __init__(self, module: lldb.SBModule) -> None:
        super().__init__(self._read)
        self.module = module
        self._split: dict[int, ModuleInfo | None] = {}  # by the number of the skeleton unit or the object file
        self._sections: dict[str, lldb.SBData] = {}  # kept, as LLDB would decompress a section at each request

    def entry_with_id(self, number: int) -> Entry | None:
        """LLDB's id is an offset. Above that, for another file, are that file's number and a flag."""
        file, offset = divmod(number, _FIRST_FILE)
        if not file:
            return self.entry(offset)
        other = self._other_file(file - _IN_OTHER_FILE)
        return other.entry(offset) if other else None

    def object_files(self) -> list[ModuleInfo]:
        """Return those of a debug map that can be read."""
        return list(filter(None, map(self._other_file, range(self.mach_o_symbols.count_object_files()))))

    def _other_file(self, index: int) -> ModuleInfo | None:
        if index not in self._split:
            self._split[index] = self._split_info(index) or self._object_info(index)
        return self._split[index]

    def _split_info(self, index: int) -> _SplitInfo | None:
        skeleton = self.numbered_unit(index) if index >= 0 else None
        if skeleton is None or skeleton.split_id is None:
            return None
        split = _SplitInfo(self.module, skeleton, (index + _IN_OTHER_FILE) * _FIRST_FILE)
        return split if any(unit.split_id == skeleton.split_id for unit in split.units()) else None

    def _object_info(self, index: int) -> _ObjectInfo | None:
        listed = self.mach_o_symbols.object_file(index)
        if listed is None or not _is_as_linked(listed.path, self.module):
            return None
        info = _ObjectInfo(self.module, listed, (index + _IN_OTHER_FILE) * _FIRST_FILE)
        return info if info.has_listed_symbols() else None

    @functools.cached_property
    def mach_o_symbols(self) -> mach_o.SymbolTable:
        return mach_o.SymbolTable(self.module)

    @functools.cached_property
    def address_uses(self) -> dict[int, list[int]]:
        """By a file address: the offsets in .debug_info of what look like locations there. One quick search finds them all."""
        found: dict[int, list[int]] = {}
        for start in itertools.count(0, _SEARCH_CHUNK):
            data = self._read(".debug_info", start, _SEARCH_CHUNK + 16)
            if not data:
                break
            for match in _FIXED_LOCATION.finditer(data):
                found.setdefault(int.from_bytes(match[1], "little"), []).append(start + match.start())
        return found

    def _section(self, name: str) -> lldb.SBSection:
        section = self.module.FindSection(name)
        return section if section.IsValid() else self.module.FindSection(mach_o.section_name(name))

    def _read(self, name: str, offset: int, size: int) -> bytes:
        if name not in self._sections:
            self._sections[name] = self._section(name).GetSectionData()
        data = self._sections[name]
        size = min(size, data.GetByteSize() - offset)
        return (size > 0 and data.ReadRawData(lldb.SBError(), offset, size)) or b""


class _SplitInfo(ModuleInfo):
    def __init__(self, module: lldb.SBModule, skeleton: Unit, first_id: int) -> None:
        super().__init__(module)
        root, spec = skeleton.root, lldb.SBModuleSpec()
        path = os.path.join(root.text(codes.AT_comp_dir), root.text(codes.AT_dwo_name) or root.text(codes.AT_GNU_dwo_name))
        spec.SetFileSpec(lldb.SBFileSpec(path, False))
        self._file, self._skeleton, self.first_id = lldb.SBModule(spec), skeleton, first_id

    def _section(self, name: str) -> lldb.SBSection:
        return self._file.FindSection(f"{name}.dwo")

    def _read(self, name: str, offset: int, size: int) -> bytes:
        if name != ".debug_addr":
            return super()._read(name, offset, size)
        root = self._skeleton.root  # addresses stay in the module, where the linker can change them
        base = root.section_offset(codes.AT_addr_base) or root.section_offset(codes.AT_GNU_addr_base) or 0
        return self._skeleton.info.read(name, base + offset, size)


class _ObjectInfo(ModuleInfo):
    """An object file in a debug map. Its addresses are its own, and only its symbols tell where they went."""

    is_linked = False

    def __init__(self, module: lldb.SBModule, listed: mach_o.ObjectFile, first_id: int) -> None:
        super().__init__(module)
        spec = lldb.SBModuleSpec()
        spec.SetFileSpec(lldb.SBFileSpec(listed.path, False))
        spec.SetTriple((module.GetTriple() or "").partition("-")[0])
        if listed.member:
            spec.SetObjectName(listed.member)
        self._file, self._linked, self.first_id = lldb.SBModule(spec), listed.addresses, first_id

    def has_listed_symbols(self) -> bool:
        """An archive may have two members of one name."""
        return all(self._file.FindSymbol(name).IsValid() for name in itertools.islice(self._linked, _CHECKED_SYMBOLS))

    def _section(self, name: str) -> lldb.SBSection:
        return self._file.FindSection(mach_o.section_name(name))

    @functools.cached_property
    def _symbols(self) -> dict[int, list[lldb.SBSymbol]]:
        found: dict[int, list[lldb.SBSymbol]] = {}
        for symbol in self._file:
            found.setdefault(symbol.GetStartAddress().GetFileAddress(), []).append(symbol)
        return found

    def linked_address(self, address: int) -> int:
        for symbol in self._symbols.get(address, ()):
            name = symbol.GetMangledName() or symbol.GetName() or ""
            if name in self._linked:
                return self._linked[name]
            # The map has no address for a global variable, nor for an inline function that was taken from another file.
            shared = self.module.FindSymbol(name, symbol.GetType())
            if symbol.IsExternal() and shared.IsValid():
                return shared.GetStartAddress().GetFileAddress()
        return 0


def _is_as_linked(path: str, module: lldb.SBModule) -> bool:
    """A later build may have replaced the object file, and its entries would then be others."""
    binary = module.GetFileSpec().fullpath or ""
    try:
        if os.path.getmtime(os_path(path)) > os.path.getmtime(os_path(binary)):
            return False
    except OSError:
        return False
    return (module.GetUUIDString() or "") in str(lldb.SBModuleSpecList.GetModuleSpecifications(binary))
