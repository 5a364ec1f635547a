"""What the script needs to know of an operating system."""
from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import lldb

from .linux import Fault
from .procfs import SignalMasks

if TYPE_CHECKING:
    from ..operations.contract import Crash, Wait
    from .processor import Processor


class HeldFault(NamedTuple):
    """One that the debugger gets before the system makes a signal of it."""

    name: str  # the system's own
    # The same fault as Linux would give it, which is what the sidecar has words for.
    signal: str
    origin: Fault | None = None


class System:
    """One that we know nothing of. Each method answers "unknown", so that reports say less and nothing wrong."""

    # Whether the debug server or a core file may have Linux's siginfo_t.
    has_siginfo = True
    # Whether an executable may have its own copy of a library's variable, which both then use.
    copies_variables = True
    # Patterns for the functions through which the C library aborts, one a line.
    assert_function = r"__assert_fail"
    allocator_function = r"(?m)^(\w*_)?(malloc(_printerr)?|c?free|realloc|calloc|memalign)$"
    # The size of C's `long`, if it is not a pointer's.
    long_size: int | None = None
    has_one_long_double = True  # whichever compiler built the program
    has_pdb_files = False
    lldb_finds_aggregates = True  # where a C function has returned a struct
    repeats_addresses = True  # of the stack and the heap, in each run under a debugger

    def signal_masks(self, process_id: int) -> SignalMasks | None:
        """Return what a process on this machine does with each signal."""
        return None

    def symbols_of(self, function: str) -> tuple[str, ...]:
        """Return the symbols that may stand for a function of glibc's."""
        return (function,)

    def held_fault(self, thread: lldb.SBThread) -> HeldFault | None:
        """Return the fault that stopped a thread whose reason is not a signal."""
        return None

    def last_message(self, process: lldb.SBProcess, library: list[lldb.SBFrame]) -> str:
        """Return what a library recorded before it aborted or trapped, given the frames above the user's."""
        return ""

    def uncaught_exception(self, message: str) -> Crash:
        """Return the type and message of the C++ exception that a last_message tells of."""
        return {}

    def wait_of(self, processor: Processor, top: lldb.SBFrame, functions: str) -> Wait | None:
        """Return the lock or the thread that a top frame is blocked on, where that is not by a futex."""
        return None
