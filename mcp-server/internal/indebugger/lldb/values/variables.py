"""Makes a Value of a variable that LLDB has found, with the type and the place that the debug information gives it."""
from __future__ import annotations

import re
from typing import Optional

import lldb

from ..dwarf import codes, expressions, lookup, names
from ..dwarf.reader import Entry
from ..errors import ExpressionError
from ..machine import raw
from ..machine.registry import processor_of
from . import prologues
from .datatypes import ARRAY, CHAR, POINTER, VOID, Type, array_of, pointer_to
from .declared_types import declared_type
from .dwarf_types import DwarfType, dwarf_type, type_of
from .language import Language
from .memory import Program
from .values import OPTIMIZED_OUT, Value, from_lldb
from .views import Word, checked_length

_PIECE = re.compile(r"DW_OP_piece (0x[0-9a-f]+)")
# LLDB gives bytes for these, but not the right ones.
_MISREAD = re.compile(r"DW_OP_(bit_piece|(GNU_)?(implicit_pointer|uninit))")


class _Locations(dict[int, list[tuple[int, str, str]]]):
    """By an address of code: the variables in scope there."""


class _GlobalEntries(dict[int, Optional[Entry]]):
    """By their addresses."""


class _Frame(expressions.Machine):
    def __init__(self, program: Program, frame: lldb.SBFrame) -> None:
        super().__init__(program.read, program.word_size)
        self.program, self._frame = program, frame

    def register(self, number: int) -> int:
        name = processor_of(self.program.target).dwarf_register(number)
        content = raw.register(self._frame, name) if name else None
        if content is None:
            raise expressions.Unknown
        return content

    def frame_base(self) -> int:
        function = lookup.of_function(self.program, self._frame.GetFunction())
        return expressions.evaluate((function and function.block(codes.AT_frame_base)) or b"", self)[0]

    def variable(self, name: str) -> int:
        """Read one whose place changes as the function runs."""
        error = lldb.SBError()
        number = self._frame.FindVariable(name).GetValueAsUnsigned(error) if name else None
        if number is None or error.Fail():
            raise expressions.Unknown
        return number

    def call_frame_address(self) -> int:
        return self._frame.GetCFA()


def local_value(program: Program, frame: lldb.SBFrame, block: lldb.SBBlock, variable: lldb.SBValue, entry: Entry | None,
                language: Language) -> Value:
    if entry is None:
        value = from_lldb(program, variable, language)
        if language.lldb_renames_types:
            value.type = declared_type(program, block, variable, value.type)
        elif value.type.kind == ARRAY and (value.type.written.endswith("[]") or _location(value, frame, variable, None).endswith("deref")):
            value.type = _without_lengths(value.type)  # LLDB's length for a variable-length array is unsound
    else:
        datatype = type_of(program, entry, language)
        if language.has_flexible_arrays and datatype.kind in (ARRAY, POINTER):
            datatype = _with_lengths(datatype, _Frame(program, frame))
        value = from_lldb(program, variable, language, datatype)
        location = entry.block(codes.AT_location)
        if location and entry.tag == codes.TAG_formal_parameter and (checked := prologues.behind_register(value, frame, location, language)):
            return checked
        if location and value.address is None:
            value = _placed(value, location, _Frame(program, frame))
        if location and value.address is not None and entry.tag == codes.TAG_formal_parameter:
            return prologues.as_passed(value, frame, language)
        if value.problem == OPTIMIZED_OUT and entry.tag == codes.TAG_formal_parameter and entry.has(codes.AT_location):
            return prologues.through_saved_pointer(value, frame, entry, language)
    if value.data:
        _mark_missing_parts(value, _location(value, frame, variable, entry))
    return value


def global_value(program: Program, variable: lldb.SBValue, language: Language) -> Value:
    value = from_lldb(program, variable, language)
    # LLDB takes an integer of over 128 bits, or an element of a vector of bits, for void. It then gives no address.
    if value.type.kind == VOID or value.type.name.startswith("void __attribute__"):
        value.address, value.problem = _symbol_address(program, variable.GetName() or ""), "LLDB cannot read its type"
    if value.address is None:
        return value
    entries = program.cache(_GlobalEntries)
    if value.address not in entries:
        entries[value.address] = lookup.of_global(program, value.address)
        if value.problem and entries[value.address] is None:
            entries[value.address] = next(iter(lookup.of_unnamed_globals(program, value.address)), None)
    entry = entries[value.address]
    # The linker merges equal constants, and an empty variable shares its address.
    if entry is not None and entry.name and re.search(rf"\b{re.escape(entry.name)}(?!\w)", variable.GetName() or ""):
        value.type, value.problem = dwarf_type(program, entry.type, language), ""
    return value


