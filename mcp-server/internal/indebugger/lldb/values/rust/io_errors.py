"""std::io::Error, which packs one of four things into a pointer. Its two lowest bits say which."""
from __future__ import annotations

from ...errors import UnknownLayout
from ..datatypes import INT, Type
from ..values import Value, from_number
from ..views import Record, View

_MESSAGE, _CUSTOM, _OS, _KIND = range(4)


def view(error: Value) -> View:
    program, inner = error.program, error["repr"].type
    if program.word_size != 8 or not inner.name.endswith("::repr_bitpacked::Repr"):
        raise UnknownLayout(error.type.name)
    bits = int.from_bytes(error.read(), program.byte_order)
    tag = bits & 3
    if tag == _OS:
        return Record([("code", from_number(program, Type(INT, "i32", 4, True, inner.language), bits >> 32))], "Os")
    if tag == _KIND:
        return Record([("0", from_number(program, inner.sibling("std::io::error::ErrorKind"), bits >> 32))], "Kind", is_tuple=True)
    stored = error.at(bits - tag, inner.sibling("std::io::error::" + ("Custom" if tag == _CUSTOM else "SimpleMessage")))
    names = ("kind", "error" if tag == _CUSTOM else "message")
    return Record([(name, stored[name]) for name in names], "Custom" if tag == _CUSTOM else "Error")
