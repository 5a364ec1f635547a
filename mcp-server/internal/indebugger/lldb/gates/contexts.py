"""The registers of a thread, and those that each of its signal handlers will return to."""
from __future__ import annotations

import functools
from collections.abc import Iterator

import lldb

from .. import stacks
from ..machine import raw
from ..machine.gate_maker import GateMaker
from ..machine.registry import processor_of
from ..values.memory import program_of

_DEEPEST_HANDLER = 100  # frames


class Live:
    def __init__(self, thread: lldb.SBThread) -> None:
        self._thread = thread

    def __getitem__(self, name: str) -> int:
        return int.from_bytes(raw.register_bytes(self._thread.GetFrameAtIndex(0), name), "little")

    def __setitem__(self, name: str, value: int) -> None:
        frame = self._thread.GetFrameAtIndex(0)
        if name == "pc":  # this alone has LLDB unwind again
            is_set = frame.SetPC(value)
        else:
            register = frame.FindRegister(name)
            register.SetPreferSyntheticValue(False)
            size = register.GetByteSize()
            text = hex(value) if size <= 8 else "{" + " ".join(map(hex, value.to_bytes(size, "little"))) + "}"
            is_set = register.SetValueFromCString(text, lldb.SBError())
        if not is_set:
            raise OSError(f"cannot set {name}")


class Interrupted:
    def __init__(self, process: lldb.SBProcess, maker: GateMaker, stack: int) -> None:
        self._program = program_of(process)
        self._place = functools.partial(maker.saved_by_signal, stack, read=self._program.read)

    def __getitem__(self, name: str) -> int:
        return int.from_bytes(self._program.read(*self._place(name)), "little")

    def __setitem__(self, name: str, value: int) -> None:
        address, size = self._place(name)
        self._program.write(address, value.to_bytes(size, "little"))


class _Returns(dict[int, bool]):
    """By an address of code: whether it is within what a handler returns to."""


def interrupted_in(thread: lldb.SBThread, maker: GateMaker) -> Iterator[Interrupted]:
    process = thread.GetProcess()
    code, returns = processor_of(process.GetTarget()).signal_return, program_of(process).cache(_Returns)
    for frame in stacks.frames(thread, _DEEPEST_HANDLER):
        pc = frame.GetPC()
        if pc not in returns:
            returns[pc] = code in raw.read(process, pc - len(code) + 1, 2 * len(code) - 1)
        if returns[pc]:
            yield Interrupted(process, maker, frame.GetSP())
