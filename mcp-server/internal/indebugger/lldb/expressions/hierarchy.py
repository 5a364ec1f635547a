"""Conversions between a C++ class and its bases, which may lie anywhere within it."""
from __future__ import annotations

from collections.abc import Iterator

from ..errors import ExpressionError
from ..values.datatypes import POINTER, REFERENCE, STRUCT, Field, Type
from ..values.type_names import short_name
from ..values.values import Value, from_number
from ..values.vtables import most_derived


def as_declared(value: Value) -> Value:
    """Return an object with the type that the compiler gave it, and not its real one."""
    value = value.pointee() if value.type.kind == REFERENCE else value
    return value.declared or value


def _routes(derived: Type, base: Type) -> Iterator[tuple[Field, ...]]:
    if derived.name == base.name:
        yield ()
    for field in derived.fields:
        if field.is_base:
            yield from ((field, *rest) for rest in _routes(field.type, base))


def route(derived: Type, base: Type) -> tuple[Field, ...] | None:
    """Return the bases that lead to one, or None if it is not a base."""
    def identity(fields: tuple[Field, ...]) -> tuple[str, ...]:
        """All the routes through one virtual base lead to the same object."""
        last = max((index for index, field in enumerate(fields) if field.virtual_bases), default=None)
        return ("virtual",) * (last is not None) + tuple(field.type.name for field in fields[last or 0:])

    found = {identity(fields): fields for fields in _routes(derived, base)} if derived.kind == base.kind == STRUCT else {}
    if len(found) > 1:
        raise ExpressionError(f"{short_name(derived)} has more than one {short_name(base)}: cast to a class between them first")
    return next(iter(found.values()), None)


def distance(derived: Type, base: Type) -> int | None:
    return min(map(len, _routes(derived, base)), default=None) if derived.kind == base.kind == STRUCT else None


def upcast(value: Value, base: Type) -> Value | None:
    fields = route(value.type, base)
    for field in fields or ():
        value = value.field(field)
    return None if fields is None else value


def cast(value: Value, wanted: Type) -> Value | None:
    """Convert an object up or down, as static_cast does. Returns None if the classes are not related."""
    found = upcast(value, wanted)
    fields = None if found is not None else route(wanted, value.type)
    if fields is None or value.address is None:
        return found
    if not any(field.virtual_bases for field in fields):
        return value.at(value.address - sum(field.offset for field in fields), wanted)
    found = dynamic_cast(value, wanted)
    if found is None:
        raise ExpressionError(f"this {short_name(value.type)} is not part of a {short_name(wanted)}")
    return found


def dynamic_cast(value: Value, wanted: Type) -> Value | None:
    found = upcast(value, wanted)
    if found is not None:
        return found
    whole = most_derived(value)
    if whole is value:
        raise ExpressionError(f"the real class of this {short_name(value.type)} cannot be told")
    return upcast(whole, wanted) if wanted.kind == STRUCT else whole


def cast_pointer(pointer: Value, wanted: Type) -> Value | None:
    """Returns None unless both point to classes, and those are related."""
    if not (pointer.type.kind == wanted.kind == POINTER and pointer.type.target.kind == wanted.target.kind == STRUCT and pointer.integer()):
        return None
    found = cast(pointer.pointee(), wanted.target)
    if found is not None and found.address is None:
        raise ExpressionError(found.problem)
    return None if found is None else from_number(pointer.program, wanted, found.address or 0)


def comparable_addresses(left: Value, right: Value) -> tuple[int, int]:
    """Return two pointers' addresses, after that to a derived class is converted to the other's base."""
    if distance(left.type.target, right.type.target):
        left = cast_pointer(left, right.type) or left
    elif distance(right.type.target, left.type.target):
        right = cast_pointer(right, left.type) or right
    return left.integer(), right.integer()
