"""What macOS says, in the formats of LLDB's StopInfoMachException.cpp, libc++abi and xnu."""
import struct
import unittest

import support

darwin, linux, mach_exceptions = (support.load(f"machine.{name}") for name in ("darwin", "linux", "mach_exceptions"))
versions = support.load("workarounds.versions")

PC = 0x100003F60


class Darwin(unittest.TestCase):
    def test_a_mach_exception_is_the_fault_that_linux_would_give(self):
        for description, signal, origin in (
            ("EXC_BAD_ACCESS (code=1, address=0x0)", "SIGSEGV", (1, 0)),
            ("EXC_BAD_ACCESS (code=2, address=0x16f603ff0)", "SIGSEGV", (2, 0x16F603FF0)),
            ("EXC_BAD_ACCESS (code=10, address=0x1000e8000)", "SIGBUS", (2, 0x1000E8000)),
            ("EXC_BAD_ACCESS (code=257, address=0x100008001)", "SIGBUS", (1, 0x100008001)),
            ("EXC_BAD_ACCESS (code=EXC_I386_GPFLT)", "SIGSEGV", (0x80, 0)),
            ("EXC_BAD_INSTRUCTION (code=1, subcode=0xdead)", "SIGILL", (1, PC)),
            ("EXC_BAD_INSTRUCTION (code=EXC_I386_INVOP, subcode=0x0)", "SIGILL", (2, PC)),
            ("EXC_ARITHMETIC (code=EXC_I386_DIV, subcode=0x0)", "SIGFPE", (1, PC)),
            ("EXC_ARITHMETIC (code=1, subcode=0x0)", "SIGFPE", (7, PC)),  # on arm64, 1 is no division
            ("EXC_ARITHMETIC (code=2, subcode=0x0)", "SIGFPE", (3, PC)),
            (f"EXC_BREAKPOINT (code=1, subcode={PC:#x})", "SIGTRAP", None),
            ("EXC_BREAKPOINT (code=EXC_I386_BPT, subcode=0x0)", "SIGTRAP", None),
        ):
            with self.subTest(description):
                self.assertEqual(mach_exceptions.decode(description, PC), (description.split()[0], signal, origin and linux.Fault(*origin)))

    def test_any_other_keeps_lldbs_words(self):
        for description in (
            "EXC_BAD_ACCESS (code=1, address=0x2000000100003f60)\nNote: Possible pointer authentication failure detected.\n",
            "EXC_ARM_MTE_TAG_FAULT (code=262, address=0x300000100008000)\nNote: MTE tag mismatch detected: pointer tag=3",
            "EXC_BAD_ACCESS (code=50, address=0x100003f60)",
            "EXC_BREAKPOINT (code=1, subcode=0x0)",
            "EXC_BREAKPOINT (code=258, subcode=0x100008000)",
            "EXC_GUARD (code=4611686022722355203, subcode=0x0)",
            "EXC_RESOURCE (RESOURCE_TYPE_MEMORY: high watermark memory limit exceeded) (limit=50 MB)",
            "EXC_??? (13)",
            "",
        ):
            with self.subTest(description):
                self.assertIsNone(mach_exceptions.decode(description, PC))

    def test_an_uncaught_exception(self):
        for message, want in (
            ("terminating due to uncaught exception of type std::runtime_error: no: never\nagain", ("std::runtime_error", "no: never\nagain")),
            ("terminating with uncaught exception of type int", ("int", "")),
            ("terminating due to uncaught foreign exception", ()),
            ("terminating", ()),
        ):
            with self.subTest(message):
                self.assertEqual(tuple(darwin.Darwin().uncaught_exception(message).values()), want)

    def test_the_signal_masks_in_a_process_record(self):
        record = bytearray(648)  # its size and these offsets are what Clang makes of <sys/sysctl.h>, for both processors
        for offset, value in ((40, 4321), (232, 0x1000), (236, 0x20000000)):
            struct.pack_into("<I", record, offset, value)
        self.assertEqual(darwin.masks_in(record, 4321)._asdict(), {"handled": 0x20000000, "ignored": 0x1000})
        self.assertIsNone(darwin.masks_in(record, 4322))
        self.assertIsNone(darwin.masks_in(b"", 4321))

    def test_apples_version_numbers(self):
        for version, major in (
            ("lldb-1600.0.39.109\nApple Swift version 6.0.3", 17), ("lldb-1703.0.236.21", 19), ("lldb-2100.0.17.203", 21),
            ("lldb version 22.1.8", 22), ("lldb version 20.1.4-codelldb", 20), ("", 0),
        ):
            with self.subTest(version):
                self.assertEqual(versions.major_in(version), major)
