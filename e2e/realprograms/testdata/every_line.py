"""Runs inside LLDB. Puts a condition that never holds on every line of the user's code, and counts those that took a gate."""
import importlib
import sys

import lldb

_PACKAGE = next(name for name in sys.modules if name.startswith("debugger_mcp_") and "." not in name)
breakpoints, rules, places, sources, state = (
    importlib.import_module(f"{_PACKAGE}.{name}") for name in ("control.breakpoints", "control.rules", "stepping.places", "sources", "state"))
_RULE = rules.Rule("every line", "$rsp == 0", "", "")
_BREAKPOINTS = 200  # each is slow to make, and so is one with many places


def _first_addresses(target):
    """Those that a breakpoint on each line would have: its first in each function, but for the line that opens one."""
    first = {}
    for unit in target.GetModuleAtIndex(0).compile_unit_iter():
        for row in unit:
            address = row.GetStartAddress()
            start = address.GetSymbol().GetStartAddress()
            if row.GetLine() and row.GetEndAddress().IsValid() and address.GetFunction().IsValid() and start != address \
                    and not sources.is_library_source((row.GetFileSpec().fullpath or "").replace("/usr/share/", "/").replace("/usr/src/", "/")):
                first.setdefault((start.GetFileAddress(), row.GetFileSpec().GetFilename(), row.GetLine()), address)
    return list({address.GetFileAddress(): address for address in first.values()}.values())


def _is_refused(run, address):
    return address in run.heat and (run.heat[address].unfit is not None or run.keeper.midway_entries[address] > 0)


def begin():
    target = lldb.debugger.GetSelectedTarget()
    addresses, run = _first_addresses(target), state.of_process(target.GetProcess())

    def add(part):
        def on_hit(frame):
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
