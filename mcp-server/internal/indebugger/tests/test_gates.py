"""Runs the code of gates in this process, and compares it with the terms' own definitions."""
from __future__ import annotations

import ctypes
import math
import mmap
import os
import random
import struct
import subprocess
import tempfile
import unittest

import support

terms = support.load("machine.terms")
maker_types = support.load("machine.gate_maker")
shared = support.load("gates.shared")
MAKER = support.load("machine.x86_64_gates").X86_64Gates()
Blueprint, Instruction, Test = maker_types.Blueprint, maker_types.Instruction, maker_types.Test

NOP5, RETURN = bytes.fromhex("0f1f440000"), b"\xc3"
ARGUMENTS = (5, 4, 1, 2, 8, 9)  # in DWARF
FLOAT_ARGUMENTS = (17, 18, 19)
EDGES = [0, 1, 2, 7, 63, 64, 255, 1 << 31, (1 << 32) - 1, 1 << 53, (1 << 63) - 1, 1 << 63, (1 << 64) - 1, (1 << 64) - 5]
FLOATS = [0.0, -0.0, 1.0, -2.5, 0.1, 1e300, -1e-310, 3e38, 2.0 ** 63, -2.0 ** 63, math.inf, math.nan]
ON_INTEGERS = ["add", "subtract", "multiply", "and", "or", "xor", "equal", "shift left", "shift right", "signed shift right", "below", "above",
               *(f"{sign} {name}" for sign in ("signed", "unsigned") for name in ("add", "subtract", "multiply", "divide", "remainder", "less", "at most"))]


