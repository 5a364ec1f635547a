"""Short names of types, as a programmer would write them."""
from __future__ import annotations

import functools
import re

from .datatypes import Type
from ..sources import RUST, ZIG

# LLDB renames the primitives of Rust and Zig to their C equivalents.
_PRIMITIVES = {
    "unsigned __int128": "u128", "__int128": "i128", "unsigned long long": "u64", "long long": "i64",
    "unsigned long": "u64", "long": "i64", "unsigned int": "u32", "int": "i32", "unsigned short": "u16",
    "short": "i16", "unsigned char": "u8", "signed char": "i8", "char32_t": "char", "char": "i8",
    "double": "f64", "float": "f32",
}
_PRIMITIVE = re.compile(r"\b(" + "|".join(_PRIMITIVES) + r")\b")
_DEFAULT_ARGUMENT = re.compile(r", ?std::(allocator|char_traits|less|hash|equal_to|default_delete)<")
_STRINGS = {"char": "", "wchar_t": "w", "char8_t": "u8", "char16_t": "u16", "char32_t": "u32"}
_LIBRARY_ALIAS = re.compile(r"\b_[_A-Z]|(^|::|const )(\w+_type|type|(const_)?(reference|pointer))\b")


def short_name(datatype: Type) -> str:
    if datatype.language == RUST:
        # LLDB rewrites only the names that it takes for templates; in the others, `char` is Rust's.
        is_verbatim = datatype.written.startswith(("&", "(", "*")) or "$variants$" in datatype.members
        return _rust(datatype.written.replace("char>", "char32_t>").replace("char]", "char32_t]")
                     if is_verbatim and "unsigned" not in datatype.written else datatype.written)
    if datatype.language == ZIG:
        return _zig(datatype.written)
    if datatype.name == "std::tuple<>":  # LLDB 20 drops GCC's parameter packs
        return f"std::tuple<{', '.join(_tuple_arguments(datatype))}>"
    # Aliases such as value_type say less than what they stand for.
    return _cpp(datatype.name if _LIBRARY_ALIAS.search(datatype.written) else datatype.written)


def _tuple_arguments(datatype: Type) -> list[str]:
    if datatype.name.startswith("std::_Head_base<"):
        return [short_name(field.type) for field in datatype.fields[:1]]
    return [name for field in reversed(datatype.fields) for name in _tuple_arguments(field.type)]


def base_name(name: str) -> str:
    """Drop the path and the type arguments: `Some` of `core::option::Option<i32>::Some<i32>`."""
    previous = ""
    while previous != name:
        previous, name = name, re.sub(r"<[^<>]*>", "", name.replace("->", ""))
    return name.rpartition("::")[2]


@functools.lru_cache(maxsize=1024)
def _cpp(name: str) -> str:
    name = re.sub(r"\b(__cxx11|__1)::|\(anonymous namespace\)::", "", name)
    while match := _DEFAULT_ARGUMENT.search(name):
        end, depth = match.end(), 1
        while depth and end < len(name):
            depth += {"<": 1, ">": -1}.get(name[end], 0)
            end += 1
        name = name[:match.start()] + name[end:]
    name = name.replace(" >", ">").replace(" >", ">")
    return re.sub(r"basic_(string(?:_view)?)<(\w+)>",
                  lambda m: _STRINGS[m[2]] + m[1] if m[2] in _STRINGS else m[0], name)


def _native_primitives(name: str) -> str:
    return _PRIMITIVE.sub(lambda match: _PRIMITIVES[match[0]], name)


@functools.lru_cache(maxsize=1024)
def _rust(name: str) -> str:
    name = re.sub(r", (alloc::alloc::Global|std::[\w:]+::RandomState)", "", name)
    name = _native_primitives(re.sub(r"(\b\w+|\{\w+#\d+\})::", "", name)).replace(" >", ">").replace(" >", ">")
    if array := re.fullmatch(r"(.*?) ?\[(\d+)\]", name):
        return f"[{array[1]}; {array[2]}]"
    if pointer := re.fullmatch(r"(.*?) (\*+)", name):
        return "&" * len(pointer[2]) + pointer[1]
    return "()" if name == "void" else name


@functools.lru_cache(maxsize=1024)
def _zig(name: str) -> str:
    name = re.sub(r"array_list\.Aligned(?:Managed)?\((.*),null\)", r"ArrayList(\1)", name)
    name = _native_primitives(re.sub(r"\b[a-z_]\w*\.(?=[A-Za-z_])", "", name))
    if array := re.fullmatch(r"(.*?) ?((\[\d+\])+)", name):
        return array[2] + array[1]
    if pointer := re.fullmatch(r"(.*?) (\*+)", name):
        return pointer[2] + pointer[1]
    return name
