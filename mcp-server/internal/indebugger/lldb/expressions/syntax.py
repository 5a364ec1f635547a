"""Parses the one expression syntax: C's, with the spellings of Rust and Zig that do not clash with it."""
from __future__ import annotations

import functools
import re
from typing import Any, NamedTuple

from ..errors import ExpressionError


class Node(NamedTuple):
    kind: str
    parts: tuple[Any, ...]
    source: str


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


_TOKEN = re.compile(r"""\s*(?:
    (?P<string>"(?:\\.|[^"\\])*") | (?P<character>b?'(?:\\.[^']*|[^'\\])')
  | (?P<number>0[xXbBo]\w+ | \d[\d_]*(?:\.(?![.A-Za-z_*?])\d*|\.(?=[fF]\b))?(?:[eE][-+]?\d+)?\w* | \.\d+(?:[eE][-+]?\d+)?[fF]?)
  | (?P<name>[$@]?[^\W\d]\w*|\$\d+)
  | (?P<symbol><<=|>>=|->|\+\+|--|<<|>>|&&|\|\||::|\.\.|[-+*/%&|^<>=!]=|[-+*/%&|^<>=!~?:.,()\[\]{}])
)""", re.VERBOSE | re.DOTALL)
_MEMBER_NUMBER = re.compile(r"\.(\d+)")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|[0-7]{1,3}|u\{[0-9a-fA-F]{1,6}\}|u[0-9a-fA-F]{4}|.)", re.DOTALL)
_SIMPLE_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", "e": "\x1b"}
_INTEGER = re.compile(r"(0[xX][0-9a-fA-F_]+|0[bB][01_]+|0o[0-7_]+|\d[\d_]*)([uU]?[lL]{0,2}|[lL]{1,2}[uU]|[iu](?:\d+|size))")
_FLOAT = re.compile(r"([\d_]*(?:\.\d*)?(?:[eE][-+]?\d+)?)_?([fFlL]?|f32|f64)")

# The binary operators, loosest first. Only in C is `a & b == c` read as `a & (b == c)`.
C_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "orelse", "<< >>", "+ -", "* / %", "as")
RUST_LEVELS = ("||", "&&", "== !=", "< > <= >=", "|", "^", "&", "orelse", "<< >>", "+ -", "* / %", "as")
ZIG_LEVELS = ("||", "&&", "== !=", "< > <= >=", "| ^ & orelse", "<< >>", "+ -", "* / %", "as")

_WORD_OPERATORS = {"and": "&&", "or": "||"}
_ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=")
_NAMED_CASTS = ("static_cast", "reinterpret_cast", "const_cast")
_TYPE_WORDS = frozenset("void bool _Bool char short int long float double signed unsigned "
                        "struct union enum class const volatile".split())
_DEEPEST = 64  # LLDB's threads have small stacks
_MOST_TOKENS = 2000


@functools.lru_cache(maxsize=2048)
def parse(text: str, levels: tuple[str, ...] = C_LEVELS) -> Node:
    return _Parser(text, levels).whole()


def has_effects(part: object) -> bool:
    """Tell whether evaluating a node may change the program."""
    if isinstance(part, Node):
        return part.kind in ("call", "assign", "increment") or has_effects(part.parts)
    return isinstance(part, tuple) and any(map(has_effects, part))


def _tokenize(text: str) -> list[Token]:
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
            character = text[position:].lstrip()[0]
            raise ExpressionError("syntax error: " + (
                f"unclosed {character}" if character in "\"'" else f"unexpected {character!r}"))
        position = tokens[-1].end
        if len(tokens) > _MOST_TOKENS:
            raise ExpressionError(f"the expression is longer than {_MOST_TOKENS} tokens")
    return tokens + [Token("end", "", end, end)]


def _unescape(body: str) -> str:
    """Bytes that are not UTF-8 become lone surrogates."""
    def replace(match: re.Match) -> str:
        code = match[1]
        if code[0] == "u" and len(code) > 1:
            number = int(code[1:].strip("{}"), 16)
            if number > 0x10FFFF or 0xD800 <= number <= 0xDFFF:
                raise ExpressionError(f"syntax error: invalid character {match[0]}")
            return chr(number)
        if code[0] in "01234567" or (code[0] == "x" and len(code) > 1):
            byte = (int(code[1:], 16) if code[0] == "x" else int(code, 8)) & 0xFF
            return chr(byte if byte < 0x80 else 0xDC00 + byte)
        return _SIMPLE_ESCAPES.get(code, code)
    return _ESCAPE.sub(replace, body)


