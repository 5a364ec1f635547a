"""How Zig differs from C."""
from __future__ import annotations

import functools
import re

from ..datatypes import ARRAY, STRUCT, Type
from ..language import Language
from ..memory import Program
from ..type_names import with_sized_primitives
from ..views import Decoder
from . import decoders, error_names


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

    precedence = ("||", "&&", "== !=", "< > <= >=", "| ^ & orelse", "<< >>", "+ -", "* / %", "as")
    lldb_can_compile = False
    converts_implicitly = False
    length_methods = (*Language.length_methods, "count")

    folds_constants = True
    returns_aggregates_as_c = False
    runtime_handles_faults = True

    def decoder_for(self, datatype: Type) -> Decoder | None:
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
        return _shortened(datatype.written)

    def enumerator_text(self, enum: Type, name: str) -> str:
        return "." + name

    def type_spellings(self, name: str, filename: str) -> list[str]:
        return [name, f"{filename.removesuffix('.zig')}.{name}"]  # a file is a namespace

    def error_names(self, program: Program) -> list[str]:
        return error_names.all_of(program)


@functools.lru_cache(maxsize=1024)
def _shortened(name: str) -> str:
    name = re.sub(r"array_list\.Aligned(?:Managed)?\((.*),null\)", r"ArrayList(\1)", name)
    name = with_sized_primitives(re.sub(r"\b[a-z_]\w*\.(?=[A-Za-z_])", "", name))
    if array := re.fullmatch(r"(.*?) ?((\[\d+\])+)", name):
        return array[2] + array[1]
    if pointer := re.fullmatch(r"(.*?) (\*+)", name):
        return pointer[2] + pointer[1]
    return name


ZIG = _Zig()
