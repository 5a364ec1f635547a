"""Whether a source file still has the text that the running code was built from."""
from __future__ import annotations

import itertools
import os
import stat
import time
from typing import TYPE_CHECKING, NamedTuple, Optional

import lldb

from .. import commands
from ..dwarf import checksums, codes, lookup
from ..paths import os_path
from ..sources import is_library_source

if TYPE_CHECKING:
    from ..operations.contract import Staleness
    from ..values.memory import Program


class _Source:
    """One file, as one unit was built from it."""

    def __init__(self, binary: str, built: float, checksum: bytes | None) -> None:
        self._binary, self._built, self._checksum = binary, built, checksum
        self._original: int | None = None  # the hash of a text that was older than the binary
        self._version: tuple[int, int, int] | None = None
        self._verdict: Staleness | None = None

    def check(self, path: str) -> Staleness | None:
        try:
            status = os.stat(path)
            version = status.st_ctime_ns, status.st_mtime_ns, status.st_size  # on Windows, ctime is when it was created
            if stat.S_ISREG(status.st_mode) and self._version != version:
                with open(path, "rb") as file:
                    self._verdict = self._judge(file.read(), status.st_mtime)
                self._version = version
        except OSError:
            return None
        return self._verdict

    def _judge(self, text: bytes, modified: float) -> Staleness | None:
        if self._checksum:
            import hashlib  # noqa: PLC0415 - it loads OpenSSL, which few programs give a use for
            is_same = hashlib.md5(text, usedforsecurity=False).digest() == self._checksum
        elif self._original is not None:
            is_same = hash(text) == self._original
        elif modified > self._built:
            return {"binary": self._binary}
        else:
            self._original, is_same = hash(text), True
        return None if is_same else {"binary": self._binary, "certain": True}


class _Key(NamedTuple):
    path: str
    unit: str
    binary: str


class _Sources(dict[_Key, _Source]):
    """Those met so far."""


class _Checksums(dict[tuple[Optional[str], Optional[str]], list[tuple[str, bytes]]]):
    """By the paths of the binary and the unit."""


def staleness(program: Program, code: lldb.SBFrame | lldb.SBAddress) -> Staleness | None:
    """Return None unless the source of the code's line was edited. A library's is not checked, as its times mean nothing."""
    path = code.GetLineEntry().GetFileSpec().fullpath or ""
    if is_library_source(path):
        return None
    key = _Key(path, code.GetCompileUnit().GetFileSpec().fullpath or "", code.GetModule().GetFileSpec().fullpath or "")
    known = program.cache(_Sources)
    if key not in known:
        known[key] = _Source(key.binary, _time_of_build(program, code.GetModule()), _checksum(program, code, path))
    return known[key].check(os_path(path))


def _time_of_build(program: Program, module: lldb.SBModule) -> float:
    """The file may have been built again since it was loaded. LLDB remembers its time, but only to the second."""
    address = module.GetObjectFileHeaderAddress().GetLoadAddress(program.target)
    listed = commands.run(program.target.GetDebugger(), f"image list --mod-time --address {address:#x}").split()[-5:]
    try:
        on_disk = os.path.getmtime(os_path(module.GetFileSpec().fullpath or ""))
    except OSError:
        on_disk = float("inf")
    else:
        if listed == time.ctime(on_disk).split():
            return on_disk
    try:
        return min(on_disk, time.mktime(time.strptime(" ".join(listed))) + 1)
    except ValueError:
        return on_disk


def _checksum(program: Program, code: lldb.SBFrame | lldb.SBAddress, path: str) -> bytes | None:
    known, key = program.cache(_Checksums), (code.GetModule().GetFileSpec().fullpath, code.GetCompileUnit().GetFileSpec().fullpath)
    if key not in known:
        known[key] = _files_of_unit(program, code)
    # A source map changes how a path begins, so the longest common ending decides.
    shared = [(len(os.path.commonprefix([recorded.split("/")[::-1], path.split("/")[::-1]])), checksum) for recorded, checksum in known[key]]
    longest = max((length for length, _ in shared), default=0)
    best = {checksum for length, checksum in shared if length and length == longest}
    return best.pop() if len(best) == 1 else None


def _files_of_unit(program: Program, code: lldb.SBFrame | lldb.SBAddress) -> list[tuple[str, bytes]]:
    info, function = lookup.info_of(program, code.GetModule()), lookup.of_function(program, code.GetFunction())
    table = function.unit.root.section_offset(codes.AT_stmt_list) if function else None
    if table is not None:
        return list(checksums.files(info, table))
    unit = os.path.normpath(code.GetCompileUnit().GetFileSpec().fullpath or "")
    for table in checksums.tables(info):  # the unit is in a .dwo file, or has only lines
        files = checksums.files(info, table)
        for first in itertools.islice(files, 1):
            if first[0] == unit:
                return [first, *files]
    return []
