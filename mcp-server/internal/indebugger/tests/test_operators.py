"""Arithmetic, comparison and assignment, against the C compiler and the rules of each language."""
import random
import struct
import subprocess
import tempfile
import types
import unittest
from pathlib import Path

import fakes
import support
from memory_image import BASE, LANGUAGES, Image, struct_of

datatypes, primitives = support.load("values.datatypes"), support.load("values.primitives")
rendering, errors = support.load("values.rendering"), support.load("errors")

INT = primitives.integer_type(4, True)
INTEGER_TYPES = ["char", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long", "unsigned long",
                 "long long", "int8_t", "uint16_t", "uint32_t", "int64_t", "size_t", "ptrdiff_t", "_Bool"]
EDGES = [0, 1, 2, 7, 31, 127, 128, 255, 256, 65535, (1 << 31) - 1, 1 << 31, (1 << 32) - 1, 1 << 32, (1 << 63) - 1]


def constant_expression(rng, depth):
    if not depth:
        number = rng.choice(EDGES)
        return rng.choice([str(number), hex(number)]) + rng.choice(["", "", "u", "l", "UL"])
    operand = constant_expression(rng, depth - 1)
    kind = rng.randrange(4)
    if kind == 0:
        return f"{rng.choice('-+~!')}({operand})"
    if kind == 1:
        return f"({rng.choice(INTEGER_TYPES)})({operand})"
    symbol = rng.choice("+ - * / % & | ^ << >> < <= > >= == != && ||".split())
    return f"({operand}) {symbol} ({constant_expression(rng, rng.randrange(depth))})"


def results_in_c(texts):
    """Return each expression's value as 64 bits, and the size and signedness of its promoted type."""
    source = """#include <stddef.h>\n#include <stdint.h>\n#include <stdio.h>
        #define SHOW(x) printf("%llu %zu %d\\n", (unsigned long long)(x), sizeof(+(x)), (x) * 0 - 1 < 0);
        int main(void) {""" + "\n".join(f"SHOW({text})" for text in texts) + "}"
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "results")
        subprocess.run(["cc", "-w", "-fwrapv", "-fsigned-char", "-xc", "-", "-o", program], input=source, text=True, check=True)
        output = subprocess.run([program], capture_output=True, text=True, check=True).stdout
    return [tuple(map(int, line.split())) for line in output.splitlines()]


class Case(unittest.TestCase):
    def setUp(self):
        self.image, self.variables = Image(), {}

    def check(self, rows, language="C"):
        """Each row is an expression and its text, or `error: ` and part of the message. They run in order."""
        for text, want in rows:
            with self.subTest(text):
                if want.startswith("error: "):
                    with self.assertRaises(errors.ExpressionError) as caught:
                        self.image.evaluate(text, language, **self.variables)
                    self.assertIn(want.removeprefix("error: "), str(caught.exception))
                else:
                    self.assertEqual(rendering.Rendering(self.image.evaluate(text, language, **self.variables)).text, want)


class Numbers(Case):
    def test_integers_agree_with_the_compiler(self):
        ours = {}
        for seed in support.seeds(1500):
            rng = random.Random(seed)
            text = constant_expression(rng, rng.randrange(1, 4))
            try:
                value = self.image.evaluate(f"+({text})")
            except errors.ExpressionError as error:  # C leaves these undefined
                self.assertRegex(str(error), "division by zero|cannot shift", text)
            else:
                ours[text] = (value.integer() % (1 << 64), value.type.size, int(value.type.signed))
        theirs = results_in_c(ours)
        self.assertEqual(len(theirs), len(ours))
        self.assertGreater(len(ours), 0)
        for (text, got), want in zip(ours.items(), theirs):
            self.assertEqual(got, want, text)

    def test_floats(self):
        self.check([
            ("0.1 + 0.2", "0.30000000000000004"), ("0.1f", "0.1"), ("(double)0.1f", "0.10000000149011612"), ("7 / 2.0", "3.5"),
            ("(int)-2.9", "-2"), ("(float)16777217", "16777216.0"), ("(float)1e300", "inf"), ("-7.5 % 2", "-1.5"),
            ("1.5 & 1", "error: cannot apply & to double and int"), ("(int)1e999", "error: inf has no value as int"),
        ])

    def test_what_c_leaves_undefined_is_refused(self):
        self.check([("1 / 0", "error: division by zero"), ("1 << 32", "error: cannot shift"), ("1 >> -1", "error: cannot shift")])

    def test_only_the_needed_operands_are_evaluated(self):
        self.check([("0 && 1 / 0", "false"), ("1 || 1 / 0", "true"), ("1 ? 2 : 1 / 0", "2"), ("0 ? 1 / 0 : 3", "3")])

    def test_a_comparison_converts_only_in_c_and_cpp(self):
        for name, converts in (("C", True), ("C++", True), ("Rust", False), ("Zig", False)):
            language = LANGUAGES[name]
            self.variables = {
                "one": self.image.value(datatypes.Type(datatypes.INT, "unsigned int", 4, False, language), struct.pack("<I", 1)),
                "tenth": self.image.value(datatypes.Type(datatypes.FLOAT, "float", 4, False, language), struct.pack("<f", 0.1))}
            self.check([("one < -1", str(converts).lower()), ("tenth != 0.1", str(converts).lower())], name)

    def test_not_flips_bits_only_in_rust(self):
        self.check([("!2u8", "253"), ("!true", "false"), ("not 2u8", "false")], "Rust")
        self.check([("!2u8", "false")], "Zig")

    def test_a_char_is_four_bytes_only_in_rust(self):
        self.check([("sizeof(char)", "4"), ("233 as char", "'é'")], "Rust")
        self.check([("sizeof(char)", "1"), ("(char)233", r"'\xe9'")])


