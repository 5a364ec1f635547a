"""Variables as LLDB lists them: their names, and the search for globals."""
from __future__ import annotations

import re
from collections.abc import Iterator

import lldb

from ..sources import RUST_HASH
from .memory import Program

# The names of variables that are not in the source.
COMPILER_MADE = re.compile(r"__(for_)?(range|begin|end)\d*_?$|__(func|FUNCTION|PRETTY_FUNCTION|in_chrg|vtt_parm|closure)_*$"
                           r"|__vla_expr|__anon_|__\d+$|[.<{]|builtin\.|.*\{vtable\}")
_MOST_NAMESAKES = 32
_MOST_SYMBOLS = 200_000
_MOST_GLOBALS = 2000


class _DataSymbols(dict[str, list[str]]):
    """The names of a module's data symbols, by its path."""


def full_name(variable: lldb.SBValue) -> str:
    name = variable.GetName() or ""
    return re.sub(RUST_HASH + r"|\[abi:\w+\]", "", name).removeprefix("::") if ":" in name else name


def named(program: Program, name: str) -> Iterator[lldb.SBValue]:
    """Yield the globals whose names end in this one."""
    for variable in program.target.FindGlobalVariables(name, _MOST_NAMESAKES):
        variable.SetPreferSyntheticValue(False)
        yield variable


def thread_local_address(frame: lldb.SBFrame, name: str) -> int:
    """Return the address in the frame's thread, or 0. LLDB finds it only in an expression."""
    options = lldb.SBExpressionOptions()
    options.SetSuppressPersistentResult(True)
    options.SetAllowJIT(False)
    return frame.EvaluateExpression(f"(void *)&{name}", options).GetNonSyntheticValue().GetValueAsUnsigned()


def module_globals(program: Program, module: lldb.SBModule) -> Iterator[lldb.SBValue]:
    """Find a module's globals through its symbol table, which spares parsing every compile unit."""
    for name in _data_symbols(program, module)[:_MOST_GLOBALS]:
        yield from module.FindGlobalVariables(program.target, name, _MOST_NAMESAKES)


def has_unsearched(program: Program, module: lldb.SBModule) -> bool:
    """Tell whether `module_globals` stops short."""
    return len(_data_symbols(program, module)) > _MOST_GLOBALS or module.GetNumSymbols() > _MOST_SYMBOLS


def _data_symbols(program: Program, module: lldb.SBModule) -> list[str]:
    known, path = program.cache(_DataSymbols), str(module.GetFileSpec())
    if path not in known:
        names: dict[str, None] = {}
        for index in range(min(module.GetNumSymbols(), _MOST_SYMBOLS)):
            symbol = module.GetSymbolAtIndex(index)
            if symbol.GetType() == lldb.eSymbolTypeData:
                name = re.sub(RUST_HASH + r"|\[abi:\w+\]|\(anonymous namespace\)::", "", symbol.GetName() or "")
                if re.fullmatch(r"[A-Za-z][\w:.]*", name) and not name.startswith(("std::", "core::", "alloc::", "GCC_")):
                    names[name] = None
        known[path] = list(names)
    return known[path]
