"""Finds the functions that a name means. The user's own come before a library's."""
from __future__ import annotations

import enum
import re
from collections.abc import Iterable
from typing import NamedTuple

import lldb

from .. import sources
from ..control import function_names
from ..control.function_names import Fit, Name, Part
from ..dwarf import lookup, names
from ..dwarf.reader import Entry
from ..values.rust.function_names import generics
from ..workarounds import split_functions
from . import async_bodies
from .catalogs import Catalog

_LIBRARY_ROOTS = ("std", "core", "alloc", "__gnu_cxx", "__cxxabiv1", "__rustc")


class Standing(enum.IntEnum):
    """Only the functions of the lowest that a name has are meant."""

    USERS = 0
    USERS_WITHOUT_SOURCE = 1
    LIBRARY = 2
    # These two have more to their name than the one word that was written.
    LIBRARY_NAMESAKE = 3
    LIBRARY_METHOD = 4


class Candidate(NamedTuple):
    """An instance of a function, an inlined call of it, or a bare symbol."""

    catalog: Catalog
    context: lldb.SBSymbolContext
    name: Name
    standing: Standing
    fit: Fit
    is_async_body: bool = False


def in_module(catalog: Catalog, written: str) -> list[Candidate]:
    if written not in catalog.candidates:
        found = _search(catalog, written)
        # The function of an `async fn` only builds the future.
        bodies = {_words(each.name) for each in found if each.is_async_body}
        found = [each for each in found if each.is_async_body or _words(each.name) not in bodies]
        catalog.candidates[written] = _without_deleting_destructors(found)
    return catalog.candidates[written]


def best(written: str, candidates: Iterable[Candidate]) -> list[Candidate]:
    """A lone word never means a library's method: `size` or `get` would stop all over the standard library."""
    wants_no_parameters = function_names.parse(written).parameters == ""

    def rank(each: Candidate) -> tuple[int, int, bool]:
        return each.standing, -each.fit, wants_no_parameters and bool(each.name.parameters)

    allowed = [each for each in candidates if each.standing != Standing.LIBRARY_METHOD]
    lowest = min(map(rank, allowed), default=None)
    return [each for each in allowed if rank(each) == lowest]


def _search(catalog: Catalog, written: str) -> list[Candidate]:
    wanted = function_names.parse(written)
    word = next((part.word for part in reversed(wanted.paths[0]) if part.word != function_names.CLOSURE), "")
    found: dict[int, Candidate] = {}
    # A function may be inlined in thousands of places, and one verdict serves them all.
    inlined: dict[str | None, Candidate | None] = {}
    for context in catalog.functions(word) if word else ():
        start, block = start_of(context), context.GetBlock()
        if not start.IsValid() or start.GetFileAddress() in found:
            continue
        name = block.GetInlinedName()
        if name not in inlined or not name or not re.search(r"::|\.", name):  # statics of C may share a name
            inlined[name] = _judge(catalog, context, wanted)
        if verdict := inlined[name]:
            found[start.GetFileAddress()] = verdict._replace(context=context)
    # LLDB understands some spellings that we do not: mangled names, selectors, and the rarer of C++'s types.
    if not found and (not word or re.search(r"^_[ZR]|[(<]", written)):
        for context in catalog.module.FindFunctions(written, lldb.eFunctionNameTypeAuto):
            known_as = function_names.parse(_names(catalog, context)[0])
            standing = _standing(catalog, context, known_as, known_as)
            found[start_of(context).GetFileAddress()] = Candidate(catalog, context, known_as, standing, Fit.CLOSE)
    return list(found.values())


def _judge(catalog: Catalog, context: lldb.SBSymbolContext, wanted: Name) -> Candidate | None:
    texts = _names(catalog, context)
    if function_names.is_fragment(texts[-1]):
        return None
    for name in map(function_names.parse, texts):
        is_closure = name.base == function_names.CLOSURE != wanted.base
        if is_closure:
            name = name._replace(paths=tuple(path[:-1] or path for path in name.paths))
        if name.base != wanted.base:
            continue
        fit, standing = function_names.fit(wanted, name), _standing(catalog, context, wanted, name)
        has_arguments = any(part.arguments for path in wanted.paths for part in path)
        if (has_arguments if fit else standing == Standing.USERS) and name.parameters is None:
            fit = function_names.fit(wanted, _with_generics(name, entry_of(catalog, context)))
        if wanted.paths[0][0].word == "crate" and standing >= Standing.LIBRARY:
            return None
        if fit and (not is_closure or async_bodies.is_body(entry_of(catalog, context), start_of(context), name.base)):
            return Candidate(catalog, context, name, standing, fit, is_closure)
    return None


