"""Finds the variable that a lock is, or is part of."""
from __future__ import annotations

import collections
import re
from collections.abc import Iterable, Iterator

import lldb

from ..errors import ExpressionError, isolated
from ..sources import RUST_HASH
from ..values.datatypes import ARRAY, POINTER, REFERENCE, STRUCT
from ..values.decoding import view_of
from ..values.memory import Program
from ..values.registry import language_of
from ..values.scopes import Scope
from ..values.values import Value
from ..values.variables import global_value
from ..values.views import Pointer, Record, Sequence, Wrapper

_LOCK = r"(const |volatile )*((_opaque_)?pthread_(mutex|rwlock)_t|mtx_t|std::(__\w+::)?\w*mutex|std::sync::[\w:]*(Mutex|RwLock)<.*|Thread\.Mutex)$"
# A guard points at the lock too, but its name says nothing about which lock that is.
_GUARD = r"std::(__\w+::)?(lock_guard|unique_lock|scoped_lock|shared_lock)<|std::sync::[\w:]*Guard<"
_MOST_VALUES = 400
_MOST_ITEMS = 16
_MOST_NAMESAKES = 32


def _contains(value: Value, address: int) -> bool:
    return value.address is not None and value.address <= address < value.address + value.type.size


def _is_lock(value: Value) -> bool:
    return value.type.kind == STRUCT and bool(re.match(_LOCK, value.type.written) or re.match(_LOCK, value.type.name))


def _parts(name: str, value: Value, address: int) -> Iterator[tuple[str, Value]]:
    """Yield what a value holds or points to, each with the expression that reaches it."""
    if value.type.kind == REFERENCE:
        yield name, value.pointee()
        return
    view = view_of(value)
    if isinstance(view, Wrapper):
        yield name, view.content
    elif isinstance(view, Pointer) and view.address and view.pointee is not None:
        yield (name if value.type.language.dot_follows_pointers else f"*{name}"), view.pointee
    elif isinstance(view, Record):
        owner = f"{name[1:]}->" if re.match(r"\*[^*]", name) else f"({name})." if name.startswith("*") else f"{name}."
        yield from ((owner + member, part) for member, part in view.members)
    elif isinstance(view, Sequence) and view.length:
        start, count, storage = 0, min(view.length, _MOST_ITEMS), view.storage
        if storage is not None and storage.address is not None and storage.type.target.size:
            index = (address - storage.address) // storage.type.target.size
            start, count = (index, 1) if 0 <= index < view.length else (start, count)
        owner = f"({name})" if name.startswith("*") else name
        yield from ((f"{owner}[{index}]", item) for index, item in enumerate(view.items(start, count), start))


def _search(variables: Iterable[tuple[str, Value]], address: int) -> str | None:
    """Breadth first, so that the shortest expression wins."""
    queue = collections.deque(variables)
    seen: set[tuple[int | str, str]] = set()
    while queue and len(seen) < _MOST_VALUES:
        name, value = queue.popleft()
        key = (value.address or name, value.type.name)
        if key in seen or value.type.kind not in (STRUCT, ARRAY, POINTER, REFERENCE) or re.match(_GUARD, value.type.name):
            continue
        seen.add(key)
        if _is_lock(value):
            if _contains(value, address):
                return name
            continue
        try:
            with isolated():
                parts = list(_parts(name, value, address))
        except ExpressionError:
            continue
        closer = [part for part in parts if _contains(part[1], address)]
        queue.extendleft(closer)
        queue.extend(() if closer else parts)
    return None


def global_name(program: Program, address: int) -> str | None:
    target = program.target
    symbol = target.ResolveLoadAddress(address).GetSymbol()
    if not symbol.IsValid() or symbol.GetType() != lldb.eSymbolTypeData:
        return None
    name = re.sub(RUST_HASH + r"|\.\d+$|\(anonymous namespace\)::", "", symbol.GetName() or "")
    for variable in target.FindGlobalVariables(name.rpartition("::")[2], _MOST_NAMESAKES):
        variable.SetPreferSyntheticValue(False)
        value = global_value(program, variable, language_of(variable.GetDeclaration().GetFileSpec()))
        found = _contains(value, address) and _search([(name, value)], address)
        if found:
            return found
    offset = address - symbol.GetStartAddress().GetLoadAddress(target)
    if offset >= symbol.GetSize():
        return None
    return f"{name}+{offset}" if offset else name


def local_name(frame: lldb.SBFrame, address: int) -> str | None:
    try:
        with isolated():
            return _search(Scope(frame).locals()[0], address)
    except ExpressionError:
        return None
