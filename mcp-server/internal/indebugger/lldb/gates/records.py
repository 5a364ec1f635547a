"""What a gate records at a hit, and how that becomes the text that the evaluator would have given."""
from __future__ import annotations

import functools
import struct
from collections.abc import Callable
from typing import NamedTuple

from ..control import descriptions
from ..machine import terms
from ..machine.gate_maker import Unfit
from ..machine.terms import Term
from ..values import integers
from ..values.datatypes import ENUM, FLOAT, INT, NUMBERS, Type
from ..values.memory import Program
from ..values.values import Value, from_number
from .compiling import access, operands
from .compiling.compiler import Compiler
from .compiling.operands import Undecidable

# Turns the words of many rows into texts. It runs beside the program, so it asks LLDB nothing.
Spell = Callable[[list[int]], list[str]]

_REMEMBERED_TEXTS = 4096


class Column(NamedTuple):
    term: Term
    spell: Spell


def column(compiler: Compiler, expression: str) -> Column:
    program = compiler.scope.program
    try:
        operand = access.plain(program, compiler.operand(expression), through_owners=False)  # whose text has their counts
        datatype = operand.type
        if operand.known is not None and datatype.kind in NUMBERS:
            text = descriptions.expression_text(compiler.scope.frame, expression)
            return Column(terms.FALSE, lambda words: [text] * len(words))
        has_own_text = datatype.shows_name or (datatype.kind != ENUM and datatype.language.decoder_for(datatype) is not None)
        if datatype.kind not in NUMBERS or has_own_text or (operand.bit_range and operand.bit_range[1] > 32):
            raise Undecidable
        number = operands.number(operand)
    except Undecidable:
        raise Unfit(f"`{expression}` is not a plain number, and the program can record only those by itself; "
                    "record numbers, or add a condition") from None
    if datatype.kind == INT and not datatype.prefers_hex:
        return Column(number, functools.partial(_integers, datatype))
    if datatype.kind == ENUM and operand.is_place and not operand.bit_range:  # its spare bits can tell that it is undefined
        number = terms.load(operand.term, datatype.size)
    spell = functools.lru_cache(_REMEMBERED_TEXTS)(functools.partial(_text, program, datatype))
    spell(0)  # which reads what it needs of the type
    return Column(number, _doubles if datatype.kind == FLOAT and datatype.size == 8 else lambda words: list(map(spell, words)))


def _text(program: Program, datatype: Type, word: int) -> str:
    value: Value = from_number(program, datatype, terms.float_of(word) if datatype.kind == FLOAT else word)
    return descriptions.value_text(value)


def _integers(datatype: Type, words: list[int]) -> list[str]:
    numbers = struct.unpack(f"{len(words)}q", struct.pack(f"{len(words)}Q", *words)) if datatype.signed else words
    if datatype.size < 8 or max(max(numbers), -min(numbers)) < integers.LOWEST_BIT_PATTERN:
        return list(map(str, numbers))
    return [integers.long_text(number, number % (1 << datatype.bits), str(number)) for number in numbers]


def _doubles(words: list[int]) -> list[str]:
    return list(map(repr, struct.unpack(f"{len(words)}d", struct.pack(f"{len(words)}Q", *words))))


def joined(pieces: list[str], columns: list[list[str]], count: int) -> list[str]:
    """Put each row's texts between the pieces."""
    pattern = "%s".join(piece.replace("%", "%%") for piece in pieces)
    return [pattern % row for row in zip(*columns)] if columns else [pieces[0]] * count
