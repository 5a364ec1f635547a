"""64-bit Arm, with AAPCS64 as Linux has it, and as Apple varies it."""
from __future__ import annotations

import itertools
import re

import lldb

from ..values import floats
from . import aarch64_code, linux, raw
from .aarch64_code import SIZE, Instruction, register
from .aarch64_results import AAPCS64, KEPT_BY_CALLS
from .aarch64_stores import Rehearsal
from .processor import Access, Processor, Read, SystemCalls

_ARGUMENTS = tuple(f"x{number}" for number in range(8))
_FIRST_VECTOR = 64  # in DWARF
_STACK_POINTER = 31  # in DWARF

_SVC, _NOP = b"\x01\x00\x00\xd4", b"\x1f\x20\x03\xd5"
_RESTART_SYSCALL, _TGKILL = 128, 131
_DEBUG_TRAP = "#0xf000"  # that of __builtin_debugtrap, after which a program may go on
_TRAP_BRKPT = 1
_LONGEST_PROLOGUE = 32  # instructions
_TAG_SHIFT, _ADDRESS_BITS = 56, 48

# The thread pointer has these names in lldb-server and in QEMU. It points to two words, of which the first is the DTV.
_THREAD_POINTERS, _CONTROL_BLOCK_SIZE = ("tpidr", "TPIDR_EL0"), 16
# Offsets in glibc's struct pthread, which ends at the thread pointer. Each key has a sequence number, then its value.
_TID_OFFSET, _KEYS_OFFSET, _FIRST_KEYS = 0xD0, 0x110, 32
_SAVED_RETURN, _SAVED_STACK = 11, 13  # words of a jmp_buf


