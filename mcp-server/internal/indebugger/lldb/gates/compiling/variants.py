"""Which variant a Rust enum holds, and whether a Zig optional has a value."""
from __future__ import annotations

from ...expressions import rust_traits
from ...expressions.runner import Runner
from ...machine import terms
from ...machine.terms import Term
from ...values.datatypes import POINTER, STRUCT
from ...values.type_names import base_name
from . import operands
from .operands import Operand, Undecidable


def holds(runner: Runner, enum: Operand, name: str) -> tuple[Term, list[Operand]]:
    """Return whether it is that variant, and the members that it then has."""
    part, datatype = enum.type.variant_part, enum.type
    if part is None or part.tag is None or (
            not datatype.language.is_standard(datatype) and rust_traits.is_written_by_hand(runner, datatype, "PartialEq")):
        raise Undecidable
    found = next(((number, field) for number, field in part.variants if base_name(field.type.name) == name), None)
    if found is None:
        raise Undecidable
    tag, numbers = operands.number(operands.field(enum, part.tag)), [number for number, _ in part.variants]
    others = terms.all_of([terms.negation(terms.apply("equal", tag, terms.constant(each))) for each in numbers
                           if each is not None and each != found[0]])
    if found[0] is None:
        is_active = others
    else:  # a tag of no variant is an error
        is_active = terms.choice(terms.apply("equal", tag, terms.constant(found[0])), terms.TRUE,
                                 terms.FALSE if None in numbers else terms.choice(others, terms.GIVE_UP, terms.FALSE))
    payload = operands.part(enum, 0, found[1].type)
    return is_active, [operands.field(payload, field) for field in payload.type.fields]


def is_zig_optional(operand: Operand) -> bool:
    return operand.type.kind == STRUCT and operand.type.name.startswith("?") and {"some", "data"} <= set(operand.type.members)


def has_value(optional: Operand) -> Term:
    """It gives up on one that is undefined."""
    return terms.apply("below", terms.load(operands.at_path(optional, "some").term, 1), terms.constant(2))


def unwrap(optional: Operand) -> Operand:
    if optional.type.kind == POINTER and not optional.type.language.pointers_read_as_content:
        return Operand(optional.type, operands.address_in(optional))
    if not is_zig_optional(optional):
        raise Undecidable
    content = operands.at_path(optional, "data")
    return content._replace(term=terms.choice(has_value(optional), content.term, terms.GIVE_UP))
