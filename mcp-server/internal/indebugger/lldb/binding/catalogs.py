"""What one module knows by a name.

LLDB indexes an instance only under its whole name, such as `largest<i32>`. Its searches by pattern cover every module,
and read every name in each. So the string tables give the whole names, and LLDB is asked for those.
"""
from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import lldb

from .. import sources, state
from ..dwarf.modules import ModuleInfo

if TYPE_CHECKING:
    from .reasons import Findings
    from .search import Candidate

_LARGEST_TABLE = 1 << 30
# With eFunctionNameTypeAuto, LLDB drops what its parser of C++ does not understand.
_ANY_NAME = lldb.eFunctionNameTypeFull | lldb.eFunctionNameTypeBase | lldb.eFunctionNameTypeMethod


class Catalog:
    def __init__(self, target: lldb.SBTarget, module: lldb.SBModule) -> None:
        self.target, self.module, self.info = target, module, ModuleInfo(module)
        self.is_users = sources.is_user_binary(module.GetFileSpec(), target)
        # These two are by the name as it was written.
        self.candidates: dict[str, list[Candidate]] = {}
        self.findings: dict[str, Findings] = {}

    @functools.cached_property
    def symbol_names(self) -> bytes:
        """They are mangled, and each is between two zero bytes. A PE file has no such table."""
        if names := self.info.mach_o_symbols.names:
            return (b"\0" + names).replace(b"\0_", b"\0")  # each has one more underscore there
        return b"\0" + self.info.read(".strtab", 0, _LARGEST_TABLE) + self.info.read(".dynstr", 0, _LARGEST_TABLE)

    @functools.cached_property
    def _debug_names(self) -> bytes:
        if sources.is_runtime(self.module.GetFileSpec()):
            return b""
        return self.info.read(".debug_str", 0, _LARGEST_TABLE) or b"".join(
            each.read(".debug_str", 0, _LARGEST_TABLE) for each in self.info.object_files())

    @functools.cached_property
    def _has_rust(self) -> bool:
        return b"\0_ZN4core" in self.symbol_names or b"\0_RN" in self.symbol_names

    @functools.cached_property
    def user_sources(self) -> list[str]:
        units = map(self.module.GetCompileUnitAtIndex, range(self.module.GetNumCompileUnits()))
        paths = {unit.GetSupportFileAtIndex(index).fullpath or "": None for unit in units for index in range(unit.GetNumSupportFiles())}
        return [path for path in paths if not sources.is_library_source(path)]

    @functools.cached_property
    def has_own_debug_information(self) -> bool:
        """Rust links its library's into every program."""
        units = map(self.module.GetCompileUnitAtIndex, range(self.module.GetNumCompileUnits()))
        return any(sources.is_user_code(unit.GetFileSpec().fullpath or "", self.module.GetFileSpec(), self.target) for unit in units)

    def functions(self, word: str) -> Iterator[lldb.SBSymbolContext]:
        """Yield those that may be called so, or be closures in one that is. One may come more than once."""
        for key in dict.fromkeys((word, *self._debug_keys(word), *self._symbols(word))):
            yield from self.module.FindFunctions(key, _ANY_NAME)

    def _debug_keys(self, word: str) -> Iterator[str]:
        """The linker stores a name that ends another only once, so what comes before one does not count."""
        if word == "operator()":  # LLDB 20 takes the brackets for its parameters
            yield "operator()()"
        # In Rust the symbols do as well, and LLDB answers each instance's name with every namesake.
        pattern = re.escape(word.encode()) + (rb"__anon_\d+" if self._has_rust else rb"( ?<[^\0]*>|__anon_\d+)")
        if conversion := re.match(r"operator (?!new|delete)(\w+)", word):
            pattern = rb"operator [^\0]*" + conversion[1].encode() + rb"[^\0]*"
        for found in re.finditer(pattern + rb"(?=\0)", self._debug_names):
            yield found[0].decode(errors="replace")

    def _symbols(self, word: str) -> Iterator[str]:
        """Those of Zig, and of Rust in both its manglings. LLDB itself splits those of C++."""
        plain = re.escape(word.encode())
        yield from _names_with(self.symbol_names, rb"\." + plain + rb"(__anon_\d+)?(?=\0)", b"")
        if self._has_rust:
            counted = b"%d%b" % (len(word.encode()), plain)
            for table in (self.symbol_names, self._debug_names):  # a function that is always inlined has no symbol
                yield from _names_with(table, counted + rb"(17h|28_\$u7b)", b"_ZN")
                yield from _names_with(table, counted, b"_R")


def _names_with(table: bytes, pattern: bytes, start: bytes) -> Iterator[str]:
    for found in re.finditer(pattern, table):
        first = table.rfind(b"\0", 0, found.start()) + 1
        if table.startswith(start, first):
            yield table[first:table.find(b"\0", found.end())].decode(errors="replace")


def of_module(target: lldb.SBTarget, module: lldb.SBModule) -> Catalog:
    known, path = state.of_target(target).catalogs, module.GetFileSpec().fullpath or ""
    if path not in known or known[path].module != module:
        known[path] = Catalog(target, module)
    return known[path]


def of_target(target: lldb.SBTarget) -> list[Catalog]:
    return [of_module(target, module) for module in target.modules]
