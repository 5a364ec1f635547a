"""Runs in gdb. Reads a core file's name and our frames from each line of stdin, and writes a verdict to descriptor 3."""
from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterator

import gdb
from languages import MATCHERS
from matching import DIFFERENT, LACKING, UNMATCHED, Verdict, last_name
from shown import parse

LABEL = "__CORE_ADDR"  # the type that gdb gives one
COMPILERS_OWN = re.compile(r"__(func__|FUNCTION__|PRETTY_FUNCTION__|in_chrg|vtt_parm|for_\w+)")  # which we hide on purpose


def frames() -> Iterator[gdb.Frame]:
    frame = gdb.newest_frame()
    while frame is not None:
        yield frame
        frame = frame.older()


def same_frame(ours: dict) -> gdb.Frame | None:
    """Inlined calls share their registers, and LLDB hides those that the innermost frame is about to enter."""
    found = []
    for frame in frames():
        if (frame.pc(), int(frame.read_register("rsp"))) == (ours["pc"], ours["sp"]):
            found.append(frame)
        elif found:
            break
    if found and found[0].level():
        found = found[ours["inlined"]:][:1]
    elif len(found) > 1:
        name = last_name(ours["heading"].split(" ", 1)[1].rpartition(" at ")[0])
        found = [frame for frame in found if last_name(frame.name() or "") == name]
    return found[0] if len(found) == 1 else None


def symbols(frame: gdb.Frame) -> list[gdb.Symbol]:
    """Return the frame's variables, from the innermost block out."""
    found = []
    try:
        block = frame.block()
    except RuntimeError:
        return found
    while block is not None and not block.is_static:
        found += [symbol for symbol in block if (symbol.is_variable or symbol.is_argument) and symbol.type.name != LABEL]
        block = None if block.function else block.superblock
    return found


def judge_frame(ours: dict, verdict: Verdict) -> None:
    frame, variables = same_frame(ours), ours["variables"] or []
    if frame is None:
        verdict.add(UNMATCHED, f"{ours['heading']}: gdb has no such frame, or several", sum(parse(v["text"]).scalars() for v in variables))
        return
    frame.select()
    verdict.counts["frames"] += 1
    theirs, line = symbols(frame), frame.find_sal().line
    place = f"{ours['heading'][:200]} ({ours['pc']:#x})"
    for variable in variables:
        verdict.counts["variables"] += 1
        name, text = variable["name"], variable["text"]
        verdict.context = f"\nin {place}\n{name} = {text}"
        # One that is not declared yet hides no other.
        named = sorted((symbol for symbol in theirs if symbol.name == name), key=lambda symbol: symbol.line > line)
        try:
            shown = parse(text)
        except ValueError as error:
            verdict.add(DIFFERENT, f"our text does not parse: {error}")
            continue
        if named:
            MATCHER(verdict).match(name, shown, lambda symbol=named[0]: symbol.value(frame))
        else:
            verdict.add(UNMATCHED, f"{name}: gdb has no such variable", shown.scalars())
    verdict.context = ""
    for name in {symbol.name for symbol in theirs} - {variable["name"] for variable in variables} - set(ours["undeclared"] or ()):
        if not COMPILERS_OWN.fullmatch(name):
            verdict.add(LACKING, f"{name} in {place}")


MATCHER = MATCHERS[os.environ["JUDGED_LANGUAGE"]]
MATCHER.load_printers()
gdb.execute("set backtrace past-main on")
gdb.execute("set max-value-size unlimited")
gdb.execute("set stack-cache off")  # it would outlive a core file, as the next has the same process id
gdb.execute("set debug-file-directory")  # glibc's would be read again with each core file, for most of the run's time
with open(3, "w") as verdicts:
    for request in map(json.loads, sys.stdin):
        gdb.execute(f"core-file {request['core']}", to_string=True)
        result = Verdict()
        for shown_frame in request["frames"] or ():
            judge_frame(shown_frame, result)
        print(json.dumps({"counts": result.counts, "notes": result.notes}), file=verdicts, flush=True)
