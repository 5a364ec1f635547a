"""Which variant of an enum is active."""
from __future__ import annotations

from ...errors import Corrupt, UnknownLayout
from ..datatypes import Type
from ..values import Value
from .lldb_enums import VARIANTS, EnumLayout


def is_enum(datatype: Type) -> bool:
    return datatype.variant_part is not None or VARIANTS in datatype.members


class Variants:
    def __init__(self, enum: Type) -> None:
        self._part = enum.variant_part
        self._layout = None if self._part else EnumLayout(enum)
        self.payloads = self._layout.payloads if self._layout else [field.type for _, field in self._part.variants] if self._part else []

    def active(self, value: Value) -> int:
        """Return its index in `payloads`."""
        if self._layout:
            if not self._layout.is_certain:
                raise UnknownLayout(value.type.name)
            tag = value.read(self._layout.tag_offset, self._layout.tag_size)
            return self._layout.active(int.from_bytes(tag, value.program.byte_order))
        assert self._part is not None
        tags = [number for number, _ in self._part.variants]
        number = value.field(self._part.tag).integer() if self._part.tag else None
        if number not in tags and None not in tags:
            raise Corrupt(f"invalid tag {number}")
        if self._part.tag is None and len(tags) > 1:
            return self._only_possible()
        return tags.index(number if number in tags else None)

    def _only_possible(self) -> int:
        """With no tag, all the variants but one hold a type that has no values, as in Result<T, Infallible>."""
        possible = [index for index, payload in enumerate(self.payloads) if _has_values(payload)]
        if len(possible) != 1:
            raise UnknownLayout(self.payloads[0].name)
        return possible[0]


def _has_values(datatype: Type) -> bool:
    if datatype.variant_part is not None:
        return any(_has_values(field.type) for _, field in datatype.variant_part.variants)
    return datatype.name not in ("!", "core::convert::Infallible") and all(_has_values(field.type) for field in datatype.fields)
