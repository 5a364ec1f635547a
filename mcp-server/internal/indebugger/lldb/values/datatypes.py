"""Types as plain Python objects. dwarf_types.py and lldb_types.py make the program's, and expressions make up others."""
from __future__ import annotations

import copy
import functools
from typing import TYPE_CHECKING, Callable, NamedTuple

from ..errors import UnknownLayout
from . import floats
from .language import BUILT_IN, Language
from .memory import Program

if TYPE_CHECKING:
    import lldb

    from .views import Decoder

INT, CHAR, BOOL, FLOAT, ENUM = "int", "char", "bool", "float", "enum"
POINTER, REFERENCE, ARRAY, STRUCT = "pointer", "reference", "array", "struct"
COMPLEX, FUNCTION, VOID, OTHER = "complex", "function", "void", "other"
INTEGERS = (INT, CHAR, BOOL, ENUM)
NUMBERS = INTEGERS + (FLOAT,)


class VirtualBase(NamedTuple):
    """The way from an object to a virtual base of one of its parts."""

    offset: int  # of that part
    location: bytes  # a DWARF expression, which takes the part's address; empty if it is not known
    locate: Callable[[int], int | None] | None = None  # does the same, where there is no expression


class Field(NamedTuple):
    name: str
    type: Type
    bit_offset: int  # from the last of `virtual_bases`, if there are any
    bit_size: int  # 0 unless it is a bit field
    is_base: bool = False
    virtual_bases: tuple[VirtualBase, ...] = ()

    @property
    def offset(self) -> int:
        return self.bit_offset // 8

    def within(self, outer: Field) -> Field:
        """Return this field of a base class or an anonymous member, as seen from the type that has that."""
        if not self.virtual_bases:
            return self._replace(bit_offset=outer.bit_offset + self.bit_offset, virtual_bases=outer.virtual_bases)
        first, *rest = self.virtual_bases
        return self._replace(virtual_bases=(*outer.virtual_bases, first._replace(offset=outer.offset + first.offset), *rest))


class VariantPart(NamedTuple):
    """The variants of a sum type, as DWARF describes them."""

    tag: Field | None  # None if there is at most one variant
    variants: list[tuple[int | None, Field]]  # by the tag's value; None stands for all the other values


class Type:
    is_described = False  # by the debug information; if not, an expression or a decoder made it up
    is_renamed = False  # LLDB has given its integers and pointers the names of their C equivalents
    is_complete = True  # if not, the debug information only declares it
    has_known_size = True  # if not, it can be read, but the next one in an array cannot be found
    is_alignment_known = True  # if not, it is that of the members, though the source may ask for more
    is_union = False
    is_scoped = False  # an `enum class`
    is_vector = False  # an array for SIMD instructions
    is_open = False  # an array that may go on past `length`, and only the program knows how far
    is_range = False  # an expression took it from a sequence, and `.name` takes that member of each element
    original: Type | None = None  # that of the value which this one is a kept copy of
    prefers_hex = False
    shows_name = False  # a value says its type, as the declaration does not

    def __init__(self, kind: str, name: str, size: int, signed: bool = False, language: Language = BUILT_IN) -> None:
        self.kind, self.size, self.signed, self.language = kind, size, signed, language
        self.name = name  # with typedefs resolved
        self.written = name  # as the program spells it
        self.bits = size * 8
        self.float_format = floats.BY_SIZE.get(size) if kind == FLOAT else None
        self.decoder: Decoder | None = None  # chosen by decoding.py at first use

    def _undescribed(self, what: str) -> UnknownLayout:
        return UnknownLayout(f"the debug information lacks {what} of {self.name}")

    @functools.cached_property
    def sb(self) -> lldb.SBType | None:
        """LLDB's own type, for its formatters and its evaluator."""
        return None

    @functools.cached_property
    def target(self) -> Type:
        """What a pointer or reference points to, an array's element, or a complex number's part."""
        raise self._undescribed("the target")

    @functools.cached_property
    def length(self) -> int:
        return self.size // self.target.size if self.target.size else 0

    @functools.cached_property
    def fields(self) -> list[Field]:
        """The direct bases, then the members that each object has."""
        return []

    @functools.cached_property
    def members(self) -> dict[str, Field]:
        """The fields that `.name` reaches: inherited ones and those of anonymous members too."""
        found: dict[str, Field] = {}
        for field in self.fields:
            if field.is_base or not field.name:
                for name, inner in field.type.members.items():
                    found.setdefault(name, inner.within(field))
            else:
                found[field.name] = field
        return found

    @functools.cached_property
    def variant_part(self) -> VariantPart | None:
        return None

    @functools.cached_property
    def undescribed_bytes(self) -> int:
        """How many of its bytes belong to members that are missing from `fields`."""
        return 0

    @functools.cached_property
    def is_polymorphic(self) -> bool:
        """Whether an object starts with the address of a virtual table."""
        return False

    @functools.cached_property
    def enumerators(self) -> dict[str, int]:
        return {}

    @functools.cached_property
    def alignment(self) -> int:
        if self.kind == STRUCT:
            return max((field.type.alignment for field in self.fields), default=1)
        return self.target.alignment if self.kind in (ARRAY, COMPLEX) and not self.is_vector else max(self.size, 1)

    def argument(self, index: int) -> Type:
        """Return a template argument that is a type."""
        if self.original is not None:
            return self.original.argument(index)
        raise self._undescribed("the type arguments")

    def nested(self, name: str) -> Type:
        """Return a type or a typedef that this class itself declares."""
        raise self._undescribed(f"the type {name}")

    def sibling(self, name: str) -> Type:
        """Return another type of the same program, by its full name."""
        raise UnknownLayout(f"the debug information lacks {name}")

    def wrap(self, number: int) -> int:
        """Reduce a number to this integer type's range."""
        number &= (1 << self.bits) - 1
        return number - (1 << self.bits) if self.signed and number and number >> (self.bits - 1) else number

    @functools.cached_property
    def showing_name(self) -> Type:
        """This type, as the real one behind a base class, a trait or a variant."""
        clone = copy.copy(self)
        clone.shows_name = True
        return clone

    def shown_as(self, text: str) -> Type:
        """This type, with other words for its name."""
        clone = copy.copy(self)
        clone.written = text
        vars(clone).pop("showing_name", None)
        return clone

    def renamed(self, name: str) -> Type:
        clone = copy.copy(self)
        clone.name = clone.written = name
        clone.decoder = None
        return clone


def pointer_to(target: Type, program: Program) -> Type:
    """Make a pointer type that shows as an address, whatever the language."""
    pointer = Type(POINTER, _derived_name(target, target.name, "*"), program.word_size)
    pointer.written, pointer.target = _derived_name(target, target.written, "*"), target
    return pointer


def array_of(element: Type, length: int, is_open: bool = False) -> Type:
    bound = "[]" if is_open and not length else f"[{length}]"
    array = Type(ARRAY, _derived_name(element, element.name, bound), element.size * length, language=element.language)
    array.written, array.target, array.length = _derived_name(element, element.written, bound), element, length
    array.is_open, array.is_described = is_open, element.is_described
    return array


def _derived_name(inner: Type, name: str, declarator: str) -> str:
    """C puts a new declarator before an array's bounds."""
    if inner.kind != ARRAY or not name.endswith("]"):
        return name + declarator if declarator != "*" else f"{name} *"
    start = len(name)
    while name[start - 1] == "]":
        start = name.rindex("[", 0, start)
    return name[:start] + (" (*)" if declarator == "*" else declarator) + name[start:]
