"""Runs a Mach-O program in the Unicorn emulator, and raises the Mach exceptions that xnu would."""
import itertools
import struct
from typing import NamedTuple

import unicorn
from images import Image
from unicorn import arm64_const, x86_const

BAD_ACCESS, BAD_INSTRUCTION, ARITHMETIC, SOFTWARE, BREAKPOINT = 1, 2, 3, 5, 6
SOFT_SIGNAL, SIGSTOP = 0x10003, 17
_INVALID_ADDRESS, _PROTECTION_FAILURE, _EINTR = 1, 2, 4
_ARM64, _PAGE, _STACK = 0x0100000C, 0x4000, 0x10000


class Register(NamedTuple):
    name: str
    size: int
    number: int  # Unicorn's


class Thread:
    def __init__(self, number, context):
        self.id, self.context, self.name = number, context, ""
        self.exception = None  # its type, code and subcode
        self.is_blocked = False


class Process:
    def __init__(self, program, libraries, arguments, write):
        self.images = [Image(program, 0), *(Image(path, 0x180000000 + index * 0x100000) for index, path in enumerate(libraries))]
        self.is_arm, self.write = self.images[0].header["cputype"] == _ARM64, write
        if self.is_arm:
            self.cpu, prefix = unicorn.Uc(unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM), (arm64_const, "UC_ARM64_REG_")
            sizes = {8: [*(f"x{n}" for n in range(29)), "fp", "lr", "sp", "pc"], 4: ["cpsr"], 16: [f"v{n}" for n in range(32)]}
            self.arguments, self.pc, self.sp, self.result = ("x0", "x1", "x2"), "pc", "sp", "x0"
        else:
            self.cpu, prefix = unicorn.Uc(unicorn.UC_ARCH_X86, unicorn.UC_MODE_64), (x86_const, "UC_X86_REG_")
            sizes = {8: [*"rax rbx rcx rdx rdi rsi rbp rsp".split(), *(f"r{n}" for n in range(8, 16)), "rip", "rflags"],
                     16: [f"xmm{n}" for n in range(16)]}
            self.arguments, self.pc, self.sp, self.result = ("rdi", "rsi", "rdx"), "rip", "rsp", "rax"
            self.cpu.hook_add(unicorn.UC_HOOK_INSN, lambda *_: self._system_call(), None, 1, 0, x86_const.UC_X86_INS_SYSCALL)
        self.registers = {name: Register(name, size, getattr(prefix[0], prefix[1] + {"cpsr": "NZCV"}.get(name, name.upper())))
                          for size, names in sizes.items() for name in names}
        self.cpu.hook_add(unicorn.UC_HOOK_CODE, self._before_instruction)
        self.cpu.hook_add(unicorn.UC_HOOK_MEM_INVALID, self._bad_access)
        self.cpu.hook_add(unicorn.UC_HOOK_INTR, self._trap)
        self.breakpoints, self.threads, self.exit_code = set(), [], None
        self._ids, self._free, self._fresh = itertools.count(0x1F4A01), 0x16F000000, self.cpu.context_save()
        self._link(arguments)

    def _link(self, arguments):
        exports = {name: address for image in self.images for name, address in image.exports().items()}
        for image in self.images:
            for segment in filter(lambda each: each["maxprot"], image.segments):
                start = segment["vmaddr"] + image.slide
                self.cpu.mem_map(start, -(-segment["vmsize"] // 0x1000) * 0x1000, segment["maxprot"])
                self.cpu.mem_write(start, image.data[segment["fileoff"]:segment["fileoff"] + segment["filesize"]])
            for address, value in image.fixups(exports):
                self.cpu.mem_write(address, struct.pack("<Q", value))
        vector = self.allocate(_PAGE)
        for index, argument in enumerate(arguments):
            self.cpu.mem_write(vector + 8 * index, struct.pack("<Q", vector + 256 * (index + 1)))
            self.cpu.mem_write(vector + 256 * (index + 1), argument.encode())
        self.current = self._spawn(exports["_start"], len(arguments), vector, self.images[0].main())
        self.current.exception = SOFTWARE, SOFT_SIGNAL, SIGSTOP

    def allocate(self, size):
        """Below each block is a guard page."""
        start, size = self._free + _PAGE, -(-size // _PAGE) * _PAGE
        self.cpu.mem_map(self._free, _PAGE, unicorn.UC_PROT_NONE)
        self.cpu.mem_map(start, size)
        self._free = start + size
        return start

    def _spawn(self, function, *arguments):
        running = self.cpu.context_save()
        self.cpu.context_restore(self._fresh)
        top = self.allocate(_STACK) + _STACK - (16 if self.is_arm else 24)
        for name, value in {self.pc: function, self.sp: top, **dict(zip(self.arguments, arguments))}.items():
            self.set(name, value)
        self.threads.append(Thread(next(self._ids), self.cpu.context_save()))
        if len(self.threads) > 1:
            self.cpu.context_restore(running)
        return self.threads[-1]

    def select(self, thread):
        if thread is not self.current:
            self.current.context, self.current = self.cpu.context_save(), thread
            self.cpu.context_restore(thread.context)

    def get(self, name):
        return self.cpu.reg_read(self.registers[name].number)

    def set(self, name, value):
        self.cpu.reg_write(self.registers[name].number, value)

    def run(self, stepping):
        """Run the threads that are keys, in turn. Return False if all are blocked, with no exception and no exit."""
        for thread in self.threads:
            thread.exception = None
        while ready := [thread for thread in self.threads if thread.id in stepping and not thread.is_blocked]:
            for thread in ready:
                self.select(thread)
                self._steps_left = 1 if stepping[thread.id] else -1
                try:
                    self.cpu.emu_start(self.get(self.pc), 1)
                except unicorn.UcError:
                    thread.exception = thread.exception or (BAD_INSTRUCTION, 1, 0)
                if thread.exception or self.exit_code is not None:
                    return True
        return False

    def interrupt(self):
        """The signal ends the main thread's system call, whose result then replaces two of its arguments on arm64."""
        self.select(self.threads[0])
        self.current.exception, self.current.is_blocked = (SOFTWARE, SOFT_SIGNAL, SIGSTOP), False
        for name in ("x0", "x1") if self.is_arm else ("rax", "rdx"):
            self.set(name, _EINTR if name == self.result else 0)

    def _raise(self, *exception):
        self.current.exception = self.current.exception or exception
        self.cpu.emu_stop()

    def _before_instruction(self, _cpu, address, _size, _data):
        if self._steps_left == 0:
            self._raise(BREAKPOINT, 1, 0)
        elif address in self.breakpoints:
            self._raise(BREAKPOINT, *((1, address) if self.is_arm else (2, 0)))
        self._steps_left -= 1

    def _bad_access(self, _cpu, access, address, _size, _value, _data):
        is_mapped = access in (unicorn.UC_MEM_READ_PROT, unicorn.UC_MEM_WRITE_PROT, unicorn.UC_MEM_FETCH_PROT)
        self._raise(BAD_ACCESS, _PROTECTION_FAILURE if is_mapped else _INVALID_ADDRESS, address)

    def _trap(self, _cpu, number, _data):
        if not self.is_arm:
            self._raise(*{0: (ARITHMETIC, 1, 0), 3: (BREAKPOINT, 2, 0)}[number])
        elif number == 2:
            self._system_call()
        else:
            self._raise(*{1: (BAD_INSTRUCTION, 1, 0), 7: (BREAKPOINT, 1, self.get("pc"))}[number])

    def _system_call(self):
        number = self.get("x16") if self.is_arm else self.get("rax") & 0xFFFFFF
        first, second, third = map(self.get, self.arguments)
        if number == 4:
            self.write(bytes(self.cpu.mem_read(second, third)))
        elif number == 336:
            self.current.name = self.cpu.mem_read(first, 64).partition(b"\0")[0].decode()
        elif number == 360:
            self.set(self.result, self._spawn(first, second).id)
        elif number == 372:
            self.set(self.result, self.current.id)
        elif number == 328:
            self._raise(SOFTWARE, SOFT_SIGNAL, second)
        else:
            if number == 1:
                self.exit_code = first & 0xFF
            elif number == 361:
                self.threads.remove(self.current)
                for thread in self.threads:
                    thread.is_blocked = False
            self.current.is_blocked = number in (301, 515)
            self.cpu.emu_stop()
