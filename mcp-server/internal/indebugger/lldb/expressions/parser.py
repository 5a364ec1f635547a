"""Parses the one expression syntax: C's, with the spellings of Rust and Zig that do not clash with it."""
from __future__ import annotations

import functools
import re

from ..errors import ExpressionError
from ..values.language import C_PRECEDENCE, Precedence
from . import syntax, tokens
from .syntax import Node
from .tokens import Token

_WORD_OPERATORS = {"and": "&&", "or": "||"}
_ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=")
_NAMED_CASTS = ("static_cast", "reinterpret_cast", "const_cast", "dynamic_cast")
_TYPE_OF = ("typeof", "__typeof__", "__typeof", "decltype")
_TYPE_WORDS = frozenset("void bool _Bool char short int long float double signed unsigned "
                        "struct union enum class const volatile".split())
_DEEPEST = 64  # LLDB's threads have small stacks


@functools.lru_cache(maxsize=2048)
def parse(text: str, precedence: Precedence = C_PRECEDENCE) -> Node:
    return _Parser(text, precedence).whole()


class _Parser:
    def __init__(self, text: str, precedence: Precedence) -> None:
        self._text, self._tokens = text, tokens.tokenize(text)
        self._precedence = {operator: level for level, operators in enumerate(precedence, 1) for operator in operators.split()}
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
        """Return the text from a token through the last that was taken."""
        return self._text[self._tokens[first].start:self._tokens[self._index - 1].end]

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
            otherwise = self._expression()
            node = syntax.Conditional(self._source(first), node, then, otherwise)
        elif operator := self._accept(*_ASSIGNMENTS):
            value = self._expression()
            node = syntax.Assignment(self._source(first), operator[:-1], node, value)
        self._depth -= 1
        return node

    def _binary(self, lowest: int) -> Node:
        first = self._index
        if self._next.text == "not" and self._starts_operand(self._index + 1, also="-*&"):
            self._take()  # binds loosely, so that `not a == b` means what it says
            self._deeper()
            operand = self._binary(max(lowest, self._precedence["&&"] + 1))
            self._depth -= 1
            left: Node = syntax.Unary(self._source(first), "not", operand)
        else:
            left = self._unary()
        while self._precedence.get(operator := _WORD_OPERATORS.get(self._next.text, self._next.text), 0) >= lowest:
            self._take()
            if operator == "as":
                name = self._type_after_as()
                left = syntax.Cast(self._source(first), name, left)
            else:
                right = self._binary(self._precedence[operator] + 1)
                kind = syntax.ShortCircuit if operator in ("&&", "||", "orelse") else syntax.Binary
                left = kind(self._source(first), operator, left, right)
        return left

    def _unary(self) -> Node:
        self._deeper()
        first = self._index
        node: Node
        if operator := self._accept("-", "+", "!", "~", "*", "&"):
            if operator == "&" and self._next.text == "mut" and self._tokens[self._index + 1].kind == "name":
                self._take()
            operand = self._unary()
            node = syntax.Unary(self._source(first), operator, operand)
        elif operator := self._accept("++", "--"):
            operand = self._unary()
            node = syntax.Increment(self._source(first), operator[0], operand, is_postfix=False)
        elif self._accept("sizeof", "@sizeOf"):
            measured = self._parenthesised_type(needs_operand=False) or self._unary()
            node = syntax.Sizeof(self._source(first), measured)
        elif name := self._parenthesised_type(needs_operand=True):
            operand = self._unary()
            node = syntax.Cast(self._source(first), name, operand)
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
        is_certain = False  # a word such as `int` was seen
        is_closed = False  # a `*`, `&` or `>` was seen, after which no name may follow
        while (token := self._tokens[index]).text != ")" or brackets:
            text, previous = token.text, self._tokens[index - 1]
            if token.kind == "end":
                return ""
            if previous.text in _TYPE_OF and text == "(":
                brackets, is_certain = brackets + 1, True
            elif text == "<" and previous.kind == "name" and not brackets:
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
        if name in ("class", "struct", "union", "enum"):  # in another language, a variable
            return ""
        if angles or not (is_certain or name.endswith(("*", "&", ">"))):
            looks_like_type = re.search(r"_t$|^[iuf](8|16|32|64|128|size)$", name)
            is_cast = self._starts_operand(index + 1, also="-+*&" if looks_like_type else "")
            if angles or not (needs_operand and is_cast):
                return ""
        self._index = index + 1
        return name

    def _type_after_as(self) -> str:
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
            if path.endswith("operator") and path.rpartition("::")[2] == "operator":
                path += self._operator_name()
            if self._next.text == "::" and self._tokens[self._index + 1].text == "<":  # Rust's `f::<T>`
                self._take()
            path += self._template_arguments()
            if not self._accept("::"):
                return path
            path += "::"

    def _operator_name(self) -> str:
        """Take the rest of a name such as `operator==`, if a call follows. If not, `operator` is a variable in C."""
        texts = [token.text for token in self._tokens[self._index:self._index + 3]]
        count = 2 if texts in (["(", ")", "("], ["[", "]", "("]) else int(self._next.kind == "symbol" and texts[1:2] == ["("])
        self._index += count
        return "".join(texts[:count])

    def _template_arguments(self) -> str:
        """Take `<…>`, unless it may be two comparisons. Templates are not known here, so its shape must tell."""
        first = index = self._index
        if self._next.text != "<":
            return ""
        depth, is_attached = 0, self._tokens[first - 1].end == self._next.start
        while depth or index == first:
            token = self._tokens[index]
            depth += {"<": 1, ">": -1, ">>": -2}.get(token.text, 0)
            is_part = token.kind in ("name", "number", "character") or token.text in ("<", ">", ">>", "::", "*", "&", "-", ",")
            if depth < 0 or not is_part or token.text in _WORD_OPERATORS or (token.text == "," and not is_attached):
                return ""
            index += 1
        after = self._tokens[index].text
        if after != "::" and not (is_attached and (after in ("(", "{") or not self._starts_operand(index, also="-+*&."))):
            return ""
        self._index = index
        return self._source(first)

    def _postfix(self) -> Node:
        first, node = self._index, self._primary()
        while operator := self._accept(".", "->", "[", "(", "++", "--"):
            if operator == "[":
                node = self._subscript(first, node)
            elif operator == "(" and node.source in ("layout", "$layout") and (name := self._type_argument()):
                node = syntax.Layout(self._source(first), name)
            elif operator == "(":
                arguments = self._list(")")
                node = syntax.Call(self._source(first), node, arguments)
            elif operator in ("++", "--"):
                node = syntax.Increment(self._source(first), operator[0], node, is_postfix=True)
            elif operator == "." and (suffix := self._accept("*", "?")):
                node = syntax.Unary(self._source(first), suffix, node)
            elif self._next.kind in ("name", "index"):
                name = self._path() if self._next.kind == "name" else self._take().text
                node = syntax.Member(self._source(first), node, name, operator)
            else:
                raise self._unexpected("a member's name")
        return node

    def _list(self, end: str) -> tuple[Node, ...]:
        items: list[Node] = []
        while not self._accept(end):
            items.append(self._expression())
            if not self._accept(",") and self._next.text != end:
                raise self._unexpected(repr(end))
        return tuple(items)

    def _type_argument(self) -> str:
        """Take `TYPE)` after a parenthesis, if that is what comes next."""
        self._index -= 1
        name = self._parenthesised_type(needs_operand=False)
        self._index += not name
        return name

    def _subscript(self, first: int, base: Node) -> Node:
        low = None if self._next.text == ".." else self._expression()
        if not self._accept("..") and low is not None:
            self._expect("]")
            return syntax.Index(self._source(first), base, low)
        high = None if self._next.text == "]" else self._expression()
        self._expect("]")
        return syntax.Slice(self._source(first), base, low, high)

    def _primary(self) -> Node:
        first, token = self._index, self._next
        if self._accept("("):
            items = self._list(")")
            if len(items) != 1 or self._tokens[self._index - 2].text == ",":
                return syntax.Tuple(self._source(first), items, has_braces=False)
            items[0].source = self._source(first)
            return items[0]
        if token.text == "{" or (token.text == "." and self._tokens[first + 1].text == "{"):
            self._accept(".")
            self._take()
            items = self._list("}")
            return syntax.Tuple(self._source(first), items, has_braces=True)
        if token.text in ("offsetof", "__builtin_offsetof") and self._tokens[first + 1].text == "(":
            self._index += 2
            while self._next.text != ",":
                self._take()
            name = self._source(first + 2)
            self._take()
            member = self._expression()
            self._expect(")")
            return syntax.Offsetof(self._source(first), name, member)
        if self._accept(*_NAMED_CASTS):
            self._expect("<")
            start = self._index
            while self._tokens[self._index].text != "(" or self._tokens[self._index - 1].text not in (">", ">>"):
                self._take()
            name = self._source(start)[:-1].strip()
            operand = self._primary()
            return syntax.Cast(self._source(first), name, operand, token.text)
        if token.kind == "name" or token.text == "::":
            path = self._path()
            if self._next.text == "{":
                operand = self._primary()
                return syntax.Cast(self._source(first), path, operand)
            return syntax.Name(self._source(first), path)
        if token.text == "." and self._tokens[first + 1].kind == "name":
            self._take()
            name = self._take().text
            return syntax.Tag(self._source(first), name)
        if token.kind == "number":
            return tokens.number(self._take().text)
        if token.kind == "string":
            data = b""
            while self._next.kind == "string":
                data += tokens.string(self._take().text).data
            return syntax.String(self._source(first), data)
        if token.kind == "character":
            return tokens.character(self._take().text)
        raise self._unexpected("a value")
