"""Slows a program that prints faster than VS Code can take it.

CodeLLDB never makes the program wait. Once 1,000 messages are queued it drops the next, be that output, a response
or a stop. So this holds the program's terminal, as Ctrl-S would, whenever it has printed more than its share.
"""
from __future__ import annotations

import contextlib
import glob
import os
import sys
import threading
import time

import lldb

_BURST_BYTES = 256 << 10
_BYTES_PER_SECOND = 256 << 10
# Each piece that LLDB reads can become a message, and this is what DAP wraps it in.
_MESSAGE_BYTES = 128
_SHORTEST_HOLD = 0.02


def start(debugger: lldb.SBDebugger, _request: dict) -> None:
    """Runs after each start of the program. Only Linux tells us its terminal, and how much was read from that."""
    if sys.platform == "linux":
        threading.Thread(target=_pace, args=(debugger.GetSelectedTarget().GetProcess(),), daemon=True).start()


def _pace(process: lldb.SBProcess) -> None:
    import termios
    listener, event = lldb.SBListener("pacing"), lldb.SBEvent()
    process.GetBroadcaster().AddListener(listener, lldb.SBProcess.eBroadcastBitSTDOUT)
    # LLDB's reader ends with the program, and so does this.
    with contextlib.suppress(OSError, termios.error):
        reader, program = _reader(), f"/proc/{process.GetProcessID()}"
        path = os.readlink(f"{program}/fd/1")
        credit, seen, then = float(_BURST_BYTES), 0, time.monotonic()
        while path.startswith("/dev/pts/") and os.path.exists(program):
            listener.WaitForEvent(1, event)
            total, now = _cost_so_far(reader), time.monotonic()
            credit = min(credit + (now - then) * _BYTES_PER_SECOND, _BURST_BYTES) - (total - seen)
            seen, then = total, now
            if credit < 0:
                _hold(path, max(-credit / _BYTES_PER_SECOND, _SHORTEST_HOLD))


def _hold(path: str, seconds: float) -> None:
    import termios
    # Opened only for the hold, since LLDB reads on at an exit until nobody has it open.
    with open(os.open(path, os.O_WRONLY | os.O_NOCTTY), "wb") as terminal:
        # Linux loses a newline that it is turning into CR LF as a hold begins. Unprocessed output only waits.
        modes = termios.tcgetattr(terminal)
        modes[1] &= ~termios.OPOST
        termios.tcsetattr(terminal, termios.TCSANOW, modes)
        termios.tcflow(terminal, termios.TCOOFF)
        time.sleep(seconds)
        termios.tcflow(terminal, termios.TCOON)


def _reader() -> str:
    """The folder in /proc of the thread in which LLDB reads the program's terminal."""
    for thread in glob.glob("/proc/self/task/*"):
        with contextlib.suppress(OSError), open(f"{thread}/comm", errors="replace") as name:
            if "process.stdio" in name.read():
                return thread
    raise FileNotFoundError("LLDB reads no terminal")


def _cost_so_far(reader: str) -> int:
    with open(f"{reader}/io") as counters:
        counts = dict(line.split(":") for line in counters)
    return int(counts["rchar"]) + int(counts["syscr"]) * _MESSAGE_BYTES


OPERATIONS = {"pace": start}
