"""Where in a function its breakpoint goes: before its first statement, and after its arguments can be read."""
from __future__ import annotations

from typing import NamedTuple

import lldb

from ..dwarf import optimization
from ..machine import disassembly
from ..workarounds import gcc_prologues, split_functions
from . import async_bodies
from .search import Candidate, entry_of, start_of


class Site(NamedTuple):
    address: lldb.SBAddress
    # Set where every poll of an async function passes, and only the first is its call.
    polling: async_bodies.Polling | None = None


def site_of(candidate: Candidate) -> Site:
    context, address = candidate.context, start_of(candidate.context)
    function, is_inlined, polling = context.GetFunction(), context.GetBlock().IsInlined(), None
    if candidate.is_async_body and (entry := entry_of(candidate.catalog, context)):
        polling = async_bodies.polling(context.GetBlock() if is_inlined else function.GetBlock(), entry)
        if not is_inlined and not optimization.is_optimized(entry):
            first = async_bodies.first_statement(candidate.catalog.target, function, entry)
            return Site(first) if first else Site(async_bodies.first_jump(candidate.catalog.target, function), polling)
    is_indirect = context.GetSymbol().GetType() == lldb.eSymbolTypeResolver  # LLDB goes on to the function that it picks
    if is_indirect or is_inlined or split_functions.has_wrong_prologue(function):
        return Site(address, polling)
    if not function.IsValid():
        address.OffsetAddress(context.GetSymbol().GetPrologueByteSize())
        return Site(address)
    address.OffsetAddress(gcc_prologues.size(candidate.catalog.info, function))
    if "__anon_" in (function.GetName() or ""):  # Zig gives the row in which an instance stores its arguments any line at all
        return Site(address.GetLineEntry().GetEndAddress())
    return Site(_before_inlined_call(candidate, address), polling)


def _before_inlined_call(candidate: Candidate, address: lldb.SBAddress) -> lldb.SBAddress:
    """Where a function begins with one, a stop would be shown inside that. The last argument is read from the store that is to come."""
    entry = address.GetBlock().GetContainingInlinedBlock().IsValid() and entry_of(candidate.catalog, candidate.context)
    if not entry or optimization.is_optimized(entry):
        return address
    prologue = [each for each in disassembly.of_function(candidate.catalog.target, candidate.context.GetFunction())
                if each.GetAddress().GetFileAddress() < address.GetFileAddress()]
    return prologue[-1].GetAddress() if prologue and not prologue[-1].DoesBranch() else address
