"""A value: a type and the place or bytes that hold it."""
from __future__ import annotations

import math
import struct

import lldb

from ..errors import ExpressionError, UnknownLayout
from .datatypes import FLOAT, POINTER, REFERENCE, VOID, Field, Type, type_of
from .language import Language
from .memory import Program

OPTIMIZED_OUT = "<optimized out>"
_FLOAT_FORMATS = {2: "e", 4: "f", 8: "d"}


class Value:
    """Reads memory at each use, so a value with an address is never stale."""

    __slots__ = ("program", "type", "address", "data", "bit_range", "origin", "problem", "declared")

    def __init__(self, program: Program, datatype: Type, address: int | None = None, data: bytes = b"") -> None:
        self.program, self.type, self.address, self.data = program, datatype, address, data
        self.bit_range: tuple[int, int] | None = None  # offset and size of a bit field
        self.origin: lldb.SBValue | None = None  # set if LLDB supplied the value
        self.problem = ""  # why there are no bytes
        self.declared: Value | None = None  # the base class through which a C++ object was reached

    def read(self, offset: int = 0, size: int | None = None) -> bytes:
        if self.problem:
            raise ExpressionError(self.problem)
        size = self.type.size - offset if size is None else size
        if self.address is not None:
            return self.program.read(self.address + offset, size)
        if offset + size > len(self.data):
            raise ExpressionError(OPTIMIZED_OUT)
        return self.data[offset:offset + size]

    def integer(self) -> int:
        order = self.program.byte_order
        if self.bit_range is None:
            return self.type.wrap(int.from_bytes(self.read(), order))
        offset, size = self.bit_range
        number = int.from_bytes(self.read(0, (offset + size + 7) // 8), order) >> offset & (1 << size) - 1
        return number - (1 << size) if self.type.signed and number >> (size - 1) else number

    def number(self) -> float:
        """Return an exact int, unless the type is a floating-point one."""
        if self.type.kind != FLOAT:
            return self.integer()
        data, little = self.read(), self.program.byte_order == "little"
        if len(data) in _FLOAT_FORMATS:
            return float(struct.unpack(("<" if little else ">") + _FLOAT_FORMATS[len(data)], data)[0])
        try:
            return float(self.to_lldb().GetValue() or "")
        except ValueError:
            raise ExpressionError(f"cannot decode a {self.type.name}") from None

    def part(self, offset: int, datatype: Type) -> Value:
        """Return the value of a type that starts at an offset within this one."""
        if self.address is not None:
            return Value(self.program, datatype, self.address + offset)
        part = Value(self.program, datatype, None, self.data[offset:offset + datatype.size])
        part.problem = self.problem
        return part

    def at(self, address: int, datatype: Type) -> Value:
        """Return another value of the same program."""
        return Value(self.program, datatype, address)

    def field(self, field: Field) -> Value:
        value = self.part(field.offset, field.type)
        if field.bit_size:
            value.bit_range = (field.bit_offset % 8, field.bit_size)
        return value

    def has(self, name: str) -> bool:
        return name in self.type.members

    def __getitem__(self, path: str) -> Value:
        """Follow a dotted path of member names."""
        value = self
        for name in path.split("."):
            field = value.type.members.get(name)
            if field is None:
                raise UnknownLayout(f"{value.type.name} has no member {name}")
            value = value._placed_by_lldb(field) if value.type.has_virtual_bases else value.field(field)
        return value

    def _placed_by_lldb(self, field: Field) -> Value:
        """The offset of a virtual base is only known at run time."""
        member = self.to_lldb().GetChildMemberWithName(field.name)
        value = from_lldb(self.program, member, self.type.language)
        if field.bit_size:  # LLDB gives the address of the aligned unit that holds the bits
            value.bit_range = (field.bit_offset % field.type.bits, field.bit_size)
        return value

    def pointee(self) -> Value:
        if self.type.kind not in (POINTER, REFERENCE):
            raise UnknownLayout(f"{self.type.name} is not a pointer")
        return Value(self.program, self.type.target, self.integer())

    def to_lldb(self) -> lldb.SBValue:
        if self.origin is not None:
            return self.origin
        target, sbtype = self.program.target, _lldb_type(self.program, self.type)
        if self.address is not None:
            value = target.CreateValueFromAddress("value", lldb.SBAddress(self.address, target), sbtype)
        else:
            data = lldb.SBData()
            data.SetData(lldb.SBError(), self.read(), target.GetByteOrder(), self.program.word_size)
            value = target.CreateValueFromData("value", data, sbtype)
        value.SetPreferSyntheticValue(False)
        return value


def _lldb_type(program: Program, datatype: Type) -> lldb.SBType:
    if datatype.sb is not None:
        return datatype.sb
    if datatype.kind == POINTER:
        return _lldb_type(program, datatype.target).GetPointerType()
    sbtype = program.target.FindFirstType(datatype.name)
    if sbtype.IsValid() and sbtype.GetByteSize() == datatype.size:
        return sbtype
    return program.target.GetBasicType(lldb.eBasicTypeUnsignedChar).GetArrayType(datatype.size)


def from_number(program: Program, datatype: Type, number: float) -> Value:
    if datatype.kind != FLOAT:
        data = (int(number) & (1 << datatype.size * 8) - 1).to_bytes(datatype.size, program.byte_order)
        return Value(program, datatype, None, data)
    if datatype.size not in _FLOAT_FORMATS:
        raise ExpressionError(f"cannot encode a {datatype.name}")
    layout = ("<" if program.byte_order == "little" else ">") + _FLOAT_FORMATS[datatype.size]
    try:
        return Value(program, datatype, None, struct.pack(layout, number))
    except OverflowError:
        return Value(program, datatype, None, struct.pack(layout, math.copysign(math.inf, number)))


def from_lldb(program: Program, sbvalue: lldb.SBValue, language: Language, known_type: Type | None = None,
              is_result: bool = False) -> Value:
    """Set `is_result` for what a call or an expression gave: its bytes are copied, as LLDB gives a false address for it."""
    # This comes first, as any other call on the value would start its type's formatter.
    sbvalue.SetPreferSyntheticValue(False)
    value = Value(program, known_type or type_of(program, sbvalue.GetType(), language))
    value.origin = sbvalue
    if value.type.sb is None or not value.type.sb.IsValid():
        value.problem = "LLDB cannot read its type"
    if value.problem or value.type.kind == VOID:
        return value
    # LLDB takes the contents of a register for a load address.
    if not is_result and (sbvalue.GetLocation() or "").startswith("0x"):
        address = sbvalue.GetLoadAddress()
        if address != lldb.LLDB_INVALID_ADDRESS:
            value.address = address
            return value
    error, data = sbvalue.GetError(), sbvalue.GetData()
    if error.Fail():
        cause = (error.GetCString() or "").partition("\n")[0]
        lost = any(sign in cause for sign in ("optimized", "not available", "no location", "DW_OP", "register"))
        value.problem = OPTIMIZED_OUT if lost or not cause else cause
    elif data.GetByteSize():
        value.data = data.ReadRawData(lldb.SBError(), 0, data.GetByteSize()) or b""
    return value
