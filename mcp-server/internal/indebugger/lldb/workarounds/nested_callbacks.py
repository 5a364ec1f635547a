"""Lets a breakpoint's callback give another breakpoint a callback.

LLDB wraps each in a function that it keeps in the session's names. After a callback it looks for each of those names in
__main__, fails on a new one, and stops the program.

Seen in LLDB 20, and not in 22. Test: TestHazardsOfGates/rows-outlast-an-exit, on CodeLLDB.
"""
from __future__ import annotations

import sys


def share_names(session: dict[str, object]) -> None:
    shared = vars(sys.modules["__main__"])
    shared.update({name: session[name] for name in session.keys() - shared.keys()})
