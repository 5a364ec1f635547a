"""Records the writes to some memory in a second run, and the life of the heap block that holds it.

Each write costs a stop. So where they are many, it stops watching, and a gate counts the passes of the line that makes them.
A later run skips all but the last of those passes.
"""
from __future__ import annotations

import collections
from typing import TYPE_CHECKING

import lldb

from .. import stacks, state
from ..control import breakpoints, descriptions, gating, rows, verdicts, watchpoints
from ..machine.registry import gate_maker_of
from .passes import Passes
from .writes import watched_bytes

if TYPE_CHECKING:
    from ..operations.contract import CountAnswer, HistoryEvent, RecordWritesRequest, Skip, WriteRow
    from ..probes.heap import Block, Heap

_CALLERS = 4
_CALLERS_OF_FREE = 9  # as a program wraps its allocator in several layers
_RECENT = 50  # events, of which the commonest line is counted


def _clear_of(target: lldb.SBTarget, address: int, other: int) -> int:
    """Return a place that is passed about as often, and that can have a gate beside the other's, or share it."""
    near = maker.jump_size if (maker := gate_maker_of(target)) else 0
    while 0 < other - address < near:
        here, before = target.ResolveLoadAddress(address), target.ResolveLoadAddress(address - 1)
        if not before.GetLineEntry().IsValid() or before.GetFunction() != here.GetFunction():
            break
        address = before.GetLineEntry().GetStartAddress().GetLoadAddress(target)
    return other if abs(address - other) < near else address


class _Watch(watchpoints.Watch):
    def __init__(self, history: History, owner: str, address: int, size: int) -> None:
        super().__init__(owner, address, size, "write")
        self._history = history

    def refresh(self) -> None:
        """It keeps no value."""

    def on_access(self, frame: lldb.SBFrame) -> bool:
        stop = self._history.on_write(frame.GetThread())
        second_run = state.of_process(frame.GetThread().GetProcess()).second_run
        return (second_run is not None and second_run.on_access(frame)) or stop


