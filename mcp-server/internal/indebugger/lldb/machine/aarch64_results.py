"""Arguments and results under the Procedure Call Standard for the Arm 64-bit Architecture (AAPCS64)."""
from __future__ import annotations

from collections.abc import Callable, Collection

import lldb

from ..values.datatypes import ARRAY, COMPLEX, FLOAT, STRUCT, Type
from . import aarch64_code, raw
from .aarch64_code import SIZE, Instruction, register
from .aarch64_stores import Rehearsal
from .rehearsing import Bytes
from .results import IN_MEMORY, INTEGER, MEMORY, VECTOR, Convention, Piece, Placement

KEPT_BY_CALLS = tuple(f"x{number}" for number in range(19, 30))

_RESULTS = ("x0", "x1", "v0", "v1", "v2", "v3")
_WORD, _TWO_REGISTERS, _MOST_MEMBERS, _ARGUMENT_REGISTERS = 8, 16, 4, 8
_MOST_COPIES, _LONGEST_SET_UP = 12, 64  # instructions
_LARGEST_FUNCTION = 1 << 20


class AAPCS64(Convention):
    has_result_register = passes_copies = True
    most_vector_pieces = _MOST_MEMBERS

    def __init__(self, packs_stack: bool = False) -> None:
        self._packs_stack = packs_stack

    def of_c(self, datatype: Type) -> Placement | None:
        if datatype.is_vector and datatype.size < _WORD:
            return None  # compilers disagree
        members = _homogeneous(datatype)
        if members:
            return tuple(Piece(VECTOR, offset, members[0].size) for offset in range(0, datatype.size, members[0].size))
        if datatype.kind == STRUCT and _is_empty(datatype):
            return ()
        return IN_MEMORY if datatype.size > _TWO_REGISTERS else _words(datatype, 0)

    def of_scalar(self, datatype: Type, offset: int = 0) -> Placement | None:
        if datatype.size > _TWO_REGISTERS:
            return None
        if datatype.kind != FLOAT:
            return _words(datatype, offset)
        # Zig's f80 is a number that this processor lacks.
        return None if datatype.name == "f80" else (Piece(VECTOR, offset, datatype.size),)

    def registers(self, placement: Placement) -> list[str]:
        free = {INTEGER: iter(_RESULTS[:2]), VECTOR: iter(_RESULTS[2:])}
        return [next(free[piece.kind], "") for piece in placement if piece.kind != MEMORY]

    def widens_alike(self, arguments: list[Placement]) -> bool:
        """On the stack, an aggregate's floats lie side by side. With Apple, so does every argument."""
        for kind in (INTEGER, VECTOR):
            groups = [pieces for pieces in arguments if pieces and (pieces[0].kind == VECTOR) == (kind == VECTOR)]
            used = 0
            for pieces in groups:
                used += len(pieces)
                is_packed = self._packs_stack or (kind == VECTOR and len(pieces) > 1)
                if used > _ARGUMENT_REGISTERS and is_packed and 0 < pieces[0].size < _WORD:
                    return False
        return True

    def address(self, frame: lldb.SBFrame) -> int | None:
        """The caller passed it in x8, which no function need keep. So we work out again what the caller put there."""
        process = frame.GetThread().GetProcess()
        stack, end = frame.GetSP(), frame.GetCFA()
        return result_address(_before_call(process.GetTarget(), frame.GetPC() - SIZE), {
            name: raw.register_bytes(frame, name) for name in (*KEPT_BY_CALLS, "sp")
        }, lambda address, size: raw.read(process, address, size) if stack <= address < end else b"")

    def taken_registers(self, frame: lldb.SBFrame) -> dict[str, int]:
        target = frame.GetThread().GetProcess().GetTarget()
        return taken_by(aarch64_code.decoded(target, target.ReadInstructions(frame.GetPCAddress(), _MOST_COPIES)))


def _words(datatype: Type, offset: int) -> Placement:
    return tuple(Piece(INTEGER, offset + start, min(_WORD, datatype.size - start)) for start in range(0, datatype.size, _WORD))


