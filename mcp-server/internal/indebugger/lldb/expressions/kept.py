"""`$name = expression`: a copy that later changes to the program leave alone. What a pointer points to is not copied."""
from __future__ import annotations

import math
from typing import TYPE_CHECKING

from .. import state
from ..control import gating
from ..errors import ExpressionError
from ..values.datatypes import ARRAY, FLOAT, NUMBERS, OTHER, POINTER, REFERENCE, Type
from ..values.decoding import view_of
from ..values.memory import Program
from ..values.primitives import integer_type
from ..values.values import Value
from ..values.views import Mapping, Pointer, Record, Sequence, Text, View, Wrapper

if TYPE_CHECKING:
    from ..operations import contract

_MOST_PARTS = 20_000
_MOST_BYTES = 1 << 20
_DEEPEST = 48


def keep(name: str, value: Value) -> Value:
    with value.program.unchanging():
        copy = _Copier().copy(value.pointee() if value.type.kind == REFERENCE else value, 0)
    gating.lift(value.program.process)
    state.of_target(value.program.target).kept[name] = copy
    return copy


def find(program: Program, name: str) -> Value | None:
    value = state.of_target(program.target).kept.get(name)
    if value is None or value.program is program:
        return value
    return Value(program, value.type, None, value.data)  # the person has restarted the program


def portable(value: Value) -> contract.Kept:
    """Describe a number or a pointer, so that the debugger of a restart can make it again."""
    datatype = value.type
    if datatype.kind == POINTER:
        return {"type": datatype.name, "literal": f"(void *){value.integer():#x}"}
    if datatype.kind == FLOAT and datatype.size <= 8 and math.isfinite(value.number()):
        return {"type": datatype.name, "literal": repr(value.number())}
    if datatype.kind in NUMBERS and datatype.kind != FLOAT and datatype.size in (1, 2, 4, 8, 16):
        return {"type": datatype.name, "literal": f"({integer_type(datatype.size, datatype.signed).name}){value.integer()}"}
    return {"type": datatype.name, "literal": ""}


class _Copier:
    def __init__(self) -> None:
        self._parts = self._bytes = 0

    def copy(self, value: Value, depth: int) -> Value:
        self._spend(1, value.type.size if value.type.kind != OTHER and depth == 0 else 0, depth)
        if value.bit_range is not None and value.type.kind in NUMBERS:
            data = value.integer().to_bytes(value.type.size, value.program.byte_order, signed=value.type.signed)
            return Value(value.program, value.type, None, data)
        if _is_self_contained(value.type) and value.bit_range is None:
            self._spend(0, value.type.size if depth else 0, depth)
            return Value(value.program, value.type, None, value.read())
        # Its bytes lead to memory that the program may change or free, so what it means is copied.
        view = self._view(view_of(value), depth + 1)
        datatype = Type(OTHER, value.type.name, 0, language=value.type.language)
        datatype.written, datatype.is_range, datatype.shows_name = value.type.written, value.type.is_range, value.type.shows_name
        datatype.decoder, datatype.original = lambda _: view, value.type.original or value.type
        return Value(value.program, datatype)

    def _spend(self, parts: int, size: int, depth: int) -> None:
        self._parts, self._bytes = self._parts + parts, self._bytes + size
        if self._parts > _MOST_PARTS or self._bytes > _MOST_BYTES or depth > _DEEPEST:
            raise ExpressionError("it is too large to keep; keep a part of it, or its address")

    def _view(self, view: View, depth: int) -> View:
        if isinstance(view, Wrapper):
            return Wrapper(self.copy(view.content, depth))
        if isinstance(view, Text):
            return Text(self.copy(view.whole().units, depth))
        if isinstance(view, Record):
            members = [(name, part if part.problem else self.copy(part, depth)) for name, part in view.members]
            return Record(members, view.label, view.is_tuple, view.variant, view.variants, view.is_raw, view.is_flat)
        if isinstance(view, Sequence):
            view = view.read_rest() if view.read_rest else view
            self._spend(view.length, 0, depth)
            items = [item if item.problem else self.copy(item, depth) for item in view.items(0, view.length)]
            return Sequence(len(items), lambda start, count: items[start:start + count], is_set=view.is_set, is_open=view.is_open,
                            ending=view.ending, link=view.link)
        if isinstance(view, Mapping):
            self._spend(view.length, 0, depth)
            entries = [(self.copy(key, depth), self.copy(item, depth)) for key, item in view.entries(0, view.length)]
            return Mapping(len(entries), lambda start, count: entries[start:start + count])
        if isinstance(view, Pointer):  # with its address shown, as what it points to may change
            return Pointer(view.address, view.pointee, True, view.is_iterator, view.is_contiguous, view.counts)
        return view


def _is_self_contained(datatype: Type, is_member: bool = False) -> bool:
    """Tell whether its own bytes are all that a value means. A member that points elsewhere may be a container's."""
    if datatype.kind == POINTER:
        return not is_member or (datatype.language.has_c_strings and not datatype.language.pointers_may_own)
    if datatype.kind in (REFERENCE, OTHER) or datatype.is_open or datatype.is_polymorphic:
        return False
    if datatype.kind == ARRAY:
        return _is_self_contained(datatype.target, is_member)
    parts = [field for _, field in datatype.variant_part.variants] if datatype.variant_part else datatype.fields
    return all(_is_self_contained(field.type, True) for field in parts)
