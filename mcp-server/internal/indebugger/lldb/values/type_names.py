"""Short names of types, as a programmer would write them."""
from __future__ import annotations

import functools
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .datatypes import Type

_PRIMITIVES = {
    "unsigned __int128": "u128", "__int128": "i128", "unsigned long long": "u64", "long long": "i64",
    "unsigned long": "u64", "long": "i64", "unsigned int": "u32", "int": "i32", "unsigned short": "u16",
    "short": "i16", "unsigned char": "u8", "signed char": "i8", "char32_t": "char", "char": "i8",
    "double": "f64", "float": "f32",
}
_PRIMITIVE = re.compile(r"\b(" + "|".join(_PRIMITIVES) + r")\b")
_DEFAULT_ARGUMENT = re.compile(r", ?std::(allocator|char_traits|less|hash|equal_to|default_delete)<")
_BRACKETS = re.compile(r"'(?:\\.|[^\\'])'|operator ?(?:<=>|<<?=?|>>?=?|->\*?|,)(?=[ (<])|->|[<>(){},]")  # and what only looks like them
_STRINGS = {"char": "", "wchar_t": "w", "char8_t": "u8", "char16_t": "u16", "char32_t": "u32"}
_LIBRARY_ALIAS = re.compile(r"\b_[_A-Z]|(^|::|const )(\w+_type|type|(const_)?(reference|pointer))\b")


def short_name(datatype: Type) -> str:
    return datatype.language.type_name(datatype)


def base_name(name: str) -> str:
    """Drop the path and the type arguments: `Some` of `core::option::Option<i32>::Some<i32>`."""
    previous = ""
    while previous != name:
        previous, name = name, re.sub(r"<[^<>]*>", "", name.replace("->", ""))
    return name.rpartition("::")[2]


def template_arguments(text: str) -> tuple[str, ...] | None:
    """Split `<int, pair<A, B>>`. Returns None if the first bracket closes before the end, as in `<int>::node<char>`."""
    arguments, start, depth = [], 1, 0
    for match in _BRACKETS.finditer(text):
        depth += {"<": 1, "(": 1, "{": 1, ">": -1, ")": -1, "}": -1}.get(match[0], 0)
        if depth == 0 or (depth == 1 and match[0] == ","):
            arguments.append(text[start:match.start()].strip())
            start = match.end()
        if depth == 0:
            return tuple(filter(None, arguments)) if match.end() == len(text) else None
    return None


@functools.lru_cache(maxsize=1024)
def short_c_name(written: str, resolved: str) -> str:
    """Shorten a name of C or C++, given with its typedefs and without."""
    name = resolved if _LIBRARY_ALIAS.search(written) else written  # an alias such as value_type says too little
    name = re.sub(r"(?<=::)(__cxx11|__cxx1998|__debug|__[1-8]|__ndk1|__Cr|__fs|_V2)::|\(anonymous namespace\)::", "", name)
    while match := _DEFAULT_ARGUMENT.search(name):
        end, depth = match.end(), 1
        while depth and end < len(name):
            depth += {"<": 1, ">": -1}.get(name[end], 0)
            end += 1
        name = name[:match.start()] + name[end:]
    name = re.sub(r"\b(\d+)(?:[uU]?[lL]{1,2}|[uU])(?=[,>])", r"\1", name.replace(" >", ">").replace(" >", ">"))  # Clang's array<int, 3UL>
    return re.sub(r"basic_(string(?:_view|buf)?|(?:[io]|io)?(?:string|f)?stream|streambuf)<(\w+)>",
                  lambda m: _STRINGS[m[2]] + m[1] if m[2] in _STRINGS else m[0], name)


def with_sized_primitives(name: str) -> str:
    """Undo LLDB's renaming of primitives such as `u32` to their C equivalents."""
    return _PRIMITIVE.sub(lambda match: _PRIMITIVES[match[0]], name)
