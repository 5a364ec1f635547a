"""The layouts of Linux and x86-64, and what is said on another processor."""
import errno
import os
import random
import signal
import struct
import tempfile
import unittest
from types import SimpleNamespace
from unittest import mock

import fakes
import support

core_notes, linux, procfs, raw, registry, x86_64 = (
    support.load(f"machine.{name}") for name in ("core_notes", "linux", "procfs", "raw", "registry", "x86_64"))
waits = support.load("diagnose.waits")

PT_LOAD, PT_NOTE = 1, 4


def note(kind, content, name=b"CORE\0"):
    return struct.pack("<III", len(name), len(content), kind) + b"".join(part + bytes(-len(part) % 4) for part in (name, content))


def core_file(*segments):
    """An ELF file with a program header for each pair of a type and its content."""
    data, offset = struct.pack("<4s28xQ14xHH6x", b"\x7fELF", 64, 56, len(segments)), 64 + 56 * len(segments)
    for kind, content in segments:
        data += struct.pack("<IIQQQQQQ", kind, 0, offset, 0, 0, len(content), 0, 0)
        offset += len(content)
    return data + b"".join(content for _, content in segments)


def thread_status(thread_id, fs_base):
    """pr_pid is at 32, and fs_base is the 22nd of the registers, which begin at 112."""
    status = bytearray(336)
    struct.pack_into("<i", status, 32, thread_id)
    struct.pack_into("<Q", status, 112 + 21 * 8, fs_base)
    return note(core_notes.THREAD_STATUS, bytes(status))


class CoreNotes(unittest.TestCase):
    CORE = core_file(
        (PT_LOAD, note(core_notes.SIGINFO, b"the program's own data")),
        (PT_NOTE, thread_status(7, 0x7000) + note(99, b"odd", b"LINUX\0") + note(core_notes.SIGINFO, b"first")),
        (PT_NOTE, note(core_notes.THREAD_STATUS, b"short") + thread_status(8, 0x8000) + note(core_notes.SIGINFO, b"second")))

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = os.path.join(folder.name, "core")

    def siginfos(self, data):
        with open(self.path, "wb") as file:
            file.write(data)
        return list(core_notes.read(self.path, core_notes.SIGINFO))

    def test_it_finds_the_notes_of_one_kind_in_every_note_segment(self):
        self.assertEqual(self.siginfos(self.CORE), [b"first", b"second"])
        self.assertEqual([x86_64.fs_base_in_core(self.path, thread) for thread in (7, 8, 9)], [0x7000, 0x8000, None])

    def test_a_missing_file_has_none(self):
        self.assertEqual(list(core_notes.read(self.path, core_notes.SIGINFO)), [])

    def test_a_cut_file_gives_no_more_than_the_whole(self):
        for size in range(len(self.CORE)):
            self.assertTrue(b"firstsecond".startswith(b"".join(self.siginfos(self.CORE[:size]))), size)

    def test_a_damaged_file_raises_nothing(self):
        for seed in support.seeds(500):
            rng, data = random.Random(seed), bytearray(self.CORE)
            for _ in range(4):
                data[rng.randrange(300)] = rng.choice([0, 0x80, 0xFF])
            with self.subTest(seed=seed):
                self.assertTrue(all(len(found) <= 4096 for found in self.siginfos(data)))


class Linux(unittest.TestCase):
    def test_siginfo(self):
        def decode(number, code, *union):
            return linux.decode_siginfo(struct.pack("<iiiiII", number, 0, code, 0, *union), signal.SIGSEGV)

        self.assertEqual(decode(signal.SIGSEGV, 1, 0x10, 0x7F), linux.Fault(1, 0x7F_0000_0010))
        for code in (0, -1, -6):  # the sender's user id follows its process id
            self.assertEqual(decode(signal.SIGSEGV, code, 4321, 1000), linux.Sender(4321))
        self.assertEqual(decode(signal.SIGSEGV, -2, 5, 0), linux.Sender(0), "a timer's id is no process")
        self.assertIsNone(decode(signal.SIGTRAP, 1, 0, 0), "it is another signal's record")
        self.assertIsNone(linux.decode_siginfo(b"\x0b", signal.SIGSEGV))

    def test_futex(self):
        for name, operation, timeout, want in (
            ("WAIT", 0, 0, (False, False, False)),
            ("WAIT_PRIVATE", 0x80, 0, (True, False, False)),
            ("WAIT_BITSET_PRIVATE on the real-time clock", 0x189, 0x5000, (True, True, False)),
            ("LOCK_PI", 6, 0, (False, False, True)),
            ("an int leaves the register's upper half undefined", 0xFFFF_0000_0080, 0, (True, False, False)),
            ("WAKE_PRIVATE", 0x81, 0, None),
            ("the buffer of some other call", 0x5555_1000, 0, None),
        ):
            with self.subTest(name):
                self.assertEqual(linux.decode_futex([0x1000, operation, 2, timeout]), want and linux.FutexWait(0x1000, *want))

    def test_the_signal_masks_of_a_real_process(self):
        for number, action in ((signal.SIGUSR1, lambda *_: None), (signal.SIGUSR2, signal.SIG_IGN)):
            self.addCleanup(signal.signal, number, signal.signal(number, action))
        self.assertRaises(OSError, procfs.signal_masks, os.getpid())  # no server of ours traces it
        with mock.patch.object(procfs, "_is_own_child"):
            masks = procfs.signal_masks(os.getpid())
        found = [(mask >> (number - 1)) & 1 for mask in masks for number in (signal.SIGUSR1, signal.SIGUSR2)]
        self.assertEqual(found, [1, 0, 0, 1])


class Processors(unittest.TestCase):
    def setUp(self):
        self.processor = registry.processor_of(fakes.Target())

    def system_call(self, code, pc, rax):
        registers = {"rax": rax % (1 << 64), "rdi": 1, "rsi": 2, "rdx": 3, "rcx": 9, "r10": 4}
        with mock.patch.object(raw, "register", lambda _, name: registers[name]):
            return self.processor.system_call_arguments(fakes.Frame(None, pc), lambda at, size: code[at:at + size], 202)

    def test_a_system_call_is_either_interrupted_or_about_to_be_made_again(self):
        code = b"\x90\x90\x0f\x05\x90\x90"
        self.assertEqual(self.system_call(code, 4, -errno.EINTR), [1, 2, 3, 4])
        self.assertEqual(self.system_call(code, 2, 202), [1, 2, 3, 4])
        self.assertIsNone(self.system_call(code, 4, 0), "it has returned")
        self.assertIsNone(self.system_call(code, 2, 1), "it is another call")

    def test_only_a_direct_call_has_a_destination(self):
        self.assertEqual(self.processor.call_destination(0x1000, lambda *_: b"\xe8\xf0\xff\xff\xff"), 0xFF0)
        self.assertIsNone(self.processor.call_destination(0x1000, lambda *_: b"\x90\x90\x90\xff\xd0"))

    def test_elsewhere_a_wait_is_judged_by_the_stack_alone(self):
        for triple in ("riscv64-unknown-linux-gnu", "x86_64-unknown-freebsd", None):
            with self.subTest(triple):
                program = SimpleNamespace(target=fakes.Target(triple))
                self.assertEqual(waits.wait_of(program, None, "pthread_mutex_lock"), {"kind": "lock"})
                self.assertIsNone(waits.wait_of(program, None, "pthread_join"))
