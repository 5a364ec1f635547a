"""Has the program make a Linux system call, from within a breakpoint's callback."""
from __future__ import annotations

import os

import lldb

from . import raw, signals, stub
from .registry import processor_of

_LAST_ERRNO = 4095
_ONLY_THERE = 0x100000  # MAP_FIXED_NOREPLACE


def call(frame: lldb.SBFrame, name: str, *arguments: int | bytes, site: int = 0) -> int:
    """Bytes are passed by their address. No other thread may run this code, and the program is left as it was. A failure raises OSError, or stub.Starved.

    `site` is memory that is kept for the instruction, where code cannot be written over.
    """
    thread = frame.GetThread()
    process = thread.GetProcess()
    processor = processor_of(process.GetTarget())
    abi = processor.system_calls
    if abi is None:
        raise OSError("system calls cannot be made on this processor")
    code = site or frame.GetPC() + processor.longest_instruction  # clear of the breakpoint
    if site and raw.read(process, site, len(abi.code)) != abi.code:
        _write(process, {site: abi.code}, {}, {})
    memory, free, values = {} if site else {code: abi.code}, frame.GetSP() - processor.red_zone, [abi.numbers[name]]
    for argument in arguments:
        if isinstance(argument, bytes):
            free -= len(argument)
            memory[free] = argument
        values.append(free if isinstance(argument, bytes) else argument % (1 << 64))
    registers = {register: frame.FindRegister(register) for register in (*abi.inputs, *abi.changed, "pc")}
    old_values = {register: raw.register(frame, register) or 0 for register in registers}
    old_memory = {address: raw.read(process, address, len(data)) for address, data in memory.items()}
    # lldb-server hides its breakpoints from a read, but lets a write destroy them.
    places = range(code, code + len(abi.code), processor.trap_size) if not site and signals.is_local(process) else ()
    traps = [address for address in places if stub.take_trap(thread, address)]
    try:
        _write(process, memory, registers, {**dict(zip(abi.inputs, values)), "pc": code})
        # LLDB cannot step within a callback, and an expression would start its compiler. So its server is asked directly.
        stub.step(thread)
        answer = stub.send(thread, f"p{abi.result:x};thread:{thread.GetThreadID():x};")
    finally:
        _write(process, old_memory, registers, old_values)
        for trap in traps:
            stub.put_trap(thread, trap)
    result = int.from_bytes(bytes.fromhex(answer), "little", signed=True)
    if -_LAST_ERRNO <= result < 0:
        raise OSError(-result, os.strerror(-result))
    return result


def map_at(frame: lldb.SBFrame, start: int, size: int, protection: int, flags: int, descriptor: int = -1) -> bool:
    """Return whether that place was free."""
    try:
        return start > 0 and call(frame, "mmap", start, size, protection, flags | _ONLY_THERE, descriptor, 0) == start
    except OSError:
        return False


def _write(process: lldb.SBProcess, memory: dict[int, bytes], registers: dict[str, lldb.SBValue], values: dict[str, int]) -> None:
    for address, data in memory.items():
        if process.WriteMemory(address, data, lldb.SBError()) != len(data):
            raise OSError(f"cannot write to {address:#x}")
    for name, value in values.items():
        if not registers[name].SetValueFromCString(hex(value), lldb.SBError()):
            raise OSError(f"cannot set {name}")
