"""Types that the debug information only names, such as the arguments in `HashMap(u32,[]const u8,…)`."""
from __future__ import annotations

import re
from typing import Callable

from ...errors import UnknownLayout
from .. import floats
from ..datatypes import BOOL, FLOAT, INT, POINTER, STRUCT, VOID, Field, Type, array_of
from ..language import Language

Lookup = Callable[[str], Type]  # finds a declared type, or raises UnknownLayout

_WORD = 8
_WIDEST_ALIGNMENT = 16
_ALIASES = {"usize": "u64", "isize": "i64", "c_int": "i32", "c_uint": "u32"}
_POINTER = re.compile(r"\??(\[(?::[^]]*)?\]|\*|\[\*[^]]*\])(?:align\(\d+\) )?(?:const )?(.*)")


def primitive(name: str, language: Language) -> Type | None:
    if name in ("bool", "void"):
        datatype = Type(BOOL if name == "bool" else VOID, name, int(name == "bool"), language=language)
        datatype.bits = datatype.size
        return datatype
    match = re.fullmatch(r"([iuf])(\d+)", _ALIASES.get(name, name))
    if match is None:
        return None
    size = -(-int(match[2]) // 8)
    alignment = min(1 << max(size - 1, 0).bit_length(), _WIDEST_ALIGNMENT)
    datatype = Type(FLOAT if match[1] == "f" else INT, name, -(-size // alignment) * alignment, match[1] == "i", language)
    datatype.bits, datatype.alignment = int(match[2]), alignment
    if datatype.kind == FLOAT:
        datatype.float_format = floats.format_of(name, datatype.size, None)
    return datatype


def arguments(generic: Type) -> list[str]:
    """Return the text of each argument that a generic type was made with."""
    found, depth, start = [], 0, generic.name.find("(") + 1
    for token in re.finditer(r"[][(){},]", generic.name):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth == 0 or (depth == 1 and token[0] == ","):
            found.append(generic.name[start:token.start()])
            start = token.end()
            if depth == 0:
                break
    return found


def named(text: str, beside: Type) -> Type:
    """Return the type that a text spells, in the program that has another."""
    def find(name: str) -> Type:
        found = beside.sibling(name)
        if found.name != name:
            raise UnknownLayout(name)
        return found

    return spelled(text, find, beside.language)


def spelled(text: str, find: Lookup, language: Language) -> Type:
    if datatype := primitive(text, language):
        return datatype
    if array := re.fullmatch(r"\[(\d+)\](.*)", text):
        return array_of(spelled(array[2], find, language), int(array[1]))
    match = _POINTER.fullmatch(text)
    if match is None:
        return find(text)
    pointer = Type(POINTER, "*" + match[2], _WORD, language=language)
    pointer.target = spelled(match[2], find, language)
    if "*" in match[1]:
        return pointer
    datatype = Type(STRUCT, text.removeprefix("?"), 2 * _WORD, language=language)
    datatype.fields = [Field("ptr", pointer, 0, 0), Field("len", spelled("usize", find, language), 8 * _WORD, 0)]
    return datatype
