"""Views of Zig's types."""
from __future__ import annotations

from ...errors import Corrupt, Unreadable
from .. import basic_views
from ..datatypes import ARRAY, BOOL, ENUM, INT, POINTER, STRUCT, VOID, Field, Type
from ..values import Value
from ..views import Decoder, Pointer, Record, Sequence, Text, View, Word, Wrapper, array_view
from . import maps, refining
from .error_names import error_text

_ERROR_TYPE = "anyerror"
_TEXT_SAMPLE = 256
_UNDEFINED = Word("undefined")


def decoder_for(datatype: Type) -> Decoder | None:
    name, members = datatype.name, set(datatype.members)
    if name == _ERROR_TYPE:
        return _error
    if datatype.kind == ENUM and datatype.bits < datatype.size * 8:
        return _narrow_enum
    if datatype.kind == BOOL and name.startswith("?"):  # its payload has no size
        return lambda value: Word("{}") if value.integer() else basic_views.null(value.type.language)
    if datatype.kind == POINTER and datatype.target.name == "anyopaque":
        return _opaque_pointer
    if datatype.is_vector and datatype.kind != ARRAY:
        return _bit_vector
    if datatype.kind in (ARRAY, POINTER) and not datatype.is_vector and _is_byte(datatype.target):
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
    if name.startswith(("hash_map.", "array_hash_map.")) and name.endswith(")"):
        if "unmanaged" in members:
            return lambda value: Wrapper(value["unmanaged"])
        return maps.hash_map if "metadata" in members else maps.array_hash_map if "entries" in members else None
    if name in ("buf_map.BufMap", "buf_set.BufSet"):
        return lambda value: Wrapper(value["hash_map"])
    return _tuple if "0" in members else None


def _is_byte(datatype: Type) -> bool:
    return datatype.kind == INT and datatype.bits == 8 and not datatype.signed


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


def _is_undefined(tag: Value) -> bool:
    """The bits of the filling that a narrow tag does not use give it away."""
    return tag.bit_range is None and tag.type.bits < tag.type.size * 8 and tag.read() == b"\xaa" * tag.type.size


def _narrow_enum(value: Value) -> View:
    return _UNDEFINED if _is_undefined(value) else basic_views.decoder_for(value.type)(value)


def _opaque_pointer(value: Value) -> View:
    """A pointer to a function is described so too."""
    address = value.integer()
    if not address:
        return basic_views.null(value.type.language)
    is_code = value.program.target.ResolveLoadAddress(address).GetFunction().IsValid()
    return Word(basic_views.function_name(value.program, address)) if is_code else Pointer(address, None)


def _bit_vector(value: Value) -> View:
    element = value.type.target
    bits = 1 if element.kind == BOOL else element.bits
    return Sequence(value.type.length, lambda start, count: [
        value.field(Field("", element, index * bits, bits)) for index in range(start, start + count)])


def unknown_packed(value: Value) -> View:
    return Word(f"{value.integer():#x} <packed: its fields are not in the debug information>")


def _slice(value: Value) -> View:
    first, length = value["ptr"].pointee(), value["len"].integer()
    if first.address == 0:  # an optional slice has the type of a plain one
        return basic_views.null(value.type.language)
    if first.type.kind == VOID and not value.type.name.endswith("]void"):
        first.type = refining.unknown(first.type, "it has no bits, and the debug information does not describe it")
    elif not first.type.has_known_size:
        first.type = refining.unknown_row(first.type)
    return basic_views.text_at(first, length) if _is_byte(first.type) else basic_views.items_at(first, length)


def _optional(value: Value) -> View:
    if value["some"].integer() & 0xFF == 0xAA:
        return _UNDEFINED
    if not value["some"].integer():
        return basic_views.null(value.type.language)
    if not value.has("data"):
        return Word("{}")
    content = value["data"]
    if content.type.name.startswith("?") or (content.type.kind == POINTER and not content.integer()):
        content.type = content.type.showing_name  # or a full one that holds a null would read as null
    return Wrapper(content)


def _error(value: Value) -> View:
    """`?anyerror` and `!void` are described as this type too, so zero is either null or success."""
    return Word(error_text(value.program, value.integer())) if value.integer() else Word("no error", is_null=True)


def _error_union(value: Value) -> View:
    code = value["tag"].integer()
    return Word(error_text(value.program, code, value.type.name)) if code else Wrapper(value["value"])


def _tagged_union(value: Value) -> View:
    if _is_undefined(value["tag"]):
        return _UNDEFINED
    tags, number = value["tag"].type.enumerators, value["tag"].integer()
    name = next((name for name, constant in tags.items() if constant == number), None)
    if name is None:
        raise Corrupt(f"invalid tag {number}")
    if not value["payload"].has(name):
        return Record([], "." + name, variant=name, variants=tuple(tags))
    return Record([(name, value["payload"][name])], variant=name, variants=tuple(tags))


def _tuple(value: Value) -> View:
    return Record(sorted(basic_views.record(value).members, key=lambda member: member[0].zfill(8)), is_tuple=True)
