"""What the sidecar hears when an operation or a callback fails."""
import json
import os
import tempfile
import unittest
from unittest import mock

import fakes
import support

callbacks, dispatch, errors, failures, state = map(support.load, ("control.callbacks", "operations.dispatch", "errors", "failures", "state"))


def raising(error):
    def fail(*_arguments):
        raise error
    return fail


def spoil_one_value():
    with errors.isolated():
        {}["missing"]


def ask(handler):
    with mock.patch.dict(dispatch.HANDLERS, moment=handler):
        text = dispatch.answer(fakes.Debugger(), '{"op":"moment"}')
    return json.loads(text) if text else None


class Failures(unittest.TestCase):
    def setUp(self):
        failures.take_tracebacks()

    def test_an_answer_is_passed_on_and_a_launch_prints_nothing(self):
        self.assertEqual(ask(lambda _, request: {"echo": request["op"]}), {"echo": "moment"})
        self.assertEqual(ask(lambda *_: {}), {})
        self.assertIsNone(ask(lambda *_: None))

    def test_a_refusal_has_no_traceback(self):
        self.assertEqual(ask(raising(failures.Refusal("no such thread"))), {"failure": "no such thread"})
        self.assertEqual(ask(raising(errors.Unreadable(16))), {"failure": "cannot read memory at 0x10"})

    def test_a_missing_folder_is_a_refusal(self):
        with tempfile.TemporaryDirectory() as folder:
            missing = os.path.join(folder, "missing")
            answer = json.loads(dispatch.answer(fakes.Debugger(), json.dumps({"op": "configure", "dir": missing})))
        self.assertEqual(answer, {"failure": f"cannot enter the folder {missing}: No such file or directory"})

    def test_any_other_exception_is_a_bug(self):
        for handler, summary in (
            (raising(TypeError("two\nlines")), "TypeError: two lines"),
            (lambda *_: spoil_one_value(), "KeyError: 'missing'"),
            (lambda *_: {"text": b""}, "TypeError: Object of type bytes is not JSON serializable"),
        ):
            with self.subTest(summary):
                answer = ask(handler)
                (traceback,) = answer.pop("tracebacks")
                self.assertEqual(answer, {"bug": summary})
                self.assertIn("Traceback", traceback)

    def test_a_request_that_is_not_in_the_contract_is_a_bug(self):
        for text in ("", "{}", '{"op":"unknown"}', '{"op":"check"}'):
            with self.subTest(text):
                self.assertEqual(set(json.loads(dispatch.answer(fakes.Debugger(), text))), {"bug", "tracebacks"})

    def test_the_traceback_of_one_value_comes_with_the_answer(self):
        def handler(*_arguments):
            with self.assertRaises(errors.InternalError):
                spoil_one_value()
            return {"values": []}

        answer = ask(handler)
        self.assertEqual(answer["values"], [])
        self.assertIn("spoil_one_value", answer["tracebacks"][0])

    def test_a_callbacks_bug_stops_the_program_and_goes_once_with_the_next_answer(self):
        thread = fakes.Thread(fakes.Process())
        for _ in range(3):
            self.assertTrue(callbacks.guarded(thread, lambda: 1 / 0))
        self.assertRegex(state.of_process(thread.process).problem, "a bug in debugger-mcp.*ZeroDivisionError")
        self.assertIsNone(ask(lambda *_: None))
        (traceback,) = ask(lambda *_: {})["tracebacks"]
        self.assertIn("ZeroDivisionError", traceback)
        self.assertEqual(ask(lambda *_: {}), {})

    def test_tracebacks_that_nobody_takes_are_bounded(self):
        for number in range(100):
            failures.record_bug(ValueError(number))
        self.assertEqual(len(failures.take_tracebacks()), 8)
