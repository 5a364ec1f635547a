"""Rust's types as LLDB reads them from a PDB file, where rustc describes them as C++ ones."""
from __future__ import annotations

import re

from ...errors import ExpressionError, UnknownLayout
from ..datatypes import STRUCT, Type
from ..decoding import view_of
from ..values import Value
from ..views import Decoder, View
from . import unsized

# LLDB 20 gives this in place of each type's name.
_HASH = re.compile(r"[0-9a-f]{28,32}")
_WIDE_POINTER = re.compile(r"(?:(?:ref|ref_mut|ptr_const|ptr_mut)\$|alloc::boxed::Box)<(str|slice2)\$")


def decoder_for(datatype: Type) -> Decoder | None:
    is_hashed = bool(_HASH.fullmatch(datatype.name))
    if datatype.name.startswith("enum2$<") or (is_hashed and "variant0" in datatype.members):
        return _enum
    if _WIDE_POINTER.match(datatype.name):
        return _slice
    if is_hashed and set(datatype.members) == {"data_ptr", "length"} and datatype.members["data_ptr"].type.target.kind != STRUCT:
        return _slice
    return _nameless if is_hashed else None


def _enum(_value: Value) -> View:
    """It is a union, whose fields would show every variant as if it held."""
    raise ExpressionError("its variant is not read from a PDB file: build for a windows-gnu target")


def _slice(value: Value) -> View:
    pointer, length = (value.field(value.type.members[name]) for name in ("data_ptr", "length"))
    is_text = "<str$" in value.type.name[:len("alloc::boxed::Box<str$")]
    return view_of(value.at(pointer.integer(), unsized.slice_of(pointer.type.target, length.integer(), is_text)))


def _nameless(value: Value) -> View:
    """It may be a container, whose raw fields are not its content."""
    raise UnknownLayout(value.type.name)
