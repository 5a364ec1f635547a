"""Writes x86-64 code that works out terms. It uses rax, rcx, rdx, r11, xmm0 and xmm1, and slots at the stack pointer."""
from __future__ import annotations

import struct

from .gate_maker import Unfit
from .terms import SIGN, Term, signed
from .x86_64 import FIRST_VECTOR

RAX, RCX, RDX, RSP, R11 = 0, 1, 2, 4, 11
# The processor's numbers of DWARF's first 16 registers.
_FROM_DWARF = (0, 2, 1, 3, 6, 7, 5, 4, *range(8, 16))

OVERFLOW, BELOW, NOT_BELOW, EQUAL, NOT_EQUAL, NOT_ABOVE, ABOVE, LESS, NOT_GREATER = 0, 2, 3, 4, 5, 6, 7, 12, 14
TRAP = "trap"  # the label where a term gives up

_GETTID = 186
_COMPARE, _TEST = "4839c8", "4885c0"  # cmp rax, rcx; test rax, rax
_TO_VECTORS, _FROM_VECTOR = "66480f6ec0 66480f6ec9", "66480f7ec0"  # movq xmm0, rax; movq xmm1, rcx. movq rax, xmm0
_ADD, _SUBTRACT, _MULTIPLY = "4801c8", "4829c8", "480fafc1"
_LOADS = {1: "0fb680", 2: "0fb780", 4: "8b80", 8: "488b80"}  # from [rax + disp32]
_EXTENSIONS = {8: "480fbec0", 16: "480fbfc0", 32: "4863c0"}
# Each takes rax and rcx, and leaves its result in rax. It gives up on the condition beside it.
_OPERATIONS: dict[str, tuple[str, int | None]] = {
    "add": (_ADD, None), "subtract": (_SUBTRACT, None), "multiply": (_MULTIPLY, None),
    "and": ("4821c8", None), "or": ("4809c8", None), "xor": ("4831c8", None),
    "shift left": ("48d3e0", None), "shift right": ("48d3e8", None), "signed shift right": ("48d3f8", None),
    "signed add": (_ADD, OVERFLOW), "signed subtract": (_SUBTRACT, OVERFLOW), "signed multiply": (_MULTIPLY, OVERFLOW),
    "unsigned add": (_ADD, BELOW), "unsigned subtract": (_SUBTRACT, BELOW), "unsigned multiply": ("48f7e1", OVERFLOW),
    "below": (_COMPARE, NOT_BELOW), "above": (_COMPARE, NOT_ABOVE),
    **{f"float {name}": (f"{_TO_VECTORS} f20f{code}c1 {_FROM_VECTOR}", None)
       for name, code in (("add", "58"), ("subtract", "5c"), ("multiply", "59"), ("divide", "5e"))},
    # cmpsd leaves a mask, and is false for a NaN.
    **{f"float {name}": (f"{_TO_VECTORS} f20fc2c10{code} {_FROM_VECTOR} 83e001", None) for code, name in enumerate(("equal", "less", "at most"))},
    "to float": (f"f2480f2ac0 {_FROM_VECTOR}", None),
    "to integer": ("66480f6ec0 f2480f2cc0 4883f801", OVERFLOW),  # what does not fit becomes the lowest number, from which 1 cannot be taken
    "from single": (f"660f6ec0 f30f5ac0 {_FROM_VECTOR}", None),
    "to single": ("66480f6ec0 f20f5ac0 660f7ec0", None),
}
_CONDITIONS = {"equal": EQUAL, "signed less": LESS, "signed at most": NOT_GREATER, "unsigned less": BELOW, "unsigned at most": NOT_ABOVE}


def is_on_floats(term: Term) -> bool:
    return term.operation.startswith(("float ", "to ", "from ")) or any(map(is_on_floats, term.parts))


def displacement(number: int) -> bytes:
    if not -1 << 31 <= number < 1 << 31:
        raise Unfit("the line's first instructions reach too far to be moved; break on the next line")
    return struct.pack("<i", number)


