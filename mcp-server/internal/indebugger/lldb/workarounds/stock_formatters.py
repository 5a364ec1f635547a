"""Cures the formatters that fill the editor's Variables pane, where they would hang the adapter."""
from __future__ import annotations

import sys

import lldb
from lldb.formatters.cpp import gnu_libstdcpp

from ..values.datatypes import type_of
from ..values.memory import program_of
from ..values.rust.enums import EnumLayout
from ..values.rust.language import RUST

_LONGEST_LIST = (1 << 31) - 1  # LLDB counts children in 32 bits, and a list not yet constructed holds garbage


def repair() -> None:
    _repair_rust_enums()
    _repair_cpp_lists()


def _repair_cpp_lists() -> None:
    """LLDB's looks for the length under an old name, and then walks the whole list in Python."""
    provider = getattr(gnu_libstdcpp, "StdListSynthProvider", None)
    if provider is None or "num_children_impl" in vars(provider):
        return
    stock = provider.num_children_impl

    def length(self: object) -> int:
        size = self.node.GetChildMemberWithName("_M_size")
        return min(size.GetValueAsUnsigned(), _LONGEST_LIST) if size.IsValid() else stock(self)

    provider.num_children_impl = length


def _repair_rust_enums() -> None:
    """rustc's take `None::<String>` for a `Some` and hang on its garbage length, and take
    `Some(String::new())` for `None`. values/rust/enums.py explains what misleads them.
    """
    provider = getattr(sys.modules.get("lldb_providers"), "ClangEncodedEnumProvider", None)
    stock = getattr(provider, "_getCurrentVariantIndex", None)
    if stock is None or getattr(stock, "is_repaired", False):
        return

    def active_variant(self: object, variants: lldb.SBValue) -> int:
        try:
            return _active_variant(self.valobj.GetNonSyntheticValue())
        except Exception:  # a layout that only they know
            return stock(self, variants)

    active_variant.is_repaired = True
    provider._getCurrentVariantIndex = active_variant


def _active_variant(enum: lldb.SBValue) -> int:
    if enum.GetType().IsPointerType():
        enum = enum.Dereference().GetNonSyntheticValue()
    program = program_of(enum.GetProcess())
    layout = EnumLayout(type_of(program, enum.GetType(), RUST))
    tag = enum.GetData().ReadRawData(lldb.SBError(), layout.tag_offset, layout.tag_size) if layout.tag_size else b""
    return layout.active(int.from_bytes(tag, program.byte_order))
