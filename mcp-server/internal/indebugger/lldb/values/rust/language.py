"""How Rust differs from C."""
from __future__ import annotations

import functools
import re
from collections.abc import Mapping
from typing import Callable

import lldb

from ...dwarf import codes, names
from ...dwarf.reader import Entry
from ...machine.results import Convention, Passing, Placement
from ..datatypes import ARRAY, ENUM, STRUCT, Type
from ..dwarf_types import dwarf_type
from ..language import Language
from ..memory import Program
from ..primitives import WIDE_CHARACTER
from ..type_names import base_name, with_sized_primitives
from ..views import Decoder
from . import decoders, results
from .lldb_enums import VARIANTS


class _Rust(Language):
    name = "Rust"
    hidden_locals: Mapping[str, str] = {
        "iter": r"\bfor\b", "val": r"\?", "residual": r"\?", "args": r"\w!", "_task_context": "", "__awaitee": "",
    }
    extensions = ("rs",)

    character_types = ("char32_t",)  # what LLDB calls "char" is an i8
    has_c_strings = False
    has_flexible_arrays = False
    has_flag_enums = False
    has_zero_sized_types = True
    has_function_items = True
    lldb_renames_types = True

    pointers_read_as_content = True
    pointers_may_own = True
    dot_follows_pointers = True

    null_text = "null"
    void_text = "()"

    includes_headers = False
    has_unscoped_enumerators = False
    block_starts_at_declaration = True

    precedence = ("||", "&&", "== !=", "< > <= >=", "|", "^", "&", "orelse", "<< >>", "+ -", "* / %", "as")
    lldb_can_compile = False
    converts_implicitly = False
    has_overloading = True
    casts_saturate = True
    not_flips_bits = True
    can_borrow_literals = True
    can_dereference_sequences = True
    content_hides_members = True
    success_variants = ("Some", "Ok")

    returns_aggregates_as_c = False
    runtime_handles_faults = True

    def decoder_for(self, datatype: Type) -> Decoder | None:
        return decoders.decoder_for(datatype)

    def is_optional(self, datatype: Type) -> bool:
        return datatype.name.startswith("core::option::Option<")

    def is_standard(self, datatype: Type) -> bool:
        return datatype.kind not in (STRUCT, ENUM) or datatype.name.startswith(("core::", "alloc::", "std::", "(", "&", "*"))

    def derives(self, program: Program, datatype: Type, trait: str, compiled: Callable[[], int | None]) -> bool | None:
        from . import source

        return source.derives(program, datatype, trait, compiled)

    def is_raw_pointer(self, pointer: Type) -> bool:
        return pointer.written.startswith("*")

    def type_name(self, datatype: Type) -> str:
        name = datatype.written
        if datatype.kind == ARRAY and name != "str":
            return f"[{self.type_name(datatype.target)}; {datatype.length}]"
        if not datatype.is_renamed:
            return shortened(name)
        # LLDB rewrites only the names that it takes for templates. In the others, `char` is Rust's.
        if (name.startswith(("&", "(", "*")) or VARIANTS in datatype.members) and "unsigned" not in name:
            name = name.replace("char>", "char32_t>").replace("char]", "char32_t]")
        return shortened(with_sized_primitives(name))

    def local_name(self, name: str, function: str) -> str:
        """A closure that uses only `a.b` captures it as `a__b`."""
        return re.sub(r"(?<=[^\W_])__(?=[^\W_])", ".", name) if re.search(r"(\{|\$u7b\$)closure|async_", function) else name

    def function_path(self, block: Entry | None, name: str) -> str:
        while block is not None and block.tag == codes.TAG_lexical_block:
            block = block.parent
        return names.stored(block.origin or block) if block else name

    def absolute_path(self, function: str, path: str) -> str:
        return path.replace("crate::", function.partition("::")[0] + "::", 1) if path.startswith("crate::") else path

    def homes(self, function: str, written: list[str]) -> list[str]:
        """A module does not see the names of the one around it. What `use` brings in is not recorded."""
        parts = re.sub(r"<.*", "", function).split("::")
        while len(parts) > 1 and parts[-1].startswith("{"):  # a closure, or an async block
            parts.pop()
        module = parts[:-1]
        while len(module) > 1 and not module[-1][:1].islower():  # an impl, or a type
            module = module[:-1]
        if written[:1] == ["Self"]:
            return ["::".join(parts[:-1] + written[1:])]
        if written[:1] in (["crate"], ["self"]):
            return ["::".join((module[:1] if written[0] == "crate" else module) + written[1:])]
        supers = written.count("super")
        return ["::".join(home + written[supers:]) for home in ([module[:-supers]] if supers else [parts, module])]

    def why_missing(self, name: str, has_macros: bool) -> str:
        return "; rustc does not describe a const" if name.rpartition("::")[2].isupper() else ""

    def enumerator_text(self, enum: Type, name: str) -> str:
        return f"{base_name(enum.name)}::{name}"

    def builtin_type(self, name: str) -> Type | None:
        return WIDE_CHARACTER if name == "char" else None

    def result_of(self, program: Program, function: lldb.SBFunction, entry: Entry, caller: lldb.SBFrame,
                  convention: Convention) -> tuple[Type, list[Placement]]:
        datatype = dwarf_type(program, entry.type, self)
        return datatype, results.placements(datatype, convention, program.word_size)

    def result_at_return(self, program: Program, function: lldb.SBFunction, entry: Entry, convention: Convention) -> tuple[Type, list[Placement]]:
        from . import source

        datatype, placements = super().result_at_return(program, function, entry, convention)
        is_extern = source.is_extern(function, entry) if len(set(placements)) > 1 else None
        return datatype, placements if is_extern is None else placements[-1:] if is_extern else placements[:2]

    def passing(self, program: Program, entry: Entry, address: int, arguments: list[Type | None], convention: Convention) -> Passing:
        from . import calls

        return calls.passing(program, entry, address, dwarf_type(program, entry.type, self), list(filter(None, arguments)), convention)


@functools.lru_cache(maxsize=1024)
def shortened(name: str) -> str:
    name = re.sub(r", (alloc::alloc::Global|std::[\w:]+::RandomState)", "", name)
    name = re.sub(r"(\b\w+|\{\w+#\d+\})::", "", name).replace(" >", ">").replace(" >", ">")
    if pointer := re.fullmatch(r"(.*?) (\*+)", name):
        return "&" * len(pointer[2]) + pointer[1]
    return "()" if name == "void" else name


RUST = _Rust()