class Program:
    """A page of code, with a function at its start, and the memory that gates share."""

    def __init__(self):
        self.code = mmap.mmap(-1, 1 << 16, prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
        self.site = ctypes.addressof(ctypes.c_char.from_buffer(self.code))
        with tempfile.TemporaryFile() as file:
            file.truncate(shared.SIZE)
            self._view = mmap.mmap(file.fileno(), shared.SIZE)
            self.memory = shared.Memory(file.fileno(), ctypes.addressof(ctypes.c_char.from_buffer(self._view)))
        self.ring, self.passes = shared.Ring(self.memory), self.memory.new_word()
        self.code[256:256 + len(MAKER.door)] = MAKER.door

    def arm(self, tests, function=NOP5 + RETURN, covered=None):
        self.code[:len(function)] = function
        instructions = covered or (Instruction(self.site, NOP5, "nopl", ""),)
        blueprint = Blueprint(instructions, tuple(tests), self.site + 256, self.memory.is_open_at, self.memory.address_of(self.passes), self.memory.ring_at)
        data = MAKER.assemble(blueprint, self.site + 512).data
        self.code[512:512 + len(data)] = data
        self.code[:5] = MAKER.jump(self.site, self.site + 512)

    def call(self, integers=(0,) * 6, floats=(0.0,) * 3):
        signature = ctypes.CFUNCTYPE(ctypes.c_uint64, *[ctypes.c_uint64] * 6, *[ctypes.c_double] * 3)
        return signature(self.site)(*integers, *floats)

    def rows(self):
        return [row for run in self.ring.take(True) for row in struct.iter_unpack(f"{maker_types.ROW_WORDS}Q", run)]


class Given(terms.Machine):
    def __init__(self, registers):
        self.registers = registers

    def leaf(self, term):
        return self.registers[term.number]

    def read(self, address, size):
        return ctypes.string_at(address, size)


def integer(chance, depth, data):
    kind = chance.randrange(12) if depth else chance.randrange(2)
    if kind == 0:
        return terms.constant(chance.choice(EDGES))
    if kind == 1:
        return terms.register(chance.choice(ARGUMENTS))
    if kind == 2:
        return terms.load(terms.apply("add", terms.constant(data + 64), terms.constant(chance.randrange(-64, 56))), chance.choice((1, 2, 4, 8)))
    if kind == 3:
        return terms.wrapped(integer(chance, depth - 1, data), chance.choice((1, 5, 8, 16, 32, 40)), chance.random() < 0.7)
    if kind == 4:
        return terms.choice(integer(chance, depth - 1, data), integer(chance, depth - 1, data),
                            integer(chance, depth - 1, data) if chance.random() < 0.9 else terms.GIVE_UP)
    if kind == 5:
        return terms.apply("float " + chance.choice(("equal", "less", "at most")), double(chance, depth - 1, data), double(chance, depth - 1, data))
    if kind == 6:
        return terms.apply("to integer", double(chance, depth - 1, data))
    return terms.apply(chance.choice(ON_INTEGERS), integer(chance, depth - 1, data), integer(chance, depth - 1, data))


def double(chance, depth, data):
    kind = chance.randrange(6) if depth else chance.randrange(2)
    if kind == 0:
        return terms.constant(terms.bits_of(chance.choice(FLOATS)))
    if kind == 1:
        return terms.register(chance.choice(FLOAT_ARGUMENTS))
    if kind == 2:
        return terms.apply("to float", integer(chance, depth - 1, data))
    if kind == 3:
        return terms.apply("from single", terms.apply("to single", double(chance, depth - 1, data)))
    return terms.apply("float " + chance.choice(("add", "subtract", "multiply", "divide")), double(chance, depth - 1, data), double(chance, depth - 1, data))


class Terms(unittest.TestCase):
    def test_the_code_has_each_terms_value_or_gives_up_with_it(self):
        program, data = Program(), ctypes.create_string_buffer(random.Random(0).randbytes(128))
        outcomes = set()
        for seed in support.seeds(1500):
            chance = random.Random(seed)
            term = integer(chance, chance.randint(1, 3), ctypes.addressof(data))
            program.arm([Test(terms.TRUE, program.ring.tickets.address, (term,))])
            for _ in range(4):
                integers, floats = chance.choices(EDGES, k=6), chance.choices(FLOATS, k=3)
                try:
                    wanted = [Given(dict(zip(ARGUMENTS + FLOAT_ARGUMENTS, integers + list(map(terms.bits_of, floats))))).evaluate(term)]
                except terms.GivenUp:
                    wanted = []
                program.ring.tickets.allow(1)
                program.call(integers, floats)
                self.assertEqual([row[1] for row in program.rows()], wanted, f"seed {seed}: {term} of {integers} and {floats}")
                outcomes.add(len(wanted))
        self.assertEqual(outcomes, {0, 1})


class Tickets(unittest.TestCase):
    def test_no_more_pass_than_are_allowed(self):
        program = Program()
        tickets = shared.Tickets(program.memory)
        program.arm([Test(terms.register(ARGUMENTS[0]), tickets.address)])
        tickets.allow(3)
        for first in (1, 0, 1, 1, 1, 0, 1):
            program.call((first, 0, 0, 0, 0, 0))
        self.assertEqual((tickets.newly_taken(), tickets.newly_taken()), (3, 0))

    def test_rows_keep_their_order_around_the_ring(self):
        program, seen = Program(), []
        program.arm([Test(terms.TRUE, program.ring.tickets.address, (terms.register(ARGUMENTS[0]), terms.THREAD_ID))])
        for start in range(0, 45_000, 15_000):
            program.ring.tickets.allow(program.ring.room)
            for number in range(start, start + 15_000):
                program.call((number, 0, 0, 0, 0, 0))
            seen += [row[1:3] for row in program.rows()]
        self.assertEqual(seen, [(number, os.getpid()) for number in range(45_000)])

    def test_a_row_that_is_written_late_is_neither_lost_nor_overwritten(self):
        program = Program()
        ring, word = program.ring, (program.ring.tickets.address - program.memory.address_of(0)) // 8
        program.arm([Test(terms.TRUE, ring.tickets.address, (terms.constant(7),))])
        ring.tickets.allow(5)
        stamp = program.memory.words[word]
        program.memory.words[word] += (1 << 32) - 1  # as a thread that is then interrupted
        program.call()
        self.assertEqual(list(ring.take(False)), [])
        self.assertEqual([row[1] for row in program.rows()], [7])
        self.assertEqual(ring.room, maker_types.RING_ROWS - 2)
        ring.write(stamp, [6])
        self.assertEqual([row[1] for row in program.rows()], [6])
        self.assertEqual(ring.room, maker_types.RING_ROWS)


def assembled(source):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["as", "-o", f"{folder}/a.o"], input=source.replace(";", "\n").encode() + b"\n", check=True)
        subprocess.run(["objcopy", "-O", "binary", "-j", ".text", f"{folder}/a.o", f"{folder}/a"], check=True)
        with open(f"{folder}/a", "rb") as file:
            return file.read()


