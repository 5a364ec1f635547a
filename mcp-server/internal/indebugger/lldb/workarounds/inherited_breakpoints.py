"""Keeps a child from inheriting a breakpoint that LLDB has forgotten.

At a fork, LLDB takes its breakpoints out of the child. But by then a step has removed its own, from the parent alone.
So a step over fork() kills the child with SIGTRAP.

Seen in LLDB 20 and 22. Test: TestWorkaroundsAreStillNeeded/inherited_breakpoints.
"""
from __future__ import annotations

import lldb

from .. import commands
from ..machine.registry import processor_of


class Changes:
    """The breakpoints that were set or removed since the program last ran, which a child made in that run lacks or still has."""

    def __init__(self) -> None:
        self._is_set_by_address: dict[int, bool] = {}

    def note(self, address: int, is_set: bool) -> None:
        self._is_set_by_address[address] = is_set

    def clear(self) -> None:
        self._is_set_by_address.clear()

    def copy_to_child(self, process: lldb.SBProcess, child: int) -> None:
        """For one that is about to be let go, while packets go to the parent."""
        if False in self._is_set_by_address.values():
            commands.send_packet(process, f"Hgp{child:x}.{child:x}")
            self._remove_all(process)
            commands.send_packet(process, f"Hgp{process.GetProcessID():x}.{process.GetThreadAtIndex(0).GetThreadID():x}")

    def copy_to_followed_child(self, process: lldb.SBProcess) -> None:
        """For the one that packets go to."""
        self._remove_all(process)
        for address, is_set in self._is_set_by_address.items():
            if is_set:
                commands.send_packet(process, f"Z0,{_site(process, address)}")

    def _remove_all(self, process: lldb.SBProcess) -> None:
        for address in self._is_set_by_address:
            commands.send_packet(process, f"z0,{_site(process, address)}")


def _site(process: lldb.SBProcess, address: int) -> str:
    """gdbserver knows a breakpoint by its size too."""
    return f"{address:x},{processor_of(process.GetTarget()).trap_size:x}"
