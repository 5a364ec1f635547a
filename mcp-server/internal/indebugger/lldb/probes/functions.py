"""Finds the functions that a recording is of."""
from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import lldb

from .. import sources
from ..binding import catalogs, search
from ..binding.catalogs import Catalog
from ..control import function_names
from ..dwarf import codes, lookup
from ..dwarf.reader import Entry
from ..machine.registry import processor_of
from ..values.language import Language
from ..values.memory import Program
from ..values.registry import language_of
from ..workarounds import gcc_prologues, split_functions
from .signatures import Signatures

if TYPE_CHECKING:
    from ..operations.contract import Function, Functions, Module, Purpose, Role

_FILE = re.compile(r"/|\.(c|cc|cpp|cxx|c\+\+|C|h|hh|hpp|hxx|inc|inl|ipp|tcc|m|mm|rs|zig)$")
_GLOB = re.compile(r"[*?\[]")
# Compilers make these around the user's code, and give them its lines.
_MADE_UP = re.compile(r"_GLOBAL__sub_I|__static_initialization|__cxx_global|__clang_call_terminate|(non-)?virtual thunk|covariant return")
_ROLES: dict[str, Role] = {"_Unwind_RaiseException": "throws", "__cxa_begin_catch": "catches",
                           "longjmp": "jumps", "_longjmp": "jumps", "siglongjmp": "jumps", "__longjmp_chk": "jumps"}


