"""Views of Rust's types, from their raw layout: neither rustc nor its formatters are needed."""
from __future__ import annotations

import re
from typing import Callable

from ...errors import Corrupt, UnknownLayout
from .. import basic_views
from ..datatypes import ARRAY, FUNCTION, POINTER, STRUCT, Type
from ..decoding import view_of
from ..type_names import base_name
from ..values import Value
from ..views import Decoder, Mapping, Record, Sequence, Text, View, Word, Wrapper, checked_length, keys_of, storage_of
from . import io_errors, maps, pdb_types, unsized
from .enums import Variants, is_enum

_STANDARD = re.compile(r"(?:alloc|core|std)::(?!sys::)(?:\w+::)*(\w+)(<.*>)?")
_PRELUDE_ENUMS = ("core::option::Option<", "core::result::Result<")


def decoder_for(datatype: Type) -> Decoder | None:
    if datatype.kind == POINTER:
        return _pointer
    if datatype.kind != STRUCT:
        return None
    if by_pdb := pdb_types.decoder_for(datatype):
        return by_pdb
    if is_enum(datatype):
        return _enum_decoder(datatype)
    if unsized.is_wide(datatype):
        return _pointer
    if not datatype.is_complete:
        return None
    by_path = _DECODERS_BY_PATH.get(datatype.name.partition("<")[0])
    if by_path:
        return by_path
    match = _STANDARD.fullmatch(datatype.name)
    return _DECODERS.get(match[1], _struct) if match else _struct


def _pointer(value: Value) -> View:
    if unsized.address_in(value) == 0:
        return basic_views.null(value.type.language)
    if value.type.kind == POINTER and value.type.target.kind == FUNCTION:
        return basic_views.pointer(value)
    pointee = unsized.pointee(value)
    if value.type.kind == STRUCT and not value.has("vtable") and pointee.type.kind == ARRAY:
        return view_of(pointee)
    return basic_views.pointer_view(pointee, shows_address=value.type.written.startswith("*"))


def _struct(value: Value, label: str = "") -> Record:
    fields = value.type.fields
    is_tuple = bool(fields) and all(field.name.startswith("__") and field.name[2:].isdigit() for field in fields)
    members = [(field.name[2:] if is_tuple else field.name, value.field(field))
               for field in fields if not field.type.name.startswith("core::marker::PhantomData<")]
    if not label and (is_tuple or not members) and not value.type.name.startswith("("):
        label = base_name(value.type.name)
    return Record(members, label, is_tuple)


def _enum_decoder(enum: Type) -> Callable[[Value], Record]:
    layout = Variants(enum)
    names = tuple(base_name(payload.name) for payload in layout.payloads)
    prefix = "" if enum.name.startswith(_PRELUDE_ENUMS) else base_name(enum.name) + "::"

    def decode(value: Value) -> Record:
        index = layout.active(value)
        record = _struct(value.part(0, layout.payloads[index]), prefix + names[index])
        record.variant, record.variants = names[index], names
        return record

    return decode


def _innermost(value: Value) -> Value:
    """Unwrap the layers of newtypes around a field; their number changes between Rust versions."""
    while value.type.kind == STRUCT and not unsized.is_wide(value.type):
        sized = [field for field in value.type.fields if field.type.size]
        if len(sized) != 1:
            raise UnknownLayout(value.type.name)
        value = value.field(sized[0])
    return value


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
    pointer, is_weak = _innermost(value["ptr"]), base_name(value.type.name) == "Weak"
    if is_weak and unsized.address_in(pointer) == (1 << value.program.word_size * 8) - 1:
        return Word("Weak(empty)", is_null=True)
    box = unsized.pointee(pointer)
    strong, weak = (_innermost(box[name]).integer() for name in ("strong", "weak"))
    if is_weak and not strong:
        return Word("Weak(dropped)", is_null=True)
    # A weak one is often a way back up, so it keeps its address.
    view = basic_views.pointer_view(box["value" if box.has("value") else "data"], shows_address=is_weak)
    view.counts = strong, weak - 1  # the strong ones share one weak count
    return view


