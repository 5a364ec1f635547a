"""All that the script remembers between calls, grouped by how long it lasts.

A target outlives its processes: it is set up before the first exists, and VS Code's Restart starts another in it.
State is made on first use, as a condition may run in a session that no sidecar prepared.
"""
from __future__ import annotations

import collections
import itertools
from collections.abc import Hashable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import lldb

    from .binding.catalogs import Catalog
    from .binding.resolvers import Resolution
    from .control.adoption import Waiting
    from .control.breakpoints import Action, Hidden
    from .control.continued_lines import Visit
    from .control.forks import Listener
    from .control.gating import Heat
    from .control.held_threads import Census
    from .control.rules import Rule
    from .control.verdicts import Verdicts
    from .control.watchpoints import Watch
    from .diagnose.history import History
    from .diagnose.loops import ReturnWatch
    from .diagnose.passes import Passes
    from .diagnose.second_run import SecondRun
    from .gates.keeper import Keeper
    from .gates.watching import Watcher
    from .machine.link_map import Library
    from .machine.procfs import SignalMasks
    from .machine.stub_link import Link
    from .operations.contract import Crash, Function, Kept, Loop
    from .probes.areas import Areas
    from .probes.installation import Installation
    from .probes.slow import SlowRecording
    from .stepping.callees import Entry
    from .stepping.places import Places
    from .stepping.step import Step
    from .stepping.unwinding import Hook
    from .values.memory import Program
    from .values.values import Value
    from .workarounds.repeated_hits import Pass


class Call(NamedTuple):
    function: lldb.SBFunction
    stack: int  # the caller's stack pointer
    return_address: int


class TargetState:
    """What holds for every run of one program. Sidecars that share a session tell theirs apart by owner."""

    def __init__(self, target: lldb.SBTarget) -> None:
        self.target, self.debugger_id = target, target.GetDebugger().GetID()
        # The terminal that logpoints write to. Without one, they write to the adapter's console.
        self.log_path = ""
        self.has_stop_hook = self.is_our_launch = self.is_adopted = False
        self.gates = ""  # as DEBUGGERMCP_GATES has it
        self.gate_watcher: Watcher | None = None
        self.probe_notes = ""  # the file that is told of each library that loads
        # Set for a gdb stub's program. The link is there if we made the connection.
        self.is_remote = False
        self.stub_link: Link | None = None
        self.fork_listener: Listener | None = None
        # These four are by LLDB's id of the breakpoint.
        self.actions: dict[int, Action] = {}
        self.hidden: dict[int, Hidden] = {}
        self.suspended_by: dict[int, str] = {}
        self.late_addresses: dict[int, tuple[int, str]] = {}  # with the path of the library
        # By the id of its scripted breakpoint, and by the module's path.
        self.resolutions: dict[int, Resolution] = {}
        self.catalogs: dict[str, Catalog] = {}
        self.watches: list[Watch] = []
        # Those whose watchpoint or trace the person has disabled.
        self.muted_owners: set[str] = set()
        # The values of each `$name`: those kept here, and those that the sidecar brought from before a restart.
        self.kept: dict[str, Value] = {}
        self.kept_earlier: dict[str, Kept] = {}


class StopState:
    """What holds until the program resumes. A call in an expression does not count as that."""

    def __init__(self, stop_id: int) -> None:
        self.stop_id = stop_id
        self.values_by_handle: dict[int, tuple[Value, str]] = {}  # with the format of their integers
        self.crashes_by_thread: dict[int, Crash] = {}
        # What the stop hook said, once it has.
        self.is_kept: bool | None = None
        # The threads that stopped for a signal that passes or for a repeated hit, and those that have not moved.
        self.incidental: set[int] = set()
        self.held: set[int] | None = None
        # The threads whose signal a gate or a probe caused.
        self.stray: set[int] = set()
        # The thread whose step ended here.
        self.stepped = 0
        # The frame that a pause's report shows, if that is not the user's first.
        self.loop: Loop | None = None


class Interruptions:
    """What signals have done to threads that were leaving breakpoints."""

    def __init__(self) -> None:
        # The passes that will meet their breakpoint again, and how often each thread's last one has.
        self.passes: set[Pass] = set()
        self.repeats: collections.Counter[Pass] = collections.Counter()
        # The threads that have had a signal since their last hit, and the signals that have interrupted one pass twice.
        self.signalled: set[int] = set()
        self.fast_signals: set[int] = set()


