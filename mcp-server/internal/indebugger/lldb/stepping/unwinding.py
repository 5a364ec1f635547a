"""Finds where a throw, a panic or a longjmp lands, and when a thread or a program is about to go, from stops in the runtime."""
from __future__ import annotations

import enum
import re

import lldb

from .. import sources, stacks, state
from ..diagnose import cpp_exceptions
from ..machine import raw
from ..machine.registry import processor_of
from .frames import Landing, resuming


class Hook(enum.Enum):
    RAISE = enum.auto()
    CATCH = enum.auto()
    JUMP = enum.auto()
    THREAD_END = enum.auto()
    EXEC = enum.auto()


_SYMBOLS = {"_Unwind_RaiseException": Hook.RAISE, "__cxa_begin_catch": Hook.CATCH,
            "longjmp": Hook.JUMP, "_longjmp": Hook.JUMP, "siglongjmp": Hook.JUMP, "__longjmp_chk": Hook.JUMP,
            "__call_tls_dtors": Hook.THREAD_END, "execve": Hook.EXEC, "execveat": Hook.EXEC, "fexecve": Hook.EXEC}
_RUST_CLASS = (b"MOZ\0RUST", b"TSUR\0ZOM")
_CATCH_UNWIND = r"std::panic(king)?::(catch_unwind|r?#?try)\b|__rust_try|catch_unwind<|do_call<"


def hooks(process: lldb.SBProcess) -> dict[int, Hook]:
    """They are found by symbol, since a breakpoint by name would have LLDB index all the debug information."""
    run, target = state.of_process(process), process.GetTarget()
    if run.hooked_modules != target.GetNumModules():
        run.hooked_modules, run.hooks = target.GetNumModules(), {}
        for module in target.modules:
            found = [(module.FindSymbol(name, lldb.eSymbolTypeCode), hook) for name, hook in _SYMBOLS.items()]
            run.hooks.update({symbol.GetStartAddress().GetLoadAddress(target): hook for symbol, hook in found if symbol.IsValid()})
    return run.hooks


def landing(frame: lldb.SBFrame, hook: Hook) -> Landing | None:
    """At the start of a hook's function."""
    thread = frame.GetThread()
    if hook is Hook.JUMP:
        saved = processor_of(thread.GetProcess().GetTarget()).jump_destination(frame)
        return Landing(*saved) if saved and not _ends_thread(thread.GetProcess().GetTarget(), saved[0]) else None
    catcher = stacks.caller(frame) if hook is Hook.CATCH else panic_catcher(thread) if is_panic(frame) else None
    return resuming(catcher) if catcher else None


def _ends_thread(target: lldb.SBTarget, destination: int) -> bool:
    """Whether a longjmp is the one that pthread_exit makes, back into the C library's start of the thread."""
    address = target.ResolveLoadAddress(destination)
    return sources.is_runtime(address.GetModule().GetFileSpec()) or address.GetSymbol().GetName() in ("start_thread", "__libc_start_call_main")


def ends_only_thread(frame: lldb.SBFrame) -> bool:
    """At the start of __call_tls_dtors, which exit calls too."""
    return not any(re.fullmatch(r"(__GI_)?exit", each.GetFunctionName() or "") for each in stacks.frames(frame.GetThread(), 4))


def is_panic(frame: lldb.SBFrame) -> bool:
    """At the start of _Unwind_RaiseException, whose argument begins with the exception's class."""
    process = frame.GetThread().GetProcess()
    return raw.read(process, processor_of(process.GetTarget()).argument(frame, 0), 8) in _RUST_CLASS


def describe(frame: lldb.SBFrame, hook: Hook, panic_message: str) -> str:
    if hook is Hook.JUMP:
        return f"a longjmp from {stacks.first_user_frame(frame.GetThread()).GetDisplayFunctionName()} landed here"
    if hook is Hook.RAISE:
        return "caught a panic" + (f": {panic_message}" if panic_message else "")
    facts = cpp_exceptions.being_caught(frame)
    return ": ".join(filter(None, ("caught an exception", facts.get("type"), facts.get("message"))))


def panic_catcher(thread: lldb.SBThread) -> lldb.SBFrame | None:
    """Return the frame that called the nearest catch_unwind, if it is the user's. A panic that ends a thread or a task is a crash."""
    is_catching = False
    for frame in stacks.frames(thread):
        if re.search(_CATCH_UNWIND, frame.GetFunctionName() or ""):
            is_catching = True
        elif is_catching:
            return frame if sources.is_user_frame(frame) else None
    return None
