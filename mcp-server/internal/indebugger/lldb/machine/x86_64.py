"""x86-64, with the System V calling convention."""
from __future__ import annotations

import itertools
import re
import struct

import lldb

from ..values import floats
from . import core_notes, linux, raw
from .processor import Processor, Read, SystemCalls
from .x86_64_results import SystemV
from .x86_64_stores import Rehearsal

_ARGUMENTS = ("rdi", "rsi", "rdx", "rcx", "r8", "r9")
DWARF_REGISTERS = "rax rdx rcx rbx rsi rdi rbp rsp r8 r9 r10 r11 r12 r13 r14 r15".split()
FIRST_VECTOR = 17  # in DWARF
_SYSTEM_CALL_ARGUMENTS = ("rdi", "rsi", "rdx", "r10")

_SYSCALL, _NOP = b"\x0f\x05", b"\x90"
# What an interrupted system call leaves in place of its result. With the last, another call carries it on.
_RESTARTING_ERRORS, _RESTART_BLOCK, _RESTART_CALL = (512, 513, 514), 516, 219
_INT3, _LONG_INT3 = b"\xcc", b"\xcd\x03"
_CALL, _CALL_SIZE = 0xE8, 5
_PROLOGUE = r"endbr64 |pushq %\w+|(sub|add)q \$\S+, %rsp|mov\w* %\w+, (%\w+|-0x\w+\(%rbp\))"
_LONGEST_PROLOGUE = 32  # instructions
_MEMORY_OPERAND = r"(-?\w+)?\((?:%(\w+))?(?:,%(\w+)(?:,(\d))?)?\)"

# Offsets in glibc's struct pthread, which fs_base points to.
_DTV_OFFSET, _TID_OFFSET = 8, 0x2D0
_POINTER_GUARD_OFFSET, _GUARD_ROTATION = 0x30, 17
_KEYS_OFFSET, _FIRST_KEYS = 0x310, 32  # in glibc's struct pthread; each has a sequence number, then its value
# A core file's elf_prstatus, as far as the thread's id and its fs_base.
_THREAD_STATUS = struct.Struct("<32xi244xQ")


