"""Runs inside gdb, and supplies what its DAP server lacks."""

from __future__ import annotations

import contextlib
import json
import locale
import os
import re
import signal
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import gdb
from gdb.dap.server import send_event
from gdb.FrameDecorator import FrameDecorator

# gdb runs this file alone, so it can import nothing else of ours.
if TYPE_CHECKING:
    from gdb.FrameDecorator import SymValueWrapper

    from ..lldb.operations.contract import Crash, Disposition, Rule

NULL_PAGE = 4096
CRASH_DEPTH = 24
SETTINGS = (
    "set confirm off",
    "set debuginfod enabled off",
    "set print thread-events off",
    "set print symbol off",
    "set print repeats unlimited",
    "set print null-stop on",
    "set unwindonsignal on",
    "set unwind-on-timeout on",
    "set direct-call-timeout 5",
    # The C++ library's printers, which a gdb from outside the distribution does not know of.
    "add-auto-load-scripts-directory /usr/share/gdb/auto-load",
    "add-auto-load-safe-path /usr/share/gdb/auto-load",
)


def dap_part(module: str, name: str) -> Any:
    """One of the DAP server's private names, or None in a version that lacks it."""
    return getattr(sys.modules.get("gdb.dap." + module), name, None)


def forget_values(_event: object = None) -> None:
    """The server keeps a frame's values until the program resumes, even if they are written."""
    scopes = dap_part("scopes", "frame_to_scope")
    if scopes:
        scopes.clear()


class Calls:
    """Keeps a call in an expression from passing for a resume, which would void every frame id."""

    def __init__(self) -> None:
        self.depth = 0
        handlers = [
            (gdb.events.cont, dap_part("events", "_cont")),
            (gdb.events.cont, dap_part("frames", "_clear_frame_ids")),
            (gdb.events.cont, dap_part("scopes", "clear_scopes")),
            (gdb.events.cont, dap_part("varref", "clear_vars")),
            (gdb.events.stop, dap_part("events", "_on_stop")),
        ]
        self.handlers = [(registry, handler) for registry, handler in handlers if handler]
        announcer = dap_part("events", "_on_inferior_call")
        if announcer:
            gdb.events.inferior_call.disconnect(announcer)
        gdb.events.inferior_call.connect(self.on_call)

    def on_call(self, event: gdb.Event) -> None:
        begins = isinstance(event, gdb.InferiorCallPreEvent)
        self.depth += 1 if begins else -1
        for registry, handler in self.handlers:
            if begins and self.depth == 1:
                registry.disconnect(handler)
            elif self.depth == 0:
                registry.connect(handler)
        forget_values()


def filled_in(match: re.Match[str]) -> str:
    try:
        return str(gdb.parse_and_eval(match[1]))
    except gdb.error as error:
        return f"<{error}>"


def is_due(count: str, hits: int) -> bool:
    number = int(count.lstrip(">=%"))
    if count.startswith("%"):
        return hits % number == 0
    return hits >= number if count.startswith(">=") else hits == number


class Hit(gdb.Function):
    """The condition of every breakpoint: applies a rule, given as JSON in hexadecimal."""

    def __init__(self, calls: Calls, log_path: str) -> None:
        super().__init__("_debugger_mcp_hit")
        self.calls, self.log_path = calls, log_path
        self.hits: dict[str, int] = {}

    def invoke(self, encoded: gdb.Value) -> bool:
        if self.calls.depth:
            return False
        rule: Rule = json.loads(bytes.fromhex(encoded.string()))
        try:
            if "when" in rule and not gdb.parse_and_eval(rule["when"]):
                return False
        except gdb.error as error:
            text = f"The condition `{rule['when']}` could not be evaluated, so it stopped: {error}"
            send_event("output", {"category": "important", "output": text})
            return True
        hits = self.hits[rule["at"]] = self.hits.get(rule["at"], 0) + 1
        if "count" in rule and not is_due(rule["count"], hits):
            return False
        if "log" not in rule:
            return True
        # On the program's own terminal, so that the two stay in order.
        with open(os.open(self.log_path, os.O_WRONLY | os.O_NOCTTY), "w", encoding="utf-8", errors="replace") as log:
            print(re.sub(r"\{([^{}]+)\}", filled_in, rule["log"]), file=log)
        return False


def is_undeclared(symbol: gdb.Symbol, frame: gdb.Frame) -> bool:
    place = frame.find_sal()
    if symbol.is_argument or not symbol.is_variable or symbol.addr_class == gdb.SYMBOL_LOC_STATIC:
        return False
    # Code for this line that follows a later line's is a loop's step, so its variable is set.
    return symbol.line > place.line or (symbol.line == place.line and not follows_later_line(frame, place))


def follows_later_line(frame: gdb.Frame, place: gdb.Symtab_and_line) -> bool:
    block = frame.block()
    while block.function is None and block.superblock:
        block = block.superblock
    address = place.pc
    while address > block.start:
        before = gdb.find_pc_line(address - 1)
        if before.line != place.line:
            return before.line > place.line
        address = before.pc
    return False


class Declared(FrameDecorator):
    """Leaves out the locals that still hold garbage, on which a container's printer can run for ever."""

    def frame_locals(self) -> list[SymValueWrapper]:
        frame = self.inferior_frame()
        return [local for local in super().frame_locals() or () if not is_undeclared(local.symbol(), frame)]


