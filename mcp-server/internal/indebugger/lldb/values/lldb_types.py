"""Types as LLDB's API gives them, for the results of its evaluator and for debug information that dwarf/ cannot read."""
from __future__ import annotations

import functools
import re

import lldb

from ..errors import UnknownLayout
from ..machine.registry import processor_of, system_of
from . import floats
from .datatypes import (
    ARRAY,
    BOOL,
    CHAR,
    COMPLEX,
    ENUM,
    FLOAT,
    FUNCTION,
    INT,
    INTEGERS,
    OTHER,
    POINTER,
    REFERENCE,
    STRUCT,
    VOID,
    Field,
    Type,
    VirtualBase,
    array_of,
)
from .language import Language
from .memory import Program

_KINDS = {
    lldb.eTypeClassPointer: POINTER, lldb.eTypeClassReference: REFERENCE, lldb.eTypeClassArray: ARRAY,
    lldb.eTypeClassStruct: STRUCT, lldb.eTypeClassClass: STRUCT, lldb.eTypeClassUnion: STRUCT,
    lldb.eTypeClassEnumeration: ENUM, lldb.eTypeClassFunction: FUNCTION,
}


class _Types(dict[tuple[str, Language], list[Type]]):
    """The types met so far, by their names as written. Different types may share a name."""


def lldb_type(program: Program, sbtype: lldb.SBType, language: Language) -> Type:
    namesakes = program.cache(_Types).setdefault((sbtype.GetName() or "", language), [])
    for known in namesakes:
        if known.sb == sbtype:
            return known
    namesakes.append(_LldbType(program, sbtype, language))
    return namesakes[-1]


