"""Types as the compiler described them."""
from __future__ import annotations

import copy
import functools
from typing import Optional

import lldb

from ..dwarf import codes, lookup, names
from ..dwarf.reader import Entry
from ..errors import UnknownLayout
from ..machine.registry import processor_of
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
    OTHER,
    POINTER,
    REFERENCE,
    STRUCT,
    VOID,
    Field,
    Type,
    VariantPart,
    VirtualBase,
    array_of,
)
from .language import Language
from .lldb_types import lldb_type
from .memory import Program
from .views import Word

_KINDS = {
    **dict.fromkeys(codes.CLASS_TAGS, STRUCT), **dict.fromkeys(codes.REFERENCE_TAGS, REFERENCE),
    codes.TAG_pointer_type: POINTER, codes.TAG_array_type: ARRAY, codes.TAG_enumeration_type: ENUM,
    codes.TAG_subroutine_type: FUNCTION, codes.TAG_subprogram: FUNCTION}
_BASE_KINDS = {
    codes.ATE_boolean: BOOL, codes.ATE_float: FLOAT, codes.ATE_complex_float: COMPLEX, codes.ATE_UTF: CHAR,
    **dict.fromkeys((codes.ATE_signed, codes.ATE_signed_char, codes.ATE_unsigned, codes.ATE_unsigned_char), INT)}


class _Types(dict[tuple[Optional[Entry], Language], Type]):
    """The types met so far."""


def dwarf_type(program: Program, entry: Entry | None, language: Language) -> Type:
    """None is void."""
    types = program.cache(_Types)
    if (entry, language) not in types:
        types[entry, language] = _made(program, entry, language)
    return types[entry, language]


def type_of(program: Program, holder: Entry, language: Language) -> Type:
    """Return the type of a variable or a member."""
    datatype = dwarf_type(program, holder.type, language)
    if datatype.kind == POINTER and holder.number(codes.AT_alignment) == 1 and language.has_function_items \
            and datatype.target.kind == FUNCTION:
        item = Type(OTHER, datatype.name, 0, language=language)
        item.decoder = lambda _: Word("<function item>")
        return item
    return datatype


def _made(program: Program, entry: Entry | None, language: Language) -> Type:
    definition = names.unqualified_type(entry)
    if entry is None or definition is None:
        datatype = Type(VOID, "void", 0, language=language)
    elif definition is not entry:
        datatype = copy.copy(dwarf_type(program, definition, language))
        datatype.name = names.resolved(entry)
        for cached in ("sb", "alignment", "showing_name"):
            vars(datatype).pop(cached, None)
        if datatype.kind == INT and language.has_c_strings and _is_character(entry, language):
            datatype.kind = CHAR
        if isinstance(datatype, DwarfType):
            datatype.spelled = entry
    elif entry.is_declaration and entry.tag in codes.CLASS_TAGS:
        return _declared(program, entry, language)
    else:
        datatype = DwarfType(program, entry, language)
        language.refine(datatype)
        datatype.written = datatype.name if entry.tag == codes.TAG_base_type else names.as_written(entry)
        return datatype
    datatype.written, datatype.decoder = names.as_written(entry), None
    return datatype


def _is_character(entry: Entry | None, language: Language) -> bool:
    """In C, wchar_t and the like are typedefs."""
    return entry is not None and (entry.name in language.character_types or _is_character(entry.type, language))


def _declared(program: Program, entry: Entry, language: Language) -> Type:
    """A compiler may leave a class's definition to the unit that has its constructor or its virtual table."""
    module, name = lookup.module_of(entry), names.stored(entry)
    for each in (module, *(own_libraries(program, module) if language.has_classes else ())):
        for found in lookup.of_types(program, each, name):
            if found.tag in codes.CLASS_TAGS and names.qualified(found) == names.qualified(entry):
                return dwarf_type(program, found, language)
    sbtype = module.GetTypeByID(entry.lldb_id)  # the definition may be in a unit that only LLDB can read
    if sbtype.IsValid() and sbtype.IsTypeComplete():
        return lldb_type(program, sbtype, language)
    datatype = DwarfType(program, entry, language)
    language.describe(datatype, program)
    return datatype


def own_libraries(program: Program, besides: lldb.SBModule) -> list[lldb.SBModule]:
    """Indexing the system's, where their debug packages are installed, would take seconds."""
    modules = map(program.target.GetModuleAtIndex, range(program.target.GetNumModules()))
    return [module for module in modules
            if module != besides and not (module.GetFileSpec().fullpath or "[").startswith(("/usr/lib", "/lib", "["))]