def _borrowed(value: Value, name: str = "value") -> View:
    return basic_views.pointer_view(unsized.pointee(_innermost(value[name])), shows_address=False)


def _linked_list(value: Value) -> View:
    length = checked_length(value["len"].integer(), 16)

    def follow(link: Value) -> Value:
        view = view_of(link)
        if not isinstance(view, Record) or not view.members:
            raise Corrupt("fewer items than its length")
        return _innermost(view.members[0][1]).pointee()

    def items(start: int, count: int) -> list[Value]:
        nodes, link = [], value["head"]
        for _ in range(start + count):
            nodes.append(follow(link))
            link = nodes[-1]["next"]
        return [node["element"] for node in nodes[start:]]

    return Sequence(length, items)


def _c_string(value: Value) -> View:
    units = unsized.pointee(value["inner"])
    return basic_views.text_at(units.part(0, units.type.target), units.type.length - 1)


def _btree(value: Value) -> Mapping:
    root = value["root"]
    if not is_enum(root.type):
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


def _remaining(end_name: str) -> Decoder:
    """Read an iterator over a slice or a Vec as the items that it has yet to yield."""
    def decode(value: Value) -> View:
        start, end = _innermost(value["ptr"]).integer(), _innermost(value[end_name]).integer()
        element = value.type.argument(0)
        if not element.size:
            raise UnknownLayout(value.type.name)
        return basic_views.items_at(value.at(start, element), (end - start) // element.size)

    return decode


def _characters(value: Value) -> View:
    units = storage_of(view_of(value["iter"]))
    if units is None:
        raise UnknownLayout(value.type.name)
    return Text(units)


def _once_lock(value: Value) -> View:
    """The number that means "set" has changed between Rust versions, so the state is shown and the content is not called one."""
    return Record([("state", _innermost(value["once"])), ("value", value["value"])])


def _maybe_uninit(value: Value) -> View:
    return Record([("0", value["value"])], "MaybeUninit", is_tuple=True)


# Those whose last name is not their own.
_DECODERS_BY_PATH: dict[str, Decoder] = {
    "std::io::error::Error": io_errors.view, "core::str::iter::Chars": _characters, "alloc::vec::into_iter::IntoIter": _remaining("end"),
    **dict.fromkeys(("core::slice::iter::Iter", "core::slice::iter::IterMut"), _remaining("end_or_len")),
}
_DECODERS: dict[str, Decoder] = {
    "Vec": _vec, "VecDeque": _deque, "BinaryHeap": _holder("data"), "Duration": _duration,
    "HashMap": lambda value: maps.hash_map(value["base.table"]),
    "HashSet": lambda value: keys_of(maps.hash_map(value["base.map.table"])),
    "BTreeMap": _btree, "BTreeSet": lambda value: keys_of(_btree(value["map"])),
    "LinkedList": _linked_list, "CString": _c_string, "NonZero": lambda value: Wrapper(_innermost(value)),
    **dict.fromkeys(("String", "OsString", "PathBuf"), _string),
    **dict.fromkeys(("Rc", "Arc", "Weak"), _reference_counted),
    **dict.fromkeys(("Cell", "RefCell", "UnsafeCell", "ManuallyDrop"), _holder("value")),
    **dict.fromkeys(("Ref", "RefMut"), _borrowed),
    **dict.fromkeys(("Mutex", "RwLock"), _holder("data")),
    **dict.fromkeys(("NonNull", "Unique"), _holder("pointer")),
    **dict.fromkeys(("MutexGuard", "RwLockWriteGuard"), _holder("lock")),
    "RwLockReadGuard": lambda value: _borrowed(value, "data"), "OnceCell": _holder("inner"), "OnceLock": _once_lock,
    "Pin": lambda value: Wrapper(value.field(value.type.fields[0])), "MaybeUninit": _maybe_uninit, "MaybeDangling": _holder("__0"),
    **{f"Atomic{kind}": _atomic for kind in ",Ptr,Bool,I8,I16,I32,I64,Isize,U8,U16,U32,U64,Usize".split(",")},
}
