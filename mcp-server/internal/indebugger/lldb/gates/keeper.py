"""Arms the gates of one run, and lifts them. All but `close` and `collect` need every thread to be stopped."""
from __future__ import annotations

import bisect
import collections
import threading
from collections.abc import Hashable
from typing import TYPE_CHECKING, NamedTuple

import lldb

from .. import state
from ..control import breakpoints, gating, hit_frames, rules, stop_hook, verdicts
from ..control.traces import TracedPlace
from ..machine import terms
from ..machine.gate_maker import Blueprint, Code, GateMaker, Instruction, Point, Registers, Test, Unfit
from ..values.memory import program_of
from . import filters, hooks, patches, readiness, regions
from .accounts import Accounts
from .compiling.compiler import Compiler
from .contexts import Live
from .filters import Filter
from .regions import Region, Section
from .watching import Watcher

if TYPE_CHECKING:
    from .shared import Memory

_LONGEST_CODE = 16 << 10
_MOST_MIDWAY_ENTRIES = 8  # a few are the returns of handlers that began before the gate did
_WRITE = "a write of the program's"  # stands for the rule of the hook there


class Gate(NamedTuple):
    instructions: tuple[Instruction, ...]
    start: int
    code: Code
    landing: int  # where the jump over its line leads
    passes: int  # the word that counts them

    @property
    def site(self) -> int:
        return self.instructions[0].address


class Plan(NamedTuple):
    gate: Gate
    filters: list[Filter]


