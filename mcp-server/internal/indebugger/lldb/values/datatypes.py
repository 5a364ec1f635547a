"""Types as plain Python objects, so that LLDB is asked about each only once."""
from __future__ import annotations

import copy
import functools
from typing import TYPE_CHECKING, NamedTuple

import lldb

from ..errors import UnknownLayout
from .language import BUILT_IN, Language
from .memory import Program

if TYPE_CHECKING:
    from .views import Decoder

INT, CHAR, BOOL, FLOAT, ENUM = "int", "char", "bool", "float", "enum"
POINTER, REFERENCE, ARRAY, STRUCT = "pointer", "reference", "array", "struct"
FUNCTION, VOID, OTHER = "function", "void", "other"
INTEGERS = (INT, CHAR, BOOL, ENUM)
NUMBERS = INTEGERS + (FLOAT,)

_KINDS = {
    lldb.eTypeClassPointer: POINTER, lldb.eTypeClassReference: REFERENCE, lldb.eTypeClassArray: ARRAY,
    lldb.eTypeClassStruct: STRUCT, lldb.eTypeClassClass: STRUCT, lldb.eTypeClassUnion: STRUCT,
    lldb.eTypeClassEnumeration: ENUM, lldb.eTypeClassFunction: FUNCTION,
}


class Field(NamedTuple):
    name: str
    type: Type
    bit_offset: int
    bit_size: int  # 0 unless it is a bit field
    is_base: bool = False

    @property
    def offset(self) -> int:
        return self.bit_offset // 8