def _symbol_address(program: Program, name: str) -> int | None:
    found = program.target.FindSymbols(name)
    return next(iter(found)).GetSymbol().GetStartAddress().GetLoadAddress(program.target) if found.GetSize() == 1 else None


def _placed(value: Value, location: bytes, frame: _Frame) -> Value:
    """LLDB does not look for a variable whose type it cannot convert."""
    try:
        address, is_value = expressions.evaluate(location, frame)
    except ExpressionError:
        return value
    return value if is_value else value.at(address, value.type)


def _location(value: Value, frame: lldb.SBFrame, variable: lldb.SBValue, entry: Entry | None) -> str:
    """Return the expression that places a variable here, as LLDB prints it."""
    program, is_caller = value.program, frame.GetPC() != frame.GetThread().GetFrameAtIndex(0).GetPC()
    return location_text(program, frame.GetPC() - is_caller, entry or variable.GetName() or "")


def location_text(program: Program, address: int, variable: Entry | str) -> str:
    locations = program.cache(_Locations)
    if address not in locations:
        locations[address] = lookup.variables_at(program, address)
    return next((location for number, name, location in locations[address]
                 if (name == variable if isinstance(variable, str) else number == variable.lldb_id)), "").rpartition("-> ")[2]


def needs_unwinding(value: Value, frame: lldb.SBFrame, variable: lldb.SBValue, entry: Entry | None) -> bool:
    """A top frame's registers are the processor's own. Its frame address and its caller's registers are worked out."""
    location = _location(value, frame, variable, entry) if frame.GetFrameID() == 0 else ""
    return not location or any(word in location for word in ("fbreg", "call_frame_cfa", "entry_value", "parameter_ref"))


def _mark_missing_parts(value: Value, location: str) -> None:
    """Optimised code may keep only some pieces of a variable, and LLDB fills the others with zeros."""
    if _MISREAD.search(location):
        value.data, value.problem = b"", OPTIMIZED_OUT
    elif "DW_OP_piece" in location:
        parts = _PIECE.split(location)
        known = b"".join(bytes(["DW_OP" in place]) * int(size, 16) for place, size in zip(parts[::2], parts[1::2]))
        value.known = known.ljust(len(value.data), b"\0")


def _with_lengths(datatype: Type, frame: _Frame) -> Type:
    """Give each variable-length array in a type the length that it has in this frame."""
    if not isinstance(datatype, DwarfType) or not varies(datatype.entry):
        return datatype
    program = frame.program
    inner = _with_lengths(dwarf_type(program, datatype.entry.type, datatype.language), frame)
    if datatype.kind == POINTER:
        return pointer_to(inner, program)
    for dimension in reversed(datatype.entry.children(codes.TAG_subrange_type)):
        try:
            inner = _of_unknown_length(inner) if inner.is_open else array_of(inner, checked_length(_length(dimension, frame), inner.size))
        except ExpressionError:
            inner = _of_unknown_length(inner)
    return inner


def _of_unknown_length(element: Type) -> Type:
    array = array_of(element, 0, is_open=True)
    array.has_known_size = False
    if element.kind != CHAR:  # text ends by itself
        array.decoder = lambda _: Word("<cannot tell its length" + (">" if element.is_open else ": read a range, as in v[0..n]>"))
    return array


def _without_lengths(datatype: Type) -> Type:
    return _of_unknown_length(_without_lengths(datatype.target)) if datatype.kind == ARRAY else datatype


def varies(entry: Entry | None) -> bool:
    while entry is not None and entry.tag in (codes.TAG_pointer_type, codes.TAG_array_type):
        if entry.tag == codes.TAG_array_type and None in names.bounds(entry):
            return True
        entry = names.unqualified_type(entry.type)
    return False


def _length(dimension: Entry, frame: _Frame) -> int:
    """A bound is a constant, an expression, or a variable that the compiler made."""
    attribute = codes.AT_count if dimension.has(codes.AT_count) else codes.AT_upper_bound
    bound, holder = dimension.number(attribute), dimension.reference(attribute)
    if holder is not None and (location := holder.block(codes.AT_location)):
        bound, is_value = expressions.evaluate(location, frame)
        bound = bound if is_value else int.from_bytes(frame.read(bound, frame.word_size), "little")
    elif holder is not None:
        bound = frame.variable(holder.name)
    elif bound is None:
        bound = expressions.evaluate(dimension.block(attribute) or b"", frame)[0]
    return (bound + (attribute == codes.AT_upper_bound)) % (1 << frame.word_size * 8)