class X86_64(Processor):
    system_calls = SystemCalls(_SYSCALL + _NOP, {"close": 3, "mmap": 9, "mprotect": 10, "munmap": 11, "rt_sigaction": 13, "madvise": 28,
                                                 "openat": 257, "dup3": 292, "memfd_create": 319},
                               inputs=("rax", *_SYSTEM_CALL_ARGUMENTS, "r8", "r9"), changed=("rcx", "r11"), result=0)
    futex_call, queue_signal_call = 202, 297
    signal_return = b"\x48\xc7\xc0\x0f\x00\x00\x00" + _SYSCALL
    long_double = floats.EXTENDED
    convention = SystemV()
    argument_registers, result_register, frame_registers = _ARGUMENTS, "rax", ("rbp", "rsp")
    pushed_by_call, thread_id_offset = 8, _TID_OFFSET
    kept_by_calls = ("rbx", "rbp", "r12", "r13", "r14", "r15")

    def dwarf_register(self, number: int) -> str | None:
        return DWARF_REGISTERS[number] if number < len(DWARF_REGISTERS) else None

    def dwarf_vector(self, number: int) -> str | None:
        return f"xmm{number - FIRST_VECTOR}" if 0 <= number - FIRST_VECTOR < 16 else None

    def restart_system_call(self, frame: lldb.SBFrame, number: int) -> None:
        error = -(raw.register(frame, "rax") or 0) % (1 << 64)
        if error in _RESTARTING_ERRORS or error == _RESTART_BLOCK:
            raw.set_register_bytes(frame, "rax", (_RESTART_CALL if error == _RESTART_BLOCK else number).to_bytes(8, "little"))
            frame.SetPC(frame.GetPC() - len(_SYSCALL))

    def argument(self, frame: lldb.SBFrame, index: int) -> int | None:
        return raw.register(frame, _ARGUMENTS[index])

    def coming_stores(self, frame: lldb.SBFrame, end: int, read: Read) -> dict[int, int | None] | None:
        return _rehearse(frame, end, read, {})

    def coming_source(self, frame: lldb.SBFrame, end: int, read: Read, place: range) -> int | None:
        """Each register that could hold an argument is given bytes of its own."""
        numbers = {**{name: DWARF_REGISTERS.index(name) for name in _ARGUMENTS}, **{f"xmm{index}": FIRST_VECTOR + index for index in range(8)}}
        marks = {name: bytes(range(8 * number, 8 * number + 8)).ljust(16 if number >= FIRST_VECTOR else 8, b"\0") for name, number in numbers.items()}
        stores = _rehearse(frame, end, read, marks) or {}
        return next((numbers[name] for name, mark in marks.items() if [stores.get(at) for at in place] == list(mark[:len(place)])), None)

    def prologue_size(self, target: lldb.SBTarget, start: lldb.SBAddress) -> int:
        code = target.ReadInstructions(start, _LONGEST_PROLOGUE, "att")
        return sum(each.GetByteSize() for each in itertools.takewhile(
            lambda each: re.fullmatch(_PROLOGUE, f"{each.GetMnemonic(target)} {each.GetOperands(target) or ''}"), code))

    def writes_slot(self, target: lldb.SBTarget, start: int, code: bytes, register: str, offset: int) -> bool:
        slot = f", {offset:#x}(%{register})" if offset else f", (%{register})"
        return any(each.GetMnemonic(target) == "movq" and (each.GetOperands(target) or "").endswith(slot)
                   for each in target.GetInstructionsWithFlavor(target.ResolveLoadAddress(start), "att", code))

    def system_call_arguments(self, frame: lldb.SBFrame, read: Read, number: int) -> list[int] | None:
        pc, result = frame.GetPC(), raw.register(frame, "rax") or 0
        # Either the call was interrupted, and a negative errno has replaced its number, or it is about to be made again.
        is_interrupted = read(pc - len(_SYSCALL), len(_SYSCALL)) == _SYSCALL and result >> 63
        if not is_interrupted and not (read(pc, len(_SYSCALL)) == _SYSCALL and result == number):
            return None
        return [raw.register(frame, name) or 0 for name in _SYSTEM_CALL_ARGUMENTS]

    def call_destination(self, return_address: int, read: Read) -> int | None:
        call = read(return_address - _CALL_SIZE, _CALL_SIZE)
        if call[0] != _CALL:
            return None
        return (return_address + int.from_bytes(call[1:], "little", signed=True)) % (1 << 64)

    def jump_destination(self, frame: lldb.SBFrame) -> tuple[int, int] | None:
        """musl saves both as they are. glibc mixes each with the thread's secret, and rotates it."""
        process = frame.GetThread().GetProcess()
        saved = raw.words(process, self.argument(frame, 0), 8)[:-3:-1]
        secret = raw.word(process, (self.thread_descriptor(frame) or 0) + _POINTER_GUARD_OFFSET) or 0
        decoded = tuple(((word >> _GUARD_ROTATION | word << 64 - _GUARD_ROTATION) & (1 << 64) - 1) ^ secret for word in saved)
        return next(((pair[0], pair[1]) for pair in (decoded, saved)
                     if len(pair) == 2 and process.GetTarget().ResolveLoadAddress(pair[0]).GetSection().IsValid()), None)

    def trap_is_gone(self, frame: lldb.SBFrame, signal_code: int) -> bool:
        """The program's own int3 ends at the pc. After one of LLDB's, LLDB has put the thread back before it."""
        pc = raw.register(frame, "pc")  # the frame's own may be stale
        if signal_code != linux.SI_KERNEL or pc is None:
            return False
        process = frame.GetThread().GetProcess()
        before = process.ReadMemory(pc - 2, 2, lldb.SBError())
        if before and not before.endswith((_INT3, _LONG_INT3)):
            return True
        # Those bytes may also end a longer instruction.
        target = process.GetTarget()
        return any(not (one.GetMnemonic(target) or "").startswith("int")
                   for one in target.ResolveLoadAddress(pc).GetSymbol().GetInstructions(target)
                   if one.GetAddress().GetLoadAddress(target) + one.GetByteSize() == pc)

    def divisor_is_nonzero(self, frame: lldb.SBFrame) -> bool:
        """x86 reports a quotient that is too large, as of INT_MIN / -1, as a division by zero."""
        process = frame.GetThread().GetProcess()
        target = process.GetTarget()
        instruction = target.ReadInstructions(frame.GetPCAddress(), 1, "att").GetInstructionAtIndex(0)
        division = re.fullmatch(r"i?div([bwlq])", instruction.GetMnemonic(target) or "")
        if not division:
            return False
        return bool(_operand_value(frame, instruction, 1 << "bwlq".index(division[1])))

    def branch_destination(self, frame: lldb.SBFrame) -> int | None:
        target = frame.GetThread().GetProcess().GetTarget()
        return _operand_value(frame, target.ReadInstructions(frame.GetPCAddress(), 1, "att").GetInstructionAtIndex(0), 8)

    def thread_descriptor(self, frame: lldb.SBFrame) -> int | None:
        return raw.register(frame, "fs_base")

    def thread_id_in(self, descriptor: int, read: Read) -> int | None:
        return int.from_bytes(read(descriptor + _TID_OFFSET, 4), "little")

    def thread_specific_data(self, frame: lldb.SBFrame) -> tuple[int, ...]:
        descriptor = self._live_or_dumped_descriptor(frame)
        return raw.words(frame.GetThread().GetProcess(), descriptor + _KEYS_OFFSET, 2 * _FIRST_KEYS)[1::2] if descriptor else ()

    def thread_local_table(self, frame: lldb.SBFrame) -> int | None:
        descriptor = self._live_or_dumped_descriptor(frame)
        return raw.word(frame.GetThread().GetProcess(), descriptor + _DTV_OFFSET) if descriptor else None

    def _live_or_dumped_descriptor(self, frame: lldb.SBFrame) -> int | None:
        thread = frame.GetThread()
        return self.thread_descriptor(frame) or fs_base_in_core(core_notes.path_of(thread.GetProcess()), thread.GetThreadID())

    def first_thread_local_block(self, frame: lldb.SBFrame, size: int, alignment: int) -> int | None:
        descriptor = self._live_or_dumped_descriptor(frame)
        return descriptor + -size // alignment * alignment if descriptor else None


