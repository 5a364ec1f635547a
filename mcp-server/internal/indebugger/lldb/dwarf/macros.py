"""The macros of a unit, which GCC records under -g3 and Clang under -fdebug-macro."""
from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Callable, NamedTuple

from . import codes, forms
from .reader import Unit, Unsupported

_DEFINE, _UNDEFINE, _START_FILE, _END_FILE, _DEFINE_STRP, _UNDEFINE_STRP, _IMPORT = range(1, 8)
_DEFINE_STRX, _UNDEFINE_STRX = 11, 12
_DEFINITIONS = (_DEFINE, _DEFINE_STRP, _DEFINE_STRX)
_HAS_LINE_TABLE = 2
_LARGEST_SECTION = 1 << 30
_NAME = re.compile(r"[^ (]*")


class _Step(NamedTuple):
    operation: int
    line: int = 0
    text: str = ""  # of a definition
    file: int = 0  # an index in the line table


def are_recorded(unit: Unit) -> bool:
    return any(map(unit.root.has, (codes.AT_macros, codes.AT_GNU_macros, codes.AT_macro_info)))


class Macros:
    """Raises Unsupported for a table that cannot be read."""

    def __init__(self, unit: Unit) -> None:
        self._unit, root = unit, unit.root
        self._has_header = not root.has(codes.AT_macro_info)
        self._data = unit.info.read(".debug_macro" if self._has_header else ".debug_macinfo", 0, _LARGEST_SECTION)
        start = root.section_offset(codes.AT_macros) or root.section_offset(codes.AT_GNU_macros) or root.section_offset(codes.AT_macro_info)
        try:
            self._steps = list(self._read(start or 0))
        except (IndexError, ValueError):
            raise Unsupported from None

    def at(self, is_file: Callable[[int], bool], line: int) -> dict[str, str]:
        """Return each definition that is in force at a line, by the macro's name. It has what follows the name."""
        defined: dict[str, str] = {}
        within = [False]
        for step in self._steps:
            # A header's guard keeps a later inclusion empty, so the first is the one with the code.
            if within[-1] and (step.operation == _END_FILE or step.line >= line):
                break
            if step.operation == _START_FILE:
                within.append(is_file(step.file))
            elif step.operation == _END_FILE:
                within.pop()
            else:
                name = _NAME.findall(step.text)[0]
                if step.operation in _DEFINITIONS:
                    defined[name] = step.text[len(name):]
                else:
                    defined.pop(name, None)
        return defined

    def _read(self, position: int) -> Iterator[_Step]:
        data = self._data
        if self._has_header:
            if data[position + 2] & ~_HAS_LINE_TABLE:
                raise Unsupported
            position += 7 if data[position + 2] else 3
        while operation := data[position]:
            position += 1
            if operation == _END_FILE:
                yield _Step(operation)
            elif operation == _IMPORT:
                if self._unit.split_id is not None:  # GCC leaves the offset for a linker to fill in, which no .dwo file has seen
                    raise Unsupported
                yield from self._read(int.from_bytes(data[position:position + 4], "little"))
                position += 4
            else:
                line, position = forms.unsigned_leb(data, position)
                if operation == _START_FILE:
                    file, position = forms.unsigned_leb(data, position)
                    yield _Step(operation, line, file=file)
                else:
                    text, position = self._text(operation, position)
                    yield _Step(operation, line, text)

    def _text(self, operation: int, position: int) -> tuple[str, int]:
        data, info = self._data, self._unit.info
        if operation in (_DEFINE, _UNDEFINE):
            end = data.index(0, position)
            return data[position:end].decode(errors="replace"), end + 1
        if operation in (_DEFINE_STRP, _UNDEFINE_STRP):
            offset, position = data[position:position + 4], position + 4
        elif operation in (_DEFINE_STRX, _UNDEFINE_STRX):
            index, position = forms.unsigned_leb(data, position)
            offset = info.read(".debug_str_offsets", self._unit.string_offsets + 4 * index, 4)
        else:
            raise Unsupported
        return info.string(".debug_str", int.from_bytes(offset, "little")), position
