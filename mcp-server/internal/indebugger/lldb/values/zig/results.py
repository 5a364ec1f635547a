"""Where Zig leaves a result. A function that returns through memory is described as returning nothing, so its source is read."""
from __future__ import annotations

import os
import re

import lldb

from ...dwarf import codes
from ...dwarf.reader import Entry
from ...errors import UnknownLayout
from ...machine.results import IN_MEMORY, Convention, Placement
from ..datatypes import BOOL, POINTER, STRUCT, VOID, Field, Type, array_of
from ..dwarf_types import dwarf_type, type_named
from ..language import Language
from ..memory import Program
from . import source, type_names

_AFTER_PARAMETERS = re.compile(r"\s*(?:(?:callconv|align|linksection)\([^)]*\)\s*)*((?:error\s*\{[^}]*\}\s*)?[^{]*?)\s*\{")


def result_of(program: Program, function: lldb.SBFunction, entry: Entry, convention: Convention,
              language: Language) -> tuple[Type, list[Placement]]:
    datatype = dwarf_type(program, entry.type, language)
    if datatype.kind == VOID:
        return _declared(program, function, entry, language) or datatype, [IN_MEMORY]
    if datatype.is_vector:
        placement = convention.of_c(datatype) if datatype.size == 2 * program.word_size and datatype.target.kind != BOOL else None
    elif datatype.kind == STRUCT and all(not field.bit_size for field in datatype.fields):  # a slice, or an extern struct
        placement = convention.of_c(datatype)
    else:
        placement = convention.of_scalar(datatype)
    if placement and datatype.kind == BOOL:
        placement = (placement[0]._replace(is_bit=True),)
    return datatype, [] if placement is None else [placement]


def _declared(program: Program, function: lldb.SBFunction, entry: Entry, language: Language) -> Type | None:
    """Return None if the function has no result, or its source is not at hand."""
    start = function.GetStartAddress()
    path, module = start.GetLineEntry().GetFileSpec().fullpath or "", start.GetModule()
    text = source.read(path, module.GetFileSpec().fullpath or "")
    text = text.split("\n", (entry.number(codes.AT_decl_line) or 1) - 1)[-1]
    head = re.match(r"[^\n(]*\bfn\s[^(]*\(", text)
    signature = head and _AFTER_PARAMETERS.match(text, source.closing(text, head.end()))
    if not signature or signature[1] in ("void", "noreturn"):
        return None
    scope = entry.text(codes.AT_linkage_name).rpartition(".")[0] or os.path.basename(path).removesuffix(".zig")

    def named(name: str) -> Type:
        """Look in the function's own container, then in those around it."""
        if name in ("Self", "@This()") and (name != "Self" or not re.search(r"\bconst Self = (?!@This\(\))", text)):
            spellings = [scope]
        else:
            spellings = [".".join([*scope.split(".")[:depth], name]) for depth in range(scope.count(".") + 1, 0, -1)]
        for spelling in spellings:
            found = type_named(program, spelling, language, module)
            if found is not None and found.name == spelling:
                return found
        raise UnknownLayout(name)

    return _spelled(" ".join(signature[1].split()), named, language)


def _spelled(text: str, named: type_names.Lookup, language: Language) -> Type:
    if union := re.fullmatch(r"(error ?\{[^}]*\}|[\w.]*) ?!(.*)", text):
        payload, code = _spelled(union[2].strip(), named, language), type_names.spelled("u16", named, language)
        members = [("value", payload), ("tag", code)]
        return _struct(text, members if payload.alignment >= code.alignment else members[::-1], language)
    if array := re.fullmatch(r"\[(\d+)\](.*)", text):
        return array_of(_spelled(array[2], named, language), int(array[1]))
    if text.startswith("?") and not re.match(r"\?(\*|\[[\]*:])", text):
        payload = _spelled(text[1:], named, language)
        if payload.kind == POINTER or not payload.size:
            raise UnknownLayout(text)
        return _struct(text, [("data", payload), ("some", type_names.spelled("u8", named, language))], language)
    return type_names.spelled(text, named, language)


def _struct(name: str, members: list[tuple[str, Type]], language: Language) -> Type:
    fields, end = [], 0
    for member, datatype in members:
        start = -(-end // datatype.alignment) * datatype.alignment
        fields.append(Field(member, datatype, start * 8, 0))
        end = start + datatype.size
    alignment = max(datatype.alignment for _, datatype in members)
    made = Type(STRUCT, name, -(-end // alignment) * alignment, language=language)
    made.fields = fields
    return made
