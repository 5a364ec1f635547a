"""The facts about a stop at a signal, a throw, a panic or a sanitizer's report. The sidecar words them."""
from __future__ import annotations

import re
from typing import TYPE_CHECKING

import lldb

from .. import sources, stacks, state
from ..control import arrival, verdicts
from ..machine import linux, signals
from ..machine.registry import processor_of, system_of
from ..machine.system import HeldFault
from ..values.registry import language_of
from ..values.type_names import short_c_name
from . import assertions, cpp_exceptions, faults, origins, panics, sanitizers, windows_exceptions

if TYPE_CHECKING:
    from ..operations.contract import Crash

# Never the whole stack: after an overflow that takes seconds.
_DEPTH = 32
_THROWING = r"__cxa_(re)?throw|rethrow_exception|__cxa_call_terminate|__clang_call_terminate|_Unwind_"


def diagnose(process: lldb.SBProcess, thread_id: int, may_call: bool) -> Crash:
    # Calling what() replaces the kernel's record of the signal, so the answer is kept.
    known = state.of_stop(process).crashes_by_thread
    if thread_id in known:
        return known[thread_id]
    facts = _facts(process.GetThreadByID(thread_id), may_call and signals.is_live(process))
    if may_call:
        known[thread_id] = facts
    return facts


def _name(frame: lldb.SBFrame) -> str:
    return frame.GetSymbol().GetName() or frame.GetFunctionName() or ""


def _facts(thread: lldb.SBThread, may_call: bool) -> Crash:
    library, user = [], None
    for frame in stacks.frames(thread, _DEPTH):
        if sources.is_user_frame(frame):
            user = frame
            break
        library.append(frame)
    top, functions = thread.GetFrameAtIndex(0), "\n".join(map(_name, library))
    number = signals.number_of(thread)
    if number:
        return _signal(thread, number, library, user, may_call)
    if held := system_of(thread.GetProcess().GetTarget()).held_fault(thread):
        return _held_fault(thread, held, library, user)
    if thread.GetStopReason() == lldb.eStopReasonInstrumentation:
        return sanitizers.finding(thread, functions)
    if verdicts.standing(thread).reached == "race":
        return sanitizers.finding(thread, functions) or {"kind": "sanitizer", "type": "ThreadSanitizer"}  # whose stop may have been postponed
    if verdicts.standing(thread).reached == "failure":
        return assertions.at_breakpoint(top)
    if thread.GetStopReason() not in (lldb.eStopReasonBreakpoint, lldb.eStopReasonException):
        return {}
    if raised := windows_exceptions.facts(thread, library, user):
        return raised
    if re.search(r"\b__cxa_throw$", _name(top)):
        return {"kind": "throw", **cpp_exceptions.being_thrown(top, may_call)}
    if re.search(r"\b__cxa_rethrow$", _name(top)):
        return {"kind": "throw", **cpp_exceptions.current(top, may_call)}
    if re.search(r"\brust_panic(::h\w+)?$", _name(top)):
        return {"kind": "panic", "message": panics.rust_message(top) or ""}
    return {}


def _signal(thread: lldb.SBThread, number: int, library: list[lldb.SBFrame], user: lldb.SBFrame | None, may_call: bool) -> Crash:
    process = thread.GetProcess()
    name = signals.name_of(process, number)
    if name == "SIGSTOP":  # a pause, or an attach
        return {}
    if name == "SIGTRAP" and arrival.has_begun_again(thread):
        return {"kind": "named", "type": "the program has called exec, which LLDB cannot follow through this stub, so its breakpoints are "
                                         "gone and its frames may be false; start the stub on the new program instead"}
    facts: Crash = {"kind": "signal", "signal": name, "number": number}
    disposition, origin = signals.disposition(process, number), signals.origin(thread, number) or origins.of(thread, name)
    if isinstance(origin, linux.Fault):
        facts["code"], facts["address"] = origin.code, hex(origin.address)
    elif isinstance(origin, linux.Sender):
        facts["sender"], facts["raised"] = origin.process_id, origin.process_id == process.GetProcessID()
    if name == "SIGABRT":
        facts.update(_abort(thread, library, may_call))
    elif name == "SIGTRAP":
        if processor_of(process.GetTarget()).is_at_trap(thread.GetFrameAtIndex(0)):
            facts["kind"] = "trap"
        facts.update(assertions.at_trap(process, "\n".join(map(_name, library)), user))
    elif name in ("SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL"):
        if disposition == "handled" and _runtime_handles_faults(process.GetTarget(), user):
            disposition = None
        if isinstance(origin, linux.Fault):
            facts.update(_fault(thread, name, origin, user))
    if disposition and not process.GetUnixSignals().GetShouldSuppress(number):
        facts["disposition"] = disposition
    return facts


