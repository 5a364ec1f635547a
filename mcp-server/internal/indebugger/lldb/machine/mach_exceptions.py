"""Reads a Mach exception from LLDB's description of it, as its API gives only the type."""
from __future__ import annotations

import re

from .linux import FPE_INTDIV, SI_KERNEL, Fault
from .system import HeldFault

# LLDB names the codes of x86-64, and gives those of arm64 as numbers.
_DESCRIPTION = re.compile(r"(EXC_\w+) \(code=(\w+)(?:, (?:address|subcode)=(0x[0-9a-f]+))?\)")

# Linux's signal and si_code, by the exception and its code.
_AS_ON_LINUX = {
    ("EXC_BAD_ACCESS", "1"): ("SIGSEGV", 1),  # KERN_INVALID_ADDRESS
    ("EXC_BAD_ACCESS", "2"): ("SIGSEGV", 2),  # KERN_PROTECTION_FAILURE, which a stack's guard page gives too
    ("EXC_BAD_ACCESS", "10"): ("SIGBUS", 2),  # KERN_MEMORY_ERROR, as past the end of a mapped file
    ("EXC_BAD_ACCESS", "257"): ("SIGBUS", 1),  # EXC_ARM_DA_ALIGN
    ("EXC_BAD_ACCESS", "EXC_I386_GPFLT"): ("SIGSEGV", SI_KERNEL),
    ("EXC_BAD_INSTRUCTION", "1"): ("SIGILL", 1),  # EXC_ARM_UNDEFINED
    ("EXC_BAD_INSTRUCTION", "EXC_I386_INVOP"): ("SIGILL", 2),
    ("EXC_ARITHMETIC", "EXC_I386_DIV"): ("SIGFPE", FPE_INTDIV),
    ("EXC_ARITHMETIC", "EXC_I386_INTO"): ("SIGFPE", 2),
    # arm64's floating-point traps: EXC_ARM_FP_IO, DZ, OF, UF and IX.
    **{("EXC_ARITHMETIC", str(code)): ("SIGFPE", linux_code) for code, linux_code in enumerate((7, 3, 4, 5, 6), 1)},
}


def decode(description: str, pc: int) -> HeldFault | None:
    """Return None where LLDB's own words say more, as with its note on a failed pointer authentication."""
    found = _DESCRIPTION.fullmatch(description)
    if not found:
        return None
    name, code, subcode = found[1], found[2], int(found[3] or "0", 16)
    if name == "EXC_BREAKPOINT":  # any other is of a step or a watchpoint that LLDB has forgotten
        return HeldFault(name, "SIGTRAP") if code == "EXC_I386_BPT" or (code == "1" and subcode == pc) else None
    if (name, code) not in _AS_ON_LINUX:
        return None
    signal, linux_code = _AS_ON_LINUX[name, code]
    return HeldFault(name, signal, Fault(linux_code, subcode if name == "EXC_BAD_ACCESS" else pc))
