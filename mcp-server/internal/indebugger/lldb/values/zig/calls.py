"""How Zig passes arguments. Unless a function follows C, it first takes the trace that a returned error is added to."""
from __future__ import annotations

import re

import lldb

from ...dwarf import codes
from ...dwarf.reader import Entry
from ...errors import ExpressionError
from ...machine.results import BY_ADDRESS, IN_MEMORY, Convention, Passing, Placement
from ..datatypes import NUMBERS, POINTER, STRUCT, VOID, Type
from ..memory import Program
from ..type_names import short_name
from . import source


def passing(program: Program, function: lldb.SBFunction, entry: Entry, result: tuple[Type, list[Placement]], arguments: list[Type],
            convention: Convention) -> Passing:
    start = function.GetStartAddress()
    text = source.read(start.GetLineEntry().GetFileSpec().fullpath or "", start.GetModule().GetFileSpec().fullpath or "")
    head = text.split("\n", (entry.number(codes.AT_decl_line) or 1) - 1)[-1].partition("{")[0]
    if not re.match(r"[^\n(]*\bfn\s", head):
        raise ExpressionError(f"cannot call {entry.name}: only its source says how it takes its arguments")
    is_c = bool(re.search(r"\bexport\b|callconv\(\.[cC]\)", head))
    traces = start.GetModule().FindSymbol("builtin.returnError").IsValid()
    if re.search(r"\b(comptime|anytype)\b", head) or not (is_c or ("callconv" not in head and traces)):
        raise ExpressionError(f"cannot call {entry.name}: how it takes its arguments is not known")

    def placed(datatype: Type) -> Placement:
        is_slice = datatype.kind == STRUCT and datatype.name.startswith(("[]", "[:"))
        placement = None
        if is_c or is_slice:
            placement = convention.of_c(datatype)
        elif datatype.kind in (*NUMBERS, POINTER) and datatype.size <= program.word_size:
            placement = convention.of_scalar(datatype)
        elif datatype.kind == STRUCT and datatype.size and re.fullmatch(r"[\w.]+", datatype.name) and not datatype.is_union \
                and not any(field.bit_size or field.name in ("tag", "payload") for field in datatype.fields):
            placement = BY_ADDRESS
        if placement is None:
            raise ExpressionError(f"cannot call {entry.name}: how Zig passes a {short_name(datatype)} is not known")
        return placement

    datatype, placements = result
    is_void = datatype.kind == VOID and re.search(r"\)\s*void\s*$", head)
    if not is_void and (datatype.kind == VOID or len(placements) != 1 or (placements[0] == IN_MEMORY and not datatype.size)):
        raise ExpressionError(f"cannot call {entry.name}: the type of its result is not known")
    return Passing(datatype, () if is_void else placements[0], [placed(each) for each in arguments], spreads=not is_c,
                   hidden=b"" if is_c else bytes(3 * program.word_size))
