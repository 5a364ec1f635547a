"""The facts about a stop at a signal, a throw, a panic or a sanitizer's report. The sidecar words them."""
from __future__ import annotations

import re

import lldb

from . import cpp_exceptions, faults, panics, sanitizers
from .. import sources
from ..control import activations, breakpoints
from ..machine import raw, signals
from ..values.registry import language_of

# Never the whole stack: after an overflow that takes seconds.
_DEPTH = 32
_SI_KERNEL, _FPE_INTDIV = 0x80, 1
_THROWING = re.compile(r"__cxa_(re)?throw|rethrow_exception|__cxa_call_terminate|__clang_call_terminate|_Unwind_")
_ALLOCATOR = re.compile(r"^(\w*_)?(malloc(_printerr)?|c?free|realloc|calloc|memalign)$", re.MULTILINE)

_known: dict[tuple[int, int, int], dict] = {}


def crash(debugger: lldb.SBDebugger, request: dict) -> dict:
    process = debugger.GetSelectedTarget().GetProcess()
    # Calling what() replaces the kernel's record of the signal, so the answer is kept.
    key = (process.GetUniqueID(), process.GetStopID(), request["thread"])
    if key in _known:
        return _known[key]
    may_call = request.get("mayCall", False)
    facts = _facts(process.GetThreadByID(request["thread"]), may_call and signals.is_live(process))
    if may_call:
        _known.clear()
        _known[key] = facts
    return facts


def _name(frame: lldb.SBFrame) -> str:
    return frame.GetSymbol().GetName() or frame.GetFunctionName() or ""


def _facts(thread: lldb.SBThread, may_call: bool) -> dict:
    library, user = [], None
    for frame in activations.frames(thread, _DEPTH):
        if sources.is_user_frame(frame):
            user = frame
            break
        library.append(frame)
    top, functions = thread.GetFrameAtIndex(0), "\n".join(map(_name, library))
    number = signals.number_of(thread)
    if number:
        return _signal(thread, number, library, user, may_call)
    if thread.GetStopReason() == lldb.eStopReasonInstrumentation:
        return sanitizers.finding(thread, functions)
    if breakpoints.reached(thread) == sanitizers.RACE:
        return {"kind": "sanitizer", "type": "ThreadSanitizer"}
    if thread.GetStopReason() not in (lldb.eStopReasonBreakpoint, lldb.eStopReasonException):
        return {}
    if re.search(r"\b__cxa_throw$", _name(top)):
        return {"kind": "throw", **cpp_exceptions.being_thrown(top, may_call)}
    if re.search(r"\b__cxa_rethrow$", _name(top)):
        return {"kind": "throw", **cpp_exceptions.current(top, may_call)}
    if re.search(r"\brust_panic(::h\w+)?$", _name(top)):
        return {"kind": "panic", "message": panics.rust_message(top)}
    return {}


def _signal(thread: lldb.SBThread, number: int, library: list[lldb.SBFrame], user: lldb.SBFrame | None, may_call: bool) -> dict:
    process = thread.GetProcess()
    name = signals.name_of(process, number)
    if name == "SIGSTOP":  # a pause, or an attach
        return {}
    facts = {"kind": "signal", "signal": name, "number": number, "disposition": signals.disposition(process, number), **signals.origin(thread, number)}
    if name == "SIGABRT":
        facts.update(_abort(thread, library, may_call))
    elif name in ("SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL"):
        if facts["disposition"] == "handled" and _runtime_handles_faults(process.GetTarget(), user):
            facts["disposition"] = ""
        facts.update(_fault(thread, facts, user))
    if "address" in facts:
        facts["address"] = hex(facts["address"])
    return facts


def _runtime_handles_faults(target: lldb.SBTarget, user: lldb.SBFrame | None) -> bool:
    """These install a handler in every program, only to print before it dies."""
    by_runtime = user is not None and language_of(user.GetLineEntry().GetFileSpec()).runtime_handles_faults
    return by_runtime or sanitizers.is_present(target) or target.FindFunctions("rust_panic").GetSize() > 0


def _fault(thread: lldb.SBThread, facts: dict, user: lldb.SBFrame | None) -> dict:
    top, code = thread.GetFrameAtIndex(0), facts.get("code")
    if facts["signal"] == "SIGFPE":
        return {"kind": "quotient"} if code == _FPE_INTDIV and faults.divisor_is_nonzero(top) else {}
    if facts["signal"] == "SIGILL" or code in (None, _SI_KERNEL):
        return {}
    address = facts["address"]
    if faults.overflows_stack(thread, address):
        return {"kind": "stackOverflow"}
    found: dict = {"kind": "jump"} if address == top.GetPC() else {}
    if address < faults.NULL_PAGES:
        found.setdefault("kind", "null")
        found["null"] = faults.null_pointers(user, address, user.GetFrameID() > 0) if user else []
    return found


def _abort(thread: lldb.SBThread, library: list[lldb.SBFrame], may_call: bool) -> dict:
    process, functions = thread.GetProcess(), "\n".join(map(_name, library))
    sanitized = sanitizers.finding(thread, functions)
    if sanitized:
        return sanitized
    for frame in library:
        if _name(frame).startswith("debug.defaultPanic"):
            return {"kind": "panic", "message": panics.zig_message(frame)}
    if "rust_panic" in functions or "std::panicking::" in functions:
        return {"kind": "panic"}
    if "std::terminate" in functions or "__cxxabiv1::__terminate" in functions or _THROWING.search(functions):
        return {"kind": "uncaught" if _THROWING.search(functions) else "terminate", **cpp_exceptions.current(thread.GetFrameAtIndex(0), may_call)}
    # glibc keeps its last words for core files: a size, then the text.
    record = raw.variable(process.GetTarget(), "__abort_msg")
    message = raw.c_string(process, record + 4) if record else None
    if "__assert_fail" in functions:
        return {"kind": "assert", "message": message}
    if message and _ALLOCATOR.search(functions):
        return {"kind": "heap", "message": message}
    return {"kind": "abort", "message": message} if re.search(r"abort\b", functions) else {}


OPERATIONS = {"crash": crash}
