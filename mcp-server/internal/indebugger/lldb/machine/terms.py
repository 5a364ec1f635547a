"""What a gate computes: trees of operations on 64-bit words, whatever the language and the processor.

An integer is extended to the word, a truth is 0 or 1, and a float is a double's bits. A term may give up, and the gate then traps.
"""
from __future__ import annotations

import math
import operator
import struct
from collections.abc import Callable
from typing import NamedTuple

WORD = 1 << 64
SIGN = 1 << 63


class Term(NamedTuple):
    operation: str
    parts: tuple[Term, ...] = ()
    number: int = 0  # a constant, a register's number in DWARF, the bytes of a load, or the bits to extend from


class GivenUp(Exception):
    """A term has no value."""


def constant(number: int) -> Term:
    return Term("constant", (), number % WORD)


FALSE, TRUE = constant(0), constant(1)
GIVE_UP = Term("give up")
THREAD_POINTER, THREAD_ID = Term("thread pointer"), Term("thread id")


def register(number: int) -> Term:
    return Term("register", (), number)


def load(address: Term, size: int) -> Term:
    return Term("load", (address,), size)


def apply(operation: str, *parts: Term) -> Term:
    return Term(operation, parts)


def offset(base: Term, distance: int) -> Term:
    if base.operation == "constant":
        return constant(base.number + distance)
    if base.operation == "add" and base.parts[1].operation == "constant":
        base, distance = base.parts[0], base.parts[1].number + distance
    return apply("add", base, constant(distance)) if distance % WORD else base


def wrapped(term: Term, bits: int, is_signed: bool) -> Term:
    """Keep the low bits, as a conversion to an integer type does."""
    if bits == 64 or (term.operation == "load" and term.number * 8 + is_signed <= bits):
        return term
    extended = Term("extend", (term,), bits) if is_signed else apply("and", term, constant((1 << bits) - 1))
    return constant(Machine().evaluate(extended)) if term.operation == "constant" else extended


def choice(condition: Term, then: Term, otherwise: Term) -> Term:
    """Only the one that is chosen is worked out."""
    if condition.operation == "constant":
        return then if condition.number else otherwise
    return apply("if", condition, then, otherwise)


def negation(truth: Term) -> Term:
    return apply("equal", truth, FALSE)


def all_of(truths: list[Term]) -> Term:
    return choice(truths[0], all_of(truths[1:]), FALSE) if len(truths) > 1 else truths[0] if truths else TRUE


def signed(word: int) -> int:
    return word - WORD if word & SIGN else word


def bits_of(number: float) -> int:
    return int.from_bytes(struct.pack("<d", number), "little")


def float_of(word: int) -> float:
    return float(struct.unpack("<d", word.to_bytes(8, "little"))[0])


def _within(number: int, low: int, high: int) -> int:
    if not low <= number < high:
        raise GivenUp
    return number


def _quotient(a: int, b: int) -> int:
    """It rounds towards zero."""
    return abs(a) // _within(abs(b), 1, WORD) * (1 if (a < 0) == (b < 0) else -1)


def _float_quotient(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _narrowed(number: float) -> int:
    try:
        return int.from_bytes(struct.pack("<f", number), "little")
    except OverflowError:
        return _narrowed(math.copysign(math.inf, number))


_CHECKED: dict[str, Callable[[int, int], int]] = {
    "add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "divide": _quotient,
    "remainder": lambda a, b: a - _within(_quotient(a, b), -SIGN, WORD if a >= 0 else SIGN) * b,
}
_FLOATS: dict[str, Callable[[float, float], float]] = {
    "add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "divide": _float_quotient,
}
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {"equal": operator.eq, "less": operator.lt, "at most": operator.le}
_PLAIN: dict[str, Callable[[int, int], int]] = {
    "add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "and": operator.and_, "or": operator.or_, "xor": operator.xor,
    "equal": operator.eq, "shift left": lambda a, b: a << b % 64, "shift right": lambda a, b: a >> b % 64,
    "signed shift right": lambda a, b: signed(a) >> b % 64,
    # These two give their first part, or give up.
    "below": lambda a, b: _within(a, 0, b), "above": lambda a, b: _within(a, b + 1, WORD),
}
_CONVERSIONS: dict[str, Callable[[int], int]] = {
    "to float": lambda a: bits_of(signed(a)),
    "to integer": lambda a: _within(int(float_of(a)) if math.isfinite(float_of(a)) else SIGN, 1 - SIGN, SIGN),
    "from single": lambda a: bits_of(struct.unpack("<f", (a % (1 << 32)).to_bytes(4, "little"))[0]),
    "to single": lambda a: _narrowed(float_of(a)),
}


class Machine:
    """Defines each operation, by working it out. With `signed` or `unsigned` before its name, arithmetic gives up at an overflow."""

    def leaf(self, term: Term) -> int:
        """Read a register, or something of the thread's."""
        raise GivenUp

    def read(self, address: int, size: int) -> bytes:
        raise GivenUp

    def evaluate(self, term: Term) -> int:
        operation, parts = term.operation, term.parts
        if operation == "constant":
            return term.number
        if operation == "give up":
            raise GivenUp
        if not parts:
            return self.leaf(term)
        first = self.evaluate(parts[0])
        if operation == "if":
            return self.evaluate(parts[1 if first else 2])
        if operation == "load":
            return int.from_bytes(self.read(first, term.number), "little")
        if operation == "extend":
            return (signed((first << 64 - term.number) % WORD) >> 64 - term.number) % WORD
        return (_binary(operation, first, self.evaluate(parts[1])) if parts[1:] else _CONVERSIONS[operation](first)) % WORD


def _binary(operation: str, a: int, b: int) -> int:
    if operation in _PLAIN:
        return _PLAIN[operation](a, b)
    kind, _, name = operation.partition(" ")
    if kind == "float":
        return _COMPARISONS[name](float_of(a), float_of(b)) if name in _COMPARISONS else bits_of(_FLOATS[name](float_of(a), float_of(b)))
    a, b, lowest = (signed(a), signed(b), -SIGN) if kind == "signed" else (a, b, 0)
    return _COMPARISONS[name](a, b) if name in _COMPARISONS else _within(_CHECKED[name](a, b), lowest, lowest + WORD)
