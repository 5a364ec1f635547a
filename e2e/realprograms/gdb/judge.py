"""Runs in gdb. Reads a core file's name and our frames from each line of stdin, and writes a verdict to descriptor 3."""
from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterator

import gdb
from languages import MATCHERS
from matching import DIFFERENT, LACKING, UNMATCHED, Verdict
from shown import parse

LANGUAGE = os.environ["JUDGED_LANGUAGE"]
RANGE = re.compile(r"Range (\w+)-(\w+): (.*\n?.*)")
SCRATCH_REGISTER = re.compile(r"\$(r[acd]x|r[sd]i|r8|r9|r1[01])\b")
LABEL = "__CORE_ADDR"  # the type that gdb gives one
COMPILERS_OWN = re.compile(r"__(func__|FUNCTION__|PRETTY_FUNCTION__|in_chrg|closure|vtt_parm|for_\w+)")  # which we hide on purpose


def frames() -> Iterator[gdb.Frame]:
    frame = gdb.newest_frame()
    while frame is not None:
        yield frame
        frame = frame.older()


def same_frame(ours: dict) -> gdb.Frame | None:
    """Inlined calls share their registers. They count from the outermost, as LLDB hides one that is about to start."""
    found = []
    for frame in frames():
        if (frame.pc(), int(frame.read_register("rsp"))) == (ours["pc"], ours["sp"]):
            found.insert(0, frame)
        elif found:
            break
    return found[ours["inlinedIn"]] if ours["inlinedIn"] < len(found) else None


def end_of_argument_stores(frame: gdb.Frame) -> int:
    """Zig stores its arguments after the prologue, and until then gdb shows what was on the stack. Return 0 if they are stored."""
    if LANGUAGE != "zig" or frame.newer() or frame.type() != gdb.NORMAL_FRAME or frame.function() is None:
        return 0
    prologue, row = gdb.find_pc_line(int(frame.function().value().address)), frame.find_sal()
    return row.last + 1 if row.line == prologue.line and row.pc == prologue.last + 1 else 0


def is_misplaced(symbol: gdb.Symbol, frame: gdb.Frame) -> bool:
    """For an argument passed by address, LLVM names no place or only the register that it came in. gdb reads that even in a caller."""
    if LANGUAGE not in ("rust", "zig") or not symbol.is_argument:
        return False
    try:
        if symbol.value(frame).is_optimized_out and not symbol.value(frame).address:
            return True
    except gdb.error:
        pass
    ranges = RANGE.findall(gdb.execute(f"info address {symbol.name}", to_string=True)) if frame.pc() != gdb.newest_frame().pc() else []
    return any(int(start, 16) < frame.pc() <= int(end, 16) and SCRATCH_REGISTER.search(place) for start, end, place in ranges)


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
        verdict.add(UNMATCHED, f"{ours['heading']}: gdb has no such frame", sum(parse(v["text"]).scalars() for v in variables))
        return
    if not ours["hasMoved"] and (end := end_of_argument_stores(frame)):
        verdict.retry_at = end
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
        if named and shown.kind != "problem" and is_misplaced(named[0], frame):
            verdict.add(UNMATCHED, f"{name}: gdb has no sound place for it", shown.scalars())
        elif named:
            MATCHER(verdict).match(name, shown, lambda symbol=named[0]: symbol.value(frame))
        else:
            verdict.add(UNMATCHED, f"{name}: gdb has no such variable", shown.scalars())
    verdict.context = ""
    placed = {symbol.name for symbol in theirs if symbol.addr_class != gdb.SYMBOL_LOC_OPTIMIZED_OUT}
    for name in placed - {variable["name"] for variable in variables} - set(ours["undeclared"] or ()):
        if not COMPILERS_OWN.fullmatch(name):
            verdict.add(LACKING, f"{name} in {place}")


MATCHER = MATCHERS[LANGUAGE]
MATCHER.load_printers()
gdb.execute("set backtrace past-main on")
gdb.execute("set print asm-demangle on")
gdb.execute("set max-value-size unlimited")
gdb.execute("set stack-cache off")  # it would outlive a core file, as the next has the same process id
gdb.execute("set debug-file-directory")  # glibc's would be read again with each core file, for most of the run's time
with open(3, "w") as verdicts:
    for request in map(json.loads, sys.stdin):
        gdb.execute(f"core-file {request['core']}", to_string=True)
        result = Verdict()
        for shown_frame in request["frames"] or ():
            judge_frame(shown_frame, result)
        print(json.dumps({"counts": result.counts, "notes": result.notes, "retryAt": result.retry_at}), file=verdicts, flush=True)
