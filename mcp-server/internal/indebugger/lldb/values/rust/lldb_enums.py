"""Which variant of an enum is active, where only LLDB has read its type.

LLDB presents an enum as a union `$variants$` of structs `$variant$TAG`, each with a
`value` and, unless it is the one whose payload holds the niche, a `$discr$`. Three
things are lost or moved on the way:
- TAG keeps only its low 32 bits, and is meaningless for a 128-bit tag.
- The tag's offset in bytes is given as the width of a bit field.
- The offset of `value` is wrong; it always starts where the enum does.
"""
from __future__ import annotations

from ...errors import Corrupt
from ..datatypes import STRUCT, Type

VARIANTS = "$variants$"
_CAPACITY_TYPES = ("::UsizeNoHighBit", "::raw_vec::Cap")


class EnumLayout:
    def __init__(self, enum: Type) -> None:
        self.payloads: list[Type] = []
        self.tag_offset = self.tag_size = 0
        self._by_tag: dict[int, int] = {}
        self._untagged: int | None = None
        for index, variant in enumerate(enum.members[VARIANTS].type.fields):
            self.payloads.append(variant.type.members["value"].type)
            tag = variant.type.members.get("$discr$")
            label = variant.name.rpartition("$")[2]
            if tag is None or not label:
                self._untagged = index
                continue
            self.tag_offset, self.tag_size = tag.bit_size or tag.offset, tag.type.size
            number = len(self._by_tag) if self.tag_size > 8 else int(label)
            self._by_tag[number % (1 << 8 * min(self.tag_size, 4))] = index
        # Only the standard enums are known to number their variants from 0.
        is_numbered = self.tag_size <= 8 or enum.name.startswith(("core::option::", "core::result::"))
        self.is_certain = is_numbered and len(self._by_tag) + (self._untagged is not None) == len(self.payloads)
        self._in_capacity = False
        self._tags_in_use = 0
        if self._untagged is not None and self._by_tag:
            self._inspect_niche(self.payloads[self._untagged], self.tag_offset)

    def _inspect_niche(self, holder: Type, offset: int) -> None:
        if holder.name.endswith(_CAPACITY_TYPES):
            self._in_capacity = True
        elif VARIANTS in holder.members:
            inner = EnumLayout(holder)
            self._in_capacity = inner._in_capacity
            if inner.tag_size:
                self._tags_in_use = inner._tags_in_use + len(inner._by_tag)
            elif inner.payloads:
                self._inspect_niche(inner.payloads[0], offset)
        else:
            for field in holder.fields:
                if field.type.kind == STRUCT and 0 <= offset - field.offset < field.type.size:
                    self._inspect_niche(field.type, offset - field.offset)

    def active(self, tag: int) -> int:
        """Return the index of the variant that has this tag."""
        if self.tag_size > 8:
            tag -= self._tags_in_use  # numbered on from those of the enum in the payload
        elif self._in_capacity:
            if tag < 1 << self.tag_size * 8 - 1:
                return self._untagged or 0
            tag &= 0xFFFFFFFF
        elif self._untagged is None:
            tag &= 0xFFFFFFFF
        index = self._by_tag.get(tag, self._untagged)
        if index is None:
            raise Corrupt(f"invalid tag {tag}")
        return index
