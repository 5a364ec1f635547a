"""The parts of a value, a page at a time."""
from __future__ import annotations

from ..errors import ExpressionError
from .datatypes import array_of
from .decoding import content_of
from .rendering import Rendering, problem_text
from .values import Value
from .views import Mapping, Pointer, Record, Sequence, Text, View

TEXT_CHUNK = 200  # code units
_KEY_WIDTH = 80


def has_children(value: Value, shown: Rendering) -> bool:
    if shown.is_partial:
        return True
    try:
        view = _listed(value, shown.view)[1]
    except ExpressionError:
        return False
    if isinstance(view, Record):
        return bool(view.members)
    return isinstance(view, (Sequence, Mapping)) and view.length > 0


def _listed(value: Value, view: View | None = None) -> tuple[Value, View]:
    """Return the value whose parts are listed as this one's: for a pointer, what it points to."""
    value, view = content_of(value, view=view)
    if isinstance(view, Pointer) and view.pointee is not None:
        view.pointee.read(0, min(view.pointee.type.size, 1))
        pointee, inner = content_of(view.pointee)
        if isinstance(inner, (Record, Sequence, Mapping, Text)):
            return pointee, inner
    return value, view


def page(value: Value, start: int, count: int) -> tuple[list[tuple[str, Value]], int]:
    """Return the named children in a range, and how many there are in all."""
    value, view = _listed(value)
    if isinstance(view, Record):
        return view.members[start:start + count], len(view.members)
    if isinstance(view, Pointer) and view.pointee is not None:
        return [("*", view.pointee)][start:start + count], 1
    if isinstance(view, Text):
        view = view.at_least()
        total = -(-view.length // TEXT_CHUNK)
        return [_chunk(view, index) for index in range(start, min(start + count, total))], total
    if not isinstance(view, (Sequence, Mapping)):
        return [], 0
    count = min(count, view.length - start)
    if count <= 0:
        return [], view.length
    if isinstance(view, Sequence):
        return [(f"[{index}]", item) for index, item in enumerate(view.items(start, count), start)], view.length
    return [(f"[{_key_text(key)}]", item) for key, item in view.entries(start, count)], view.length


def _key_text(key: Value) -> str:
    try:
        return Rendering(key, width=_KEY_WIDTH).text
    except ExpressionError as error:
        return problem_text(error)


def _chunk(text: Text, index: int) -> tuple[str, Value]:
    unit = text.units.type.target
    start, end = (_character_start(text, number * TEXT_CHUNK) for number in (index, index + 1))
    datatype = array_of(unit, end - start)
    datatype.decoder = Text
    return f"[{start}..{end}]", text.units.part(start * unit.size, datatype)


def _character_start(text: Text, position: int) -> int:
    """Move a cut forward to where a UTF-8 character begins."""
    if position == 0 or position >= text.length or text.units.type.target.size > 1:
        return min(position, text.length)
    following = text.units.read(position, min(3, text.length - position))
    return position + next((i for i, byte in enumerate(following) if byte & 0xC0 != 0x80), len(following))
