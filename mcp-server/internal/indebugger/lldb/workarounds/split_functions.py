"""Keeps LLDB from reading the debug packages of the C and C++ runtimes, with which it would cut stacks short.

LLDB loses the callers of a function that was split into a hot and a cold part, if it has that function's
debug information. glibc has many, so its debug package would end the stack inside getchar or malloc.

For LLDB before 21. Test: TestWorkaroundsAreStillNeeded/split_functions.
"""
from __future__ import annotations

import functools
import re

import lldb

from ..commands import set_variable
from ..sources import is_runtime

_FIXED_IN = 21


@functools.cache
def is_needed() -> bool:
    version = re.search(r"\d+", lldb.SBDebugger.GetVersionString())
    return version is not None and int(version[0]) < _FIXED_IN


def keep_stacks_whole(debugger: lldb.SBDebugger) -> None:
    platform = debugger.GetSelectedPlatform()
    if is_needed() and hasattr(platform, "SetLocateModuleCallback"):
        platform.SetLocateModuleCallback(_locate)
    elif is_needed():  # before LLDB 17, it is all debug packages or none
        set_variable(debugger, "symbols.enable-external-lookup", "false")


def _locate(wanted: lldb.SBModuleSpec, _binary: lldb.SBFileSpec, symbols: lldb.SBFileSpec) -> lldb.SBError:
    """Name a runtime as its own debug file, so that LLDB looks for no other."""
    file = wanted.GetFileSpec()
    if is_runtime(file) and file.Exists():
        symbols.SetDirectory(file.GetDirectory())
        symbols.SetFilename(file.GetFilename())
    return lldb.SBError()
