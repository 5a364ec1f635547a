"""Turns the text of a request into the text of its answer."""
from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Optional, cast

import lldb

from .. import failures
from ..control import gating
from ..errors import ExpressionError, InternalError
from . import (
    controlling,
    frames,
    functions,
    inspection,
    instructions,
    launching,
    loops,
    moving,
    probing,
    recording,
    remote,
    stops,
    threads,
)

if TYPE_CHECKING:
    from . import contract

    _Handler = Callable[[lldb.SBDebugger, object], Optional[Mapping[str, object]]]

HANDLERS: contract.Handlers = {
    "configure": launching.configure,
    "openCore": launching.open_core,
    "prepare": launching.prepare,
    "startup": launching.arrange_startup,
    "adopt": launching.adopt,
    "adoptWaiting": launching.adopt_waiting,
    "letBegin": launching.let_begin,
    "stopAtMain": launching.stop_at_main,
    "pace": launching.pace,
    "expectStub": remote.expect_stub,
    "connect": remote.connect,
    "arrive": remote.arrive,

    "attachRules": controlling.attach_rules,
    "describeBreakpoints": controlling.describe_breakpoints,
    "findSplit": controlling.find_split,
    "findLinked": controlling.find_linked,
    "skipPrologues": controlling.skip_prologues,
    "check": controlling.check,
    "forgetHits": controlling.forget_hits,
    "frequentHits": controlling.frequent_hits,
    "runTo": controlling.run_to,
    "stopAtThrows": controlling.stop_at_throws,
    "watch": controlling.watch,
    "rearm": controlling.rearm,
    "release": controlling.release,
    "mute": controlling.mute,
    "pause": controlling.pause,
    "callOffPause": controlling.call_off_pause,

    "expectFunctions": functions.expect,
    "bindFunctions": functions.bind,
    "bindAtLaunch": functions.bind_at_launch,
    "explainFunction": functions.explain,

    "beginRun": moving.begin_run,
    "causes": moving.stop_causes,
    "clearGates": moving.clear_gates,
    "abandonStep": moving.abandon_step,

    "findBusy": loops.find_busy,
    "watchReturns": loops.watch_returns,
    "isStarved": loops.is_starved,
    "findLoop": loops.find_loop,

    "stop": stops.stop,
    "crash": stops.crash,
    "killer": stops.killer,
    "moment": stops.moment,
    "select": stops.select,

    "variables": inspection.variables,
    "children": inspection.list_children,
    "evaluate": inspection.evaluate,
    "address": inspection.address,
    "functionAddress": instructions.function_address,
    "disassemble": instructions.disassemble,
    "readMemory": instructions.read_memory,
    "frames": frames.frames,
    "threads": threads.threads,

    "trace": recording.trace,
    "findFunctions": probing.find_functions,
    "mapProbes": probing.map_probes,
    "setProbes": probing.set_probes,
    "setSlowProbes": probing.set_slow_probes,
    "stackPointers": probing.stack_pointers,
    "describeRun": recording.describe_run,
    "beginSecondRun": recording.begin_second_run,
    "seekStop": recording.seek_stop,
    "compareStop": recording.compare_stop,
    "countPasses": recording.count_passes,
    "countSoFar": recording.count_so_far,
    "describeSubject": recording.describe_subject,
    "recordWrites": recording.record_writes,
    "renderBytes": recording.render_bytes,
}


def answer(debugger: lldb.SBDebugger, text: str) -> str:
    """Return one line of JSON, or nothing if a launch operation succeeded."""
    # Once a stub has gone, LLDB answers from its caches, and takes the rest for unreadable memory.
    line = "" if remote.is_lost(debugger) else _handle(debugger, text)
    return _encode({"stubLost": True}) if remote.is_lost(debugger) else line


def _handle(debugger: lldb.SBDebugger, text: str) -> str:
    try:
        with failures.recording_isolated_bugs():
            request = json.loads(text)
            gating.before_operation(debugger.GetSelectedTarget().GetProcess(), may_change=request["op"] != "frequentHits")
            # The sidecar encodes a request from the same Go type that its handler's type is generated from.
            result = cast("Mapping[str, _Handler]", HANDLERS)[request["op"]](debugger, request)
        return "" if result is None else _encode(result)
    except InternalError as error:  # its traceback is recorded already
        return _encode({"bug": failures.summary(error.__cause__ or error)})
    except (failures.Refusal, ExpressionError) as error:
        return _encode({"failure": str(error) or type(error).__name__})
    except Exception as error:
        return _encode({"bug": failures.record_bug(error)})


def _encode(result: Mapping[str, object]) -> str:
    tracebacks = failures.take_tracebacks()
    return json.dumps({**result, "tracebacks": tracebacks} if tracebacks else result, separators=(",", ":"))
