"""A value's text within a depth and a width, its escapes, and its pages."""
import struct
import unittest

import support
from memory_image import BASE, Image, struct_of

datatypes, primitives, values, rendering, children, escaping = (
    support.load("values." + name) for name in ("datatypes", "primitives", "values", "rendering", "children", "escaping"))

INT = primitives.integer_type(4, True)
POINT = struct_of("point", 8, x=(INT, 0), y=(INT, 32))
LINE = struct_of("line", 16, a=(POINT, 0), b=(POINT, 64))


class Case(unittest.TestCase):
    def setUp(self):
        self.image = Image()

    def numbers(self, numbers):
        return self.image.value(datatypes.array_of(INT, len(numbers)), struct.pack(f"<{len(numbers)}i", *numbers))

    def string(self, data):
        return self.image.value(datatypes.array_of(primitives.CHARACTER, len(data) + 1), data + b"\0")

    def pointer(self, target, address):
        return values.from_number(self.image.program, datatypes.pointer_to(target, self.image.program), address)


class Rendering(Case):
    def test_depth(self):
        line = self.image.value(LINE, struct.pack("<4i", 1, 2, 3, 4))
        shown = [rendering.Rendering(line, depth) for depth in range(3)]
        self.assertEqual([(each.text, each.is_partial) for each in shown], [
            ("{…}", True), ("{a = {…}, b = {…}}", True), ("{a = {x = 1, y = 2}, b = {x = 3, y = 4}}", False)])

    def test_a_cut_sequence_gives_its_length_and_fills_the_width(self):
        array = self.numbers(range(1000))
        for width in (10, 40, 120, 1000):
            text = rendering.Rendering(array, width=width).text
            self.assertTrue(text.startswith("len 1000 [") and text.endswith(", …]"), text)
            items = text[len("len 1000 ["):-len(", …]")]
            self.assertEqual(items, ", ".join(map(str, range(items.count(",") + 1))))
            self.assertAlmostEqual(len(items), width, delta=5)

    def test_a_cut_string_gives_its_length(self):
        self.assertEqual(rendering.Rendering(self.string(b"ab" * 50), width=20).text, f'len 100 "{"ab" * 10}"…')

    def test_a_long_run_is_counted(self):
        self.assertEqual(rendering.Rendering(self.numbers([1] + [0] * 500 + [2, 2])).text, "[1, 0 <repeats 500>, 2, 2]")

    def test_the_digest_covers_what_was_cut(self):
        same, again, other = (rendering.Rendering(self.numbers([*range(999), last])) for last in (1, 1, 2))
        self.assertEqual(same.text, other.text)
        self.assertEqual(same.digest(), again.digest())
        self.assertNotEqual(same.digest(), other.digest())

    def test_a_cycle_of_pointers_ends(self):
        node = struct_of("node", 8)
        node.fields = [datatypes.Field("next", datatypes.pointer_to(node, self.image.program), 0, 0)]
        shown = rendering.Rendering(self.image.value(node, struct.pack("<Q", BASE)))
        self.assertEqual((shown.text, shown.is_partial), ("{next = 0x100000 <cycle>}", False))

    def test_bad_pointers(self):
        self.assertEqual([rendering.Rendering(self.pointer(INT, address)).text for address in (0, 8)], ["NULL", "0x8 <unreadable>"])

    def test_a_member_that_cannot_be_read_fails_alone(self):
        half = values.Value(self.image.program, POINT, None, struct.pack("<i", 1))
        self.assertEqual(rendering.Rendering(half).text, "{x = 1, y = <optimized out>}")

    def test_flag_enums(self):
        mode = datatypes.Type(datatypes.ENUM, "mode", 4)
        mode.enumerators = {"READ": 1, "WRITE": 2, "RUN": 4}
        texts = [rendering.Rendering(values.from_number(self.image.program, mode, number)).text for number in (2, 5, 9)]
        self.assertEqual(texts, ["WRITE", "READ | RUN", "9"])


class Pages(Case):
    def test_a_page_stops_at_the_end(self):
        array = self.numbers(range(0, 50, 10))
        page, total = children.page(array, 3, 100)
        self.assertEqual(([(name, item.integer()) for name, item in page], total), ([("[3]", 30), ("[4]", 40)], 5))
        self.assertEqual(children.page(array, 9, 100), ([], 5))

    def test_the_chunks_of_a_text_split_no_character(self):
        text = "a€😀é" * 101 + "€" * 300
        page, _ = children.page(self.string(text.encode()), 0, 100)
        self.assertGreater(len(page), 1)
        self.assertEqual("".join(chunk.read().decode() for _, chunk in page), text)


class Escaping(unittest.TestCase):
    def test_strings(self):
        for data, literal in [
            (b'a"b\\c\'', r'''"a\"b\\c'"'''), (b"\n\t\x1b", r'"\n\t\x1b"'), ("é😀".encode(), '"é😀"'), (b"\xff\xc3", r'"\xff\xc3"'),
            ("\u2028".encode(), r'"\u{2028}"'), (b"\0a", r'"\0a"'), (b"\0" + b"1", r'"\x001"'),
        ]:
            self.assertEqual(escaping.quote(escaping.decode(data, 1, "little")), (literal, True))

    def test_a_cut_never_splits_an_escape(self):
        self.assertEqual(escaping.quote("a\n\nb", 2), (r'"a\n"', False))

    def test_wide_encodings(self):
        self.assertEqual(escaping.decode(b"\x3d\xd8\x00\xde", 2, "little"), "😀")
        self.assertEqual(escaping.decode(b"\x00\x01\xf6\x00", 4, "big"), "😀")

    def test_a_character_that_a_cut_splits_is_dropped(self):
        self.assertEqual(escaping.decode(b"a\xe2\x82", 1, "little", is_whole=False), "a")

    def test_characters(self):
        for code, size, literal in [(39, 1, r"'\''"), (0xE9, 1, r"'\xe9'"), (0xE9, 4, "'é'"), (0xD800, 2, r"'\u{d800}'")]:
            self.assertEqual(escaping.quote_character(code, size), literal)
