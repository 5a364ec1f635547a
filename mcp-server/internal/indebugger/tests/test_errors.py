"""An exception that the script did not expect fails one value, as our bug, and keeps its traceback."""
import threading
import unittest

import support

errors = support.load("errors")


def failure_of(exception):
    try:
        with errors.isolated():
            raise exception
    except errors.ExpressionError as error:
        return error


class Isolated(unittest.TestCase):
    def test_a_bug_is_named_as_ours_and_keeps_its_traceback(self):
        with errors.collect_tracebacks() as tracebacks:
            error = failure_of(ValueError("two\nlines"))
        self.assertRegex(str(error), r"^a bug in debugger-mcp, not in the expression .*\(ValueError: two lines\)")
        self.assertEqual(len(tracebacks), 1)
        self.assertRegex(tracebacks[0], r"(?s)^Traceback.*in failure_of.*ValueError")

    def test_an_expected_failure_is_no_bug(self):
        corrupt = errors.Corrupt("invalid length 3")
        with errors.collect_tracebacks() as tracebacks:
            self.assertIs(failure_of(corrupt), corrupt)
            self.assertEqual(str(failure_of(RecursionError())), "nested too deeply")
        self.assertEqual(tracebacks, [])

    def test_a_long_list_of_bad_values_does_not_flood_the_log(self):
        with errors.collect_tracebacks() as alike:
            for _ in range(1000):
                failure_of(KeyError("x"))
        with errors.collect_tracebacks() as different:
            for number in range(1000):
                failure_of(KeyError(number))
        self.assertEqual(len(alike), 1)
        self.assertIn(len(different), range(2, 20))

    def test_a_collection_holds_only_its_own_thread_and_block(self):
        with errors.collect_tracebacks() as tracebacks:
            other = threading.Thread(target=failure_of, args=[KeyError("elsewhere")])
            other.start()
            other.join()
        self.assertIsInstance(failure_of(KeyError("later")), errors.InternalError)
        self.assertEqual(tracebacks, [])
