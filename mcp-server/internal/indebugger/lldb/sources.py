"""Whose code a frame runs, and in which language."""
from __future__ import annotations

import functools
import os
import re

import lldb

C, CPP, RUST, ZIG = "c", "c++", "rust", "zig"

# Keep in step with libraryPath in internal/debugger/frames.go.
_LIBRARY_PATH = re.compile(
    r"^/(usr/(include|lib|lib64|src/debug|local/include|local/lib)|rustc|rust/deps|Library/Developer)/"
    r"|/(lib/rustlib|\.cargo/registry|include/c\+\+|lib/zig|Xcode\.app|libsanitizer|compiler-rt)/|/lib/std/.*\.zig$")

# The pattern of what rustc adds to the end of a symbol.
RUST_HASH = r"::h[0-9a-f]{16}$"

_BY_EXTENSION = {"c": C, "rs": RUST, "zig": ZIG}


@functools.lru_cache(maxsize=4096)
def is_library_source(path: str) -> bool:
    """Distributions record their libraries' sources by relative paths."""
    return not (os.path.isabs(path) or os.path.isfile(path)) or bool(_LIBRARY_PATH.search(path.replace(os.sep, "/")))


def is_user_file(file: lldb.SBFileSpec) -> bool:
    return not is_library_source(file.fullpath or "")


def is_user_frame(frame: lldb.SBFrame) -> bool:
    entry = frame.GetLineEntry()
    return entry.IsValid() and is_user_file(entry.GetFileSpec())


def language_of(file: lldb.SBFileSpec) -> str:
    """The file's name decides, because Zig's debug information claims to be C."""
    return _BY_EXTENSION.get((file.GetFilename() or "").rpartition(".")[2], CPP)
