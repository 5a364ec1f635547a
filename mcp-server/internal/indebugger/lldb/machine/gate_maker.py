"""What gates need of a processor. Nothing here touches a debugger."""
from __future__ import annotations

import abc
import enum
from collections.abc import Callable
from typing import NamedTuple, Protocol

from .terms import Term

# A word of tickets has the next one in its high half, and how many are left in its low half.
TICKET_BITS = 32
# A row's first word is that of the tickets as it was taken. It is written last.
ROW_WORDS, RING_ROWS = 16, 1 << 15


class Unfit(Exception):
    """No gate fits. The text completes "It is slow because", and says what would be faster."""


class Instruction(NamedTuple):
    address: int
    data: bytes
    mnemonic: str
    operands: str


class Test(NamedTuple):
    """If it holds, the gate takes a ticket and writes the row. It traps if there are no tickets, or none left."""

    condition: Term
    tickets: int = 0  # the address of their word
    row: tuple[Term, ...] = ()


class Blueprint(NamedTuple):
    instructions: tuple[Instruction, ...]  # those that the jump covers
    tests: tuple[Test, ...]  # only the last may have tickets
    # The rest are addresses.
    door: int
    is_open: int  # a byte; while it is 0, every pass traps
    passes: int  # a word that counts those which do not trap; threads may lose a count
    ring: int


class Stage(enum.Enum):
    UNDECIDED = enum.auto()
    TAKING = enum.auto()  # the flags say whether it has got its ticket
    WRITING = enum.auto()
    PASSED = enum.auto()


class Point(NamedTuple):
    """The state of a thread, from an address of a gate up to the next point."""

    address: int
    stage: Stage
    origin: int  # the address in the program's own code that it stands for
    depth: int = 0  # how far the stack pointer is below the program's
    saved: tuple[tuple[str, int, int], ...] = ()  # each register that is on the stack, with its offset and size


class Code(NamedTuple):
    data: bytes
    points: list[Point]
    trap: Point  # that of a thread at the door
    moved: int  # where the covered instructions begin
    retry: int  # a jump back to the first of them, in the program's own code
    row: range  # the offsets of the row's words on the stack


class Registers(Protocol):
    """Those of a thread, or those that a signal's handler will restore. The names `pc` and `sp` work on every processor."""

    def __getitem__(self, name: str) -> int: ...

    def __setitem__(self, name: str, value: int) -> None: ...


Read = Callable[[int, int], bytes]


class GateMaker(abc.ABC):
    jump_size: int
    # How far from a line the jump over it may lead, the best first. There another leads on to the gate.
    distances: tuple[int, ...]
    # The code that a gate goes to when it traps. With no breakpoint on its first instruction, the pass goes on.
    door: bytes
    trap_advance: int  # how far a breakpoint's instruction moves the pc

    @abc.abstractmethod
    def is_prefix(self, instruction: Instruction) -> bool:
        """Whether the disassembler lists it alone, though it must be moved with the next."""

    @abc.abstractmethod
    def jump(self, start: int, destination: int) -> bytes: ...

    @abc.abstractmethod
    def assemble(self, blueprint: Blueprint, address: int) -> Code:
        """Raises Unfit if the instructions cannot be moved there."""

    @abc.abstractmethod
    def register_name(self, number: int) -> str | None:
        """Name a register that terms can read, given its number in DWARF."""

    @abc.abstractmethod
    def caller_of_door(self, registers: Registers) -> int:
        """Return an address in the gate that a thread at the door has come from."""

    @abc.abstractmethod
    def ticket(self, registers: Registers, point: Point) -> int | None:
        """Return the word from which a thread has taken a ticket, if it is taking one or writing."""

    @abc.abstractmethod
    def restore(self, registers: Registers, point: Point, read: Read) -> None:
        """Give a thread the program's registers again, but for the pc."""

    @abc.abstractmethod
    def saved_by_signal(self, stack: int, name: str, read: Read) -> tuple[int, int]:
        """Return where Linux keeps a register, and its size, given the stack pointer that a handler returns with."""
