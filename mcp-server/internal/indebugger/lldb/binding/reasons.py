"""Why no function has a name, and which have names like it."""
from __future__ import annotations

import itertools
import os
import re
import time
from collections.abc import Iterator
from typing import NamedTuple

import lldb

from .. import sources
from ..control import function_names
from ..control.function_names import Name
from ..paths import os_path
from ..values.type_names import short_c_name
from . import catalogs, search
from .catalogs import Catalog

_MOST_NAMES, _MOST_WORDS, _LONGEST_NAME = 3, 30, 100
_READING_SECONDS = 1
# A declaration is looked for so many characters around the first uses of its word in each file.
_AROUND, _MOST_USES = 400, 50

_COMMENT_OR_STRING = r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"'
_C_HEAD = r"(?<![\w])(?!(?:return|else|case|throw|new|goto|do)\b)\w+(?:<[^;{}()]*>)?[ \t\n*&]+(?:[\w<>, ]+::)?NAME\s*\("
# Parameters, as against the arguments of a variable's constructor.
_TYPED = r"\s*(void|[A-Za-z_][\w:]*(<|[\s*&]+[\w)])[^;{}]*)?\)"
_NO_SUCH_FUNCTION = "no function of the program has that name"
_NO_CODE = "but the program has no code for it: nothing uses it, or it was inlined or optimised away, or left out of this build"
_NO_INSTANCE = "but the program has no instance of it: it was never instantiated, or was optimised away"
# What a source can say of a word, with the first that applies before the others.
_DECLARATIONS = (
    (r"#\s*define\s+NAME\b|macro_rules!\s*NAME\b", "it is a macro (PLACE), which has no code of its own; use a line that uses it"),
    (r"\bfn\s+NAME\s*(<|\([^)]*\b(comptime|anytype|impl)\b)", f"PLACE defines NAME as a generic, {_NO_INSTANCE}"),
    (r"\bfn\s+NAME\s*\([^;{]*\{", f"PLACE defines NAME, {_NO_CODE}"),
    (r"\btemplate\s*<[^;{}]*\bNAME\s*\([^;{}]*\)[^;{}]*\{", f"PLACE defines NAME as a template, {_NO_INSTANCE}"),
    (_C_HEAD + r"[^;{}]*\)[\w\s&]*(->[^;{}]*)?\{", f"PLACE defines NAME, {_NO_CODE}"),
    (r"\b(struct|class|union|enum|trait|type)\s+NAME\b|\bconst\s+NAME\s*=\s*(\w+\s+)?(struct|union|enum)\b",
     "it is a type (PLACE), not a function; name one of its methods"),
    (r"\b(namespace|mod)\s+NAME\b", "it is a namespace or module (PLACE), not a function; name a function in it"),
    (r"\b(let|var|static|const|auto)\s+(mut\s+)?NAME\s*[:=]", "it is a variable (PLACE), not a function; if it holds a closure, use a line of that"),
    (_C_HEAD + _TYPED + r"[\w\s&=]*;|\bfn\s+NAME\b", "PLACE declares NAME, but no loaded code defines it"),
)


class Findings(NamedTuple):
    """What one of the user's modules has instead."""

    reason: str
    # Each with its likeness, from 0 to 1.
    nearest: list[tuple[float, str]]


def why_unbound(target: lldb.SBTarget, written: str) -> str:
    every = catalogs.of_target(target)
    users = [catalog for catalog in every if catalog.is_users]
    found = [_findings(catalog, written) for catalog in users]
    reason = next((each.reason for each in found if each.reason), "")
    sentences = [reason or _absence(users)]
    is_no_function = reason.startswith("it is a")
    if not is_no_function and any(map(_loads_libraries, users)):
        sentences.append("It may be in a library that is not loaded yet")
    nearest = sorted((pair for each in found for pair in each.nearest), key=lambda pair: (-pair[0], pair[1]))
    if names := list(dict.fromkeys(name for _, name in nearest))[:_MOST_NAMES]:
        sentences.append(f"Nearest: {', '.join(names)}")
    if methods := sorted({_spelled(each.name) for catalog in every for each in search.in_module(catalog, written)}, key=len):
        sentences.append(f"To stop in library code, add its type or namespace, as in {methods[0]}")
    return ". ".join(sentences) + ("; check it, or use file:line" if sentences == [_NO_SUCH_FUNCTION] else "")


def is_users_word(searched: list[Catalog], written: str) -> bool:
    return any(_findings(catalog, written).reason for catalog in searched if catalog.is_users)


def _absence(users: list[Catalog]) -> str:
    bare = [catalog for catalog in users if not catalog.has_own_debug_information]
    if not bare:
        return _NO_SUCH_FUNCTION
    file = bare[0].module.GetFileSpec().GetFilename()
    return f"no symbol has that name, and {file} has no debug information to find it by; build it with -g, and do not strip it"


def _loads_libraries(catalog: Catalog) -> bool:
    return not catalog.symbol_names.strip(b"\0") or b"\0dlopen" in catalog.symbol_names


def _findings(catalog: Catalog, written: str) -> Findings:
    if written not in catalog.findings:
        wanted = function_names.parse(written)
        catalog.findings[written] = _look_around(catalog, wanted) if wanted.base else Findings("", [])
    return catalog.findings[written]


