"""Text of the program as one printable line."""
from __future__ import annotations

import codecs

_ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\", "\0": "\\0"}


def decode(data: bytes, unit: int, byte_order: str, is_whole: bool = True) -> str:
    """Invalid bytes become lone surrogates. Unless `is_whole`, a character cut at the end is dropped."""
    if unit == 1 and is_whole:
        return data.decode(errors="surrogateescape")
    if unit == 1:
        return codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(data, is_whole)
    encoding = f"utf-{unit * 8}-{'le' if byte_order == 'little' else 'be'}"
    return codecs.getincrementaldecoder(encoding)("replace").decode(data, is_whole)


def escape(character: str, quote: str) -> str:
    if character == quote:
        return "\\" + quote
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isprintable():
        return character
    code = ord(character)
    if code < 0x80 or 0xDC80 <= code <= 0xDCFF:
        return f"\\x{code & 0xFF:02x}"
    return f"\\u{{{code:x}}}"


def quote(text: str, budget: int | None = None) -> tuple[str, bool]:
    """Return the literal, cut to about `budget` bytes, and whether it is whole."""
    if text.isascii() and text.isprintable() and '"' not in text and "\\" not in text:  # nothing to escape
        return f'"{text[:budget]}"', budget is None or len(text) <= budget
    pieces: list[str] = []
    used = 0
    for character in text:
        if budget is not None and used >= budget:
            break
        if character in "01234567" and pieces[-1:] == ["\\0"]:
            pieces[-1] = "\\x00"  # or the two would read as one octal escape
        pieces.append(escape(character, '"'))
        used += len(pieces[-1].encode())
    return '"' + "".join(pieces) + '"', len(pieces) == len(text)


def quote_character(code: int, size: int) -> str:
    if size == 1 and code >= 0x80:
        return f"'\\x{code:02x}'"
    if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        return f"'\\u{{{code:x}}}'"
    return "'" + escape(chr(code), "'") + "'"
