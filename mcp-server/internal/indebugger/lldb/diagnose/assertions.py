"""Recognises a failed assertion of GoogleTest, Catch2 or doctest."""
from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

import lldb

from .. import stacks
from ..machine import procfs, raw
from ..machine.registry import processor_of

if TYPE_CHECKING:
    from ..operations.contract import Crash

GOOGLETEST_REPORTS = "testing::UnitTest::AddTestPartResult"
CATCH2_FAILS = "Catch::RunContext::populateReaction"
# Where each traps, if it is told to. doctest does so in the test's own function, unless its assertions are set to be fast.
_TRAPS = {GOOGLETEST_REPORTS: "GoogleTest", "Catch::AssertionHandler::complete": "Catch2", "doctest::detail::": "doctest"}
_DOCTEST_BUILDERS = ("doctest::detail::ResultBuilder", "doctest::detail::MessageBuilder")
_FAILURES = (1, 2)  # GoogleTest's kNonFatalFailure and kFatalFailure
_SUPPRESS_FAIL = 0x08  # in Catch2's ResultDisposition


def is_failure(frame: lldb.SBFrame) -> bool:
    """At the start of GOOGLETEST_REPORTS or CATCH2_FAILS. An exception that left a test is not one, as its frames are gone."""
    if GOOGLETEST_REPORTS in (frame.GetSymbol().GetName() or ""):
        processor = processor_of(frame.GetThread().GetProcess().GetTarget())
        return (processor.argument(frame, 1) or 0) & 0xFFFFFFFF in _FAILURES and bool(processor.argument(frame, 2))
    disposition = _catch2_disposition(stacks.first_user_frame(frame.GetThread()))
    return disposition.IsValid() and not disposition.GetValueAsUnsigned(0) & _SUPPRESS_FAIL


def _catch2_disposition(user: lldb.SBFrame) -> lldb.SBValue:
    """It is invalid outside an assertion."""
    return user.FindVariable("catchAssertionHandler").GetChildMemberWithName("m_assertionInfo").GetChildMemberWithName("resultDisposition")


def at_breakpoint(frame: lldb.SBFrame) -> Crash:
    """Where is_failure held. Catch2 has printed its message by now, and GoogleTest has not."""
    process = frame.GetThread().GetProcess()
    signature = frame.GetSymbol().GetName() or ""
    if GOOGLETEST_REPORTS not in signature:
        return _failure(process, "Catch2")
    # The message follows the file's name, which from version 1.18 takes two registers.
    string = processor_of(process.GetTarget()).argument(frame, 5 if "string_view" in signature else 4) or 0
    if "std::__1::" not in signature:
        text = raw.word(process, string)
    else:  # libc++ keeps a short one in place, after a byte whose low bit is clear
        text = raw.word(process, string + 16) if (raw.word(process, string) or 0) & 1 else string + 1
    return _failure(process, "GoogleTest", raw.c_string(process, text) or "")


def at_trap(process: lldb.SBProcess, functions: str, user: lldb.SBFrame | None) -> Crash:
    """At a SIGTRAP, given the library functions above the user's frame. It is empty if the trap is no framework's."""
    if user is not None and "Catch::" in functions and _catch2_disposition(user).GetValueAsUnsigned(0) & _SUPPRESS_FAIL:
        return {"kind": "named", "type": "a Catch2 check is false, but of a kind that does not fail the test"}
    for function, framework in _TRAPS.items():
        if function in functions:
            return _failure(process, framework)
    if user is not None and not functions:
        for variable in user.GetVariables(False, True, False, True):
            if variable.GetType().GetName() in _DOCTEST_BUILDERS:
                return _failure(process, "doctest", _doctest_values(variable.GetNonSyntheticValue()))
    return {}


def _failure(process: lldb.SBProcess, framework: str, message: str = "") -> Crash:
    facts: Crash = {"kind": "test", "type": framework, "message": message}
    with contextlib.suppress(OSError):
        facts["redirected"] = procfs.output_terminal(process.GetProcessID()) is None
    return facts


def _doctest_values(builder: lldb.SBValue) -> str:
    """For when its output is held back, as by ctest."""
    string = builder.GetChildMemberWithName("m_decomp" if "Result" in (builder.GetType().GetName() or "") else "m_string")
    if not string.IsValid():
        return ""
    process, address = builder.GetProcess(), string.GetLoadAddress()
    on_heap = raw.read(process, address + string.GetByteSize() - 1, 1) >= b"\x80"
    return raw.c_string(process, raw.word(process, address) if on_heap else address) or ""
