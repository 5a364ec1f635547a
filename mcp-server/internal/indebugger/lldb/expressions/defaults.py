"""The default arguments of a C++ function. Only its source has them, so only those that need no lookup are used."""
from __future__ import annotations

import re

from ..dwarf import codes
from ..errors import ExpressionError
from ..sources import text_as_built
from ..values import paths
from ..values.datatypes import ENUM, NUMBERS, POINTER, Type
from ..values.primitives import NULL
from ..values.values import Value, from_number
from . import operands, tokens
from .functions import Function
from .syntax import Integer

_LONGEST_DECLARATION = 40  # lines
_LITERAL = r'''"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*\''''
_COMMENT = re.compile(rf"({_LITERAL})|//.*|/\*[\s\S]*?\*/")


class _Written(dict[Function, list[str]]):
    """What follows each parameter's `=`, or nothing. The list is empty if the source is not at hand."""


def required(function: Function) -> int | None:
    """Return how many arguments a call needs, with the receiver, or None if that is not known."""
    written = _written(function)
    return len(function.parameters) - sum(map(bool, written)) if written else None


def rest(function: Function, count: int) -> list[Value]:
    """Return the arguments that follow those that were given."""
    missing, found = function.parameters[count:], []
    for parameter, text in zip(missing, _written(function)[-len(missing):]):
        value = _value(function, text, parameter.type)
        if value is None:
            raise ExpressionError(f"give the argument of {function.label} whose default is {text}")
        found.append(value)
    return found


def _value(function: Function, text: str, datatype: Type) -> Value | None:
    program, name = function.program, text.rpartition("::")[2]
    if re.fullmatch(_LITERAL, text):
        return operands.literal(program, tokens.string(text).data) if text[0] == '"' else from_number(program, datatype, tokens.character(text).code)
    if datatype.kind == ENUM:
        return from_number(program, datatype, datatype.enumerators[name]) if name in datatype.enumerators else None
    if datatype.kind == POINTER:
        return from_number(program, NULL, 0) if text in ("nullptr", "NULL", "0") else None
    if datatype.kind in NUMBERS and text in ("true", "false"):
        return from_number(program, datatype, text == "true")
    if datatype.kind in NUMBERS and (number := re.fullmatch(r"(-?)(\d[\w.]*)", text)):
        literal = tokens.number(number[2])
        # The type of a literal with a suffix may change its value on the way to the parameter's.
        if not literal.suffix:
            return from_number(program, datatype, (literal.number if isinstance(literal, Integer) else float(literal.digits)) * (-1 if number[1] else 1))
    return None


def _written(function: Function) -> list[str]:
    known = function.program.cache(_Written)
    if function not in known:
        found = [parameter.partition("=")[2].strip() for parameter in _parameters(function)]
        known[function] = found if len(found) == len(function.parameters) - function.has_receiver else []
    return known[function]


def _parameters(function: Function) -> list[str]:
    place, entry = function.program.target.ResolveLoadAddress(function.address or 0), function.declaration
    file, line = entry.number(codes.AT_decl_file), entry.number(codes.AT_decl_line)
    if function.entry.is_declaration or file is None or not line or entry.unit is not function.entry.unit:
        return []
    source = text_as_built(place.GetCompileUnit().GetSupportFileAtIndex(file).fullpath or "", place.GetModule().GetFileSpec().fullpath or "")
    lines = source.split("\n")[line - 1:][:_LONGEST_DECLARATION]
    head = re.compile(rf"(?<![\w.>]){re.escape(paths.without_arguments(entry.name))}\s*\(")
    if not lines or len(head.findall(lines[0])) != 1:
        return []
    text = _COMMENT.sub(lambda found: found[1] or " ", head.split("\n".join(lines), 1)[1])
    parts, start, depth = [], 0, 0
    for found in re.finditer(rf"{_LITERAL}|[][(){{}}<>,]", text):
        depth += (found[0] in "([{<") - (found[0] in ")]}>")
        if depth < 0 or (found[0] == "," and not depth):
            parts.append(text[start:found.start()])
            start = found.end()
        if depth < 0:
            return parts
    return []
