"""The processors and systems that the script knows."""
from __future__ import annotations

from typing import TYPE_CHECKING

import lldb

from . import aarch64, darwin, linux_system, processor, system, windows, x86_64

if TYPE_CHECKING:
    from .gate_maker import GateMaker

# By how a target's triple begins.
_PROCESSORS: dict[str, processor.Processor] = {
    "x86_64": x86_64.X86_64(),
    "aarch64-": aarch64.AArch64(),  # and not aarch64_be or aarch64_32
}
_APPLE_SILICON = aarch64.AppleSilicon()
_UNKNOWN = processor.Processor()

# By a word in the triple.
_SYSTEMS: dict[str, system.System] = {
    "linux": linux_system.Linux(),
    "apple": darwin.Darwin(),
    "windows": windows.Windows(),
}
_UNKNOWN_SYSTEM = system.System()


def processor_of(target: lldb.SBTarget) -> processor.Processor:
    triple = target.GetTriple() or ""
    if "windows" in triple:  # its calling conventions are its own
        return _UNKNOWN
    if triple.startswith(("arm64-apple", "arm64e-apple", "aarch64-apple")):
        return _APPLE_SILICON
    return next((known for prefix, known in _PROCESSORS.items() if triple.startswith(prefix)), _UNKNOWN)


def gate_maker_of(target: lldb.SBTarget) -> GateMaker | None:
    if not isinstance(processor_of(target), x86_64.X86_64) or not isinstance(system_of(target), linux_system.Linux):
        return None
    from .x86_64_gates import X86_64Gates  # a launch does not need it

    return X86_64Gates()


def system_of(target: lldb.SBTarget) -> system.System:
    triple = target.GetTriple() or ""
    return next((known for word, known in _SYSTEMS.items() if word in triple), _UNKNOWN_SYSTEM)
