"""The type and message of a C++ exception, by the Itanium ABI's 64-bit layout."""
from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import lldb

from ..errors import ExpressionError
from ..expressions import calling
from ..machine import raw
from ..machine.registry import processor_of
from ..values import type_infos
from ..values.c_family.language import CPP
from ..values.datatypes import STRUCT, Type
from ..values.decoding import view_of
from ..values.escaping import decode
from ..values.memory import Program, program_of
from ..values.primitives import primitive_named
from ..values.type_names import short_c_name
from ..values.values import Value
from ..values.views import Text, Word

if TYPE_CHECKING:
    from ..operations.contract import Crash


class _Header(NamedTuple):
    """Offsets in a runtime's __cxa_exception, which the thrown object follows."""

    vendor: bytes
    type_info: int
    primary: int  # in the header that std::rethrow_exception makes: the address of the object
    tag: int
    size: int


# Those of libstdc++, of libc++abi, and of libc++abi before 10.
_HEADERS = (_Header(b"GNUC", 0, 0, 80, 112), _Header(b"CLNG", 16, 8, 96, 128), _Header(b"CLNG", 8, 0, 96, 128))
_MOST_MODULES, _WORDS_PER_MODULE = 32, 64
_STORED_MESSAGE = r"std::(runtime|logic)_error::what\("
_CALL_MICROSECONDS = 1_000_000


def being_thrown(frame: lldb.SBFrame, may_call: bool) -> Crash:
    """At the start of __cxa_throw, whose arguments are the object and its type_info."""
    processor = processor_of(frame.GetThread().GetProcess().GetTarget())
    return _describe(frame, processor.argument(frame, 0), processor.argument(frame, 1), may_call)


def current(frame: lldb.SBFrame, may_call: bool) -> Crash:
    """The exception that std::terminate was called for."""
    found = (_in_header(frame, address, header, may_call) for address in _possible_headers(frame, may_call) for header in _HEADERS)
    return next(filter(None, found), None) or {}


def being_caught(frame: lldb.SBFrame) -> Crash:
    """At the start of __cxa_begin_catch, whose argument points to the header's tag."""
    tag = processor_of(frame.GetThread().GetProcess().GetTarget()).argument(frame, 0) or 0
    return next(filter(None, (_in_header(frame, tag - header.tag, header, may_call=True) for header in _HEADERS)), None) or {}


def _in_header(frame: lldb.SBFrame, address: int, header: _Header, may_call: bool) -> Crash:
    process = frame.GetThread().GetProcess()
    tag = raw.read(process, address + header.tag, 8)[::-1]
    if tag[:7] != header.vendor + b"C++":
        return {}
    thrown = (raw.word(process, address + header.primary) or 0) if tag[7] else address + header.size
    return _describe(frame, thrown, raw.word(process, thrown - header.size + header.type_info), may_call)


def _possible_headers(frame: lldb.SBFrame, may_call: bool) -> Iterator[int]:
    """The runtime has the address in a thread-local variable with no symbol, or behind a pthread key. A call is the last resort."""
    process = frame.GetThread().GetProcess()
    processor = processor_of(process.GetTarget())
    for block in raw.words(process, processor.thread_local_table(frame), 2 * _MOST_MODULES)[2::2]:
        yield from filter(None, raw.words(process, block, _WORDS_PER_MODULE))
    yield from filter(None, (raw.word(process, data) for data in processor.thread_specific_data(frame)))
    for found in process.GetTarget().FindFunctions("__cxa_get_globals_fast") if may_call else ():
        globals_address = _call(frame, found.GetSymbol().GetStartAddress().GetLoadAddress(process.GetTarget()), 0)
        yield from filter(None, raw.words(process, globals_address, 1))


def _describe(frame: lldb.SBFrame, thrown: int | None, type_info: int | None, may_call: bool) -> Crash:
    program = program_of(frame.GetThread().GetProcess())
    facts: Crash = {}
    with contextlib.suppress(ExpressionError):
        if thrown and type_info and (name := type_infos.name(program, type_info)):
            facts["type"] = short_c_name(name, name)
            parts = type_infos.parts(program, type_info, thrown)
            exception = next((address for part, address in parts if type_infos.mangled_name(program, part) == "St9exception"), None)
            if exception is not None:
                facts["message"] = _what(frame, exception, may_call) or ""
            elif name in ("char const*", "char*"):
                facts["message"] = raw.c_string(program.process, program.word(thrown)) or ""
            else:
                facts["message"] = _plain_text(program, name, thrown)
    return facts


def _plain_text(program: Program, name: str, address: int) -> str:
    """Read a number or a string, which need no debug information."""
    datatype = primitive_named(name, program)
    if datatype is None:
        datatype = Type(STRUCT, name, 0, language=CPP)
        datatype.is_complete = False
        CPP.describe(datatype, program)
    view = view_of(Value(program, datatype, address)) if datatype.is_complete else None
    if isinstance(view, Text):
        unit = view.units.type.target.size
        return decode(view.units.read(0, min(view.length, raw.LONGEST_TEXT) * unit), unit, program.byte_order).encode(errors="replace").decode()
    return view.text if isinstance(view, Word) else ""


def _what(frame: lldb.SBFrame, exception: int, may_call: bool) -> str | None:
    process = frame.GetThread().GetProcess()
    method = raw.word(process, (raw.word(process, exception) or 0) + 16)  # after the two destructors
    if re.match(_STORED_MESSAGE, raw.symbol_at(process.GetTarget(), method)):
        return raw.c_string(process, raw.word(process, exception + 8))
    return raw.c_string(process, _call(frame, method, exception)) if method and may_call else None


def _call(frame: lldb.SBFrame, function: int, argument: int) -> int:
    options = lldb.SBExpressionOptions()
    options.SetLanguage(lldb.eLanguageTypeC_plus_plus)
    options.SetTimeoutInMicroSeconds(_CALL_MICROSECONDS)
    options.SetTryAllThreads(False)
    options.SetIgnoreBreakpoints(True)
    options.SetSuppressPersistentResult(True)
    return calling.evaluate(frame, f"((unsigned long (*)(unsigned long)){function}UL)({argument}UL)", options).GetValueAsUnsigned(0)
