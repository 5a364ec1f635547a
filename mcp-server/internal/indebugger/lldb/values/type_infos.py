"""C++'s std::type_info objects, by the Itanium ABI. They need no debug information. Each function may raise Unreadable."""
from __future__ import annotations

import re
from collections.abc import Iterator

from .. import commands
from .memory import Program

_LONGEST_NAME = 4096
_MOST_BASES, _DEEPEST = 64, 32
_IS_VIRTUAL = 1
_NOT_UNIQUE = 1 << 63  # a flag in the pointer to the name, on Apple's arm64


def of_table(program: Program, table: int) -> int | None:
    """Return that of a virtual table's class. None if it is no table, or was built with -fno-rtti."""
    type_info = program.word(table - program.word_size)
    kind = program.target.ResolveLoadAddress(program.word(type_info)).GetSymbol().GetName() if type_info else None
    return type_info if kind and kind.startswith("vtable for __cxxabiv1::") else None


def mangled_name(program: Program, type_info: int) -> str:
    name = b""
    for piece in program.pages(program.word(type_info + program.word_size) & ~_NOT_UNIQUE, _LONGEST_NAME):
        name += piece
        if 0 in piece:
            break
    return name.partition(b"\0")[0].decode(errors="replace").lstrip("*")


def name(program: Program, type_info: int) -> str:
    """Return "" if it holds no name of a type."""
    mangled = mangled_name(program, type_info)
    if not re.fullmatch(r"[\w$.]+", mangled, re.ASCII):
        return ""
    reply = commands.run(program.target.GetDebugger(), f"language cplusplus demangle _ZTS{mangled}")
    return re.sub(r"\[abi:\w+\]", "", reply.partition("typeinfo name for ")[2].strip()) or mangled


def parts(program: Program, type_info: int, address: int, depth: int = 0) -> Iterator[tuple[int, int]]:
    """Yield the type_info and the address of an object, and of each of its bases."""
    yield type_info, address
    if depth == _DEEPEST:
        return
    # A type_info has a type of its own, which says how its bases are listed.
    word = program.word_size
    kind = mangled_name(program, program.word(program.word(type_info) - word))
    if "__si_class" in kind:
        yield from parts(program, program.word(type_info + 2 * word), address, depth + 1)
    elif "__vmi_class" in kind:
        for index in range(min(_signed(program, type_info + 2 * word + 4, 4), _MOST_BASES)):
            entry = type_info + 2 * word + 8 + index * 2 * word
            flags = _signed(program, entry + word, word)
            # For a virtual base, the flags only say where in the object's virtual table the offset is.
            offset = _signed(program, program.word(address) + (flags >> 8), word) if flags & _IS_VIRTUAL else flags >> 8
            yield from parts(program, program.word(entry), address + offset, depth + 1)


def _signed(program: Program, address: int, size: int) -> int:
    return int.from_bytes(program.read(address, size), program.byte_order, signed=True)