class Assembly:
    def __init__(self, address: int, depth: int, saved: dict[int, int], first_slot: int) -> None:
        """`saved` has the offset of each register that is on the stack, by its number in DWARF."""
        self._address, self._depth, self._saved = address, depth, saved
        self._data = bytearray()
        self._labels: dict[object, int] = {}
        self._uses: list[tuple[int, object]] = []
        self._free_slot = self.stack_size = first_slot

    @property
    def here(self) -> int:
        return self._address + len(self._data)

    def emit(self, code: str, *more: bytes) -> None:
        self._data += bytes.fromhex(code) + b"".join(more)

    def label(self, name: object) -> None:
        self._labels[name] = self.here

    def refer(self, code: str, destination: object) -> None:
        """Emit an instruction that ends in the distance to a label, or to an address."""
        self.emit(code, bytes(4))
        self._uses.append((len(self._data), destination))

    def jump(self, destination: object, condition: int | None = None) -> None:
        self.refer("e9" if condition is None else f"0f8{condition:x}", destination)

    def finish(self) -> bytes:
        for end, destination in self._uses:
            address = destination if isinstance(destination, int) else self._labels[destination]
            self._data[end - 4:end] = displacement(address - self._address - end)
        return bytes(self._data)

    def on_stack(self, code: str, register: int, offset: int) -> None:
        """Emit an instruction whose operands are one of the first eight registers, and a slot."""
        self.emit(code, bytes([0x84 | register << 3, 0x24]), displacement(offset))

    def store(self, register: int, offset: int) -> None:
        self.on_stack("4c89" if register > 7 else "4889", register & 7, offset)

    def fetch(self, register: int, offset: int) -> None:
        self.on_stack("4c8b" if register > 7 else "488b", register & 7, offset)

    def set(self, register: int, number: int) -> None:
        if number < 1 << 32:
            self.emit("", bytes([0xB8 + register]), struct.pack("<I", number))
        else:
            self.emit("48", bytes([0xB8 + register]), struct.pack("<Q", number))

    def take_slot(self) -> int:
        self._free_slot += 8
        self.stack_size = max(self.stack_size, self._free_slot)
        return self._free_slot - 8

    def branch(self, term: Term, is_true: bool, destination: object) -> None:
        """Jump if the term has that truth."""
        if term.operation == "constant":
            if bool(term.number) == is_true:
                self.jump(destination)
        elif term.operation in _CONDITIONS:
            self._pair(*term.parts)
            self.emit(_COMPARE)
            self.jump(destination, _CONDITIONS[term.operation] ^ (not is_true))
        else:
            self.evaluate(term)
            self.emit(_TEST)
            self.jump(destination, NOT_EQUAL if is_true else EQUAL)

    def evaluate(self, term: Term) -> None:
        """Leave it in rax."""
        operation, parts = term.operation, term.parts
        if not parts:
            self._leaf(term)
        elif operation == "if":
            self._choice(*parts)
        elif operation == "load":
            self._load(parts[0], term.number)
        elif operation == "extend":
            self.evaluate(parts[0])
            self.emit(_EXTENSIONS.get(term.number) or f"48c1e0{64 - term.number:02x} 48c1f8{64 - term.number:02x}")  # shl; sar
        else:
            self._pair(*parts)
            self._operate(operation)

    def _operate(self, operation: str) -> None:
        if operation in _CONDITIONS:
            self.emit(f"{_COMPARE} 0f9{_CONDITIONS[operation]:x}c0 0fb6c0")  # setcc al; movzx eax, al
        elif operation in _OPERATIONS:
            code, failure = _OPERATIONS[operation]
            self.emit(code)
            if failure is not None:
                self.jump(TRAP, failure)
        else:
            self._divide(operation.startswith("signed"))
            self.emit("4889d0" * operation.endswith("remainder"))  # mov rax, rdx

    def _divide(self, is_signed: bool) -> None:
        self.emit("4885c9")  # test rcx, rcx
        self.jump(TRAP, EQUAL)
        if is_signed:  # the lowest number has no opposite
            self.set(RDX, SIGN)
            self.emit("4831c2 48f7d1 4809ca 48f7d1")  # xor rdx, rax; not rcx; or rdx, rcx; not rcx
            self.jump(TRAP, EQUAL)
        self.emit("4899 48f7f9" if is_signed else "31d2 48f7f1")  # cqo; idiv rcx. xor edx, edx; div rcx

    def _pair(self, first: Term, second: Term | None = None) -> None:
        """Leave them in rax and rcx."""
        self.evaluate(first)
        if second is not None and second.operation == "constant":
            self.set(RCX, second.number)
        elif second is not None:
            slot = self.take_slot()
            self.store(RAX, slot)
            self.evaluate(second)
            self.emit("4889c1")  # mov rcx, rax
            self.fetch(RAX, slot)
            self._free_slot = slot

    def _choice(self, condition: Term, then: Term, otherwise: Term) -> None:
        other, end = object(), object()
        self.branch(condition, False, other)
        self.evaluate(then)
        self.jump(end)
        self.label(other)
        self.evaluate(otherwise)
        self.label(end)

    def _load(self, address: Term, size: int) -> None:
        is_near = address.operation == "add" and address.parts[1].operation == "constant" and abs(signed(address.parts[1].number)) < 1 << 31
        self.evaluate(address.parts[0] if is_near else address)
        self.emit(_LOADS[size], displacement(signed(address.parts[1].number) if is_near else 0))

    def _leaf(self, term: Term) -> None:
        if term.operation == "constant":
            self.set(RAX, term.number)
        elif term.operation == "register":
            self._register(term.number)
        elif term.operation == "thread pointer":
            self.emit("64488b042500000000")  # mov rax, fs:[0]
        elif term.operation == "thread id":
            self.set(RAX, _GETTID)
            self.emit("0f05")
        else:
            self.jump(TRAP)

    def _register(self, number: int) -> None:
        if number in self._saved:
            self.fetch(RAX, self._saved[number])
        elif number >= FIRST_VECTOR:
            high, low = divmod(number - FIRST_VECTOR, 8)
            self.emit("66", bytes([0x48 | high << 2, 0x0F, 0x7E, 0xC0 | low << 3]))  # movq rax, xmmN
        elif _FROM_DWARF[number] == RSP:
            self.on_stack("488d", RAX, self._depth)  # lea
        else:
            high, low = divmod(_FROM_DWARF[number], 8)
            self.emit("", bytes([0x48 | high << 2, 0x89, 0xC0 | low << 3]))  # mov rax, rN
