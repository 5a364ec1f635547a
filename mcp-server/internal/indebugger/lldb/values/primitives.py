"""The built-in types that expressions can name or produce."""
from __future__ import annotations

import functools
import re

from ..machine.registry import processor_of, system_of
from . import floats
from .datatypes import BOOL, CHAR, FLOAT, INT, OTHER, VOID, Type
from .language import Language
from .memory import Program

BOOLEAN = Type(BOOL, "bool", 1)
CHARACTER, _UNSIGNED_CHARACTER = Type(CHAR, "char", 1, True), Type(CHAR, "char", 1)
WIDE_CHARACTER = Type(CHAR, "char32_t", 4)
SINGLE, DOUBLE = Type(FLOAT, "float", 4), Type(FLOAT, "double", 8)
NOTHING = Type(VOID, "void", 0)
NULL = Type(OTHER, "nullptr_t", 8)

_INTEGERS = {(size, signed): Type(INT, name if signed else f"unsigned {name}", size, signed)
             for size, name in ((1, "char"), (2, "short"), (4, "int"), (8, "long"), (16, "__int128"))
             for signed in (True, False)}
_NAMED = {"bool": BOOLEAN, "_Bool": BOOLEAN, "char": CHARACTER, "float": SINGLE, "f32": SINGLE, "double": DOUBLE,
          "f64": DOUBLE, "void": NOTHING}


def integer_type(size: int, signed: bool) -> Type:
    return _INTEGERS[size, signed]


def plain_character(program: Program) -> Type:
    """Return C's `char`, whose sign depends on the processor."""
    return CHARACTER if processor_of(program.target).has_signed_char else _UNSIGNED_CHARACTER


def long_double(program: Program, name: str = "long double") -> Type:
    """Or another float that has no constant here."""
    size = 2 if name == "f16" else 16
    datatype = Type(FLOAT, name, size)
    datatype.float_format = floats.format_of(name, size, processor_of(program.target).long_double)
    return datatype


@functools.lru_cache(maxsize=256)
def in_language(datatype: Type, language: Language) -> Type:
    """Return a number's type as Rust or Zig has it, so that arithmetic on it follows their rules."""
    if language.converts_implicitly or datatype.kind not in (INT, FLOAT):
        return datatype
    letter = "f" if datatype.kind == FLOAT else "i" if datatype.signed else "u"
    own = Type(datatype.kind, datatype.name if datatype.size == 16 and letter == "f" else f"{letter}{datatype.bits}", datatype.size,
               datatype.signed, language)
    own.float_format = datatype.float_format
    return own


@functools.cache
def untyped(language: Language, is_float: bool) -> Type:
    """Return the type of a literal that takes its type from what it is used with."""
    return Type(FLOAT, "{float}", 8, language=language) if is_float else Type(INT, "{integer}", 16, True, language)


def is_untyped(datatype: Type) -> bool:
    return datatype.name in ("{float}", "{integer}")


def long_size(program: Program) -> int:
    return system_of(program.target).long_size or program.word_size


def primitive_named(name: str, program: Program) -> Type | None:
    if name in _NAMED:
        return _NAMED[name]
    if match := re.fullmatch(r"(?:([iu])|(?:std::)?(u?)int)(8|16|32|64|128)(?(1)|_t)", name):
        return _INTEGERS[int(match[3]) // 8, "u" not in (match[1], match[2])]
    name = name.removeprefix("std::")
    if name in ("usize", "size_t", "uintptr_t", "isize", "ssize_t", "intptr_t", "ptrdiff_t"):
        return _INTEGERS[program.word_size, name[0] != "u" and name != "size_t"]
    words = name.split()
    if not words or not set(words) <= {"signed", "unsigned", "char", "short", "int", "long"}:
        return None
    size = 1 if "char" in words else 2 if "short" in words else (4, long_size(program), 8)[min(words.count("long"), 2)]
    return _INTEGERS[size, "unsigned" not in words]
