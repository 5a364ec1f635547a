"""Views of Zig's types."""
from __future__ import annotations

from ...errors import Corrupt, Unreadable
from .. import basic_views
from ..datatypes import ARRAY, INT, POINTER, STRUCT, Type
from ..hash_tables import HIGH_BIT_SET, check_shape, full_slots
from ..values import Value
from ..views import Decoder, Entry, Mapping, Pointer, Record, Text, View, Word, Wrapper, array_view
from .error_names import error_text

_ERROR_TYPE = "anyerror"
_TEXT_SAMPLE = 256


def decoder_for(datatype: Type) -> Decoder | None:
    name, members = datatype.name, set(datatype.members)
    if name == _ERROR_TYPE:
        return _error
    if datatype.kind in (ARRAY, POINTER) and _is_byte(datatype.target):
        return _bytes if datatype.kind == ARRAY else _byte_pointer
    if datatype.kind != STRUCT:
        return None
    if members == {"ptr", "len"} and name.startswith("["):
        return _slice
    if "some" in members and name.startswith("?"):
        return _optional
    if members == {"value", "tag"} and "!" in name:
        return _error_union
    if members == {"payload", "tag"} and datatype.members["payload"].type.name.endswith(":Payload"):
        return _tagged_union
    if name.startswith("array_list.") and "items" in members:
        return lambda value: Wrapper(value["items"])
    if name.startswith("hash_map.HashMap(") and "unmanaged" in members:
        return lambda value: Wrapper(value["unmanaged"])
    if name.startswith("hash_map.HashMapUnmanaged(") and {"metadata", "size"} <= members:
        return _hash_map
    return _tuple if "0" in members else None


def _is_byte(datatype: Type) -> bool:
    return datatype.kind == INT and datatype.size == 1 and not datatype.signed


def _reads_as_text(data: bytes) -> bool:
    """Zig fills undefined memory with 0xAA."""
    return len(data) > 1 and all(byte >= 32 and byte != 0xAA or byte in b"\t\r\n" for byte in data)


def _bytes(value: Value) -> View:
    sample = value.read(0, min(value.type.size, _TEXT_SAMPLE))
    return Text(value) if _reads_as_text(sample) else array_view(value)


def _byte_pointer(value: Value) -> View:
    """Debug information does not tell [*:0]u8 from *u8, so the contents decide."""
    try:
        text = basic_views.c_string(value.pointee())
        if text.is_complete and isinstance(_bytes(text.units), Text):
            return Pointer(value.integer(), text.units)
    except Unreadable:
        pass
    return basic_views.pointer(value)


def _slice(value: Value) -> View:
    first, length = value["ptr"].pointee(), value["len"].integer()
    if first.address == 0:  # an optional slice has the type of a plain one
        return basic_views.null(value.type.language)
    return basic_views.text_at(first, length) if _is_byte(first.type) else basic_views.items_at(first, length)


def _optional(value: Value) -> View:
    if not value["some"].integer():
        return basic_views.null(value.type.language)
    return Wrapper(value["data"]) if value.has("data") else Word("{}")


def _error(value: Value) -> View:
    """Zero is the success of an error union without a payload."""
    return Word(error_text(value.program, value.integer()) if value.integer() else "{}")


def _error_union(value: Value) -> View:
    code = value["tag"].integer()
    return Word(error_text(value.program, code, value.type.name)) if code else Wrapper(value["value"])


def _tagged_union(value: Value) -> View:
    tags, number = value["tag"].type.enumerators, value["tag"].integer()
    name = next((name for name, constant in tags.items() if constant == number), None)
    if name is None:
        raise Corrupt(f"invalid tag {number}")
    if not value["payload"].has(name):
        return Record([], "." + name, variant=name, variants=tuple(tags))
    return Record([(name, value["payload"][name])], variant=name, variants=tuple(tags))


def _tuple(value: Value) -> View:
    return Record(sorted(basic_views.record(value).members, key=lambda member: member[0].zfill(8)), is_tuple=True)


def _hash_map(value: Value) -> View:
    """A header with the arrays of keys and values comes just before the control bytes."""
    program, control, length = value.program, value["metadata"].integer(), value["size"].integer()
    if not control or not length:
        return Mapping(0, lambda start, count: [])
    header_type = value.type.sibling(value.type.name + ".Header")
    header = value.at(control - header_type.size, header_type)
    slots = header["capacity"].integer()
    check_shape(length, slots)
    keys, values = header["keys"].pointee(), header["values"].pointee()

    def entries(start: int, count: int) -> list[Entry]:
        return [(keys.part(slot * keys.type.size, keys.type), values.part(slot * values.type.size, values.type))
                for slot in full_slots(program, control, slots, HIGH_BIT_SET, start, count)]

    return Mapping(length, entries)
