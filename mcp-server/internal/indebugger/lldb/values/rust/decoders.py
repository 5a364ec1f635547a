"""Views of Rust's types, from their raw layout: neither rustc nor its formatters are needed."""
from __future__ import annotations

import re
from typing import Callable, Optional

from ...errors import Corrupt, UnknownLayout
from ...sources import RUST_HASH
from .. import basic_views
from ..datatypes import FUNCTION, INT, POINTER, STRUCT, Type, type_of
from ..type_names import base_name
from ..values import Value
from ..views import Decoder, Mapping, Pointer, Record, Sequence, View, Word, Wrapper, checked_length
from . import maps
from .enums import VARIANTS, EnumLayout

_STANDARD = re.compile(r"(?:alloc|core|std)::(?:\w+::)*(\w+)(<.*>)?")
_TEXT_SLICE = re.compile(r"(^&(mut )?|^\*\w+ |<)(str|[\w:]+::(Path|OsStr|CStr))([,>]|$)")
_PRELUDE_ENUMS = ("core::option::Option<", "core::result::Result<")


def decoder_for(datatype: Type) -> Decoder | None:
    if datatype.kind == POINTER:
        return _pointer
    if datatype.kind != STRUCT:
        return None
    names = set(datatype.members)
    if VARIANTS in names:
        return _enum_decoder(datatype)
    if names == {"data_ptr", "length"}:
        return _slice
    if names == {"pointer", "vtable"}:
        return _trait_object
    match = _STANDARD.fullmatch(datatype.name)
    return _DECODERS.get(match[1], _struct) if match else _struct


def _pointer(value: Value) -> View:
    if value.integer() == 0 or value.type.target.kind == FUNCTION:
        return basic_views.pointer(value)
    # LLDB shows references, boxes and raw pointers alike; a variable's declared name tells them apart.
    return basic_views.pointer_view(value.pointee(), shows_address=value.type.written.startswith("*"))


def _struct(value: Value, label: str = "") -> Record:
    fields = value.type.fields
    is_tuple = bool(fields) and all(field.name.startswith("__") and field.name[2:].isdigit() for field in fields)
    members = [(field.name[2:] if is_tuple else field.name, value.field(field))
               for field in fields if not field.type.name.startswith("core::marker::PhantomData<")]
    if not label and (is_tuple or not members) and not value.type.name.startswith("("):
        label = base_name(value.type.name)
    return Record(members, label, is_tuple)


def _enum_decoder(enum: Type) -> Callable[[Value], Record]:
    layout = EnumLayout(enum)
    names = tuple(base_name(payload.name) for payload in layout.payloads)
    prefix = "" if enum.name.startswith(_PRELUDE_ENUMS) else base_name(enum.name) + "::"

    def decode(value: Value) -> Record:
        index = layout.active(int.from_bytes(value.read(layout.tag_offset, layout.tag_size), value.program.byte_order))
        record = _struct(value.part(0, layout.payloads[index]), prefix + names[index])
        record.variant, record.variants = names[index], names
        return record

    return decode


def _innermost(value: Value) -> Value:
    """Unwrap the layers of newtypes around a field; their number changes between Rust versions."""
    while value.type.kind == STRUCT and not value.has("data_ptr"):
        sized = [field for field in value.type.fields if field.type.size]
        if len(sized) != 1:
            raise UnknownLayout(value.type.name)
        value = value.field(sized[0])
    return value


def _slice(value: Value) -> View:
    first, length = value["data_ptr"].pointee(), value["length"].integer()
    if _TEXT_SLICE.search(value.type.name) and (first.type.size <= 1):
        byte = Type(INT, "unsigned char", 1, language=value.type.language)
        return basic_views.text_at(first.part(0, byte), length)
    return basic_views.items_at(first, length)


def _buffer(collection: Value) -> tuple[Value, int | None]:
    """Return the first slot and the capacity of a collection's RawVec."""
    raw, element = collection["buf"], collection.type.argument(0)
    raw = raw["inner"] if raw.has("inner") else raw
    capacity = _innermost(raw["cap"]).integer() if element.size else None
    return collection.at(_innermost(raw["ptr"]).integer(), element), capacity


def _vec(value: Value) -> View:
    first, capacity = _buffer(value)
    return basic_views.items_at(first, value["len"].integer(), capacity)


def _string(value: Value) -> View:
    for _ in range(4):  # PathBuf holds an OsString, which holds a Buf, which holds the Vec
        if value.has("buf") and value.has("len"):
            first, capacity = _buffer(value)
            return basic_views.text_at(first, value["len"].integer(), capacity)
        if not value.type.fields:
            break
        value = value.field(value.type.fields[0])
    raise UnknownLayout(value.type.name)


