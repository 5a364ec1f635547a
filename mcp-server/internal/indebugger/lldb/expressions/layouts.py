"""`layout(T)`: a type's size, and where each of its members lies."""
from __future__ import annotations

from collections.abc import Iterator

from ..errors import ExpressionError
from ..values.datatypes import OTHER, REFERENCE, Field, Type
from ..values.memory import Program
from ..values.type_names import short_name
from ..values.values import Value
from ..values.views import Record, View, Word


def layout(program: Program, datatype: Type) -> Value:
    datatype = datatype.target if datatype.kind == REFERENCE else datatype
    if not datatype.is_complete:
        raise ExpressionError(f"{short_name(datatype)} is an incomplete type: the debug information only declares it")
    alignment = datatype.alignment if datatype.is_alignment_known else "unknown before LLDB 19"
    return _described(program, datatype, f"{short_name(datatype)} (size {datatype.size}, align {alignment})", 0, 0)


def _made(program: Program, name: str, view: View) -> Value:
    datatype = Type(OTHER, name, 0)
    datatype.decoder = lambda _: view
    return Value(program, datatype)


def _described(program: Program, datatype: Type, label: str, start: int, depth: int) -> Value:
    """Bases, variants and anonymous members are spelt out, as their members are the type's own."""
    members = list(_members(program, datatype, start, depth))
    return _made(program, "layout", Record(members, label, is_flat=True) if members else Word(label))


def _members(program: Program, datatype: Type, start: int, depth: int) -> Iterator[tuple[str, Value]]:
    def word(text: str) -> Value:
        return _made(program, "layout", Word(text))

    if datatype.variant_part is not None:
        tag, variants = datatype.variant_part
        if tag is not None:
            yield "(tag)", word(_place(tag, start))
        for number, variant in variants:
            label = "" if tag is None else "any other tag" if number is None else f"tag {number}"
            yield variant.name, _described(program, variant.type, label, start + variant.bit_offset, depth + 1)
        return
    end, has_virtual_base = 0, any(field.virtual_bases for field in datatype.members.values())
    for field in sorted(datatype.fields, key=lambda field: (bool(field.virtual_bases), field.bit_offset)):
        if field.virtual_bases:
            yield "(virtual base)", word(f"{short_name(field.type)}, placed by the whole object's class")
            continue
        if not depth and field.offset > end:
            yield "(padding)", word(f"{field.offset - end} bytes at {end}")
        if field.is_base or not field.name:
            yield "(base)" if field.is_base else "(unnamed)", _described(
                program, field.type, _place(field, start), start + field.bit_offset, depth + 1)
        else:
            yield "(vtable)" if field.name.startswith("_vptr") else field.name, word(_place(field, start))
        end = max(end, (field.bit_offset + field.bit_size + 7) // 8 if field.bit_size else field.offset + field.type.size)
    if not depth and 0 < end < datatype.size and not has_virtual_base:
        yield "(padding)", word(f"{datatype.size - end} bytes at {end}")


def _place(field: Field, start: int) -> str:
    offset, bit = divmod(start + field.bit_offset, 8)
    name = "pointer" if field.name.startswith("_vptr") else short_name(field.type)
    return f"{name}:{field.bit_size} at {offset} bit {bit}" if field.bit_size else f"{name} at {offset}"
