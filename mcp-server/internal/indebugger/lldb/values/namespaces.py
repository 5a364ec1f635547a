"""Finds what a name means, when it is not a local: a variable, a constant, an enumerator or a type."""
from __future__ import annotations

import functools
import re

import lldb

from ..builds import pdb_files
from ..dwarf import codes, lookup, names, search
from ..dwarf.reader import Entry
from ..errors import ExpressionError
from ..machine.registry import processor_of
from ..sources import RUST_HASH, is_user_file
from . import paths, statics, symbols, variables, visibility
from .datatypes import ENUM, Type
from .dwarf_types import DwarfType, dwarf_type, type_named
from .language import Language
from .lldb_types import lldb_type
from .memory import Program
from .primitives import primitive_named
from .registry import language_of
from .type_names import short_c_name
from .values import Value, from_number
from .visibility import TYPE_TAGS, VALUE_TAGS, Visibility

_FUNCTION_TAGS = (codes.TAG_subprogram, codes.TAG_inlined_subroutine, codes.TAG_lexical_block)
_WORD = re.compile(r"(?:::)?[A-Za-z_][\w:]*")


class Namespaces:
    """Those around one place in the code. It keeps no frame, as it serves each hit of a breakpoint."""

    def __init__(self, program: Program, frame: lldb.SBFrame, language: Language) -> None:
        self._program, self._language, self._module = program, language, frame.GetModule()
        self._file, self._compile_unit = frame.GetLineEntry().GetFileSpec(), frame.GetCompileUnit()
        self.block = block = lookup.of_block(program, frame.GetBlock()) if frame.GetBlock().IsValid() else None
        self._visible = Visibility(program, language, block, frame.GetLineEntry().GetLine()) if block and language.includes_headers else None
        self.function = language.function_path(block, re.sub(RUST_HASH, "", frame.GetFunctionName() or ""))
        self._values: dict[str, Value | None] = {}
        self._types: dict[str, Type | None] = {}
        self._thread_locals: dict[str, Entry] = {}

    def homes(self, path: str) -> list[set[str]]:
        """Return the paths of the scopes in which a name may be declared, the nearest first."""
        homes = self._visible.homes(path, self.is_same_instance) if self._visible else []
        return homes if any(homes) else [{home} for home in self._language.homes(self.function, paths.split(path)[:-1])]

    def depth_of(self, path: str, home: str) -> int | None:
        """Return the index of the first of a name's homes that is this one."""
        return next((index for index, level in enumerate(self.homes(path)) if home in level), None)

    def is_same_instance(self, written: str, stored: str) -> bool:
        """Compare two names of a template's instance. The first may have typedefs, and names that are not qualified."""
        def resolved(word: re.Match[str]) -> str:
            datatype = self.find_type(word[0]) if written[word.end() + len(plain):][:1] != "<" else None
            return word[0] if datatype is None or primitive_named(word[0], self._program) and "_t" not in word[0] else datatype.name

        plain = paths.without_arguments(written)
        listed = paths.split(written[len(plain):].strip()[1:-1], ",")
        # An argument that is an instance itself may leave out its own default arguments.
        whole = [found.name if each.endswith(">") and (found := self.visible_type(each)) else each for each in listed]
        spellings = (written, plain + _WORD.sub(resolved, written[len(plain):]), f"{plain}<{', '.join(whole)}>")
        return _short(stored) in map(_short, spellings)

    # Values.

    def value(self, frame: lldb.SBFrame, path: str) -> Value | None:
        """What the language would find, and failing that, the only thing in the program with such a name."""
        return self.visible_value(frame, path) or self._remembered(frame, path, is_visible=False)

    def visible_value(self, frame: lldb.SBFrame, path: str) -> Value | None:
        return self._remembered(frame, path, is_visible=True)

    def _remembered(self, frame: lldb.SBFrame, path: str, is_visible: bool) -> Value | None:
        key = path if is_visible else f"any {path}"
        if key in self._values:
            return self._values[key]
        found = self._thread_locals.get(key) or (
            self._declaration(path) if is_visible else self._global(frame, path) or self._enumerator(path))
        value = self._entry_value(frame, found) if isinstance(found, Entry) else found
        if isinstance(found, Entry) and value is not None and _is_outside_modules(value):
            self._thread_locals[key] = found
        elif value is None and is_visible or (value is not None and not _is_outside_modules(value)):
            self._values[key] = value
        return value

    def _entry_value(self, frame: lldb.SBFrame, entry: Entry) -> Value:
        return statics.value_of(self._program, frame, entry, self._language)

    def declaration_depth(self, path: str) -> int:
        """Return the index of the level at which `visible_value` finds a name."""
        return self._visible.find(path, VALUE_TAGS, self.is_same_instance)[1] if self._visible else 0

    def _declaration(self, path: str) -> Entry | None:
        found = self._visible.find(path, VALUE_TAGS, self.is_same_instance)[0] if self._visible else []
        if not found:
            return None
        if len({paths.of_scope(entry.scope) for entry in found}) > 1:
            raise _ambiguous(path, [f"{paths.of_scope(entry.scope)}::{entry.name}" for entry in found])
        entry = max(found, key=statics.has_storage)
        if entry.tag == codes.TAG_member and not entry.is_declaration:
            raise ExpressionError(f"{path} is a member of {entry.parent and entry.parent.name}, and there is no object of it here")
        if entry.tag in (codes.TAG_variable, codes.TAG_formal_parameter) and entry.parent and entry.parent.tag in _FUNCTION_TAGS \
                and not statics.has_storage(entry) and not statics.is_thread_local(self._program, entry):
            raise ExpressionError(f"{path} is not captured here: evaluate it in the frame that declares it")
        return entry

    def static_member(self, frame: lldb.SBFrame, owner: Type, name: str) -> Value | None:
        if self._visible is None or not isinstance(owner, DwarfType):
            return self.value(frame, f"{owner.name}::{name}") if owner.language.has_classes else None
        found = self._visible.within(owner.entry, name, VALUE_TAGS, self.is_same_instance)
        return self._entry_value(frame, found[0]) if found and (found[0].tag != codes.TAG_member or found[0].is_declaration) else None

    def _global(self, frame: lldb.SBFrame, path: str) -> Value | Entry | None:
        """Prefer the nearest scope, then what this file can link to. A library's statics are not visible."""
        written, name, ranked = paths.comparable(self._language.absolute_path(self.function, path)), paths.split(path)[-1], []
        own = [variable for variable in pdb_files.unit_globals(frame) if paths.split(symbols.full_name(variable))[-1] == name]
        for variable in own or symbols.named(self._program, name):
            qualified, file = self._language.as_path(symbols.full_name(variable)), variable.GetDeclaration().GetFileSpec()
            depth = self.depth_of(path, "::".join(paths.split(paths.comparable(qualified))[:-1]))
            if depth is None and not f"::{paths.comparable(qualified)}".endswith(f"::{written}"):
                continue
            is_users, value = bool(own) or is_user_file(file), variables.global_value(self._program, variable, language_of(file, self._language))
            entry = lookup.of_global(self._program, value.address) if value.address is not None else None
            is_linked = entry.has(codes.AT_external) if entry else variable.GetValueType() == lldb.eValueTypeVariableGlobal
            if is_users or "::" in path.lstrip(":") or (is_linked and qualified == path):
                is_here = entry.unit is self.block.unit if entry and self.block else file.fullpath == self._file.fullpath
                rank = (is_users, depth is not None, -(depth or 0), depth is not None and is_here, depth is not None and is_linked)
                ranked.append((rank, symbols.full_name(variable), file.GetFilename(), variable, value))
        best = [each for each in ranked if each[0] == max(rank for rank, *_ in ranked)]
        if len({qualified for _, qualified, *_ in best}) > 1:
            raise _ambiguous(path, [qualified for _, qualified, *_ in best])
        if len({(file, value.address, value.data) for _, _, file, _, value in best}) > 1 and not best[0][0][-1] and self._language.includes_headers:
            raise _ambiguous(path, [f"a static in {file}" for _, _, file, *_ in best])
        if not best:
            return self._unlisted_thread_local(path)
        _, qualified, _, variable, value = best[0]
        if variable.GetValueType() != lldb.eValueTypeVariableThreadLocal and "TLS" not in value.problem:
            return value
        for entry in statics.thread_local_definitions(self._program, self._module, name):
            if paths.comparable(qualified) in (paths.comparable(names.qualified(entry)), entry.text(codes.AT_linkage_name)):
                return entry
        address = symbols.thread_local_address(frame, qualified)
        return value.at(address, value.type) if address else value

    def _unlisted_thread_local(self, path: str) -> Entry | None:
        """LLDB lists no variable that has no location."""
        if processor_of(self._program.target).has_thread_local_locations:
            return None
        written = paths.comparable(self._language.absolute_path(self.function, path))
        found = [entry for entry in statics.thread_local_definitions(self._program, self._module, paths.split(path)[-1])
                 if any(f"::{paths.comparable(name)}".endswith(f"::{written}")
                        for name in (names.qualified(entry), self._language.as_path(entry.text(codes.AT_linkage_name))))]
        if len(found) > 1:
            raise _ambiguous(path, [names.qualified(entry) for entry in found])
        return found[0] if found else None

    def _enumerator(self, path: str) -> Value | None:
        *outer, name = paths.split(path)
        enum = self.find_type("::".join(outer)) if any(outer) else None
        if enum is not None and enum.kind == ENUM:
            return from_number(self._program, enum, enum.enumerators[name]) if name in enum.enumerators else None
        if not self._language.has_unscoped_enumerators or outer == [""]:
            return None
        enums = [enum for enum in self._enums_with(name) if paths.comparable("::".join(filter(None, outer))) in enum.name
                 and (outer or not enum.is_scoped)]
        if len({enum.enumerators[name] for enum in enums}) > 1:
            raise _ambiguous(path, [f"{enum.enumerators[name]} in {enum.name}" for enum in enums])
        return from_number(self._program, enums[0], enums[0].enumerators[name]) if enums else None

    def _enums_with(self, name: str) -> list[Type]:
        """A compiler describes only the enums that a file uses, so the others' files are searched too."""
        if self.block is None:
            return [enum for enum in self._lldb_enums if name in enum.enumerators]
        return [dwarf_type(self._program, entry.parent, self._language)
                for unit in search.units_mentioning(self.block.unit.info, name)
                for entry in visibility.everywhere(self._program, unit.root, name) if entry.tag == codes.TAG_enumerator]

    @functools.cached_property
    def _lldb_enums(self) -> list[Type]:
        return [lldb_type(self._program, sbtype, self._language) for sbtype in self._compile_unit.GetTypes(lldb.eTypeClassEnumeration)]

    # Types.

    def find_type(self, path: str) -> Type | None:
        if path not in self._types:
            self._types[path] = self.visible_type(path) or self._any_type(path)
        return self._types[path]

    def visible_type(self, path: str) -> Type | None:
        for entry in self._visible.find(path, TYPE_TAGS, self.is_same_instance)[0] if self._visible else ():
            return dwarf_type(self._program, entry.type if entry.tag == codes.TAG_template_type_parameter else entry, self._language)
        scope = self.block if self._visible is None else None
        while scope is not None:  # a generic function's parameter
            for parameter in (scope.origin or scope).children(codes.TAG_template_type_parameter):
                if parameter.name == path:
                    return dwarf_type(self._program, parameter.type, self._language)
            scope = scope.parent if scope.tag == codes.TAG_lexical_block else None
        return None

    def _any_type(self, path: str) -> Type | None:
        name, separator = paths.split(path)[-1], "." if self._language.paths_use_dots else "::"
        near = [f"{home}::{name}".replace("::", separator) for level in self.homes(path) for home in sorted(level) if home]
        for spelling in near:
            found = type_named(self._program, spelling, self._language, self._module, self.block)
            if found is not None and paths.comparable(found.name) == spelling:
                return found
        spellings = self._language.type_spellings(path.replace("::", separator), self._file.GetFilename() or "")
        return next(filter(None, (type_named(self._program, each, self._language, self._module, self.block) for each in spellings)), None)


def _is_outside_modules(value: Value) -> bool:
    """Tell whether a variable is thread-local, or may be."""
    if value.address is None:
        return bool(value.problem)
    return not value.program.target.ResolveLoadAddress(value.address).GetSection().IsValid()


def _short(name: str) -> str:
    return paths.comparable(short_c_name(name, name))


def _ambiguous(path: str, meanings: list[str]) -> ExpressionError:
    return ExpressionError(f"{path} is ambiguous: " + ", ".join(sorted(set(meanings))))