class Type:
    """A type of the program, or one that an expression made up (then `sb` is None)."""

    def __init__(self, kind: str, name: str, size: int, signed: bool = False, language: Language = BUILT_IN) -> None:
        self.kind, self.size, self.signed, self.language = kind, size, signed, language
        self.name = name  # with typedefs resolved
        self.written = name  # as the program spells it
        self.bits = size * 8
        self.sb: lldb.SBType | None = None
        self._program: Program | None = None
        self.prefers_hex = False
        self.decoder: Decoder | None = None  # chosen by decoding.py at first use

    def _described(self) -> tuple[Program, lldb.SBType]:
        if self._program is None or self.sb is None:
            raise UnknownLayout(f"the debug information does not describe {self.name}")
        return self._program, self.sb

    @property
    def canonical(self) -> lldb.SBType:
        """LLDB's type, with typedefs resolved."""
        return self._described()[1].GetCanonicalType()

    def _related(self, sbtype: lldb.SBType) -> Type:
        return type_of(self._described()[0], sbtype, self.language)

    @functools.cached_property
    def target(self) -> Type:
        """What a pointer or reference points to, or an array's element."""
        # The spelled type keeps typedefs such as uint8_t, but may itself be a typedef.
        sbtype = self._described()[1]
        if sbtype.GetTypeClass() not in _KINDS:
            sbtype = self.canonical
        if self.kind == ARRAY:
            return self._related(sbtype.GetArrayElementType())
        return self._related(sbtype.GetPointeeType() if self.kind == POINTER else sbtype.GetDereferencedType())

    @property
    def length(self) -> int:
        return self.size // self.target.size if self.target.size else 0

    @functools.cached_property
    def fields(self) -> list[Field]:
        if self.kind != STRUCT:
            return []
        sbtype = self.canonical
        bases = map(sbtype.GetDirectBaseClassAtIndex, range(sbtype.GetNumberOfDirectBaseClasses()))
        members = map(sbtype.GetFieldAtIndex, range(sbtype.GetNumberOfFields()))
        fields = [Field(m.GetName() or "", self._related(m.GetType()), m.GetOffsetInBits(), 0, True) for m in bases]
        return fields + [
            Field(m.GetName() or "", self._member_type(m), m.GetOffsetInBits(), m.GetBitfieldSizeInBits())
            for m in members if m.GetName() or not m.IsBitfield()]

    def _member_type(self, member: lldb.SBTypeMember) -> Type:
        datatype = self._related(member.GetType())
        if datatype.kind != ARRAY or not self.language.has_flexible_arrays:
            return datatype
        if member.GetOffsetInBytes() >= self.size or datatype.written.endswith("[]") and member.GetOffsetInBytes():
            flexible = array_of(datatype.target, 0)
            flexible.name = flexible.written = f"{datatype.target.written}[]"
            return flexible
        if datatype.size == 0 and datatype.target.size and self.canonical.GetTypeClass() == lldb.eTypeClassUnion:
            # LLDB 20 loses the length of an array in a union from GCC. It is at most the union's.
            return array_of(datatype.target, self.size // datatype.target.size)
        return datatype

    @functools.cached_property
    def members(self) -> dict[str, Field]:
        """The fields that `.name` reaches: inherited ones and those of anonymous members too."""
        found: dict[str, Field] = {}
        for field in self.fields:
            if field.is_base or not field.name:
                for name, inner in field.type.members.items():
                    found.setdefault(name, inner._replace(bit_offset=field.bit_offset + inner.bit_offset))
            else:
                found[field.name] = field
        return found

    @functools.cached_property
    def undescribed_bytes(self) -> int:
        """The size of the gaps too large for padding. LLDB silently drops members whose types it cannot read."""
        if not self.language.lldb_drops_members or self.is_polymorphic or self.has_virtual_bases:
            return 0
        end, gaps = 0, []
        for field in sorted(self.fields, key=lambda field: field.bit_offset):
            gaps.append(field.offset - end)
            end = max(end, field.offset + field.type.size)
        return sum(gap for gap in gaps + [self.size - end] if gap >= max(self.alignment, 8))

    @functools.cached_property
    def has_virtual_bases(self) -> bool:
        return self.language.has_classes and self.canonical.GetNumberOfVirtualBaseClasses() > 0

    @functools.cached_property
    def is_polymorphic(self) -> bool:
        return self.kind == STRUCT and self.language.has_classes and self.canonical.IsPolymorphicClass()

    @functools.cached_property
    def enumerators(self) -> dict[str, int]:
        members = self.canonical.GetEnumMembers()
        listed = map(members.GetTypeEnumMemberAtIndex, range(members.GetSize()))
        return {member.GetName() or "": self.wrap(member.GetValueAsUnsigned()) for member in listed}

    @functools.cached_property
    def alignment(self) -> int:
        if self.sb is not None and hasattr(self.sb, "GetByteAlign"):  # LLDB 19 and later
            return max(self.sb.GetByteAlign(), 1)
        if self.kind == STRUCT:
            return max((field.type.alignment for field in self.fields), default=1)
        return self.target.alignment if self.kind == ARRAY else max(self.size, 1)

    def argument(self, index: int) -> Type:
        """Return a template argument."""
        sbtype = self.canonical.GetTemplateArgumentType(index)
        if not sbtype.IsValid():
            raise UnknownLayout(f"the debug information lacks the type arguments of {self.name}")
        return self._related(sbtype)

    def sibling(self, name: str) -> Type:
        """Return another type of the same program, by its full name."""
        program = self._described()[0]
        found = program.cache(_FoundByName)
        if name not in found:
            found[name] = program.target.FindFirstType(name)
        if not found[name].IsValid():
            raise UnknownLayout(f"the debug information lacks {name}")
        return self._related(found[name])

    def wrap(self, number: int) -> int:
        """Reduce a number to this integer type's range."""
        number &= (1 << self.bits) - 1
        return number - (1 << self.bits) if self.signed and number >> (self.bits - 1) else number

    def renamed(self, name: str) -> Type:
        clone = copy.copy(self)
        clone.name = clone.written = name
        clone.decoder = None
        return clone


class _FoundByName(dict[str, lldb.SBType]):
    """LLDB's answers to a search for a type, valid or not."""


class _Types(dict[tuple[str, Language], list[Type]]):
    """The types met so far, by their names as written. Different types may share a name."""


def pointer_to(target: Type, program: Program) -> Type:
    """Make a pointer type that shows as an address, whatever the language."""
    pointer = Type(POINTER, f"{target.name} *", program.word_size)
    pointer.written, pointer.target = f"{target.written} *", target
    return pointer


def array_of(element: Type, length: int) -> Type:
    array = Type(ARRAY, f"{element.name}[{length}]", element.size * length, language=element.language)
    array.written, array.target = f"{element.written}[{length}]", element
    return array


def type_of(program: Program, sbtype: lldb.SBType, language: Language) -> Type:
    written = sbtype.GetName() or ""
    namesakes = program.cache(_Types).setdefault((written, language), [])
    for known in namesakes:
        if known.sb == sbtype:
            return known
    canonical = sbtype.GetCanonicalType().GetUnqualifiedType()
    name = canonical.GetName() or ""
    kind = _KINDS.get(canonical.GetTypeClass()) or _builtin_kind(canonical, name, language)
    underlying = canonical.GetEnumerationIntegerType() if kind == ENUM else canonical
    signed = kind in INTEGERS and bool(underlying.GetTypeFlags() & lldb.eTypeIsSigned)
    result = Type(kind, name, canonical.GetByteSize(), signed, language)
    result.written, result.sb, result._program = written, sbtype, program
    namesakes.append(result)
    return result


def _builtin_kind(sbtype: lldb.SBType, name: str, language: Language) -> str:
    flags = sbtype.GetTypeFlags()
    if name == "void":
        return VOID
    if name in ("bool", "_Bool"):
        return BOOL
    if name in language.character_types:
        return CHAR
    if flags & (lldb.eTypeIsComplex | lldb.eTypeIsVector):
        return OTHER
    if flags & lldb.eTypeIsFloat:
        return FLOAT
    return INT if flags & lldb.eTypeIsInteger else OTHER
