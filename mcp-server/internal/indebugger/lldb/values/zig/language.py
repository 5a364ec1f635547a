"""How Zig differs from C."""
from __future__ import annotations

import functools
import re

import lldb

from ...dwarf import codes
from ...dwarf.reader import Entry
from ...machine.results import Convention, Passing, Placement
from ..datatypes import ARRAY, STRUCT, Type
from ..dwarf_types import DwarfType
from ..language import Language
from ..memory import Program
from ..type_names import with_sized_primitives
from ..views import Decoder
from . import decoders, error_names, refining, results


class _Zig(Language):
    name = "Zig"
    extensions = ("zig",)

    character_types = ()  # what LLDB calls "char" is an i8
    has_flexible_arrays = False
    has_flag_enums = False
    has_zero_sized_types = True
    lldb_renames_types = True

    dot_follows_pointers = True

    null_text = "null"
    void_text = "{}"

    includes_headers = False
    has_unscoped_enumerators = False
    paths_use_dots = True

    precedence = ("||", "&&", "== !=", "< > <= >=", "| ^ & orelse", "<< >>", "+ - +% -%", "* / % *%", "as")
    lldb_can_compile = False
    converts_implicitly = False
    length_methods = (*Language.length_methods, "count")

    stores_arguments_late = passes_bool_as_bit = True
    returns_aggregates_as_c = False
    runtime_handles_faults = True

    def refine(self, datatype: Type) -> None:
        if isinstance(datatype, DwarfType):
            refining.refine(datatype)

    def decoder_for(self, datatype: Type) -> Decoder | None:
        if refining.is_packed(datatype):
            return decoders.unknown_packed
        return decoders.decoder_for(datatype)

    def is_optional(self, datatype: Type) -> bool:
        return datatype.name.startswith("?")

    def is_error_union(self, datatype: Type) -> bool:
        return datatype.kind == STRUCT and "!" in datatype.name

    def is_standard(self, datatype: Type) -> bool:
        return self.is_optional(datatype)

    def is_raw_pointer(self, pointer: Type) -> bool:
        return pointer.target.kind != ARRAY

    def type_name(self, datatype: Type) -> str:
        if datatype.kind == ARRAY or datatype.is_vector:
            element = self.type_name(datatype.target)
            return f"@Vector({datatype.length}, {element})" if datatype.is_vector else f"[{datatype.length}]{element}"
        return _shortened(with_sized_primitives(datatype.written) if datatype.is_renamed else datatype.written)

    def enumerator_text(self, enum: Type, name: str) -> str:
        return "." + name

    def function_path(self, block: Entry | None, name: str) -> str:
        while block is not None and block.tag == codes.TAG_lexical_block:
            block = block.parent
        return self.as_path((block and block.text(codes.AT_linkage_name)) or name)

    def as_path(self, name: str) -> str:
        return name.replace(".", "::")

    def why_missing(self, name: str, has_macros: bool) -> str:
        return "; Zig describes none that has no bits, or that was optimised away"

    def type_spellings(self, name: str, filename: str) -> list[str]:
        return [name, f"{filename.removesuffix('.zig')}.{name}"]  # a file is a namespace

    def error_names(self, program: Program) -> list[str]:
        return error_names.all_of(program)

    def result_of(self, program: Program, function: lldb.SBFunction, entry: Entry, caller: lldb.SBFrame,
                  convention: Convention) -> tuple[Type, list[Placement]]:
        return results.result_of(program, function, entry, caller, convention, self)

    def passing(self, program: Program, entry: Entry, address: int, arguments: list[Type | None], convention: Convention) -> Passing:
        from . import calls

        function = program.target.ResolveLoadAddress(address).GetFunction()
        result = self.result_of(program, function, entry, lldb.SBFrame(), convention)
        return calls.passing(program, function, entry, result, list(filter(None, arguments)), convention)


@functools.lru_cache(maxsize=1024)
def _shortened(name: str) -> str:
    name = re.sub(r"array_list\.Aligned(?:Managed)?\((.*),null\)", r"ArrayList(\1)", name)
    name = re.sub(r"\b[a-z_]\w*\.(?=[A-Za-z_])", "", name)
    if pointer := re.fullmatch(r"(.*?) (\*+)", name):
        return pointer[2] + pointer[1]
    return name


ZIG = _Zig()
