"""Qualified names, such as `geo::Box<int>::count`, in a form that can be compared."""
from __future__ import annotations

import functools
import re

from ..dwarf import codes, names
from ..dwarf.reader import Entry

_UNWRITTEN = re.compile(r"\[abi:\w+\]|\(anonymous namespace\)::|\b(__cxx11|__1)::")
_BRACKET = re.compile(r"operator\s*(?:\(\)|[-<>=]+)|->|[<({\[]|[>)}\]]|::|,")


def split(text: str, separator: str = "::") -> list[str]:
    """Split at each `::` or `,` that is not within brackets."""
    parts, start, depth = [], 0, 0
    for found in _BRACKET.finditer(text):
        depth += (found[0] in "<({[") - (found[0] in ">)}]")
        if found[0] == separator and not depth:
            parts.append(text[start:found.start()].strip())
            start = found.end()
    return [*parts, text[start:].strip()]


@functools.lru_cache(maxsize=4096)
def comparable(name: str) -> str:
    """Drop what compilers and programmers write differently."""
    name = re.sub(r"\b(\d+)[uUlL]+\b", r"\1", names.in_usual_spelling(_UNWRITTEN.sub("", name)))
    name = re.sub(r"\bunsigned\b(?! \w)", "unsigned int", name)
    return re.sub(r"(?<=\W) +| +(?=\W)", "", name)


def without_arguments(name: str) -> str:
    """Drop a template's arguments from a name that is not qualified."""
    symbol = re.match(r"operator\s*(?:<=>|<<=?(?![\w(])|<=|<|->\*?|>>?=?)", name)
    return symbol[0] if symbol else name.partition("<")[0].strip()


def is_transparent(scope: Entry) -> bool:
    """Tell whether the names in a namespace are also those of the one around it."""
    return scope.tag == codes.TAG_namespace and (not scope.name or scope.has(codes.AT_export_symbols))


def of_scope(scope: Entry | None) -> str:
    """Return the path of a namespace or a class."""
    if scope is None or scope.tag not in (codes.TAG_namespace, *codes.CLASS_TAGS):
        return ""
    outer = of_scope(scope.scope)
    return outer if is_transparent(scope) else comparable(f"{outer}::{scope.name or scope.offset}".removeprefix("::"))
