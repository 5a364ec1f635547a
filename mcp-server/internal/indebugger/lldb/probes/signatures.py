"""Where a function's arguments can be read as it begins, and its result as it returns."""
from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING

import lldb

from ..dwarf import codes, forms, locations, optimization
from ..dwarf.reader import Entry, Unit
from ..errors import ExpressionError
from ..machine.registry import processor_of
from ..machine.results import IN_MEMORY, X87
from ..values import results, variables
from ..values.datatypes import VOID, Type
from ..values.dwarf_types import type_of
from ..values.language import Language
from ..values.memory import Program
from .layouts import MOST_BYTES, Layouts

if TYPE_CHECKING:
    from ..operations.contract import Function, Piece, RecordedValue

_DEREF, _REG0, _BREG0, _REGX, _FBREG, _PIECE, _CALL_FRAME_CFA = 0x06, 0x50, 0x70, 0x90, 0x91, 0x93, 0x9C
_CONSTS, _PLUS = 0x11, 0x22
_REGISTERS, _WORD = 32, 8
_FRAME_ADDRESS = "cfa"
_MOST_RECORDED = 720  # bytes of one call's arguments, as a probe has room for


class _Unknown(Exception):
    pass


class Signatures:
    def __init__(self, program: Program) -> None:
        self._program, self._processor = program, processor_of(program.target)
        self.layouts = Layouts(program)
        self._optimised_units: dict[Unit, bool] = {}
        self._arguments: dict[tuple[Type, bytes, bytes, bool], RecordedValue] = {}

    def is_unit_optimised(self, entry: Entry) -> bool:
        """One function answers for its unit, as the full test would take longer than all the rest."""
        if entry.unit not in self._optimised_units:
            self._optimised_units[entry.unit] = optimization.is_optimized(entry)
        return self._optimised_units[entry.unit]

    def is_optimised(self, entry: Entry) -> bool:
        return self.is_unit_optimised(entry) or (entry.unit.producer.startswith("GNU") and any(
            each.has(codes.AT_location) and each.block(codes.AT_location) is None for each in _parameters(entry)))

    def has_parameters(self, entry: Entry) -> bool:
        return any(_parameters(entry))

    def describe(self, described: Function, function: lldb.SBFunction, entry: Entry, language: Language, site: int) -> None:
        """The site is the file's address of the place where the arguments are read."""
        arguments, at, is_optimised = list["RecordedValue"](), 0, described.get("isOptimised", False)
        frame_base = entry.block(codes.AT_frame_base) or b"\0"
        for parameter in _parameters(entry):
            value = self._argument(parameter, frame_base, language, site, is_optimised)
            size = self.layouts.all[value["layout"]]["size"]
            arguments.append({**value, "name": parameter.name, "at": at} if at + size <= _MOST_RECORDED else _unknown())
            at += size * (at + size <= _MOST_RECORDED)
        described["isDescribed"], described["arguments"] = True, arguments
        if result := self._result(function, entry, language, is_optimised):
            described["result"] = result

    def _argument(self, parameter: Entry, frame_base: bytes, language: Language, site: int, is_optimised: bool) -> RecordedValue:
        """Most are of a type and in a place that another has had."""
        try:
            datatype, place = type_of(self._program, parameter, language), locations.expression_at(parameter, site)
            if (key := (datatype, place, frame_base, is_optimised)) not in self._arguments:
                is_placed = datatype.size and not variables.varies(parameter.type)
                self._arguments[key] = self._placed(*key) if is_placed else {"layout": self.layouts.of(datatype)}
        except (ExpressionError, _Unknown, IndexError):
            return _unknown()
        return self._arguments[key]

    def _placed(self, datatype: Type, place: bytes, frame_base: bytes, is_optimised: bool) -> RecordedValue:
        pieces, is_by_address = self._pieces(place, frame_base, min(datatype.size, MOST_BYTES))
        if is_optimised and not all(map(self._is_as_passed, pieces)):
            raise _Unknown
        layout = self.layouts.of(datatype, is_by_address)
        return {"layout": layout, "pieces": pieces if self.layouts.all[layout]["size"] else []}

    def _is_as_passed(self, piece: Piece) -> bool:
        """Optimised code may name, for the whole function, a place that only its prologue fills."""
        if piece.get("inMemory"):
            return piece["register"] == _FRAME_ADDRESS and piece["offset"] >= 0
        return piece["register"] not in self._processor.kept_by_calls

    def _pieces(self, code: bytes, frame_base: bytes, size: int) -> tuple[list[Piece], bool]:
        """Also say whether they hold the value's address."""
        pieces: list[Piece] = []
        position = at = 0
        while True:
            piece, position = self._place(code, position, frame_base)
            rest = code[position:]
            is_in_frame = piece["register"] in (_FRAME_ADDRESS, *self._processor.frame_registers)
            if not pieces and piece.get("inMemory") and rest == (bytes([_DEREF]) if is_in_frame else b""):
                return [{**piece, "inMemory": is_in_frame, "size": _WORD}], True
            if piece.get("inMemory") and not is_in_frame:
                raise _Unknown
            length, position = (size, position) if not pieces and not rest else self._piece_size(code, position)
            if length > _WORD and not piece.get("inMemory"):
                raise _Unknown
            pieces.append({**piece, "at": at, "size": min(length, size - at)})
            if (at := at + length) >= size:
                return pieces, False

    def _piece_size(self, code: bytes, position: int) -> tuple[int, int]:
        if code[position] != _PIECE:
            raise _Unknown
        return forms.unsigned_leb(code, position + 1)

    def _place(self, code: bytes, position: int, frame_base: bytes) -> tuple[Piece, int]:
        operation, position = code[position], position + 1
        if operation == _REGX:
            number, position = forms.unsigned_leb(code, position)
            return {"register": self._register(number), "size": 0}, position
        if 0 <= operation - _REG0 < _REGISTERS:
            return {"register": self._register(operation - _REG0), "size": 0}, position
        offset, position = forms.signed_leb(code, position)
        if operation == _FBREG:
            register, start = self._frame_base(frame_base)
            offset += start
        else:
            register = self._register(operation - _BREG0 if operation - _BREG0 < _REGISTERS else -1)
        return {"register": register, "offset": offset, "inMemory": True, "size": 0}, position

    def _frame_base(self, code: bytes) -> tuple[str, int]:
        if len(code) == 1:
            return _FRAME_ADDRESS if code[0] == _CALL_FRAME_CFA else self._register(code[0] - _REG0), 0
        if code[:2] == bytes([_CALL_FRAME_CFA, _CONSTS]):  # as LLVM has it for a large frame
            offset, end = forms.signed_leb(code, 2)
            if code[end:] == bytes([_PLUS]):
                return _FRAME_ADDRESS, offset
        raise _Unknown

    def _register(self, number: int) -> str:
        name = number >= 0 and (self._processor.dwarf_register(number) or self._processor.dwarf_vector(number))
        if not name:
            raise _Unknown
        return name

    def _result(self, function: lldb.SBFunction, entry: Entry, language: Language, is_optimised: bool) -> RecordedValue | None:
        convention = self._processor.convention
        if convention is None:
            return _unknown() if entry.type else None
        try:
            datatype, placements = language.result_at_return(self._program, function, entry, convention)
        except ExpressionError:
            return _unknown()
        if datatype.kind == VOID or not datatype.size:
            return None
        if len(set(map(results.outline, placements))) != 1 or results.may_drop_result(function, entry, is_optimised):
            return _unknown()
        if placements[0] == IN_MEMORY:
            if convention.returned_address is None:
                return _unknown()
            layout = self.layouts.of(datatype, is_by_address=True)
            pieces: list[Piece] = [{"register": convention.returned_address, "size": _WORD}]
        elif any(piece.size > _WORD or piece.kind == X87 for piece in placements[0]):
            return _unknown()
        else:
            layout = self.layouts.of(datatype)
            pieces = [{"register": name, "at": piece.offset, "size": piece.size, "isBit": piece.is_bit}
                      for piece, name in zip(placements[0], convention.registers(placements[0]))]
        return {"layout": layout, "pieces": pieces if self.layouts.all[layout]["size"] else []}


def _unknown() -> RecordedValue:
    return {"layout": 0}


def _parameters(function: Entry) -> Iterator[Entry]:
    """In the order of the source, which an optimised copy need not keep."""
    own = _direct_parameters(function)
    if function.offset_of(codes.AT_abstract_origin) is None or function.origin is None:
        return iter(own)
    by_origin = {each.origin: each for each in own}
    return (by_origin.get(each, each) for each in _direct_parameters(function.origin) if each.name != "__in_chrg" or each in by_origin)


@functools.lru_cache(maxsize=2)  # a function's, and its origin's
def _direct_parameters(function: Entry) -> list[Entry]:
    # Only in an optimised copy does GCC put one after a local.
    are_first = function.origin is None and function.unit.producer.startswith("GNU C")
    found = function.children(codes.TAG_formal_parameter, codes.TAG_GNU_formal_parameter_pack, before=codes.TAG_variable if are_first else 0)
    return [each for one in found for each in ([one] if one.tag == codes.TAG_formal_parameter else one.children(codes.TAG_formal_parameter))]
