"""The standard types whose contents a gate can reach: contiguous sequences, strings and owning pointers."""
from __future__ import annotations

import re
from typing import NamedTuple

from ...machine import terms
from ...machine.terms import Term
from ...values.c_family import library
from ...values.datatypes import BOOL, INT, POINTER, STRUCT, Type
from ...values.primitives import CHARACTER
from . import operands
from .operands import Operand, Undecidable, at_path, number

_RUST_SLICE = re.compile(r"(?:&(?:mut )?|alloc::boxed::Box<)(?:\[|(str)\b(?!:))")
_RUST_COUNTED = ("alloc::rc::Rc<", "alloc::sync::Arc<")
# The members that have the start, and the length or the end.
_CPP_COUNTED = (("_M_dataplus._M_p", "_M_string_length"), ("_M_str", "_M_len"), ("_M_ptr", "_M_extent._M_extent_value"), ("__data_", "__size_"))
_CPP_BOUNDED = (("_M_impl._M_start", "_M_impl._M_finish"), ("__begin_", "__end_"))


class Extent(NamedTuple):
    start: Term
    length: Term
    element: Type
    is_text: bool


def extent_of(holder: Operand) -> Extent | None:
    datatype, name = holder.type, holder.type.name
    if datatype.kind != STRUCT:
        return None
    if (rust := _RUST_SLICE.match(name)) and set(datatype.members) == {"data_ptr", "length"}:
        return _counted(at_path(holder, "data_ptr"), at_path(holder, "length"), is_text=bool(rust[1]))
    if name == "alloc::string::String":
        return _rust_vector(at_path(holder, "vec"))._replace(is_text=True)
    if name.startswith("alloc::vec::Vec<"):
        return _rust_vector(holder)
    if name.startswith("[") and set(datatype.members) == {"ptr", "len"}:
        element = datatype.members["ptr"].type.target
        extent = _counted(at_path(holder, "ptr"), at_path(holder, "len"), element.kind == INT and element.bits == 8 and not element.signed)
        # An optional one has the same type, and is null if its pointer is.
        return extent._replace(length=terms.choice(extent.start, extent.length, terms.GIVE_UP))
    return _cpp_extent(holder, library.parse(name))


def _counted(start: Operand, length: Operand, is_text: bool) -> Extent:
    if start.type.kind != POINTER:
        raise Undecidable
    return Extent(number(start), number(length), start.type.target, is_text)


def _rust_vector(holder: Operand) -> Extent:
    buffer = at_path(holder, "buf")
    start = _innermost(at_path(buffer, "inner.ptr" if "inner" in buffer.type.members else "ptr"))
    return Extent(number(start), number(at_path(holder, "len")), holder.type.argument(0), is_text=False)


def _innermost(holder: Operand) -> Operand:
    while holder.type.kind == STRUCT:
        sized = [field for field in holder.type.fields if field.type.size]
        if len(sized) != 1:
            raise Undecidable
        holder = operands.field(holder, sized[0])
    return holder


def _has(datatype: Type, path: str) -> bool:
    name, _, rest = path.partition(".")
    return name in datatype.members and (not rest or _has(datatype.members[name].type, rest))


def _cpp_extent(holder: Operand, name: library.Name) -> Extent | None:
    is_text = name.base in ("basic_string", "basic_string_view")
    if not (is_text or name.base in ("vector", "span")) or "__debug" in name.namespace:
        return None
    if not holder.type.fields and name.base == "basic_string" and name.namespace == "std::__cxx11::" and name.arguments[:1] == ("char",):
        return _undescribed_string(holder)
    if _has(holder.type, "__rep_.__l.__is_long_"):
        return _short_or_long(at_path(holder, "__rep_.__s"), at_path(holder, "__rep_.__l"))
    for start, length in _CPP_COUNTED:
        if _has(holder.type, start) and _has(holder.type, length):
            return _counted(at_path(holder, start), at_path(holder, length), is_text)
    for start, end in _CPP_BOUNDED:
        if _has(holder.type, end) and holder.type.argument(0).kind != BOOL:
            extent = _counted(at_path(holder, start), at_path(holder, end), is_text)
            size = terms.apply("unsigned subtract", extent.length, extent.start)
            return extent._replace(length=terms.apply("unsigned divide", size, terms.constant(extent.element.size)))
    return None


def _undescribed_string(holder: Operand) -> Extent:
    """Clang only declares libstdc++'s. Its ABI puts the start first, then the length."""
    start, length = (terms.load(operands.part(holder, offset, CHARACTER).term, 8) for offset in (0, 8))
    return Extent(start, length, CHARACTER, is_text=True)


def _short_or_long(short: Operand, long: Operand) -> Extent:
    is_long, extent = number(at_path(long, "__is_long_")), _counted(at_path(long, "__data_"), at_path(long, "__size_"), is_text=True)
    return extent._replace(start=terms.choice(is_long, extent.start, at_path(short, "__data_").term),
                           length=terms.choice(is_long, extent.length, number(at_path(short, "__size_"))))


def owned_by(holder: Operand) -> Operand | None:
    """Return what a smart pointer points to."""
    if holder.type.name.startswith(_RUST_COUNTED):
        box = operands.pointee(_innermost(at_path(holder, "ptr")))
        return at_path(box, "value" if "value" in box.type.members else "data")
    kind = library.parse(holder.type.name).base
    if kind == "shared_ptr":
        return operands.pointee(at_path(holder, "_M_ptr" if "_M_ptr" in holder.type.members else "__ptr_"))
    if kind == "unique_ptr" and holder.type.size == 8 and (pointer := _first_pointer(holder)):
        return operands.pointee(pointer)
    return None


def _first_pointer(holder: Operand) -> Operand | None:
    if holder.type.kind == POINTER:
        return holder
    return next(filter(None, (_first_pointer(operands.field(holder, field)) for field in holder.type.fields)), None)
