"""Keeps LLDB's own messages out of the program's output.

lldb-dap sends all that LLDB prints, such as a copy of each `script` command's output, as the program's standard output.

For lldb-dap 18 and 19. Test: TestOlderLLDBDAPKeepsItsMessagesApart.
"""
from __future__ import annotations

import os
import sys

import lldb

from . import versions


def discard(debugger: lldb.SBDebugger) -> None:
    if "codelldb" not in sys.modules and not versions.is_at_least(20):
        debugger.SetOutputFile(lldb.SBFile.Create(open(os.devnull, "w"), borrow=False))
