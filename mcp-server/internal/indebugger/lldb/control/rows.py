"""Records what a callback saw, without a round trip to the sidecar.

Rows go to a file, which outlasts the program and the adapter. Output events would not do:
CodeLLDB drops them when they come too fast.
"""
from __future__ import annotations

import contextlib
import json
import os
from typing import TYPE_CHECKING

from ..paths import os_path

if TYPE_CHECKING:
    from ..operations.contract import FunctionRow, NoteRow, Nothing, TraceRow, WriteRow


def append(path: str, row: FunctionRow | NoteRow | TraceRow | WriteRow | Nothing) -> None:
    append_bytes(path, f"{json.dumps(row)}\n".encode())


def append_bytes(path: str, data: bytes) -> None:
    # Not created: once the sidecar has removed the file, nobody wants the row.
    with contextlib.suppress(FileNotFoundError), open(os.open(os_path(path), os.O_WRONLY | os.O_APPEND), "wb", buffering=0) as file:
        file.write(data)
