"""A seeded fuzz of the script's expression parser, which needs no LLDB: fuzz_expressions.py PACKAGE SEEDS."""
import importlib
import random
import sys
import types

# A bare package, as the real one's __init__ imports lldb.
sys.modules["script"] = types.ModuleType("script")
sys.modules["script"].__path__ = [sys.argv[1]]
syntax, escaping, errors = (importlib.import_module("script." + name) for name in ("expressions.syntax", "values.escaping", "errors"))

# C's own table, loosest first.
LEVELS = [level.split() for level in ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")]
CONDITIONAL, UNARY, POSTFIX = -1, len(LEVELS), len(LEVELS) + 1
PIECES = [*(operator for level in LEVELS for operator in level), *"()[]{}.,?:!~=\"'\\$@`#\n\0é²٣", *(
    ":: -> .. ++ += .* .? a b size_t int const struct u8 sizeof @sizeOf static_cast not and or as orelse mut "
    "0 1 08 0x 0x1f 0b2 1e 1e9 1. .5 1_ 1u8 1.0f 'a' b'a' '\\x80' '\\u{d800}' \"s\" \\u{110000} \\777 \\x $1").split()]


def shape(part):
    if isinstance(part, syntax.Node):
        return (part.kind, *map(shape, part.parts))
    return tuple(map(shape, part)) if isinstance(part, tuple) else part


def expression(rng, depth, tightest=CONDITIONAL):
    """Return a tree and its text, which has parentheses only where C needs them."""
    tree, text, level = unbracketed(rng, depth)
    return tree, f"({text})" if level < tightest else text


def unbracketed(rng, depth):
    kind = rng.choice(["binary"] * 4 + ["unary", "cast", "conditional", "index", "member"] if depth else ["name", "integer"])
    if kind == "name":
        name = rng.choice(["a", "ns::b", "café"])
        return (kind, name), name, POSTFIX
    if kind == "integer":
        number = rng.randrange(1, 1 << 64)
        spelled = rng.choice([f"{number}", f"{number:_}", f"{number:#x}", f"0{number:o}", f"{number:#b}"])
        return (kind, number, "", spelled[0] != "0"), spelled, UNARY
    if kind == "binary":
        level = rng.randrange(len(LEVELS))
        operator = rng.choice(LEVELS[level])
        left, right = expression(rng, depth - 1, level), expression(rng, depth - 1, level + 1)
        return ("logical" if level < 2 else kind, operator, left[0], right[0]), f"{left[1]} {operator} {right[1]}", level
    if kind in ("unary", "cast"):
        prefix = rng.choice("-+!~*&" if kind == "unary" else ["int", "unsigned long", "struct node *", "ns::T<int> *", "size_t"])
        tree, text = expression(rng, depth - 1, UNARY)
        return (kind, prefix, tree), f"{prefix} {text}" if kind == "unary" else f"({prefix}){text}", UNARY
    if kind == "conditional":
        test, then, otherwise = expression(rng, depth - 1, 0), expression(rng, depth - 1), expression(rng, depth - 1)
        return (kind, test[0], then[0], otherwise[0]), f"{test[1]} ? {then[1]} : {otherwise[1]}", CONDITIONAL
    tree, text = expression(rng, depth - 1, POSTFIX)
    if kind == "index":
        index = expression(rng, depth - 1)
        return (kind, tree, index[0]), f"{text}[{index[1]}]", POSTFIX
    operator, member = rng.choice([(".", "x"), ("->", "x"), (".", "0")])
    return (kind, tree, member, operator), text + operator + member, POSTFIX


def expect(text, want):
    try:
        got = shape(syntax.parse(text))
    except errors.ExpressionError as error:
        got = error
    assert got == want, f"{text!r}\n got {got}\nwant {want}"


def groups_as_c_does(rng):
    tree, text = expression(rng, rng.randrange(1, 5))
    expect(text, tree)


def reads_back_what_it_shows(rng):
    data = "".join(rng.choices(PIECES + ["\x1b", "\u2028", "\x85", "\udc80"], k=rng.randrange(8))).encode(errors="surrogateescape")
    literal, _ = escaping.quote(escaping.decode(data, 1, "little"))
    assert literal.isprintable(), repr(literal)
    expect(literal, ("string", data))


def parses_or_says_why(text):
    try:
        syntax.parse(text)
    except errors.ExpressionError as error:
        assert len(str(error)) < 200, f"{text[:200]!r} gives {len(str(error))} characters"
    except Exception as error:
        raise AssertionError(repr(text[:200])) from error


def survives_slips(rng):
    parses_or_says_why(rng.choice(["", " "]).join(rng.choices(PIECES, k=rng.randrange(10))))
    _, text = expression(rng, 3)
    at = rng.randrange(len(text))
    parses_or_says_why(text[:at] + rng.choice(PIECES) + text[at + rng.randrange(3):])


# Kept from earlier runs.
expect(escaping.quote("\0" + "1")[0], ("string", b"\0" + b"1"))
# At the limit of 64 KiB. Quadratic work on any of these would take minutes.
for piece in ["1", "1_", "(", "-", "a.", "a+", "(int)", "'\\", '"\\', " ", "a?", "not ", "(a<"]:
    parses_or_says_why(piece * ((64 << 10) // len(piece)) + "x")

for seed in range(int(sys.argv[2])):
    for check in (groups_as_c_does, reads_back_what_it_shows, survives_slips):
        try:
            check(random.Random(seed))
        except AssertionError as failure:
            raise SystemExit(f"{check.__name__}, seed {seed}: {failure} {failure.__cause__ or ''}") from None
