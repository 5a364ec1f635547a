"""Finds the program's functions and their prototypes. LLDB's evaluator knows neither templates nor lambdas."""
from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

import lldb

from ..dwarf import codes, lookup, names
from ..dwarf.reader import Entry
from ..machine.registry import system_of
from ..values import paths
from ..values.datatypes import REFERENCE, Type
from ..values.dwarf_types import DwarfType, dwarf_type
from ..values.language import Language
from ..values.memory import Program
from ..values.registry import language_of
from ..values.type_names import base_name, short_name
from .constness import is_const

_MOST_INSTANCES = 5000
_LONGEST_NAME = 60
_CLONE = re.compile(r"\.(isra|constprop|part|cold)\b")


class Parameter(NamedTuple):
    type: Type  # of a reference, what it refers to
    is_reference: bool = False
    is_const: bool = False
    is_rvalue: bool = False
    is_receiver: bool = False


class Function:
    """A function, or the type of one. Its address is None if it is only declared."""

    def __init__(self, program: Program, entry: Entry, language: Language, address: int | None) -> None:
        self.program, self.entry, self.language, self.address = program, entry, language, address
        self.declaration = entry
        while self.declaration.origin is not None:
            self.declaration = self.declaration.origin
        self.is_variadic = bool(self.declaration.children(codes.TAG_unspecified_parameters))

    @functools.cached_property
    def parameters(self) -> list[Parameter]:
        """A C++ method's receiver comes first."""
        listed = self.declaration.children(codes.TAG_formal_parameter, codes.TAG_GNU_formal_parameter_pack)
        flat = [each for entry in listed
                for each in ([entry] if entry.tag == codes.TAG_formal_parameter else entry.children(codes.TAG_formal_parameter))]
        return [self._parameter(entry) for index, entry in enumerate(flat) if not (index and entry.has(codes.AT_artificial))]

    def _parameter(self, entry: Entry) -> Parameter:
        datatype, is_receiver = dwarf_type(self.program, entry.type, self.language), entry.has(codes.AT_artificial)
        if datatype.kind != REFERENCE and not is_receiver:
            return Parameter(datatype)
        return Parameter(datatype.target, True, is_const(datatype.target), datatype.name.endswith("&&"), is_receiver)

    @property
    def has_receiver(self) -> bool:
        return bool(self.parameters) and self.parameters[0].is_receiver

    @functools.cached_property
    def result(self) -> Type:
        return dwarf_type(self.program, self.entry.type, self.language)

    @functools.cached_property
    def deduced(self) -> set[str]:
        """The types that its template was given."""
        return {names.resolved(each.type).rstrip("& ").removeprefix("const ") for entry in (self.entry, self.declaration)
                for each in names.template_parameters(entry) if each.tag == codes.TAG_template_type_parameter}

    @property
    def is_instance(self) -> bool:
        return paths.without_arguments(self.entry.name) != self.entry.name

    @functools.cached_property
    def home(self) -> str:
        """The path of its namespace or class."""
        return "::".join(paths.split(self.language.function_path(self.entry, ""))[:-1]) or paths.of_scope(self.entry.scope)

    @functools.cached_property
    def signature(self) -> tuple[object, ...]:
        return (self.entry.name, *((each.type.name, *each[1:]) for each in self.parameters))

    @property
    def label(self) -> str:
        listed = [("const " if each.is_const and not short_name(each.type).startswith("const") else "") + _brief(each.type)
                  + (" &&" if each.is_rvalue else " &" if each.is_reference else "") for each in self.parameters if not each.is_receiver]
        owner = f"{_brief(self.parameters[0].type).removeprefix('const ')}::" if self.has_receiver else ""
        name = self.entry.name if len(self.entry.name) <= _LONGEST_NAME else paths.without_arguments(self.entry.name) + "<…>"
        return f"{owner}{name or 'the function'}({', '.join(listed + ['...'] * self.is_variadic)})"


