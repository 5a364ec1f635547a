"""Walks a thread's stack, and recognises one call of a function again."""
from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import lldb

from .machine.registry import processor_of
from .sources import is_user_frame

_DEEPEST = 256


class Activation(NamedTuple):
    """One call of a function."""

    cfa: int
    function: str


def frames(thread: lldb.SBThread, limit: int = _DEEPEST) -> Iterator[lldb.SBFrame]:
    """Iterating an SBThread would first unwind all of it."""
    for index in range(limit):
        frame = thread.GetFrameAtIndex(index)
        if not frame.IsValid():
            return
        yield frame


def caller(frame: lldb.SBFrame) -> lldb.SBFrame:
    """Return the frame that another's code returns to, past those that stand for its own inlined calls and for tail calls."""
    every = map(frame.GetThread().GetFrameAtIndex, itertools.count(frame.GetFrameID()))
    next(each for each in every if not each.IsInlined())
    return next(each for each in every if not each.IsArtificial())


def activation_of(frame: lldb.SBFrame) -> Activation:
    return Activation(frame.GetCFA(), frame.GetFunctionName() or "")


def find(thread: lldb.SBThread, wanted: Activation) -> lldb.SBFrame | None:
    for frame in frames(thread, 100_000):
        if activation_of(frame) == wanted:
            return frame
        if frame.GetCFA() > wanted.cfa:  # stacks grow down, so it cannot be further out
            break
    return None


def frame_holding(thread: lldb.SBThread, address: int) -> lldb.SBFrame | None:
    """Return the frame whose part of the stack holds the address, if any does."""
    if address >= thread.GetFrameAtIndex(0).GetSP() - processor_of(thread.GetProcess().GetTarget()).red_zone:
        for frame in frames(thread):
            if address < frame.GetCFA() and not frame.IsInlined():
                return frame
    return None


def first_user_frame(thread: lldb.SBThread) -> lldb.SBFrame:
    """Return the innermost frame of the user's code, or else the top one."""
    return next(filter(is_user_frame, frames(thread)), thread.GetFrameAtIndex(0))