def type_named(program: Program, name: str, language: Language, module: lldb.SBModule, unit: Entry | None = None) -> Type | None:
    """Look in a module, then in the whole program. Of namesakes, take the one with this full name, then that of an entry's unit."""
    entries = lookup.of_types(program, module, name)
    if not entries:
        sbtype = module.FindFirstType(name)
        sbtype = sbtype if sbtype.IsValid() else program.target.FindFirstType(name)
        if not sbtype.IsValid():
            return None
        entries = lookup.of_types(program, sbtype.GetModule(), name)
        if not entries:
            return lldb_type(program, sbtype, language)
    best = max(entries, key=lambda entry: (names.stored(entry) == name, unit is not None and entry.unit is unit.unit))
    return dwarf_type(program, best, language)


class DwarfType(Type):
    is_described = True

    def __init__(self, program: Program, entry: Entry, language: Language) -> None:
        self.program = program
        self.entry = entry  # the definition
        self.spelled = entry  # with the typedefs and qualifiers that lead to it
        name, encoding = names.resolved(entry), entry.number(codes.AT_encoding) or 0
        kind = _BASE_KINDS.get(encoding, OTHER) if entry.tag == codes.TAG_base_type else _KINDS.get(entry.tag, OTHER)
        kind = CHAR if kind == INT and name in language.character_types else kind
        super().__init__(kind, name, entry.number(codes.AT_byte_size) or 0, encoding in (codes.ATE_signed, codes.ATE_signed_char),
                         language)
        self.is_complete, self.is_union = not entry.is_declaration, entry.tag == codes.TAG_union_type
        if kind == ENUM:
            self._read_enum()
        elif kind == ARRAY:
            self._read_array()
        elif kind == COMPLEX:
            self.name = f"complex {self.target.name}"
        elif kind == FLOAT:
            self.float_format = floats.format_of(name, self.size, processor_of(program.target).long_double)
        elif entry.tag == codes.TAG_base_type:
            self.bits = entry.number(codes.AT_bit_size) or self.bits
            self.kind = VOID if not self.size else OTHER if "_BitInt" in name and not entry.has(codes.AT_bit_size) else kind
        elif kind not in (STRUCT, FUNCTION) and not self.size:
            is_method = entry.tag == codes.TAG_ptr_to_member_type and self._related(entry.type).kind == FUNCTION
            self.size = program.word_size * (2 if is_method else 1)
            self.bits = self.size * 8

    def _related(self, entry: Entry | None) -> Type:
        return dwarf_type(self.program, entry, self.language)

    def _read_enum(self) -> None:
        self.is_scoped = self.entry.has(codes.AT_enum_class)
        if self.entry.type is not None:
            underlying = self._related(self.entry.type)
            self.size, self.signed = self.size or underlying.size, underlying.signed
            self.bits = min(underlying.bits, self.size * 8)
        else:
            self.signed = self.signed or any((each.number(codes.AT_const_value) or 0) < 0
                                             for each in self.entry.children(codes.TAG_enumerator))

    def _read_array(self) -> None:
        """One entry holds all the dimensions. A length that varies is taken as unknown; variables.py finds it."""
        outer, *inner = names.bounds(self.entry) or [None]
        self.target = self._related(self.entry.type)
        for length in reversed(inner):
            self.target = array_of(self.target, length or 0, is_open=length is None)
        self.length, self.is_vector = outer or 0, self.entry.has(codes.AT_GNU_vector)
        self.is_open = not outer and self.language.has_flexible_arrays
        self.size = self.size if self.is_vector and self.size else self.length * self.target.size

    @functools.cached_property
    def sb(self) -> lldb.SBType | None:
        sbtype = lookup.module_of(self.spelled).GetTypeByID(self.spelled.lldb_id)
        return sbtype if sbtype.IsValid() else None

    @functools.cached_property
    def target(self) -> Type:
        if self.kind != COMPLEX:
            return self._related(self.entry.type)
        # Clang calls every one "complex".
        name = self.name.removeprefix("complex").strip() or {4: "float", 8: "double"}.get(self.size // 2, "long double")
        part = Type(FLOAT, name, self.size // 2, language=self.language)
        part.float_format = floats.format_of(name, part.size, processor_of(self.program.target).long_double)
        return part

    @functools.cached_property
    def fields(self) -> list[Field]:
        members = self.entry.children(codes.TAG_inheritance, codes.TAG_member) if self.kind == STRUCT else []
        return [self._field(member) for member in members
                if not member.is_declaration and (member.name or not member.has(codes.AT_bit_size))]

    def _field(self, member: Entry) -> Field:
        datatype, bit_size = type_of(self.program, member, self.language), member.number(codes.AT_bit_size) or 0
        offset = (member.number(codes.AT_data_member_location) or 0) * 8 + (member.number(codes.AT_data_bit_offset) or 0)
        from_top = member.number(codes.AT_bit_offset, signed=True)
        if from_top is not None:  # before DWARF 5, a bit field was placed from the highest bit of its unit
            offset += (member.number(codes.AT_byte_size) or datatype.size) * 8 - from_top - bit_size
        location = member.block(codes.AT_data_member_location)
        is_base = member.tag == codes.TAG_inheritance
        return Field(datatype.name if is_base else member.name, datatype, offset, bit_size, is_base,
                     () if location is None else (VirtualBase(0, location),))

    @functools.cached_property
    def variant_part(self) -> VariantPart | None:
        for part in self.entry.children(codes.TAG_variant_part):
            member = part.reference(codes.AT_discr)
            tag = self._field(member) if member else None
            return VariantPart(tag, [
                (_constant(variant, codes.AT_discr_value, tag.type, is_extended=True) if tag else None, self._field(payload))
                for variant in part.children(codes.TAG_variant) for payload in variant.children(codes.TAG_member)])
        return None

    @functools.cached_property
    def is_polymorphic(self) -> bool:
        return self.kind == STRUCT and self.language.has_classes and (self.entry.has(codes.AT_containing_type) or any(
            field.name.startswith("_vptr") or field.virtual_bases or (field.is_base and field.type.is_polymorphic)
            for field in self.fields))

    @functools.cached_property
    def enumerators(self) -> dict[str, int]:
        return {each.name: _constant(each, codes.AT_const_value, self) or 0 for each in self.entry.children(codes.TAG_enumerator)}

    @functools.cached_property
    def alignment(self) -> int:
        """DWARF states it only where the source did, and does not say that a struct is packed."""
        stated = self.spelled.number(codes.AT_alignment) or self.entry.number(codes.AT_alignment)
        if not stated and self.entry.tag == codes.TAG_ptr_to_member_type:
            return self.program.word_size
        if stated or self.kind != STRUCT:
            return stated or super().alignment
        if self.entry.is_declaration:
            return self.program.word_size
        members = self.entry.children(codes.TAG_member)
        alignment = max((super().alignment, *(member.number(codes.AT_alignment) or 1 for member in members)))
        is_packed = self.size % alignment or any(
            field.offset % field.type.alignment for field in self.fields if not field.bit_size)
        return 1 if is_packed else alignment

    @functools.cached_property
    def parameters(self) -> list[Entry]:
        """Those of its template, with each pack spread out."""
        return names.template_parameters(self.entry)

    def argument(self, index: int) -> Type:
        if index >= len(self.parameters) or self.parameters[index].tag != codes.TAG_template_type_parameter:
            raise self._undescribed("the type arguments")
        return self._related(self.parameters[index].type)

    def nested(self, name: str) -> Type:
        for entry in self.entry.children(codes.TAG_typedef, codes.TAG_enumeration_type, *codes.CLASS_TAGS):
            if entry.name == name:
                return self._related(entry)
        raise self._undescribed(f"the type {name}")

    def constant(self, name: str) -> int | None:
        """Return a static member's value, if the compiler recorded it."""
        members = self.entry.children(codes.TAG_member, codes.TAG_variable)
        return next((member.number(codes.AT_const_value) for member in members if member.name == name), None)

    def sibling(self, name: str) -> Type:
        found = type_named(self.program, name, self.language, lookup.module_of(self.entry), self.entry)
        if found is None:
            raise UnknownLayout(f"the debug information lacks {name}")
        return found


def _constant(entry: Entry, attribute: int, datatype: Type, is_extended: bool = False) -> int | None:
    """With `is_extended`, a negative number may be stored in fewer bytes than its type has."""
    block = entry.block(attribute)
    number = entry.number(attribute, is_extended and datatype.signed) if block is None else int.from_bytes(block, "little")
    return None if number is None else datatype.wrap(number)
