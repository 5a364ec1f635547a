"""Finds the frame that a breakpoint was set in.

In optimised code, a line or a function often begins with an inlined call. The top frame at its breakpoint is then the callee's,
whose variables are not those that a condition means.
"""
from __future__ import annotations

import json
import os
import re
from collections.abc import Hashable, Iterable

import lldb

from .. import state
from ..stepping import lines
from . import held_threads, verdicts


def of(top: lldb.SBFrame, offer: Hashable) -> lldb.SBFrame:
    """For a rule or a trace. The answer is kept, as a thread that was taken out of a gate has no stop reason to ask."""
    if not top.IsInlined():
        return top
    thread = top.GetThread()
    frames = [top]
    while frames[-1].IsInlined():
        frames.append(thread.GetFrameAtIndex(frames[-1].GetFrameID() + 1))
    outward, key = state.of_process(thread.GetProcess()).hit_frames, (top.GetPC(), offer)
    if key not in outward:
        outward[key] = len(frames) - _index(frames, _deciding(thread))
    return frames[max(len(frames) - outward[key], 0)]


def line_of(breakpoint: lldb.SBBreakpoint, address: lldb.SBAddress) -> lines.Line:
    """Return the line of one of its addresses, in the file that was asked for."""
    around = [lines.line_of(address.GetLineEntry()), *(copy.caller for copy in reversed(lines.copies_around(address.GetBlock())))]
    return around[_nearest(around, _options(breakpoint))]


def _deciding(thread: lldb.SBThread) -> lldb.SBBreakpoint:
    """CodeLLDB does not say whose condition it runs, but it is none of the hidden ones."""
    process = thread.GetProcess()
    number, hidden = verdicts.current(thread).deciding, state.of_process(process).target.hidden
    shown = (point for point in held_threads.breakpoints_at(thread) if point.GetID() not in hidden)
    return process.GetTarget().FindBreakpointByID(number) if number else next(shown, lldb.SBBreakpoint())


def _options(breakpoint: lldb.SBBreakpoint) -> dict[str, object]:
    text = lldb.SBStream()
    breakpoint.SerializeToStructuredData().GetAsJSON(text)
    return dict(json.loads(text.GetData() or "{}").get("Breakpoint", {}).get("BKPTResolver", {}).get("Options", {}))


def _index(frames: list[lldb.SBFrame], breakpoint: lldb.SBBreakpoint) -> int:
    if not breakpoint.IsValid():
        return 0
    options, resolution = _options(breakpoint), state.of_target(breakpoint.GetTarget()).resolutions.get(breakpoint.GetID())
    if "LineNumber" in options:
        return _nearest((lines.line_of(frame.GetLineEntry()) for frame in frames), options)
    wanted = _last_word(resolution.written if resolution else str(options.get("SymbolNames", "")))
    return next((index for index, frame in enumerate(frames) if _last_word(frame.GetDisplayFunctionName() or "") == wanted), 0)


def _nearest(around: Iterable[lines.Line], options: dict[str, object]) -> int:
    """A breakpoint moves down to the next line with code."""
    name, number = os.path.basename(str(options.get("FileName", ""))), int(str(options.get("LineNumber", 0)))
    fitting = ((line.number, index) for index, line in enumerate(around) if os.path.basename(line.path) == name and line.number >= number)
    return min(fitting, default=(0, 0))[1]


def _last_word(function: str) -> str:
    """Return a function's name without its scopes, generic arguments, parameters and Rust's hash."""
    count = 1
    while count:
        function, count = re.subn(r"<[^<>]*>|\([^()]*\)( const)?|\[abi:\w+\]|::h[0-9a-f]{16}$", "", function)
    return str(["", *re.findall(r"\w+", function)][-1])
