"""Tells the standard library's types by their names, and chooses their decoders."""
from __future__ import annotations

import functools
import re
from typing import NamedTuple

from ..datatypes import STRUCT, Type
from ..memory import Program
from ..type_names import template_arguments
from ..views import Decoder

_CLASS = re.compile(r"((?:std|__gnu_cxx|__gnu_debug)::(?:(?:__\w+|chrono|filesystem|placeholders)::)*)(\w+)(<.*>)?")
_LIBCXX_NAMESPACE = re.compile(r"std::__([1-3]|ndk1|Cr)::")
_STREAMS = ("basic_ostream", "basic_istream", "basic_iostream", "basic_streambuf")
_STRING_STREAMS = ("basic_ostringstream", "basic_istringstream", "basic_stringstream", "basic_stringbuf")
_QUANTITIES = ("complex", "duration", "time_point", "expected")
ERRORS = ("logic_error", "domain_error", "invalid_argument", "length_error", "out_of_range",
          "runtime_error", "range_error", "overflow_error", "underflow_error", "system_error")
_BARE_ERRORS = ("exception", "bad_alloc", "bad_array_new_length", "bad_cast", "bad_typeid", "bad_exception", "bad_function_call",
                "bad_weak_ptr")  # they have no members


class Name(NamedTuple):
    """That of a class of the library. All its parts are empty for any other type."""

    namespace: str
    base: str
    arguments: tuple[str, ...]

    @property
    def is_libcxx(self) -> bool:
        return _LIBCXX_NAMESPACE.match(self.namespace) is not None


@functools.lru_cache(maxsize=1024)
def parse(name: str) -> Name:
    match = _CLASS.fullmatch(name)
    arguments = template_arguments(match[3]) if match and match[3] else ()
    return Name(match[1], match[2], arguments) if match and arguments is not None else Name("", "", ())


def decoder_for(datatype: Type) -> Decoder | None:
    """The decoders are imported at first use, which spares the programs in other languages."""
    name = parse(datatype.name)
    if datatype.kind != STRUCT or not name.base:
        return None
    if name.base in (*_STRING_STREAMS, *ERRORS, *_BARE_ERRORS) or (name.base == "basic_string" and not datatype.fields):
        from . import abi
        return abi.decoder_for(name)
    is_placeholder = name.base in ("_Placeholder", "__ph")  # its name says all
    if not datatype.is_complete and not is_placeholder:
        return None
    if is_placeholder or name.base in ("function", "any", "_Bind", "_Bind_result", "__bind", "__bind_r"):
        from . import erased
        return erased.decoder_for(name)
    if name.base in _QUANTITIES:
        from . import quantities
        return quantities.DECODERS[name.base]
    if name.is_libcxx or (name.base == "initializer_list" and "__begin_" in datatype.members):
        from . import libcxx
        return libcxx.DECODERS.get(name.base)
    from . import libstdcxx
    return libstdcxx.unchecked if "__debug::" in name.namespace else libstdcxx.DECODERS.get(name.base)


def describe(datatype: Type, program: Program) -> None:
    """Add what the ABI fixes to a class whose definition is in the library's own debug information, which is rarely installed."""
    name = parse(datatype.name)
    if name.base in (*_STREAMS, *_STRING_STREAMS, *ERRORS, *_BARE_ERRORS):
        datatype.is_polymorphic = True
    elif name.base == "basic_string":
        from . import abi
        size = abi.string_size(name, program)
        if size:
            datatype.size, datatype.alignment, datatype.is_complete = size, program.word_size, True
