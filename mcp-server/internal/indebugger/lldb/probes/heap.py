"""Tells when a block that holds some address is allocated or freed."""
from __future__ import annotations

import functools
import math
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import lldb

from .. import stacks
from ..binding import catalogs
from ..control import verdicts
from ..gates.contexts import Live
from ..machine import raw
from ..machine.registry import processor_of
from .functions import Finder
from .installation import OWNER, Installation
from .slow import Sites, instructions_in

if TYPE_CHECKING:
    from ..operations.contract import Allocator, Function

_NO_BLOCK = -1
_OF_C: dict[str, Allocator] = {
    "malloc": {"factors": [0]}, "calloc": {"factors": [0, 1]}, "realloc": {"factors": [1], "freed": 0}, "free": {"freed": 0},
    "aligned_alloc": {"factors": [1]}, "memalign": {"factors": [1]}, "valloc": {"factors": [0]}, "posix_memalign": {"factors": [2], "out": 0}}
# The C++ runtimes' call those of C, and a sanitizer's do not.
_OF_CPP: dict[str, Allocator] = {**{name: {"factors": [0]} for name in ("_Znwm", "_Znam")},
                                 **{name: {"freed": 0} for name in ("_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm")}}
_OF_ZIG = re.compile(rb"(?<=\0)heap\.(?:debug_allocator\.DebugAllocator\([^\0]*\)|SmpAllocator)\.(alloc|free)(?=\0)")
_DEEPEST_ALLOCATOR = 8  # frames
_MOST_SLOW_CALLS = 500  # which take some seconds


class Block(NamedTuple):
    start: int
    size: int


# Takes the thread, the block, and whether it is new.
Listener = Callable[[lldb.SBThread, Block, bool], None]


def find_allocators(finder: Finder) -> None:
    for catalog in catalogs.of_target(finder.target):
        module = catalog.module
        if not (module.GetFileSpec().GetFilename() or "").startswith("ld-"):  # the loader's own serve only until the C library has begun
            is_sanitizer = module.FindSymbol("__asan_init", lldb.eSymbolTypeCode).IsValid()
            for name, allocator in {**_OF_C, **(_OF_CPP if is_sanitizer else {})}.items():
                _add(finder, module.FindSymbol(name, lldb.eSymbolTypeCode), allocator)
        for found in _OF_ZIG.finditer(catalog.symbol_names) if module == finder.target.GetModuleAtIndex(0) else ():
            first = 1 + module.FindSymbol("builtin.returnError").IsValid()  # after the allocator itself, and any trace of errors
            _add(finder, module.FindSymbol(found[0].decode()), {"factors": [first]} if found[1] == b"alloc" else {"freed": first})


def _add(finder: Finder, symbol: lldb.SBSymbol, allocator: Allocator) -> None:
    target, function = finder.target, finder.add_symbol(symbol)
    known = function or finder.found.get(symbol.GetStartAddress().GetLoadAddress(target))
    if known is not None and "continues" not in allocator and (function or "continues" in known["allocator"]):
        known["allocator"] = allocator
    if function is None or not ("factors" in allocator or "continues" in allocator):
        return
    function["allocator"] = allocator
    for each in instructions_in(target, function["ranges"]):
        operand = each.GetOperands(target) or ""
        if each.GetMnemonic(target) == "jmp" and re.fullmatch(r"0x\w+", operand):
            onward = target.ResolveLoadAddress(int(operand, 16)).GetSymbol()
            if onward.GetType() == lldb.eSymbolTypeCode and onward.GetStartAddress().GetSection() == symbol.GetStartAddress().GetSection():
                _add(finder, onward, {"continues": True})


class Heap:
    def __init__(self, process: lldb.SBProcess, allocators: list[Function], watched: int, listener: Listener) -> None:
        self._process, self._allocators, self._watched, self._listener = process, allocators, watched, listener
        self._block: Block | None = None
        self._installation: Installation | None = None
        self._sites: Sites | None = None
        self.is_heeded = True
        self._slow_calls = 0

    def use_probes(self, installation: Installation) -> None:
        self._installation = installation
        for routines in installation.probes["routines"]:
            installation.break_at(routines["notice"], functools.partial(self._on_notice, installation))
        self._tell_probes()

    def use_breakpoints(self, on_giving_up: Callable[[], None]) -> None:
        sites = self._sites = Sites(self._process.GetTarget(), OWNER)
        sites.add([(each["site"], functools.partial(self._on_call, sites, on_giving_up, each["allocator"])) for each in self._allocators
                   if "continues" not in each["allocator"]])

    def heed(self, is_heeded: bool) -> None:
        """What it does not heed leaves the block unknown."""
        self.is_heeded, self._block = is_heeded, None
        self._tell_probes()
        if self._sites and not is_heeded:
            self._sites.is_wanted = False

    def _tell_probes(self) -> None:
        if self._installation:
            probes = self._installation.probes
            self._installation.set_word(probes["watchedAt"], self._watched if self.is_heeded else _NO_BLOCK)
            self._installation.set_word(probes["blockAt"], self._block.start if self._block else _NO_BLOCK)

    def is_within_allocator(self, thread: lldb.SBThread, first_frame: int = 0) -> bool:
        real = [frame for frame in stacks.frames(thread, _DEEPEST_ALLOCATOR) if not frame.IsInlined()]
        return any(each["ranges"][0] <= frame.GetPC() < each["ranges"][1] for frame in real[first_frame:] for each in self._allocators)

    def _on_notice(self, installation: Installation, frame: lldb.SBFrame) -> bool:
        thread, probes = frame.GetThread(), installation.probes
        verdicts.current(thread).is_at_door = True
        block = Block(Live(thread)[probes["block"]], Live(thread)[probes["size"]])
        installation.evacuation.take_out(Live(thread))
        try:
            if not self.is_within_allocator(thread, first_frame=1):  # as realloc calls malloc and free
                self._note(thread, block)
        finally:
            installation.evacuation.put_back(Live(thread))
        return False

    def _note(self, thread: lldb.SBThread, block: Block) -> None:
        """One of no size is being freed."""
        if block.size and 0 <= self._watched - block.start < block.size:
            self._block = block
            self._listener(thread, block, True)
        elif not block.size and self._block and block.start == self._block.start:
            block, self._block = self._block, None
            self._listener(thread, block, False)
        self._tell_probes()

    def _on_call(self, sites: Sites, on_giving_up: Callable[[], None], allocator: Allocator, frame: lldb.SBFrame) -> bool:
        thread, processor = frame.GetThread(), processor_of(self._process.GetTarget())
        self._slow_calls += 1
        if self._slow_calls > _MOST_SLOW_CALLS or not processor.argument_registers:
            self.heed(False)
            on_giving_up()
        if not self.is_heeded or self.is_within_allocator(thread, first_frame=1):
            return True
        if "freed" in allocator:
            self._note(thread, Block(processor.argument(frame, allocator["freed"]) or 0, 0))
        if "factors" in allocator:
            size, cfa = math.prod(processor.argument(frame, index) or 0 for index in allocator["factors"]), frame.GetCFA()
            out = processor.argument(frame, allocator["out"]) if "out" in allocator else None
            result = processor.result_register

            def on_return(caller: lldb.SBFrame) -> bool:
                if caller.GetSP() != cfa:
                    return True
                if size:
                    self._note(caller.GetThread(), Block((raw.word(self._process, out) if out else raw.register(caller, result)) or 0, size))
                return False

            sites.add([(stacks.caller(frame).GetPC(), on_return)])
        return True
