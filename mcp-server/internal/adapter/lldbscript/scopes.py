"""The variables that a frame can see."""
from __future__ import annotations

import functools
import re
from typing import Iterator, NamedTuple

import lldb

from .datatypes import ENUM, Type, type_of
from .declarations import is_pending
from .declared_types import declared_type
from .errors import ExpressionError
from .memory import program_of
from .sources import CPP, RUST, ZIG, is_user_file, language_of
from .values import Value, from_lldb, from_number

_ARTEFACT = re.compile(r"__(for_)?(range|begin|end)\d*_?$|__(func|FUNCTION|PRETTY_FUNCTION|in_chrg|vtt_parm|closure)_*$"
                       r"|__vla_expr|__anon_|__\d+$|[.<{]|builtin\.|.*\{vtable\}")
_MOST_NAMESAKES = 32
_MOST_SYMBOLS = 200_000
_MOST_GLOBALS = 2000


class Local(NamedTuple):
    name: str
    variable: lldb.SBValue
    block: lldb.SBBlock


class Scope:
    def __init__(self, frame: lldb.SBFrame) -> None:
        self.frame = frame
        self.program = program_of(frame.GetThread().GetProcess())
        self.language = language_of(frame.GetLineEntry().GetFileSpec())

    def _blocks(self) -> Iterator[lldb.SBBlock]:
        block = self.frame.GetBlock()
        while block.IsValid():
            yield block
            if block.IsInlined():  # what encloses it is another frame
                return
            block = block.GetParent()

    def _declared_in(self, block: lldb.SBBlock) -> list[Local]:
        variables = block.GetVariables(self.frame, True, True, True, lldb.eNoDynamicValues)
        found = []
        for index in range(variables.GetSize()):
            variable = variables.GetValueAtIndex(index)
            variable.SetPreferSyntheticValue(False)
            name = variable.GetName()
            if name and not _ARTEFACT.match(name):
                found.append(Local(name.rpartition("::")[2], variable, block))
        return found

    def _is_pending(self, local: Local) -> bool:
        # Rust opens a new block after each `let`.
        return (self.language != RUST and local.variable.GetValueType() == lldb.eValueTypeVariableLocal
                and is_pending(self.program, self.frame, local.block, local.variable))

    def _value_of(self, local: Local) -> Value:
        value = from_lldb(self.program, local.variable, self.language)
        if self.language in (RUST, ZIG):
            value.type = declared_type(self.program, local.block, local.variable, value.type)
        return value

    def locals(self) -> tuple[list[tuple[str, Value]], list[str]]:
        """Return the locals that have values, arguments first, and the names of those that have none yet."""
        visible: dict[str, Local] = {}
        pending: dict[str, None] = {}
        for block in reversed(list(self._blocks())):
            for local in sorted(self._declared_in(block), key=_listing_order):
                if self._is_pending(local):
                    pending[local.name] = None
                else:
                    visible.pop(local.name, None)
                    visible[local.name] = local
        ordered = sorted(visible.values(), key=lambda local: not _is_argument(local))
        return [(local.name, self._value_of(local)) for local in ordered], [n for n in pending if n not in visible]

    def local(self, name: str) -> Value | None:
        is_too_early = False
        for block in self._blocks():
            for local in self._named(block, name):
                if not self._is_pending(local):
                    return self._value_of(local)
                is_too_early = True
        if is_too_early:
            raise ExpressionError(f"the declaration of {name} has not run yet")
        return None

    def _named(self, block: lldb.SBBlock, name: str) -> Iterator[Local]:
        variables = block.GetVariables(self.frame, True, True, True, lldb.eNoDynamicValues)
        # A condition asks at every hit, so remember where in the block the name is.
        key = ("position", self.frame.GetPC(), block.GetRangeStartAddress(0).GetFileAddress(),
               self.frame.GetFunctionName(), variables.GetSize(), name)
        for index in self.program.cache.get(key) or range(variables.GetSize() - 1, -1, -1):
            variable = variables.GetValueAtIndex(index)
            variable.SetPreferSyntheticValue(False)
            if (variable.GetName() or "").rpartition("::")[2] == name:
                self.program.cache[key] = (index,)
                yield Local(name, variable, block)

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
        key = ("global", self.frame.GetPC(), name)
        if key in self.program.cache:
            return self.program.cache[key]
        variable = self._find_global(name.removeprefix("::"))
        if variable is None:
            return None
        value = from_lldb(self.program, variable, self._language_of(variable))
        if value.address is not None and variable.GetValueType() != lldb.eValueTypeVariableThreadLocal:
            self.program.cache[key] = value
        return value

    def _language_of(self, variable: lldb.SBValue) -> str:
        file = variable.GetDeclaration().GetFileSpec()
        return self.language if language_of(file) == CPP and self.language not in (RUST, ZIG) else language_of(file)

    def _find_global(self, name: str) -> lldb.SBValue | None:
        """Prefer this file's, then the user's. A library's private statics are not visible."""
        here, ranked = self.frame.GetLineEntry().GetFileSpec().fullpath, []
        function = self.frame.GetFunctionName() or ""
        for variable in self.program.target.FindGlobalVariables(name, _MOST_NAMESAKES):
            variable.SetPreferSyntheticValue(False)
            full_name, file = (variable.GetName() or "").removeprefix("::"), variable.GetDeclaration().GetFileSpec()
            if full_name != name and not full_name.endswith(("::" + name, "." + name)):
                continue
            is_users = is_user_file(file)
            if is_users or "::" in name or variable.GetValueType() == lldb.eValueTypeVariableGlobal and full_name == name:
                namespace = full_name[:-len(name)]
                ranked.append(((is_users, function.startswith(namespace), file.fullpath == here, len(namespace)), variable))
        if not ranked:
            return None
        rank, best = max(ranked, key=lambda pair: pair[0])
        if not rank[1] and len({variable.GetName() for _, variable in ranked}) > 1:
            raise ExpressionError(f"{name} is ambiguous: " + ", ".join(sorted({v.GetName() for _, v in ranked})))
        if best.GetValueType() == lldb.eValueTypeVariableThreadLocal:  # must be read in this frame's thread
            own = self.frame.FindValue(best.GetName(), lldb.eValueTypeVariableThreadLocal, lldb.eNoDynamicValues)
            return own if own.IsValid() else best
        return best

    def globals(self) -> list[tuple[str, Value]]:
        """Return the user's globals in this module, those of this frame's compile unit first."""
        found: dict[tuple, tuple[str, Value]] = {}
        for variable in self._global_variables():
            variable.SetPreferSyntheticValue(False)
            name, declaration = (variable.GetName() or "").removeprefix("::"), variable.GetDeclaration()
            identity = (name, declaration.GetFileSpec().fullpath, declaration.GetLine())
            if name and identity not in found and not _ARTEFACT.match(name) and is_user_file(declaration.GetFileSpec()):
                found[identity] = name, from_lldb(self.program, variable, self._language_of(variable))
        return list(found.values())

    def _global_variables(self) -> Iterator[lldb.SBValue]:
        frame, target = self.frame, self.program.target
        own = {local.variable.GetName() for block in self._blocks() for local in self._declared_in(block)}
        for variable in frame.GetVariables(False, False, True, True, lldb.eNoDynamicValues):
            variable.SetPreferSyntheticValue(False)
            if variable.GetName() not in own:
                yield variable
        module = frame.GetModule()
        key = ("module globals", str(module.GetFileSpec()))
        if key not in self.program.cache:
            self.program.cache[key] = _data_symbol_names(module)
        for name in self.program.cache[key]:
            yield from module.FindGlobalVariables(target, name, _MOST_NAMESAKES)

    def find_type(self, name: str) -> Type | None:
        key = ("type named", self.frame.GetPC(), name)
        if key not in self.program.cache:
            spellings = [name]
            if self.language == ZIG:  # a file is a namespace
                spellings.append(f"{self.frame.GetLineEntry().GetFileSpec().GetFilename()[:-len('.zig')]}.{name}")
            found = (holder.FindFirstType(spelling) for holder in (self.frame.GetModule(), self.program.target)
                     for spelling in spellings)
            sbtype = next((sbtype for sbtype in found if sbtype.IsValid()), None)
            self.program.cache[key] = None if sbtype is None else type_of(self.program, sbtype, self.language)
        return self.program.cache[key]

    def enumerator(self, path: str) -> Value | None:
        owner, _, name = path.rpartition("::")
        enum = self.find_type(owner) if owner else None
        if enum is None or enum.kind != ENUM:
            enum = None if self.language in (RUST, ZIG) else self._unit_enumerators.get(name)
            if enum is not None and owner and owner not in enum.name:
                return None
        if enum is None or name not in enum.enumerators:
            return None
        return from_number(self.program, enum, enum.enumerators[name])

    @functools.cached_property
    def _unit_enumerators(self) -> dict[str, Type]:
        unit = self.frame.GetCompileUnit()
        key = ("enumerators", unit.GetFileSpec().fullpath)
        if key not in self.program.cache:
            enums = (type_of(self.program, sbtype, self.language) for sbtype in unit.GetTypes(lldb.eTypeClassEnumeration))
            self.program.cache[key] = {name: enum for enum in enums if enum.kind == ENUM for name in enum.enumerators}
        return self.program.cache[key]

    def function(self, name: str) -> Value | None:
        for context in self.program.target.FindFunctions(name):
            function = context.GetFunction()
            if function.IsValid() and is_user_file(function.GetStartAddress().GetLineEntry().GetFileSpec()):
                address = function.GetStartAddress().GetLoadAddress(self.program.target)
                return Value(self.program, type_of(self.program, function.GetType(), self.language), address)
        return None


def _is_argument(local: Local) -> bool:
    return local.variable.GetValueType() == lldb.eValueTypeVariableArgument


def _listing_order(local: Local) -> tuple[bool, int]:
    return (False, 0) if _is_argument(local) else (True, local.variable.GetDeclaration().GetLine())


def _data_symbol_names(module: lldb.SBModule) -> list[str]:
    """Name the globals of other compile units through the symbol table, which spares parsing them all."""
    names: dict[str, None] = {}
    for index in range(min(module.GetNumSymbols(), _MOST_SYMBOLS)):
        symbol = module.GetSymbolAtIndex(index)
        if symbol.GetType() == lldb.eSymbolTypeData:
            name = re.sub(r"::h[0-9a-f]{16}$|\[abi:\w+\]|\(anonymous namespace\)::", "", symbol.GetName() or "")
            if re.fullmatch(r"[A-Za-z][\w:.]*", name) and not name.startswith(("std::", "core::", "alloc::", "GCC_")):
                names[name] = None
    return list(names)[:_MOST_GLOBALS]
