"""Where a function leaves its result."""
from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import lldb

    from ..values.datatypes import Type

INTEGER, VECTOR, X87, MEMORY = "integer", "vector", "x87", "memory"


class Piece(NamedTuple):
    """The part of a result that takes the next register of a kind."""

    kind: str
    offset: int
    size: int
    is_bit: bool = False  # only the register's lowest bit is defined


Placement = tuple[Piece, ...]
IN_MEMORY: Placement = (Piece(MEMORY, 0, 0),)
BY_ADDRESS: Placement = (Piece("address", 0, 0),)  # of an argument


class Passing(NamedTuple):
    """How a function takes its arguments, each placed as a result would be, and gives its result."""

    result_type: Type
    result: Placement
    arguments: list[Placement]
    spreads: bool = False  # each piece is an argument of its own, so some of a value may be in registers and the rest not
    hidden: bytes = b""  # the address of these bytes comes before the arguments


class Convention:
    """One processor's. A frame is the caller's, straight after the return."""

    has_result_register = False  # the address of a result in memory is not passed as the first argument
    returned_address: str | None = None  # the register that has the address of a result in memory, as the function returns
    passes_copies = False  # an argument that a result would have in memory goes by the address of a copy, and not on the stack
    most_vector_pieces = 0  # of a value that is larger than two words, and still in registers

    def of_c(self, datatype: Type) -> Placement | None:
        """Place a result as C does, or return None if that is not known."""
        raise NotImplementedError

    def of_scalar(self, datatype: Type, offset: int = 0) -> Placement | None:
        """Place a number or a pointer as LLVM does, for a language that follows no standard."""
        raise NotImplementedError

    def registers(self, placement: Placement) -> list[str]:
        raise NotImplementedError

    def widens_alike(self, arguments: list[Placement]) -> bool:
        """Tell whether each argument stays in its place if its pieces are widened to words."""
        return True

    def address(self, frame: lldb.SBFrame) -> int | None:
        """Return where a result in memory is, or None if that is not known."""
        raise NotImplementedError

    def taken_registers(self, frame: lldb.SBFrame) -> dict[str, int]:
        """Return the result registers that the caller's next instructions copy, with how many bytes of each."""
        raise NotImplementedError
