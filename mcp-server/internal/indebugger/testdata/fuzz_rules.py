"""A seeded fuzz of breakpoint rules, in LLDB's script and in gdb's, with stand-ins for both: fuzz_rules.py ADAPTER_FOLDER SEEDS."""
import contextlib
import importlib
import io
import json
import os
import random
import runpy
import sys
import tempfile
import types
from types import SimpleNamespace

PIECES = ["{", "}", "{}", "{n}", "{n}", "{bad}", "{odd}", "n", " ", "%", "%s", "\\", "\\1", "\\g<0>", "\n", "\0", "`1+1`", "$x", '"', "é", "\U0001F600"]
ODD = "{n} \\1 %s"  # a value that looks like more to fill in
CONDITIONS = {"": lambda n: True, "even": lambda n: n % 2 == 0, "never": lambda n: False}
state = SimpleNamespace(n=0, stop=0, run=0)


class Failure(Exception):
    pass


def evaluate(text):
    if text in CONDITIONS:
        return CONDITIONS[text](state.n)
    if text not in ("n", "odd"):
        raise Failure("unknown")
    return state.n if text == "n" else ODD


def stand_in(name, **members):
    sys.modules[name] = types.ModuleType(name)
    vars(sys.modules[name]).update(members)


gdb_problems = []
stand_in("lldb")
stand_in("script", __path__=[os.path.join(sys.argv[1], "lldb")])
stand_in("script.expressions", __path__=[])
stand_in("script.expressions.expressions", is_true=lambda _, text: evaluate(text), show=lambda _, text: str(evaluate(text)))
stand_in("gdb", error=Failure, parse_and_eval=evaluate, Command=object, Function=type("Function", (), {"__init__": lambda self, name: None}))
stand_in("gdb.dap.server", send_event=lambda _, body: gdb_problems.append(body["output"]))
stand_in("gdb.FrameDecorator", FrameDecorator=object)
rules = importlib.import_module("script.control.rules")
bridge = runpy.run_path(os.path.join(sys.argv[1], "gdb", "bridge.py"))

process = SimpleNamespace(GetUniqueID=lambda: state.run, GetStopID=lambda: state.stop)
thread = SimpleNamespace(GetProcess=lambda: process, GetThreadID=lambda: 1)
frame = SimpleNamespace(GetThread=lambda: thread)


def in_lldb(terminal):
    def hit(rule):
        stops = rules.should_stop(frame, **rule)
        assert rules.should_stop(frame, **rule) == stops, "a second spelling of the file decides otherwise"
        return stops

    state.run += 1
    rules.begin_run(terminal)
    return hit, rules.problems


def in_gdb(terminal):
    function = bridge["Hit"](SimpleNamespace(depth=0), terminal)
    return lambda rule: function.invoke(SimpleNamespace(string=json.dumps(rule).encode().hex)), gdb_problems


def filled(message):
    """Only an innermost pair of braces with something between them is a placeholder."""
    done, *rest = message.split("{")
    for part in rest:
        inside, brace, after = part.partition("}")
        if not (inside and brace):
            done += "{" + part
            continue
        try:
            done += f"{evaluate(inside)}{after}"
        except Failure as failure:
            done += f"<{failure}>{after}"
    return done


def random_rule(rng, place):
    """Return a rule as the sidecar sends it, and which of the hits that meet its condition are due."""
    number, every = rng.randrange(1, 13), range(1, 100)
    count, due = rng.choice([("", every), (f"{number}", [number]), (f">={number}", every[number - 1:]), (f"%{number}", every[number - 1::number])])
    rule = {"at": place, "when": rng.choice([*CONDITIONS, "bad"]), "count": count, "log": "".join(rng.choices(PIECES, k=rng.choice([0, 1, 8])))}
    return {name: text for name, text in rule.items() if text}, due


def follows_the_rules(rng, begin, terminal, printed):
    hit, problems = begin(terminal)
    places = {place: random_rule(rng, place) for place in ("a.c:1", "a.c:12")}
    met = dict.fromkeys(places, 0)
    for _ in range(30):
        state.n, state.stop = rng.randrange(100), state.stop + 1
        rule, due = places[rng.choice(list(places))]
        is_broken = rule.get("when") == "bad"
        holds = not is_broken and evaluate(rule.get("when", ""))
        met[rule["at"]] += holds
        acts = holds and met[rule["at"]] in due
        want = (is_broken or acts and "log" not in rule, filled(rule["log"]) + "\n" if acts and "log" in rule else "", is_broken)
        problems.clear()
        got = (hit(rule), printed(), any("`bad`" in problem for problem in problems))
        assert got == want, f"{rule}, at hit {met[rule['at']]}\n got {got}\nwant {want}"


def logs_to_the_console_once_the_terminal_has_gone(folder):
    hit, _ = in_lldb(os.path.join(folder, "gone"))
    with contextlib.redirect_stdout(io.StringIO()) as console:
        assert not hit({"log": "still {odd}"})
    assert console.getvalue() == f"still {ODD}\n", console.getvalue()


with tempfile.TemporaryDirectory() as folder:
    logs_to_the_console_once_the_terminal_has_gone(folder)
    terminal = os.path.join(folder, "terminal")
    os.mkfifo(terminal)
    with open(terminal, "r+b", buffering=0) as reader:
        os.set_blocking(reader.fileno(), False)
        for seed in range(int(sys.argv[2])):
            for begin in (in_lldb, in_gdb):
                try:
                    follows_the_rules(random.Random(seed), begin, terminal, lambda: (reader.read() or b"").decode())
                except AssertionError as failure:
                    raise SystemExit(f"{begin.__name__}, seed {seed}: {failure}") from None
