"""Results under the System V ABI for x86-64, section 3.2.3."""
from __future__ import annotations

import re
from collections.abc import Iterator

import lldb

from ..values import floats
from ..values.datatypes import ARRAY, COMPLEX, FLOAT, STRUCT, Type
from . import raw
from .results import IN_MEMORY, INTEGER, MEMORY, VECTOR, X87, Convention, Piece, Placement

_REGISTERS = {INTEGER: ("rax", "rdx"), VECTOR: ("xmm0", "xmm1"), X87: ("st0", "st1"), MEMORY: ()}
_PARTS = {**{name: (whole, 1 << index) for whole, names in (("rax", "al ax eax rax"), ("rdx", "dl dx edx rdx"))
             for index, name in enumerate(names.split())}, "xmm0": ("xmm0", 0), "xmm1": ("xmm1", 0)}
_EIGHTBYTE, _TWO_REGISTERS, _X87_SIZE = 8, 16, 10
_MOST_COPIES = 8


class SystemV(Convention):
    returned_address = "rax"

    def of_c(self, datatype: Type) -> Placement | None:
        if datatype.kind == COMPLEX and datatype.target.float_format is floats.EXTENDED:
            return Piece(X87, 0, _X87_SIZE), Piece(X87, datatype.target.size, _X87_SIZE)
        if datatype.size > _TWO_REGISTERS:
            return None if _is_one_vector(datatype) else IN_MEMORY  # that takes a register only if AVX was enabled
        parts = list(_parts(datatype, 0))
        if any(part.kind == MEMORY for part in parts):
            return IN_MEMORY
        wide = {part for part in parts if part.size > _EIGHTBYTE and part.kind != INTEGER}
        if wide:
            return tuple(wide) if len(set(parts)) == 1 else None  # compilers disagree on such unions
        pieces = []
        for start in range(0, datatype.size, _EIGHTBYTE):
            kinds = {part.kind for part in parts if part.offset < start + _EIGHTBYTE and start < part.offset + part.size}
            if kinds:
                pieces.append(Piece(INTEGER if INTEGER in kinds else VECTOR, start, min(_EIGHTBYTE, datatype.size - start)))
        return tuple(pieces)

    def of_scalar(self, datatype: Type, offset: int = 0) -> Placement | None:
        if datatype.size > _TWO_REGISTERS:
            return None
        if datatype.kind == FLOAT:
            return tuple(_parts(datatype, offset))
        return tuple(Piece(INTEGER, offset + start, min(_EIGHTBYTE, datatype.size - start))
                     for start in range(0, datatype.size, _EIGHTBYTE))

    def registers(self, placement: Placement) -> list[str]:
        free = {kind: iter(names) for kind, names in _REGISTERS.items()}
        return [next(free[piece.kind], "") for piece in placement if piece.kind != MEMORY]

    def address(self, frame: lldb.SBFrame) -> int | None:
        return raw.register(frame, "rax")

    def taken_registers(self, frame: lldb.SBFrame) -> dict[str, int]:
        target, written = frame.GetThread().GetProcess().GetTarget(), set()
        taken: dict[str, int] = {}
        for instruction in target.ReadInstructions(frame.GetPCAddress(), _MOST_COPIES, "att"):
            mnemonic = instruction.GetMnemonic(target) or ""
            operands = re.fullmatch(r"(.*), (?:%(\w+)|.*\))", instruction.GetOperands(target) or "")
            if operands is None or not re.match(r"v?(mov|lea|pextr|and)", mnemonic):
                break
            if mnemonic.startswith("and"):  # it clears the undefined bits of a bool, which is copied next
                continue
            source, size = _PARTS.get(operands[1].rpartition(" ")[2].removeprefix("%"), ("", 0))
            if source and source not in written:
                is_whole = mnemonic.endswith(("aps", "ups"))  # which says nothing, unless it goes to memory
                size = size or (4 if mnemonic.endswith(("ss", "movd")) or (is_whole and operands[2]) else 16 if is_whole else 8)
                taken[source] = max(size, taken.get(source, 0))
            written.add(_PARTS.get(operands[2], ("", 0))[0])
        return taken


def _is_one_vector(datatype: Type) -> bool:
    return datatype.is_vector or any(field.type.size == datatype.size and _is_one_vector(field.type) for field in datatype.fields)


def _parts(datatype: Type, offset: int) -> Iterator[Piece]:
    """Yield each number within a type, with the kind of register that it asks for."""
    if datatype.kind == STRUCT:
        tag, variants = datatype.variant_part or (None, [])
        for field in (*datatype.fields, *filter(None, [tag]), *(variant for _, variant in variants)):
            if field.bit_size:
                yield Piece(INTEGER, offset + field.offset, (field.bit_offset % 8 + field.bit_size + 7) // 8)
            else:
                yield from _parts(field.type, offset + field.offset)
    elif datatype.kind in (ARRAY, COMPLEX) and not datatype.is_vector:
        for index in range(datatype.length if datatype.size else 0):
            yield from _parts(datatype.target, offset + index * datatype.target.size)
    elif datatype.float_format is floats.EXTENDED:
        yield Piece(X87, offset, _X87_SIZE)
    elif datatype.size and offset % min(datatype.size, _EIGHTBYTE):
        yield from IN_MEMORY
    else:
        is_float = datatype.kind == FLOAT or (datatype.is_vector and datatype.size >= _EIGHTBYTE)
        yield Piece(VECTOR if is_float else INTEGER, offset, datatype.size)
