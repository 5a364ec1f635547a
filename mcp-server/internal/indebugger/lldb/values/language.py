"""All that differs between languages. Other modules ask a Language what it does, and never which one it is."""
from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Callable

import lldb

from . import paths
from .type_names import short_c_name

if TYPE_CHECKING:
    from ..dwarf.reader import Entry
    from ..machine.results import Convention, Passing, Placement
    from .datatypes import Type
    from .memory import Program
    from .views import Decoder

# The binary operators, loosest first. `orelse` and `as` are accepted in every language.
Precedence = tuple[str, ...]
C_PRECEDENCE: Precedence = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<=>", "orelse", "<< >>", "+ - +% -%", "* / % *%", "as")


class Language:
    """The defaults are C's, as LLDB presents every language as C. A language overrides what differs, and holds no state."""

    name = "C"
    extensions: tuple[str, ...] = ()  # of its source files, without the dot

    # Types.

    character_types: tuple[str, ...] = ("char", "wchar_t", "char8_t", "char16_t", "char32_t")  # as LLDB names them
    has_c_strings = True  # a pointer to characters, or an array of them, is text that a zero ends
    has_flexible_arrays = True  # a struct may end in an array of no stated length
    has_flag_enums = True  # an enum's value may be several enumerators or-ed together
    has_classes = False  # a struct may have virtual methods and virtual bases
    has_zero_sized_types = False  # if not, a size of 0 means that the type is incomplete
    has_function_items = False  # a function is a value of no size, described as a pointer to it with an alignment of 1
    lldb_drops_members = False  # LLDB silently leaves out a member whose type it cannot read
    lldb_renames_types = False  # LLDB gives integers and pointers the names of their C equivalents

    def refine(self, datatype: Type) -> None:
        """Correct a type that has just been read from DWARF, where only its name tells the truth."""

    def describe(self, datatype: Type, program: Program) -> None:
        """Add what is certain of a class that the debug information only declares."""

    def decoder_for(self, datatype: Type) -> Decoder | None:
        """Return how to read values of a type, or None to read them as plain numbers, pointers, arrays or structs."""
        return None

    def is_optional(self, datatype: Type) -> bool:
        return False

    def is_error_union(self, datatype: Type) -> bool:
        """Tell whether a type reads as either its payload or an error."""
        return False

    def is_standard(self, datatype: Type) -> bool:
        """Tell whether methods such as `unwrap` and `get` have their standard meaning on a type."""
        return False

    def is_copied_by_code(self, datatype: Type) -> bool:
        """Tell whether a constructor makes each copy, so that an object's bytes cannot be moved."""
        return False

    def derives(self, program: Program, datatype: Type, trait: str, compiled: Callable[[], int | None]) -> bool | None:
        """Tell whether the compiler wrote a type's trait, or the programmer did, or neither as far as is known.

        `compiled` finds the address of the trait's method.
        """
        return None

    # Pointers.

    pointers_read_as_content = False  # references and boxes are pointers to LLDB, but operators apply to what they hold
    pointers_may_own = False  # a destructor may free what a pointer member points to
    dot_follows_pointers = False  # one writes `p.x`, and not `p->x`

    def is_raw_pointer(self, pointer: Type) -> bool:
        """Tell whether `p[i]` steps through memory. If not, it indexes the container that p points to."""
        return True

    # Text.

    null_text = "NULL"
    void_text = "void"

    def type_name(self, datatype: Type) -> str:
        """Return a type's name as a programmer would write it."""
        return short_c_name(datatype.written, datatype.name)

    def enumerator_text(self, enum: Type, name: str) -> str:
        return name

    # Names.

    includes_headers = True  # a global that a header declares is in the language of the file that includes it
    has_unscoped_enumerators = True  # an enumerator can be named without its enum
    block_starts_at_declaration = False  # the debug information shows a local only once it has a value
    paths_use_dots = False  # `Color.green` names an enumerator, and `file.counter` a global
    implicit_receiver = ""  # the variable whose members a method can name directly
    hidden_locals: Mapping[str, str] = {}  # those that the compiler makes, each with a pattern of the source that it makes them for

    def local_name(self, name: str, function: str) -> str:
        """Return how the source spells a local of a function."""
        return name

    def function_path(self, block: Entry | None, name: str) -> str:
        """Return the path of the function that has a block, given LLDB's name for it."""
        parts = paths.split(paths.comparable(name))
        return "::".join([re.sub(r"^[^<(]* ", "", parts[0]), *parts[1:]])

    def as_path(self, name: str) -> str:
        """Spell the full name of a variable or a function with `::`."""
        return name

    def absolute_path(self, function: str, path: str) -> str:
        """Replace the words that begin a path and depend on where it is written."""
        return path

    def homes(self, function: str, written: list[str]) -> list[str]:
        """Return the scopes in which a function finds a name that is written after these parts, the nearest first."""
        around = [] if written[:1] == [""] else paths.split(function)
        return ["::".join(filter(None, around[:depth] + written)) for depth in range(len(around), -1, -1)]

    def why_missing(self, name: str, has_macros: bool) -> str:
        """Return what to add when a name is not found."""
        return "" if has_macros or not name.isupper() else "; if it is a macro, build with -g3 (and -fdebug-macro for Clang), without -gsplit-dwarf"

    def type_spellings(self, name: str, filename: str) -> list[str]:
        """Return the names that the debug information may have for a type that is named in a source file."""
        return [name]

    def builtin_type(self, name: str) -> Type | None:
        """Return a built-in type whose name means another in C."""
        return None

    def expand_macro(self, name: str) -> str | None:
        """Return C for a standard name that the debug information lacks."""
        return None

    def error_names(self, program: Program) -> list[str] | None:
        """Return what may follow `error.`, or None if the language has no such values."""
        return None

    # Expressions.

    precedence = C_PRECEDENCE
    lldb_can_compile = True  # LLDB's own evaluator knows the language's types and methods
    converts_implicitly = True  # numbers of different types are compared in a common one, so that -1 > 1u
    has_overloading = False  # the program may give operators a meaning for its types
    casts_saturate = False  # a float that is too large for an integer type gives its largest value
    not_flips_bits = False  # `!` on an integer is C's `~`
    can_borrow_literals = False  # `&1` is valid
    can_dereference_sequences = False  # `*s` is valid for a string or a slice
    content_hides_members = False  # `cell.value` is a member of the cell's content, before it is the cell's own
    length_methods: tuple[str, ...] = ("len", "size", "length")
    success_variants: tuple[str, ...] = ()  # those that unwrap to their one member

    # Compiled code.

    stores_arguments_late = False  # only after the prologue, where a breakpoint on the function stops
    passes_bool_as_bit = False  # and the rest of its byte may be anything
    returns_aggregates_as_c = True  # so LLDB, which assumes C's convention, finds a returned struct or array
    runtime_handles_faults = False  # every program has a handler for SIGSEGV and the like, only to print before it dies

    def result_of(self, program: Program, function: lldb.SBFunction, entry: Entry, caller: lldb.SBFrame,
                  convention: Convention) -> tuple[Type, list[Placement]]:
        """Return the type of a function's result, and each place where it may be, the likeliest first."""
        raise NotImplementedError

    def result_at_return(self, program: Program, function: lldb.SBFunction, entry: Entry, convention: Convention) -> tuple[Type, list[Placement]]:
        """Do the same where the caller is not known."""
        return self.result_of(program, function, entry, lldb.SBFrame(), convention)

    def passing(self, program: Program, entry: Entry, address: int, arguments: list[Type | None], convention: Convention) -> Passing:
        """Say how to call a function, or raise if that is not certain. None is an argument for a reference."""
        raise NotImplementedError


# The language of the types that expressions make up, such as that of a literal or of `&x`.
BUILT_IN = Language()
