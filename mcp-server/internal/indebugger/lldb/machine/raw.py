"""Raw memory, registers and symbols. A read gives None where the program has nothing."""
from __future__ import annotations

import itertools
import struct

import lldb

LONGEST_TEXT = 2000
PAGE = 4096  # the smallest


def words(process: lldb.SBProcess, address: int | None, count: int) -> tuple[int, ...]:
    """As many of the 64-bit words as can be read."""
    data = read(process, address, count * 8)
    return struct.unpack_from(f"<{len(data) // 8}Q", data)


def word(process: lldb.SBProcess, address: int | None) -> int | None:
    return next(iter(words(process, address, 1)), None)


def read(process: lldb.SBProcess, address: int | None, size: int) -> bytes:
    if not address or not 0 < address < 1 << 63 or size <= 0:
        return b""
    data = process.ReadMemory(address, size, lldb.SBError())
    if data:
        return data
    # LLDB 19 gives nothing of a range whose end cannot be read.
    if (first := PAGE - address % PAGE) < size and (data := process.ReadMemory(address, first, lldb.SBError())):
        pages = (process.ReadMemory(at, min(PAGE, address + size - at), lldb.SBError()) for at in range(address + first, address + size, PAGE))
        return data + b"".join(filter(None, itertools.takewhile(bool, pages)))
    # A core file leaves out the constants, which the binary has.
    place = process.GetTarget().ResolveLoadAddress(address)
    section = place.GetSection()
    if not section.IsValid() or section.GetPermissions() & lldb.ePermissionsWritable:
        return b""
    stored = section.GetSectionData(place.GetOffset(), min(size, section.GetByteSize() - place.GetOffset()))
    return (stored.GetByteSize() and stored.ReadRawData(lldb.SBError(), 0, stored.GetByteSize())) or b""


def c_string(process: lldb.SBProcess, address: int | None, limit: int = LONGEST_TEXT) -> str | None:
    data = read(process, address, limit)
    return data.partition(b"\0")[0].decode(errors="replace") if data else None


def text(process: lldb.SBProcess, address: int | None, length: int) -> str | None:
    data = read(process, address, min(length, LONGEST_TEXT))
    return data.decode(errors="replace") if data else None


def register(frame: lldb.SBFrame, name: str) -> int | None:
    found, error = frame.FindRegister(name), lldb.SBError()
    found.SetPreferSyntheticValue(False)  # through Rust's formatters it reads as garbage
    value = found.GetValueAsUnsigned(error)
    return value if error.Success() else None


def register_bytes(frame: lldb.SBFrame, name: str) -> bytes:
    found = frame.FindRegister(name)
    found.SetPreferSyntheticValue(False)
    data = found.GetData()
    return (data.GetByteSize() and data.ReadRawData(lldb.SBError(), 0, data.GetByteSize())) or b""


def set_register_bytes(frame: lldb.SBFrame, name: str, content: bytes) -> bool:
    process, found, data = frame.GetThread().GetProcess(), frame.FindRegister(name), lldb.SBData()
    found.SetPreferSyntheticValue(False)  # or only a vector's formatter gets them
    data.SetData(lldb.SBError(), content, process.GetByteOrder(), process.GetAddressByteSize())
    return found.SetData(data, lldb.SBError())


def symbol_at(target: lldb.SBTarget, address: int | None) -> str:
    return (target.ResolveLoadAddress(address).GetSymbol().GetName() or "") if address else ""


def variable(target: lldb.SBTarget, symbol: str) -> int | None:
    """The word in a global variable, which needs no debug information."""
    for found in target.FindSymbols(symbol, lldb.eSymbolTypeData):
        value = word(target.GetProcess(), found.GetSymbol().GetStartAddress().GetLoadAddress(target))
        if value:
            return value
    return None