class _Compiled(dict[str, dict[int, lldb.SBFunction]]):
    """By their name without a template's arguments, then by their address."""


class _Found(dict[tuple[object, ...], list[Function]]):
    """By what was asked for, and how many modules there were."""


def _brief(datatype: Type) -> str:
    name = short_name(datatype)
    return name if len(name) <= _LONGEST_NAME or "<" not in name else f"{name.partition('<')[0]}<…>{name.rpartition('>')[2]}"


def compiled(program: Program, name: str) -> dict[int, lldb.SBFunction]:
    known, target = program.cache(_Compiled), program.target
    key = f"{target.GetNumModules()} {name}"
    if key not in known:
        # A search by name misses a template's instances, a name with an ABI tag, and one that is a keyword to Clang.
        pattern = "^" + re.sub(r"[][\\^$.|?*+(){}]", r"\\\g<0>", name) + "( ?<|$)"
        found = known[key] = {}
        for context in (*(target.FindFunctions(name, lldb.eFunctionNameTypeMethod) if name.endswith(">") else ()), *target.FindFunctions(name),
                        *target.FindGlobalFunctions(pattern, _MOST_INSTANCES, lldb.eMatchTypeRegex)):
            if context.GetBlock().IsInlined():
                continue
            function = context.GetFunction() if context.GetFunction().IsValid() else context.GetSymbol().GetStartAddress().GetFunction()
            start = function.GetStartAddress()
            if function.IsValid():
                found[start.GetLoadAddress(target)] = function
        found.pop(lldb.LLDB_INVALID_ADDRESS, None)
    return known[key]


def have_one_type(first: Type, second: Type) -> bool:
    """Compare two functions, or types of functions."""
    shapes = {(each.result.name, each.signature[1:]) for datatype in (first, second) if isinstance(datatype, DwarfType)
              for each in [Function(datatype.program, datatype.entry, datatype.language, None)]}
    return len(shapes) == 1


def is_clone(function: lldb.SBFunction) -> bool:
    """GCC's copies of a function do not take the arguments that the source says."""
    return _CLONE.search(function.GetStartAddress().GetSymbol().GetName() or "") is not None


def at_address(program: Program, address: int, language: Language) -> Function | None:
    place = program.target.ResolveLoadAddress(address)
    function = place.GetFunction()
    entry = lookup.of_function(program, function)
    if entry is None or function.GetStartAddress().GetLoadAddress(program.target) != address:
        return None
    language = language_of(place.GetLineEntry().GetFileSpec(), language_of(place.GetCompileUnit().GetFileSpec(), language))
    return Function(program, entry, language, None if is_clone(function) else address)


def named(program: Program, name: str, language: Language, mentioning: frozenset[str] = frozenset()) -> list[Function]:
    """Return the compiled functions with a name, in any scope. `mentioning` spares reading those that are for other types."""
    known, key = program.cache(_Found), (name, language, mentioning, program.target.GetNumModules())
    if key not in known:
        near = (address for address, function in compiled(program, name).items()
                if not mentioning or "(" not in (text := function.GetName() or "") or any(word in text for word in mentioning))
        found = [function for function in filter(None, (at_address(program, address, language) for address in near))
                 if name in (function.entry.name, paths.without_arguments(function.entry.name))]
        whole = {function.declaration for function in found if function.address is not None}
        known[key] = [function for function in found if function.address is not None or function.declaration not in whole]
    return known[key]


def lineage(datatype: Type) -> Iterator[Type]:
    """Yield a class, then its bases."""
    yield datatype
    for field in datatype.fields:
        if field.is_base:
            yield from lineage(field.type)


