"""Views of std::function and std::any. Only the code that they point to knows the type of what they hold."""
from __future__ import annotations

import re

from ...errors import Corrupt, UnknownLayout
from .. import basic_views, vtables
from ..datatypes import STRUCT, Type
from ..decoding import view_of
from ..dwarf_types import DwarfType
from ..primitives import primitive_named
from ..type_names import short_c_name
from ..values import Value
from ..views import Decoder, Record, View, Word, Wrapper
from . import containers, library

_EMPTY = Word("empty", is_null=True)
_INLINE_WORDS = 2  # the room in libstdc++'s function
_ANY_HANDLER = re.compile(r"(?:.*? )?std::(?:\w+::)*(_Manager_internal|_Manager_external|_SmallHandler|_LargeHandler)<(.*?) ?>::(?:_S_manage|__handle)\b.*")
_FUNCTION_POINTER = re.compile(r"[^()]*\(\*\)\([^()]*\)( noexcept)?")


def decoder_for(name: library.Name) -> Decoder:
    if name.base == "function":
        return _libcxx_function if name.is_libcxx else _libstdcxx_function
    if name.base == "any":
        return _any
    if name.base in ("_Placeholder", "__ph"):
        return lambda value: Word(f"_{containers.extent(value.type)}")
    return _bind


def _held(content: Value) -> View:
    """A function is shown by its name, which says more than its type."""
    if content.type.kind == STRUCT:
        content.type = content.type.showing_name
    return Wrapper(content)


def _undescribed(spelled: str) -> View:
    return Word(f"({short_c_name(spelled, spelled)}) <the debug information does not describe it>")


def _by_name(spelled: str, holder: Value) -> View:
    """Where the target's type is only known by its name, a function can still be read. It is the holder's first word."""
    if not _FUNCTION_POINTER.fullmatch(spelled):
        return _undescribed(spelled)
    program = holder.program
    return Word(basic_views.function_name(program, int.from_bytes(holder.read(0, program.word_size), program.byte_order)))


def _libstdcxx_function(value: Value) -> View:
    program, storage = value.program, value["_M_functor"]
    if not value["_M_manager"].integer():
        return _EMPTY
    invoker = value["_M_invoker"].integer()
    handler = vtables.class_of_method(program, invoker, value.type.language)
    spelled = library.parse(handler.name if handler else vtables.symbol_name(program, invoker).rpartition("::_M_invoke(")[0])
    if spelled.base != "_Function_handler":
        if not program.is_readable(invoker):
            raise Corrupt("invalid target")
        return Word(f"<a function whose target has no debug information, called through {invoker:#x}>")
    manager = handler.fields[0].type if handler and handler.fields else None
    if not isinstance(manager, DwarfType) or not manager.is_complete:
        return _by_name(spelled.arguments[-1], storage)
    target = manager.argument(0)
    is_inline = manager.constant("__stored_locally")
    if is_inline is None and (target.kind != STRUCT or target.size > _INLINE_WORDS * program.word_size):
        is_inline = target.size <= _INLINE_WORDS * program.word_size
    if is_inline is None:
        return _undescribed(target.name)
    return _held(storage.part(0, target) if is_inline else value.at(storage["_M_unused._M_object"].integer(), target))


def _libcxx_function(value: Value) -> View:
    """It points to an object, within itself or not, whose class has the target as its first argument and its first member."""
    program, address = value.program, value["__f_.__f_"].integer()
    if not address:
        return _EMPTY
    table = program.word(address)
    spelled, holder = library.parse(vtables.class_name(program, table)), vtables.class_of_table(program, table, value.type.language)
    if spelled.base != "__func":
        raise Corrupt("invalid target")
    if holder is None:
        return _by_name(spelled.arguments[0], value.at(address + program.word_size, value.type))
    target = holder.argument(0)
    offset = next((field.offset for field in holder.fields if not field.is_base), None)
    if offset is None:
        return _undescribed(target.name)
    return _held(value.at(address + offset, target))


def _any(value: Value) -> View:
    program = value.program
    code = value[next((name for name in ("__h_", "__h") if value.has(name)), "_M_manager")].integer()
    storage = value[next((name for name in ("__s_", "__s") if value.has(name)), "_M_storage")]
    if not code:
        return _EMPTY
    spelled = _ANY_HANDLER.fullmatch(vtables.symbol_name(program, code))
    if not spelled:
        raise UnknownLayout(value.type.name) if program.is_readable(code) else Corrupt("invalid content")
    handler = vtables.class_of_method(program, code, value.type.language)
    try:
        held = handler.argument(0) if handler and handler.is_complete else _type_named(spelled[2], value)
    except UnknownLayout:
        return _undescribed(spelled[2])
    if spelled[1] in ("_Manager_internal", "_SmallHandler"):
        return Wrapper(storage.part(0, held.showing_name))
    return Wrapper(value.at(int.from_bytes(storage.read(0, program.word_size), program.byte_order), held.showing_name))


def _type_named(spelled: str, near: Value) -> Type:
    if vtables.is_private(spelled):  # another file may have a namesake
        raise UnknownLayout(spelled)
    return primitive_named(spelled, near.program) or near.type.sibling(re.sub(">(?=>)", "> ", spelled))  # as DWARF spells it


def _bind(value: Value) -> View:
    function, bound = ("__f_", "__bound_args_") if value.has("__f_") else ("_M_f", "_M_bound_args")
    arguments = view_of(value[bound])
    if not isinstance(arguments, Record) or not arguments.is_tuple:
        raise UnknownLayout(value.type.name)
    return Record([("function", value[function]), *arguments.members], label="bind", is_tuple=True)
