"""Conditions, hit counts and log messages, in LLDB's script and in gdb's."""
import contextlib
import io
import json
import os
import random
import tempfile
import unittest
from types import SimpleNamespace
from unittest import mock

import fakes
import support

errors, rules, state = map(support.load, ("errors", "control.rules", "state"))
expressions = support.load("expressions.expressions")
bridge = support.load_gdb_bridge()

PIECES = ["{", "}", "{}", "{n}", "{n}", "{bad}", "{odd}", "n", " ", "%", "%s", "\\", "\\1", "\\g<0>", "\n", "\0", "`1+1`", "$x", '"',
          "é", "\U0001F600"]
ODD = "{n} \\1 %s"  # a value that looks like more to fill in
CONDITIONS = {"": lambda n: True, "even": lambda n: n % 2 == 0, "never": lambda n: False}


class Unknown(errors.ExpressionError, bridge.gdb.error):
    pass


def random_rule(rng, place):
    """Return a rule as the sidecar sends it, and which of the hits that meet its condition are due."""
    number, every = rng.randrange(1, 13), range(1, 100)
    count, due = rng.choice([
        ("", every), (f"{number}", [number]), (f">={number}", every[number - 1:]), (f"%{number}", every[number - 1::number])])
    log = "".join(rng.choices(PIECES, k=rng.choice([0, 1, 8])))
    rule = {"at": place, "when": rng.choice([*CONDITIONS, "bad"]), "count": count, "log": log}
    return {name: text for name, text in rule.items() if text}, due


class Rules(unittest.TestCase):
    def setUp(self):
        self.n, self.process = 0, fakes.Process()
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.terminal = os.path.join(folder.name, "terminal")
        os.mkfifo(self.terminal)
        self.reader = open(self.terminal, "r+b", buffering=0)
        self.addCleanup(self.reader.close)
        os.set_blocking(self.reader.fileno(), False)
        state.of_target(self.process.target).log_path = self.terminal
        self.patch(expressions, "is_true", lambda _, text: self.evaluate(text))
        self.patch(expressions, "show", lambda _, text: str(self.evaluate(text)))
        self.patch(bridge.gdb, "parse_and_eval", self.evaluate)

    def patch(self, owner, name, replacement):
        patch = mock.patch.object(owner, name, replacement)
        patch.start()
        self.addCleanup(patch.stop)

    def evaluate(self, text):
        if text in CONDITIONS:
            return CONDITIONS[text](self.n)
        if text not in ("n", "odd"):
            raise Unknown("unknown")
        return self.n if text == "n" else ODD

    def filled(self, message):
        """Only an innermost pair of braces with something between them is a placeholder."""
        done, *rest = message.split("{")
        for part in rest:
            inside, brace, after = part.partition("}")
            if not (inside and brace):
                done += "{" + part
                continue
            try:
                done += f"{self.evaluate(inside)}{after}"
            except Unknown as failure:
                done += f"<{failure}>{after}"
        return done

    def printed(self):
        return (self.reader.read() or b"").decode().replace("\x1elog\x1e", "")

    def hit_in_lldb(self, rule):
        """Return whether it stops, and the problem that a report would show."""
        self.process.stop_id += 1
        frame, run = fakes.Frame(fakes.Thread(self.process)), state.of_process(self.process)
        run.problem = ""
        stops = rules.should_stop(frame, rules.from_request(rule))
        self.assertEqual(rules.should_stop(frame, rules.from_request(rule)), stops, "a second spelling of the file decides otherwise")
        return stops, run.problem

    def follow_random_rules(self, seed, hit):
        rng = random.Random(seed)
        places = {place: random_rule(rng, place) for place in ("a.c:1", "a.c:12")}
        met = dict.fromkeys(places, 0)
        for _ in range(30):
            self.n = rng.randrange(100)
            rule, due = places[rng.choice(list(places))]
            is_broken = rule.get("when") == "bad"
            holds = not is_broken and self.evaluate(rule.get("when", ""))
            met[rule["at"]] += holds
            acts = holds and met[rule["at"]] in due
            want = (is_broken or acts and "log" not in rule, self.filled(rule["log"]) + "\n" if acts and "log" in rule else "", is_broken)
            stops, problem = hit(rule)
            self.assertEqual((stops, self.printed(), "`bad`" in problem), want, f"seed {seed}: {rule}, at hit {met[rule['at']]}")

    def test_random_rules_in_lldb(self):
        for seed in support.seeds(300):
            self.process = fakes.Process(self.process.target)
            self.follow_random_rules(seed, self.hit_in_lldb)

    def test_random_rules_in_gdb(self):
        problems = []
        self.patch(bridge, "send_event", lambda _, body: problems.append(body["output"]))
        for seed in support.seeds(300):
            function = bridge.Hit(SimpleNamespace(depth=0), self.terminal)

            def hit(rule, function=function):
                problems.clear()
                return function.invoke(SimpleNamespace(string=json.dumps(rule).encode().hex)), "".join(problems)

            self.follow_random_rules(seed, hit)

    def test_a_person_may_write_any_of_codelldbs_hit_counts(self):
        for count, want in {"> 3": [4, 5], "==2": [2], " = 2 ": [2], "<3": [1, 2], "<= 1": [1], "% 2": [2, 4], "%0": []}.items():
            stops = [hit for hit in range(1, 6) if self.hit_in_lldb({"at": "a.c:1", "count": count})[0]]
            self.assertEqual(stops, want, count)
        stops, problem = self.hit_in_lldb({"at": "a.c:1", "count": "third"})
        self.assertTrue(stops)
        self.assertIn("`third`", problem)

    def test_a_logpoint_counts_the_hits_that_met_its_conditions_until_they_are_forgotten(self):
        for self.n in range(5):
            for rule in ({"at": "a.c:1", "when": "even", "log": "x"}, {"at": "a.c:1", "count": "9", "log": "x"}, {"at": "a.c:1"}, {"at": "a.c:12", "log": "x"}):
                self.hit_in_lldb(rule)
        self.assertEqual(rules.logged_at(self.process, "a.c:1"), 3 + 5)
        rules.forget_hits(self.process, "a.c:1")
        self.assertEqual([rules.logged_at(self.process, place) for place in ("a.c:1", "a.c:12")], [0, 5])

    def test_two_threads_at_one_stop_count_as_two_hits(self):
        rule = rules.from_request({"at": "a.c:1", "count": "2"})
        self.assertEqual([rules.should_stop(fakes.Frame(fakes.Thread(self.process, number)), rule) for number in (1, 2)], [False, True])

    def test_it_logs_to_the_console_once_the_terminal_has_gone(self):
        os.remove(self.terminal)
        with contextlib.redirect_stdout(io.StringIO()) as console:
            self.assertEqual(self.hit_in_lldb({"log": "still {odd}"}), (False, ""))
        self.assertEqual(console.getvalue(), f"still {ODD}\n")
