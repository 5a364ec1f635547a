"""Whether code is the user's or a library's."""
from __future__ import annotations

import functools
import os
import re

import lldb

from .paths import os_path

# Keep in step with libraryPath in internal/inspect/frames.go.
_LIBRARY_PATH = re.compile(
    r"^/(usr/(include|lib|lib64|src/debug|local/include|local/lib)|rustc|rust/deps|Library/Developer)/"
    r"|/(lib/rustlib|\.cargo/registry|include/c\+\+|lib/zig|Xcode\.app|libsanitizer|compiler-rt)/|/lib/std/.*\.zig$")

# The pattern of what rustc adds to the end of a symbol.
RUST_HASH = r"::h[0-9a-f]{16}$"


@functools.lru_cache(maxsize=4096)
def is_library_source(path: str) -> bool:
    """A relative path that leads nowhere counts too, as distributions record their libraries' sources so."""
    return not (os.path.isabs(path) or os.path.isfile(os_path(path))) or bool(_LIBRARY_PATH.search(path.replace(os.sep, "/")))


def is_user_file(file: lldb.SBFileSpec) -> bool:
    return not is_library_source(file.fullpath or "")


def is_user_frame(frame: lldb.SBFrame) -> bool:
    entry = frame.GetLineEntry()
    return entry.IsValid() and is_user_file(entry.GetFileSpec())
