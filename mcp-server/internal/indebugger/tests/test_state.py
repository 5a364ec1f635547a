"""How long each part of the state lasts."""
import unittest

import fakes
import support

state, verdicts = support.load("state"), support.load("control.verdicts")


class Lifetimes(unittest.TestCase):
    def setUp(self):
        self.root, self.target = state.State(), fakes.Target()

    def test_a_restart_keeps_what_was_set_before_the_first_process_and_nothing_of_its_run(self):
        self.root.of_target(self.target).log_path = "/dev/pts/7"
        first = self.root.of_process(fakes.Process(self.target))
        first.hit_counts["rule"], first.problem = 3, "a condition failed"
        second = self.root.of_process(fakes.Process(self.target))
        self.assertEqual((second.target.log_path, second.hit_counts, second.problem), ("/dev/pts/7", {}, ""))

    def test_an_earlier_run_is_dropped(self):
        process = fakes.Process(self.target)
        first = self.root.of_process(process)
        self.assertIs(self.root.of_process(process), first)
        self.root.of_process(fakes.Process(self.target))
        self.assertIsNot(self.root.of_process(process), first)

    def test_two_targets_share_nothing(self):
        process = fakes.Process(self.target)
        ours = self.root.of_process(process)
        self.assertIsNot(self.root.of_process(fakes.Process()).target, ours.target)
        self.assertIs(self.root.of_process(process), ours)

    def test_values_last_for_one_stop(self):
        process = fakes.Process(self.target)
        self.root.of_stop(process).values_by_handle[1] = "value"
        self.assertEqual(self.root.of_stop(process).values_by_handle, {1: "value"})
        process.stop_id += 1
        self.assertEqual(self.root.of_stop(process).values_by_handle, {})

    def test_a_held_thread_keeps_only_the_verdicts_that_passed(self):
        thread = fakes.Thread(fakes.Process())
        decided = verdicts.current(thread)
        decided.hidden.update({1: True, 2: False})
        decided.reached, decided.stopped_for_pause = "until", True
        self.assertIs(verdicts.standing(thread), decided)
        thread.process.stop_id += 1
        later = verdicts.standing(thread)
        self.assertEqual((later.hidden, later.reached, later.stopped_for_pause), ({2: False}, None, False))
        self.assertEqual(verdicts.current(thread).hidden, {})
