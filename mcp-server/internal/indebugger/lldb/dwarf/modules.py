"""The debug information of a module, and of its .dwo files, from the sections that LLDB has opened."""
from __future__ import annotations

import functools
import itertools
import os
import re

import lldb

from . import codes
from .reader import DebugInfo, Entry, Unit

_FIRST_FILE, _IN_OTHER_FILE = 1 << 40, 1 << 22
_FIXED_LOCATION = re.compile(rb"\x09\x03(.{5}\0\0\0)", re.DOTALL)  # its length, DW_OP_addr, and the address
_SEARCH_CHUNK = 8 << 20


class ModuleInfo(DebugInfo):
    def __init__(self, module: lldb.SBModule) -> None:
        super().__init__(self._read)
        self.module = module
        self._split: dict[int, _SplitInfo | None] = {}  # by the number of the skeleton unit
        self._sections: dict[str, lldb.SBData] = {}  # kept, as LLDB would decompress a section at each request

    def entry_with_id(self, number: int) -> Entry | None:
        """LLDB's id is an offset. Above that, for a .dwo file, are the number of its skeleton unit and a flag."""
        file, offset = divmod(number, _FIRST_FILE)
        if not file:
            return self.entry(offset)
        index = file - _IN_OTHER_FILE
        if index not in self._split:
            self._split[index] = self._split_info(index)
        split = self._split[index]
        return split.entry(offset) if split else None

    def _split_info(self, index: int) -> _SplitInfo | None:
        skeleton = self.numbered_unit(index) if index >= 0 else None
        if skeleton is None or skeleton.split_id is None:
            return None
        split = _SplitInfo(self.module, skeleton, (index + _IN_OTHER_FILE) * _FIRST_FILE)
        return split if any(unit.split_id == skeleton.split_id for unit in split.units()) else None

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
        return self.module.FindSection(name)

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
