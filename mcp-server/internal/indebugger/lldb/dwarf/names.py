"""The names of entries, with their namespaces, and of types as C and C++ declare them."""
from __future__ import annotations

import re

from . import codes
from .reader import Entry

_C_LANGUAGES = (0x01, 0x02, 0x0C, 0x1D, 0x2C)  # C89 to C17, which Zig claims to be too
_KEYWORDS = {codes.TAG_structure_type: "struct", codes.TAG_class_type: "class", codes.TAG_union_type: "union",
             codes.TAG_enumeration_type: "enum"}
_QUALIFIERS = {codes.TAG_const_type: "const", codes.TAG_volatile_type: "volatile", codes.TAG_restrict_type: "__restrict",
               codes.TAG_atomic_type: "_Atomic"}
_PARAMETER_TAGS = (codes.TAG_template_type_parameter, codes.TAG_template_value_parameter, codes.TAG_GNU_template_template_param)
_DECLARATORS = {codes.TAG_pointer_type: "*", codes.TAG_reference_type: "&", codes.TAG_rvalue_reference_type: "&&"}
_USUAL_SPELLINGS = {
    "long long unsigned int": "unsigned long long", "long long int": "long long", "long unsigned int": "unsigned long",
    "long int": "long", "short unsigned int": "unsigned short", "short int": "short", "__int128 unsigned": "unsigned __int128",
    "decltype(nullptr)": "std::nullptr_t"}
_GCC_SPELLING = re.compile(r"\b(?:" + "|".join(map(re.escape, _USUAL_SPELLINGS)) + r")(?!\w)")


def stored(entry: Entry) -> str:
    """Return the full name as the compiler spelt it. A type within a function has only its own."""
    name = entry.name
    if not name:
        name = "(anonymous namespace)" if entry.tag == codes.TAG_namespace else f"(unnamed {_KEYWORDS.get(entry.tag, 'type')})"
    if entry.tag in (codes.TAG_base_type, codes.TAG_unspecified_type, codes.TAG_pointer_type) \
            or entry.unit.root.number(codes.AT_language) in _C_LANGUAGES:
        return name
    if entry.tag in codes.CLASS_TAGS and "<" not in name and "clang version" in entry.unit.root.text(codes.AT_producer):
        name += _arguments(entry)
    scope = entry.scope
    return f"{stored(scope)}::{name}" if scope and scope.tag in (codes.TAG_namespace, *_KEYWORDS) else name


def _arguments(entry: Entry) -> str:
    """Clang's -gsimple-template-names leaves them out of a class's name."""
    parameters = template_parameters(entry)
    spelled = [_declare(each.type, "", keeps_typedefs=False) if each.tag == codes.TAG_template_type_parameter else _constant(each)
               for each in parameters]
    return f"<{', '.join(spelled)}{' ' * spelled[-1].endswith('>')}>" if spelled else ""


def _constant(parameter: Entry) -> str:
    number = parameter.number(codes.AT_const_value)
    return ("true" if number else "false") if resolved(parameter.type) == "bool" else str(number)


def template_parameters(entry: Entry) -> list[Entry]:
    """Return those of a class or a function, with each pack spread out."""
    return [parameter for child in entry.children(codes.TAG_GNU_template_parameter_pack, *_PARAMETER_TAGS)
            for parameter in ([child] if child.tag in _PARAMETER_TAGS else child.children(*_PARAMETER_TAGS))]


def qualified(entry: Entry) -> str:
    return in_usual_spelling(stored(entry))


def in_usual_spelling(name: str) -> str:
    return _GCC_SPELLING.sub(lambda match: _USUAL_SPELLINGS[match[0]], name)


def unqualified_type(entry: Entry | None) -> Entry | None:
    """Look through typedefs, `const` and the like."""
    while entry is not None and (entry.tag == codes.TAG_typedef or entry.tag in _QUALIFIERS):
        entry = entry.type
    return entry


def as_written(entry: Entry | None) -> str:
    return _declare(entry, "", keeps_typedefs=True)


def resolved(entry: Entry | None) -> str:
    """Return the name without typedefs, and without the outermost qualifiers."""
    while entry is not None and (entry.tag in _QUALIFIERS or (entry.tag == codes.TAG_typedef and not _gives_name(entry))):
        entry = entry.type
    return _declare(entry, "", keeps_typedefs=False)


def _gives_name(typedef: Entry) -> bool:
    """Tell whether its type has no other name, as in `typedef struct {…} point`."""
    return typedef.type is not None and typedef.type.tag in _KEYWORDS and not typedef.type.name


def bounds(array: Entry) -> list[int | None]:
    """Return each dimension's length, or None where no constant gives it."""
    lengths = []
    for dimension in array.children(codes.TAG_subrange_type):
        count, last = dimension.number(codes.AT_count), dimension.number(codes.AT_upper_bound)
        lengths.append(count if last is None else (last + 1) % (1 << 64))  # GCC ends an empty array at -1
    return lengths


def _declare(entry: Entry | None, declarator: str, keeps_typedefs: bool) -> str:
    """C builds a name from the inside out. The declarator is what has been built so far."""
    if entry is None:
        return _joined("void", declarator)
    tag, inner = entry.tag, entry.type
    if tag == codes.TAG_typedef and not keeps_typedefs and not _gives_name(entry):
        return _declare(inner, declarator, keeps_typedefs)
    if tag in _QUALIFIERS:
        target = inner if keeps_typedefs else unqualified_type(inner)
        if target is not None and target.tag in _DECLARATORS:
            return _declare(inner, _joined(_QUALIFIERS[tag], declarator), keeps_typedefs)
        name = _declare(inner, declarator, keeps_typedefs)
        return name if name.startswith(_QUALIFIERS[tag] + " ") else f"{_QUALIFIERS[tag]} {name}"
    if tag in _DECLARATORS and not entry.name:
        return _declare(inner, _DECLARATORS[tag] + declarator, keeps_typedefs)
    if tag == codes.TAG_ptr_to_member_type:
        return _declare(inner, f"{resolved(entry.reference(codes.AT_containing_type))}::*{declarator}", keeps_typedefs)
    if tag not in (codes.TAG_array_type, codes.TAG_subroutine_type):
        return _joined(qualified(entry), declarator)
    if declarator and not declarator.startswith("["):
        declarator = f"({declarator})"
    if tag == codes.TAG_array_type:
        return _declare(inner, declarator + "".join(f"[{'' if n is None else n}]" for n in bounds(entry)), keeps_typedefs)
    parameters = [_declare(each.type, "", keeps_typedefs) if each.tag == codes.TAG_formal_parameter else "..."
                  for each in entry.children(codes.TAG_formal_parameter, codes.TAG_unspecified_parameters)
                  if not each.has(codes.AT_artificial)]
    return _declare(inner, f"{declarator}({', '.join(parameters)})", keeps_typedefs)


def _joined(name: str, declarator: str) -> str:
    return name + declarator if not declarator or declarator.startswith("[") else f"{name} {declarator}"
