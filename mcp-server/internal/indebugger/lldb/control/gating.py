"""Notices the places that keep being passed, and has the program decide their hits by itself. See gates/.

It also tells the probes of each stop and resume, as they too are code of ours in the program.
"""
from __future__ import annotations

import sys
import time
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Protocol

import lldb

from .. import state
from ..machine import procfs, signals, stub
from ..machine.registry import gate_maker_of
from . import held_threads, hit_frames, verdicts

if TYPE_CHECKING:
    from ..gates.keeper import Keeper
    from ..operations.contract import SlowPlace
    from ..probes.installation import Installation

# Arming the first gate costs about as much as so many stops.
_WARM_UP, _LONGEST_WARM_UP = 12, 1000
_FEWEST_SLOW_HITS = 20


class Tally(Protocol):
    """Counts hits that need no stop."""

    def allowance(self) -> int:
        """Return how many more may pass."""

    def add(self, hits: int) -> None: ...


class Heat:
    """The hits at one address that have not stopped the program."""

    def __init__(self) -> None:
        self.hits = 0
        self._warm_up, self._arms_at = _WARM_UP, _WARM_UP
        # Those of its breakpoints at the last hit: what each is for, and what decides it.
        self.offers: list[Hashable] = []
        self.actions: list[Callable[[lldb.SBFrame], bool]] = []
        self.begin_run()

    def begin_run(self) -> None:
        self.recent_hits, self.since = 0, 0.0
        self.place: SlowPlace | None = None
        self.obstacle = ""  # why it is slow
        self.unfit: list[Hashable] | None = None  # the offers for which no gate fits

    @property
    def is_hot(self) -> bool:
        return self.hits >= self._arms_at

    def note_trap(self, passes: int) -> None:
        """A gate that traps at once costs more than it saves, so it is tried ever more rarely."""
        self._warm_up = _WARM_UP if passes > 2 else min(self._warm_up * 2, _LONGEST_WARM_UP)
        self._arms_at = self.hits + self._warm_up - 2 * _WARM_UP

    def note_hit(self, frame: lldb.SBFrame) -> None:
        self.hits, self.recent_hits, self.since = self.hits + 1, self.recent_hits + 1, self.since or time.monotonic()
        if self.recent_hits == _FEWEST_SLOW_HITS:
            frame = hit_frames.of(frame, self.offers[0]) if self.offers else frame
            line = frame.GetLineEntry()
            self.place = {"function": frame.GetFunctionName() or "", "path": line.GetFileSpec().fullpath or "", "line": line.GetLine(),
                          "hits": 0, "seconds": 0, "why": ""}


def _keeper(process: lldb.SBProcess) -> Keeper | None:
    return state.of_process(process).keeper


def _applied_probes(process: lldb.SBProcess) -> Installation | None:
    probes = state.of_process(process).probes
    return probes if probes and probes.is_applied else None


def before_hit(thread: lldb.SBThread) -> None:
    if keeper := _keeper(thread.GetProcess()):
        keeper.before_hit(thread)


def after_hit(frame: lldb.SBFrame, action: Callable[[lldb.SBFrame], bool], stops: bool) -> bool:
    """After each breakpoint's callback. Return whether the thread goes on through a gate, and so does not stand at a breakpoint."""
    thread = frame.GetThread()
    run, decided = state.of_process(thread.GetProcess()), verdicts.current(thread)
    offer, decided.offer = decided.offer, None
    is_armed = False
    if offer is not None and not stops:
        decided.offers.append((offer, action))
        if len(decided.offers) == held_threads.count_at(thread):
            decided.may_be_gated = True
            is_armed = _pass(run, frame, decided)
    if run.keeper:
        run.keeper.after_hit()
    return is_armed


def _pass(run: state.ProcessState, frame: lldb.SBFrame, decided: verdicts.Verdicts) -> bool:
    heat = run.heat.get(frame.GetPC()) or run.heat.setdefault(frame.GetPC(), Heat())
    heat.note_hit(frame)
    heat.offers, heat.actions = [offer for offer, _ in decided.offers], [action for _, action in decided.offers]
    if heat.unfit == heat.offers or not (heat.is_hot or run.target.gates == "always" or _has_taught(run, heat)):
        return False
    process = frame.GetThread().GetProcess()
    if obstacle := why_no_code(run, process):
        heat.obstacle, heat.unfit = obstacle + "; break at a line that is passed less often" * (run.target.gates != "off"), heat.offers
        return False
    from ..gates.keeper import Keeper  # a launch does not need its many modules
    from ..machine.gate_maker import Unfit

    maker = gate_maker_of(process.GetTarget())
    assert maker is not None
    if run.keeper is None or (not run.keeper.armed and run.keeper.has_lost_its_memory()):
        run.keeper = Keeper(process, maker)
    heat.unfit = heat.offers  # which stands if a bug of ours comes between
    try:
        is_armed = run.keeper.arm(frame, heat)
    except (Unfit, stub.Starved) as unfit:
        reason = str(unfit).partition("; ")[0]
        heat.obstacle = f"{reason}; call step_over, and ask again from there" if run.second_run in heat.offers else str(unfit)
        return False
    heat.unfit = None
    return is_armed


def _has_taught(run: state.ProcessState, heat: Heat) -> bool:
    """A second run's gate learns only from a pass with the right callers, so its early traps say nothing of the next gate."""
    return bool(run.second_run and run.second_run in heat.offers and run.second_run.last_numbers and heat.hits >= _WARM_UP)


