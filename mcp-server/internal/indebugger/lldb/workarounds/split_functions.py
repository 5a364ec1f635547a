"""Keeps LLDB from reading the debug packages of the C and C++ runtimes, with which it would cut stacks short.

LLDB loses the callers of a function that was split into a hot and a cold part, if it has that function's
debug information. glibc has many, so its debug package would end the stack inside getchar or malloc.
It also miscounts the prologue of such a function, and so puts a breakpoint on it somewhere else altogether.

For LLDB before 21. Test: TestWorkaroundsAreStillNeeded/split_functions.
"""
from __future__ import annotations

import contextlib
from collections.abc import Iterator

import lldb

from ..commands import set_variable
from ..sources import is_runtime
from . import versions

_FIXED_IN = 21


def is_needed() -> bool:
    return not versions.is_at_least(_FIXED_IN)


def keep_stacks_whole(debugger: lldb.SBDebugger) -> None:
    platform = debugger.GetSelectedPlatform()
    if is_needed() and hasattr(platform, "SetLocateModuleCallback"):
        platform.SetLocateModuleCallback(_locate)
    elif is_needed():  # before LLDB 17, it is all debug packages or none
        set_variable(debugger, "symbols.enable-external-lookup", "false")


def has_wrong_prologue(function: lldb.SBFunction) -> bool:
    """Parts that touch, as those of main often do, are one range to LLDB."""
    return is_needed() and function.IsValid() and (function.GetBlock().GetNumRanges() > 1 or is_cold(function.GetStartAddress()))


def is_cold(address: lldb.SBAddress) -> bool:
    """A Zig function may have that in its own name."""
    return ".cold" in (address.GetSymbol().GetName() or "") and ".cold" not in (address.GetFunction().GetName() or "")


def start_of(function: lldb.SBFunction) -> lldb.SBAddress:
    """LLDB gives the lowest address, which is the cold part's."""
    block, lowest = function.GetBlock(), function.GetStartAddress()
    if not has_wrong_prologue(function):
        return lowest
    pieces = [*map(block.GetRangeStartAddress, range(block.GetNumRanges()))]
    if len(pieces) == 1:
        return lowest.GetSymbol().GetEndAddress()
    return next((start for start in pieces if start.GetSymbol().IsValid() and not is_cold(start)), lowest)


def is_split(within: lldb.SBTarget | lldb.SBModule, name: str) -> bool:
    return is_needed() and any(has_wrong_prologue(found.GetFunction()) for found in within.FindFunctions(name, lldb.eFunctionNameTypeAuto))


def skip_prologues(debugger: lldb.SBDebugger, skip: bool) -> None:
    """It holds for the breakpoints that are made next. Optimised code has its arguments from its first instruction."""
    set_variable(debugger, "target.skip-prologue", "true" if skip else "false")


@contextlib.contextmanager
def placing(target: lldb.SBTarget, name: str, module: lldb.SBModule | None = None) -> Iterator[None]:
    """Make a breakpoint on a function inside this."""
    if not is_split(module or target, name):
        yield
        return
    skip_prologues(target.GetDebugger(), False)
    try:
        yield
    finally:
        skip_prologues(target.GetDebugger(), True)


def _locate(wanted: lldb.SBModuleSpec, _binary: lldb.SBFileSpec, symbols: lldb.SBFileSpec) -> lldb.SBError:
    """Name a runtime as its own debug file, so that LLDB looks for no other."""
    file = wanted.GetFileSpec()
    if is_runtime(file) and file.Exists() and "apple" not in (wanted.GetTriple() or ""):
        symbols.SetDirectory(file.GetDirectory())
        symbols.SetFilename(file.GetFilename())
    return lldb.SBError()
