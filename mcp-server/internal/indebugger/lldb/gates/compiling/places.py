"""Where a variable is at one address of code, whichever thread or call is there."""
from __future__ import annotations

import re

import lldb

from ...dwarf import codes, lookup
from ...errors import Unreadable
from ...machine import raw, terms
from ...machine.gate_maker import GateMaker
from ...machine.registry import processor_of
from ...machine.terms import Term
from ...values import prologues, variables
from ...values.memory import program_of
from ...values.scopes import Scope
from ...values.values import Value
from ...workarounds import false_frames
from . import operands
from .operands import Operand, Undecidable

_CALL_FRAME_CFA, _REG0, _REGISTERS = b"\x9c", 0x50, 32
_ARITHMETIC = {"plus": "add", "minus": "subtract", "mul": "multiply", "and": "and", "or": "or", "xor": "xor",
               "shl": "shift left", "shr": "shift right", "shra": "signed shift right"}
# The variables of the modules that load with the program lie just below the thread pointer, at the same distance in each thread.
_FIXED_THREAD_LOCALS = 1 << 16


class Now(terms.Machine):
    """Works out terms for a top frame, as a gate at its address would."""

    def __init__(self, frame: lldb.SBFrame, maker: GateMaker) -> None:
        self._frame, self._maker = frame, maker
        self._program = program_of(frame.GetThread().GetProcess())

    def leaf(self, term: Term) -> int:
        if term == terms.THREAD_POINTER:
            return processor_of(self._program.target).thread_descriptor(self._frame) or 0
        data = raw.register_bytes(self._frame, self._maker.register_name(term.number) or "")
        if not data:
            raise terms.GivenUp
        return int.from_bytes(data[:8], "little")

    def read(self, address: int, size: int) -> bytes:
        try:
            return self._program.read(address, size)
        except Unreadable:
            raise terms.GivenUp from None

    def value_of(self, term: Term) -> int | None:
        try:
            return self.evaluate(term)
        except terms.GivenUp:
            return None


class Places:
    def __init__(self, scope: Scope, maker: GateMaker) -> None:
        self._scope, self._program, self._maker = scope, scope.program, maker
        self._frame = scope.frame.GetThread().GetFrameAtIndex(0)  # the scope's may be the caller of an inlined call
        self.now = Now(self._frame, maker)

    def checked(self, operand: Operand, value: Value) -> Operand:
        """The evaluator knows cases where the debug information is wrong, so a place must be where it found the value."""
        if value.address is not None:
            is_same = operand.is_place and self.now.value_of(operand.term) == value.address
        else:
            is_same = not operand.is_place and self.now.value_of(operand.term) == operands.number(operands.known(value)).number
        if not is_same:
            raise Undecidable
        return operand

    def of_local(self, name: str, value: Value) -> Operand:
        entry = self._scope.entry_of(name)
        if value.problem or entry is None or value.origin is None and value.address is None and entry.tag != codes.TAG_formal_parameter \
                or variables.varies(entry.type) or self._scope.is_misread:
            raise Undecidable
        if entry.has(codes.AT_const_value) and value.address is None:
            return operands.known(value)
        location = variables.location_text(self._program, self._frame.GetPC(), entry)
        if re.search(r"tls_address|^DW_OP_addrx? \w+$", location):
            return self.of_global(value)
        term, is_place = self._located(location)
        if is_place and value.address is None:
            term, is_place = self._passed_in(term, value), False
        return self.checked(Operand(value.type, term if is_place else operands.from_bits(value.type, term), is_place), value)

    def of_global(self, value: Value) -> Operand:
        if value.problem:
            raise Undecidable
        if value.address is None:
            return operands.known(value)
        if self._program.target.ResolveLoadAddress(value.address).GetSection().IsValid():
            return Operand(value.type, terms.constant(value.address), True, value.bit_range)
        distance = value.address - self.now.leaf(terms.THREAD_POINTER)
        if not -_FIXED_THREAD_LOCALS <= distance < 0:
            raise Undecidable
        return Operand(value.type, terms.offset(terms.THREAD_POINTER, distance), True, value.bit_range)

    def call_frame_address(self) -> Term:
        rule = false_frames.rule_at(self._program, self._frame.GetPC())
        if rule is None:
            raise Undecidable
        return terms.offset(self.register(rule.register), rule.offset)

    def register(self, number: int) -> Term:
        if self._maker.register_name(number) is None:
            raise Undecidable
        return terms.register(number)

    def _passed_in(self, address: Term, value: Value) -> Term:
        """An argument that has yet to be stored is still in its register."""
        place, end = self.now.value_of(address), prologues.end_of(self._program, self._frame, self._scope.language)
        source = place and processor_of(self._program.target).coming_source(self._frame, end, self._program.read, range(place, place + value.type.size))
        if source is None or not place:
            raise Undecidable
        return self.register(source)

    def _frame_base(self) -> Term:
        function = lookup.of_function(self._program, self._frame.GetFunction())
        base = (function and function.block(codes.AT_frame_base)) or b""
        if base == _CALL_FRAME_CFA:
            return self.call_frame_address()
        if len(base) != 1 or base[0] - _REG0 not in range(_REGISTERS):
            raise Undecidable
        return self.register(base[0] - _REG0)

    def _located(self, location: str) -> tuple[Term, bool]:
        """Take a DWARF expression as LLDB prints it. Say whether its result is an address."""
        *steps, last = location.split(", ")
        if (in_register := re.fullmatch(r"DW_OP_reg(\d+)( \w+)?", last)) and not steps:
            return self.register(int(in_register[1])), False
        stack: list[Term] = []
        try:
            for step in steps if last == "DW_OP_stack_value" else (*steps, last):
                stack.append(self._step(step.removeprefix("DW_OP_"), stack))
            return stack[-1], last != "DW_OP_stack_value"
        except IndexError:
            raise Undecidable from None

    def _step(self, step: str, stack: list[Term]) -> Term:
        if found := re.fullmatch(r"(?:fbreg |breg(\d+) \w*)([-+]\d+)", step):
            return terms.offset(self.register(int(found[1])) if found[1] else self._frame_base(), int(found[2]))
        if found := re.fullmatch(r"(?:lit|const\d?[us] )([-+]?\w+)", step):
            return terms.constant(int(found[1], 0))
        if found := re.fullmatch(r"plus_uconst (\w+)", step):
            return terms.offset(stack.pop(), int(found[1], 0))
        if found := re.fullmatch(r"deref(?:_size 0x0?([1248]))?", step):
            return terms.load(stack.pop(), int(found[1] or 8))
        if step not in _ARITHMETIC:
            raise Undecidable
        right = stack.pop()
        return terms.apply(_ARITHMETIC[step], stack.pop(), right)
