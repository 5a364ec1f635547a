"""Splits an expression into tokens, and reads its literals."""
from __future__ import annotations

import re
from typing import NamedTuple

from ..errors import ExpressionError
from .syntax import Character, Float, Integer, String


class Token(NamedTuple):
    kind: str  # a group's name in _TOKEN, "index" for the 0 of `t.0`, or "end"
    text: str
    start: int
    end: int


_TOKEN = re.compile(r"""\s*(?:
    (?P<string>"(?:\\.|[^"\\])*") | (?P<character>b?'(?:\\.[^']*|[^'\\])')
  | (?P<number>0[xXbBo]\w+ | \d[\d_]*(?:\.(?![.A-Za-z_*?])\d*|\.(?=[fF]\b))?(?:[eE][-+]?\d+)?\w* | \.\d+(?:[eE][-+]?\d+)?[fF]?)
  | (?P<name>[$@]?[^\W\d]\w*|\$\d+)
  | (?P<symbol><=>|<<=|>>=|[-+*]%|->|\+\+|--|<<|>>|&&|\|\||::|\.\.|[-+*/%&|^<>=!]=|[-+*/%&|^<>=!~?:.,()\[\]{}])
)""", re.VERBOSE | re.DOTALL)
_MEMBER_NUMBER = re.compile(r"\.(\d+)")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|[0-7]{1,3}|u\{[0-9a-fA-F]{1,6}\}|u[0-9a-fA-F]{4}|.)", re.DOTALL)
_SIMPLE_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", "e": "\x1b"}
_INTEGER = re.compile(r"(0[xX][0-9a-fA-F_]+|0[bB][01_]+|0o[0-7_]+|\d[\d_]*)([uU]?[lL]{0,2}|[lL]{1,2}[uU]|[iu](?:\d+|size))")
_FLOAT = re.compile(r"([\d_]*(?:\.\d*)?(?:[eE][-+]?\d+)?)_?([fFlLqQ]?|f16|f32|f64|f128)")
_MOST_TOKENS = 2000


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    position, end = 0, len(text.rstrip())
    while position < end:
        follows_operand = tokens and (tokens[-1].kind in ("name", "index") or tokens[-1].text in (")", "]", "?", "*"))
        index = _MEMBER_NUMBER.match(text, position) if follows_operand else None
        if index and (tokens[-1].text not in ("?", "*") or tokens[-2:][0].text == "."):  # t.0.1 holds no fraction
            tokens += [Token("symbol", ".", position, position + 1), Token("index", index[1], *index.span(1))]
        elif match := _TOKEN.match(text, position):
            kind = match.lastgroup or ""
            tokens.append(Token(kind, match[kind], *match.span(kind)))
        else:
            stray = text[position:].lstrip()[0]
            raise ExpressionError("syntax error: " + (
                f"unclosed {stray}" if stray in "\"'" else f"unexpected {stray!r}"))
        position = tokens[-1].end
        if len(tokens) > _MOST_TOKENS:
            raise ExpressionError(f"the expression is longer than {_MOST_TOKENS} tokens")
    return tokens + [Token("end", "", end, end)]


def _unescape(body: str) -> str:
    """Bytes that are not UTF-8 become lone surrogates."""
    def replace(match: re.Match[str]) -> str:
        code = match[1]
        if code[0] == "u" and len(code) > 1:
            point = int(code[1:].strip("{}"), 16)
            if point > 0x10FFFF or 0xD800 <= point <= 0xDFFF:
                raise ExpressionError(f"syntax error: invalid character {match[0]}")
            return chr(point)
        if code[0] in "01234567" or (code[0] == "x" and len(code) > 1):
            byte = (int(code[1:], 16) if code[0] == "x" else int(code, 8)) & 0xFF
            return chr(byte if byte < 0x80 else 0xDC00 + byte)
        return _SIMPLE_ESCAPES.get(code, code)
    return _ESCAPE.sub(replace, body)


def number(text: str) -> Integer | Float:
    try:
        if match := _INTEGER.fullmatch(text):
            digits = match[1].replace("_", "")
            value = int(digits, 8) if re.fullmatch(r"0\d+", digits) else int(digits, 0)
            return Integer(text, value, match[2].lower(), digits[0] != "0")
        if match := _FLOAT.fullmatch(text):
            digits = match[1].replace("_", "")
            float(digits)  # raises if they are no number
            return Float(text, digits, match[2].lower())
    except ValueError:
        pass
    raise ExpressionError(f"syntax error: invalid number {text[:40]}")


def string(text: str) -> String:
    return String(text, _unescape(text[1:-1]).encode(errors="surrogateescape"))


def character(text: str) -> Character:
    content = _unescape(text.removeprefix("b")[1:-1])
    if len(content) != 1:
        raise ExpressionError(f"syntax error: {text[:40]} is not one character")
    return Character(text, ord(content))
