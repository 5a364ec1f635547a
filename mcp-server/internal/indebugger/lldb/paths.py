"""Paths, on their way from LLDB or the sidecar to the file system."""
from __future__ import annotations

import os


def os_path(path: str) -> str:
    """Respell a path for `open` and `os`. Ours are UTF-8, but those use the locale's encoding: ASCII, with no LANG."""
    return os.fsdecode(path.encode(errors="surrogateescape"))