class DeclaredFilter:
    name, priority, enabled = "debugger-mcp", 0, True

    def filter(self, frames: Iterator[FrameDecorator]) -> Iterator[Declared]:
        return map(Declared, frames)


def undeclared() -> list[str]:
    frame = gdb.selected_frame()
    symbols = [local.symbol() for local in FrameDecorator(frame).frame_locals() or ()]
    return [symbol.name for symbol in symbols if is_undeclared(symbol, frame)]


def innermost_functions() -> str:
    names: list[str] = []
    frame: gdb.Frame | None = gdb.newest_frame()
    with contextlib.suppress(gdb.error):
        while frame and len(names) < CRASH_DEPTH:
            names.append(frame.name() or "")
            frame = frame.older()
    return " ".join(names)


def disposition(number: int) -> Disposition:
    with open(f"/proc/{gdb.selected_inferior().pid}/status", encoding="utf-8") as status:
        masks = dict(line.split(":", 1) for line in status)
    bit = 1 << (number - 1)
    if int(masks["SigCgt"], 16) & bit:
        return "handled"
    return "ignored" if int(masks["SigIgn"], 16) & bit else "default"


def in_c(expression: str) -> gdb.Value:
    with gdb.with_parameter("language", "c"):
        return gdb.parse_and_eval(expression)


def abort_facts(functions: str) -> Crash:
    facts: Crash = {"kind": "abort"}
    if "__cxa_throw" in functions or "__cxa_rethrow" in functions:
        facts["kind"] = "uncaught"
    elif "std::terminate" in functions:
        facts["kind"] = "terminate"
    elif "__assert_fail" in functions:
        facts["kind"] = "assert"
    with contextlib.suppress(gdb.error):  # glibc stores the message after its size
        facts["message"] = in_c("*(char **)&__abort_msg + sizeof(int)").string(errors="replace")
    return facts


def signal_facts(name: str) -> Crash:
    facts: Crash = {"kind": "signal", "signal": name}
    with contextlib.suppress(gdb.error, OSError):
        info = in_c("$_siginfo")
        facts["number"], code = int(info["si_signo"]), int(info["si_code"])
        if code <= 0:
            facts["sender"] = int(info["_sifields"]["_kill"]["si_pid"])
            facts["raised"] = facts["sender"] == gdb.selected_inferior().pid
        elif name in ("SIGSEGV", "SIGBUS", "SIGILL"):
            address = int(info["_sifields"]["_sigfault"]["si_addr"])
            facts["code"], facts["address"] = code, hex(address)
            if name == "SIGSEGV" and code == 1 and address < NULL_PAGE:
                facts["kind"] = "null"
        facts["disposition"] = disposition(facts["number"])
    if name == "SIGABRT" and facts.get("raised"):
        facts.update(abort_facts(innermost_functions()))
    return facts


class Stops:
    """Remembers the signal of the last stop, which the server does not pass on."""

    def __init__(self, calls: Calls) -> None:
        self.calls = calls
        self.signal: str | None = None
        gdb.events.stop.connect(self.on_stop)

    def on_stop(self, event: gdb.Event) -> None:
        if not self.calls.depth:
            self.signal = getattr(event, "stop_signal", None)

    def crash(self) -> Crash:
        if self.signal:
            return signal_facts(self.signal)
        function = gdb.newest_frame().name() or ""
        if function.endswith("rust_panic"):
            return {"kind": "panic"}
        if "__cxa_throw" not in function:
            return {}
        try:
            return {"kind": "throw", "type": str(gdb.parse_and_eval("$_exception").type)}
        except gdb.error:  # this C++ library has no probes
            return {"kind": "throw"}


def killer() -> str:
    number = gdb.convenience_variable("_exitsignal")
    if number is None:
        return ""
    return next((known.name for known in signal.Signals if known == int(number)), f"signal {int(number)}")


class Question(gdb.Command):
    """Answers one of the sidecar's questions, in JSON."""

    def __init__(self, answers: dict[str, Callable[[], object]]) -> None:
        super().__init__("debugger-mcp", gdb.COMMAND_OBSCURE)
        self.answers = answers

    def invoke(self, question: str, _from_tty: bool) -> None:
        gdb.write(json.dumps(self.answers[question]()))


def break_on_rust_panic() -> None:
    for name in ("__rustc::rust_panic", "rust_panic"):
        with contextlib.suppress(gdb.error):
            gdb.decode_line(name)
            gdb.Breakpoint(function=name)
            return


def use_utf8() -> None:
    """With no locale, gdb takes text for ASCII, and its server fails at any other name or path."""
    if gdb.host_charset() not in ("ANSI_X3.4-1968", "US-ASCII", "ASCII"):
        return
    with contextlib.suppress(locale.Error):  # without it, gdb only escapes more of a string
        locale.setlocale(locale.LC_CTYPE, "C.UTF-8")
    with contextlib.suppress(gdb.error):  # a gdb that was built without iconv
        gdb.execute("set charset UTF-8", to_string=True)


def install(log_path: str) -> None:
    use_utf8()
    for setting in SETTINGS:
        with contextlib.suppress(gdb.error):  # older versions lack some
            gdb.execute(setting, to_string=True)
    calls = Calls()
    Hit(calls, log_path)
    Question({"crash": Stops(calls).crash, "undeclared": undeclared, "killer": killer})
    gdb.frame_filters[DeclaredFilter.name] = DeclaredFilter()
    gdb.events.memory_changed.connect(forget_values)
    gdb.events.register_changed.connect(forget_values)
    break_on_rust_panic()