def _rehearse(frame: lldb.SBFrame, end: int, read: Read, registers: dict[str, bytes]) -> dict[int, int | None] | None:
    target = frame.GetThread().GetProcess().GetTarget()
    code = target.GetInstructionsWithFlavor(frame.GetPCAddress(), "att", read(frame.GetPC(), end - frame.GetPC()))
    rehearsal = Rehearsal(lambda name: registers.get(name) or raw.register_bytes(frame, name), read)
    return rehearsal.run((each.GetMnemonic(target) or "", each.GetOperands(target) or "") for each in code)


def _operand_value(frame: lldb.SBFrame, instruction: lldb.SBInstruction, size: int) -> int | None:
    """Read the only operand of a top frame's next instruction."""
    process = frame.GetThread().GetProcess()
    operand = (instruction.GetOperands(process.GetTarget()) or "").replace(" ", "").rpartition("*")[2]
    memory = re.fullmatch(_MEMORY_OPERAND, operand)
    if not memory:
        return raw.register(frame, operand.lstrip("%"))
    offset, base, index, scale = memory.groups()
    address = int(offset or "0", 0) + (instruction.GetByteSize() if base == "rip" else 0)
    for name, factor in ((base, 1), (index, int(scale or 1))):
        address += (raw.register(frame, name) or 0) * factor if name else 0
    data = raw.read(process, address % (1 << 64), size)
    return int.from_bytes(data, "little") if data else None


def fs_base_in_core(path: str, thread_id: int) -> int | None:
    for status in core_notes.read(path, core_notes.THREAD_STATUS):
        if len(status) >= _THREAD_STATUS.size:
            number, fs_base = _THREAD_STATUS.unpack_from(status)
            if number == thread_id:
                return int(fs_base)
    return None
