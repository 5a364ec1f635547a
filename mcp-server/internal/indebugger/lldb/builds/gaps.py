"""Why a frame has no variables, where its debug information is the reason."""
from __future__ import annotations

import re
from typing import TYPE_CHECKING

import lldb

from .. import sources, stacks
from ..dwarf import codes, lookup
from ..workarounds import split_functions

if TYPE_CHECKING:
    from ..operations.contract import DebugGap
    from ..values.memory import Program

_SEARCHED_CALLERS = 32
_LINKERS_OWN = ("_start", "_init", "_fini")
_STUBS = r"\.plt|^__(auth_)?stub"


def of_frame(program: Program, frame: lldb.SBFrame) -> DebugGap | None:
    module, unit = frame.GetModule(), frame.GetCompileUnit()
    if not unit.IsValid():
        return _undescribed(frame) if not sources.is_runtime(module.GetFileSpec()) else _undescribed(_blamed_caller(frame))
    if (unit.GetFileSpec().GetFilename() or "").lower().endswith((".s", ".asm")):
        return None
    function, binary = lookup.of_function(program, frame.GetFunction()), module.GetFileSpec().fullpath or ""
    if function is not None and function.unit.root.children(codes.TAG_base_type):
        return None
    problem = frame.GetVariables(True, True, True, True).GetError().GetCString() or ""
    if missing := _missing_file(problem):
        return {"kind": "splitFile", "binary": binary, "file": missing}
    if function is not None:
        # A unit with no variable and no type may be whole all the same.
        producer = function.unit.root.text(codes.AT_producer)
        if producer.startswith("GNU") and " -g" in producer:
            is_whole = re.findall(r" -g(?:gdb)?(\d?)(?= |$)", producer)[-1:] != ["1"]
        else:
            is_whole = not problem or ("rustc" not in producer and function.has(codes.AT_decl_line))
    else:
        is_whole = frame.GetFunction().IsValid() and "line-tables-only" not in problem
    return None if is_whole else {"kind": "linesOnly", "binary": binary}


def _missing_file(problem: str) -> str:
    """Return the .dwo file, or on macOS the object file, that LLDB says it cannot use."""
    found = re.search(r'"(.*?\.(dwo|o)\)?)"', problem)
    return found[1] if found else ""


def _blamed_caller(frame: lldb.SBFrame) -> lldb.SBFrame:
    """A stop shows the C library's frame when the program that called it has no debug information either."""
    for caller in stacks.frames(frame.GetThread(), _SEARCHED_CALLERS):
        if caller.GetFrameID() > frame.GetFrameID() and not sources.is_runtime(caller.GetModule().GetFileSpec()):
            return frame if caller.GetCompileUnit().IsValid() or _undescribed(caller)["kind"] == "generated" else caller
    return frame


def _undescribed(frame: lldb.SBFrame) -> DebugGap:
    module = frame.GetModule()
    file = module.GetFileSpec()
    if not file.GetDirectory() or frame.GetFunctionName() in _LINKERS_OWN or re.search(_STUBS, frame.GetPCAddress().GetSection().GetName() or ""):
        return {"kind": "generated", "binary": ""}
    if frame.GetFunctionName() == "main" and any(found.GetFunction().IsValid() for found in module.FindFunctions("main")):
        return {"kind": "generated", "binary": ""}  # rustc's, which calls the user's
    if missing := _missing_file(frame.GetVariables(True, True, True, True).GetError().GetCString() or ""):
        return {"kind": "splitFile", "binary": file.fullpath or "", "file": missing}
    if module.FindSection(".debug_info").IsValid() or (module.FindSection("__TEXT").IsValid() and module.GetNumCompileUnits()):
        return {"kind": "unit", "binary": file.fullpath or ""}
    return {"kind": "withheld" if sources.is_runtime(file) and split_functions.is_needed() else "binary", "binary": file.fullpath or ""}