class ProcessState:
    """What holds for one run."""

    def __init__(self, target: TargetState) -> None:
        self.target = target
        self.stop = StopState(-1)
        self.program: Program | None = None
        self.second_run: SecondRun | None = None
        self.history: History | None = None
        self.passes: Passes | None = None
        self.hit_counts: dict[Rule, int] = {}
        self.verdicts_by_thread: dict[int, Verdicts] = {}
        # The last two that each thread was seen stopped in.
        self.calls_by_thread: dict[int, list[Call]] = {}
        # What last went wrong at a hit, until a stop report takes it.
        self.problem = ""
        # These times are time.monotonic's: of the last hits that did not stop, and of a requested pause's expiry.
        self.passed_hit_times: list[float] = []
        self.pause_deadline = 0.0
        self.passed_signal_counts: collections.Counter[int] = collections.Counter()
        # Those that LLDB would pass, and stops at for now.
        self.watched_signals: set[int] = set()
        self.usual_signal_masks: SignalMasks | None = None  # for where the system does not give the true ones
        self.interruptions = Interruptions()
        self.loaded_libraries: set[str] = set()
        # Of a stub's program: those that were compared with a file, how many modules there were then, and those to tell of.
        self.checked_libraries: set[Library] = set()
        self.checked_modules = 0
        self.lacking_libraries: list[str] = []
        self.had_startup = False
        self.waiting: Waiting | None = None  # until a process from the supervisor begins
        self.has_call_memory = False
        # Of that memory, what a stub refuses to write, and where it has the instruction that changes that.
        self.unwritable_pools: list[int] = []
        self.system_call_site = 0
        # By the address, and for all watchpoints under -1.
        self.heat: dict[int, Heat] = {}
        self.hit_frames: dict[tuple[int, Hashable], int] = {}  # by the address and the rule or trace: how many frames from the real one
        self.may_have_gates: bool | None = None
        self.keeper: Keeper | None = None
        self.probe_areas: Areas | None = None
        self.probes: Installation | None = None
        self.slow_probes: SlowRecording | None = None
        self.allocators: list[Function] = []
        # The signals that the program was kept from at the last stop, though it would get them.
        self.withheld_signals: set[int] = set()
        # The threads that they were for, and how often Linux had run each.
        self.stray_threads: dict[int, int] = {}
        self.census: Census | None = None
        self.step: Step | None = None
        # The thread that a step last followed to its end.
        self.ended_thread = 0
        self.places: Places | None = None
        self.return_watch: ReturnWatch | None = None
        # The unwinder's functions, by address, and how many modules there were when they were looked for.
        self.hooks: dict[int, Hook] = {}
        self.hooked_modules = 0
        # The last hit of each thread, frame and breakpoint with several locations, and whether one such hit leads to another in a pass.
        self.visits: dict[tuple[int, int, int], Visit] = {}
        self.continuations: dict[tuple[Visit, Visit], bool] = {}
        self.entries_by_module: dict[tuple[str, int], list[Entry]] = {}


class State:
    """The root. Callbacks and operations run on different threads, and a lock held over a call of LLDB's could deadlock."""

    def __init__(self) -> None:
        self._targets: list[TargetState] = []
        self._processes: dict[int, ProcessState] = {}
        # A handle is never reused, so that one from an earlier stop or run cannot name another value.
        self.handles = itertools.count(1)
        # Those of our own bugs, until an answer takes them to the sidecar's log.
        self.tracebacks: list[str] = []

    def of_target(self, target: lldb.SBTarget) -> TargetState:
        for known in self._targets:
            if known.target == target:
                return known
        self._targets.append(TargetState(target))
        return self.of_target(target)  # if two threads have each added one, both take the first

    def of_process(self, process: lldb.SBProcess) -> ProcessState:
        number = process.GetUniqueID()
        known = self._processes.get(number)
        if known is None:
            known = self._processes.setdefault(number, ProcessState(self.of_target(process.GetTarget())))
            for earlier, other in list(self._processes.items()):
                if earlier < number and other.target is known.target:
                    self._processes.pop(earlier, None)
        return known

    def of_stop(self, process: lldb.SBProcess) -> StopState:
        known, stop_id = self.of_process(process), process.GetStopID()
        if known.stop.stop_id != stop_id:
            known.stop = StopState(stop_id)
        return known.stop


root = State()
of_target, of_process, of_stop = root.of_target, root.of_process, root.of_stop