class Finder:
    def __init__(self, program: Program, purpose: Purpose) -> None:
        self._program, self.target, self._purpose = program, program.target, purpose
        self._signatures = Signatures(program)
        self._modules: dict[str, tuple[int, Module]] = {}
        self.found: dict[int, Function] = {}  # by their starts
        self._files: dict[tuple[str, str], tuple[str, Language] | None] = {}
        self._unmatched: list[str] = []

    def result(self) -> Functions:
        layouts = self._signatures.layouts
        return {"modules": [module for _, module in self._modules.values()], "functions": [self.found[start] for start in sorted(self.found)],
                "layouts": layouts.all, "names": layouts.names, "unmatched": self._unmatched, "sourceMap": sources.source_map(self.target),
                "stoppedAt": self.target.GetProcess().GetSelectedThread().GetFrameAtIndex(0).GetPC()}

    def find(self, patterns: list[str]) -> None:
        wide = [each for each in patterns if "operator" not in each and (_FILE.search(each) or _GLOB.search(each))]
        used = set[str]()
        for catalog in catalogs.of_target(self.target) if wide or not patterns else ():
            for start, path, language in self._of_user(catalog):
                fitting = [each for each in wide if _fits(each, start, path)]
                if fitting or not patterns:
                    used.update(fitting)
                    self._add(catalog, start, path, language)
        used.update(each for each in patterns if each not in wide and self._find_name(each))
        self._unmatched = [each for each in patterns if each not in used]
        if self._purpose == "calls" and self.found:
            self._find_roles()

    def _of_user(self, catalog: Catalog) -> Iterator[tuple[lldb.SBAddress, str, Language]]:
        if not catalog.is_users or not catalog.has_own_debug_information:
            return
        for symbol in map(catalog.module.GetSymbolAtIndex, range(catalog.module.GetNumSymbols())):
            if symbol.GetType() == lldb.eSymbolTypeCode and (source := self._source_of(catalog, start := symbol.GetStartAddress())):
                name = symbol.GetName() or ""
                if not _MADE_UP.match(name) and not (".cold" in name and split_functions.is_cold(start)):
                    yield start, *source

    def _source_of(self, catalog: Catalog, start: lldb.SBAddress) -> tuple[str, Language] | None:
        file = start.GetLineEntry().GetFileSpec()
        key = file.GetDirectory() or "", file.GetFilename() or ""
        if key not in self._files:
            path = sources.local_path(file, self.target)
            is_users = key[1] and sources.is_user_code(path, catalog.module.GetFileSpec(), self.target)
            self._files[key] = (path, language_of(file)) if is_users else None
        return self._files[key]

    def _find_name(self, name: str) -> bool:
        everywhere = (each for catalog in catalogs.of_target(self.target) for each in search.in_module(catalog, name))
        starts = [(each.catalog, search.start_of(each.context)) for each in search.best(name, everywhere)
                  if not each.context.GetBlock().IsInlined() and each.context.GetSymbol().GetType() != lldb.eSymbolTypeResolver]
        for catalog, start in starts:
            file = start.GetLineEntry().GetFileSpec()
            self._add(catalog, start, sources.local_path(file, self.target), language_of(file))
        return bool(starts)

    def _find_roles(self) -> None:
        register = processor_of(self.target).argument_registers[:1]
        for module in self.target.modules:
            for name, role in _ROLES.items():
                if (function := self.add_symbol(module.FindSymbol(name, lldb.eSymbolTypeCode))) is None:
                    continue
                function["role"] = role
                if role == "throws" and register:
                    function["arguments"] = [{"layout": self._signatures.layouts.of_exception(), "pieces": [{"register": register[0], "size": 8}]}]

    def add_symbol(self, symbol: lldb.SBSymbol) -> Function | None:
        """Return None if it has been added already."""
        address, size = symbol.GetStartAddress(), symbol.GetSize()
        start = address.GetLoadAddress(self.target)
        if start == lldb.LLDB_INVALID_ADDRESS or start in self.found or not size:
            return None
        self.found[start] = {"name": symbol.GetName() or "", "module": self._number_of(address), "ranges": [start, start + size], "site": start, "isOptimised": True}
        return self.found[start]

    def _number_of(self, address: lldb.SBAddress) -> int:
        path = address.GetModule().GetFileSpec().fullpath or ""
        if path not in self._modules:
            self._modules[path] = len(self._modules), {"path": path, "bias": (address.GetLoadAddress(self.target) - address.GetFileAddress()) % (1 << 64)}
        return self._modules[path][0]

    def _add(self, catalog: Catalog, address: lldb.SBAddress, path: str, language: Language) -> None:
        function, described = address.GetFunction(), self.add_symbol(address.GetSymbol())
        if described is None or not function.IsValid():
            return
        block, start = function.GetBlock(), described["site"]
        described["name"], described["path"], described["line"] = function.GetName() or "", path, address.GetLineEntry().GetLine()
        entry = lookup.of_block_in(lookup.info_of(self._program, catalog.module), block)
        for index in range(block.GetNumRanges()) if entry is None or entry.has(codes.AT_ranges) else ():
            first, end = (each.GetLoadAddress(self.target) for each in (block.GetRangeStartAddress(index), block.GetRangeEndAddress(index)))
            described["ranges"] += [first, start if first < start < end else end] if first != start else []  # parts that touch are one range
        if entry is not None and self._purpose == "lines":
            described["isOptimised"] = self._signatures.is_unit_optimised(entry)
        elif entry is not None:
            described["isOptimised"] = self._signatures.is_optimised(entry)
            if described["isOptimised"] and entry.offset_of(codes.AT_abstract_origin) is not None:
                described["isInlined"] = True
            prologue = 0 if described["isOptimised"] else self._prologue_size(catalog, function, entry, language)
            described["site"] += prologue
            self._signatures.describe(described, function, entry, language, address.GetFileAddress() + prologue)

    def _prologue_size(self, catalog: Catalog, function: lldb.SBFunction, entry: Entry, language: Language) -> int:
        start = function.GetStartAddress()
        size = gcc_prologues.unoptimized_size(function) if entry.unit.producer.startswith("GNU C") else function.GetPrologueByteSize()
        size = size or processor_of(self.target).prologue_size(self.target, start)
        if language.stores_arguments_late and self._signatures.has_parameters(entry):
            row = catalog.module.ResolveFileAddress(start.GetFileAddress() + size).GetLineEntry()
            if row.GetLine() == start.GetLineEntry().GetLine() or "__anon_" in (function.GetName() or ""):
                size = row.GetEndAddress().GetFileAddress() - start.GetFileAddress()
        return size if size < start.GetSymbol().GetSize() else 0


def _fits(pattern: str, start: lldb.SBAddress, path: str) -> bool:
    if _FILE.search(pattern):
        wanted = os.path.normpath(pattern).replace(os.sep, "/")
        path = os.path.normpath(path).replace(os.sep, "/")
        return any(each.endswith("/" + wanted) or any(fnmatch.fnmatchcase(each, form) for form in (wanted, f"*/{wanted}", f"{wanted}/*", f"*/{wanted}/*"))
                   for each in (path, os.path.realpath(path) if os.path.isabs(wanted) else path))
    name = function_names.parse(start.GetFunction().GetName() or start.GetSymbol().GetName() or "")
    wanted = pattern.replace(".", "::")
    return any(fnmatch.fnmatchcase("::".join(part.word for part in parts[first:]), wanted) for parts in name.paths for first in range(len(parts)))
