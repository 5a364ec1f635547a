"""The built-in types that expressions can name or produce."""
from __future__ import annotations

import re

from .datatypes import BOOL, CHAR, FLOAT, INT, OTHER, VOID, Type

BOOLEAN = Type(BOOL, "bool", 1)
CHARACTER = Type(CHAR, "char", 1, True)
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


def primitive_named(name: str, word_size: int) -> Type | None:
    if name in _NAMED:
        return _NAMED[name]
    if match := re.fullmatch(r"(?:([iu])|(?:std::)?(u?)int)(8|16|32|64|128)(?(1)|_t)", name):
        return _INTEGERS[int(match[3]) // 8, "u" not in (match[1], match[2])]
    name = name.removeprefix("std::")
    if name in ("usize", "size_t", "uintptr_t", "isize", "ssize_t", "intptr_t", "ptrdiff_t"):
        return _INTEGERS[word_size, name[0] != "u" and name != "size_t"]
    words = name.split()
    if not words or not set(words) <= {"signed", "unsigned", "char", "short", "int", "long"}:
        return None
    size = 1 if "char" in words else 2 if "short" in words else (4, word_size, 8)[min(words.count("long"), 2)]
    return _INTEGERS[size, "unsigned" not in words]
