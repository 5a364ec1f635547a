"""Keeps LLDB from reading the system's debug packages, with which it would cut stacks short.

LLDB loses the callers of a function that was split into a hot and a cold part, if it has that function's
debug information. glibc has many, so its debug package would end the stack inside getchar or malloc.

For LLDB before 21. Test: TestWorkaroundsAreStillNeeded/split_functions.
"""
from __future__ import annotations

import re

import lldb

from .. import commands

_FIXED_IN = 21


def keep_stacks_whole(target: lldb.SBTarget) -> None:
    version = re.search(r"\d+", lldb.SBDebugger.GetVersionString())
    if version and int(version[0]) < _FIXED_IN:
        debugger, folder = target.GetDebugger(), target.GetExecutable().GetDirectory()
        commands.set_variable(debugger, "symbols.enable-external-lookup", "false")
        if folder:
            commands.set_variable(debugger, "target.debug-file-search-paths", commands.quoted(folder))
