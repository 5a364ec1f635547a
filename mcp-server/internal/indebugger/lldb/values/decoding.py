"""Chooses how each type is read."""
from __future__ import annotations

from ..errors import ExpressionError, UnknownLayout
from . import basic_views
from .values import Value
from .views import Pointer, Record, Sequence, View, Wrapper

_LONGEST_CHAIN = 32


def view_of(value: Value) -> View:
    if value.problem:
        raise ExpressionError(value.problem)
    datatype = value.type
    if datatype.decoder is None:
        datatype.decoder = datatype.language.decoder_for(datatype) or basic_views.decoder_for(datatype)
    try:
        return datatype.decoder(value)
    except UnknownLayout:
        # Not left to LLDB's formatters: on a libstdc++ type that lacks a member, they crash.
        view = basic_views.decoder_for(datatype)(value)
        if isinstance(view, Record):
            view.is_raw = True
        return view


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
    return value, view.read_rest() if isinstance(view, Sequence) and view.read_rest else view
