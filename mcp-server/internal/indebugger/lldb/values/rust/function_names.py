"""Generic arguments in the names of Rust's frames. A symbol has only the parameters: `Stack<T>::push`."""
from __future__ import annotations

import re

from ...dwarf import codes
from ...dwarf.reader import Entry
from .language import shortened

_LONGEST_ARGUMENT = 40


def generics(function: Entry) -> list[tuple[str, str]]:
    """Pair each parameter's name with its argument."""
    described = function
    while described.origin:
        described = described.origin
    parameters = [parameter.name for parameter in described.children(codes.TAG_template_type_parameter)]
    arguments = _arguments(function.name)
    # A constant argument has no parameter, so the order cannot be told.
    return list(zip(parameters if len(parameters) == len(arguments) else [""] * len(arguments), arguments))


def _arguments(name: str) -> list[str]:
    arguments, depth, text = [""], 0, name.partition("<")[2][:-1]
    for index, character in enumerate(text):
        depth += (character in "<([") - (character in ">)]" and text[index - 1] != "-")
        if character == "," and not depth:
            arguments.append("")
        else:
            arguments[-1] += character
    return [_bounded(shortened(argument.strip())) for argument in arguments if argument]


def _bounded(argument: str) -> str:
    if len(argument) <= _LONGEST_ARGUMENT:
        return argument
    outer = re.match(r"[\w&* ]+(?=<.*>$)", argument)
    return f"{outer[0]}<…>" if outer else "…"
