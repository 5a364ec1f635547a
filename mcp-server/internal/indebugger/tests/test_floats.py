import math
import random
import struct
import unittest

import support

floats = support.load("values.floats")

# A double, read and written by our own code and not by the struct module.
OWN_DOUBLE = floats.Format(11, 52)


class Floats(unittest.TestCase):
    def test_they_agree_with_pythons_own(self):
        chance = random.Random(1)
        edges = [0.0, -0.0, 5e-324, 2.2250738585072014e-308, 1.7976931348623157e308, 0.1, 1e16, 1e-5, math.inf]
        for number in edges + [struct.unpack("<d", chance.randbytes(8))[0] for _ in range(300)]:
            if math.isnan(number):
                continue
            data = struct.pack("<d", number)
            decoded = floats.decode(OWN_DOUBLE, data)
            self.assertEqual(decoded, number)
            self.assertEqual(floats.encode(OWN_DOUBLE, decoded, 8), data)
            self.assertEqual(floats.text(OWN_DOUBLE, decoded), repr(number))

    def test_narrowing_rounds_as_the_processor_does(self):
        chance = random.Random(2)
        for number in (chance.uniform(-1, 1) * 10 ** chance.randint(-46, 38) for _ in range(300)):
            self.assertEqual(floats.encode(floats.SINGLE, number, 4), struct.pack("<f", number))

    def test_a_long_double_keeps_its_digits(self):
        tenth = bytes.fromhex("cdccccccccccccccfb3f")
        self.assertEqual(floats.text(floats.EXTENDED, floats.decode(floats.EXTENDED, tenth)), "0.1")
