"""Zig source text, for the few facts that the debug information lacks."""
from __future__ import annotations

import re

import lldb

from ...sources import is_user_file, text_as_built

_NOISE = re.compile(r'''//.*|\\\\.*|"(?:\\.|[^"\\\n])*"(?!\s*:)|'(?:\\.|[^'\\\n])*\'''')


def files(module: lldb.SBModule) -> list[lldb.SBFileSpec]:
    units = map(module.GetCompileUnitAtIndex, range(module.GetNumCompileUnits()))
    return [unit.GetSupportFileAtIndex(index) for unit in units for index in range(unit.GetNumSupportFiles())]


def own_files(module: lldb.SBModule) -> set[str]:
    return {file.fullpath for file in files(module) if file.fullpath and file.fullpath.endswith(".zig") and is_user_file(file)}


def read(path: str, module: str) -> str:
    """Return a file without its comments and strings, or nothing if it has changed since the module was built."""
    return _NOISE.sub("", text_as_built(path, module))


def closing(text: str, start: int) -> int:
    """Return the position after the bracket that closes the one before `start`."""
    depth = 1
    for bracket in re.compile(r"[][(){}]").finditer(text, start):
        depth += 1 if bracket[0] in "([{" else -1
        if not depth:
            return bracket.end()
    return len(text)


def opening(text: str, position: int) -> int:
    """Return the position of the innermost brace that is open at another, or -1."""
    unclosed = [-1]
    for brace in re.compile(r"[{}]").finditer(text, 0, position):
        unclosed = [*unclosed, brace.start()] if brace[0] == "{" else unclosed[:-1] or [-1]
    return unclosed[-1]