def _names(catalog: Catalog, context: lldb.SBSymbolContext) -> list[str]:
    """The symbol comes last. It may be an alias of the function, or have the scope that GCC's debug information leaves out."""
    if context.GetBlock().IsInlined():
        texts = [context.GetBlock().GetInlinedName()]
    else:
        symbol = context.GetSymbol() if context.GetSymbol().IsValid() else start_of(context).GetSymbol()
        texts = [context.GetFunction().GetName(), symbol.GetName()]
    # LLDB cannot demangle some conversion operators, nor name some of GCC's constructors.
    if re.search(r"^_Z|::\(anonymous\)\(", texts[0] or "") and (entry := entry_of(catalog, context)):
        texts.insert(0, names.qualified(entry) + "()")
    return list(dict.fromkeys(filter(None, texts))) or [""]


def start_of(context: lldb.SBSymbolContext) -> lldb.SBAddress:
    if context.GetBlock().IsInlined():
        return context.GetBlock().GetRangeStartAddress(0)
    return split_functions.start_of(context.GetFunction()) if context.GetFunction().IsValid() else context.GetSymbol().GetStartAddress()


def entry_of(catalog: Catalog, context: lldb.SBSymbolContext) -> Entry | None:
    return lookup.of_block_in(catalog.info, context.GetBlock() if context.GetBlock().IsInlined() else context.GetFunction().GetBlock())


def _words(name: Name) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(part.word for part in path) for path in name.paths)


def _with_generics(name: Name, function: Entry | None) -> Name:
    """A Rust symbol has only parameters, and that of a trait's own method does not say for which type it is."""
    pairs = generics(function) if function else []
    arguments = dict(pairs)
    named = set(re.findall(r"\w+", " ".join(part.arguments for path in name.paths for part in path)))
    own = ", ".join(argument for parameter, argument in pairs if parameter not in named and parameter != "Self")
    last = Part(name.base, name.paths[0][-1].arguments or own)
    paths = [(*(Part(part.word, re.sub(r"\w+", lambda word: arguments.get(word[0], word[0]), part.arguments)) for part in path[:-1]), last)
             for path in name.paths]
    if "Self" in arguments:
        paths.append((*function_names.parse(arguments["Self"]).paths[0], last))
    return name._replace(paths=tuple(paths))


def _standing(catalog: Catalog, context: lldb.SBSymbolContext, wanted: Name, name: Name) -> Standing:
    path = name.paths[0]
    if source := _source(context):
        if sources.is_user_code(source, catalog.module.GetFileSpec(), catalog.target):
            return Standing.USERS
    elif catalog.is_users and not all(each[0].word in _LIBRARY_ROOTS for each in name.paths):
        return Standing.USERS_WITHOUT_SOURCE
    if len(path) == 1 or len(wanted.paths[0]) > 1:
        return Standing.LIBRARY
    scope, is_cpp = path[-2], name.parameters is not None
    is_method = len(name.paths) > 1 or bool(scope.arguments) or scope.word[:1].isupper() or (is_cpp and len(path) > 2)
    return Standing.LIBRARY_METHOD if is_method else Standing.LIBRARY_NAMESAKE


def _source(context: lldb.SBSymbolContext) -> str:
    """Its first instruction may be of a call that was inlined into it."""
    def inlined_calls(block: lldb.SBBlock) -> list[lldb.SBBlock]:
        call = block.GetContainingInlinedBlock()
        return [*inlined_calls(call.GetParent()), call] if call.IsValid() else []

    start = start_of(context)
    inner = inlined_calls(start.GetBlock())[len(inlined_calls(context.GetBlock())):]
    return (inner[0].GetInlinedCallSiteFile() if inner else start.GetLineEntry().GetFileSpec()).fullpath or ""


def _without_deleting_destructors(found: list[Candidate]) -> list[Candidate]:
    """The one that `delete` calls has the same name as the real one, which it calls in turn."""
    def is_deleting(each: Candidate) -> bool:
        symbol = start_of(each.context).GetSymbol().GetMangledName() or ""
        return each.name.base.startswith("~") and not each.context.GetBlock().IsInlined() and symbol.endswith("D0Ev")

    real = {each.name for each in found if not is_deleting(each)}
    return [each for each in found if each.name not in real or not is_deleting(each)]
