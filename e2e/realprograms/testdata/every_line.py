"""Runs inside LLDB. Puts a condition that never holds on every line of the user's code, and counts those that took a gate."""
import collections
import importlib
import sys
import threading

import lldb

_PACKAGE = next(name for name in sys.modules if name.startswith("debugger_mcp_") and "." not in name)
breakpoints, rules, places, sources, state, keeper, watching = (
    importlib.import_module(f"{_PACKAGE}.{name}")
    for name in ("control.breakpoints", "control.rules", "stepping.places", "sources", "state", "gates.keeper", "gates.watching"))
_RULE = rules.Rule("every line", "$rsp == 0", "", "")
_BREAKPOINTS = 200  # each is slow to make, and so is one with many places
_TRIES = 3  # the next line's breakpoint may be in the way, and is disabled at its second hit if that line takes no gate


def _is_program(path):
    """The programs' sources are installed where a library's would be."""
    return not sources.is_library_source(path) or any(name in path for name in ("duktape", "googletest", "nlohmann", "regex-syntax"))


def _first_addresses(target):
    """Those that a breakpoint on each line would have: its first in each function, but for the line that opens one."""
    first = {}
    for unit in target.GetModuleAtIndex(0).compile_unit_iter():
        for row in unit:
            address = row.GetStartAddress()
            start = address.GetSymbol().GetStartAddress()
            if row.GetLine() and row.GetEndAddress().IsValid() and address.GetFunction().IsValid() and start != address \
                    and _is_program(row.GetFileSpec().fullpath or ""):
                first.setdefault((start.GetFileAddress(), row.GetFileSpec().GetFilename(), row.GetLine()), address)
    return list({address.GetFileAddress(): address for address in first.values()}.values())


def _is_refused(run, address):
    return address in run.heat and (run.heat[address].unfit is not None or run.keeper.midway_entries[address] > 0)


def begin():
    target = lldb.debugger.GetSelectedTarget()
    addresses, run = _first_addresses(target), state.of_process(target.GetProcess())
    # A changed breakpoint lifts every gate, and each line that takes none is disabled below.
    watching.Watcher._listen = lambda _: threading.Event().wait()

    run.refusals, arm = {}, keeper.Keeper.arm

    def noting_refusals(self, frame, heat):
        try:
            return arm(self, frame, heat)
        except keeper.Unfit as unfit:
            run.refusals[frame.GetPC()] = str(unfit)
            raise

    keeper.Keeper.arm = noting_refusals

    def add(part):
        def on_hit(frame):
            if run.refusals.get(frame.GetPC()) == keeper.patches.CROWDED and run.heat[frame.GetPC()].hits < _TRIES:
                run.heat[frame.GetPC()].unfit = None
            if _is_refused(run, frame.GetPC()):
                point.FindLocationByAddress(frame.GetPC()).SetEnabled(False)
                return False
            return rules.should_stop(frame, _RULE)

        point = breakpoints.hide(breakpoints.create_scripted(target, places.Nowhere), "every line", None, on_hit)
        for address in part:
            point.AddLocation(address)

    with breakpoints.unannounced(target):
        for index in range(_BREAKPOINTS):
            add(addresses[index::_BREAKPOINTS])
    print(len(addresses), "lines")


def count():
    run = state.of_process(lldb.debugger.GetSelectedTarget().GetProcess())
    gated = [address for address in run.heat if run.keeper.gate_at(address) and not run.keeper.midway_entries[address]]
    print(len(gated), "of", len(run.heat), "lines that ran took a gate, which let", sum(map(run.keeper.passes, gated[::20])) * 20, "passes by, roughly")
    for reason, lines in collections.Counter(run.refusals.get(address, "none") for address in set(run.heat) - set(gated)).most_common():
        print(f"{lines}: {reason}")
