"""What one evaluation needs to run the program's code, and what it has to report."""
from __future__ import annotations

import contextlib
from collections.abc import Iterator

import lldb

from ..errors import ExpressionError
from ..values.datatypes import Type
from ..values.scopes import Scope
from ..values.values import Value
from ..workarounds import interrupted_allocations, remote_calls
from . import native


class WouldRun(ExpressionError):
    """An operand that is only looked at for its type needs a call."""

    def __init__(self, result: Type | None = None) -> None:
        super().__init__("its type cannot be told without running code")
        self.result = result


class Runner:
    def __init__(self, scope: Scope, timeout: float) -> None:
        self.scope, self.program, self._timeout = scope, scope.program, timeout
        self.wrote = False  # whether the program may have been changed
        self.notes: list[str] = []  # what the result means, where that is not what the language says
        self.doubt = ""  # a note that a condition, which has no way to show it, must fail with
        self.may_run = True
        self._blocks: list[int] = []

    def note(self, text: str, is_doubt: bool = False) -> None:
        if self.may_run and text not in self.notes:
            self.notes.append(text)
            self.doubt = text if is_doubt else self.doubt

    @contextlib.contextmanager
    def only_looking(self) -> Iterator[None]:
        could, self.may_run = self.may_run, False
        try:
            yield
        finally:
            self.may_run = could

    def will_write(self, result: Type | None = None) -> None:
        if not self.may_run:
            raise WouldRun(result)
        self.wrote = self.program.was_changed = True

    def run(self, text: str, is_cpp: bool = False) -> Value:
        """Have LLDB compile and run an expression that may have effects."""
        self.will_write()
        return native.run(self.scope, text, self._timeout, is_cpp)

    def compile(self, text: str) -> Value:
        return native.run(self.scope, text, self._timeout)

    def store(self, data: bytes) -> int:
        """Put bytes in the program's memory, outside its heap and its stacks. They stay until `release`."""
        interrupted_allocations.reserve(self.scope.frame.GetThread())
        remote_calls.reserve(self.program.process)
        error = lldb.SBError()
        address = self.program.process.AllocateMemory(len(data) or 1, lldb.ePermissionsReadable | lldb.ePermissionsWritable, error)
        if error.Fail():
            raise ExpressionError(f"this needs the program's own code, which cannot run here: {error.GetCString()}")
        self._blocks.append(address)
        if data:
            self.program.write(address, data)
        return address

    def temporary(self, datatype: Type, data: bytes = b"") -> Value:
        return Value(self.program, datatype, self.store(data.ljust(datatype.size, b"\0")))

    def is_temporary(self, value: Value) -> bool:
        return value.address is None or value.address in self._blocks

    def release(self) -> None:
        """Give back the temporaries, once nothing will read a result again."""
        while self._blocks:
            self.program.process.DeallocateMemory(self._blocks.pop())