class _LldbType(Type):
    is_described = is_renamed = True
    is_alignment_known = hasattr(lldb.SBType, "GetByteAlign")  # from LLDB 19

    def __init__(self, program: Program, sbtype: lldb.SBType, language: Language) -> None:
        canonical = sbtype.GetCanonicalType().GetUnqualifiedType()
        name = canonical.GetName() or ""
        kind = _KINDS.get(canonical.GetTypeClass()) or _builtin_kind(canonical, name, language)
        underlying = canonical.GetEnumerationIntegerType() if kind == ENUM else canonical
        signed = kind in INTEGERS and bool(underlying.GetTypeFlags() & lldb.eTypeIsSigned)
        super().__init__(kind, name, canonical.GetByteSize(), signed, language)
        self.written, self.sb = sbtype.GetName() or "", sbtype
        self._program, self._spelled, self._canonical = program, sbtype, canonical
        if kind == STRUCT:
            self.is_complete, self.is_union = canonical.IsTypeComplete(), canonical.GetTypeClass() == lldb.eTypeClassUnion
            if not self.is_complete:
                language.describe(self, program)
            # LLDB lays such a class out itself, and not as Microsoft does.
            self.has_known_size = not (system_of(program.target).has_pdb_files and (canonical.GetNumberOfVirtualBaseClasses() or not self.size))
        self.is_scoped = kind == ENUM and canonical.IsScopedEnumerationType()
        self.is_open = kind == ARRAY and not self.size and language.has_flexible_arrays
        # LLDB takes a PDB file's 16-byte long double for a double or a quadruple, and MinGW's is neither.
        if kind == FLOAT and name in ("long double", "__float128") and not system_of(program.target).has_one_long_double:
            self.float_format = None
        elif kind == FLOAT:
            self.float_format = floats.format_of(name, self.size, processor_of(program.target).long_double)

    def _related(self, sbtype: lldb.SBType) -> Type:
        return lldb_type(self._program, sbtype, self.language)

    @functools.cached_property
    def target(self) -> Type:
        if self.kind == COMPLEX:
            part = Type(FLOAT, self.name.removeprefix("_Complex "), self.size // 2, language=self.language)
            part.float_format = floats.format_of(part.name, part.size, processor_of(self._program.target).long_double)
            return part
        # The spelled type keeps typedefs such as uint8_t, but may itself be a typedef.
        sbtype = self._spelled if self._spelled.GetTypeClass() in _KINDS else self._canonical
        if self.kind == ARRAY:
            return self._related(sbtype.GetArrayElementType())
        return self._related(sbtype.GetPointeeType() if self.kind == POINTER else sbtype.GetDereferencedType())

    @functools.cached_property
    def fields(self) -> list[Field]:
        if self.kind != STRUCT:
            return []
        sbtype = self._canonical
        virtual = {base.GetName() for base in map(sbtype.GetVirtualBaseClassAtIndex, range(sbtype.GetNumberOfVirtualBaseClasses()))}
        bases = map(sbtype.GetDirectBaseClassAtIndex, range(sbtype.GetNumberOfDirectBaseClasses()))
        members = map(sbtype.GetFieldAtIndex, range(sbtype.GetNumberOfFields()))
        # LLDB's offset for a virtual base holds only in an object of this very class.
        fields = [Field(m.GetName() or "", self._related(m.GetType()), 0 if m.GetName() in virtual else m.GetOffsetInBits(), 0,
                        True, (self._virtual_base(m.GetName() or ""),) if m.GetName() in virtual else ()) for m in bases]
        return fields + [
            Field(m.GetName() or "", self._member_type(m), m.GetOffsetInBits(), m.GetBitfieldSizeInBits())
            for m in members if m.GetName() or not m.IsBitfield()]

    def _virtual_base(self, name: str) -> VirtualBase:
        def locate(address: int) -> int | None:
            """LLDB reads the virtual table when it makes a value's base. If it cannot, it takes the offset in its own layout."""
            program, target = self._program, self._program.target
            if system_of(target).has_pdb_files:  # LLDB misplaces the virtual bases of Microsoft's classes
                return None
            if not program.is_readable(program.word(address) - 3 * program.word_size):
                return None
            whole = target.CreateValueFromAddress("value", lldb.SBAddress(address, target), self._canonical).GetNonSyntheticValue()
            count = min(whole.GetNumChildren(), self._canonical.GetNumberOfDirectBaseClasses())
            bases = (whole.GetChildAtIndex(index, lldb.eNoDynamicValues, False) for index in range(count))
            return next((base.GetLoadAddress() for base in bases if base.GetType().GetName() == name), None)

        return VirtualBase(0, b"", locate)

    def _member_type(self, member: lldb.SBTypeMember) -> Type:
        datatype = self._related(member.GetType())
        if datatype.kind != ARRAY or not self.language.has_flexible_arrays:
            return datatype
        if member.GetOffsetInBytes() >= self.size or datatype.written.endswith("[]") and member.GetOffsetInBytes():
            return array_of(datatype.target, 0, is_open=True)
        if datatype.size == 0 and datatype.target.size and self.is_union:
            # LLDB 20 loses the length of an array in a union from GCC. It is at most the union's.
            return array_of(datatype.target, self.size // datatype.target.size)
        return datatype

    @functools.cached_property
    def undescribed_bytes(self) -> int:
        """The size of the gaps too large for padding. LLDB silently drops members whose types it cannot read."""
        if not self.language.lldb_drops_members or self.is_polymorphic:
            return 0
        end, gaps, is_end_known = 0, [], True
        for field in sorted(self.fields, key=lambda field: field.bit_offset):
            gaps.append(field.offset - end if is_end_known else 0)
            end, is_end_known = max(end, field.offset + field.type.size), field.type.is_complete
        return sum(gap for gap in gaps + [self.size - end if is_end_known else 0] if gap >= max(self.alignment, 8))

    @functools.cached_property
    def is_polymorphic(self) -> bool:
        return self.kind == STRUCT and self.language.has_classes and (
            self._canonical.IsPolymorphicClass() or self._canonical.GetNumberOfVirtualBaseClasses() > 0
            or any(field.is_base and field.type.is_polymorphic for field in self.fields))

    @functools.cached_property
    def enumerators(self) -> dict[str, int]:
        members = self._canonical.GetEnumMembers()
        listed = map(members.GetTypeEnumMemberAtIndex, range(members.GetSize()))
        return {member.GetName() or "": self.wrap(member.GetValueAsUnsigned()) for member in listed}

    @functools.cached_property
    def alignment(self) -> int:
        if self.is_alignment_known:
            return max(self._spelled.GetByteAlign(), 1)
        natural = super().alignment
        is_packed = self.size % natural or any(field.offset % field.type.alignment for field in self.fields if not field.bit_size)
        return 1 if is_packed else natural

    def _found(self, sbtype: lldb.SBType, what: str) -> Type:
        if not sbtype.IsValid():
            raise self._undescribed(what)
        return self._related(sbtype)

    def argument(self, index: int) -> Type:
        return self._found(self._canonical.GetTemplateArgumentType(index), "the type arguments")

    def nested(self, name: str) -> Type:
        return self._found(self._canonical.FindDirectNestedType(name), f"the type {name}")

    def sibling(self, name: str) -> Type:
        found = self._program.cache(_FoundByName)
        if name not in found:
            found[name] = self._program.target.FindFirstType(name)
        if not found[name].IsValid():
            raise UnknownLayout(f"the debug information lacks {name}")
        return self._related(found[name])


class _FoundByName(dict[str, lldb.SBType]):
    """LLDB's answers to a search for a type, valid or not."""


def _builtin_kind(sbtype: lldb.SBType, name: str, language: Language) -> str:
    flags = sbtype.GetTypeFlags()
    if name == "void":
        return VOID
    if name in ("bool", "_Bool"):
        return BOOL
    if name in language.character_types:
        return CHAR
    if flags & lldb.eTypeIsVector:
        return OTHER
    if name.startswith("_Complex "):
        return COMPLEX if re.search("float|double", name) else OTHER
    if flags & lldb.eTypeIsFloat:
        return FLOAT
    return INT if flags & lldb.eTypeIsInteger else OTHER
