"""A value as one line of text, within a depth and a width."""
from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator
from typing import Callable

from ..errors import Corrupt, ExpressionError, Unreadable
from . import integers
from .datatypes import ARRAY, NUMBERS, POINTER
from .decoding import view_of
from .escaping import decode, quote
from .type_names import short_name
from .values import OPTIMIZED_OUT, Value
from .views import Entry, Mapping, Pointer, Record, Sequence, Text, View, Word, Wrapper, array_view, storage_of

DEFAULT_DEPTH, DEFAULT_WIDTH = 2, 120
_BULK_BYTES = 64 * 1024  # the most that is read of one array, to find repeats or for a digest
_SHORTEST_RUN = 8  # equal items that are shown as one
_SHORTEST_TEXT = 16
_MOST_DIGESTED = 16
_DEEPEST_NESTING = 48
_BATCH = 16
_WIDE_RECORD = 16  # members
_CYCLE = "<cycle>"
_C_LIBRARY_HANDLES = {"FILE", "_IO_FILE", "__sFILE"}  # their fields mean nothing to the user


class Rendering:
    """The text of a value, and what that text leaves out."""

    def __init__(self, value: Value, depth: int = DEFAULT_DEPTH, width: int = DEFAULT_WIDTH, base: str = "") -> None:
        """Raises ExpressionError if the value itself, rather than a part of it, cannot be read."""
        self._omitted: list[tuple[Value, View]] = []
        self._enclosing = [_identity(value)]
        self._unions = 0  # how many of those are unions
        self._base, self._link = base, ""
        self._pointer_levels = max(1, depth // 2)
        self.view = view_of(value)
        if base and isinstance(self.view, Text) and value.type.kind != POINTER:  # the bytes of a buffer are what was asked for
            self.view = array_view(value if value.type.kind == ARRAY and not value.type.is_open else self.view.units)
        self.text = self._render(value, self.view, depth, width)

    @property
    def is_partial(self) -> bool:
        return bool(self._omitted)

    def digest(self) -> str:
        """Return a checksum that also covers what the text leaves out, so that a change there can be noticed."""
        checksum = zlib.crc32(self.text.encode())
        for value, view in self._omitted[-_MOST_DIGESTED:]:
            for holder in (value, view.pointee if isinstance(view, Pointer) else storage_of(view)):
                try:
                    if holder is not None:
                        checksum = zlib.crc32(holder.read(0, min(holder.type.size, _BULK_BYTES)), checksum)
                except ExpressionError:
                    pass
        return f"{checksum:08x}"

    def _part(self, value: Value, depth: int, width: int) -> str:
        if self._encloses(value):
            return _CYCLE
        self._enclosing.append(_identity(value))
        try:
            view = view_of(value)
            if len(self._enclosing) > _DEEPEST_NESTING:
                self._omitted.append((value, view))
                return "…"
            return self._render(value, view, depth, width)
        except ExpressionError as error:
            # A member that is not in use holds another's bytes, which is no damage.
            return "<invalid as this member of a union>" if self._unions and isinstance(error, Corrupt) else problem_text(error)
        finally:
            self._enclosing.pop()

    def _encloses(self, value: Value) -> bool:
        """Tell whether a value is one of those that we are in the middle of."""
        return value.address is not None and (value.address, value.type.name) in self._enclosing

    def _render(self, value: Value, view: View, depth: int, width: int) -> str:
        if not value.type.shows_name or (isinstance(view, Record) and view.label):
            return self._unnamed(value, view, depth, width)
        name = short_name(value.type)
        text = self._unnamed(value, view, depth, width - len(name))
        return f"{name} {text}" if isinstance(view, Record) and not view.is_tuple else f"({name}) {text}"

    def _unnamed(self, value: Value, view: View, depth: int, width: int) -> str:
        if isinstance(view, Word):
            return integers.text(value, view.text, self._base) if view.is_integer else view.text
        if isinstance(view, Wrapper):
            return self._part(view.content, depth, width)
        if isinstance(view, Text):
            return self._text(value, view, width)
        if isinstance(view, Pointer):
            return self._pointer(value, view, depth, width) + _counts_text(view)
        if isinstance(view, Record):
            return ("<layout not recognised> " if view.is_raw else "") + self._record(value, view, depth, width)
        return self._container(value, view, depth, width)

    def _text(self, value: Value, view: Text, width: int) -> str:
        width = max(width, _SHORTEST_TEXT)
        unit, shown = view.units.type.target.size, min(view.length, width + 4)
        data = view.units.read(0, shown * unit)
        literal, is_whole = quote(decode(data, unit, value.program.byte_order, shown == view.length), width)
        if is_whole and shown == view.length and view.is_complete:
            return literal
        self._omitted.append((value, view))
        return f"len {view.length}{'' if view.is_complete else '+'} {literal}…"

    def _pointer(self, value: Value, view: Pointer, depth: int, width: int) -> str:
        address = hex(view.address)
        if view.pointee is None:
            return address
        if view.pointee.type.size and not value.program.is_readable(view.address):
            return f"{address} <unreadable>"
        if not view.shows_address:
            return self._part(view.pointee, depth, width)
        if self._encloses(view.pointee):
            return f"{address} {_CYCLE}"
        if self._pointer_levels <= 0 or depth <= 0 or view.pointee.type.name in _C_LIBRARY_HANDLES:
            self._omitted.append((value, view))
            return address
        self._pointer_levels -= 1
        text = self._part(view.pointee, depth, width - len(address))
        self._pointer_levels += 1
        return f"{address} {text}" if text[:1] in "{[(<" else f"{address} -> {text}"

    def _record(self, value: Value, view: Record, depth: int, width: int) -> str:
        if not view.members and view.label:
            return view.label
        opening, closing = ("(", ")") if view.is_tuple else ("{", "}")
        prefix = view.label + (" " if view.label and not view.is_tuple else "") + opening
        # Some(x) is no level of nesting to a reader.
        inner_depth = depth if view.is_tuple and view.label and len(view.members) == 1 else depth - 1
        link, self._link = self._link, ""
        members = [member for member in view.members if member[0] != link] if link else view.members
        if view.is_flat:
            inner_depth = depth
        elif len(members) > _WIDE_RECORD:  # its first fields would leave no room for the rest
            inner_depth = min(inner_depth, 0)
        elif value.type.name.startswith("pthread_"):
            inner_depth = -1  # private to the C library
        pieces: list[str] = []
        room = width - len(prefix)
        for index, (name, member) in enumerate(members if inner_depth >= 0 and width > 0 else ()):
            if room <= 0 and pieces:
                break
            # One long member must not crowd out those after it.
            share = room if index == len(members) - 1 else room * 2 // 3
            self._unions += value.type.is_union
            text = self._part(member, inner_depth, share)
            self._unions -= value.type.is_union
            pieces.append(text if view.is_tuple else f"{name} = {text}")
            room -= len(pieces[-1]) + 2
        if len(pieces) < len(members):
            self._omitted.append((value, view))
            pieces.append("…")
        return prefix + ", ".join(pieces) + closing

    def _container(self, value: Value, view: Sequence | Mapping, depth: int, width: int) -> str:
        opening, closing = ("[", "]") if isinstance(view, Sequence) and not view.is_set else ("{", "}")
        pieces: list[str] = []
        shown, room = 0, width - 2
        for item, repeats in _runs(view) if depth > 0 else ():
            if room <= 0 and pieces:
                break
            if isinstance(item, tuple):
                key = self._part(item[0], max(depth - 1, 1), room)
                text = f"{key}: {self._part(item[1], depth - 1, room - len(key))}"
            else:
                self._link = view.link if isinstance(view, Sequence) else ""
                text = self._part(item, depth - 1, room)
                self._link = ""
            shown += repeats
            if repeats > 1 and isinstance(item, Value):
                may_go_on = shown < view.length and shown == _BULK_BYTES // item.type.size
                text += f" <repeats {repeats}{'+' if may_go_on else ''}>"
            pieces.append(text)
            room -= len(text) + 2
        more = "+" if isinstance(view, Sequence) and (view.read_rest or view.is_open) else ""
        ending = [view.ending] if isinstance(view, Sequence) and view.ending else []
        if shown == view.length and not more:
            return opening + ", ".join(pieces + ending) + closing
        self._omitted.append((value, view))
        return f"len {view.length}{more} {opening}{', '.join([*pieces, '…', *ending])}{closing}"


def _identity(value: Value) -> tuple[int | None, str]:
    return value.address, value.type.name


def _counts_text(view: Pointer) -> str:
    """An only owner is the usual case, and says nothing."""
    if view.counts is None or view.counts == (1, 0):
        return ""
    return f" <strong={view.counts[0]}, weak={view.counts[1]}>" if view.counts[1] else f" <strong={view.counts[0]}>"


def _runs(view: Sequence | Mapping) -> Iterator[tuple[Value | Entry, int]]:
    """Yield each item with the number of times that it repeats, reading no further than is asked."""
    storage = storage_of(view)
    if storage is not None and view.length and 0 < storage.type.target.size <= _BULK_BYTES // _SHORTEST_RUN:
        yield from _contiguous_runs(storage, view.length)
        return
    fetch: Callable[[int, int], Iterable[Value | Entry]] = view.items if isinstance(view, Sequence) else view.entries
    start, count = 0, _BATCH
    while start < view.length:
        for item in fetch(start, min(count, view.length - start)):
            yield item, 1
        start, count = start + count, count * 2


def _contiguous_runs(array: Value, length: int) -> Iterator[tuple[Value, int]]:
    element = array.type.target
    size, limit = element.size, min(length, _BULK_BYTES // element.size)
    data, index = b"", 0
    while index < limit:
        if len(data) < min(index + _SHORTEST_RUN, limit) * size:
            data = array.read(0, min(2 * index + 8 * _SHORTEST_RUN, limit) * size)
        pattern, repeats = data[index * size:(index + 1) * size], 1
        if data.startswith(pattern * _SHORTEST_RUN, index * size):
            if len(data) < limit * size:
                data = array.read(0, limit * size)
            step = limit
            while step:
                if data.startswith(pattern * step, (index + repeats) * size):
                    repeats += step
                else:
                    step //= 2
        if element.kind in NUMBERS or element.kind == POINTER:
            yield Value(array.program, element, None, pattern), repeats
        else:
            yield array.part(index * size, element), repeats
        index += repeats


def problem_text(error: ExpressionError) -> str:
    """Say in place of a value why there is none."""
    if isinstance(error, Unreadable):
        return "<unreadable>"
    if isinstance(error, Corrupt):
        return f"<corrupt: {error}>"
    return OPTIMIZED_OUT if str(error) == OPTIMIZED_OUT else f"<{error}>"
