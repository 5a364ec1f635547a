"""Values in a block of bytes, for the tests that need memory but no debugger."""
from __future__ import annotations

from types import SimpleNamespace
from typing import Any
from unittest import mock

import support

memory, datatypes, values = (support.load("values." + name) for name in ("memory", "datatypes", "values"))
LANGUAGES = {language.name: language for language in support.load("values.registry").LANGUAGES}

BASE = 0x100000


class Image:
    """A 64-bit little-endian process in which only one block, at BASE, is mapped."""

    def __init__(self, size: int = 1 << 20) -> None:
        self.data, self._used, self.reads = bytearray(size), 0, 0
        process = mock.Mock(ReadMemory=self._read, WriteMemory=self._write, GetAddressByteSize=lambda: 8)
        process.GetTarget().ResolveLoadAddress().GetSection().IsValid.return_value = False
        with mock.patch.object(memory, "lldb"):
            process.GetTarget().GetTriple.return_value = "x86_64-unknown-linux-gnu"
            self.program = memory.Program(process)

    def _read(self, address: int, size: int, _error: object) -> bytes | None:
        self.reads += 1
        return bytes(self.data[address - BASE:address - BASE + size]) if 0 <= address - BASE < len(self.data) else None

    def _write(self, address: int, data: bytes, _error: object) -> int:
        self.data[address - BASE:address - BASE + len(data)] = data
        return len(data)

    def store(self, data: bytes) -> int:
        """Put bytes at the next free address that is aligned to a word, and return it."""
        address = BASE + self._used
        self._write(address, data, None)
        self._used += -(-len(data) // 8) * 8
        return address

    def value(self, datatype: Any, data: bytes) -> Any:
        return values.Value(self.program, datatype, self.store(data))

    def evaluate(self, text: str, language: str = "C", **variables: Any) -> Any:
        """Evaluate in a frame that has only these locals."""
        scope = SimpleNamespace(is_misread=False, program=self.program, language=LANGUAGES[language], local=variables.get, macros=lambda: None)
        evaluator = support.load("expressions.evaluator").Evaluator(scope, timeout=1)
        return evaluator.value(evaluator.parse(text))


def struct_of(name: str, size: int, **fields: tuple[Any, ...]) -> Any:
    """Each field is its type, its offset in bits and, for a bit field, its width."""
    datatype = datatypes.Type(datatypes.STRUCT, name, size)
    datatype.fields = [datatypes.Field(label, kind, offset, sum(width)) for label, (kind, offset, *width) in fields.items()]
    return datatype
