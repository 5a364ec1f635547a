"""Gates on x86-64.

The jump over a line covers up to five instructions, and other code may enter at any of them: by a table, a computed goto, an
exception or a signal's return. So its distance is one whose every byte traps, and no search of the function is needed.
"""
from __future__ import annotations

import re

from .gate_maker import RING_ROWS, ROW_WORDS, Blueprint, Code, GateMaker, Instruction, Point, Read, Registers, Stage, Test, Unfit
from .terms import THREAD_ID
from .x86_64 import DWARF_REGISTERS, FIRST_VECTOR
from .x86_64_assembly import EQUAL, NOT_EQUAL, R11, RAX, RCX, RDX, RSP, TRAP, Assembly, displacement, is_on_floats

_JUMP_SIZE, _RED_ZONE = 5, 128
# The low three bytes are int3. The high one is int3 too, or no instruction at all. Only the last leads up, for a program at a low address.
_DISPLACEMENTS = (0xCCCCCCCC, 0xD6CCCCCC, 0xEACCCCCC, 0x60CCCCCC)
_USUAL_FLOAT_MODES = 0x1F80  # to nearest, with no exception
_ARITHMETIC_FLAGS, _OVERFLOW_FLAG, _ZERO_FLAG = 0xD5, 1 << 11, 1 << 6
_PASS = "pass"

_CANNOT_MOVE = "the line's first instructions cannot be moved; break on the next line"
_UNMOVABLE = re.compile(r"loop|j[er]?cxz|xbegin|sys|int|lcall|ljmp|(rep\w*|data16|notrack|bnd|rex\w*|[c-gs]s)$|$")
_LEAVING = re.compile(r"jmp|call|ret|ud2|hlt")
_DIRECT = re.compile(rb"[\xf2\x2e\x3e\x67]?(?:(?P<short>[\xeb\x70-\x7f]).|(?P<near>[\xe8\xe9]|\x0f[\x80-\x8f])....)", re.DOTALL)
_INDIRECT_CALL = re.compile(rb"[\x3e\xf2]?[\x40-\x4f]?\xff")

# Linux's ucontext_t, and the FXSAVE area that it points to.
_IN_CONTEXT = "r8 r9 r10 r11 r12 r13 r14 r15 rdi rsi rbp rbx rdx rax rcx sp pc rflags".split()
_FIRST_IN_CONTEXT, _FLOAT_STATE = 40, 224
_IN_FLOAT_STATE = {"mxcsr": (24, 4), "xmm0": (160, 16), "xmm1": (176, 16)}


class X86_64Gates(GateMaker):
    jump_size = _JUMP_SIZE
    distances = tuple(_JUMP_SIZE + each - (each >> 31 << 32) for each in _DISPLACEMENTS)
    door = bytes.fromhex("90 ffe1")  # nop; jmp rcx
    trap_advance = 1

    def is_prefix(self, instruction: Instruction) -> bool:
        return instruction.mnemonic == "lock"

    def jump(self, start: int, destination: int) -> bytes:
        return b"\xe9" + displacement(destination - start - _JUMP_SIZE)

    def assemble(self, blueprint: Blueprint, address: int) -> Code:
        """The first time only tells how much of the stack it needs."""
        return _Gate(blueprint, address, _Gate(blueprint, address, 0).stack_size + _RED_ZONE).code

    def register_name(self, number: int) -> str | None:
        return DWARF_REGISTERS[number] if number < 16 else f"xmm{number - FIRST_VECTOR}" if 0 <= number - FIRST_VECTOR < 16 else None

    def caller_of_door(self, registers: Registers) -> int:
        return registers["rcx"]

    def ticket(self, registers: Registers, point: Point) -> int | None:
        has_one = point.stage is Stage.WRITING or (point.stage is Stage.TAKING and registers["rflags"] & _ZERO_FLAG)
        return registers["rax"] if has_one else None

    def restore(self, registers: Registers, point: Point, read: Read) -> None:
        stack = registers["sp"]
        for name, offset, size in point.saved:
            value = int.from_bytes(read(stack + offset, size), "little")
            if name == "rflags":  # as lahf and seto left them
                value = registers[name] & ~(_ARITHMETIC_FLAGS | _OVERFLOW_FLAG) | value >> 8 & _ARITHMETIC_FLAGS | _OVERFLOW_FLAG * (value & 1)
            registers[name] = value
        if point.depth:
            registers["sp"] = stack + point.depth

    def saved_by_signal(self, stack: int, name: str, read: Read) -> tuple[int, int]:
        if name not in _IN_FLOAT_STATE:
            return stack + _FIRST_IN_CONTEXT + 8 * _IN_CONTEXT.index("sp" if name == "rsp" else name), 8
        offset, size = _IN_FLOAT_STATE[name]
        return int.from_bytes(read(stack + _FLOAT_STATE, 8), "little") + offset, size


