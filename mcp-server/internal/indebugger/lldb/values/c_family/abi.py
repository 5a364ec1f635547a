"""Views of the classes that a library compiles into itself: strings, string streams and exceptions.

A program's debug information often only declares them. Their layouts cannot change, as programs
and libraries built years apart must agree on them, so they are read here by offset.
"""
from __future__ import annotations

from ...errors import Corrupt, ExpressionError, UnknownLayout
from .. import basic_views, vtables
from ..datatypes import CHAR, Type, array_of, pointer_to
from ..memory import Program
from ..primitives import CHARACTER, WIDE_CHARACTER, integer_type, plain_character
from ..values import OPTIMIZED_OUT, Value
from ..views import Decoder, Record, Text, View, checked_length
from . import library

_UNITS = {"char8_t": Type(CHAR, "char8_t", 1), "char16_t": Type(CHAR, "char16_t", 2),
          "char32_t": WIDE_CHARACTER, "wchar_t": Type(CHAR, "wchar_t", 4, True)}
_LOCAL_BYTES = 16  # of libstdc++'s string
# The words before a stream's buffer: a virtual table for each side, and the count of the last input.
_BUFFER_WORD = {"basic_stringbuf": 0, "basic_ostringstream": 1, "basic_istringstream": 2, "basic_stringstream": 3}
_READS, _WRITES = 0x08, 0x10  # ios_base::in and out


def decoder_for(name: library.Name) -> Decoder:
    if name.base == "basic_string":
        return _string
    return _stream if name.base in _BUFFER_WORD else _error if name.base in library.ERRORS else lambda value: Record([])


def _unit(name: library.Name, program: Program) -> Type | None:
    """Return the code unit of a string or a stream, if its layout is the standard one."""
    is_usual = all(library.parse(argument).base in ("char_traits", "allocator") for argument in name.arguments[1:])
    triple = program.target.GetTriple() or ""
    if not name.arguments or not is_usual or program.byte_order != "little" or "windows" in triple:
        return None
    return plain_character(program) if name.arguments[0] == "char" else _UNITS.get(name.arguments[0])


def _is_alternate(name: library.Name, program: Program) -> bool:
    """Tell whether libc++'s string has its pointer first."""
    triple = program.target.GetTriple() or ""
    return name.namespace not in ("std::__1::", "std::__ndk1::") or (triple.startswith(("arm64", "aarch64")) and "apple" in triple)


def string_size(name: library.Name, program: Program) -> int:
    """Return 0 if it is not certain. Only the first of libc++'s ABIs is stable."""
    if _unit(name, program) is None:
        return 0
    word = program.word_size
    return {"std::": word, "std::__cxx11::": 2 * word + _LOCAL_BYTES, "std::__1::": 3 * word, "std::__ndk1::": 3 * word}.get(name.namespace, 0)


def _word(value: Value, index: int) -> int:
    size = value.program.word_size
    return value.part(index * size, integer_type(size, False)).integer()


def _string(value: Value) -> View:
    name = library.parse(value.type.name)
    unit = _unit(name, value.program)
    if unit is None or not string_size(name, value.program):
        raise UnknownLayout(value.type.name)
    return _string_of(value, name, unit)


def _string_of(value: Value, name: library.Name, unit: Type) -> Text:
    if name.is_libcxx:
        return libcxx_string(value, unit, _is_alternate(name, value.program))
    first = value.at(_word(value, 0), unit)
    if "__cxx11" not in name.namespace:
        return shared_string(first)
    if value.address is None:
        return basic_views.text_at(first, _word(value, 1))
    is_local = first.address == value.address + 2 * value.program.word_size
    return basic_views.text_at(first, _word(value, 1), _LOCAL_BYTES // unit.size if is_local else _word(value, 2))


def shared_string(first: Value) -> Text:
    """In libstdc++'s old ABI, the length, the capacity and a count of sharers precede the characters."""
    return basic_views.text_at(first, _word(first, -3), _word(first, -2))


def libcxx_string(value: Value, unit: Type, is_alternate: bool) -> Text:
    """One bit tells a long string from a short one, whose length has the rest of that byte."""
    word = value.program.word_size
    if value.program.byte_order != "little":
        raise UnknownLayout(value.type.name)
    room = max((3 * word - 1) // unit.size, 2)
    if is_alternate:
        last = value.read(3 * word - 1, 1)[0]
        if last & 0x80:
            return basic_views.text_at(value.at(_word(value, 0), unit), _word(value, 1), _word(value, 2) - (1 << word * 8 - 1))
        return short_string(value, unit, last, room)
    first = value.read(0, 1)[0]
    if first & 1:
        return basic_views.text_at(value.at(_word(value, 2), unit), _word(value, 1), _word(value, 0) - 1)
    return short_string(value.part(unit.size, array_of(unit, room)), unit, first >> 1, room)


def short_string(units: Value, unit: Type, length: int, room: int) -> Text:
    """The room includes the terminator's."""
    terminator = units.part(checked_length(length, capacity=room - 1) * unit.size, unit)
    # Clang's optimiser also misdescribes some constant strings, and this catches those.
    if (terminator.address is not None or (terminator.data and 0 not in terminator.known)) and terminator.integer():
        raise Corrupt("no terminator")
    return Text(units.part(0, array_of(unit, length)))


def _stream(value: Value) -> View:
    """Read what `str()` would return."""
    name, program = library.parse(value.type.name), value.program
    unit, word = _unit(name, program), program.word_size
    if unit is None or not string_size(name, program):
        raise UnknownLayout(value.type.name)
    if value.address is None:
        raise ExpressionError(OPTIMIZED_OUT)
    buffer = value.part(_BUFFER_WORD[name.base] * word, unit)
    if name.base != "basic_stringbuf" and library.parse(vtables.class_name(program, _word(buffer, 0))).base != "basic_stringbuf":
        raise Corrupt("it has no buffer")
    # After the virtual table come the start, the position and the end of each area. libc++ has its locale before them.
    get_start, _, get_end, put_start, put_next = (_word(buffer, index + name.is_libcxx) for index in range(1, 6))
    if name.is_libcxx:
        mode = buffer.part(12 * word, integer_type(4, False)).integer()
        written = put_start, max(put_next, _word(buffer, 11))  # the furthest that it has written
        start, end = written if mode & _WRITES else (get_start, get_end) if mode & _READS else (0, 0)
    elif put_next:
        start, end = put_start, max(put_next, get_end)
    else:
        return _string_of(buffer.part(9 * word, unit), name, unit)
    return basic_views.text_at(value.at(start, unit), (end - start) // unit.size)


def _error(value: Value) -> View:
    """In both libraries, a pointer to the message follows the virtual table."""
    program = value.program
    if "windows" in (program.target.GetTriple() or ""):
        raise UnknownLayout(value.type.name)
    members = [("message", value.part(program.word_size, pointer_to(CHARACTER, program)))]
    if library.parse(value.type.name).base == "system_error":
        members.append(("code", value.part(2 * program.word_size, integer_type(4, True))))
    return Record(members)
