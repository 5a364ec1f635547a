"""Variables as LLDB lists them: their names, and the search for globals."""
from __future__ import annotations

import re
from collections.abc import Iterator

import lldb

from ..errors import ExpressionError
from ..sources import RUST_HASH, is_user_file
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
    return re.sub(RUST_HASH, "", name).removeprefix("::") if "::" in name else name


def find_global(program: Program, frame: lldb.SBFrame, name: str) -> lldb.SBValue | None:
    """Prefer the user's, then one in the frame's namespace, then one in its file. A library's statics are not visible."""
    here, ranked = frame.GetLineEntry().GetFileSpec().fullpath, []
    function = frame.GetFunctionName() or ""
    for variable in program.target.FindGlobalVariables(name, _MOST_NAMESAKES):
        variable.SetPreferSyntheticValue(False)
        qualified, file = full_name(variable), variable.GetDeclaration().GetFileSpec()
        if qualified != name and not qualified.endswith(("::" + name, "." + name)):
            continue
        is_users = is_user_file(file)
        if is_users or "::" in name or variable.GetValueType() == lldb.eValueTypeVariableGlobal and qualified == name:
            namespace = qualified[:-len(name)]
            ranked.append(((is_users, function.startswith(namespace), file.fullpath == here, len(namespace)), variable))
    if not ranked:
        return None
    (_, is_in_namespace, _, _), best = max(ranked, key=lambda pair: pair[0])
    if not is_in_namespace and len({variable.GetName() for _, variable in ranked}) > 1:
        raise ExpressionError(f"{name} is ambiguous: " + ", ".join(sorted({full_name(v) for _, v in ranked})))
    return best


def thread_local_address(frame: lldb.SBFrame, variable: lldb.SBValue) -> int:
    """Return the address in the frame's thread, or 0. LLDB finds it only in an expression."""
    options = lldb.SBExpressionOptions()
    options.SetSuppressPersistentResult(True)
    options.SetAllowJIT(False)
    return frame.EvaluateExpression(f"(void *)&{full_name(variable)}", options).GetNonSyntheticValue().GetValueAsUnsigned()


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