def _number(text: str) -> tuple[str, tuple]:
    try:
        if match := _INTEGER.fullmatch(text):
            digits = match[1].replace("_", "")
            number = int(digits, 8) if re.fullmatch(r"0\d+", digits) else int(digits, 0)
            return "integer", (number, match[2].lower(), digits[0] != "0")
        if match := _FLOAT.fullmatch(text):
            return "float", (float(match[1].replace("_", "")), match[2] in ("f", "F", "f32"))
    except ValueError:
        pass
    raise ExpressionError(f"syntax error: invalid number {text[:40]}")


class _Parser:
    def __init__(self, text: str, levels: tuple[str, ...]) -> None:
        self._text, self._tokens = text, _tokenize(text)
        self._precedence = {operator: level for level, operators in enumerate(levels, 1) for operator in operators.split()}
        self._index = self._depth = 0

    @property
    def _next(self) -> Token:
        return self._tokens[self._index]

    def _take(self) -> Token:
        token = self._next
        if token.kind == "end":
            raise self._unexpected("more")
        self._index += 1
        return token

    def _accept(self, *texts: str) -> str:
        return self._take().text if self._next.text in texts else ""

    def _expect(self, text: str) -> None:
        if not self._accept(text):
            raise self._unexpected(repr(text))

    def _unexpected(self, wanted: str) -> ExpressionError:
        found = "at the end" if self._next.kind == "end" else f"before {self._next.text[:40]!r}"
        return ExpressionError(f"syntax error: expected {wanted} {found}")

    def _source(self, first: int) -> str:
        return self._text[self._tokens[first].start:self._tokens[self._index - 1].end]

    def _node(self, first: int, kind: str, *parts: Any) -> Node:
        return Node(kind, parts, self._source(first))

    def _deeper(self) -> None:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise ExpressionError("the expression is nested too deeply")

    def whole(self) -> Node:
        node = self._expression()
        if self._next.kind != "end":
            raise self._unexpected("an operator")
        return node

    def _expression(self) -> Node:
        self._deeper()
        first, node = self._index, self._binary(1)
        if self._accept("?"):
            then = self._expression()
            self._expect(":")
            node = self._node(first, "conditional", node, then, self._expression())
        elif operator := self._accept(*_ASSIGNMENTS):
            node = self._node(first, "assign", operator[:-1], node, self._expression())
        self._depth -= 1
        return node

    def _binary(self, lowest: int) -> Node:
        first = self._index
        if self._next.text == "not" and self._starts_operand(self._index + 1, also="-*&"):
            self._take()  # binds loosely, so that `not a == b` means what it says
            self._deeper()
            operand = self._binary(max(lowest, self._precedence["&&"] + 1))
            self._depth -= 1
            left = self._node(first, "unary", "not", operand)
        else:
            left = self._unary()
        while self._precedence.get(operator := _WORD_OPERATORS.get(self._next.text, self._next.text), 0) >= lowest:
            self._take()
            if operator == "as":
                left = self._node(first, "cast", self._rust_type(), left)
            else:
                right = self._binary(self._precedence[operator] + 1)
                kind = "logical" if operator in ("&&", "||") else "orelse" if operator == "orelse" else "binary"
                left = self._node(first, kind, operator, left, right)
        return left

    def _unary(self) -> Node:
        self._deeper()
        first = self._index
        if operator := self._accept("-", "+", "!", "~", "*", "&"):
            node = self._node(first, "unary", operator, self._unary())
        elif operator := self._accept("++", "--"):
            node = self._node(first, "increment", operator[0], self._unary(), False)
        elif self._accept("sizeof", "@sizeOf"):
            name = self._parenthesised_type(needs_operand=False)
            node = self._node(first, "sizeof", name, None if name else self._unary())
        elif name := self._parenthesised_type(needs_operand=True):
            node = self._node(first, "cast", name, self._unary())
        else:
            node = self._postfix()
        self._depth -= 1
        return node

    def _starts_operand(self, index: int, also: str = "") -> bool:
        token = self._tokens[index]
        if token.kind == "symbol":
            return token.text in ("(", "!", "~", *also)
        return token.kind != "end" and token.text not in ("as", "and", "or", "orelse")

    def _parenthesised_type(self, needs_operand: bool) -> str:
        """Take `(TYPE)` if that is what comes next. Types are not known here, so its shape must tell."""
        if self._next.text != "(" or self._tokens[self._index + 1].kind != "name":
            return ""
        start = index = self._index + 1
        angles = brackets = 0
        is_certain = is_closed = False
        while (token := self._tokens[index]).text != ")" or brackets:
            text, previous = token.text, self._tokens[index - 1]
            if token.kind == "end":
                return ""
            if text == "<" and previous.kind == "name":
                angles += 1
            elif text in (">", ">>") and angles >= len(text):
                angles -= len(text)
                is_closed = True
            elif angles:
                if text in ("&&", "||", "(", ")"):
                    return ""
            elif text in ("(", "[") and (is_certain or is_closed):  # int (*)[3]
                brackets += 1
            elif brackets:
                brackets -= text in (")", "]")
            elif text in ("*", "&"):
                is_closed = True
            elif text in _TYPE_WORDS:
                is_certain = True
            elif text != "::" and (token.kind != "name" or (is_closed and previous.text != "::")
                                   or (previous.kind == "name" and previous.text not in _TYPE_WORDS)):
                return ""
            index += 1
        name = self._text[self._tokens[start].start:self._tokens[index - 1].end]
        if angles or not (is_certain or is_closed):
            looks_like_type = re.search(r"_t$|^[iuf](8|16|32|64|128|size)$", name)
            is_cast = self._starts_operand(index + 1, also="-+*&" if looks_like_type else "")
            if angles or not (needs_operand and is_cast):
                return ""
        self._index = index + 1
        return name

    def _rust_type(self) -> str:
        """Take the type after `as`, and spell it as C does."""
        stars = ""
        while self._accept("*", "&"):
            self._accept("const", "mut")
            stars += "*"
        if self._accept("("):
            self._expect(")")
            return "void" + stars
        return self._path() + stars

    def _path(self) -> str:
        path = self._accept("::")
        while True:
            if self._next.kind != "name":
                raise self._unexpected("a name")
            path += self._take().text
            if not self._accept("::"):
                return path
            path += "::"

    def _postfix(self) -> Node:
        first, node = self._index, self._primary()
        while operator := self._accept(".", "->", "[", "(", "++", "--"):
            if operator == "[":
                node = self._subscript(first, node)
            elif operator == "(":
                arguments = []
                while not self._accept(")"):
                    if arguments and not self._accept(","):
                        raise self._unexpected("')'")
                    arguments.append(self._expression())
                node = self._node(first, "call", node, tuple(arguments))
            elif operator in ("++", "--"):
                node = self._node(first, "increment", operator[0], node, True)
            elif operator == "." and (suffix := self._accept("*", "?")):
                node = self._node(first, "unary", suffix, node)
            elif self._next.kind in ("name", "index"):
                node = self._node(first, "member", node, self._take().text, operator)
            else:
                raise self._unexpected("a member's name")
        return node

    def _subscript(self, first: int, base: Node) -> Node:
        low = None if self._next.text == ".." else self._expression()
        if not self._accept(".."):
            self._expect("]")
            return self._node(first, "index", base, low)
        high = None if self._next.text == "]" else self._expression()
        self._expect("]")
        return self._node(first, "slice", base, low, high)

    def _primary(self) -> Node:
        first, token = self._index, self._next
        if self._accept("("):
            inner = self._expression()
            self._expect(")")
            return inner._replace(source=self._source(first))
        if self._accept(*_NAMED_CASTS):
            self._expect("<")
            start = self._index
            while self._tokens[self._index].text != "(" or self._tokens[self._index - 1].text not in (">", ">>"):
                self._take()
            name = self._source(start)[:-1].strip()
            return self._node(first, "cast", name, self._primary())
        if token.kind == "name" or token.text == "::":
            return self._node(first, "name", self._path())
        if token.text == "." and self._tokens[first + 1].kind == "name":
            self._take()
            return self._node(first, "tag", self._take().text)
        if token.kind == "number":
            kind, parts = _number(self._take().text)
            return self._node(first, kind, *parts)
        if token.kind == "string":
            return self._node(first, "string", _unescape(self._take().text[1:-1]).encode(errors="surrogateescape"))
        if token.kind == "character":
            character = _unescape(self._take().text.removeprefix("b")[1:-1])
            if len(character) != 1:
                raise ExpressionError(f"syntax error: {token.text[:40]} is not one character")
            return self._node(first, "character", ord(character))
        raise self._unexpected("a value")
