"""Slows a program that prints faster than VS Code can take it.

CodeLLDB never makes the program wait. Once 1,000 messages are queued it drops the next, be that output, a response
or a stop. So this holds the program's terminal, as Ctrl-S would, whenever it has printed more than its share.

Seen in CodeLLDB 1.11.8. No test: whether the queue fills is a race with its reader.
"""
from __future__ import annotations

import os
import sys
import threading
import time

import lldb

from .. import failures
from ..machine import procfs

_BURST_BYTES = 256 << 10
_BYTES_PER_SECOND = 256 << 10
# Each piece that LLDB reads can become a message, and this is what DAP wraps it in.
_MESSAGE_BYTES = 128
_SHORTEST_HOLD = 0.02
_OUTPUT_FLAGS = 1  # their index in what tcgetattr returns


def start(process: lldb.SBProcess) -> None:
    """Only Linux tells us the program's terminal, and how much was read from that."""
    if sys.platform == "linux":
        threading.Thread(target=_run, args=(process,), daemon=True).start()


def _run(process: lldb.SBProcess) -> None:
    import termios  # Windows has none
    try:
        _pace(process)
    except (OSError, termios.error):
        pass  # the terminal and LLDB's reader have ended with the program
    except Exception as error:
        failures.record_bug(error)


def _pace(process: lldb.SBProcess) -> None:
    listener, event = lldb.SBListener("pacing"), lldb.SBEvent()
    process.GetBroadcaster().AddListener(listener, lldb.SBProcess.eBroadcastBitSTDOUT)
    process_id = process.GetProcessID()
    reader, path = procfs.own_thread_named("process.stdio"), procfs.output_terminal(process_id)
    credit, seen, then = float(_BURST_BYTES), 0, time.monotonic()
    while reader and path and procfs.exists(process_id):
        listener.WaitForEvent(1, event)
        reads, now = procfs.reads_by_own_thread(reader), time.monotonic()
        total = reads.size + reads.calls * _MESSAGE_BYTES
        credit = min(credit + (now - then) * _BYTES_PER_SECOND, _BURST_BYTES) - (total - seen)
        seen, then = total, now
        if credit < 0:
            hold(path, max(-credit / _BYTES_PER_SECOND, _SHORTEST_HOLD))


def hold(path: str, seconds: float) -> None:
    import termios
    # Opened only for the hold, since LLDB reads on at an exit until nobody has it open.
    with open(os.open(path, os.O_WRONLY | os.O_NOCTTY), "wb") as terminal:
        try:
            _stop_output(terminal.fileno())
            time.sleep(seconds)
        finally:
            termios.tcflow(terminal, termios.TCOON)


def _stop_output(terminal: int) -> None:
    """Linux loses a newline that it is turning into CR LF as output stops, so that conversion is off for just that moment."""
    import termios
    own = termios.tcgetattr(terminal)
    if not own[_OUTPUT_FLAGS] & termios.OPOST:
        termios.tcflow(terminal, termios.TCOOFF)
        return
    unprocessed = own.copy()
    unprocessed[_OUTPUT_FLAGS] &= ~termios.OPOST
    termios.tcsetattr(terminal, termios.TCSANOW, unprocessed)
    termios.tcflow(terminal, termios.TCOOFF)
    if termios.tcgetattr(terminal) == unprocessed:  # or else the program has just set modes of its own
        termios.tcsetattr(terminal, termios.TCSANOW, own)
