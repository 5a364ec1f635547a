"""Where Zig leaves a result. A function that returns through memory is described as returning nothing, so its source is read."""
from __future__ import annotations

import re
from collections.abc import Iterator

import lldb

from ...dwarf import codes, lookup
from ...dwarf.reader import Entry
from ...errors import UnknownLayout
from ...machine.results import IN_MEMORY, Convention, Placement
from ..datatypes import ARRAY, BOOL, FLOAT, POINTER, STRUCT, VOID, Field, Type, array_of
from ..dwarf_types import dwarf_type, type_named
from ..language import Language
from ..memory import Program
from . import source, type_names

_BEFORE_PARAMETERS = re.compile(r"[^\n(]*\bfn\s+([^(]*)\(")
_AFTER_PARAMETERS = re.compile(r"\s*(?:(?:callconv|align|linksection)\([^)]*\)\s*)*((?:error\s*\{[^}]*\}\s*)?[^{]*?)\s*\{")


def result_of(program: Program, function: lldb.SBFunction, entry: Entry, caller: lldb.SBFrame, convention: Convention,
              language: Language) -> tuple[Type, list[Placement]]:
    datatype = dwarf_type(program, entry.type, language)
    if datatype.kind == VOID:
        return _declared(program, function, entry, caller, language) or datatype, [IN_MEMORY]
    if datatype.is_vector:
        placement = convention.of_c(datatype) if datatype.size == 2 * program.word_size and datatype.kind == ARRAY else None
    elif datatype.kind == STRUCT and all(not field.bit_size for field in datatype.fields):  # a slice, or an extern struct
        placement = None if _has_float_array(datatype) else convention.of_c(datatype)
    else:
        placement = convention.of_scalar(datatype)
    if placement and datatype.kind == BOOL:
        placement = (placement[0]._replace(is_bit=True),)
    return datatype, [] if placement is None else [placement]


def _has_float_array(datatype: Type) -> bool:
    """Zig 0.15 does not return one where C does."""
    if datatype.kind == ARRAY:
        return datatype.target.kind == FLOAT or _has_float_array(datatype.target)
    return datatype.kind == STRUCT and any(_has_float_array(field.type) for field in datatype.fields)


def _source_from(address: lldb.SBAddress, line: int) -> tuple[str, int]:
    """Return the file that some code is of, and where a line starts in it."""
    text = source.read(address.GetLineEntry().GetFileSpec().fullpath or "", address.GetModule().GetFileSpec().fullpath or "")
    return text, len(text) - len(text.split("\n", line - 1)[-1])


def _declared(program: Program, function: lldb.SBFunction, entry: Entry, caller: lldb.SBFrame, language: Language) -> Type | None:
    """Return None if the function has no result, or its source is not at hand."""
    text, start = _source_from(function.GetStartAddress(), entry.number(codes.AT_decl_line) or 1)
    head = _BEFORE_PARAMETERS.match(text, start)
    signature = head and _AFTER_PARAMETERS.match(text, source.closing(text, head.end()))
    if not head or not signature or signature[1] in ("void", "noreturn"):
        return None
    scope = entry.text(codes.AT_linkage_name).rpartition(".")[0]

    def named(name: str) -> Type:
        """Look in the function's own container, then in those around it."""
        aliases = re.finditer(rf"\bconst {re.escape(name)} = @This\(\);", text)
        if name == "@This()" or any(source.opening(text, alias.start()) == source.opening(text, start) for alias in aliases):
            spellings = [scope]
        else:
            spellings = [".".join([*scope.split(".")[:depth], name]) for depth in range(scope.count(".") + 1, 0, -1)]
        for spelling in spellings:
            found = type_named(program, spelling, language, function.GetStartAddress().GetModule())
            if found is not None and found.name == spelling:
                return found
        raise UnknownLayout(name)

    try:
        return _spelled(" ".join(signature[1].split()), named, language)
    except UnknownLayout:  # it is generic, or an alias
        return _assigned(program, head[1], caller, language)


def _assigned(program: Program, callee: str, caller: lldb.SBFrame, language: Language) -> Type:
    """Take the type of the variable in a caller's `const x = callee(…);`, with or without `try`."""
    call = program.target.ResolveLoadAddress(caller.GetPC() - 1)
    line = call.GetLineEntry().GetLine()
    text, start = _source_from(call, line)
    statement = re.compile(rf"\s*(?:const|var) (\w+) = (try )?[\w.]*\b{re.escape(callee)}\(").match(text, start)
    end = source.closing(text, statement.end()) if statement else 0
    if statement and text.startswith(";", end) and f"{callee}(" not in text[statement.end():end]:
        variables = [each for each in _variables(lookup.of_function(program, caller.GetFunction()))
                     if each.name == statement[1] and each.number(codes.AT_decl_line) == line]
        if len({each.type for each in variables}) == 1:
            datatype = dwarf_type(program, variables[0].type, language)
            if datatype.size:
                return _error_union(f"!{datatype.name}", datatype) if statement[2] else datatype
    raise UnknownLayout(callee)


def _variables(scope: Entry | None) -> Iterator[Entry]:
    for child in scope.children(codes.TAG_variable, codes.TAG_lexical_block) if scope else ():
        yield from (child,) if child.tag == codes.TAG_variable else _variables(child)


def _error_union(name: str, payload: Type) -> Type:
    code = type_names.primitive("u16", payload.language)
    assert code is not None
    members = [("value", payload), ("tag", code)]
    return _struct(name, members if payload.alignment >= code.alignment else members[::-1], payload.language)


def _spelled(text: str, named: type_names.Lookup, language: Language) -> Type:
    if union := re.fullmatch(r"(error ?\{[^}]*\}|[\w.]*) ?!(.*)", text):
        return _error_union(text, _spelled(union[2].strip(), named, language))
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
