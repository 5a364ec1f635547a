"""The names that a frame can see: variables, types, enumerators and functions."""
from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, Optional

import lldb

from ..builds import pdb_files
from ..dwarf import codes, lookup
from ..dwarf.reader import Entry
from ..errors import ExpressionError
from ..sources import is_user_file
from ..workarounds import false_frames
from . import preprocessor, statics, symbols, thread_locals, variables
from .datatypes import Type
from .declarations import is_in_scope, is_pending, is_static_elsewhere, source_lines
from .dwarf_types import dwarf_type
from .language import Language
from .memory import program_of
from .registry import language_of
from .values import OPTIMIZED_OUT, Value

if TYPE_CHECKING:
    from .namespaces import Namespaces

_STATIC = (lldb.eValueTypeVariableStatic, lldb.eValueTypeVariableGlobal, lldb.eValueTypeVariableThreadLocal)


class Local(NamedTuple):
    name: str
    block: lldb.SBBlock
    position: int | None  # among the block's variables; LLDB leaves out one that has no place
    is_argument: bool
    is_pending: bool  # its declaration has not run yet
    entry: Entry | None
    line: int
    is_static: bool = False


class _Place:
    """What is visible at one place in the code. That never changes, and a condition asks at every hit."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.locals: dict[str, Local] | None = None  # found on demand, as are the rest
        self.namespaces: Namespaces | None = None
        self.macros: dict[str, str] | None = None
        self.knows_macros = False


class _Places(dict[tuple[int, bool, Optional[str]], _Place]):
    """By the PC, whether the frame is the innermost, and the function, as inlined calls share a PC."""


class Scope:
    def __init__(self, frame: lldb.SBFrame) -> None:
        self.frame = frame
        self.program = program_of(frame.GetThread().GetProcess())
        places, key = self.program.cache(_Places), (frame.GetPC(), frame.GetFrameID() == 0, frame.GetFunctionName())
        if key not in places:
            places[key] = _Place(language_of(frame.GetLineEntry().GetFileSpec()))
        self._place = places[key]
        self.language = self._place.language

    def _variables_of(self, block: lldb.SBBlock) -> lldb.SBValueList:
        return block.GetVariables(self.frame, True, True, True, lldb.eNoDynamicValues)

    def _declared(self) -> Iterator[Local]:
        """Yield the locals of the enclosing blocks in the order of their declarations."""
        blocks = [self.frame.GetBlock()]
        while blocks[-1].IsValid() and not blocks[-1].IsInlined():  # around an inlined call is another frame
            blocks.append(blocks[-1].GetParent())
        for block in reversed(blocks):
            found, entries = [], {key: iter(each) for key, each in lookup.of_locals(self.program, block).items()}
            for index, variable in enumerate(self._variables_of(block)):
                variable.SetPreferSyntheticValue(False)
                name, kind = symbols.full_name(variable), variable.GetValueType()
                if not name or symbols.COMPILER_MADE.match(name):
                    continue
                pending = (not self.language.block_starts_at_declaration and kind == lldb.eValueTypeVariableLocal
                           and is_pending(self.program, self.frame, block, variable))
                is_argument, line = kind == lldb.eValueTypeVariableArgument, variable.GetDeclaration().GetLine()
                name = name.rpartition("::")[2]
                entry = next(entries.get((name, line), iter(())), None)
                if kind in _STATIC and self.language.includes_headers and not is_in_scope(self.program, self.frame, variable):
                    continue
                name = self.language.local_name(name, self.frame.GetFunctionName() or "")
                found.append((0 if is_argument else line, Local(name, block, index, is_argument, pending, entry, line, kind in _STATIC)))
            found += [(local.line, local) for local in self._placeless(block, entries)]
            yield from (local for _, local in sorted(found, key=lambda pair: pair[0]) if not self._is_stray(local))

    def _is_stray(self, local: Local) -> bool:
        """A static with no location passes for a local. On arm64, no thread-local has one."""
        return (self.language.includes_headers and not local.is_argument and local.entry is not None and not local.entry.has(codes.AT_location)
                and is_static_elsewhere(self.program, self.frame, local.name, local.line))

    def _placeless(self, block: lldb.SBBlock, entries: dict[tuple[str, int], Iterator[Entry]]) -> Iterator[Local]:
        """Yield a block's variables that LLDB did not list. They still hide any outer one."""
        for (name, line), rest in entries.items():
            entry = next(rest, None)
            if entry is not None and name and not symbols.COMPILER_MADE.match(name) and not entry.is_declaration \
                    and not entry.has(codes.AT_location) and not entry.has(codes.AT_const_value):
                is_later = not self.language.block_starts_at_declaration and line > self.frame.GetLineEntry().GetLine()
                yield Local(name, block, None, entry.tag == codes.TAG_formal_parameter, is_later, entry, line)

    def _hide_redeclared(self, named: dict[str, Local]) -> None:
        """An inlined call may leave out a variable that hides another, and then nothing says where its scope ends."""
        block = self.frame.GetFrameBlock()
        for entry in lookup.of_inner_locals(self.program, block) if block.IsInlined() else ():
            line = entry.number(codes.AT_decl_line) or 0
            if entry.name in named and named[entry.name].line < line <= self.frame.GetLineEntry().GetLine():
                named[entry.name] = Local(entry.name, block, None, False, False, entry, line)

    def _locals(self) -> dict[str, Local]:
        """Return the innermost local of each name, unless it is pending and hides one that is not."""
        if self._place.locals is None:
            named: dict[str, Local] = {}
            for local in self._declared():
                if not local.is_pending or local.name not in named:
                    named.pop(local.name, None)
                    named[local.name] = local
            self._hide_redeclared(named)
            self._place.locals = dict(sorted(named.items(), key=lambda item: not item[1].is_argument))
        return self._place.locals

    def _value_of(self, local: Local, siblings: lldb.SBValueList) -> Value:
        if local.entry and thread_locals.offset_of(self.program, local.entry) is not None:
            return statics.value_of(self.program, self.frame, local.entry, self.language)
        if local.position is None:
            value = Value(self.program, dwarf_type(self.program, local.entry and local.entry.type, self.language))
            value.problem = OPTIMIZED_OUT if value.type.size else ""
            return value
        variable = siblings.GetValueAtIndex(local.position)
        value = variables.local_value(self.program, self.frame, local.block, variable, local.entry, self.language)
        if self.is_misread and variable.GetValueType() in (lldb.eValueTypeVariableLocal, lldb.eValueTypeVariableArgument) \
                and variables.needs_unwinding(value, self.frame, variable, local.entry):
            value = Value(self.program, value.type)
            value.problem = false_frames.PROBLEM
        return value

    @functools.cached_property
    def is_misread(self) -> bool:
        return false_frames.is_false(self.program, self.frame)

    def locals(self) -> tuple[list[tuple[str, Value]], list[str]]:
        """Return the locals that have values, arguments first, and the names of those that have none yet."""
        values, pending, block, siblings = [], [], None, None
        for name, local in self._locals().items():
            if local.position is None:
                continue
            if local.is_pending:
                pending.append(name)
                continue
            if siblings is None or local.block is not block:
                block, siblings = local.block, self._variables_of(local.block)
            values.append((name, self._value_of(local, siblings)))
        return values, pending

    def local(self, name: str) -> Value | None:
        local = self._locals().get(name)
        if local is None or (local.is_pending and self.is_declared_later(name)):
            return None
        if local.is_pending:
            raise ExpressionError(f"the declaration of {name} has not run yet")
        return self._value_of(local, self._variables_of(local.block))

    def entry_of(self, name: str) -> Entry | None:
        """Return what describes a visible local."""
        return self._locals()[name].entry

    def declaration_line(self, name: str) -> int:
        """Return the line that declares a visible local, or 0 for an argument."""
        local = self._locals()[name]
        return 0 if local.is_argument else local.line

    def is_static(self, name: str) -> bool:
        """Tell whether a visible local outlasts its call."""
        return self._locals()[name].is_static

    def is_compiler_made(self, name: str) -> bool:
        """Tell whether a visible local comes from a construct on its line, which does not name it."""
        construct, line = self.language.hidden_locals.get(name), self._locals()[name].line
        if construct is None:
            return False
        text = "".join(source_lines(self.program, self.frame.GetLineEntry().GetFileSpec())[line - 1:line])
        return bool(re.search(construct, text)) and not re.search(rf"(?<![.\w])(?<!::){name}\b", text)

    def is_declared_later(self, name: str) -> bool:
        """Tell whether a local's scope starts on a later line, so that its name still has an outer meaning."""
        local = self._locals().get(name)
        return local is not None and local.is_pending and local.line > self.frame.GetLineEntry().GetLine()

    def explain_missing(self, name: str) -> str:
        """Say why a name is not visible here."""
        line, parts = self.frame.GetLineEntry().GetLine(), [local for local in self._locals() if local.startswith(name + ".")]
        if parts:
            return f"this closure captures only {', '.join(parts)}"
        for variable in self.frame.GetVariables(True, True, False, False, lldb.eNoDynamicValues):
            variable.SetPreferSyntheticValue(False)
            if variable.GetName() == name:
                if variable.GetDeclaration().GetLine() >= line:
                    return f"the declaration of {name} has not run yet"
                return f"{name} is not in scope here"
        if not self.frame.GetCompileUnit().IsValid():
            return f"no variable named {name}: this frame has no debug information"
        if pdb_files.describes(self.frame):
            return f"no variable named {name}, of those that LLDB finds in the PDB file"
        return f"no variable named {name}" + self.language.why_missing(name, self.macros() is not None)

    @property
    def namespaces(self) -> Namespaces:
        if self._place.namespaces is None:
            from .namespaces import Namespaces  # only expressions need it, so a launch does not import it

            self._place.namespaces = Namespaces(self.program, self.frame, self.language)
        return self._place.namespaces

    def macros(self) -> dict[str, str] | None:
        """Return what follows the name in each definition, or None if the compiler recorded none."""
        if not self._place.knows_macros and self.language.includes_headers:
            self._place.macros, self._place.knows_macros = preprocessor.definitions_at(self.program, self.frame), True
        return self._place.macros

    def global_variable(self, path: str) -> Value | None:
        """Find a variable, a constant or an enumerator."""
        return self.namespaces.value(self.frame, path)

    def _global_value(self, variable: lldb.SBValue) -> Value:
        return variables.global_value(self.program, variable, language_of(variable.GetDeclaration().GetFileSpec(), self.language))

    def globals(self) -> list[tuple[str, Value]]:
        """Return the user's globals in this module, those of this frame's compile unit first."""
        found: dict[tuple[str, str, int], tuple[str, Value]] = {}
        own_file = self.frame.GetCompileUnit().GetFileSpec().fullpath or ""
        undeclared = set(map(symbols.full_name, pdb_files.unit_globals(self.frame)))
        for variable in self._global_variables():
            variable.SetPreferSyntheticValue(False)
            name, declaration = symbols.full_name(variable), variable.GetDeclaration()
            identity = (name, declaration.GetFileSpec().fullpath or "", declaration.GetLine())
            if name and identity not in found and not symbols.COMPILER_MADE.match(name) and (
                    identity[1] == own_file or name in undeclared or is_user_file(declaration.GetFileSpec())):
                found[identity] = name, self._global_value(variable)

        def distance(key: tuple[str, str, int]) -> tuple[bool, bool, str, int, str]:
            name, path, line = key
            return path != own_file, os.path.dirname(path) != os.path.dirname(own_file), path, line, name

        return [found[key] for key in sorted(found, key=distance)]

    def _global_variables(self) -> Iterator[lldb.SBValue]:
        frame, own = self.frame, set()
        for local in self._locals().values():  # a function's statics are listed as its locals
            if local.position is None:
                continue
            variable = self._variables_of(local.block).GetValueAtIndex(local.position)
            variable.SetPreferSyntheticValue(False)
            own.add((variable.GetName(), variable.GetDeclaration().GetLine()))
        for variable in frame.GetVariables(False, False, True, True, lldb.eNoDynamicValues):
            variable.SetPreferSyntheticValue(False)
            if (variable.GetName(), variable.GetDeclaration().GetLine()) not in own:
                yield variable
        yield from symbols.module_globals(self.program, frame.GetModule())

    def has_unsearched_symbols(self) -> bool:
        """Tell whether `globals` may have missed some."""
        return symbols.has_unsearched(self.program, self.frame.GetModule())

    def find_type(self, name: str) -> Type | None:
        return self.namespaces.find_type(name)
