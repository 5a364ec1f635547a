"""A value: a type and the place or bytes that hold it."""
from __future__ import annotations

import lldb

from ..dwarf import expressions
from ..errors import ExpressionError, UnknownLayout
from . import floats
from .datatypes import ARRAY, FLOAT, POINTER, REFERENCE, VOID, Field, Type, VirtualBase, array_of
from .language import Language
from .lldb_types import lldb_type
from .memory import Program

OPTIMIZED_OUT = "<optimized out>"
# The biased exponents of the quadruples that programs are likely to hold.
_LIKELY_EXPONENTS = range(floats.QUADRUPLE.bias - 1000, floats.QUADRUPLE.bias + 1000)


class Value:
    """Reads memory at each use, so a value with an address is never stale."""

    __slots__ = ("program", "type", "address", "data", "bit_range", "origin", "problem", "declared", "known", "may_go_on")

    def __init__(self, program: Program, datatype: Type, address: int | None = None, data: bytes = b"") -> None:
        self.program, self.type, self.address, self.data = program, datatype, address, data
        self.bit_range: tuple[int, int] | None = None  # offset and size of a bit field
        self.origin: lldb.SBValue | None = None  # set if LLDB supplied the value
        self.problem = ""  # why there are no bytes
        self.declared: Value | None = None  # the base class through which a C++ object was reached
        self.known = b""  # if only some of `data` is real: 0 for each byte that is not
        self.may_go_on = False  # it ends a block that a pointer led to, which may be longer than its type

    def read(self, offset: int = 0, size: int | None = None) -> bytes:
        if self.problem:
            raise ExpressionError(self.problem)
        size = self.type.size - offset if size is None else size
        if self.address is not None:
            return self.program.read(self.address + offset, size)
        if offset + size > len(self.data) or 0 in self.known[offset:offset + size]:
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
        """Return an exact int, unless the type is a floating-point one. A wide one gives a Fraction."""
        if self.type.kind != FLOAT:
            return self.integer()
        layout = self.type.float_format
        data = self.integer().to_bytes(self.type.size, "little") if self.bit_range \
            else self.read()[::1 if self.program.byte_order == "little" else -1]
        if layout is None:
            raise ExpressionError(f"the format of {self.type.name} is not known")
        if self.type.is_renamed and layout is floats.EXTENDED and int.from_bytes(data[14:], "little") & 0x7FFF in _LIKELY_EXPONENTS:
            raise ExpressionError("LLDB does not say whether this is a long double or a 128-bit float")
        return floats.decode(layout, data)

    def part(self, offset: int, datatype: Type) -> Value:
        """Return the value of a type that starts at an offset within this one."""
        if self.address is not None:
            return Value(self.program, datatype, self.address + offset)
        part = Value(self.program, datatype, None, self.data[offset:offset + datatype.size])
        part.problem, part.known = self.problem, self.known[offset:offset + datatype.size]
        return part

    def at(self, address: int, datatype: Type) -> Value:
        """Return another value of the same program."""
        return Value(self.program, datatype, address)

    def field(self, field: Field) -> Value:
        holder = self
        for base in field.virtual_bases:
            holder = holder._virtual_base(base)
        if self.bit_range is not None:  # a packed struct within another
            field = field._replace(bit_offset=field.bit_offset + self.bit_range[0])
        value = holder.part(field.offset, field.type)
        if field.bit_size:
            # In a packed struct, it may span one more byte than its type has.
            value.data, value.known = holder.data[field.offset:], holder.known[field.offset:]
            value.bit_range = (field.bit_offset % 8, field.bit_size)
        elif self.may_go_on and self._ends_with(field):
            value.may_go_on = True
            if field.type.kind == ARRAY and field.type.length == 1:  # C's older way to write a flexible array
                value.type = array_of(field.type.target, 1, is_open=True)
        return value

    def _ends_with(self, field: Field) -> bool:
        fields = self.type.fields
        return len(fields) > 1 and not self.type.is_union and field == fields[-1]

    def _virtual_base(self, base: VirtualBase) -> Value:
        """Only the object's virtual table says where it is. The result has the wrong type, and serves to take a part of."""
        located = base.locate(self.address + base.offset) if base.locate and self.address is not None else None
        if located is not None:
            return self.at(located, self.type)
        if self.address is None or not base.location:
            missing = Value(self.program, self.type)
            missing.problem = self.problem or "the place of this virtual base is not known"
            return missing
        machine = expressions.Machine(self.program.read, self.program.word_size)
        return self.at(expressions.evaluate(base.location, machine, self.address + base.offset)[0], self.type)

    def has(self, name: str) -> bool:
        return name in self.type.members

    def __getitem__(self, path: str) -> Value:
        """Follow a dotted path of member names."""
        value = self
        for name in path.split("."):
            field = value.type.members.get(name)
            if field is None:
                raise UnknownLayout(f"{value.type.name} has no member {name}")
            value = value.field(field)
        return value

    def pointee(self) -> Value:
        if self.type.kind not in (POINTER, REFERENCE):
            raise UnknownLayout(f"{self.type.name} is not a pointer")
        value = Value(self.program, self.type.target, self.integer())
        value.may_go_on = self.type.kind == POINTER and value.type.language.has_flexible_arrays
        return value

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
    if datatype.float_format is None:
        raise ExpressionError(f"the format of {datatype.name} is not known")
    data = floats.encode(datatype.float_format, number, datatype.size)
    return Value(program, datatype, None, data[::1 if program.byte_order == "little" else -1])


def from_lldb(program: Program, sbvalue: lldb.SBValue, language: Language, known_type: Type | None = None,
              is_result: bool = False) -> Value:
    """Set `is_result` for what a call or an expression gave: its bytes are copied, as LLDB gives a false address for it."""
    # This comes first, as any other call on the value would start its type's formatter.
    sbvalue.SetPreferSyntheticValue(False)
    value = Value(program, known_type or lldb_type(program, sbvalue.GetType(), language))
    value.origin = sbvalue
    if not sbvalue.GetType().IsValid():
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