class Memory(Case):
    def test_pointers_and_arrays(self):
        self.variables = {"a": self.image.value(datatypes.array_of(INT, 4), struct.pack("<4i", 10, 20, 30, 40))}
        self.check([
            ("*(a + 2)", "30"), ("*(1 + a)", "20"), ("&a[3] - a", "3"), ("(long)&a[1]", str(BASE + 4)), ("a < &a[1]", "true"),
            ("sizeof a / sizeof *a", "4"), ("a[1..3]", "[20, 30]"), ("(a + 2)[0..2]", "[30, 40]"), ("a.contains(30)", "true"),
            ("a[4]", "error: out of range"), ("a[3..5]", "error: out of range"), ("a * 2", "error: cannot apply *"),
        ])

    def test_strings(self):
        self.variables = {"s": self.image.value(datatypes.array_of(primitives.CHARACTER, 8), b"hello\0xx")}
        self.check([
            ('s == "hello"', "true"), ('s == "hell"', "false"), ('s < "help"', "true"), ('s >= "hello!"', "false"),
            ("strlen(s)", "5"), ('strcmp(s, "hell")', "1"), ('strncmp(s, "help", 3)', "0"), ('sizeof "abc"', "4"),
            ('s.starts_with("he")', "true"), ('s.ends_with("xx")', "false"), ('s.contains("ell")', "true"),
        ])

    def test_assignment_converts_to_the_type_of_its_target(self):
        self.variables = {"byte": self.image.value(primitives.integer_type(1, False), b"\0")}
        self.check([("byte = 257", "1"), ("byte -= 2", "255"), ("byte++", "255"), ("byte", "0"), ("++byte", "1"),
                    ("byte = 2.9", "2"), ("1 = 2", "error: not in memory")])

    def test_a_bit_field_is_written_without_its_neighbours(self):
        unsigned = primitives.integer_type(4, False)
        flags = struct_of("flags", 4, low=(unsigned, 0, 3), middle=(INT, 3, 7), high=(unsigned, 10, 6))
        self.variables = {"f": self.image.value(flags, b"\xff\xff\0\0")}
        self.check([("f.middle", "-1"), ("f.low - 8", "-1"), ("f.middle = 64", "-64"), ("&f.low", "error: has no address")])
        self.assertEqual(self.image.data[:4], (0b111111_1000000_111).to_bytes(4, "little"))


class Primitives(unittest.TestCase):
    @staticmethod
    def program(word_size, triple="x86_64-unknown-linux-gnu"):
        return types.SimpleNamespace(word_size=word_size, target=fakes.Target(triple))

    def test_a_long_has_four_bytes_on_windows(self):
        windows = self.program(8, "x86_64-pc-windows-msvc")
        self.assertEqual([primitives.primitive_named(name, windows).size for name in ("long", "long long", "size_t")], [4, 8, 8])

    def test_sizes_follow_the_data_model(self):
        for name, ilp32, lp64, signed in [("long", 4, 8, True), ("unsigned long long", 8, 8, False), ("usize", 4, 8, False),
                                          ("std::ptrdiff_t", 4, 8, True), ("u128", 16, 16, False), ("short int", 2, 2, True)]:
            narrow, wide = primitives.primitive_named(name, self.program(4)), primitives.primitive_named(name, self.program(8))
            self.assertEqual((narrow.size, wide.size, wide.signed), (ilp32, lp64, signed), name)

    def test_other_names_are_not_primitives(self):
        for name in ("", "u7", "int32", "i32_t", "long double", "integer"):
            self.assertIsNone(primitives.primitive_named(name, self.program(8)), name)
