"""Takes a value apart into the pieces by which two runs are compared."""
from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

import lldb

from ..control import descriptions
from ..errors import ExpressionError, isolated
from ..values.datatypes import NUMBERS, POINTER, REFERENCE
from ..values.decoding import view_of
from ..values.scopes import Scope
from ..values.values import Value
from ..values.views import Mapping, Pointer, Record, Sequence, Text, View, Word, Wrapper

WORD, ADDRESS, TEXT, ARRAY = "word", "address", "text", "array"

MOST_BYTES = 16 << 10  # of one string, or one array of numbers
_MOST_PARTS = 200
_MOST_ITEMS = 32
_MOST_POINTERS = 3
_DEEPEST = 12
# These hold thread ids and random guards, which are the system's and not the program's.
_OPAQUE = re.compile(r"_*(pthread_|jmp_buf|sigjmp_buf|ucontext_t|sem_t|mtx_t|cnd_t|IO_FILE|sFILE)|FILE$"
                     r"|std::(__1::)?(thread|jthread|sys|hash::random)\b|(std\.)?Thread\b")


class Part(NamedTuple):
    kind: str
    # A word or an address is compared by its text, and the other kinds by their bytes.
    text: str
    data: bytes
    value: Value
    # Where the pointers are that lead to it.
    route: tuple[int, ...]


def locals_of(frame: lldb.SBFrame) -> dict[str, Value]:
    """A frame that has overflowed the stack has none."""
    try:
        with isolated():
            return dict(Scope(frame).locals()[0])
    except ExpressionError:
        return {}


def parts_of(name: str, value: Value) -> dict[str, Part]:
    """By the expressions that name them. What cannot be read is left out."""
    return dict(itertools.islice(_walk(name, value, (), 0), _MOST_PARTS))


def _walk(path: str, value: Value, route: tuple[int, ...], depth: int) -> Iterator[tuple[str, Part]]:
    if depth > _DEEPEST or len(route) > _MOST_POINTERS or _OPAQUE.match(value.type.name) or _OPAQUE.match(value.type.written):
        return
    inner: list[tuple[str, Value]] = []
    own: list[tuple[str, Part]] = []
    with contextlib.suppress(ExpressionError), isolated():
        view = view_of(value)
        leads_on = value.address is not None and (isinstance(view, Pointer) or value.type.kind in (POINTER, REFERENCE))
        onward = (*route, value.address or 0) if leads_on else route
        own = list(_own_parts(path, value, view, route, onward))
        inner, route = _inner_values(path, value, view), onward
    yield from own
    for inner_path, inner_value in inner:
        yield from _walk(inner_path, inner_value, route, depth + 1)


def _own_parts(path: str, value: Value, view: View, route: tuple[int, ...], onward: tuple[int, ...]) -> Iterator[tuple[str, Part]]:
    data = value.read() if value.type.kind in (*NUMBERS, POINTER) else b""
    if isinstance(view, Word):
        yield path, Part(WORD, view.text, data, value, route)
    elif isinstance(view, Pointer):
        yield path, Part(ADDRESS, hex(view.address), data, value, route)
    elif isinstance(view, Text):
        yield path, Part(TEXT, descriptions.value_text(value), view.units.read(0, min(view.units.type.size, MOST_BYTES)), view.units, onward)
    elif isinstance(view, Record) and view.label:
        yield path, Part(WORD, view.label, b"", value, route)
    elif isinstance(view, (Sequence, Mapping)):
        yield f"len({path})", Part(WORD, str(view.length), b"", value, route)
        if (numbers := _numbers_of(view)) is not None:
            yield path, Part(ARRAY, "", numbers.read(0, min(view.length * numbers.type.target.size, MOST_BYTES)), numbers, onward)


def _numbers_of(view: Sequence | Mapping) -> Value | None:
    """A long double is left to be read one by one, as it has padding."""
    storage = view.storage if isinstance(view, Sequence) else None
    return storage if storage is not None and storage.type.target.kind in NUMBERS and 0 < storage.type.target.size <= 8 else None


def _inner_values(path: str, value: Value, view: View) -> list[tuple[str, Value]]:
    if isinstance(view, Wrapper):
        return [(path, view.content)]
    if isinstance(view, Pointer):
        return [] if view.pointee is None else [(f"*{path}", view.pointee)]
    if isinstance(view, Record):
        holder = f"({path[1:]})->" if path.startswith("**") else f"{path[1:]}->" if path.startswith("*") else f"{path}."
        # Nothing says which member of a union is in use, so none is followed.
        members = [member for member in view.members if not value.type.is_union or member[1].type.kind in NUMBERS]
        return [] if view.is_raw else [(holder + name, member) for name, member in members]
    if not isinstance(view, (Sequence, Mapping)) or _numbers_of(view) is not None:
        return []
    holder = f"({path})" if path.startswith("*") else path
    if isinstance(view, Sequence) and not view.is_set:
        return [(f"{holder}[{index}]", item) for index, item in enumerate(view.items(0, min(view.length, _MOST_ITEMS)))]
    if isinstance(view, Sequence):
        return []
    # The order of a hash table may be random, so its entries go by their keys.
    entries = view.entries(0, view.length) if view.length <= _MOST_ITEMS else []
    return sorted(((f"{holder}[{descriptions.value_text(key)}]", item) for key, item in entries), key=lambda entry: entry[0])