class Keeper:
    def __init__(self, process: lldb.SBProcess, maker: GateMaker) -> None:
        self.process, self.maker, self.run = process, maker, state.of_process(process)
        self.armed: dict[int, Gate] = {}  # by the site
        self._hooks = hooks.Hooks(process.GetTarget())
        self._regions: dict[Section, Region] = {}
        self._memory: Memory | None = None
        self._accounts: Accounts | None = None
        self._watcher = Watcher(self)
        # Every gate that was made, as a signal's handler may yet return to any.
        self._starts: list[int] = []
        self._by_start: dict[int, Gate] = {}
        self._by_blueprint: dict[Blueprint, Gate] = {}
        self._by_landing: dict[int, Gate] = {}
        # These last until the next stop, at which names and breakpoints may change.
        self._plans: dict[tuple[int, tuple[Hashable, ...]], Plan] = {}
        self.is_in_use = False
        self._passes_when_armed: dict[int, int] = {}
        self.decided_stop = 0  # the id of the last at which a callback ran
        self.shown_at_sites: dict[int, Gate] = {}  # by the thread, which has had its hit there
        self.clearing = threading.Lock()
        self.midway_entries: collections.Counter[int] = collections.Counter()  # by the site

    @property
    def accounts(self) -> Accounts:
        assert self._accounts is not None
        return self._accounts

    @property
    def memory(self) -> Memory:
        assert self._memory is not None
        return self._memory

    # Arming.

    def arm(self, frame: lldb.SBFrame, heat: gating.Heat) -> bool:
        """At a hit that all the site's breakpoints have passed. Raises Unfit if it is of no use to try again."""
        site, thread = frame.GetPC(), frame.GetThread()
        if self.midway_entries[site] > _MOST_MIDWAY_ENTRIES:
            raise Unfit("other code jumps into the line's first instructions; break on the next line")
        if any(site + distance in self.armed for distance in range(1, self.maker.jump_size)):
            raise Unfit(patches.CROWDED)
        if self.run.probes and self.run.probes.is_applied and self.run.probes.covers(site, site + self.maker.jump_size):
            raise Unfit("the line's first instructions are being recorded; break on another line")
        standing = readiness.threads_to_move(frame, self.maker)
        if standing is None:
            return False
        key = site, tuple((offer, self._version_of(offer)) for offer in heat.offers)
        if key not in self._plans:
            readiness.check_line(frame)
            self._plans[key] = self._plan(frame, heat.offers)
        gate, wanted = self._plans[key]
        heat.obstacle = next((each.gap for each in wanted if each.gap), "")
        self._prepare(gate, wanted)
        patches.write(self.process, gate.landing, self.maker.jump(gate.landing, gate.start))
        patches.apply(thread, gate.instructions, self.maker.jump(site, gate.landing))
        self.armed[site], self._passes_when_armed[site] = gate, self.memory.words[gate.passes]
        for distance in self.maker.distances:  # a breakpoint that is set in the jump alters where it leads
            self._by_landing[site + distance] = gate
        for each in standing:  # LLDB would otherwise run the jump for them, as the instruction under its breakpoint
            Live(each)["pc"] = gate.code.moved
        return True

    def _version_of(self, offer: Hashable) -> Hashable:
        """It changes when the offer needs another filter. A second run learns from every pass that it sees."""
        if isinstance(offer, rules.Rule):
            return rules.Hits(self.run, offer).are_all_due()
        return object() if offer is self.run.second_run else None

    def _plan(self, frame: lldb.SBFrame, offers: list[Hashable]) -> Plan:
        # A second run has no choice of line, and a write is often just before a closing brace.
        instructions, wanted = patches.covered_instructions(frame, self.maker, self.run.second_run in offers), list[Filter]()
        follower = None
        for offer in sorted(dict.fromkeys(offers), key=lambda offer: offer is self.run.second_run):
            one = self._filter(frame, offer)
            if one.tally and any(other.tally for other in wanted):
                follower = one.tally if offer is self.run.second_run else None  # which needs no exact count
                one = Filter(one.traps_if, gap=one.gap) if follower else filters.without_effect(one)
            if one.traps_if in (terms.TRUE, terms.GIVE_UP) or one.counts_if == terms.GIVE_UP:
                raise Unfit(one.gap)
            wanted.append(one)
        region = self._region_of(frame)
        tests = [Test(each.traps_if) for each in wanted] + [self.accounts.test_for(each) for each in wanted if each.tally]
        blueprint = Blueprint(instructions, tuple(tests), region.door, self.memory.is_open_at, 0, self.memory.ring_at)
        if blueprint not in self._by_blueprint:
            self._by_blueprint[blueprint] = self._make(blueprint, region)
        if follower:
            self.accounts.follow_passes(self._by_blueprint[blueprint].passes, follower)
        return Plan(self._by_blueprint[blueprint], wanted)

    def _filter(self, frame: lldb.SBFrame, offer: Hashable) -> Filter:
        if isinstance(offer, rules.Rule):
            return filters.of_rule(Compiler(hit_frames.of(frame, offer), self.maker), offer)
        if isinstance(offer, TracedPlace):
            return filters.of_trace(Compiler(hit_frames.of(frame, offer), self.maker), offer)
        if offer == _WRITE:
            return Filter(self.accounts.has_rows_waiting(), gap="a logpoint's lines are kept in order with what the program prints; use trace_execution")
        from . import likeness  # with the modules of second runs
        return likeness.filter_of(Compiler(frame, self.maker))

    def _region_of(self, frame: lldb.SBFrame) -> Region:
        section = regions.section_of(frame)
        if section not in self._regions:
            self._regions[section] = regions.new_region(frame, self.maker, section)
        if self._memory is None:
            self._memory = regions.share(frame, self._regions[section])
            self._accounts = Accounts(self._memory)
        return self._regions[section]

    def _make(self, blueprint: Blueprint, region: Region) -> Gate:
        passes, start = self.memory.new_word(), region.free
        code = self.maker.assemble(blueprint._replace(passes=self.memory.address_of(passes)), start)
        if len(code.data) > _LONGEST_CODE:
            raise Unfit("the condition is too long for the program to work out by itself; shorten it")
        region.take(len(code.data))
        patches.write(self.process, start, code.data)
        bisect.insort(self._starts, start)
        self._by_start[start] = Gate(blueprint.instructions, start, code, blueprint.instructions[0].address + region.distance, passes)
        return self._by_start[start]

    def _prepare(self, gate: Gate, wanted: list[Filter]) -> None:
        self.is_in_use, self.decided_stop = True, self.process.GetStopID()
        stop_hook.install(self.process.GetTarget())
        if any(each.recorder and each.recorder.is_output for each in wanted) and not self._hooks.enable(hooks.Writing, _on_write):
            raise Unfit("a logpoint's lines could not be kept in order with what this program prints; use trace_execution")
        self._hooks.enable(hooks.Leaving, self._on_leaving)
        self._hooks.enable(next(each.door for section, each in self._regions.items() if section.start <= gate.site < section.end), self._on_door)
        for each in wanted:
            self.accounts.begin(each)
        self._watcher.begin()

    def resume(self) -> None:
        """Put threads back past their breakpoints. LLDB 21 and later may have one hit it, having seen no hit."""
        shown, self.shown_at_sites = self.shown_at_sites, {}
        for number, gate in shown.items():
            thread = self.process.GetThreadByID(number)
            if thread.IsValid() and thread.GetFrameAtIndex(0).GetPC() == gate.site:
                Live(thread)["pc"], self.is_in_use = gate.code.moved, True
                self._watcher.begin()

    def is_hook(self, breakpoint_id: int) -> bool:
        return self._hooks.has(breakpoint_id)

    # While the program runs.

    def close(self) -> None:
        """Have every gate trap at its next pass, which lifts them all."""
        if self._memory is not None:
            self._memory.is_open = False

    def collect(self) -> None:
        if self.is_in_use:
            self.accounts.collect(is_stopped=False)

    def passes(self, site: int | None = None) -> int:
        """Count those that the gates at a site have let by, or all the gates that are armed."""
        gates = self.armed.copy().values() if site is None else (each for each in self._by_start.values() if each.site == site)
        return sum(self.memory.words[each.passes] for each in gates)

    # At a hit.

    def before_hit(self, thread: lldb.SBThread) -> None:
        if not self.is_in_use:
            return
        self.decided_stop = self.process.GetStopID()
        self.accounts.collect(is_stopped=True)
        if not self.memory.is_open:
            self.lift_all()
        elif (pc := thread.GetFrameAtIndex(0).GetPC()) in self.armed:  # it has yet to take the jump, and LLDB counts that as a hit
            self.lift(pc)

    def after_hit(self) -> None:
        if self.is_in_use:
            self.accounts.hand_out()

    def _on_door(self, frame: lldb.SBFrame) -> bool:
        verdicts.current(frame.GetThread()).is_at_door = True  # which is no place to pause
        self.send_back(frame.GetThread())
        return False

    def _on_leaving(self, _frame: lldb.SBFrame) -> bool:
        self.lift_all()
        return False

    def send_back(self, thread: lldb.SBThread) -> None:
        """Have a thread that its gate has not let by go on to the breakpoint."""
        registers = Live(thread)
        found = self.find(registers)
        if found is None:
            return
        gate, point = found
        if gate.site in self.armed and (heat := self.run.heat.get(gate.site)):
            heat.note_trap(self.memory.words[self.armed[gate.site].passes] - self._passes_when_armed[gate.site])
        self.maker.restore(registers, point, program_of(self.process).read)
        registers["pc"] = gate.code.retry
        self.lift(gate.site)

    def find(self, registers: Registers) -> tuple[Gate, Point] | None:
        """Return the gate that a thread is in, and its state there."""
        pc = registers["pc"]
        if pc in self._by_landing:
            return self._by_landing[pc], self._by_landing[pc].code.points[0]
        is_at_door = any(0 <= pc - each.door < len(self.maker.door) for each in self._regions.values())
        address = self.maker.caller_of_door(registers) if is_at_door else pc
        index = bisect.bisect_right(self._starts, address) - 1
        gate = self._by_start[self._starts[index]] if index >= 0 else None
        if gate is None or address >= gate.start + len(gate.code.data):
            return None
        return gate, gate.code.trap if is_at_door else next(point for point in reversed(gate.code.points) if point.address <= address)

    def gate_at(self, site: int) -> Gate | None:
        """Return the one that was last armed there."""
        return self._by_landing.get(site + self.maker.distances[0])

    def covering(self, address: int) -> Gate | None:
        """Return the gate whose jump has, or had, an address in its midst."""
        gates = (self.gate_at(address - back) for back in range(1, self.maker.jump_size))
        return next((gate for gate in gates if gate and any(each.address == address for each in gate.instructions)), None)

    def holds(self, thread: lldb.SBThread) -> bool:
        return self.is_in_use and (thread.GetFrameAtIndex(0).GetPC() in self.armed or self.find(Live(thread)) is not None)

    # Lifting.

    def lift(self, site: int, wanted: set[int] | None = None) -> None:
        gate = self.armed.pop(site, None)
        if gate is not None:
            is_wanted = site in (breakpoints.addresses(self.process.GetTarget()) if wanted is None else wanted)
            patches.undo(self.process.GetThreadAtIndex(0), gate.instructions, self.maker.jump(site, gate.landing), is_wanted)

    def lift_all(self) -> None:
        """Threads that are in a gate go on through it."""
        if self._memory is not None:
            self._memory.is_open = True
        wanted = breakpoints.addresses(self.process.GetTarget()) if self.armed else set()
        for site in list(self.armed):
            self.lift(site, wanted)
        self._plans.clear()

    def rest(self) -> None:
        """At a stop, once no thread is in a gate."""
        self.accounts.end()
        self._watcher.end()
        self._hooks.disable()
        self.is_in_use = False

    def has_lost_its_memory(self) -> bool:
        """As it has after an exec."""
        door = next((each.door for each in self._regions.values()), None)
        return door is not None and self.process.ReadMemory(door, len(self.maker.door), lldb.SBError()) != self.maker.door


def _on_write(frame: lldb.SBFrame) -> bool:
    """Every hit begins by delivering the rows that wait."""
    verdicts.current(frame.GetThread()).offer = _WRITE
    return False