class Moving(unittest.TestCase):
    """Each function must give what it gives with no gate."""

    def test_moved_instructions_do_the_same(self):
        for source, covered in (
            ("movq n(%rip), %rax; ret; n: .quad 42", [(7, "movq", "0x1(%rip), %rax")]),
            ("cmpl $5, n(%rip); sete %al; movzbl %al, %eax; ret; n: .long 5", [(7, "cmpl", "$0x5, 0x7(%rip)")]),
            ("testq %rdi, %rdi; je z; movl $1, %eax; ret; z: movl $2, %eax; ret", [(3, "testq", ""), (2, "je", "")]),
            ("testq %rdi, %rdi; {disp32} jne z; movl $1, %eax; ret; z: movl $2, %eax; ret", [(3, "testq", ""), (6, "jne", "")]),
            ("movq %rdi, %rax; jmp z; ud2; z: ret", [(3, "movq", ""), (2, "jmp", "")]),
            ("jmp z; movl $7, %edi; z: movq %rdi, %rax; ret", [(2, "jmp", ""), (5, "movl", "")]),
            ("movl %edi, %eax; ret; int3; int3", [(2, "movl", ""), (1, "retq", ""), (1, "int3", ""), (1, "int3", "")]),
            ("movq %rdi, -8(%rsp); s: lock addq %rdi, -8(%rsp); movq -8(%rsp), %rax; ret", [5, (1, "lock", ""), (5, "addq", "")]),
            # These return where the call did.
            ("call f; ret; f: movq (%rsp), %rax; ret", [(5, "callq", "")]),
            ("leaq f(%rip), %r11; s: movq %r11, %rax; call *%rax; ret; f: movq (%rsp), %rax; ret", [7, (3, "movq", ""), (2, "callq", "*%rax")]),
            # The flags, the red zone and the registers that a gate uses all last.
            ("movq %rdi, -128(%rsp); movq %rdi, %rax; movl $1, %ecx; addq %rdi, %rax; s: .byte 15, 31, 68, 0, 0; seto %cl; adcq -128(%rsp), %rax;"
             "addq %rcx, %rax; addq %rdx, %rax; movq %xmm1, %rcx; addq %rcx, %rax; ret", [16, (5, "nopl", "")]),
        ):
            with self.subTest(source):
                self.check(assembled(source), covered)

    def check(self, function, covered):
        program, start = Program(), covered.pop(0) if isinstance(covered[0], int) else 0
        calls = [((first, 0, 9, 0, 0, 0), (1.0, 2.0, 3.0)) for first in (0, 3, 1 << 62, 1 << 63, (1 << 64) - 1)]
        program.code[:len(function)] = function
        wanted, instructions, at = [program.call(*each) for each in calls], [], start
        for size, mnemonic, operands in covered:
            instructions.append(Instruction(program.site + at, function[at:at + size], mnemonic, operands))
            at += size
        never = terms.apply("float less", terms.apply("to float", terms.register(ARGUMENTS[0])), terms.constant(terms.bits_of(-1e30)))
        program.arm([Test(never)], function, tuple(instructions))
        program.code[:len(function)] = function
        program.code[start:start + 5] = MAKER.jump(program.site + start, program.site + 512)
        self.assertEqual([program.call(*each) for each in calls], wanted)
        self.assertEqual(program.memory.words[program.passes], len(calls))

    def test_what_cannot_be_moved_is_refused(self):
        for covered in ([("0f05", "syscall", ""), ("4889f8", "movq", "")], [("ffd0", "callq", "*%rax"), ("4889f8", "movq", "")],
                        [("4889f8", "movq", ""), ("e2fb", "loop", "")], [("90", "nop", ""), ("ff542408", "callq", "*0x8(%rsp)")]):
            with self.subTest(covered), self.assertRaises(maker_types.Unfit):
                program = Program()
                program.arm([], covered=tuple(Instruction(program.site, bytes.fromhex(data), *text) for data, *text in covered))
