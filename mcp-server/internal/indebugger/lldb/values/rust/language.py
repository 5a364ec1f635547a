"""How Rust differs from C."""
from __future__ import annotations

import functools
import re

from ..datatypes import Type
from ..language import Language
from ..primitives import WIDE_CHARACTER
from ..type_names import base_name, with_sized_primitives
from ..views import Decoder
from . import decoders
from .enums import VARIANTS


class _Rust(Language):
    name = "Rust"
    extensions = ("rs",)

    character_types = ("char32_t",)  # what LLDB calls "char" is an i8
    has_c_strings = False
    has_flexible_arrays = False
    has_flag_enums = False
    has_zero_sized_types = True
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
        return True  # no method can be run, so there is no other meaning to prefer

    def is_raw_pointer(self, pointer: Type) -> bool:
        return pointer.written.startswith("*")

    def type_name(self, datatype: Type) -> str:
        name = datatype.written
        # LLDB rewrites only the names that it takes for templates. In the others, `char` is Rust's.
        if (name.startswith(("&", "(", "*")) or VARIANTS in datatype.members) and "unsigned" not in name:
            name = name.replace("char>", "char32_t>").replace("char]", "char32_t]")
        return _shortened(name)

    def enumerator_text(self, enum: Type, name: str) -> str:
        return f"{base_name(enum.name)}::{name}"

    def builtin_type(self, name: str) -> Type | None:
        return WIDE_CHARACTER if name == "char" else None


@functools.lru_cache(maxsize=1024)
def _shortened(name: str) -> str:
    name = re.sub(r", (alloc::alloc::Global|std::[\w:]+::RandomState)", "", name)
    name = with_sized_primitives(re.sub(r"(\b\w+|\{\w+#\d+\})::", "", name)).replace(" >", ">").replace(" >", ">")
    if array := re.fullmatch(r"(.*?) ?\[(\d+)\]", name):
        return f"[{array[1]}; {array[2]}]"
    if pointer := re.fullmatch(r"(.*?) (\*+)", name):
        return "&" * len(pointer[2]) + pointer[1]
    return "()" if name == "void" else name


RUST = _Rust()
