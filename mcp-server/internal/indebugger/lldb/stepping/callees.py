"""The functions that a step into a line may enter."""
from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import lldb

from .. import sources, stacks, state
from ..binding import async_bodies
from ..dwarf import lookup, optimization
from ..machine import raw
from ..machine.registry import processor_of
from ..values.memory import program_of
from ..workarounds import split_functions
from . import lines

# Each costs a breakpoint, at every step into library code.
MOST_ENTRIES = 1000
# Telling whose a function is reads its part of the line table, so of a larger binary only the nearest are looked at.
_MOST_LOOKED_AT = 30_000
# What a compiler writes to forward a call, and gives the line of the function that it forwards to.
_FORWARDER = r"thunk to |::_FUN\(|::__invoke\b|\.cold\b"
_STANDARD_LIBRARY = r"_ZN?K?(St|9__gnu_cxx|4core|3std|5alloc)"
_CLOSURE = r"operator\(\)|closure"
# The functions of the C library that call back before they return.
_CALLS_BACK = r"(qsort|bsearch|l(search|find)|t(search|find|delete|walk|destroy)|n?ftw|scandir|glob|dl_iterate_phdr|(pthread|call)_once)"


class Entry(NamedTuple):
    address: int
    name: str
    path: str


class Origin(NamedTuple):
    """Where a step began."""

    module: lldb.SBModule
    path: str
    address: int


def is_forwarder(name: str) -> bool:
    return bool(re.search(_FORWARDER, name))


def is_users(target: lldb.SBTarget, start: int) -> bool:
    address = target.ResolveLoadAddress(start)
    path = lines.line_of(address.GetLineEntry()).path
    return bool(path) and sources.is_user_code(path, address.GetModule().GetFileSpec(), target) and not is_forwarder(lines.name_at(target, start))


def forwarded(target: lldb.SBTarget, start: int) -> int:
    """Return the function that a thunk stands for, or else the function itself."""
    symbol = target.ResolveLoadAddress(start).GetSymbol()
    if not is_forwarder(symbol.GetName() or ""):
        return start
    calls = lines.walk(target, start, [range(start, symbol.GetEndAddress().GetLoadAddress(target))], lambda _row: False).calls
    return (calls and calls[-1].destination) or start


def awaited(target: lldb.SBTarget, called: set[int]) -> dict[int, int]:
    """Among a line's callees, map each Rust `async fn`, which only builds a future, to the body that the line then polls."""
    names = {start: lines.name_at(target, start) for start in called}
    return {start: body for start, name in names.items() for body, longer in names.items()
            if name and re.fullmatch(re.escape(name) + r"::[^:]*closure[^:]*", longer)}


def may_call_back(target: lldb.SBTarget, start: int) -> bool:
    """Whether a function that is not the user's may reach one that is."""
    name = lines.name_at(target, start)
    in_c_library = any(module.FindSymbol(name, kind).IsValid() for kind in (lldb.eSymbolTypeCode, lldb.eSymbolTypeResolver)
                       for module in target.modules if re.match(r"lib[cm][.-]", module.GetFileSpec().GetFilename() or ""))
    return not in_c_library or bool(re.match(_CALLS_BACK, name))


def of_user(target: lldb.SBTarget, origin: Origin) -> list[Entry]:
    """All of the user's functions, with those first that a line is likeliest to reach."""
    known, entries = state.of_process(target.GetProcess()).entries_by_module, list[Entry]()
    for module in target.modules:
        if module == origin.module or sources.is_user_binary(module.GetFileSpec(), target):
            key = module.GetFileSpec().fullpath or "", module.GetObjectFileHeaderAddress().GetLoadAddress(target)
            if key not in known:
                known[key] = list(_entries_in(target, module, origin.address))
            entries += known[key]
    return sorted(entries, key=lambda entry: (entry.path != origin.path, not re.search(_CLOSURE, entry.name), abs(entry.address - origin.address)))


def _entries_in(target: lldb.SBTarget, module: lldb.SBModule, near: int) -> Iterator[Entry]:
    starts = {symbol.GetStartAddress().GetLoadAddress(target) for symbol in module
              if symbol.GetType() == lldb.eSymbolTypeCode and not re.match(_STANDARD_LIBRARY, symbol.GetMangledName() or "")}
    for start in sorted(starts, key=lambda start: abs(start - near))[:_MOST_LOOKED_AT]:
        if is_users(target, start):
            yield Entry(start, lines.name_at(target, start), lines.line_of(target.ResolveLoadAddress(start).GetLineEntry()).path)


def body_of(target: lldb.SBTarget, entry: int) -> int:
    """Return where the prologue of the function at an address ends."""
    address = target.ResolveLoadAddress(entry)
    symbol, function = address.GetSymbol(), address.GetFunction()
    if "closure" in (symbol.GetName() or ""):
        described = lookup.of_function(program_of(target.GetProcess()), function)
        if described and described.name.startswith("{async_fn#") and not optimization.is_optimized(described):
            return (async_bodies.first_statement(target, function, described) or async_bodies.first_jump(target, function)).GetLoadAddress(target)
    if split_functions.has_wrong_prologue(function):
        return entry
    body = symbol.GetStartAddress().GetLoadAddress(target) + function.GetPrologueByteSize()
    return body if body < symbol.GetEndAddress().GetLoadAddress(target) else entry


def user_caller(frame: lldb.SBFrame) -> lldb.SBFrame | None:
    """Return the nearest frame of the user's that led to this one's call."""
    cfa = frame.GetCFA()
    return next((each for each in stacks.frames(frame.GetThread())
                 if each.GetFrameID() > frame.GetFrameID() and each.GetCFA() != cfa and sources.is_user_frame(each) and not is_forwarder(each.GetFunctionName() or "")), None)


def is_in_new_handler(thread: lldb.SBThread, cfa: int) -> bool:
    """Whether a signal's handler is running on top of the frame with this address."""
    process = thread.GetProcess()
    code = processor_of(process.GetTarget()).signal_return
    for frame in stacks.frames(thread):
        if code and raw.read(process, frame.GetPC(), len(code)) == code:
            return True
        if frame.GetCFA() == cfa:
            break
    return False
