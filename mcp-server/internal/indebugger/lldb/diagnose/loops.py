"""Finds the call that a busy thread does not return from, by a breakpoint at each of its return addresses."""
from __future__ import annotations

import collections
import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import lldb

from .. import stacks
from ..control import pausing
from ..errors import Unreadable
from ..machine import linux, procfs, raw, signals
from ..machine.registry import processor_of
from ..sources import is_user_frame
from ..stepping import frames, unwinding
from ..stepping.frames import Landing
from ..stepping.places import Places
from ..stepping.unwinding import Hook
from ..values.memory import program_of

if TYPE_CHECKING:
    from ..operations.contract import Loop

# Deeper calls and other threads can return to the same address. Each such hit costs a stop, so the address is soon given up.
_MOST_STRAY_HITS = 8
# A thread that has run for less may only have been slow to return.
_ENOUGH_SECONDS = 0.1


class _Call(NamedTuple):
    """A real frame. Those of its frames and inlined calls that are the user's come innermost first."""

    users: list[stacks.Activation]
    returns_to: Landing


def busy_thread(process: lldb.SBProcess, paused_id: int) -> int:
    """Return 0 if all wait, or if the paused thread's report would show the loop anyway."""
    # A program that keeps stopping for hits is too slow to show which calls return.
    if not linux.is_system_of(process.GetTarget()) or pausing.hits_are_frequent(process):
        return 0
    for thread in sorted(process, key=lambda each: each.GetThreadID() != paused_id):
        if not _is_busy(thread):
            continue
        if _is_in_plt(thread):
            return thread.GetThreadID()
        if count := sum(bool(call.users) for call in _calls(thread)):
            return thread.GetThreadID() if count > 1 or thread.GetThreadID() != paused_id else 0
    return 0


def _is_busy(thread: lldb.SBThread) -> bool:
    process, top = thread.GetProcess(), thread.GetFrameAtIndex(0)
    processor = processor_of(process.GetTarget())
    if processor.system_calls is None or not top.IsValid():
        return False
    try:
        return processor.system_call_arguments(top, program_of(process).read, raw.register(top, processor.system_calls.inputs[0]) or 0) is None
    except Unreadable:
        return False


def _is_in_plt(thread: lldb.SBThread) -> bool:
    """From there, LLDB can take any word on the stack for a return address."""
    return (thread.GetFrameAtIndex(0).GetPCAddress().GetSection().GetName() or "").startswith(".plt")


def _calls(thread: lldb.SBThread) -> Iterator[_Call]:
    target, users = thread.GetProcess().GetTarget(), []
    for frame in stacks.frames(thread):
        if is_user_frame(frame) and not frame.IsArtificial():
            users.append(stacks.activation_of(frame))
        if not frame.IsInlined() and not frame.IsArtificial():
            landing = frames.return_of(frame)
            # A breakpoint in anything but code would change the program's data.
            if not target.ResolveLoadAddress(landing.address).GetSection().GetPermissions() & lldb.ePermissionsExecutable:
                return
            yield _Call(users, landing)
            users = []


class ReturnWatch:
    """Follows the calls that one thread was in at a stop."""

    def __init__(self, thread: lldb.SBThread, owner: str) -> None:
        self._process, self._thread_id = thread.GetProcess(), thread.GetThreadID()
        self._is_blind = _is_in_plt(thread)
        # Those that have not ended, innermost first.
        self._calls = [] if self._is_blind else list(itertools.dropwhile(lambda call: not call.users, _calls(thread)))
        self._hooks = {address: hook for address, hook in unwinding.hooks(self._process).items() if hook in (Hook.CATCH, Hook.JUMP)}
        self._hits: collections.Counter[int] = collections.Counter()
        self._began = self._usage()
        self._places = Places(self._process.GetTarget(), self._on_hit, owner)
        self._place()

    def _is_followed(self, call: _Call) -> bool:
        return self._hits[call.returns_to.address] <= _MOST_STRAY_HITS

    def _place(self) -> None:
        self._places.keep_only({*self._hooks, *(call.returns_to.address for call in self._calls if self._is_followed(call))})

    def _on_hit(self, frame: lldb.SBFrame) -> bool:
        self._hits[frame.GetPC()] += 1
        if frame.GetThread().GetThreadID() == self._thread_id:
            hook = self._hooks.get(frame.GetPC())
            if landing := unwinding.landing(frame, hook) if hook else frames.resuming(frame):
                self._calls = [call for call in self._calls if call.returns_to.stack > landing.stack]
        self._place()
        return False

    def _usage(self) -> procfs.Usage | None:
        try:
            return procfs.usage(self._process.GetProcessID(), self._thread_id) if signals.is_local(self._process) else None
        except OSError:
            return None

    def _has_hardly_run(self, now: procfs.Usage | None) -> bool:
        return bool(now and self._began and now.seconds - self._began.seconds < _ENOUGH_SECONDS)

    def _keeps_unwinding(self) -> bool:
        """Those breakpoints have to stay, as a call could otherwise end unseen."""
        return sum(self._hits[address] for address in self._hooks) > _MOST_STRAY_HITS

    def is_starved(self) -> bool:
        """Whether more time would give a surer answer."""
        now = self._usage()
        return bool(now and not now.is_asleep and self._has_hardly_run(now) and not self._keeps_unwinding())

    def is_spoilt(self) -> bool:
        """At the next stop: whether either stack may be false."""
        return self._is_blind or _is_in_plt(self._process.GetThreadByID(self._thread_id))

    def loop(self) -> Loop | None:
        """At the next stop."""
        thread = self._process.GetThreadByID(self._thread_id)
        if not thread.IsValid() or not _is_busy(thread):
            return None
        now = {stacks.activation_of(frame): frame.GetFrameID() for frame in stacks.frames(thread, 10_000)}
        present: list[int] = []
        for call in self._calls:
            present += [now[activation] for activation in call.users if activation in now]
            if call.users and call.users[-1] in now and self._is_followed(call):
                return {"thread": self._thread_id, "frame": present[-1], "innermost": min(present),
                        "mayBeOuter": self._keeps_unwinding() or self._has_hardly_run(self._usage())}
        return None
