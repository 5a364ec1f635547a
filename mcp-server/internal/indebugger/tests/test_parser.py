"""The expression parser, against C's grammar. FUZZ_SEEDS=30000 makes a long run."""
import random
import unittest

import support

parser, syntax = support.load("expressions.parser"), support.load("expressions.syntax")
escaping, errors = support.load("values.escaping"), support.load("errors")
registry = support.load("values.registry")

# C's own table, loosest first.
LEVELS = [level.split() for level in ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")]
CONDITIONAL, UNARY, POSTFIX = -1, len(LEVELS), len(LEVELS) + 1
PIECES = [*(operator for level in LEVELS for operator in level), *"()[]{}.,?:!~=\"'\\$@`#\n\0é²٣", *(
    ":: -> .. ++ += .* .? a b size_t int const struct u8 sizeof @sizeOf static_cast not and or as orelse mut "
    "0 1 08 0x 0x1f 0b2 1e 1e9 1. .5 1_ 1u8 1.0f 'a' b'a' '\\x80' '\\u{d800}' \"s\" \\u{110000} \\777 \\x $1").split()]


def shape(part):
    """Return a tree as plain tuples, each led by its node's kind in place of the source text."""
    if hasattr(part, "source"):
        return (type(part).__name__, *(shape(child) for name, child in vars(part).items() if name not in ("source", "keyword")))
    return tuple(map(shape, part)) if isinstance(part, tuple) else part


def expression(rng, depth, tightest=CONDITIONAL):
    """Return a tree and its text, which has parentheses only where C needs them."""
    tree, text, level = unbracketed(rng, depth)
    return tree, f"({text})" if level < tightest else text


def unbracketed(rng, depth):
    kind = rng.choice(["Binary"] * 4 + ["Unary", "Cast", "Conditional", "Index", "Member"] if depth else ["Name", "Integer"])
    if kind == "Name":
        name = rng.choice(["a", "ns::b", "café"])
        return (kind, name), name, POSTFIX
    if kind == "Integer":
        number = rng.randrange(1, 1 << 64)
        spelled = rng.choice([f"{number}", f"{number:_}", f"{number:#x}", f"0{number:o}", f"{number:#b}"])
        return (kind, number, "", spelled[0] != "0"), spelled, UNARY
    if kind == "Binary":
        level = rng.randrange(len(LEVELS))
        operator = rng.choice(LEVELS[level])
        left, right = expression(rng, depth - 1, level), expression(rng, depth - 1, level + 1)
        return ("ShortCircuit" if level < 2 else kind, operator, left[0], right[0]), f"{left[1]} {operator} {right[1]}", level
    if kind in ("Unary", "Cast"):
        prefix = rng.choice("-+!~*&" if kind == "Unary" else ["int", "unsigned long", "struct node *", "ns::T<int> *", "size_t"])
        tree, text = expression(rng, depth - 1, UNARY)
        return (kind, prefix, tree), f"{prefix} {text}" if kind == "Unary" else f"({prefix}){text}", UNARY
    if kind == "Conditional":
        test, then, otherwise = expression(rng, depth - 1, 0), expression(rng, depth - 1), expression(rng, depth - 1)
        return (kind, test[0], then[0], otherwise[0]), f"{test[1]} ? {then[1]} : {otherwise[1]}", CONDITIONAL
    tree, text = expression(rng, depth - 1, POSTFIX)
    if kind == "Index":
        index = expression(rng, depth - 1)
        return (kind, tree, index[0]), f"{text}[{index[1]}]", POSTFIX
    operator, member = rng.choice([(".", "x"), ("->", "x"), (".", "0")])
    return (kind, tree, member, operator), text + operator + member, POSTFIX


class Fuzz(unittest.TestCase):
    def randoms(self):
        return ((seed, random.Random(seed)) for seed in support.seeds(1500))

    def assert_parses_or_says_why(self, text):
        try:
            parser.parse(text)
        except errors.ExpressionError as error:
            self.assertLess(len(str(error)), 200, repr(text[:200]))
        except Exception as error:
            raise AssertionError(repr(text[:200])) from error

    def test_groups_as_c_does(self):
        for seed, rng in self.randoms():
            tree, text = expression(rng, rng.randrange(1, 5))
            self.assertEqual(shape(parser.parse(text)), tree, f"seed {seed}: {text}")

    def test_reads_back_a_string_as_it_is_shown(self):
        pieces = [*PIECES, "\x1b", "\u2028", "\x85", "\udc80"]
        for seed, rng in self.randoms():
            data = "".join(rng.choices(pieces, k=rng.randrange(8))).encode(errors="surrogateescape")
            literal, _ = escaping.quote(escaping.decode(data, 1, "little"))
            self.assertTrue(literal.isprintable(), f"seed {seed}: {literal!r}")
            self.assertEqual(shape(parser.parse(literal)), ("String", data), f"seed {seed}")

    def test_survives_typing_slips(self):
        for _, rng in self.randoms():
            self.assert_parses_or_says_why(rng.choice(["", " "]).join(rng.choices(PIECES, k=rng.randrange(10))))
            _, text = expression(rng, 3)
            at = rng.randrange(len(text))
            self.assert_parses_or_says_why(text[:at] + rng.choice(PIECES) + text[at + rng.randrange(3):])

    def test_survives_the_longest_expressions(self):
        """They are at the limit of 64 KiB, where quadratic work would take minutes."""
        for piece in ["1", "1_", "(", "-", "a.", "a+", "(int)", "'\\", '"\\', " ", "a?", "not ", "(a<"]:
            self.assert_parses_or_says_why(piece * ((64 << 10) // len(piece)) + "x")


class Examples(unittest.TestCase):
    def assert_same_tree(self, text, explicit, language="C"):
        precedence = next(known for known in registry.LANGUAGES if known.name == language).precedence
        self.assertEqual(shape(parser.parse(text, precedence)), shape(parser.parse(explicit)), f"{language}: {text}")

    def test_each_language_has_its_own_precedence(self):
        for language, text, explicit in [
            ("C", "a & b == c", "a & (b == c)"), ("C++", "a & b == c", "a & (b == c)"),
            ("Rust", "a & b == c", "(a & b) == c"), ("Zig", "a & b == c", "(a & b) == c"),
            ("Rust", "a | b & c", "a | (b & c)"), ("Zig", "a | b & c", "(a | b) & c"),
            ("Rust", "-a as u8 * b", "((u8)(-a)) * b"), ("Zig", "a orelse b + 1 == c", "(a orelse (b + 1)) == c"),
        ]:
            self.assert_same_tree(text, explicit, language)

    def test_other_spellings(self):
        for text, explicit in [
            ("p.*", "*p"), ("a and b or c", "(a && b) || c"), ("static_cast<long>(a)", "(long)a"),
            ("p as *const u8", "(u8*)p"), ("@sizeOf(int)", "sizeof(int)"), ("t.0.1", "(t.0).1"),
            ("not a == b", "not (a == b)"), ("a = b += c", "a = (b += c)"),
        ]:
            self.assert_same_tree(text, explicit)

    def test_a_name_in_parentheses_is_a_cast_only_before_an_operand(self):
        self.assertEqual(shape(parser.parse("(a) - b")), ("Binary", "-", ("Name", "a"), ("Name", "b")))
        self.assertEqual(shape(parser.parse("(size_t) - b")), ("Cast", "size_t", ("Unary", "-", ("Name", "b"))))
        self.assertEqual(shape(parser.parse("(a) b")), ("Cast", "a", ("Name", "b")))

    def test_template_arguments_are_told_from_comparisons(self):
        for text, path in [("Box<int>::count", "Box<int>::count"), ("Map<A, B<C>>::n", "Map<A, B<C>>::n"), ("size::<u8>", "size<u8>")]:
            self.assertEqual(shape(parser.parse(text)), ("Name", path))
        self.assertEqual(shape(parser.parse("f<int>(1)"))[:2], ("Call", ("Name", "f<int>")))
        for text, bracketed in [("a<b && c>(d)", "(a < b) && (c > d)"), ("a<b>c", "(a < b) > c"), ("f(a < b, c > (d))", "f((a < b), (c > d))"),
                                ("a<b>>1", "a < (b >> 1)")]:
            self.assertEqual(shape(parser.parse(text)), shape(parser.parse(bracketed)), text)

    def test_ranges(self):
        one, v = ("Integer", 1, "", True), ("Name", "v")
        for text, low, high in [("v[1..1]", one, one), ("v[..1]", None, one), ("v[1..]", one, None), ("v[..]", None, None)]:
            self.assertEqual(shape(parser.parse(text)), ("Slice", v, low, high))

    def test_literals(self):
        for text, tree in [
            ("1.5f", ("Float", "1.5", "f")), (".5e1", ("Float", ".5e1", "")), ("017UL", ("Integer", 15, "ul", False)),
            (r"'\n'", ("Character", 10)), (r"'\101'", ("Character", 65)), ("b'a'", ("Character", 97)),
            (r'"\u{e9}\xff"', ("String", b"\xc3\xa9\xff")),
        ]:
            self.assertEqual(shape(parser.parse(text)), tree)

    def test_a_node_has_its_own_source(self):
        node = parser.parse(" total [ i ] += (a + b) * f(c) ")
        self.assertEqual([node.target.source, node.value.left.source, node.value.right.source], ["total [ i ]", "(a + b)", "f(c)"])

    def test_effects_are_found_at_any_depth(self):
        for text in ("f()", "a[i++]", "a ? b : (c = 1)", "-(long)v[..g(1)]"):
            self.assertTrue(syntax.has_effects(parser.parse(text)), text)
        for text in ("a == b", '"f()"', "sizeof(int) + v[1..2].x"):
            self.assertFalse(syntax.has_effects(parser.parse(text)), text)

    def test_an_error_says_what_is_wrong(self):
        for text, message in [
            ("a +", "expected a value at the end"), ("a b", "expected an operator before 'b'"), ('"abc', 'unclosed "'),
            ("08", "invalid number 08"), ("a # b", "unexpected '#'"), ("(" * 100 + "a" + ")" * 100, "nested too deeply"),
        ]:
            with self.assertRaises(errors.ExpressionError) as caught:
                parser.parse(text)
            self.assertIn(message, str(caught.exception))
