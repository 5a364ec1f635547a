"""Views of std::complex, std::chrono's types and std::expected. They are records, so their operators stay the program's own."""
from __future__ import annotations

import re

from ...errors import Corrupt, UnknownLayout
from ..datatypes import COMPLEX
from ..values import Value
from ..views import Decoder, Record, View
from . import library

_UNITS = {(1, 10 ** 9): "nanoseconds", (1, 10 ** 6): "microseconds", (1, 1000): "milliseconds", (1, 1): "seconds",
          (60, 1): "minutes", (3600, 1): "hours", (86400, 1): "days"}


def _first(value: Value, *names: str) -> Value:
    """Return the member, by whichever name this library has for it."""
    return value[next((name for name in names if value.has(name)), names[0])]


def _complex(value: Value) -> View:
    if value.has("_M_value") and value["_M_value"].type.kind == COMPLEX:
        half = value["_M_value"].type.target
        return Record([("real", value.part(0, half)), ("imag", value.part(half.size, half))])
    return Record([("real", _first(value, "_M_real", "__re_")), ("imag", _first(value, "_M_imag", "__im_"))])


def _duration(value: Value) -> View:
    ratio = library.parse("".join(library.parse(value.type.name).arguments[1:2]))
    terms = [re.fullmatch(r"(\d+)[lL]*", term) for term in ratio.arguments]
    if len(terms) != 2 or not terms[0] or not terms[1]:
        raise UnknownLayout(value.type.name)
    period = int(terms[0][1]), int(terms[1][1])
    return Record([("count", _first(value, "__r", "__rep_"))], _UNITS.get(period, f"ticks of {period[0]}/{period[1]} s"))


def _expected(value: Value) -> View:
    """libc++ has nested its members more deeply since 18."""
    holder = value["__repr_.__v"] if value.has("__repr_") else value
    flag = _first(holder, "_M_has_value", "__has_val_").integer()
    if flag > 1:
        raise Corrupt("invalid flag")
    union = holder["__union_"] if holder.has("__union_") else holder
    union = union["__v"] if union.has("__v") else union
    if not flag:
        return Record([("error", _first(union, "_M_unex", "__unex_"))])
    if library.parse(value.type.name).arguments[:1] == ("void",):
        return Record([], "has value")
    return Record([("value", _first(union, "_M_val", "__val_"))])


DECODERS: dict[str, Decoder] = {
    "complex": _complex, "duration": _duration, "expected": _expected,
    "time_point": lambda value: Record([("time_since_epoch", _first(value, "__d", "__d_"))]),
}