def methods(owner: Type, name: str) -> list[Function]:
    """Return a C++ class's methods with a name, compiled or not, or else those that it inherits."""
    if not isinstance(owner, DwarfType):
        return []
    known, key = owner.program.cache(_Found), (owner.entry, name, owner.program.target.GetNumModules())
    if key not in known:
        own = _own_methods(owner, name)
        imports = (each.reference(codes.AT_import) for each in owner.entry.children(codes.TAG_imported_declaration))
        inherits = (not own and name != "operator=" and name[0] != "~") or any(each is not None and each.name == name for each in imports)
        hidden = {function.signature[2:] for function in own}
        inherited = [function for field in owner.fields if field.is_base and inherits for function in methods(field.type, name)]
        known[key] = own + [function for function in dict.fromkeys(inherited) if function.signature[2:] not in hidden]
    return known[key]


def _own_methods(owner: DwarfType, name: str) -> list[Function]:
    program, entry = owner.program, owner.entry
    is_local = not entry.name or "(anonymous" in owner.name or (entry.scope and entry.scope.tag in (codes.TAG_subprogram, codes.TAG_lexical_block))

    def is_owner(scope: Entry | None) -> bool:
        return scope is entry or (scope is not None and not is_local and names.qualified(scope) == names.qualified(entry))

    words = frozenset([base_name(entry.name)] if entry.name and entry.name[0] != "<" else ["lambda", "$_", "unnamed"])
    found = {function.signature: function for function in named(program, name, owner.language, words) if is_owner(function.entry.scope)}
    # LLDB does not find operator() by name, nor the methods of a library with no debug information.
    for function in _declared_methods(owner, name):
        if is_local and function.signature not in found:
            function = _local_definition(function) or function
        found.setdefault(function.signature, function)
    return list(found.values())


def _declared_methods(owner: DwarfType, name: str) -> list[Function]:
    return [Function(owner.program, entry, owner.language, symbol_address(owner.program, entry.text(codes.AT_linkage_name)))
            for entry in owner.entry.children(codes.TAG_subprogram) if paths.without_arguments(entry.name) == name]


def _local_definition(declared: Function) -> Function | None:
    """A method of a class that other files cannot see is defined in the class, or in a scope around it."""
    scope = declared.entry.parent
    while scope is not None:
        for entry in scope.children(codes.TAG_subprogram):
            start = entry.address(codes.AT_low_pc)
            if start and declared.entry in (entry, entry.origin, entry.origin and entry.origin.origin):
                place = lookup.module_of(entry).ResolveFileAddress(start)
                if not is_clone(place.GetFunction()):
                    return Function(declared.program, entry, declared.language, place.GetLoadAddress(declared.program.target))
        scope = scope.parent
    return None


def conversions(owner: Type) -> list[Function]:
    """Return a C++ class's conversion operators."""
    found = {entry.name for each in lineage(owner) if isinstance(each, DwarfType) for entry in each.entry.children(codes.TAG_subprogram)
             if re.match(r"operator (?!new\b|delete\b|co_await\b)\w", entry.name)}
    return [function for name in sorted(found) for function in methods(owner, paths.without_arguments(name))]


def symbol(program: Program, name: str) -> lldb.SBSymbol | None:
    """Find an exported function, which needs no debug information."""
    spellings = system_of(program.target).symbols_of(name) if name else ()
    symbols = (context.GetSymbol() for spelling in spellings for context in program.target.FindSymbols(spelling))
    loaded = [each for each in symbols if each.GetType() in (lldb.eSymbolTypeCode, lldb.eSymbolTypeResolver)
              and each.GetStartAddress().GetLoadAddress(program.target) != lldb.LLDB_INVALID_ADDRESS]
    # LLDB does not count a weak one as external. The loader has private copies of some of libc's.
    return max(loaded, default=None, key=lambda each: (
        not (each.GetStartAddress().GetModule().GetFileSpec().GetFilename() or "").startswith(("ld-", "dyld")), each.IsExternal()))


def symbol_address(program: Program, name: str) -> int | None:
    found = symbol(program, name)
    return found.GetStartAddress().GetLoadAddress(program.target) if found and found.GetType() == lldb.eSymbolTypeCode else None
