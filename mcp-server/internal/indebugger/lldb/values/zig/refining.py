"""Corrects the types that Zig's debug information describes wrongly."""
from __future__ import annotations

import contextlib
import re

from ...dwarf import codes, lookup
from ...errors import UnknownLayout
from ..datatypes import ARRAY, BOOL, ENUM, FLOAT, INT, OTHER, POINTER, STRUCT, VOID, Type
from ..dwarf_types import DwarfType, dwarf_type
from ..views import Word
from . import packed, source, type_names

_ARRAY_AS_ELEMENT = re.compile(r"(?:[]?(,]|=)\s*(?:const )?\[(\w+)(:[^]]+)?\](\w+)\b(?!\s*\{)")


def refine(datatype: DwarfType) -> None:
    if datatype.kind in (INT, FLOAT, VOID):
        _refine_number(datatype)
    elif datatype.kind == STRUCT and not datatype.entry.children(codes.TAG_member):
        _refine_bare_tag(datatype)
    elif datatype.is_vector:
        if datatype.target.kind == BOOL or datatype.target.bits != datatype.target.size * 8:
            datatype.kind = OTHER  # its elements are bits, and not as an array's
    elif datatype.kind == ARRAY:
        _refine_array(datatype)
    elif datatype.kind == POINTER and "align(" in datatype.name and (datatype.target.kind == BOOL or (
            datatype.target.kind in (INT, ENUM) and datatype.target.bits % 8)):
        datatype.target = unknown(datatype.target, "it may point into a packed struct, at a bit that is not recorded")


def is_packed(datatype: Type) -> bool:
    return datatype.kind == INT and "." in datatype.name


def unknown(like: Type, why: str) -> Type:
    datatype = Type(OTHER, like.name, like.size, language=like.language)
    datatype.decoder = lambda _: Word(f"<cannot tell: {why}>")
    return datatype


def unknown_row(row: Type) -> Type:
    return unknown(row, "a row may end in a sentinel, which the debug information leaves out")


def _refine_number(datatype: DwarfType) -> None:
    """The size of an integer is rounded up, that of an f80 is not, and a packed struct poses as an integer."""
    name = re.sub(r"@Vector\(\d+, (.*)\)", r"\1", datatype.name)  # a vector's element has the vector's name
    if re.fullmatch(r"[iuf][1-9]\d*|bool", name) and (exact := type_names.primitive(name, datatype.language)):
        datatype.kind, datatype.name, datatype.signed = exact.kind, name, exact.signed
        datatype.size, datatype.bits, datatype.alignment = exact.size, 8 if exact.kind == BOOL else exact.bits, exact.alignment
    elif is_packed(datatype):
        with contextlib.suppress(UnknownLayout):
            datatype.fields, datatype.kind = packed.fields_of(datatype), STRUCT
            datatype.alignment = min(datatype.size, 16) or 1  # that of its backing integer


def _refine_bare_tag(datatype: DwarfType) -> None:
    """A tagged union with no payloads has no members, and holds its tag's type."""
    tags = datatype.entry.children(codes.TAG_enumeration_type)
    if len(tags) == 1 and (datatype.size or tags[0].name.endswith(".tag_type.?")):
        tag = dwarf_type(datatype.program, tags[0], datatype.language)
        datatype.kind, datatype.signed, datatype.bits, datatype.enumerators = ENUM, tag.signed, tag.bits, tag.enumerators


def _refine_array(datatype: DwarfType) -> None:
    """[4:0]u8 is described as [4]u8, though it takes 5 bytes. That matters where it is an element, and only the source tells."""
    element = datatype.target
    if not element.has_known_size:
        datatype.target = unknown_row(element)
    elif element.kind == INT:
        uses = [(length.isdigit(), bool(sentinel)) for length, sentinel, name in _arrays(datatype)
                if name == element.name and (not length.isdigit() or int(length) == datatype.length)]
        if uses and all(has_sentinel for _, has_sentinel in uses) and any(is_literal for is_literal, _ in uses):
            datatype.size += element.size
        elif any(has_sentinel for _, has_sentinel in uses):
            datatype.has_known_size = False


class _Arrays(dict[str, set[tuple[str, str, str]]]):
    """By a module's path: the length, sentinel and element of each array type that its own source may use as an element."""


def _arrays(datatype: DwarfType) -> set[tuple[str, str, str]]:
    module = lookup.module_of(datatype.entry)
    known, path = datatype.program.cache(_Arrays), module.GetFileSpec().fullpath or ""
    if path not in known:
        known[path] = {use for file in source.own_files(module) for use in _ARRAY_AS_ELEMENT.findall(source.read(file, path))}
    return known[path]
