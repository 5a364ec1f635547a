"""Holding a real terminal."""
import contextlib
import os
import subprocess
import sys
import termios
import threading
import unittest
from unittest import mock

import support

pacing = support.load("workarounds.pacing")

OUTPUT_FLAGS, LOCAL_FLAGS = 1, 3


class Holding(unittest.TestCase):
    def setUp(self):
        self.reader, self.terminal = os.openpty()
        self.addCleanup(os.close, self.reader)
        self.terminal_file = open(self.terminal, "wb", buffering=0)
        self.addCleanup(self.terminal_file.close)
        self.path = os.ttyname(self.terminal)

    def modes(self):
        return termios.tcgetattr(self.terminal)

    def clear(self, index, flag):
        """Change a mode as a program does, and return the modes that it set."""
        modes = self.modes()
        modes[index] &= ~flag
        termios.tcsetattr(self.terminal, termios.TCSANOW, modes)
        return modes

    def hold_while(self, action):
        results = []
        with mock.patch.object(pacing.time, "sleep", lambda _: results.append(action())):
            pacing.hold(self.path, 0)
        return results[0]

    def test_no_line_is_lost(self):
        flood = "import os\nfor _ in range(100_000): os.write(1, b'line\\n')"
        program = subprocess.Popen([sys.executable, "-c", flood], stdout=self.terminal)

        def hold_until_exit():
            with self.terminal_file:
                while program.poll() is None:
                    pacing.hold(self.path, 0)

        holder = threading.Thread(target=hold_until_exit)
        holder.start()
        lines = 0
        with contextlib.suppress(OSError):  # how a terminal ends
            while data := os.read(self.reader, 1 << 16):
                lines += data.count(b"\n")
        holder.join()
        self.assertEqual(lines, 100_000)

    def test_output_waits_until_the_hold_ends(self):
        os.set_blocking(self.terminal, False)
        self.assertIsNone(self.hold_while(lambda: self.terminal_file.write(b"early\n")))
        self.terminal_file.write(b"late\n")
        self.assertEqual(os.read(self.reader, 4), b"late")

    def test_the_modes_are_the_programs_own_during_a_hold_and_after_it(self):
        own = self.modes()
        self.assertTrue(own[OUTPUT_FLAGS] & termios.OPOST)
        self.assertEqual(self.hold_while(self.modes), own)
        self.assertEqual(self.modes(), own)

    def test_a_raw_terminal_stays_raw(self):
        own = self.clear(OUTPUT_FLAGS, termios.OPOST)
        pacing.hold(self.path, 0)
        self.assertEqual(self.modes(), own)

    def test_a_mode_that_is_set_during_a_hold_stays(self):
        for index, flag in ((LOCAL_FLAGS, termios.ECHO), (OUTPUT_FLAGS, termios.OPOST)):
            wanted = self.modes()
            wanted[index] &= ~flag
            self.hold_while(lambda index=index, flag=flag: self.clear(index, flag))
            self.assertEqual(self.modes(), wanted)

    def test_a_mode_that_is_set_just_as_a_hold_begins_stays(self):
        real, own = termios.tcflow, []

        def tcflow(terminal, action):
            if action == termios.TCOOFF:
                own.extend(self.clear(LOCAL_FLAGS, termios.ECHO))
            real(terminal, action)

        with mock.patch.object(termios, "tcflow", tcflow):
            pacing.hold(self.path, 0)
        self.assertEqual(self.modes(), own)
