"""Gets memory in the program for probes."""
from __future__ import annotations

import contextlib
import mmap
import os
from typing import TYPE_CHECKING

import lldb

from .. import state
from ..control import breakpoints
from ..machine import procfs, raw, stub, system_calls
from ..machine.registry import processor_of
from . import installation

if TYPE_CHECKING:
    from ..operations.contract import Area, MapProbesAnswer, MapProbesRequest

_FIXED, _NO_RESERVE, _WIPE_ON_FORK = 0x10, 0x4000, 18  # Python's mmap lacks these
_HERE = -100  # the folder of a relative path


class Areas:
    def __init__(self, process: lldb.SBProcess) -> None:
        self.memory, self._mapped = os.open(f"/proc/{process.GetProcessID()}/mem", os.O_RDWR), list["Area"]()

    def __del__(self) -> None:
        with contextlib.suppress(AttributeError):  # it could not be opened
            os.close(self.memory)

    @property
    def is_lost(self) -> bool:
        """As they are after an exec."""
        return any(not os.pread(self.memory, 1, each["private"]) for each in self._mapped)

    def replace(self, frame: lldb.SBFrame, request: MapProbesRequest) -> list[Area]:
        while self._mapped:
            area = self._mapped.pop()
            system_calls.call(frame, "munmap", area["start"], area["end"] - area["start"])
        shared = system_calls.call(frame, "openat", _HERE, os.fsencode(request["shared"]) + b"\0", os.O_RDWR | os.O_CLOEXEC)
        try:
            for choices in request["choices"]:
                area = self._first_free(frame, choices)
                self._mapped.append(area)
                system_calls.call(frame, "madvise", area["private"], raw.PAGE, _WIPE_ON_FORK)
                os.pwrite(self.memory, b"\1", area["private"])
                system_calls.call(frame, "mmap", area["shared"], request["sharedSize"], mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_SHARED | _FIXED, shared, 0)
        finally:
            system_calls.call(frame, "close", shared)
        return self._mapped

    def _first_free(self, frame: lldb.SBFrame, choices: list[Area]) -> Area:
        for area in choices:
            if system_calls.map_at(frame, area["start"], area["end"] - area["start"], mmap.PROT_READ | mmap.PROT_EXEC,
                                   mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _NO_RESERVE):
                return area
        raise OSError("no place is free")


def prepare(process: lldb.SBProcess, request: MapProbesRequest) -> MapProbesAnswer:
    run, target = state.of_process(process), process.GetTarget()
    breakpoints.release(target, installation.OWNER, is_stopped=True)
    try:
        if run.probe_areas is None or run.probe_areas.is_lost:
            run.probe_areas = Areas(process)
        areas = run.probe_areas.replace(_free_frame(process), request)
    except stub.Starved as error:
        return {"obstacle": str(error)}
    except OSError as error:
        return {"obstacle": f"the program has no room for our code, or may not map any ({error})"}
    return {"areas": areas, "breakpoints": sorted(breakpoints.addresses(target)), "threadWord": _thread_word(process)}


def _free_frame(process: lldb.SBProcess) -> lldb.SBFrame:
    """Return one that can make a system call. Linux would forget the one that a thread waits in, so that is begun again."""
    for thread in process:
        if procfs.system_call_of(thread.GetThreadID()) is None:
            return thread.GetFrameAtIndex(0)
    thread = process.GetThreadAtIndex(0)
    processor_of(process.GetTarget()).restart_system_call(thread.GetFrameAtIndex(0), procfs.system_call_of(thread.GetThreadID()) or 0)
    return thread.GetFrameAtIndex(0)


def _thread_word(process: lldb.SBProcess) -> int:
    processor, thread = processor_of(process.GetTarget()), process.GetThreadAtIndex(0)
    if not all(processor.thread_descriptor(each.GetFrameAtIndex(0)) for each in process):
        return -1
    place = (processor.thread_descriptor(thread.GetFrameAtIndex(0)) or 0) + processor.thread_id_offset
    return processor.thread_id_offset if int.from_bytes(raw.read(process, place, 4), "little") == thread.GetThreadID() else 0
