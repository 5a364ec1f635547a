"""Which classes C++ returns through memory, whatever their size: the Itanium C++ ABI's "non-trivial for calls"."""
from __future__ import annotations

from typing import Callable

from ...dwarf import codes, names
from ...dwarf.reader import Entry
from ...errors import UnknownLayout
from ..datatypes import ARRAY, STRUCT, Type
from ..dwarf_types import DwarfType
from . import library


def needs_address(datatype: Type) -> bool:
    return _holds_for_class(datatype, _class_needs_address)


def _holds_for_class(datatype: Type, test: Callable[[DwarfType], bool]) -> bool:
    """Ask about a class, or the class of an array's elements."""
    while datatype.kind == ARRAY:
        datatype = datatype.target
    if datatype.kind != STRUCT:
        return False
    if library.parse(datatype.name).base == "basic_string":  # often only declared
        return True
    if not isinstance(datatype, DwarfType) or not datatype.is_complete:
        raise UnknownLayout(datatype.name)
    return test(datatype)


def _class_needs_address(datatype: DwarfType) -> bool:
    stated = datatype.entry.number(codes.AT_calling_convention)  # by Clang
    if stated is not None:
        return stated == codes.CC_pass_by_reference
    return _cannot_be_copied(datatype) or _runs_code(datatype)


def _runs_code(datatype: DwarfType) -> bool:
    """Tell whether copying, moving or destroying an object is more than copying its bytes."""
    methods = datatype.entry.children(codes.TAG_subprogram)
    special = [method for method in methods if method.name.startswith("~")] + _copiers(datatype)
    return datatype.is_polymorphic or any(map(_is_provided, special)) or any(
        _holds_for_class(field.type, _runs_code) for field in datatype.fields)


def _is_provided(method: Entry) -> bool:
    return not (method.has(codes.AT_artificial) or method.has(codes.AT_deleted)
                or method.number(codes.AT_defaulted) == codes.DEFAULTED_in_class)


def _cannot_be_copied(datatype: Type) -> bool:
    if not isinstance(datatype, DwarfType) or datatype.kind != STRUCT:
        return False
    copiers = _copiers(datatype)
    if copiers and all(method.has(codes.AT_deleted) for method in copiers):
        return True
    return any(_cannot_be_copied(field.type) for field in datatype.fields)


def _copiers(datatype: DwarfType) -> list[Entry]:
    """Return the copy and move constructors. A template is neither, and has its arguments in its name."""
    found = []
    for method in datatype.entry.children(codes.TAG_subprogram):
        parameters = [each for each in method.children(codes.TAG_formal_parameter) if not each.has(codes.AT_artificial)]
        source = names.unqualified_type(parameters[0].type) if parameters else None
        if method.name == datatype.entry.name.partition("<")[0] and source and source.tag in codes.REFERENCE_TAGS \
                and len(parameters) == 1 and names.resolved(source.type) == names.resolved(datatype.entry):
            found.append(method)
    return found
