"""Chooses how each type is read."""
from __future__ import annotations

from typing import Callable

from . import c_values, cpp_values, lldb_formatters, rust_values, zig_values
from .datatypes import ARRAY, NUMBERS, POINTER, REFERENCE, STRUCT, Type
from ..errors import ExpressionError, UnknownLayout
from ..sources import RUST, ZIG
from .values import Value
from .views import Pointer, Sequence, View, Wrapper

_LONGEST_CHAIN = 32
_LIBRARIES = {RUST: rust_values.decoder_for, ZIG: zig_values.decoder_for}


def view_of(value: Value) -> View:
    if value.problem:
        raise ExpressionError(value.problem)
    datatype = value.type
    if datatype.decoder is None:
        library = _LIBRARIES.get(datatype.language, cpp_values.decoder_for)
        datatype.decoder = library(datatype) or _plain_decoder(datatype)
    try:
        return datatype.decoder(value)
    except UnknownLayout:
        # Not left to LLDB's formatters: on a libstdc++ type that lacks a member, they crash.
        return c_values.record(value) if datatype.kind == STRUCT else _plain_decoder(datatype)(value)


def content_of(value: Value, through_pointers: bool = False, view: View | None = None) -> tuple[Value, View]:
    """Look through wrappers, and through the pointers that read as what they point to. Pass the value's view if it is at hand."""
    view = view or view_of(value)
    for _ in range(_LONGEST_CHAIN):
        if isinstance(view, Wrapper):
            value = view.content
        elif isinstance(view, Pointer) and view.pointee is not None and (through_pointers or not view.shows_address):
            value = view.pointee
        else:
            break
        view = view_of(value)
    return value, view.read_on() if isinstance(view, Sequence) and view.read_on else view


def _plain_decoder(datatype: Type) -> Callable[[Value], View]:
    if datatype.kind in NUMBERS:
        return c_values.scalar
    if datatype.kind == STRUCT:
        return c_values.record if datatype.language in _LIBRARIES else lldb_formatters.formatted_or_record
    return {POINTER: c_values.pointer, REFERENCE: _reference, ARRAY: c_values.array}.get(datatype.kind, c_values.other)


def _reference(value: Value) -> View:
    return Wrapper(c_values.most_derived(value.pointee()))
