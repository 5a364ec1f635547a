"""A value that will be known only in the program: its type, and how to work out its place or its number."""
from __future__ import annotations

from typing import NamedTuple

from ...machine import linux, terms
from ...machine.terms import SIGN, WORD, Term
from ...values import floats
from ...values.datatypes import FLOAT, INTEGERS, POINTER, Field, Type
from ...values.memory import Program
from ...values.values import Value, from_number

_EXACT_IN_DOUBLE = 1 << 53


class Undecidable(Exception):
    """Only the evaluator can work it out."""


class Operand(NamedTuple):
    type: Type
    term: Term
    is_place: bool = False  # the term is its address
    bit_range: tuple[int, int] | None = None
    known: Value | None = None  # set for a constant


def known(value: Value) -> Operand:
    return Operand(value.type, terms.GIVE_UP, known=value)


def is_scalar(datatype: Type) -> bool:
    if datatype.kind == FLOAT:
        return datatype.float_format in (floats.SINGLE, floats.DOUBLE)
    return datatype.kind in (*INTEGERS, POINTER) and datatype.size in (1, 2, 4, 8)


def from_bits(datatype: Type, bits: Term) -> Term:
    """Take a word whose low bytes are a scalar's."""
    if datatype.kind == FLOAT:
        return terms.apply("from single", bits) if datatype.size == 4 else bits
    return terms.wrapped(bits, datatype.bits, datatype.signed)


def number(operand: Operand) -> Term:
    datatype = operand.type
    if operand.known is not None and datatype.kind != FLOAT and -SIGN <= operand.known.integer() < WORD:
        return terms.constant(operand.known.integer())
    if not is_scalar(datatype):
        raise Undecidable
    if operand.known is not None:
        return terms.constant(terms.bits_of(operand.known.number()))
    if not operand.is_place:
        return operand.term
    if operand.bit_range is None:
        return from_bits(datatype, terms.load(operand.term, datatype.size))
    start, bits = operand.bit_range
    if start + bits > 64 or datatype.kind == FLOAT:
        raise Undecidable
    word = terms.load(operand.term, 1 << ((start + bits - 1) // 8).bit_length())
    return terms.wrapped(terms.apply("shift right", word, terms.constant(start)), bits, datatype.signed)


def bounds(operand: Operand) -> range:
    if operand.known is not None:
        return range(operand.known.integer(), operand.known.integer() + 1)
    return range_of(operand.type)


def range_of(datatype: Type) -> range:
    lowest = -(1 << datatype.bits - 1) if datatype.signed else 0
    return range(lowest, lowest + (1 << datatype.bits))


def within(term: Term, possible: range, allowed: range) -> Term:
    """Give up on a number outside a range."""
    low, high = max(possible.start, allowed.start), min(possible.stop, allowed.stop)
    if (low, high) == (possible.start, possible.stop):
        return term
    if low >= high:
        raise Undecidable
    return terms.offset(terms.apply("below", terms.offset(term, -low), terms.constant(high - low)), low)


def fitted(operand: Operand, allowed: range) -> Term:
    return within(number(operand), bounds(operand), allowed)


def as_double(operand: Operand) -> Term:
    """It gives up on an integer that would be rounded."""
    if operand.type.kind == FLOAT:
        return number(operand)
    term = fitted(operand, range(-_EXACT_IN_DOUBLE, _EXACT_IN_DOUBLE + 1))
    return terms.constant(terms.bits_of(terms.signed(term.number))) if term.operation == "constant" else terms.apply("to float", term)


def rounded(double: Term, datatype: Type) -> Term:
    if not is_scalar(datatype):
        raise Undecidable
    return terms.apply("from single", terms.apply("to single", double)) if datatype.size == 4 else double


def stand_in(program: Program, operand: Operand) -> Value:
    """Return a value of which the evaluator's rules give the same types. It cannot be read."""
    if operand.known is not None:
        return operand.known
    value = Value(program, operand.type, 0 if operand.is_place else None)
    value.bit_range = operand.bit_range
    return value


def example(program: Program, operand: Operand) -> Value:
    """Return a number of the same type."""
    return operand.known or from_number(program, operand.type, next(iter(operand.type.enumerators.values()), 1))


def part(holder: Operand, offset: int, datatype: Type) -> Operand:
    if not holder.is_place:
        raise Undecidable
    return Operand(datatype, terms.offset(holder.term, offset), is_place=True)


def field(holder: Operand, member: Field) -> Operand:
    if member.virtual_bases:
        raise Undecidable
    start = member.bit_offset + (holder.bit_range[0] if holder.bit_range else 0)
    return part(holder, start // 8, member.type)._replace(bit_range=(start % 8, member.bit_size) if member.bit_size else None)


def at_path(holder: Operand, path: str) -> Operand:
    for name in path.split("."):
        if name not in holder.type.members:
            raise Undecidable
        holder = field(holder, holder.type.members[name])
    return holder


def address_in(pointer: Operand) -> Term:
    """It gives up on a null one, which spares a fault."""
    word = terms.load(pointer.term, pointer.type.size) if pointer.is_place and not pointer.bit_range else number(pointer)
    return terms.apply("above", word, terms.constant(linux.NULL_PAGES))


def pointee(pointer: Operand) -> Operand:
    return Operand(pointer.type.target, address_in(pointer), is_place=True)
