"""The names that a frame can see: variables, types, enumerators and functions."""
from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple, Optional

import lldb

from ..errors import ExpressionError
from ..sources import is_user_file
from . import symbols
from .datatypes import ARRAY, ENUM, Type, type_of
from .declarations import is_pending
from .declared_types import declared_type
from .language import Language
from .memory import program_of
from .registry import language_of
from .values import Value, from_lldb, from_number


class Local(NamedTuple):
    name: str
    block: lldb.SBBlock
    position: int  # among the block's variables
    is_argument: bool
    is_pending: bool  # its declaration has not run yet


class _Place:
    """What is visible at one place in the code. That never changes, and a condition asks at every hit."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.locals: dict[str, Local] | None = None  # found on demand
        self.local_types: dict[str, Type] = {}


class _Places(dict[tuple[int, bool, Optional[str]], _Place]):
    """By the PC, whether the frame is the innermost, and the function, as inlined calls share a PC."""


class _Globals(dict[tuple[int, str], Value]):
    """By the PC and the name."""


class _NamedTypes(dict[tuple[int, str], Optional[Type]]):
    """By the PC and the name."""


class _Enums(dict[Optional[str], dict[str, Type]]):
    """By the path of a compile unit: the enum of each enumerator in it."""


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
            found = []
            for index, variable in enumerate(self._variables_of(block)):
                variable.SetPreferSyntheticValue(False)
                name, kind = symbols.full_name(variable), variable.GetValueType()
                if not name or symbols.COMPILER_MADE.match(name):
                    continue
                pending = (not self.language.block_starts_at_declaration and kind == lldb.eValueTypeVariableLocal
                           and is_pending(self.program, self.frame, block, variable))
                is_argument = kind == lldb.eValueTypeVariableArgument
                line = 0 if is_argument else variable.GetDeclaration().GetLine()
                found.append((line, Local(name.rpartition("::")[2], block, index, is_argument, pending)))
            yield from (local for _, local in sorted(found, key=lambda pair: pair[0]))

    def _locals(self) -> dict[str, Local]:
        """Return the innermost local of each name, unless it is pending and hides one that is not."""
        if self._place.locals is None:
            named: dict[str, Local] = {}
            for local in self._declared():
                if not local.is_pending or local.name not in named:
                    named.pop(local.name, None)
                    named[local.name] = local
            self._place.locals = dict(sorted(named.items(), key=lambda item: not item[1].is_argument))
        return self._place.locals

    def _value_of(self, local: Local, siblings: lldb.SBValueList) -> Value:
        variable = siblings.GetValueAtIndex(local.position)
        known_type = self._place.local_types.get(local.name)
        value = from_lldb(self.program, variable, self.language, known_type)
        if known_type is None:
            if self.language.lldb_renames_types:
                value.type = declared_type(self.program, local.block, variable, value.type)
            if value.type.kind != ARRAY:  # the length of an array may vary
                self._place.local_types[local.name] = value.type
        return value

    def locals(self) -> tuple[list[tuple[str, Value]], list[str]]:
        """Return the locals that have values, arguments first, and the names of those that have none yet."""
        values, pending, block, siblings = [], [], None, None
        for name, local in self._locals().items():
            if local.is_pending:
                pending.append(name)
                continue
            if siblings is None or local.block is not block:
                block, siblings = local.block, self._variables_of(local.block)
            values.append((name, self._value_of(local, siblings)))
        return values, pending

    def local(self, name: str) -> Value | None:
        local = self._locals().get(name)
        if local is None:
            return None
        if local.is_pending:
            raise ExpressionError(f"the declaration of {name} has not run yet")
        return self._value_of(local, self._variables_of(local.block))

    def explain_missing(self, name: str) -> str:
        """Say why a name is not visible here."""
        line = self.frame.GetLineEntry().GetLine()
        for variable in self.frame.GetVariables(True, True, False, False, lldb.eNoDynamicValues):
            variable.SetPreferSyntheticValue(False)
            if variable.GetName() == name:
                if variable.GetDeclaration().GetLine() >= line:
                    return f"the declaration of {name} has not run yet"
                return f"{name} is not in scope here"
        if not self.frame.GetCompileUnit().IsValid():
            return f"no variable named {name}: this frame has no debug information"
        return f"no variable named {name}"

    def global_variable(self, name: str) -> Value | None:
        known, key = self.program.cache(_Globals), (self.frame.GetPC(), name)
        if key in known:
            return known[key]
        variable = symbols.find_global(self.program, self.frame, name.removeprefix("::"))
        if variable is None:
            return None
        value = self._global_value(variable)
        if variable.GetValueType() == lldb.eValueTypeVariableThreadLocal or "TLS" in value.problem:
            address = symbols.thread_local_address(self.frame, variable)
            return value.at(address, value.type) if address else value
        if value.address is not None:
            known[key] = value
        return value

    def _global_value(self, variable: lldb.SBValue) -> Value:
        return from_lldb(self.program, variable, language_of(variable.GetDeclaration().GetFileSpec(), self.language))

    def globals(self) -> list[tuple[str, Value]]:
        """Return the user's globals in this module, those of this frame's compile unit first."""
        found: dict[tuple[str, str, int], tuple[str, Value]] = {}
        for variable in self._global_variables():
            variable.SetPreferSyntheticValue(False)
            name, declaration = symbols.full_name(variable), variable.GetDeclaration()
            identity = (name, declaration.GetFileSpec().fullpath or "", declaration.GetLine())
            if name and identity not in found and not symbols.COMPILER_MADE.match(name) and is_user_file(declaration.GetFileSpec()):
                found[identity] = name, self._global_value(variable)
        own_file = self.frame.GetCompileUnit().GetFileSpec().fullpath or ""

        def distance(key: tuple[str, str, int]) -> tuple[bool, bool, str, int, str]:
            name, path, line = key
            return path != own_file, os.path.dirname(path) != os.path.dirname(own_file), path, line, name

        return [found[key] for key in sorted(found, key=distance)]

    def _global_variables(self) -> Iterator[lldb.SBValue]:
        frame, own = self.frame, set()
        for local in self._locals().values():  # a function's statics are listed as its locals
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
        types, key = self.program.cache(_NamedTypes), (self.frame.GetPC(), name)
        if key not in types:
            spellings = self.language.type_spellings(name, self.frame.GetLineEntry().GetFileSpec().GetFilename() or "")
            searches = (self.frame.GetModule().FindFirstType, self.program.target.FindFirstType)
            found = (search(spelling) for search in searches for spelling in spellings)
            sbtype = next((sbtype for sbtype in found if sbtype.IsValid()), None)
            types[key] = None if sbtype is None else type_of(self.program, sbtype, self.language)
        return types[key]

    def enumerator(self, path: str) -> Value | None:
        owner, _, name = path.rpartition("::")
        enum = self.find_type(owner) if owner else None
        if enum is None or enum.kind != ENUM:
            enum = self._unit_enums().get(name) if self.language.has_unscoped_enumerators else None
            if enum is not None and owner and owner not in enum.name:
                return None
        if enum is None or name not in enum.enumerators:
            return None
        return from_number(self.program, enum, enum.enumerators[name])

    def _unit_enums(self) -> dict[str, Type]:
        unit = self.frame.GetCompileUnit()
        known, key = self.program.cache(_Enums), unit.GetFileSpec().fullpath
        if key not in known:
            enums = (type_of(self.program, sbtype, self.language) for sbtype in unit.GetTypes(lldb.eTypeClassEnumeration))
            known[key] = {name: enum for enum in enums if enum.kind == ENUM for name in enum.enumerators}
        return known[key]

    def function(self, name: str) -> Value | None:
        for context in self.program.target.FindFunctions(name):
            function = context.GetFunction()
            if function.IsValid() and is_user_file(function.GetStartAddress().GetLineEntry().GetFileSpec()):
                address = function.GetStartAddress().GetLoadAddress(self.program.target)
                return Value(self.program, type_of(self.program, function.GetType(), self.language), address)
        return None