def _look_around(catalog: Catalog, wanted: Name) -> Findings:
    plain = _spelled(wanted, in_full=True)
    if wanted.parameters or wanted.is_const or any(part.arguments for part in wanted.paths[0]):
        if instances := {_spelled(name, with_types=True) for name in _own_functions(catalog, plain)}:
            return Findings("it has no overload or instance for those types", [(1.0, name) for name in instances])
    reason = _reason(catalog, wanted, plain)
    return Findings(reason, _nearest(catalog, wanted, plain, 0.85 if reason else 0.65))


def _reason(catalog: Catalog, wanted: Name, plain: str) -> str:
    for variable in catalog.module.FindGlobalVariables(catalog.target, wanted.base, _MOST_WORDS):
        source = variable.GetDeclaration().GetFileSpec().fullpath or ""
        if sources.is_user_code(source, catalog.module.GetFileSpec(), catalog.target) \
                and function_names.matches(plain, variable.GetName() or ""):
            return "it is a variable, not a function; add_watchpoint stops where one changes"
    # What the sources say of a word that is compiled in another scope may be about that one.
    if not any(_own_functions(catalog, wanted.base)) and (reason := _from_sources(catalog, wanted)):
        return reason
    if catalog.module.FindFirstType(plain).IsValid():
        return "it is a type, not a function"
    return ""


def _from_sources(catalog: Catalog, wanted: Name) -> str:
    """A compiler records nothing of a macro, or of a function that it made no code for."""
    word = re.escape(wanted.base)
    # Other macros may use one many times before its definition.
    uses = [(path, text, found.start()) for path, text in _sources_with(catalog, wanted)
            for use in (rf"define\s+{word}(?!\w)", rf"{word}(?<!\w{word})(?!\w)")
            for found in itertools.islice(re.finditer(use, text), _MOST_USES)]
    for pattern, reason in _DECLARATIONS:
        declaration = re.compile(pattern.replace("NAME", word))
        for path, text, at in uses:
            if found := declaration.search(text, max(at - _AROUND, 0), at + _AROUND):
                line = text.count("\n", 0, text.rfind(wanted.base, found.start(), found.end())) + 1
                place = f"{os.path.basename(path)}:{line}"
                if "defines" in reason and _modified(path) > _modified(catalog.module.GetFileSpec().fullpath or ""):
                    return f"{place} has {wanted.base}, but that file was edited after the build; build again"
                return reason.replace("NAME", wanted.base).replace("PLACE", place)
    return ""


def _modified(path: str) -> float:
    return os.path.getmtime(os_path(path)) if os.path.exists(os_path(path)) else float("inf")


def _sources_with(catalog: Catalog, wanted: Name) -> Iterator[tuple[str, str]]:
    """Yield the path and code of each that has the function's word, and its scope's if it was given one."""
    deadline = time.monotonic() + _READING_SECONDS
    scopes = [part.word for part in wanted.paths[0][-2:-1] if part.word not in ("crate", "self", "super")]
    for path in catalog.user_sources:
        if time.monotonic() > deadline:
            return
        try:
            with open(os_path(path), encoding="utf-8", errors="replace") as file:
                text = file.read()
        except OSError:
            continue
        if wanted.base in text and all(re.search(rf"\b{re.escape(scope)}\b", f"{path} {text}") for scope in scopes):
            yield path, re.sub(_COMMENT_OR_STRING, lambda found: "\n" * found[0].count("\n"), text, flags=re.DOTALL)


def _own_functions(catalog: Catalog, written: str) -> Iterator[Name]:
    return (each.name for each in search.in_module(catalog, written) if each.standing < search.Standing.LIBRARY)


def _nearest(catalog: Catalog, wanted: Name, plain: str, least_likeness: float) -> list[tuple[float, str]]:
    import difflib  # it would slow every launch

    def likeness(one: str, other: str) -> float:
        return difflib.SequenceMatcher(None, one.lower(), other.lower()).ratio()

    by_lower: dict[str, list[str]] = {}
    for word in _words(catalog, len(wanted.base)):
        by_lower.setdefault(word.lower(), []).append(word)
    close = difflib.get_close_matches(wanted.base.lower(), by_lower, _MOST_WORDS, least_likeness)
    nearest: set[tuple[float, str]] = set()
    for word in dict.fromkeys([wanted.base, *(word for lower in close for word in by_lower[lower])]):
        if len(nearest) < _MOST_NAMES:
            names = {_spelled(name) for name in _own_functions(catalog, word)}
            nearest.update(((9 * likeness(wanted.base, word) + likeness(plain, name)) / 10, name) for name in names)
    return list(nearest)


def _words(catalog: Catalog, length: int) -> set[str]:
    """Return the words in the symbols that are about so long. A mangled name has each one's length before it."""
    shortest, longest = max(length * 3 // 5, 1), min(length * 2, length + 12)
    names = catalog.symbol_names.decode("latin-1")
    words = set(re.findall(rf"[\0.](?!_[ZR])([A-Za-z_]\w{{{shortest - 1},{longest - 1}}}?)(?:__anon_\d+)?(?=[\0.])", names))
    for size in range(shortest, longest + 1):
        words.update(re.findall(rf"{size}([A-Za-z_]\w{{{size - 1}}})", names))
    return words


def _spelled(name: Name, in_full: bool = False, with_types: bool = False) -> str:
    """Give the last two parts, as a person would write them."""
    def part(each: function_names.Part) -> str:
        return f"{each.word}<{each.arguments}>" if with_types and each.arguments else each.word

    text = name.separator.join(map(part, name.paths[0] if in_full else name.paths[0][-2:]))
    if with_types and name.parameters is not None and not name.paths[0][-1].arguments:
        text += f"({name.parameters})"
    return text if in_full else short_c_name(text, text)[:_LONGEST_NAME]
