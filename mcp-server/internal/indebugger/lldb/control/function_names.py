"""Compares a function's name as a person writes it with one as LLDB gives it, in any of the languages."""
from __future__ import annotations

import enum
import functools
import re
from typing import NamedTuple

from ..values.type_names import short_c_name

CLOSURE = "{closure}"

# These patterns are compiled on first use, as most launches need none.
_NOISE = (r"\[abi:\w+\]|\(anonymous namespace\)::| \[(inlined|opt)\]|::h[0-9a-f]{16}\b|__anon_\d+|@@?[A-Z][\w.]*$|\br#"
          r"|( \(| \[clone )?(\.(llvm|isra|constprop|lto_priv)\.\d+)+[)\]]?")
_OPERATOR = r"operator\b\s*(\(\)|\[\]|(?:new|delete)\b\s*(?:\[\])?|<=>|<<=|<<(?![\w:])|>>=?|->\*?|&&|\|\||\+\+|--|[-+*/%^&|~!=<>]=?|,)"
_WORD = r"""@"([^"]*)"|~?[\w$]+|'[^']*'"""
_QUALIFIERS = r"(\s*(const\b|volatile\b|noexcept\b|override\b|&))*\s*(?=$|::|->|[;{])"
_RUST_ESCAPES = {"LT": "<", "GT": ">", "LP": "(", "RP": ")", "RF": "&", "BP": "*", "SP": "@", "C": ","}
_INLINE_NAMESPACE = r"_?[vV]\d\w*|__\w+|lts_\w+"


class Part(NamedTuple):
    """A namespace, a type or the function itself."""

    word: str
    arguments: str = ""


class Name(NamedTuple):
    # A Rust method has a path through its type, one through its trait, and one through the module of its impl.
    paths: tuple[tuple[Part, ...], ...]
    parameters: str | None = None
    is_const: bool = False
    is_rooted: bool = False
    separator: str = "::"

    @property
    def base(self) -> str:
        return self.paths[0][-1].word


class Fit(enum.IntEnum):
    NONE = 0
    # A namespace or a module was left out, as an inline namespace or a re-export allows.
    LOOSE = 1
    CLOSE = 2


def matches(written: str, function_name: str) -> bool:
    """A closure or a thunk is not the function that it belongs to."""
    return fit(parse(written), parse(function_name)) > Fit.NONE


def fit(written: Name, function: Name) -> Fit:
    if not written.base or written.base != function.base:
        return Fit.NONE
    # Empty brackets are also how people mark a word as a function.
    if written.parameters and function.parameters is not None and not _same_parameters(written.parameters, function.parameters):
        return Fit.NONE
    if written.is_const and not function.is_const:
        return Fit.NONE
    return min(max(_path_fit(wanted, path, written.is_rooted) for path in function.paths) for wanted in written.paths)


def is_fragment(name: str) -> bool:
    """Tell a thunk, or a part that the compiler split off, from a function."""
    return bool(re.search(r"thunk to |[ (]\.(cold|resume|destroy|cleanup|actor)\b|^\w+\.cold\b", name))


def _unescaped(name: str) -> str:
    """Undo the escapes in Rust's older symbols, which only CodeLLDB does itself."""
    escape = r"\$(LT|GT|LP|RP|RF|BP|SP|C|u[0-9a-f]{2,5})\$"
    if "$" not in name or not re.search(escape, name):
        return name
    name = re.sub(r"(^|::)_\$", r"\1$", name).replace("..", "::")
    return re.sub(escape, lambda found: _RUST_ESCAPES.get(found[1]) or chr(int(found[1][1:], 16)), name)


@functools.lru_cache(maxsize=1024)
def parse(text: str) -> Name:
    """What is not a function's name has an empty base."""
    text = re.sub(_NOISE, "", _unescaped(text.strip()))
    if is_fragment(text):
        return Name(((Part(""),),))
    paths: list[list[Part]] = [[]]
    parameters, is_const, is_rooted, at = None, False, False, 0

    def add(word: str) -> None:
        for path in paths:
            path.append(Part(word))

    def set_arguments(arguments: str) -> None:
        for path in paths:
            path[-1] = Part(path[-1].word, arguments)

    while at < len(text):
        rest = text[at:]
        if found := re.match(_OPERATOR, rest):
            add("operator" + re.sub(r"^(?=\w)", " ", found[1].replace(" ", "")))
            at += found.end()
        elif re.match(r"operator\s", rest):
            end = _outside_brackets(rest, "(")
            add("operator " + " ".join(_type_words(rest[len("operator"):end])))
            at += end
        elif found := re.match(_WORD, rest):
            add(found[1] or found[0])
            at += found.end()
        elif found := re.match(r"::|\.", rest):
            is_rooted, parameters, is_const = is_rooted or not paths[0], None, False
            at += found.end()
        elif rest[0] in "<({":
            end = _group_end(rest)
            inside, after = rest[1:end - 1].strip(), rest[end:]
            at += end
            if rest[0] == "{":
                add(CLOSURE if re.match(r"\{?(closure|async_\w+)\b", inside) else rest[:end])
            elif rest[0] == "<" and (not paths[0] or inside.startswith("impl ")):
                paths = [*_impl_paths(inside), *filter(None, paths)]
            elif rest[0] == "(" and inside[:1] in ("*", "&") and after.lstrip()[:1] in ("(", "["):
                return parse(inside)  # it returns a pointer to a function or to an array
            elif not paths[0]:
                break
            elif rest[0] == "<" or after.startswith("."):  # Zig's arguments are in parentheses
                set_arguments(inside)
            else:
                parameters = inside
                if found := re.match(_QUALIFIERS, after):
                    is_const, at = "const" in found[0], at + found.end()
                    if not text.startswith("::", at):
                        break
        elif found := re.match(r"\s+(?=[(<]|::)", rest):
            at += found.end()
        elif found := re.match(r"[\s*&]+", rest):
            if "." in text[:at] and "::" not in text:  # Zig's @"two words"
                paths[0][-1:] = [Part(text.rpartition(".")[2])]
                break
            paths, parameters, is_rooted = [[]], None, False  # that was the result's type, or a keyword
            at += found.end()
        else:
            return Name(((Part(""),),))
    return Name(tuple(tuple(path or [Part("")]) for path in paths), parameters, is_const, is_rooted,
                "." if "." in text and "::" not in text else "::")


