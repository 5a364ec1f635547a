"""Keeps LLDB's formatter of std::list, which fills the editor's Variables pane, from hanging the adapter.

It looks for libstdc++'s length under an old name, and then walks the whole list in Python.

Seen in LLDB 20 and 22. Test: TestWorkaroundsAreStillNeeded/cpp_list_formatter.
"""
from __future__ import annotations

from typing import Protocol

import lldb
from lldb.formatters.cpp import gnu_libstdcpp

_LONGEST_LIST = (1 << 31) - 1  # LLDB counts children in 32 bits, and a list not yet constructed holds garbage


class _Provider(Protocol):
    node: lldb.SBValue


def repair() -> None:
    provider = getattr(gnu_libstdcpp, "StdListSynthProvider", None)
    if provider is None or "num_children_impl" in vars(provider):
        return
    stock = provider.num_children_impl

    def length(self: _Provider) -> int:
        size = self.node.GetChildMemberWithName("_M_size")
        return min(size.GetValueAsUnsigned(), _LONGEST_LIST) if size.IsValid() else stock(self)

    provider.num_children_impl = length
