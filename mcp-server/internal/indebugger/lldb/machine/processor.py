"""What the script needs to know of a processor."""
from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

import lldb

from ..values import floats
from .results import Convention

# Reads a number of bytes at an address, or raises Unreadable.
Read = Callable[[int, int], bytes]


class SystemCalls(NamedTuple):
    """How a program calls Linux."""

    code: bytes  # the instruction, then one that does nothing, as QEMU's step runs both
    numbers: dict[str, int]
    inputs: tuple[str, ...]  # the registers of the call's number, then of its arguments
    changed: tuple[str, ...]  # any others that it changes
    result: int  # that register's number in lldb-server


class Access(NamedTuple):
    """An instruction's use of memory."""

    address: int
    size: int | None
    is_write: bool
    alignment: int = 1  # that the instruction insists on


class Processor:
    """One that we know nothing of. Each method answers "unknown", so that reports say less and nothing wrong."""

    # These three are bounds in bytes, which hold for the common processors.
    red_zone = 128  # how far below the stack pointer a leaf function may keep its locals
    longest_instruction = 15
    widest_watch = 32  # what all the watchpoint registers cover together

    # Linux's number of the futex call, where system_call_arguments can find a call.
    futex_call: int | None = None
    system_calls: SystemCalls | None = None
    # That of rt_tgsigqueueinfo, and the code that a signal's handler returns to.
    queue_signal_call: int | None = None
    signal_return = b""
    trap_size = 1  # of a breakpoint's instruction
    longest_push = 256  # how far below the stack pointer a push, a call or a leaf function's locals reach

    # The format of a `long double` that is wider than a double.
    long_double: floats.Format | None = None
    has_signed_char = True
    has_low_frame_pointer = False  # it may point below the other saved registers
    has_thread_local_locations = True  # in the debug information

    convention: Convention | None = None
    argument_registers: tuple[str, ...] = ()  # for integers and pointers
    result_register = ""
    frame_registers: tuple[str, ...] = ()  # the frame pointer and the stack pointer
    pushed_by_call: int | None = None  # bytes
    thread_id_offset = 0  # in glibc's struct pthread
    kept_by_calls: tuple[str, ...] = ()  # the registers that a function restores for its caller
    # Those that a call may change, and that a stub's packet for all registers may lack. The first list that it has counts.
    extra_registers: tuple[tuple[str, ...], ...] = ()

    def is_call(self, mnemonic: str) -> bool:
        """Tell a call from a jump, by the names that the common processors have for one."""
        return bool(re.match(r"call|bl$|bl[rx]|jal", mnemonic))

    def is_falsely_saved(self, frame: lldb.SBFrame, name: str) -> bool:
        """Tell whether a frame has lost a register, whatever value LLDB gives for it."""
        return False

    def untagged(self, address: int) -> int:
        """Return a pointer to data without the bits that the processor ignores."""
        return address

    def describe_addresses(self, process: lldb.SBProcess) -> None:
        """Tell LLDB what a stub may not: which bits of a return address are a signature."""

    def dwarf_register(self, number: int) -> str | None:
        """Return the name of the integer register that has this number in DWARF."""
        return None

    def dwarf_vector(self, number: int) -> str | None:
        """Do the same for the registers of floats."""
        return None

    def restart_system_call(self, frame: lldb.SBFrame, number: int) -> None:
        """Put a top frame before the system call that a stop has interrupted, as Linux would at the resume."""

    def argument(self, frame: lldb.SBFrame, index: int) -> int | None:
        """Return one of the first six integer or pointer arguments, at the start of a function."""
        return None

    def coming_stores(self, frame: lldb.SBFrame, end: int, read: Read) -> dict[int, int | None] | None:
        """Return the bytes that a top frame will write before it reaches an address, with None for each that is not known."""
        return None

    def coming_source(self, frame: lldb.SBFrame, end: int, read: Read, place: range) -> int | None:
        """Return the register, by its number in DWARF, whose low bytes a top frame will copy to a place before it reaches an address."""
        return None

    def prologue_size(self, target: lldb.SBTarget, start: lldb.SBAddress) -> int:
        """Return how much of an unoptimised function sets up its frame and stores its arguments, for when the line table does not say."""
        return 0

    def passed_pointer(self, frame: lldb.SBFrame, register: str, read: Read) -> int | None:
        """Return the pointer that an unoptimised function was given in a register, which it may since have used for something else."""
        return None

    def writes_slot(self, target: lldb.SBTarget, start: int, code: bytes, register: str, offset: int) -> bool:
        """Tell whether some code surely stores a word at an offset from a register."""
        return False

    def system_call_arguments(self, frame: lldb.SBFrame, read: Read, number: int) -> list[int] | None:
        """Return the first four arguments of the Linux system call that a top frame is in, if it may have that number."""
        return None

    def call_destination(self, return_address: int, read: Read) -> int | None:
        """Return the address that was called, if a direct call precedes the return address."""
        return None

    def branch_destination(self, frame: lldb.SBFrame) -> int | None:
        """Return where the call or jump through a pointer will go that a top frame is about to make."""
        return None

    def jump_destination(self, frame: lldb.SBFrame) -> tuple[int, int] | None:
        """At the start of longjmp: the pc and the stack pointer that it will restore."""
        return None

    def trap_is_gone(self, frame: lldb.SBFrame, signal_code: int) -> bool:
        """At a SIGTRAP: whether it surely came from a breakpoint instruction that is no longer in the code."""
        return False

    def is_at_trap(self, frame: lldb.SBFrame) -> bool:
        """At a SIGTRAP: whether it came from an instruction that stands for a failure, and that the thread cannot get past."""
        return False

    def pass_debug_trap(self, frame: lldb.SBFrame) -> None:
        """At a SIGTRAP: move a top frame past an instruction that only asks for a debugger, if it has stopped before that."""

    def is_at_illegal_instruction(self, frame: lldb.SBFrame) -> bool:
        """Tell whether a top frame's next instruction is one that no version of the processor runs."""
        return False

    def coming_access(self, frame: lldb.SBFrame) -> Access | None:
        """Return the memory that a top frame's next instruction uses."""
        return None

    def has_signalled_itself(self, frame: lldb.SBFrame) -> bool:
        """Tell whether a top frame is straight after a system call that sent its own thread a signal."""
        return False

    def divisor_is_nonzero(self, frame: lldb.SBFrame) -> bool:
        """At a SIGFPE for an integer division: whether the divisor is surely not zero."""
        return False

    def thread_descriptor(self, frame: lldb.SBFrame) -> int | None:
        """Return the address of glibc's struct pthread, for the thread of a top frame."""
        return None

    def thread_id_in(self, descriptor: int, read: Read) -> int | None:
        """Return the id that a struct pthread holds."""
        return None

    def thread_specific_data(self, frame: lldb.SBFrame) -> tuple[int, ...]:
        """Return the thread's values of the first keys that pthread_key_create gave."""
        return ()

    def first_thread_local_block(self, frame: lldb.SBFrame, size: int, alignment: int) -> int | None:
        """Return where an ELF executable's own thread-local variables start, for the thread of a top frame."""
        return None

    def thread_local_table(self, frame: lldb.SBFrame) -> int | None:
        """Return the address of the thread's DTV, which lists each module's block of thread-local variables."""
        return None
