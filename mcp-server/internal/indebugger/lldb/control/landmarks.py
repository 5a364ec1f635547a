"""The hidden breakpoints of a launch: at main or a test's start, at a Rust panic, a C++ throw and a test's failed assertion."""
from __future__ import annotations

import re
from collections.abc import Iterator

import lldb

from .. import failures, sources
from ..diagnose import assertions
from ..machine.registry import system_of
from ..stepping import runs
from ..workarounds import hidden_segments, sanitizer_reports, split_functions
from . import breakpoints
from .breakpoints import LAUNCH_OWNER


def reset(target: lldb.SBTarget, break_on_throw: bool) -> None:
    """Delete those of an earlier run, and set all but the one at main."""
    breakpoints.release(target, LAUNCH_OWNER, is_stopped=True)
    # The editor sets these from the person's own choice, which does not apply to our launch.
    for breakpoint in target.breakpoint_iter():
        if breakpoint.MatchesName("cpp_exception") or breakpoint.MatchesName("rust_panic"):
            breakpoint.SetEnabled(False)
    with breakpoints.unannounced(target):
        breakpoints.hide(breakpoints.create_scripted(target, RustPanics), LAUNCH_OWNER, "panic", runs.stops_at_panic)
        if break_on_throw:
            stop_at_throws(target)
        if sanitizer_reports.is_needed():
            breakpoints.hide(breakpoints.create_scripted(target, SanitizerReports), LAUNCH_OWNER, "race", sanitizer_reports.should_stop)
        if hidden_segments.is_needed():
            breakpoints.hide(breakpoints.create_scripted(target, HiddenSegments), LAUNCH_OWNER, None)


class ModuleSearch:
    """Finds a breakpoint's places in each module. A breakpoint by name would have LLDB index them all."""

    def __init_subclass__(cls) -> None:
        setattr(cls, "__callback__", cls.__callback__)  # noqa: B010  # LLDB 22 overlooks an inherited one

    def __init__(self, breakpoint: lldb.SBBreakpoint, _arguments: lldb.SBStructuredData, _session: object) -> None:
        self._breakpoint = breakpoint

    def __callback__(self, context: lldb.SBSymbolContext) -> None:
        try:
            for address in self.places(self._breakpoint.GetTarget(), context.GetModule()):
                self._breakpoint.AddLocation(address)
        except Exception as error:
            failures.record_bug(error)

    def places(self, target: lldb.SBTarget, module: lldb.SBModule) -> Iterator[lldb.SBAddress]:
        raise NotImplementedError


class RustPanics(ModuleSearch):
    def places(self, target: lldb.SBTarget, module: lldb.SBModule) -> Iterator[lldb.SBAddress]:
        # Rust's msvc targets have no personality routine of their own.
        is_msvc = system_of(target).has_pdb_files and module.GetFileSpec() == target.GetExecutable()
        if is_msvc or module.FindSymbol("rust_eh_personality").IsValid():
            for found in module.FindFunctions("rust_panic", lldb.eFunctionNameTypeAuto):
                yield (found.GetFunction() if found.GetFunction().IsValid() else found.GetSymbol()).GetStartAddress()


class SanitizerReports(ModuleSearch):
    def places(self, target: lldb.SBTarget, module: lldb.SBModule) -> Iterator[lldb.SBAddress]:
        return sanitizer_reports.places(module)


class HiddenSegments(ModuleSearch):
    """It has no places. A search is the one thing that LLDB calls as each module loads."""

    def places(self, target: lldb.SBTarget, module: lldb.SBModule) -> Iterator[lldb.SBAddress]:
        hidden_segments.uncover(target, module)
        return iter(())


class TestFailures(ModuleSearch):
    def places(self, target: lldb.SBTarget, module: lldb.SBModule) -> Iterator[lldb.SBAddress]:
        for marker, function in (("_ZN7testing8UnitTest3RunEv", assertions.GOOGLETEST_REPORTS),
                                 ("_ZN5Catch16AssertionHandler8completeEv", assertions.CATCH2_FAILS)):
            if module.FindSymbol(marker, lldb.eSymbolTypeCode).IsValid():
                for found in module.FindFunctions(function, lldb.eFunctionNameTypeAuto):
                    name = found.GetSymbol().GetName() or ""
                    if name.startswith(function + "(") and ".cold" not in name:  # and not one that has it inlined
                        yield found.GetSymbol().GetStartAddress()


def stop_at_throws(target: lldb.SBTarget) -> None:
    with breakpoints.unannounced(target):
        breakpoints.hide(target.BreakpointCreateByName("__cxa_throw"), LAUNCH_OWNER, "throw")
        if system_of(target).has_pdb_files:  # Microsoft's runtime
            breakpoints.hide(target.BreakpointCreateByName("_CxxThrowException"), LAUNCH_OWNER, "throw")


def stop_at_failures(target: lldb.SBTarget) -> None:
    """For a test program whose arguments are not ours to choose. doctest stops by itself."""
    with breakpoints.unannounced(target):
        breakpoints.hide(breakpoints.create_scripted(target, TestFailures), LAUNCH_OWNER, "failure", assertions.is_failure)


def stop_at_test(target: lldb.SBTarget, pattern: str) -> bool:
    """Stop in the first to run of the functions that fit. Return whether any does."""
    if not pattern:
        return False
    with breakpoints.unannounced(target):
        breakpoint = target.BreakpointCreateByRegex(pattern, target.GetExecutable().GetFilename())
        for place in breakpoint:
            # The framework's own classes are named like the tests that they hold.
            if re.search(r"[CD][012]Ev$", place.GetAddress().GetSymbol().GetMangledName() or ""):
                place.SetEnabled(False)
        breakpoints.hide(breakpoint, LAUNCH_OWNER, "test").SetOneShot(True)
    return breakpoint.GetNumLocations() > 0


def stop_at_main(target: lldb.SBTarget, function: str = "") -> None:
    """Rust and Zig have a main of their runtime's besides the user's."""
    with breakpoints.unannounced(target):
        with split_functions.placing(target, function or "main", target.FindModule(target.GetExecutable())):
            breakpoint = target.BreakpointCreateByName(function or "main", target.GetExecutable().GetFilename())
        foreign = [place for place in breakpoint if not sources.is_user_file(place.GetAddress().GetLineEntry().GetFileSpec())]
        if len(foreign) < breakpoint.GetNumLocations():
            for place in foreign:
                place.SetEnabled(False)
        breakpoints.hide(breakpoint, LAUNCH_OWNER, "test" if function else "entry").SetOneShot(True)
