"""Floating-point numbers of every width. Those that a Python float cannot hold are exact fractions."""
from __future__ import annotations

import math
import struct
from typing import NamedTuple, cast


class Format(NamedTuple):
    exponent_bits: int
    fraction_bits: int
    code: str = ""  # for the struct module, if it knows the format
    stores_leading_bit: bool = False

    @property
    def bias(self) -> int:
        return (1 << self.exponent_bits - 1) - 1


HALF, BRAIN, SINGLE, DOUBLE = Format(5, 10, "e"), Format(8, 7), Format(8, 23, "f"), Format(11, 52, "d")
EXTENDED, QUADRUPLE = Format(15, 63, stores_leading_bit=True), Format(15, 112)
BY_SIZE = {2: HALF, 4: SINGLE, 8: DOUBLE}
_BY_NAME = {"__bf16": BRAIN, "f80": EXTENDED, "__float80": EXTENDED, "f128": QUADRUPLE, "__float128": QUADRUPLE,
            "_Float128": QUADRUPLE}


def format_of(name: str, size: int, long_double: Format | None) -> Format | None:
    """Return None if the format is not known. `long_double` is the processor's."""
    return _BY_NAME.get(name) or BY_SIZE.get(size) or (long_double if name in ("long double", "_Float64x") else None)


def exact(number: float | str) -> float:
    """Return a finite number as a Fraction, with which Python computes as with a float, but does not round."""
    from fractions import Fraction  # importing it would add 4 ms to each launch

    return cast(float, Fraction(number))


def is_finite(number: float) -> bool:
    return not isinstance(number, float) or math.isfinite(number)


def decode(layout: Format, data: bytes) -> float:
    """Read little-endian bytes."""
    if layout.code:
        return float(struct.unpack("<" + layout.code, data)[0])
    stored_bits, bits = layout.fraction_bits + layout.stores_leading_bit, int.from_bytes(data, "little")
    significand, highest = bits & (1 << stored_bits) - 1, (1 << layout.exponent_bits) - 1
    exponent, sign = bits >> stored_bits & highest, -1 if bits >> stored_bits + layout.exponent_bits & 1 else 1
    if exponent and layout.stores_leading_bit and not significand >> layout.fraction_bits:
        return math.nan  # as the processor takes it
    if exponent == highest:
        return math.nan if significand & (1 << layout.fraction_bits) - 1 else sign * math.inf
    significand |= bool(exponent) << layout.fraction_bits
    if not significand:
        return sign * 0.0
    return sign * significand * exact(2) ** (max(exponent, 1) - layout.bias - layout.fraction_bits)


def encode(layout: Format, number: float, size: int) -> bytes:
    """Round to the nearest number of the format, and return its little-endian bytes."""
    if layout is DOUBLE and isinstance(number, float):
        return struct.pack("<d", number)
    highest, leading = (1 << layout.exponent_bits) - 1, 1 << layout.fraction_bits
    is_negative = math.copysign(1, number) < 0 if isinstance(number, float) else number < 0
    if not is_finite(number):
        exponent, significand = highest, leading | (leading >> 1 if math.isnan(number) else 0)
    else:
        exponent, significand = _rounded(layout, *abs(number).as_integer_ratio())
        if exponent >= highest:
            exponent, significand = highest, leading
    stored_bits = layout.fraction_bits + layout.stores_leading_bit
    bits = (is_negative << layout.exponent_bits | exponent) << stored_bits | significand & (1 << stored_bits) - 1
    return bits.to_bytes(size, "little")


def _rounded(layout: Format, numerator: int, denominator: int) -> tuple[int, int]:
    """Return the biased exponent and the significand with its leading bit. A tie goes to the even one."""
    if not numerator:
        return 0, 0
    power = numerator.bit_length() - denominator.bit_length()
    power -= numerator << max(-power, 0) < denominator << max(power, 0)
    power = max(power, 1 - layout.bias)
    shift = layout.fraction_bits - power
    denominator <<= max(-shift, 0)
    significand, rest = divmod(numerator << max(shift, 0), denominator)
    significand += 2 * rest + significand % 2 > denominator
    if significand >> layout.fraction_bits + 1:
        power, significand = power + 1, significand >> 1
    return (power + layout.bias if significand >> layout.fraction_bits else 0), significand


def text(layout: Format, number: float) -> str:
    """Spell a number with the fewest digits that read back as the same."""
    if layout is DOUBLE or not number or not is_finite(number):
        return repr(number)
    numerator, denominator = abs(number).as_integer_ratio()
    wanted = _rounded(layout, numerator, denominator)
    # No less than the first digit's power of ten.
    power = math.ceil((numerator.bit_length() - denominator.bit_length() + 1) * math.log10(2))
    while True:
        scale = 10 ** abs(power)
        top, bottom = (numerator, denominator * scale) if power >= 0 else (numerator * scale, denominator)
        digits = (2 * top + bottom) // (2 * bottom)
        back = (digits * scale, 1) if power >= 0 else (digits, scale)
        if _rounded(layout, *back) == wanted:
            return ("-" if number < 0 else "") + _spelled(str(digits), power)
        power -= 1


def _spelled(digits: str, power: int) -> str:
    """Write digits times a power of ten as Python writes a float."""
    point, digits = len(digits) + power, digits.rstrip("0")
    if not -4 < point <= 16:
        return f"{digits[0]}{'.' if digits[1:] else ''}{digits[1:]}e{point - 1:+03}"
    return f"0.{'0' * -point}{digits}" if point <= 0 else f"{digits[:point].ljust(point, '0')}.{digits[point:] or '0'}"