def _held_fault(thread: lldb.SBThread, held: HeldFault, library: list[lldb.SBFrame], user: lldb.SBFrame | None) -> Crash:
    process = thread.GetProcess()
    facts: Crash = {"kind": "signal", "signal": held.signal, "exception": held.name}
    if held.signal in ("SIGTRAP", "SIGILL"):  # which is how a system library gives up
        facts["message"] = system_of(process.GetTarget()).last_message(process, library[:1])
    if held.origin is None:
        facts["kind"] = "trap"
        facts.update(assertions.at_trap(process, "\n".join(map(_name, library)), user))
    else:
        facts["code"], facts["address"] = held.origin.code, hex(held.origin.address)
        facts.update(_fault(thread, held.signal, held.origin, user))
    return facts


def _runtime_handles_faults(target: lldb.SBTarget, user: lldb.SBFrame | None) -> bool:
    """These install a handler in every program, only to print before it dies."""
    by_runtime = user is not None and language_of(user.GetLineEntry().GetFileSpec()).runtime_handles_faults
    return by_runtime or sanitizers.is_present(target) or target.FindFunctions("rust_panic").GetSize() > 0


def _fault(thread: lldb.SBThread, signal: str, fault: linux.Fault, user: lldb.SBFrame | None) -> Crash:
    top = thread.GetFrameAtIndex(0)
    if signal == "SIGFPE":
        processor = processor_of(thread.GetProcess().GetTarget())
        return {"kind": "quotient"} if fault.code == linux.FPE_INTDIV and processor.divisor_is_nonzero(top) else {}
    if signal == "SIGILL" or fault.code == linux.SI_KERNEL or (signal, fault.code) == ("SIGBUS", linux.BUS_ADRALN):
        return {}
    if faults.overflows_stack(thread, fault.address):
        return {"kind": "stackOverflow"}
    found: Crash = {"kind": "jump"} if fault.address == top.GetPC() else {}
    if fault.address < linux.NULL_PAGES:
        found.setdefault("kind", "null")
        found["null"] = faults.null_pointers(user, fault.address, user.GetFrameID() > 0) if user else []
    return found


def _abort(thread: lldb.SBThread, library: list[lldb.SBFrame], may_call: bool) -> Crash:
    process, functions = thread.GetProcess(), "\n".join(map(_name, library))
    sanitized = sanitizers.finding(thread, functions)
    if sanitized:
        return sanitized
    for frame in library:
        if _name(frame).startswith("debug.defaultPanic"):
            return {"kind": "panic", "message": panics.zig_message(frame) or ""}
    if "rust_panic" in functions or "std::panicking::" in functions:
        return {"kind": "panic"}
    system = system_of(process.GetTarget())
    message = system.last_message(process, library)
    if "std::terminate" in functions or "__cxxabiv1::__terminate" in functions or re.search(_THROWING, functions):
        if exception := system.uncaught_exception(message):
            exception["type"] = short_c_name(exception["type"], exception["type"])
        else:
            exception = cpp_exceptions.current(thread.GetFrameAtIndex(0), may_call)
        return {"kind": "uncaught" if re.search(_THROWING, functions) else "terminate", **exception}
    if re.search(system.assert_function, functions):
        return {"kind": "assert", "message": message}
    if message and re.search(system.allocator_function, functions):
        return {"kind": "heap", "message": message}
    return {"kind": "abort", "message": message} if re.search(r"abort\b", functions) else {}