def _group_end(text: str) -> int:
    """Return the position after the bracket that closes the first."""
    depth = 0
    for found in re.finditer(r"->|operator\s*(?:<=>|<<|>>|[<>])=?|'.'|[<>(){}\[\]]", text):
        depth += (found[0] in "<({[") - (found[0] in ">)}]")
        if depth <= 0:
            return found.end()
    return len(text) + 1


def _outside_brackets(text: str, wanted: str) -> int:
    """Return the first position of something that no bracket encloses, or the text's length."""
    at = 0
    while at < len(text) and not text.startswith(wanted, at):
        at += _group_end(text[at:]) if text[at] in "<({[" else 1
    return min(at, len(text))


def _split(text: str, separator: str) -> list[str]:
    pieces = []
    while (end := _outside_brackets(text, separator)) < len(text):
        pieces.append(text[:end])
        text = text[end + len(separator):]
    return [*pieces, text]


def _impl_paths(text: str) -> list[list[Part]]:
    """Read `Type as Trait`, `impl Trait for Type` or a lone type. The type comes first."""
    sides = _split(text[len("impl "):], " for ")[::-1] if text.startswith("impl ") else _split(text, " as ")
    names = [re.sub(r"^(&|\*const |\*mut |mut |dyn )+", "", side.strip()) for side in sides]
    return [list(parse(name).paths[0]) if re.match(r"\w", name) else [Part(name)] for name in names]


def _path_fit(wanted: tuple[Part, ...], path: tuple[Part, ...], is_rooted: bool) -> Fit:
    if wanted[0].word == "crate" and len(wanted) > 1:
        wanted, path, is_rooted = wanted[1:], path[1:], True
    while len(wanted) > 1 and wanted[0].word in ("self", "super", "Self"):
        wanted = wanted[1:]
    if not path or not _part_fits(wanted[-1], path[-1]):
        return Fit.NONE
    result, left = Fit.CLOSE, list(wanted[:-1])
    for part in reversed(path[:-1]):
        if not left and not is_rooted:
            break
        if left and _part_fits(left[-1], part):
            left.pop()
        elif re.fullmatch(_INLINE_NAMESPACE, part.word):
            continue
        elif left and part.word[:1].islower() and not part.arguments:
            result = Fit.LOOSE
        else:
            return Fit.NONE
    return Fit.NONE if left else result


def _part_fits(wanted: Part, part: Part) -> bool:
    if wanted.word != part.word and not (wanted.word == "std" and part.word in ("core", "alloc")):
        return False
    if not wanted.arguments or not part.arguments:
        return True
    asked, given = _split(wanted.arguments, ","), _split(part.arguments, ",")
    # Those at the end may be left to their defaults.
    return len(asked) <= len(given) and all(map(_same_argument, asked, given))


def _same_argument(asked: str, given: str) -> bool:
    if "…" in asked or any(re.fullmatch(r"\s*([A-Z]\d?|_)\s*", each) for each in (asked, given)):  # shortened, or a parameter's name
        return True
    return sorted(_type_words(asked)) == sorted(_type_words(given))


def _same_parameters(asked: str, given: str) -> bool:
    def same(one: str, other: str) -> bool:
        words, wanted = _type_words(one), sorted(_type_words(other))
        return wanted in (sorted(words), sorted(words[:-1]))  # the last may be its name

    ones, others = _split("" if asked == "void" else asked, ","), _split(given, ",")
    return len(ones) == len(others) and all(map(same, ones, others)) and (asked == "void") == (not given)


def _type_words(text: str) -> list[str]:
    """Leave out what people do: namespaces, and the standard library's default arguments."""
    text = re.sub(r"\w+(::|\.)|\b(struct|class|enum) |, (\w+::)*Global\b", "", short_c_name(text, text))
    text = re.sub(r"\bunsigned int\b", "unsigned", re.sub(r"\bsize_t\b", "unsigned long", text))
    return re.findall(r"\w+|\S", re.sub(r"\b(\d+)[uUlL]+\b", r"\1", text))
