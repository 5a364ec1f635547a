"""The variables that a frame can see."""
from __future__ import annotations

import functools
import os
import re
from typing import Any, Iterator, NamedTuple

import lldb

from .datatypes import ARRAY, ENUM, Type, type_of
from .declarations import is_pending
from .declared_types import declared_type
from ..errors import ExpressionError
from .memory import program_of
from ..sources import CPP, RUST, RUST_HASH, ZIG, is_user_file, language_of
from .values import Value, from_lldb, from_number

_ARTEFACT = re.compile(r"__(for_)?(range|begin|end)\d*_?$|__(func|FUNCTION|PRETTY_FUNCTION|in_chrg|vtt_parm|closure)_*$"
                       r"|__vla_expr|__anon_|__\d+$|[.<{]|builtin\.|.*\{vtable\}")
_MOST_NAMESAKES = 32
_MOST_SYMBOLS = 200_000
_MOST_GLOBALS = 2000


class Local(NamedTuple):
    name: str
    block: lldb.SBBlock
    index: int  # among the block's variables
    is_argument: bool
    is_pending: bool


class Scope:
    def __init__(self, frame: lldb.SBFrame) -> None:
        self.frame = frame
        self.program = program_of(frame.GetThread().GetProcess())
        # What is visible at a place never changes, and a condition asks at every hit.
        place = ("place", frame.GetPC(), frame.GetFrameID() == 0, frame.GetFunctionName())
        if place not in self.program.cache:
            self.program.cache[place] = {"language": language_of(frame.GetLineEntry().GetFileSpec())}
        self._known: dict[Any, Any] = self.program.cache[place]
        self.language: str = self._known["language"]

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
                name, kind = _full_name(variable), variable.GetValueType()
                if not name or _ARTEFACT.match(name):
                    continue
                # Rust opens a new block after each `let`.
                pending = (self.language != RUST and kind == lldb.eValueTypeVariableLocal
                           and is_pending(self.program, self.frame, block, variable))
                is_argument = kind == lldb.eValueTypeVariableArgument
                line = 0 if is_argument else variable.GetDeclaration().GetLine()
                found.append((line, Local(name.rpartition("::")[2], block, index, is_argument, pending)))
            yield from (local for _, local in sorted(found, key=lambda pair: pair[0]))

    def _locals(self) -> dict[str, Local]:
        """Return the innermost local of each name, unless it is pending and hides one that is not."""
        if "locals" not in self._known:
            named: dict[str, Local] = {}
            for local in self._declared():
                if not local.is_pending or local.name not in named:
                    named.pop(local.name, None)
                    named[local.name] = local
            self._known["locals"] = dict(sorted(named.items(), key=lambda item: not item[1].is_argument))
        return self._known["locals"]

    def _value_of(self, local: Local, siblings: lldb.SBValueList) -> Value:
        variable = siblings.GetValueAtIndex(local.index)
        key = ("type", local.name)
        value = from_lldb(self.program, variable, self.language, self._known.get(key))
        if key not in self._known:
            if self.language in (RUST, ZIG):
                value.type = declared_type(self.program, local.block, variable, value.type)
            if value.type.kind != ARRAY:  # the length of an array may vary
                self._known[key] = value.type
        return value

    def locals(self) -> tuple[list[tuple[str, Value]], list[str]]:
        """Return the locals that have values, arguments first, and the names of those that have none yet."""
        values, pending, block, siblings = [], [], None, None
        for name, local in self._locals().items():
            if local.is_pending:
                pending.append(name)
                continue
            if local.block is not block:
                block, siblings = local.block, self._variables_of(local.block)
            values.append((name, self._value_of(local, siblings)))
        return values, pending

    def local(self, name: str) -> Value | None:
        local = self._locals().get(name)
        if local is not None and local.is_pending:
            raise ExpressionError(f"the declaration of {name} has not run yet")
        return local and self._value_of(local, self._variables_of(local.block))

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
        if variable.GetValueType() == lldb.eValueTypeVariableThreadLocal or "TLS" in value.problem:
            return self._in_this_thread(value)
        if value.address is not None:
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
            full_name, file = _full_name(variable), variable.GetDeclaration().GetFileSpec()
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
            raise ExpressionError(f"{name} is ambiguous: " + ", ".join(sorted({_full_name(v) for _, v in ranked})))
        return best

    def _in_this_thread(self, value: Value) -> Value:
        """LLDB finds a thread-local's address only in an expression."""
        options = lldb.SBExpressionOptions()
        options.SetSuppressPersistentResult(True)
        options.SetAllowJIT(False)
        address = self.frame.EvaluateExpression(f"(void *)&{_full_name(value.origin)}", options).GetNonSyntheticValue().GetValueAsUnsigned()
        return value.at(address, value.type) if address else value

    def globals(self) -> list[tuple[str, Value]]:
        """Return the user's globals in this module, those of this frame's compile unit first."""
        found: dict[tuple, tuple[str, Value]] = {}
        for variable in self._global_variables():
            variable.SetPreferSyntheticValue(False)
            name, declaration = _full_name(variable), variable.GetDeclaration()
            identity = (name, declaration.GetFileSpec().fullpath, declaration.GetLine())
            if name and identity not in found and not _ARTEFACT.match(name) and is_user_file(declaration.GetFileSpec()):
                found[identity] = name, from_lldb(self.program, variable, self._language_of(variable))
        own_file = self.frame.GetCompileUnit().GetFileSpec().fullpath

        def distance(key: tuple) -> tuple:
            name, path, line = key
            return path != own_file, os.path.dirname(path or "") != os.path.dirname(own_file or ""), path or "", line, name

        return [found[key] for key in sorted(found, key=distance)]

    def _global_variables(self) -> Iterator[lldb.SBValue]:
        frame, target, own = self.frame, self.program.target, set()
        for local in self._locals().values():  # a function's statics are listed as its locals
            variable = self._variables_of(local.block).GetValueAtIndex(local.index)
            variable.SetPreferSyntheticValue(False)
            own.add((variable.GetName(), variable.GetDeclaration().GetLine()))
        for variable in frame.GetVariables(False, False, True, True, lldb.eNoDynamicValues):
            variable.SetPreferSyntheticValue(False)
            if (variable.GetName(), variable.GetDeclaration().GetLine()) not in own:
                yield variable
        for name in self._data_symbols()[:_MOST_GLOBALS]:
            yield from frame.GetModule().FindGlobalVariables(target, name, _MOST_NAMESAKES)

    def _data_symbols(self) -> list[str]:
        module = self.frame.GetModule()
        key = ("module globals", str(module.GetFileSpec()))
        if key not in self.program.cache:
            self.program.cache[key] = _data_symbol_names(module)
        return self.program.cache[key]

    def has_unsearched_symbols(self) -> bool:
        return len(self._data_symbols()) > _MOST_GLOBALS or self.frame.GetModule().GetNumSymbols() > _MOST_SYMBOLS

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


def _full_name(variable: lldb.SBValue) -> str:
    name = variable.GetName() or ""
    return re.sub(RUST_HASH, "", name).removeprefix("::") if "::" in name else name


def _data_symbol_names(module: lldb.SBModule) -> list[str]:
    """Name the globals of other compile units through the symbol table, which spares parsing them all."""
    names: dict[str, None] = {}
    for index in range(min(module.GetNumSymbols(), _MOST_SYMBOLS)):
        symbol = module.GetSymbolAtIndex(index)
        if symbol.GetType() == lldb.eSymbolTypeData:
            name = re.sub(RUST_HASH + r"|\[abi:\w+\]|\(anonymous namespace\)::", "", symbol.GetName() or "")
            if re.fullmatch(r"[A-Za-z][\w:.]*", name) and not name.startswith(("std::", "core::", "alloc::", "GCC_")):
                names[name] = None
    return list(names)