def _is_empty(datatype: Type) -> bool:
    return datatype.variant_part is None and all(field.type.kind == STRUCT and _is_empty(field.type) for field in datatype.fields)


def _homogeneous(datatype: Type) -> list[Type] | None:
    """Return the members of a type that is filled by up to four floats, or short vectors, of one size."""
    if datatype.kind == FLOAT or datatype.is_vector:
        return [datatype] if datatype.kind == FLOAT or datatype.size in (_WORD, _TWO_REGISTERS) else None
    if datatype.kind in (ARRAY, COMPLEX):
        parts = [_homogeneous(datatype.target)] * min(datatype.length, _MOST_MEMBERS + 1) if datatype.size else [None]
    elif datatype.kind == STRUCT and datatype.variant_part is None:
        parts = [_homogeneous(field.type) for field in datatype.fields if not (field.type.kind == STRUCT and _is_empty(field.type))]
    else:
        return None
    members = [member for part in parts for member in part or ()]
    if None in parts or len({(member.size, member.is_vector) for member in members}) != 1:
        return None
    count = max(len(part or ()) for part in parts) if datatype.is_union else len(members)
    return members[:count] if count <= _MOST_MEMBERS and count * members[0].size == datatype.size else None


def _before_call(target: lldb.SBTarget, call: int) -> list[Instruction]:
    """Return the instructions that every way to a call ends with."""
    symbol = target.ResolveLoadAddress(call).GetSymbol()
    first, size = symbol.GetStartAddress().GetLoadAddress(target), symbol.GetSize()
    code = raw.read(target.GetProcess(), first, size) if 0 < size <= _LARGEST_FUNCTION and not size % SIZE else b""
    if not code or len(code) != size:
        return []
    joins = (address for address in aarch64_code.jump_destinations(code, first) if address and address <= call)
    start = max(first, call - _LONGEST_SET_UP * SIZE, *joins)
    if start == call:
        return []
    straight = aarch64_code.decoded(target, target.GetInstructions(target.ResolveLoadAddress(start), code[start - first:call - first]))
    ends = [index for index, each in enumerate(straight) if each.is_call or each.mnemonic in ("b", "br", "ret")]
    return straight[ends[-1] + 1:] if ends else straight


def result_address(code: list[Instruction], kept: dict[str, bytes], read_frame: Callable[[int, int], bytes]) -> int | None:
    """Return what some code left in x8, given the registers and the frame that a call after it has kept."""

    def rehearsed(tail: list[Instruction], overwritten: Collection[int]) -> Rehearsal:
        changed = {name for each in tail for name in each.written}

        def read(address: int, size: int) -> Bytes:
            data = read_frame(address, size)
            return [None if at in overwritten or len(data) < size else data[at - address] for at in range(address, address + size)]

        rehearsal = Rehearsal(lambda name: b"" if name in changed else kept.get(name, b""), read)
        for each in tail:
            rehearsal.step(each)
        return rehearsal

    # The less code is rehearsed, the more registers are still as they were before it.
    for start in reversed(range(len(code))):
        if rehearsed(code[start:], ()).number("x8") is not None:
            return rehearsed(code[start:], rehearsed(code[start:], ()).stores).number("x8")
    return None


def taken_by(code: list[Instruction]) -> dict[str, int]:
    """Return the result registers that some code reads before it writes them, with how many bytes of each."""
    taken: dict[str, int] = {}
    written: set[str] = set()
    for instruction in code:
        if instruction.is_branch:
            break
        narrowed = {"b": 1, "h": 2}.get(instruction.mnemonic[-1]) if instruction.mnemonic.startswith("st") else None
        for source in filter(None, map(register, instruction.operands[len(instruction.results):])):
            if source.whole in _RESULTS and source.whole not in written:
                taken[source.whole] = max(narrowed or source.size, taken.get(source.whole, 0))
        written |= instruction.written
    return taken
