"""The type and message of a C++ exception, by the Itanium ABI's 64-bit layout."""
from __future__ import annotations

import re
from typing import TYPE_CHECKING

import lldb

from .. import commands
from ..machine import raw
from ..machine.registry import processor_of

if TYPE_CHECKING:
    from ..operations.contract import Crash

# Offsets from a __cxa_exception to its unwinder's tag, and to the thrown object.
_TAG, _OBJECT = 80, 112
_PRIMARY = {int.from_bytes(vendor + b"C++\0", "big") for vendor in (b"GNUC", b"CLNG")}
_RETHROWN = {tag + 1 for tag in _PRIMARY}
_MOST_MODULES, _WORDS_PER_MODULE = 32, 64
_STORED_MESSAGE = r"std::(runtime|logic)_error::what\("
_CALL_MICROSECONDS = 1_000_000


def being_thrown(frame: lldb.SBFrame, may_call: bool) -> Crash:
    """At the start of __cxa_throw, whose arguments are the object and its type_info."""
    processor = processor_of(frame.GetThread().GetProcess().GetTarget())
    return _describe(frame, processor.argument(frame, 0), processor.argument(frame, 1), may_call)


def current(frame: lldb.SBFrame, may_call: bool) -> Crash:
    """The exception that std::terminate was called for. The runtime has it in a thread-local variable with no symbol."""
    process = frame.GetThread().GetProcess()
    modules = processor_of(process.GetTarget()).thread_local_table(frame)
    for block in raw.words(process, modules, 2 * _MOST_MODULES)[2::2]:
        for header in raw.words(process, block, _WORDS_PER_MODULE):
            tag = raw.word(process, header + _TAG) if header else None
            if tag in _RETHROWN:
                header = (raw.word(process, header) or 0) - _OBJECT
            if tag in _PRIMARY or tag in _RETHROWN:
                return _describe(frame, header + _OBJECT, raw.word(process, header), may_call)
    return {}


def _describe(frame: lldb.SBFrame, thrown: int | None, type_info: int | None, may_call: bool) -> Crash:
    process = frame.GetThread().GetProcess()
    mangled = _mangled_name(process, type_info)
    if not thrown or not type_info or not re.fullmatch(r"\w+", mangled, re.ASCII):
        return {}
    demangled = commands.run(process.GetTarget().GetDebugger(), f"language cplusplus demangle _ZTS{mangled}")
    facts: Crash = {"type": demangled.partition("typeinfo name for ")[2].strip() or mangled}
    offset = _exception_base(process, type_info)
    if offset is not None:
        facts["message"] = _what(frame, thrown + offset, may_call) or ""
    elif mangled == "PKc":
        facts["message"] = raw.c_string(process, raw.word(process, thrown)) or ""
    elif mangled == "i":
        facts["message"] = str(int.from_bytes(raw.read(process, thrown, 4), "little", signed=True))
    return facts


def _mangled_name(process: lldb.SBProcess, type_info: int | None) -> str:
    return (raw.c_string(process, raw.word(process, (type_info or 0) + 8)) or "").lstrip("*")


def _exception_base(process: lldb.SBProcess, type_info: int, depth: int = 0) -> int | None:
    """Where std::exception lies within a class. A virtual base is not followed."""
    if _mangled_name(process, type_info) == "St9exception":
        return 0
    # A type_info has a type of its own, which says how its bases are listed.
    kind = _mangled_name(process, raw.word(process, (raw.word(process, type_info) or 0) - 8))
    bases: list[tuple[int | None, int]] = []
    if "__si_class" in kind:
        bases = [(raw.word(process, type_info + 16), 0)]
    elif "__vmi_class" in kind:
        listed = raw.words(process, type_info + 24, 2 * min((raw.word(process, type_info + 16) or 0) >> 32, 16))
        bases = [(base, flags >> 8) for base, flags in zip(listed[::2], listed[1::2]) if not flags & 1]
    for base, offset in bases if depth < 16 else []:
        within = _exception_base(process, base or 0, depth + 1)
        if within is not None:
            return offset + within
    return None


def _what(frame: lldb.SBFrame, exception: int, may_call: bool) -> str | None:
    process = frame.GetThread().GetProcess()
    method = raw.word(process, (raw.word(process, exception) or 0) + 16)  # after the two destructors
    if re.match(_STORED_MESSAGE, raw.symbol_at(process.GetTarget(), method)):
        return raw.c_string(process, raw.word(process, exception + 8))
    if not method or not may_call:
        return None
    options = lldb.SBExpressionOptions()
    options.SetLanguage(lldb.eLanguageTypeC_plus_plus)
    options.SetTimeoutInMicroSeconds(_CALL_MICROSECONDS)
    options.SetTryAllThreads(False)
    options.SetIgnoreBreakpoints(True)
    options.SetSuppressPersistentResult(True)
    result = frame.EvaluateExpression(f"((unsigned long (*)(unsigned long)){method}UL)({exception}UL)", options)
    return raw.c_string(process, result.GetValueAsUnsigned(0))