class _Common(Processor):
    """What does not depend on the system."""

    longest_instruction = trap_size = SIZE
    longest_push = 512
    argument_registers, result_register, frame_registers = tuple(f"x{index}" for index in range(8)), "x0", ("x29", "sp")
    pushed_by_call = 0
    kept_by_calls = KEPT_BY_CALLS
    extra_registers = ((*(f"z{n}" for n in range(32)), *(f"p{n}" for n in range(16)), "ffr", "fpsr", "fpcr"),  # with SVE
                       (*(f"v{n}" for n in range(32)), "fpsr", "fpcr"))

    def is_falsely_saved(self, frame: lldb.SBFrame, name: str) -> bool:
        """LLDB 20 gives a caller some registers of arguments. A frame that has those has the temporary x9 too."""
        return bool(re.fullmatch(r"[xw][0-8]", name)) and raw.register(frame, "x9") is None

    def untagged(self, address: int) -> int:
        return address % (1 << _TAG_SHIFT)

    def dwarf_vector(self, number: int) -> str | None:
        return f"v{number - _FIRST_VECTOR}" if 0 <= number - _FIRST_VECTOR < 32 else None

    def dwarf_register(self, number: int) -> str | None:
        return f"x{number}" if number < _STACK_POINTER else "sp" if number == _STACK_POINTER else None

    def argument(self, frame: lldb.SBFrame, index: int) -> int | None:
        return raw.register(frame, _ARGUMENTS[index])

    def coming_stores(self, frame: lldb.SBFrame, end: int, read: Read) -> dict[int, int | None] | None:
        target = frame.GetThread().GetProcess().GetTarget()
        code = target.GetInstructions(frame.GetPCAddress(), read(frame.GetPC(), end - frame.GetPC()))
        return Rehearsal(lambda name: raw.register_bytes(frame, name), read).run(aarch64_code.decoded(target, code))

    def prologue_size(self, target: lldb.SBTarget, start: lldb.SBAddress) -> int:
        code = aarch64_code.decoded(target, target.ReadInstructions(start, _LONGEST_PROLOGUE))
        return SIZE * len(list(itertools.takewhile(_is_of_prologue, code)))

    def passed_pointer(self, frame: lldb.SBFrame, register: str, read: Read) -> int | None:
        target = frame.GetThread().GetProcess().GetTarget()
        done = (frame.GetPC() - frame.GetFunction().GetStartAddress().GetLoadAddress(target)) // SIZE
        code = aarch64_code.decoded(target, frame.GetSymbol().GetInstructions(target))
        for each in itertools.takewhile(lambda each: not each.is_branch and register not in each.written, code[:done]):
            if each.mnemonic == "str" and each.operands[0] == register and re.match(r"\[(sp|x29)\b", each.operands[1]):
                slot = Rehearsal(lambda name: raw.register_bytes(frame, name), read).access(each)
                return slot and int.from_bytes(read(slot.address, 8), "little")
        may_have_run = code if any(each.is_branch for each in code[:done]) else code[:done]
        return None if any(each.is_call or register in each.written for each in may_have_run) else raw.register(frame, register)

    def writes_slot(self, target: lldb.SBTarget, start: int, code: bytes, register: str, offset: int) -> bool:
        slot = f"[{register}, #{offset:#x}]" if offset else f"[{register}]"
        return any(each.mnemonic in ("str", "stur") and each.operands[0].startswith("x") and each.operands[1:] == [slot]
                   for each in aarch64_code.decoded(target, target.GetInstructions(target.ResolveLoadAddress(start), code)))

    def call_destination(self, return_address: int, read: Read) -> int | None:
        return aarch64_code.call_destination(read(return_address - SIZE, SIZE), return_address - SIZE)

    def branch_destination(self, frame: lldb.SBFrame) -> int | None:
        """A pointer that the instruction authenticates has a signature in its upper bits."""
        branch = _next(frame)
        pointer = raw.register(frame, branch.operands[0]) if branch.is_branch and branch.operands else None
        return pointer and pointer % (1 << _ADDRESS_BITS)

    def is_at_trap(self, frame: lldb.SBFrame) -> bool:
        trap = _next(frame)
        return trap.mnemonic == "brk" and trap.operands != [_DEBUG_TRAP]

    def pass_debug_trap(self, frame: lldb.SBFrame) -> None:
        if _next(frame) == Instruction("brk", [_DEBUG_TRAP]):
            frame.SetPC(frame.GetPC() + SIZE)

    def is_at_illegal_instruction(self, frame: lldb.SBFrame) -> bool:
        return _next(frame).mnemonic == "udf"

    def coming_access(self, frame: lldb.SBFrame) -> Access | None:
        return Rehearsal(lambda name: raw.register_bytes(frame, name), lambda _, size: [None] * size).access(_next(frame))


class AppleSilicon(_Common):
    """Its `long double` is a double, and its `char` is signed."""

    convention = AAPCS64(packs_stack=True)