class History:
    def __init__(self, process: lldb.SBProcess, request: RecordWritesRequest) -> None:
        subject, home = request["subject"], request["subject"].get("home")
        self._process, self._request, self._address = process, request, int(subject["address"], 16)
        self._home = stacks.Activation(int(home[0], 16), home[1]) if home else None
        self._skips = collections.deque(request["skips"])
        self._watch: _Watch | None = None
        self._skipping: tuple[Skip, Passes] | None = None
        self._writes = self._last_stop = 0
        # Those since the last skip: the line of each event, and how many were the heap's.
        self._lines: list[int] = []
        self._heap_events = 0
        self._heap = self._follow_heap() if request.get("heap") else None

    def _follow_heap(self) -> Heap:
        from ..probes.heap import Heap

        run = state.of_process(self._process)
        heap = Heap(self._process, run.allocators, self._address, self._on_block)
        if run.probes:
            heap.use_probes(run.probes)
        else:
            heap.use_breakpoints(lambda: self._append({"event": "unknown"}))
        return heap

    def arm(self, owner: str) -> None:
        """Before each resume."""
        self._watch = _Watch(self, owner, self._address, self._request["subject"]["size"])
        watchpoints.start(self._process.GetTarget(), self._watch)
        if self._skipping:
            self._arm_skip(*self._skipping)

    def count(self) -> CountAnswer:
        answer: CountAnswer = {"count": self._writes, "isNow": self._last_stop == self._process.GetStopID()}
        if self._skipping:
            answer["skip"] = {**self._skipping[0], "passes": self._skipping[1].count()["count"]}
        return answer

    def _append(self, row: WriteRow) -> None:
        rows.append(self._request["file"], row)

    def on_write(self, thread: lldb.SBThread) -> bool:
        # Before its function is called, a local's place on the stack belongs to others.
        is_own = not self._home or any(stacks.find(other, self._home) for other in (thread, *self._process))
        if is_own:
            self._append({"bytes": watched_bytes(self._process, self._address, self._request["subject"]["size"]), "thread": thread.GetThreadID(),
                          "stack": descriptions.accessing_code(thread, _CALLERS), "locals": descriptions.locals_text(stacks.first_user_frame(thread)),
                          "byAllocator": bool(self._heap and self._heap.is_within_allocator(thread))})
            self._writes, self._last_stop = self._writes + 1, self._process.GetStopID()
        if is_own and self._writes == self._request.get("stopAt"):
            return True
        self._note(thread)
        return False

    def _on_block(self, thread: lldb.SBThread, block: Block, is_new: bool) -> None:
        event: HistoryEvent = "allocated" if is_new else "freed"
        self._append({"event": event, "size": block.size, "offset": self._address - block.start, "thread": thread.GetThreadID(),
                      "stack": descriptions.accessing_code(thread, _CALLERS if is_new else _CALLERS_OF_FREE)})
        self._heap_events += 1
        self._note(thread)

    def _note(self, thread: lldb.SBThread) -> None:
        target, run = self._process.GetTarget(), state.of_process(self._process)
        if self._skipping:
            if self._heap and self._heap_events > self._request["budget"]:
                self._ignore_heap(self._heap)
            return
        line = target.ResolveLoadAddress(stacks.first_user_frame(thread).GetPC() - 1).GetLineEntry()
        self._lines.append(line.GetStartAddress().GetLoadAddress(target) if line.IsValid() else thread.GetFrameAtIndex(0).GetPC())
        if self._skips and len(self._lines) == self._skips[0]["after"]:
            self._begin_skip(self._skips.popleft())
        elif not self._skips and len(self._lines) >= self._request["budget"] and run.second_run and not gating.why_no_code(run, self._process):
            address = _clear_of(target, collections.Counter(self._lines[-_RECENT:]).most_common(1)[0][0], run.second_run.first.pcs[0])
            # Whether LLDB would hit a new breakpoint under the thread depends on the others there, which differ between runs.
            if address != thread.GetFrameAtIndex(0).GetPC():
                self._begin_skip({"after": len(self._lines), "address": address, "passes": 0})

    def _ignore_heap(self, heap: Heap) -> None:
        heap.heed(False)
        self._append({"event": "unknown"})

    def _begin_skip(self, skip: Skip) -> None:
        address = self._process.GetTarget().ResolveLoadAddress(skip["address"])
        line = address.GetLineEntry()
        self._append({"event": "skipped", "size": skip["passes"], "stack": [
            {"function": address.GetSymbol().GetName() or "", "path": line.GetFileSpec().fullpath or "", "line": line.GetLine()}]})
        if self._heap and 10 * self._heap_events > len(self._lines):
            self._ignore_heap(self._heap)
        self._skipping = skip, Passes(self._process, f"skip {self._process.GetStopID()}", "", skip["passes"])
        self._arm_skip(*self._skipping)

    def _arm_skip(self, skip: Skip, passes: Passes) -> None:
        assert self._watch is not None
        target = self._process.GetTarget()
        watchpoint = target.FindWatchpointByID(self._watch.watchpoint_id)
        watchpoint.SetEnabled(False)

        def on_hit(frame: lldb.SBFrame) -> bool:
            if passes.on_hit(frame):
                verdicts.current(frame.GetThread()).offer = None
                with breakpoints.unannounced(target):
                    counted.SetEnabled(False)
                watchpoint.SetEnabled(True)
                self._skipping, self._lines, self._heap_events = None, [], 0
                if self._heap and not self._heap.is_heeded:
                    self._heap.heed(True)
            return False

        gating.lift(self._process)
        with breakpoints.unannounced(target):
            counted = breakpoints.hide(target.BreakpointCreateByAddress(skip["address"]), self._watch.owner, None, on_hit)
