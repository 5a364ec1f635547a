"""The fields of a packed struct. The debug information has only its name and size, so they come from the source."""
from __future__ import annotations

import os
import re

from ...dwarf import lookup
from ...errors import UnknownLayout
from ...paths import os_path
from ..datatypes import ENUM, STRUCT, Field, Type
from ..dwarf_types import DwarfType
from ..memory import Program
from .source import files, read
from .type_names import primitive

_BRACKET_OR_END = re.compile(r"[][(){},;]")
_FIELD = re.compile(r'(?:@"([^"]*)"|(\w+))\s*:\s*(.*?)\s*(?:=[^{}]*(?:\{\s*\})?)?', re.DOTALL)
_DECLARATION = re.compile(r"(pub|const|var|fn|inline|export|extern|test|comptime|usingnamespace)\s")
_DEEPEST = 8


class _Folders(dict[str, list[str]]):
    """Those of a module's source files, by its path."""


def fields_of(datatype: DwarfType) -> list[Field]:
    """Raises UnknownLayout unless one declaration, no newer than the program, has that name and size."""
    *path, name = datatype.name.split(".")
    module = lookup.module_of(datatype.entry).GetFileSpec().fullpath or ""
    found = []
    for folder in _folders(datatype.program, datatype, module):
        for length in range(1, len(path) + 1):
            source = read(os.path.join(folder, *path[:length]) + ".zig", module)
            if re.search(_declaration(name), source):
                found.append(_named(name, source, datatype, 0))
    if len(found) != 1 or found[0].kind != STRUCT or found[0].size != datatype.size:
        raise UnknownLayout(datatype.name)
    return found[0].fields


def _folders(program: Program, datatype: DwarfType, path: str) -> list[str]:
    folders = program.cache(_Folders)
    if path not in folders:
        written = {file.GetDirectory() or "." for file in files(lookup.module_of(datatype.entry))}
        folders[path] = sorted({os.path.realpath(os_path(folder)) for folder in written})
    return folders[path]


def _declaration(name: str) -> str:
    return rf"\bconst\s+{re.escape(name)}\s*=\s*"


def _named(name: str, source: str, outer: Type, depth: int) -> Type:
    starts = [match.end() for match in re.finditer(_declaration(name), source)]
    if len(starts) != 1:
        raise UnknownLayout(name)
    datatype = _parsed(_items(source, starts[0])[0], source, outer, depth + 1)
    return datatype.renamed(name) if datatype.kind in (STRUCT, ENUM) else datatype


def _parsed(text: str, source: str, outer: Type, depth: int) -> Type:
    """Read a type: an integer, a bool, an enum, a packed struct, or the name of one in the same file."""
    if depth > _DEEPEST:
        raise UnknownLayout(text)
    if re.fullmatch(r"\w+", text):
        return primitive(text, outer.language) or _named(text, source, outer, depth)
    head = re.match(r"(packed\s+struct|enum)\s*(?:\(\s*(\w+)\s*\))?\s*\{", text)
    if head is None or (head[1] == "enum" and not head[2]):
        raise UnknownLayout(text)
    items = [item for item in _items(text, head.end()) if item and not _DECLARATION.match(item)]
    if head[1] == "enum":
        return _enum(_parsed(head[2], source, outer, depth + 1), items)
    fields, offset = [], 0
    for item in items:
        match = _FIELD.fullmatch(item)
        if match is None:
            raise UnknownLayout(item)
        datatype = _parsed(match[3], source, outer, depth + 1)
        if datatype.bits:
            fields.append(Field(match[1] or match[2], datatype, offset, datatype.bits))
        offset += datatype.bits
    backing = primitive(f"u{offset}", outer.language)
    assert backing is not None
    packed = Type(STRUCT, "packed struct", backing.size, language=outer.language)
    packed.fields, packed.bits = fields, offset
    return packed


def _enum(tag: Type, items: list[str]) -> Type:
    enum, number = Type(ENUM, "enum", tag.size, tag.signed, tag.language), -1
    enum.bits = tag.bits
    for item in items:
        name, _, constant = (part.strip() for part in item.partition("="))
        try:
            base, _, shift = constant.partition("<<")
            number = int(base, 0) << int(shift or "0", 0) if constant else number + 1
        except ValueError:
            raise UnknownLayout(item) from None
        if name != "_":
            enum.enumerators[name] = number
    return enum


def _items(text: str, start: int) -> list[str]:
    """Split at each comma, semicolon and end of a function, up to the bracket that closes the one before `start`."""
    items, depth = [], 0
    for token in _BRACKET_OR_END.finditer(text, start):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        item = text[start:token.start()].strip()
        ends_function = token[0] == "}" and re.match(r"((pub|inline|export)\s+)*(fn|test|comptime)\b", item)
        if depth < 0 or (depth == 0 and (token[0] in ",;" or ends_function)):
            items.append(item)
            start = token.end()
            if depth < 0:
                break
    return items or [""]
