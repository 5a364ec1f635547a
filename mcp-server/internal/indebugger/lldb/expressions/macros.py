"""Expands C's macros in an expression, before it is parsed."""
from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from ..errors import ExpressionError

_TOKEN = re.compile(r"""(\s*)("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d(?:[eEpP][-+]|\w|\.(?!\.))*|[$@]?\w+|\#\#|[-+*/%&|^<>=!:.]+|.)""", re.DOTALL)
# The evaluator's own meaning of these is the same, and needs none of a library's internals.
_BUILT_IN = ("NULL", "true", "false", "bool", "and", "or", "not", "offsetof",
             "isalpha", "isalnum", "isdigit", "isxdigit", "isspace", "isupper", "islower", "isprint", "ispunct", "toupper", "tolower")
_MOST_STEPS = 50_000


class _Token(NamedTuple):
    space: str  # before it
    text: str
    within: frozenset[str] = frozenset()  # the macros that it came from, which are not expanded again


def expand(text: str, definitions: Mapping[str, str]) -> str:
    """Each definition is what follows the macro's name: its parameters, if it has any, then its body."""
    return _joined(_Expander(definitions).expanded(_tokens(text)))


def _tokens(text: str) -> list[_Token]:
    return [_Token(*found) for found in _TOKEN.findall(text.strip())]


def _joined(tokens: list[_Token]) -> str:
    return "".join(token.space + token.text for token in tokens).strip()


def _set_apart(tokens: list[_Token]) -> list[_Token]:
    """Keep tokens from merging with their new neighbours, as in `-N` with `#define N -1`."""
    return [tokens[0]._replace(space=" "), *tokens[1:], _Token(" ", "")] if tokens else []


class _Expander:
    def __init__(self, definitions: Mapping[str, str]) -> None:
        self._definitions, self._steps = definitions, 0

    def expanded(self, tokens: list[_Token]) -> list[_Token]:
        done, pending = [], tokens[::-1]
        while pending:
            token = pending.pop()
            self._steps += 1
            if self._steps > _MOST_STEPS:
                raise ExpressionError("its macros expand to too much")
            definition = None if token.text in token.within or token.text in _BUILT_IN else self._definitions.get(token.text)
            if definition is None or (definition.startswith("(") and next((t.text for t in reversed(pending) if t.text), "") != "("):
                done.append(token)
                continue
            arguments: dict[str, list[_Token]] = {}
            if definition.startswith("("):
                parameters, _, definition = definition[1:].partition(")")
                arguments = _arguments(token.text, [name.strip() for name in parameters.split(",")], pending)
            within = token.within | {token.text}
            body = [each._replace(within=each.within | within) for each in self._substituted(_tokens(definition), arguments)]
            pending += reversed(_set_apart(body))
        return done

    def _substituted(self, body: list[_Token], arguments: dict[str, list[_Token]]) -> list[_Token]:
        result: list[_Token] = []
        texts = ["", *(token.text for token in body), ""]
        for before, token, after in zip(texts, body, texts[2:]):
            if token.text == "##" or (token.text == "#" and after in arguments):
                continue
            part = [each for each in arguments.get(token.text, [token]) if each.text] or [_Token("", "")]
            if before == "#" and token.text in arguments:
                part = [_Token(token.space, '"' + re.sub(r'["\\]', r"\\\g<0>", _joined(arguments[token.text])) + '"')]
            elif token.text in arguments and "##" not in (before, after):
                part = _set_apart(self.expanded(part))
            if before == "##" and result and result[-1].text == ",":  # GCC's way to drop the comma before no arguments
                result = result if part[0].text else result[:-1]
            elif before == "##" and result:
                part[0] = _Token(" ", result.pop().text + part[0].text)
            elif after == "##":
                part[0] = part[0]._replace(space=" ")
            result += part
        return result


def _arguments(macro: str, parameters: list[str], pending: list[_Token]) -> dict[str, list[_Token]]:
    """Take a parenthesised list from the end of `pending`."""
    is_variadic, depth = parameters[-1].endswith("..."), 0
    while pending.pop().text != "(":
        pass
    found: list[list[_Token]] = [[]]
    while pending and (pending[-1].text != ")" or depth):
        token = pending.pop()
        depth += (token.text == "(") - (token.text == ")")
        if token.text == "," and not depth and not (is_variadic and len(found) == len(parameters)):
            found.append([])
        else:
            found[-1].append(token)
    if not pending:
        raise ExpressionError("syntax error: expected ')' at the end")
    pending.pop()
    if is_variadic:
        parameters = [*parameters[:-1], parameters[-1].removesuffix("...") or "__VA_ARGS__"]
        found += [[]] * (len(found) == len(parameters) - 1)
    if len(found) != len(parameters):
        raise ExpressionError(f"the macro {macro} takes ({', '.join(parameters)})")
    return dict(zip(parameters, found))
