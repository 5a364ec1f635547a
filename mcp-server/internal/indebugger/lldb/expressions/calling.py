"""What must hold while LLDB runs the program's code for us."""
from __future__ import annotations

import lldb

from ..control import gating, passed_signals
from ..workarounds import interrupted_allocations, remote_calls


def evaluate(frame: lldb.SBFrame, text: str, options: lldb.SBExpressionOptions) -> lldb.SBValue:
    gating.lift(frame.GetThread().GetProcess())
    interrupted_allocations.reserve(frame.GetThread())
    remote_calls.make_writable(frame.GetThread())
    with passed_signals.unseen(frame.GetThread().GetProcess()), remote_calls.keeping_registers(frame.GetThread()):
        return frame.EvaluateExpression(text, options)
