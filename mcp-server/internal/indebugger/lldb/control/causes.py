"""Says what each thread has to do with a stop.

LLDB leaves a reason on every thread that met something: a hit that its rule passed over, one from an earlier
stop, or the breakpoint of another thread's step. Adapters name any of them as the cause.
"""
from __future__ import annotations

from typing import Any

import lldb

from . import breakpoints, pausing, rules
from ..machine import raw, signals

Json = dict[str, Any]

_SI_KERNEL = 0x80
_QUIET = (lldb.eStopReasonNone, lldb.eStopReasonInvalid, lldb.eStopReasonTrace, lldb.eStopReasonThreadExiting,
          lldb.eStopReasonFork, lldb.eStopReasonVFork, lldb.eStopReasonVForkDone)

# The hits that threads stood at, at the last stop that was asked about and at the one before.
_moment = (0, 0)
_hits: set[tuple] = set()
_earlier: set[tuple] = set()


def _seems_held(thread: lldb.SBThread, points: list) -> bool:
    """A thread that was held while another stepped keeps its reason, and adds to no count. But a fork or exec resets counts."""
    hit = (_moment[0], thread.GetThreadID(), thread.GetStopReason(), *((point.GetID(), point.GetHitCount()) for point in points))
    _hits.add(hit)
    return hit in _earlier


def _at_breakpoints(thread: lldb.SBThread) -> Json:
    target, verdicts = thread.GetProcess().GetTarget(), rules.last_verdicts(thread)
    numbers = [thread.GetStopReasonDataAtIndex(i) for i in range(0, thread.GetStopReasonDataCount(), 2)]
    numbers = [number for number in numbers if number < 1 << 31]  # LLDB's own are negative
    there = [point for point in map(target.FindBreakpointByID, numbers) if point.IsValid()]
    hit = [point.GetID() for point in there if verdicts.get(point.GetID(), not breakpoints.is_hidden(point))]
    description = thread.GetStopDescription(200) or ""
    if breakpoints.reached(thread) or description.startswith("one-shot"):
        kind = "reached"
    elif not all(verdicts.values()) and "Completed plan" in _plans(thread):
        kind = "stepped"
    elif not there and "deleted" in description:
        kind = "removedTrap" if description.startswith("breakpoint -") else "deleted"
    else:
        kind = "breakpoint"
    decided = [dict(zip(("at", "when", "count", "log"), key), stop=stop) for key, stop in verdicts.items() if isinstance(key, tuple)]
    return {"kind": kind, "reached": breakpoints.reached(thread), "hit": hit, "verdicts": decided, "held": _seems_held(thread, there)}


def _met_removed_breakpoint(thread: lldb.SBThread) -> bool:
    """Whether a SIGTRAP came from an int3 that is not in the program. LLDB has then put the thread back before it."""
    process = thread.GetProcess()
    target, number = process.GetTarget(), signals.number_of(thread)
    if signals.name_of(process, number) != "SIGTRAP" or not target.GetTriple().startswith("x86_64"):
        return False
    if signals.origin(thread, number).get("code") != _SI_KERNEL:
        return False
    pc = raw.register(thread.GetFrameAtIndex(0), "pc")  # the frame's own may be stale
    before = process.ReadMemory(pc - 2, 2, lldb.SBError())
    if before and before[1] != 0xCC and before != b"\xcd\x03":
        return True
    # Those bytes may also end a longer instruction.
    return any(not one.GetMnemonic(target).startswith("int") for one in target.ResolveLoadAddress(pc).GetSymbol().GetInstructions(target)
               if one.GetAddress().GetLoadAddress(target) + one.GetByteSize() == pc)


def _part_of(thread: lldb.SBThread) -> Json:
    reason = thread.GetStopReason()
    if reason == lldb.eStopReasonBreakpoint:
        return _at_breakpoints(thread)
    if reason == lldb.eStopReasonPlanComplete:
        return {"kind": "stepped"}
    if reason == lldb.eStopReasonWatchpoint:
        point = thread.GetProcess().GetTarget().FindWatchpointByID(thread.GetStopReasonDataAtIndex(0))
        stops = rules.last_verdicts(thread).get(f"watch {point.GetID()}", True)
        return {"kind": "watchpoint" if stops else "none", "held": _seems_held(thread, [point])}
    if reason == lldb.eStopReasonSignal and _met_removed_breakpoint(thread):
        return {"kind": "removedTrap"}
    if reason == lldb.eStopReasonSignal and not thread.GetProcess().GetUnixSignals().GetShouldStop(signals.number_of(thread)):
        return {"kind": "none"}
    return {"kind": "other"}


def _command(thread: lldb.SBThread, text: str) -> str:
    result = lldb.SBCommandReturnObject()
    thread.GetProcess().GetTarget().GetDebugger().GetCommandInterpreter().HandleCommand(text, lldb.SBExecutionContext(thread), result)
    return result.GetOutput() or ""


def _plans(thread: lldb.SBThread) -> str:
    return _command(thread, f"thread plan list {thread.GetIndexID()}")


def _is_stepping(thread: lldb.SBThread) -> bool:
    plans = _plans(thread)
    return "Completed plan" not in plans and "Element 1:" in plans.split("Discarded plan")[0]


def causes(debugger: lldb.SBDebugger, request: Json) -> Json:
    global _moment, _hits, _earlier
    process = debugger.GetSelectedTarget().GetProcess()
    moment = (process.GetUniqueID(), process.GetStopID())
    if moment != _moment:
        _moment, _hits, _earlier = moment, set(), _hits
    stepper = process.GetThreadByID(request["stepper"])
    threads = [{"id": thread.GetThreadID(), "description": thread.GetStopDescription(200) or "", **_part_of(thread)}
               for thread in process if thread.GetStopReason() not in _QUIET]
    heeded = any(pausing.OWNER in rules.last_verdicts(process.GetThreadByID(thread["id"])) for thread in threads)
    return {"threads": threads, "heededPause": heeded, "stepperLives": stepper.IsValid(), "midStep": stepper.IsValid() and _is_stepping(stepper)}


def abandon_step(debugger: lldb.SBDebugger, request: Json) -> Json:
    """LLDB would keep an interrupted step, and stop at its end in the middle of some later move."""
    thread = debugger.GetSelectedTarget().GetProcess().GetThreadByID(request["thread"])
    if thread.IsValid():
        _command(thread, "thread plan discard 1")
    return {}


OPERATIONS = {"causes": causes, "abandonStep": abandon_step}
