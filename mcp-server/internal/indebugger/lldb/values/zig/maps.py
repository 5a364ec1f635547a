"""Views of Zig's hash maps, and of the MultiArrayList that holds the entries of an ArrayHashMap."""
from __future__ import annotations

from ...errors import Corrupt, UnknownLayout
from ..datatypes import Type
from ..hash_tables import HIGH_BIT_SET, check_shape, full_slots
from ..values import Value
from ..views import Entry, Mapping, View, checked_length, keys_of
from . import type_names


def _key_and_value(generic: Type) -> list[Type]:
    return [type_names.named(text, generic) for text in type_names.arguments(generic)[:2]]


def _map_or_set(mapping: Mapping, value_type: Type) -> View:
    return mapping if value_type.name != "void" else keys_of(mapping)


def hash_map(value: Value) -> View:
    """A header with the arrays of values and keys, and the capacity, comes just before the control bytes."""
    program, control, length = value.program, value["metadata"].integer(), value["size"].integer()
    if not length:
        return Mapping(0, lambda start, count: [])
    if not control:
        raise Corrupt(f"invalid length {length}")
    header_type = value.type.sibling(value.type.name + ".Header")
    header = value.at(control - header_type.size, header_type)
    slots = header["capacity"].integer()
    check_shape(length, slots)
    keys, values = header["keys"].pointee(), header["values"].pointee()

    def stored(slot: int) -> Value:
        item = values.part(slot * values.type.size, values.type)
        if not item.type.size:
            item.problem = "it has no bits, and the debug information does not describe it"
        return item

    def entries(start: int, count: int) -> list[Entry]:
        return [(keys.part(slot * keys.type.size, keys.type), stored(slot))
                for slot in full_slots(program, control, slots, HIGH_BIT_SET, start, count)]

    return _map_or_set(Mapping(length, entries), values.type)


def array_hash_map(value: Value) -> View:
    """One block holds an array for each of the hash, the key and the value: the most aligned first, and else in that order."""
    stored, arguments = value["entries"], type_names.arguments(value.type)
    if len(arguments) != 4 or arguments[3] not in ("true", "false"):
        raise UnknownLayout(value.type.name)
    capacity = stored["capacity"].integer()
    length = checked_length(stored["len"].integer(), 1, capacity)
    columns = [type_names.named("u32" if arguments[3] == "true" else "void", value.type), *_key_and_value(value.type)]
    starts, address = {}, stored["bytes"].integer()
    for index in sorted(range(len(columns)), key=lambda index: -columns[index].alignment):
        starts[index] = address
        address += capacity * columns[index].size

    def cell(column: int, row: int) -> Value:
        return value.at(starts[column] + row * columns[column].size, columns[column])

    return _map_or_set(Mapping(length, lambda start, count: [(cell(1, row), cell(2, row)) for row in range(start, start + count)]),
                       columns[2])