def _deque(value: Value) -> View:
    (first, capacity), head = _buffer(value), value["head"].integer()
    length = checked_length(value["len"].integer(), first.type.size, capacity)
    return Sequence(length, lambda start, count: [
        first.part((head + index) % (capacity or 1) * first.type.size, first.type)
        for index in range(start, start + count)])


def _reference_counted(value: Value) -> View:
    """Read an Rc, an Arc or a Weak."""
    pointer, program = _innermost(value["ptr"]), value.program
    is_fat = pointer.has("data_ptr")
    box = (pointer["data_ptr"] if is_fat else pointer).pointee()
    if "::Weak<" in value.type.name.partition("<")[0] + "<":
        if box.address == (1 << program.word_size * 8) - 1 or _innermost(box["strong"]).integer() == 0:
            return Word("Weak(dropped)", is_null=True)
        return basic_views.pointer_view(box["value" if box.has("value") else "data"])  # often a way back up: keep its address
    content = box["value" if box.has("value") else "data"]
    if not is_fat:
        return basic_views.pointer_view(content, shows_address=False)
    length = pointer["length"].integer()
    return basic_views.text_at(content, length) if "<str>" in pointer.type.name else basic_views.items_at(content, length)


class _ConcreteTypes(dict[int, Optional[Type]]):
    """The type behind a trait object, by the address of its table."""


def _trait_object(value: Value) -> View:
    """The names of the methods in the table give away the concrete type."""
    program, address, table = value.program, value["pointer"].integer(), value["vtable"].integer()
    types = program.cache(_ConcreteTypes)
    if table not in types:
        drop, size, _, method = (program.word(table + index * program.word_size) for index in range(4))
        match = (re.search(r"drop_in_place<(.*)>$", _symbol_name(value, drop))
                 or re.match(r"<(.*?) as ", _symbol_name(value, method)))
        sbtype = program.target.FindFirstType(match[1]) if match else None
        if sbtype is not None and sbtype.IsValid() and sbtype.GetByteSize() == size:
            types[table] = type_of(program, sbtype, value.type.language)
        else:
            types[table] = None
    concrete = types[table]
    return Pointer(address, value.at(address, concrete), False) if concrete else Pointer(address, None)


def _symbol_name(value: Value, address: int) -> str:
    name = value.program.target.ResolveLoadAddress(address).GetSymbol().GetName() or ""
    for escape, text in (("$LT$", "<"), ("$GT$", ">"), ("$u20$", " "), ("$C$", ","), ("..", "::")):
        name = name.replace(escape, text)
    return re.sub(r"^_(?=<)|" + RUST_HASH, "", name)


def _btree(value: Value) -> Mapping:
    root = value["root"]
    if not root.has(VARIANTS):
        raise UnknownLayout(value.type.name)
    return maps.btree_map(value, _enum_decoder(root.type)(root))


def _holder(path: str) -> Decoder:
    return lambda value: Wrapper(value[path])


def _atomic(value: Value) -> View:
    if value.type.name.endswith(("AtomicBool", "Atomic<bool>")):
        return Word("true" if _innermost(value).integer() else "false")
    return Wrapper(_innermost(value))


def _duration(value: Value) -> View:
    nanoseconds = _innermost(value["nanos"]).integer()
    if nanoseconds >= 10 ** 9:
        raise Corrupt(f"invalid nanoseconds {nanoseconds}")
    return Word(f"{value['secs'].integer()}.{nanoseconds:09}".rstrip("0").rstrip(".") + "s")


_DECODERS: dict[str, Decoder] = {
    "Vec": _vec, "VecDeque": _deque, "BinaryHeap": _holder("data"), "Duration": _duration,
    "HashMap": lambda value: maps.hash_map(value["base.table"]),
    "HashSet": lambda value: maps.keys_of(maps.hash_map(value["base.map.table"])),
    "BTreeMap": _btree, "BTreeSet": lambda value: maps.keys_of(_btree(value["map"])),
    "NonZero": lambda value: Wrapper(_innermost(value)),
    **dict.fromkeys(("String", "OsString", "PathBuf"), _string),
    **dict.fromkeys(("Rc", "Arc", "Weak"), _reference_counted),
    **dict.fromkeys(("Cell", "RefCell", "UnsafeCell", "ManuallyDrop", "Ref", "RefMut"), _holder("value")),
    **dict.fromkeys(("Mutex", "RwLock"), _holder("data")),
    **dict.fromkeys(("NonNull", "Unique"), _holder("pointer")),
    "MutexGuard": _holder("lock"), "MaybeDangling": _holder("__0"),
    **{f"Atomic{kind}": _atomic for kind in ",Bool,I8,I16,I32,I64,Isize,U8,U16,U32,U64,Usize".split(",")},
}
