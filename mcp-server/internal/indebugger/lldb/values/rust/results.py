"""Where rustc leaves a result. It returns a type of one or two scalars as those, and any other as one word or through memory.

The debug information shows neither `repr(C)` on a type nor `extern "C"` on a function, so there may be several answers.
"""
from __future__ import annotations

from typing import NamedTuple, Optional

from ...machine.results import IN_MEMORY, INTEGER, Convention, Piece, Placement
from ..datatypes import ARRAY, BOOL, FLOAT, STRUCT, Field, Type

_STANDARD = ("core::", "alloc::", "std::", "(", "&", "*")


class _Scalar(NamedTuple):
    offset: int
    type: Type
    is_bit: bool


_Scalars = Optional[tuple[_Scalar, ...]]  # None for a type that is not made of one or two


def placements(datatype: Type, convention: Convention, word_size: int) -> list[Placement]:
    """The likeliest comes first."""
    if not datatype.size:
        return [()]
    if datatype.is_vector:
        return []
    found = [_placed(datatype, _scalars(datatype, unwraps), convention, word_size) for unwraps in (True, False)]
    if datatype.kind in (STRUCT, ARRAY):
        found.append(convention.of_c(datatype))
    return [placement for placement in found if placement is not None]


def _placed(datatype: Type, scalars: _Scalars, convention: Convention, word_size: int) -> Placement | None:
    if datatype.size > (2 if scalars else 1) * word_size:
        return IN_MEMORY
    if not scalars:
        return (Piece(INTEGER, 0, datatype.size),)
    return tuple(piece._replace(is_bit=scalar.is_bit) for scalar in scalars
                 for piece in convention.of_scalar(scalar.type, scalar.offset) or ())


def _scalars(datatype: Type, unwraps: bool) -> _Scalars:
    """Without `unwraps`, the program's own structs are taken to be `repr(C)`, which keeps one of a single scalar from being that."""
    if datatype.kind == ARRAY:
        return None
    if datatype.kind != STRUCT:
        is_bit = datatype.kind == BOOL or (datatype.size == 1 and sorted(datatype.enumerators.values()) == [0, 1])
        return (_Scalar(0, datatype, is_bit),)
    if datatype.variant_part is not None:
        return _of_enum(datatype, unwraps)
    parts = [_of_field(field, unwraps) for field in datatype.fields if field.type.size]
    is_rusts = unwraps or datatype.name.startswith(_STANDARD)
    if datatype.is_union:
        return _common(datatype, parts) if is_rusts else None
    found = _joined(parts)
    return _filling(datatype, found) if is_rusts or len(found or ()) == 2 else None


def _of_field(field: Field, unwraps: bool) -> _Scalars:
    scalars = _scalars(field.type, unwraps)
    return scalars and tuple(scalar._replace(offset=field.offset + scalar.offset) for scalar in scalars)


def _joined(parts: list[_Scalars]) -> _Scalars:
    if any(part is None for part in parts):
        return None
    return tuple(sorted((scalar for part in parts for scalar in part or ()), key=lambda scalar: scalar.offset))


def _filling(datatype: Type, scalars: _Scalars) -> _Scalars:
    """Keep scalars only if they lie as they would by themselves: `packed` and `align` prevent that."""
    if not scalars or len(scalars) > 2:
        return None
    end, alignment = 0, max(scalar.type.size for scalar in scalars)
    for scalar in scalars:
        if scalar.offset != -(-end // scalar.type.size) * scalar.type.size:
            return None
        end = scalar.offset + scalar.type.size
    return scalars if datatype.alignment == alignment and datatype.size == -(-end // alignment) * alignment else None


def _shape(scalars: _Scalars) -> list[tuple[int, int, bool]]:
    return [(scalar.offset, scalar.type.size, scalar.type.kind == FLOAT) for scalar in scalars or ()]


def _common(datatype: Type, parts: list[_Scalars]) -> _Scalars:
    """Return the scalars that all the alternatives share. The bits that one leaves unused, another may use."""
    if not parts or any(_shape(part) != _shape(parts[0]) for part in parts):
        return None
    return _filling(datatype, parts[0] and tuple(scalar._replace(is_bit=False) for scalar in parts[0]))


def _of_enum(enum: Type, unwraps: bool) -> _Scalars:
    assert enum.variant_part is not None
    tag, variants = enum.variant_part
    payloads = [[field for field in variant.type.fields if field.type.size] for _, variant in variants]
    parts = [_joined([_of_field(field, unwraps) for field in fields]) for fields in payloads if fields]
    if tag is None or any(number is None for number, _ in variants):  # or the tag is a spare value of one variant's field
        return _common(enum, parts)
    tag_scalar = _Scalar(tag.offset, tag.type, tag.type.size == 1 and sorted(number or 0 for number, _ in variants) == [0, 1])
    if not parts:
        return _filling(enum, (tag_scalar,))
    if any(len(part or ()) != 1 or _shape(part) != _shape(parts[0]) for part in parts):
        return None
    return _filling(enum, _joined([(tag_scalar,), tuple(scalar._replace(is_bit=all(part and part[0].is_bit for part in parts))
                                                        for scalar in parts[0] or ())]))
