"""Sequences that expressions make: `walk(p, next)`, a range of any sequence, and one member of each element."""
from __future__ import annotations

import time
from typing import Callable

from ..errors import ExpressionError, Unreadable
from ..values.datatypes import ARRAY, OTHER, POINTER, STRUCT, Type
from ..values.decoding import content_of, view_of
from ..values.type_names import short_name
from ..values.values import Value
from ..values.views import Pointer, Record, Sequence, Word, Wrapper

Member = Callable[[Value], Value]

_FIRST_NODES = 1000  # followed until an expression or a page needs more
_MOST_NODES = 1_000_000
_WALK_SECONDS = 10
_LONGEST_CHAIN = 32


def _made(like: Value, name: str, view: Sequence) -> Value:
    datatype = Type(OTHER, name, 0, language=like.type.language)
    datatype.decoder, datatype.is_range = lambda _: view, True
    return Value(like.program, datatype)


def part_of(whole: Value, view: Sequence, start: int, end: int) -> Value:
    part = Sequence(end - start, lambda first, count: view.items(start + first, count), link=view.link)
    return _made(whole, f"range of {short_name(whole.type)}", part)


def project(whole: Value, name: str, member: Member) -> Value:
    """An element that has no such member says why in its place, unless all fail alike."""
    view = view_of(whole)
    assert isinstance(view, Sequence)

    def of(item: Value) -> Value:
        try:
            return member(item)
        except ExpressionError as error:
            missing = Value(item.program, item.type)
            missing.problem = "unreadable" if isinstance(error, Unreadable) else str(error)
            return missing

    def projected(source: Sequence) -> Sequence:
        rest = source.read_rest
        return Sequence(source.length, lambda start, count: [of(item) for item in source.items(start, count)],
                        read_rest=rest and (lambda: projected(rest())), ending=source.ending)

    result = projected(view)
    first = result.items(0, min(view.length, 8))
    if first and all(" has no member " in item.problem for item in first):
        raise ExpressionError(first[0].problem)
    return _made(whole, f"{name} of each", result)


def has_member(whole: Value, name: str) -> bool:
    """Tell whether the elements declare a member themselves."""
    view = view_of(whole)
    node = node_of(view.items(0, 1)[0]) if isinstance(view, Sequence) and view.length else None
    return node is not None and isinstance(view_of(node), Record) and node.has(name)


def node_of(link: Value) -> Value | None:
    """Follow pointers, boxes, cells and optionals to a struct. None is the end of a list."""
    for _ in range(_LONGEST_CHAIN):
        if link.type.kind == POINTER and link.type.target.kind == STRUCT and link.integer() and not link.type.target.is_polymorphic:
            link = link.pointee()  # the commonest, and the quickest
        view = view_of(link)
        if isinstance(view, Wrapper):
            link = view.content
        elif isinstance(view, Pointer) and view.pointee is not None:
            link = view.pointee
        elif isinstance(view, Record) and view.variant in link.type.language.success_variants:
            link = view.members[0][1]
        elif (isinstance(view, Word) and view.is_null) or (isinstance(view, Record) and view.variants and not view.members):
            return None
        elif isinstance(view, Record):
            return link
        else:
            break
    raise ExpressionError(f"cannot walk through {short_name(link.type)}: it does not lead to a struct")


class _Walk:
    def __init__(self, first: Value | None, path: str, follow: Member) -> None:
        self._next, self._path, self._follow = first, path, follow
        self._nodes: list[Value] = []
        self._positions: dict[int | None, int] = {}
        self._ending = ""

    def through(self, limit: int) -> Sequence:
        deadline, nodes = time.monotonic() + _WALK_SECONDS, self._nodes
        while self._next is not None and len(nodes) < limit and time.monotonic() < deadline:
            self._step(self._next)
        return Sequence(len(nodes), lambda start, count: nodes[start:start + count], ending=self._ending,
                        read_rest=None if self._next is None else self._rest, link=self._path)

    def _rest(self) -> Sequence:
        view = self.through(_MOST_NODES)
        if view.read_rest:
            raise ExpressionError(f"gave up after {view.length} nodes; take a range, as in walk(p, next)[0..100]")
        return view

    def _step(self, node: Value) -> None:
        self._next = None
        if node.address in self._positions:
            self._ending = f"<cycle: back to [{self._positions[node.address]}]>"
            return
        try:
            node.read(0, min(node.type.size, 1))
            link = self._follow(node)
            self._positions[node.address] = len(self._nodes)
            self._nodes.append(node)
            self._next = node_of(link)
        except Unreadable as error:
            self._ending = f"<{error}>"


def walk(start: Value, path: str, follow: Member) -> Value:
    first = node_of(start.part(0, start.type.target) if start.type.kind == ARRAY else start)
    name = short_name((first or content_of(start)[0]).type)
    with start.program.unchanging():
        return _made(start, f"walk of {name}", _Walk(first, path, follow).through(_FIRST_NODES))