class AArch64(_Common):
    system_calls = SystemCalls(_SVC + _NOP, {"close": 57, "mprotect": 226, "rt_sigaction": 134, "openat": 56, "dup3": 24},
                               inputs=("x8", *_ARGUMENTS[:4]), changed=(), result=0)
    futex_call, queue_signal_call = 98, 240
    signal_return = b"\x68\x11\x80\xd2" + _SVC
    long_double = floats.QUADRUPLE
    has_signed_char = has_thread_local_locations = False
    has_low_frame_pointer = True
    convention = AAPCS64()

    def describe_addresses(self, process: lldb.SBProcess) -> None:
        """A kernel's addresses have their upper bits set, which LLDB allows for. Before version 19 it cannot be told."""
        if hasattr(process, "SetAddressableBits") and linux.is_system_of(process.GetTarget()):
            process.SetAddressableBits(lldb.eAddressMaskTypeCode, _ADDRESS_BITS)

    def system_call_arguments(self, frame: lldb.SBFrame, read: Read, number: int) -> list[int] | None:
        """Linux puts an interrupted thread back before its call. QEMU leaves it after, with its first argument until there is a result."""
        pc, arguments = frame.GetPC(), [raw.register(frame, name) or 0 for name in _ARGUMENTS[:4]]
        if raw.register(frame, "x8") not in (number, _RESTART_SYSCALL):
            return None
        is_within = read(pc - SIZE, SIZE) == _SVC and linux.NULL_PAGES <= arguments[0] < 1 << 63
        return arguments if is_within or read(pc, SIZE) == _SVC else None

    def has_signalled_itself(self, frame: lldb.SBFrame) -> bool:
        thread = frame.GetThread()
        return raw.read(thread.GetProcess(), frame.GetPC() - SIZE, SIZE) == _SVC and [
            raw.register(frame, name) for name in ("x8", "x0", "x1")] == [_TGKILL, 0, thread.GetThreadID()]

    def jump_destination(self, frame: lldb.SBFrame) -> tuple[int, int] | None:
        """musl saves both as they are. glibc mixes each with the process's secret."""
        target = frame.GetThread().GetProcess().GetTarget()
        saved = raw.words(target.GetProcess(), self.argument(frame, 0), _SAVED_STACK + 1)[_SAVED_RETURN::_SAVED_STACK - _SAVED_RETURN]
        secret = raw.variable(target, "__pointer_chk_guard_local") or raw.variable(target, "__pointer_chk_guard") or 0
        if len(saved) < 2 or not target.ResolveLoadAddress(saved[0] ^ secret).GetSection().IsValid():
            return None
        return saved[0] ^ secret, saved[1] ^ secret

    def trap_is_gone(self, frame: lldb.SBFrame, signal_code: int) -> bool:
        """A thread stays at the brk that it meets."""
        return signal_code == _TRAP_BRKPT and _next(frame).mnemonic not in ("brk", "")

    def thread_descriptor(self, frame: lldb.SBFrame) -> int | None:
        """Its size differs between versions, and glibc publishes it for debuggers."""
        pointer = _thread_pointer(frame)
        size = raw.variable(frame.GetThread().GetProcess().GetTarget(), "_thread_db_sizeof_pthread") if pointer else None
        return pointer - size % (1 << 32) if pointer and size else None

    def thread_id_in(self, descriptor: int, read: Read) -> int | None:
        return int.from_bytes(read(descriptor + _TID_OFFSET, 4), "little")

    def thread_specific_data(self, frame: lldb.SBFrame) -> tuple[int, ...]:
        descriptor = self.thread_descriptor(frame)
        return raw.words(frame.GetThread().GetProcess(), descriptor + _KEYS_OFFSET, 2 * _FIRST_KEYS)[1::2] if descriptor else ()

    def thread_local_table(self, frame: lldb.SBFrame) -> int | None:
        return raw.word(frame.GetThread().GetProcess(), _thread_pointer(frame))

    def first_thread_local_block(self, frame: lldb.SBFrame, size: int, alignment: int) -> int | None:
        pointer = _thread_pointer(frame)
        return pointer + max(_CONTROL_BLOCK_SIZE, alignment) if pointer else None


def _thread_pointer(frame: lldb.SBFrame) -> int | None:
    return next(filter(None, (raw.register(frame, name) for name in _THREAD_POINTERS)), None)


def _next(frame: lldb.SBFrame) -> Instruction:
    """It has no mnemonic if it cannot be read."""
    target, pc = frame.GetThread().GetProcess().GetTarget(), raw.register(frame, "pc") or 0  # the frame's own may be stale
    code = raw.read(target.GetProcess(), pc, SIZE)
    found = aarch64_code.decoded(target, target.GetInstructions(target.ResolveLoadAddress(pc), code)) if code else []
    return found[0] if found else Instruction("", [])


def _is_of_prologue(instruction: Instruction) -> bool:
    mnemonic, operands = instruction.mnemonic, instruction.operands
    if re.fullmatch(r"st(u?r[bh]?|p)", mnemonic) and instruction.memory is not None:
        stored = register(operands[0])
        return aarch64_code.parts_of(operands[instruction.memory])[0] in ("sp", "x29") and bool(stored and stored.whole != "xzr")
    return mnemonic in ("paciasp", "pacibsp", "bti", "hint") or (mnemonic in ("sub", "add", "mov") and operands[0] in ("sp", "x29"))
