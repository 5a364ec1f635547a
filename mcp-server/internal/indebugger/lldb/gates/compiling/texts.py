"""Comparisons of a string with a literal."""
from __future__ import annotations

from ...machine import terms
from ...machine.terms import Term
from ...values.datatypes import ARRAY, CHAR, POINTER, Type
from ...values.memory import Program
from . import access, arithmetic, containers, operands
from .operands import Operand, Undecidable

_LONGEST_LITERAL = 64


def _is_c_string(datatype: Type) -> bool:
    return datatype.kind in (POINTER, ARRAY) and datatype.target.kind == CHAR and datatype.target.size == 1 and datatype.target.language.has_c_strings


def compared(program: Program, symbol: str, text: Operand, literal: bytes) -> Term:
    text = access.plain(program, text)
    if symbol not in ("==", "!="):
        return arithmetic.ordered(symbol, "signed", order(text, literal), terms.FALSE)
    if not _is_c_string(text.type):
        equal = begins_with(program, text, literal, "equal")
    else:
        equal = terms.negation(order(text, literal))
        if text.type.kind == POINTER:  # a null one equals no string
            equal = terms.choice(operands.number(text), equal, terms.FALSE)
    return equal if symbol == "==" else terms.negation(equal)


def order(text: Operand, literal: bytes, limit: int | None = None) -> Term:
    """Give -1, 0 or 1, for a C string."""
    is_array = text.type.kind == ARRAY
    if not _is_c_string(text.type) or (is_array and not text.is_place) or 0 in literal or len(literal) > _LONGEST_LITERAL:
        raise Undecidable
    start, result = text.term if is_array else operands.address_in(text), terms.FALSE
    for index, wanted in reversed(list(enumerate((literal + b"\0")[:limit]))):
        # An array of one may be a flexible one.
        beyond = terms.FALSE if text.type.size > 1 else terms.GIVE_UP
        byte = beyond if is_array and not text.type.is_open and index >= text.type.size else terms.load(terms.offset(start, index), 1)
        other = terms.choice(terms.apply("unsigned less", byte, terms.constant(wanted)), terms.constant(-1), terms.TRUE)
        result = terms.choice(terms.apply("equal", byte, terms.constant(wanted)), result, other)
    return result


def begins_with(program: Program, text: Operand, literal: bytes, lengths: str = "unsigned at most") -> Term:
    """For a string that has a length. `lengths` compares the literal's with that."""
    extent = containers.extent_of(access.plain(program, text))
    if extent is None or not extent.is_text or extent.element.size != 1 or len(literal) > _LONGEST_LITERAL:
        raise Undecidable
    truths, done = [terms.apply(lengths, terms.constant(len(literal)), extent.length)], 0
    while done < len(literal):
        size = min(1 << (len(literal) - done).bit_length() - 1, 8)
        piece = terms.constant(int.from_bytes(literal[done:done + size], "little"))
        truths.append(terms.apply("equal", terms.load(terms.offset(extent.start, done), size), piece))
        done += size
    return terms.all_of(truths)
