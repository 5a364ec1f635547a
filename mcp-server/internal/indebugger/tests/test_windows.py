"""Windows' exceptions in LLDB's words, and Rust's types as LLDB reads them from a PDB file."""
import struct
import unittest
from unittest import mock

import support
from memory_image import LANGUAGES, Image, datatypes, struct_of

exceptions, errors = support.load("diagnose.windows_exceptions"), support.load("errors")
decoding, primitives = support.load("values.decoding"), support.load("values.primitives")


def facts(description, *library):
    thread = mock.Mock(GetStopDescription=lambda _length: description)
    return exceptions.facts(thread, [mock.Mock(GetFunctionName=lambda name=name: name) for name in library], None)


class Exceptions(unittest.TestCase):
    def test_a_fault_has_its_access_and_address(self):
        for words, access, address in (
                ("Access violation reading location 0x00000008", "reading", "0x8"),
                ("Access violation writing location 0x7ff6a1b23000", "writing", "0x7ff6a1b23000"),
                ("User-mode data execution prevention (DEP) violation at location 0x00000000", "executing", "0x0"),
                ("Unknown access violation (code 3) at location 0x00001000", "", "0x1000"),
                ("In page error reading location 0x00020000 (status code 0xc000009c)", "reading", "0x20000")):
            self.assertEqual(facts("Exception 0xc0000005 encountered at address 0x14000104a: " + words),
                             {"kind": "windows", "exception": "0xc0000005", "type": access, "address": address})

    def test_another_exception_has_only_its_code(self):
        self.assertEqual(facts("Exception 0xc00000fd encountered at address 0x140001000"), {"kind": "windows", "exception": "0xc00000fd"})
        self.assertEqual(facts("Exception 0x00002a encountered at address 0x140001000")["exception"], "0x0000002a")

    def test_a_pause_is_not_the_programs_breakpoint(self):
        trap = "Exception 0x80000003 encountered at address 0x7ffb1c2d0860"
        self.assertEqual(facts(trap, "DbgBreakPoint", "DbgUiRemoteBreakin")["type"], "interrupted by a debugger")
        self.assertEqual(facts(trap, "DebugBreak")["exception"], "0x80000003")

    def test_other_systems_stops_are_left_alone(self):
        for description in ("signal SIGSEGV", "EXC_BAD_ACCESS (code=1, address=0x0)", "breakpoint 1.1", ""):
            self.assertEqual(facts(description), {})


def rust_struct(name, size, **fields):
    datatype = struct_of(name, size, **fields)
    datatype.language = LANGUAGES["Rust"]
    return datatype


class RustInAPdbFile(unittest.TestCase):
    HASH = "9277eecd40495f85161460476aacc992"  # a name as LLDB 20 gives it

    def setUp(self):
        self.image, self.byte = Image(), primitives.integer_type(1, False)

    def test_an_enum_shows_no_variant(self):
        for name in ("enum2$<core::option::Option<u8> >", self.HASH):
            enum = rust_struct(name, 2, variant0=(self.byte, 8), variant1=(self.byte, 8), tag=(self.byte, 0))
            with self.assertRaisesRegex(errors.ExpressionError, "variant is not read"):
                decoding.view_of(self.image.value(enum, b"\0\7"))

    def test_a_slice_has_its_elements(self):
        pointer, length = datatypes.pointer_to(self.byte, self.image.program), primitives.integer_type(8, False)
        data = struct.pack("<QQ", self.image.store(b"abcdef"), 3)
        for name in ("ref$<str$>", "ref$<slice2$<u8> >", self.HASH):
            value = self.image.value(rust_struct(name, 16, data_ptr=(pointer, 0), length=(length, 64)), data)
            self.assertEqual(decoding.view_of(value).length, 3)
            self.assertEqual(self.image.evaluate("s[2]", "Rust", s=value).integer(), ord("c"))

    def test_a_struct_with_no_name_is_marked_as_raw(self):
        self.assertTrue(decoding.view_of(self.image.value(rust_struct(self.HASH, 1, len=(self.byte, 0)), b"\1")).is_raw)