def why_no_code(run: state.ProcessState, process: lldb.SBProcess) -> str:
    """Say why the program can have neither gates nor probes, if it cannot."""
    target = run.target
    if target.gates == "off":
        return "DEBUGGERMCP_GATES is off"
    if not signals.is_local(process) or gate_maker_of(target.target) is None:
        return "only a local program on Linux x86-64 can decide hits by itself"
    if run.may_have_gates is None:
        is_followed = bool(target.fork_listener and target.fork_listener.follows_child)
        run.may_have_gates = (target.is_adopted or is_followed or procfs.is_launched(process.GetProcessID())) \
            and not procfs.has_own_filter(process.GetProcessID()) and (target.is_our_launch or "codelldb" in sys.modules)
    return "" if run.may_have_gates else "the code of a process that was attached to, or that filters its system calls, is left alone"


def before_access(thread: lldb.SBThread) -> bool:
    """At a watchpoint's hit. Return whether the access was the program's own."""
    keeper, probes = _keeper(thread.GetProcess()), _applied_probes(thread.GetProcess())
    if probes and (is_own := probes.evacuation.leave_for_watchpoint(thread)) is not None:
        return is_own
    if keeper is None or not keeper.is_in_use:
        return True
    from ..gates import evacuation

    keeper.before_hit(thread)
    return evacuation.leave_for_watchpoint(keeper, thread)


def after_access(frame: lldb.SBFrame, stops: bool) -> None:
    run = state.of_process(frame.GetThread().GetProcess())
    if not stops:
        heat = run.heat.setdefault(-1, Heat())
        heat.note_hit(frame)
        heat.obstacle = "a watchpoint stops the program at each access; set it later in the run, or use a condition at the line that writes"
    if run.keeper:
        run.keeper.after_hit()
    if probes := _applied_probes(frame.GetThread().GetProcess()):
        probes.evacuation.return_from_watchpoint(frame.GetThread())


def rescue(process: lldb.SBProcess) -> None:
    """At a stop: keep the program from the signals that gates and probes have caused."""
    if probes := _applied_probes(process):
        probes.rescue()
    if (keeper := _keeper(process)) and keeper.is_in_use:
        from ..gates import evacuation

        evacuation.rescue_all(keeper)


def holds(thread: lldb.SBThread) -> bool:
    """Whether a thread is in a gate, or about to take the jump to one."""
    keeper = _keeper(thread.GetProcess())
    return bool(keeper and keeper.holds(thread))


def lift(process: lldb.SBProcess) -> None:
    """At a hit, before the script changes breakpoints or a `$name`, or runs the program's code."""
    if keeper := _keeper(process):
        keeper.lift_all()


def clear(process: lldb.SBProcess) -> None:
    """At a stop that will be shown."""
    run = state.of_process(process)
    if run.probes and process.GetSelectedThread().IsValid():
        run.probes.lift()
    if run.keeper and process.GetSelectedThread().IsValid():  # someone may have resumed it
        from ..gates import evacuation

        with run.keeper.clearing:
            evacuation.clear(run.keeper)
    for heat in run.heat.values():
        heat.begin_run()


def before_resume(process: lldb.SBProcess) -> None:
    run = state.of_process(process)
    if run.keeper:
        if run.step and run.step.thread_id in run.keeper.shown_at_sites:
            run.step.take_over()  # LLDB could not step it out of the gate
        run.keeper.resume()
    if run.probes:
        run.probes.apply()


def is_recording(process: lldb.SBProcess) -> bool:
    """Whether its calls or lines are being recorded."""
    run = state.of_process(process)
    return not run.allocators and bool((run.probes and run.probes.is_wanted) or (run.slow_probes and run.slow_probes.sites.is_wanted))


def end_recording(process: lldb.SBProcess, owner_prefix: str) -> None:
    """The program may be running."""
    run = state.of_process(process)
    if run.probes and run.probes.owner.startswith(owner_prefix):
        run.probes.end()
    if run.slow_probes and run.slow_probes.owner.startswith(owner_prefix):
        run.slow_probes.sites.is_wanted = False


def before_operation(process: lldb.SBProcess, may_change: bool) -> None:
    """The program may be running, or have ended."""
    keeper = _keeper(process)
    if keeper and keeper.is_in_use:
        if may_change:
            keeper.close()
        keeper.collect()


def can_decide(process: lldb.SBProcess, address: int) -> bool:
    heat = state.of_process(process).heat.get(address)
    return bool(heat and heat.recent_hits)


def decide_now(thread: lldb.SBThread) -> None:
    """Decide the hit of a thread that was put at a breakpoint, as LLDB will take it past that."""
    frame, run = thread.GetFrameAtIndex(0), state.of_process(thread.GetProcess())
    run.verdicts_by_thread.pop(thread.GetThreadID(), None)
    decided, heat = verdicts.current(thread), run.heat.get(frame.GetPC())
    stops = [action(frame) for action in heat.actions] if heat else []
    decided.placed_at = frame.GetPC() if any(stops) else 0


def passes_at(process: lldb.SBProcess, address: int) -> int:
    """Count those that LLDB has not seen."""
    keeper = _keeper(process)
    return keeper.passes(address) if keeper else 0


def slowest(process: lldb.SBProcess) -> SlowPlace | None:
    """Return the place that has stopped the running program most."""
    heats = [heat for heat in state.of_process(process).heat.copy().values() if heat.place and heat.obstacle]
    heat = max(heats, key=lambda each: each.recent_hits, default=None)
    if heat is None or heat.place is None:
        return None
    return {**heat.place, "hits": heat.recent_hits, "seconds": time.monotonic() - heat.since, "why": heat.obstacle}