class _Gate:
    """One gate's code, with the state of a thread at each part of it."""

    def __init__(self, blueprint: Blueprint, address: int, depth: int) -> None:
        self._blueprint, self._depth, self._site = blueprint, depth, blueprint.instructions[0].address
        terms = [term for test in blueprint.tests for term in (test.condition, *test.row)]
        self._integers = {"rax": RAX, "rcx": RCX, "rdx": RDX, **({"r11": R11} if THREAD_ID in terms else {})}
        self._has_floats = any(map(is_on_floats, terms))
        sizes = {**dict.fromkeys(self._integers, 8), "rflags": 8, **({"mxcsr": 8, "xmm0": 16, "xmm1": 16} if self._has_floats else {})}
        self._slots = {name: sum(list(sizes.values())[:index]) for index, name in enumerate(sizes)}
        self._saved = tuple((name, offset, {"rflags": 2, "mxcsr": 4}.get(name, sizes[name])) for name, offset in self._slots.items())
        by_number = {number: self._slots[name] for number, name in enumerate((*DWARF_REGISTERS, "", "xmm0", "xmm1")) if name in self._slots}
        self._out = Assembly(address, depth, by_number, sum(sizes.values()))
        self._points: list[Point] = []
        self._row = range(0)
        self.code = self._write()
        self.stack_size = self._out.stack_size

    def _mark(self, stage: Stage) -> Point:
        self._points.append(Point(self._out.here, stage, self._site, self._depth, self._saved))
        return self._points[-1]

    def _write(self) -> Code:
        out, blueprint = self._out, self._blueprint
        self._enter()
        out.set(RDX, blueprint.is_open)
        out.emit("803a00")  # cmp byte [rdx], 0
        out.jump(TRAP, EQUAL)
        for test in blueprint.tests:
            out.branch(test.condition, not test.tickets, _PASS if test.tickets else TRAP)
            if test.tickets:
                self._take_ticket(test)
        out.label(_PASS)
        self._mark(Stage.PASSED)
        out.set(RDX, blueprint.passes)
        out.emit("48ff02")  # inc qword [rdx]
        self._leave()
        moved = out.here
        self._move_instructions()
        out.label(TRAP)
        trap = self._mark(Stage.UNDECIDED)
        out.refer("488d0d", _PASS)  # lea rcx
        out.jump(blueprint.door)
        self._points.append(retry := Point(out.here, Stage.UNDECIDED, self._site))
        out.jump(self._site)
        return Code(out.finish(), self._points, trap, moved, retry.address, self._row)

    def _enter(self) -> None:
        """No register changes until it is on the stack."""
        out, slots = self._out, self._slots
        self._points.append(Point(out.here, Stage.UNDECIDED, self._site))
        out.on_stack("488d", RSP, -self._depth)  # lea
        self._points.append(Point(out.here, Stage.UNDECIDED, self._site, self._depth))
        for name, register in self._integers.items():
            out.store(register, slots[name])
        if self._has_floats:
            out.on_stack("0f11", 0, slots["xmm0"])  # movups
            out.on_stack("0f11", 1, slots["xmm1"])
            out.on_stack("0fae", 3, slots["mxcsr"])  # stmxcsr
        self._points.append(Point(out.here, Stage.UNDECIDED, self._site, self._depth, self._saved[:1]))
        out.emit("9f 0f90c0")  # lahf; seto al. With pushf and popf, a pass would take twice as long
        out.store(RAX, slots["rflags"])
        self._mark(Stage.UNDECIDED)
        if self._has_floats:
            out.set(RAX, _USUAL_FLOAT_MODES)
            out.on_stack("89", RAX, slots["mxcsr"] + 4)
            out.on_stack("0fae", 2, slots["mxcsr"] + 4)  # ldmxcsr

    def _leave(self) -> None:
        out, slots = self._out, self._slots
        if self._has_floats:
            out.on_stack("0f10", 0, slots["xmm0"])
            out.on_stack("0f10", 1, slots["xmm1"])
            out.on_stack("0fae", 2, slots["mxcsr"])
        out.fetch(RAX, slots["rflags"])
        out.emit("047f 9e")  # add al, 0x7f, which overflows if it is 1; sahf
        for name, register in self._integers.items():
            out.fetch(register, slots[name])
        out.on_stack("488d", RSP, self._depth)

    def _take_ticket(self, test: Test) -> None:
        """The row is worked out first, so that nothing can fail once it has its ticket."""
        out, again = self._out, object()
        slots = [out.take_slot() for _ in test.row]
        for term, slot in zip(test.row, slots):
            out.evaluate(term)
            out.store(RAX, slot)
        out.set(RDX, test.tickets)
        out.emit("488b02")  # mov rax, [rdx]
        out.label(again)
        out.emit("85c0")  # test eax, eax
        out.jump(TRAP, EQUAL)
        out.set(RCX, 0xFFFFFFFF)
        out.emit("4801c1 f0480fb10a")  # add rcx, rax; lock cmpxchg [rdx], rcx
        self._mark(Stage.TAKING)
        out.jump(again, NOT_EQUAL)
        if not slots:
            return
        self._row = range(slots[0], slots[-1] + 8, 8)
        self._mark(Stage.WRITING)
        out.emit("4889c1 48c1e920 81e1", displacement(RING_ROWS - 1))  # mov rcx, rax; shr rcx, 32; and ecx
        out.emit("69c9", displacement(ROW_WORDS * 8))  # imul ecx, ecx
        out.set(RDX, self._blueprint.ring)
        out.emit("4801ca")  # add rdx, rcx
        for index, slot in enumerate(slots, 1):
            out.fetch(RCX, slot)
            out.emit("48894a", bytes([8 * index]))  # mov [rdx + disp8], rcx
        out.emit("488902")  # mov [rdx], rax

    def _move_instructions(self) -> None:
        for each in self._blueprint.instructions:
            if "call" in each.mnemonic and each != self._blueprint.instructions[-1]:  # every pass would return into the jump
                raise Unfit(_CANNOT_MOVE)
            self._points.append(Point(self._out.here, Stage.PASSED, each.address))
            self._move(each)
            if _LEAVING.search(each.mnemonic):
                break
        self._points.append(Point(self._out.here, Stage.PASSED, each.address + len(each.data)))
        self._out.jump(each.address + len(each.data))

    def _move(self, instruction: Instruction) -> None:
        out, data, end = self._out, instruction.data, instruction.address + len(instruction.data)
        direct, is_call = _DIRECT.fullmatch(data), "call" in instruction.mnemonic
        indirect = _INDIRECT_CALL.match(data) if is_call else None
        if _UNMOVABLE.match(instruction.mnemonic) or (is_call and not direct and (not indirect or "%rsp" in instruction.operands)):
            raise Unfit(_CANNOT_MOVE)
        if is_call:  # it must return to the program's own code, or no stack could be unwound
            out.refer("ff35", "return address")  # push
            self._points.append(Point(out.here, Stage.PASSED, instruction.address, 8))
        if direct:
            opcode = (direct["short"] or direct["near"])[-1]
            out.jump(end + int.from_bytes(data[-1 if direct["short"] else -4:], "little", signed=True), opcode & 15 if opcode < 0x90 else None)
        else:
            if indirect:  # the same operand, for a jump
                data = data[:indirect.end()] + bytes([data[indirect.end()] ^ 0x30]) + data[indirect.end() + 1:]
            out.emit("", _rebased(data, instruction.operands, instruction.address - out.here))
        if is_call:
            out.label("return address")
            out.emit("", end.to_bytes(8, "little"))


def _rebased(data: bytes, operands: str, distance: int) -> bytes:
    """The disassembler gives the displacement from rip, and only one place in the bytes can hold it."""
    relative = re.search(r"(-?\w*)\(%[er]ip\)", operands)
    if not relative:
        return data
    old = int(relative[1] or "0", 0)
    places = [at for at in range(2, len(data) - 3) if data[at - 1] & 0xC7 == 0x05 and data[at:at + 4] == displacement(old)]
    if len(places) != 1:
        raise Unfit(_CANNOT_MOVE)
    return data[:places[0]] + displacement(old + distance) + data[places[0] + 4:]
