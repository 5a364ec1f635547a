"""A lambda's class has no name, so its value says where it was written."""
from __future__ import annotations

import lldb

from ...dwarf import codes, lookup
from ...dwarf.reader import Entry
from .. import basic_views
from ..datatypes import Type
from ..dwarf_types import DwarfType
from ..views import Decoder, Record


def decoder_for(datatype: Type) -> Decoder | None:
    if not isinstance(datatype, DwarfType):
        return _from_lldb(datatype)
    entry = datatype.entry
    if entry.name and not entry.name.startswith("<lambda"):
        return None
    calls = [method for method in entry.children(codes.TAG_subprogram) if method.name.startswith("operator()")]
    is_from_gcc = any(call.has(codes.AT_artificial) for call in calls)
    if not is_from_gcc and not (calls and entry.tag == codes.TAG_class_type):
        return None
    places = (*map(_start, calls), *map(_declaration, (entry, *entry.children(codes.TAG_member))))
    label = next((f"lambda at {place}" for place in places if place), "lambda")
    captures = [(field.name.removeprefix("__") if is_from_gcc else field.name, field) for field in datatype.fields]
    return lambda value: Record([(name, value.field(field)) for name, field in captures], label)


def _from_lldb(datatype: Type) -> Decoder | None:
    """LLDB does not say where a type was declared."""
    sbtype = datatype.sb
    if sbtype is None or not datatype.name.endswith("(unnamed class)"):
        return None
    names = (sbtype.GetMemberFunctionAtIndex(index).GetName() for index in range(sbtype.GetNumberOfMemberFunctions()))
    return (lambda value: Record(basic_views.record(value).members, "lambda")) if "operator()" in names else None


def _start(function: Entry) -> str:
    """GCC gives no line for the class, but defines its method within it."""
    address = function.address(codes.AT_low_pc)
    line = lookup.module_of(function).ResolveFileAddress(address).GetLineEntry() if address else None
    return f"{line.GetFileSpec().GetFilename()}:{line.GetLine()}" if line and line.GetLine() else ""


def _declaration(entry: Entry) -> str:
    line, file = entry.number(codes.AT_decl_line), entry.number(codes.AT_decl_file)
    if not line or file is None:
        return ""
    units = list(lookup.module_of(entry).FindCompileUnits(lldb.SBFileSpec(entry.unit.root.name.rpartition("/")[2], False)))
    # Two units may have one file's name.
    name = units[0].GetCompileUnit().GetSupportFileAtIndex(file).GetFilename() if len(units) == 1 else None
    return f"{name}:{line}" if name else f"line {line}"
