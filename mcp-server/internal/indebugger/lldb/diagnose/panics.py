"""The message of a Rust or Zig panic."""
from __future__ import annotations

import re

import lldb

from ..dwarf import lookup
from ..machine import raw
from ..machine.registry import processor_of
from ..values.memory import program_of


def rust_message(frame: lldb.SBFrame) -> str | None:
    """At the start of rust_panic. Its argument is a trait object with no debug information, so its methods name its type."""
    process = frame.GetThread().GetProcess()
    target = process.GetTarget()
    data, vtable = (processor_of(target).argument(frame, index) for index in (0, 1))
    payload = raw.words(process, data, 3)
    addresses = raw.words(process, vtable, 6)[3:]
    methods = " ".join(raw.symbol_at(target, method) for method in addresses)
    if len(payload) < 3:
        return None
    if "FormatStringPayload" in methods:
        capacity, address, length = payload
        return raw.text(process, address, length) if length <= capacity < 1 << 32 else None
    is_text = re.search(r"StaticStrPayload|Payload<&str>.*::(get|take_box)", methods) or any(
        _described_name(process, method) == "take_box<&str>" for method in addresses)
    return raw.text(process, payload[0], payload[1]) if is_text and payload[1] < 1 << 32 else None


def _described_name(process: lldb.SBProcess, address: int) -> str:
    """Before Rust 1.95, the standard library's symbols have no type arguments."""
    function = process.GetTarget().ResolveLoadAddress(address).GetFunction()
    entry = lookup.of_function(program_of(process), function) if function.IsValid() else None
    return entry.name if entry else ""


def zig_message(frame: lldb.SBFrame) -> str | None:
    """In the frame of the default panic handler."""
    message = frame.FindVariable("msg").GetNonSyntheticValue()
    address, length = (message.GetChildMemberWithName(field).GetValueAsUnsigned(0) for field in ("ptr", "len"))
    return raw.text(frame.GetThread().GetProcess(), address, length)
