"""Corrects rustc's formatter of enums, which fills the editor's Variables pane.

It takes `None::<String>` for a `Some` and hangs the adapter on its garbage length, and takes
`Some(String::new())` for `None`. values/rust/lldb_enums.py explains what misleads it.

Seen with rustc 1.95's formatters, in LLDB 20 and 22. Test: TestWorkaroundsAreStillNeeded/rust_enum_formatter.
"""
from __future__ import annotations

import sys
from typing import Protocol

import lldb

from ..values.lldb_types import lldb_type
from ..values.memory import program_of
from ..values.rust.language import RUST
from ..values.rust.lldb_enums import EnumLayout


class _Provider(Protocol):
    valobj: lldb.SBValue


def repair() -> None:
    provider = getattr(sys.modules.get("lldb_providers"), "ClangEncodedEnumProvider", None)
    stock = getattr(provider, "_getCurrentVariantIndex", None)
    if provider is None or stock is None or getattr(stock, "is_repaired", False):
        return

    def active_variant(self: _Provider, variants: lldb.SBValue) -> int:
        try:
            return _active_variant(self.valobj.GetNonSyntheticValue())
        except Exception:  # a layout that only the formatter knows
            return int(stock(self, variants))

    vars(active_variant)["is_repaired"] = True
    provider._getCurrentVariantIndex = active_variant


def _active_variant(enum: lldb.SBValue) -> int:
    if enum.GetType().IsPointerType():
        enum = enum.Dereference().GetNonSyntheticValue()
    program = program_of(enum.GetProcess())
    layout = EnumLayout(lldb_type(program, enum.GetType(), RUST))
    tag = enum.GetData().ReadRawData(lldb.SBError(), layout.tag_offset, layout.tag_size) if layout.tag_size else b""
    return layout.active(int.from_bytes(tag or b"", program.byte_order))
