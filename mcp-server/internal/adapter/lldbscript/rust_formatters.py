"""Cures rustc's own LLDB formatters, which fill the editor's Variables pane.

They take `None::<String>` for a `Some` and hang on its garbage length, and take
`Some(String::new())` for `None`. rust_enums.py explains what misleads them.
"""
from __future__ import annotations

import sys

import lldb

from .datatypes import type_of
from .memory import program_of
from .rust_enums import EnumLayout
from .sources import RUST


def repair(_debugger: lldb.SBDebugger) -> None:
    """Do nothing unless the formatters are loaded."""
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
