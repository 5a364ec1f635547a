"""How C and C++ differ from the defaults."""
from __future__ import annotations

import lldb

from ...dwarf import codes
from ...dwarf.reader import Entry
from ...errors import ExpressionError
from ...machine.results import BY_ADDRESS, IN_MEMORY, VECTOR, Convention, Passing, Piece, Placement
from .. import lldb_formatters
from ..datatypes import OTHER, STRUCT, Type
from ..dwarf_types import dwarf_type
from ..language import Language
from ..memory import Program
from ..type_names import base_name
from ..views import Decoder
from . import lambdas, library, results


class _C(Language):
    extensions: tuple[str, ...] = ("c",)

    def decoder_for(self, datatype: Type) -> Decoder | None:
        if datatype.kind == OTHER and "::*" in datatype.name:
            from . import member_pointers
            return member_pointers.view
        if datatype.kind != STRUCT:
            return None
        return library.decoder_for(datatype) or lambdas.decoder_for(datatype) or lldb_formatters.formatted_or_record

    def is_optional(self, datatype: Type) -> bool:
        return library.parse(datatype.name).base == "optional"

    def is_standard(self, datatype: Type) -> bool:
        return datatype.name.startswith("std::")

    def type_name(self, datatype: Type) -> str:
        if datatype.name == "std::tuple<>":  # LLDB 20 drops GCC's parameter packs
            from . import libstdcxx
            return f"std::tuple<{', '.join(map(self.type_name, libstdcxx.tuple_arguments(datatype)))}>"
        return super().type_name(datatype)

    def enumerator_text(self, enum: Type, name: str) -> str:
        return f"{base_name(enum.name)}::{name}" if enum.is_scoped else name

    def expand_macro(self, name: str) -> str | None:
        return "*__errno_location()" if name == "errno" else "(size_t)-1" if name.endswith("::npos") else None

    def result_of(self, program: Program, function: lldb.SBFunction, entry: Entry, caller: lldb.SBFrame,
                  convention: Convention) -> tuple[Type, list[Placement]]:
        datatype = dwarf_type(program, entry.type, self)
        placement = IN_MEMORY if self.has_classes and results.needs_address(datatype) else convention.of_c(datatype)
        if placement is None:
            return datatype, []
        # Some versions of Clang return a struct of one __float128 through memory.
        is_disputed = datatype.kind == STRUCT and placement[:1] == (Piece(VECTOR, 0, 16),) \
            and "clang" in entry.unit.root.text(codes.AT_producer)
        return datatype, [IN_MEMORY, placement] if is_disputed else [placement]

    def passing(self, program: Program, entry: Entry, address: int, arguments: list[Type | None], convention: Convention) -> Passing:
        def placed(datatype: Type, of_class: Placement) -> Placement:
            placement = of_class if self.is_copied_by_code(datatype) else convention.of_c(datatype)
            if placement is None:
                raise ExpressionError(f"cannot call {entry.name}: how a {self.type_name(datatype)} is passed is not known")
            return placement

        result = dwarf_type(program, entry.type, self)
        return Passing(result, placed(result, IN_MEMORY), [placed(each, BY_ADDRESS) if each else BY_ADDRESS for each in arguments])


class _Cpp(_C):
    name = "C++"
    extensions = ()  # it has many, and the standard headers have none, so it gets the files that no other claims
    has_classes = True
    has_overloading = True
    lldb_drops_members = True
    pointers_may_own = True
    implicit_receiver = "this"

    def is_copied_by_code(self, datatype: Type) -> bool:
        return results.needs_address(datatype)

    def describe(self, datatype: Type, program: Program) -> None:
        library.describe(datatype, program)


C, CPP = _C(), _Cpp()
