"""Linux, with glibc. The layouts that it uses are in linux.py."""
from __future__ import annotations

import lldb

from . import procfs, raw
from .system import System


class Linux(System):
    def signal_masks(self, process_id: int) -> procfs.SignalMasks | None:
        try:
            return procfs.signal_masks(process_id)
        except OSError:
            return None

    def last_message(self, process: lldb.SBProcess, library: list[lldb.SBFrame]) -> str:
        """glibc keeps that of an abort for core files: a size, then the text."""
        record = raw.variable(process.GetTarget(), "__abort_msg")
        return (raw.c_string(process, record + 4) or "") if record else ""
