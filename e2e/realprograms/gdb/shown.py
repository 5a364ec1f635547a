"""Parses the text that we show for a value."""
from __future__ import annotations

import re
from dataclasses import dataclass, field

_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"(…?)')
_CHARACTER = re.compile(r"'((?:[^'\\]|\\.)+)'")
_ESCAPE = re.compile(r"\\(?:x(..)|u\{(\w+)\}|(.))")
_NAME = re.compile(r'((?:[\w$#.…]|::|@"[^"]*"|<[^=]*>)+) = ')
_CLOSING = {"{": "}", "[": "]", "(": ")", "<": ">"}


@dataclass
class Shown:
    """kind is word, character, string, pointer, problem, or the bracket that opens a list of parts."""

    kind: str
    text: str = ""  # for a list, its label
    parts: list[tuple[str | Shown | None, Shown]] = field(default_factory=list)  # each with its name or its key
    is_cut: bool = False
    length: int | None = None
    is_open: bool = False  # the length is only a least one
    repeats: int = 1
    counts: tuple[int, int] | None = None  # of strong and weak references

    def scalars(self) -> int:
        return (self.kind not in _CLOSING) + sum(part.scalars() for _, part in self.parts)


def parse(text: str) -> Shown:
    """Raises ValueError."""
    parser = _Parser(text)
    shown = parser.value()
    if parser.at != len(text):
        raise ValueError(f"unexpected {text[parser.at:][:30]!r}")
    return shown


def _unescaped(text: str) -> str:
    """A byte that is no character becomes a lone surrogate."""
    def one(escape: re.Match[str]) -> str:
        if escape[1]:
            return bytes.fromhex(escape[1]).decode(errors="surrogateescape")
        return chr(min(int(escape[2], 16), 0x10FFFF)) if escape[2] else {"n": "\n", "t": "\t", "r": "\r", "0": "\0"}.get(escape[3], escape[3])

    return _ESCAPE.sub(one, text)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def take(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        found = re.compile(pattern).match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def sees(self, pattern: str) -> bool:
        return bool(re.compile(pattern).match(self.text, self.at))

    def value(self) -> Shown:
        self.take("<layout not recognised> ")
        self._skip_type()
        length = self.take(r"len (\d+)(\+?) ")
        shown = self._bare()
        if length:
            shown.length, shown.is_open = int(length[1]), bool(length[2])
        if counts := self.take(r" <strong=(\d+)(?:, weak=(\d+))?>"):
            shown.counts = int(counts[1]), int(counts[2] or 0)
        return shown

    def _skip_type(self) -> None:
        """Pass over the real type in `(int) 5`."""
        start = self.at
        if self.sees(r"\("):
            self._skip_brackets()
            if not self.take(r" (?!<repeats|<strong)"):
                self.at = start

    def _bare(self) -> Shown:
        if found := self.take(_STRING):
            return Shown("string", _unescaped(found[1]), is_cut=bool(found[2]))
        if found := self.take(_CHARACTER):
            return Shown("character", _unescaped(found[1]))
        if found := self.take(r"0x[0-9a-f]+"):
            has_pointee = self.take(r" -> | (?=[{\[(<])(?!<repeats|<strong)")
            return Shown("pointer", found[0], [(None, self.value())] if has_pointee else [])
        if found := self.take(r"(-?\d+) \((?:0x[0-9a-f_]+|not a valid \w+)\)"):
            return Shown("word", found[1])
        start = self.at
        if self.take(r"lambda at [^\s:]+:\d+"):
            return self._parts(Shown("{")) if self.take(r" \{") else Shown("{")
        if self.sees("<"):
            self._skip_brackets()
            if not self.sees("::"):
                return Shown("problem", self.text[start:self.at])
        label = self._word(start)
        opening = self.take(r" ?\{|\(" if label else r"[{\[(]")
        if opening:
            return self._parts(Shown(opening[0][-1], label))
        if not label:
            raise ValueError(f"no value at {self.text[start:][:30]!r}")
        self.take(r" \(virtual\)")
        return Shown("word", label)

    def _word(self, start: int) -> str:
        while True:
            if self.take(r"operator(?:\(\)|\[\]|[^\w\s,]+)|\{\w+#\d+\}|@\"[^\"]*\"|::|[^\s,:<(){}\[\]]| (?=[\w|*&+-])"):
                continue
            if self.at == start or not (self.sees("<") or self.sees(r"\{lambda|\([^()]*\)(?:::|\.\w)")):
                return self.text[start:self.at]
            self._skip_brackets()

    def _skip_brackets(self) -> None:
        opening, depth = self.text[self.at], 0
        while found := self.take(r"\"(?:[^\"\\]|\\.)*\"|'(?:[^'\\]|\\.)'|->|."):
            depth += (found[0] == opening) - (found[0] == _CLOSING[opening])
            if not depth:
                return
        raise ValueError(f"{opening} is not closed")

    def _parts(self, shown: Shown) -> Shown:
        while not self.take(r",?" + re.escape(_CLOSING[shown.kind])):
            if (shown.parts or shown.is_cut) and not self.take(", "):
                raise ValueError(f"no comma at {self.text[self.at:][:30]!r}")
            if self.take("…(?! = )"):
                shown.is_cut = True
                continue
            name = self.take(_NAME) if shown.kind == "{" else None
            key, part = name[1] if name else None, self.value()
            if self.take(": "):
                key, part = part, self.value()
            if repeats := self.take(r" <repeats (\d+)\+?>"):
                part.repeats = int(repeats[1])
            shown.parts.append((key, part))
        return shown
