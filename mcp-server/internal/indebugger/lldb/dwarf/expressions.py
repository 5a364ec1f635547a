"""DWARF's stack machine, as far as the bounds of arrays, the places of virtual bases and plain variables need it."""
from __future__ import annotations

import operator
from typing import Callable

from ..errors import ExpressionError
from .forms import signed_leb, unsigned_leb

_DEREF, _CONST1U, _CONST8S, _CONSTU, _CONSTS, _DUP, _DROP, _OVER, _SWAP = 0x06, 0x08, 0x0F, 0x10, 0x11, 0x12, 0x13, 0x14, 0x16
_SHRA, _PLUS_UCONST, _LIT0, _REG0, _BREG0, _REGX = 0x26, 0x23, 0x30, 0x50, 0x70, 0x90
_FBREG, _DEREF_SIZE, _CALL_FRAME_CFA, _STACK_VALUE = 0x91, 0x94, 0x9C, 0x9F
_BINARY: dict[int, Callable[[int, int], int]] = {
    0x1A: operator.and_, 0x1C: operator.sub, 0x1E: operator.mul, 0x21: operator.or_, 0x22: operator.add,
    0x24: lambda a, b: a << min(b, 64), 0x25: operator.rshift, 0x27: operator.xor}


class Unknown(ExpressionError):
    """An expression needs what is not known here."""

    def __init__(self) -> None:
        super().__init__("<optimized out>")


class Machine:
    """What an expression may ask. This one has memory, and no frame."""

    def __init__(self, read: Callable[[int, int], bytes], word_size: int) -> None:
        self.read, self.word_size = read, word_size

    def register(self, number: int) -> int:
        raise Unknown

    def frame_base(self) -> int:
        raise Unknown

    def call_frame_address(self) -> int:
        raise Unknown


def evaluate(code: bytes, machine: Machine, *start: int) -> tuple[int, bool]:
    """Return the result, and whether it is the value itself. If not, it is the value's address."""
    stack, position, bits = list(start), 0, machine.word_size * 8
    while position < len(code):
        operation, position = code[position], position + 1
        if operation == _STACK_VALUE or _REG0 <= operation < _BREG0:
            if position != len(code):  # the first of several pieces
                raise Unknown
            return stack[-1] if operation == _STACK_VALUE else machine.register(operation - _REG0), True
        if operation in _BINARY:
            right = stack.pop()
            result = _BINARY[operation](stack.pop(), right)
        elif operation == _SHRA:
            right, left = stack.pop(), stack.pop()
            result = (left - (left >> bits - 1 << bits)) >> right
        elif operation in (_DUP, _OVER, _SWAP):
            result = stack.pop(-2) if operation == _SWAP else stack[-1 if operation == _DUP else -2]
        elif operation == _DROP:
            stack.pop()
            continue
        elif operation in (_DEREF, _DEREF_SIZE):
            size, position = (machine.word_size, position) if operation == _DEREF else (code[position], position + 1)
            result = int.from_bytes(machine.read(stack.pop(), size), "little")
        elif operation == _PLUS_UCONST:
            result, position = unsigned_leb(code, position)
            result += stack.pop()
        else:
            result, position = _operand(operation, code, position, machine)
        stack.append(result % (1 << bits))
    if not stack:
        raise Unknown
    return stack[-1], False


def _operand(operation: int, code: bytes, position: int, machine: Machine) -> tuple[int, int]:
    """Carry out an operation that only pushes a number. Return that, and the next position."""
    if _LIT0 <= operation < _REG0:
        return operation - _LIT0, position
    if _CONST1U <= operation <= _CONST8S:
        end = position + (1 << (operation - _CONST1U) // 2)
        return int.from_bytes(code[position:end], "little", signed=operation % 2 == 1), end
    if operation in (_CONSTU, _CONSTS):
        return (unsigned_leb if operation == _CONSTU else signed_leb)(code, position)
    if operation == _CALL_FRAME_CFA:
        return machine.call_frame_address(), position
    if operation == _FBREG or _BREG0 <= operation < _REGX:
        offset, position = signed_leb(code, position)
        return offset + (machine.frame_base() if operation == _FBREG else machine.register(operation - _BREG0)), position
    raise Unknown
