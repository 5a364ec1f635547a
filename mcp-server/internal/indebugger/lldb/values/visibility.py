"""Name lookup as in C and C++, among the declarations of one compile unit."""
from __future__ import annotations

from collections.abc import Iterator
from typing import Callable

from ..dwarf import codes, names
from ..dwarf.reader import Entry
from . import paths
from .dwarf_types import DwarfType, dwarf_type
from .language import Language
from .memory import Program

TYPE_TAGS = (*codes.CLASS_TAGS, codes.TAG_enumeration_type, codes.TAG_typedef, codes.TAG_template_type_parameter, codes.TAG_base_type)
VALUE_TAGS = (codes.TAG_variable, codes.TAG_member, codes.TAG_formal_parameter, codes.TAG_enumerator, codes.TAG_template_value_parameter)
_SCOPE_TAGS = (*TYPE_TAGS, codes.TAG_namespace)
_CODE_TAGS = (codes.TAG_subprogram, codes.TAG_inlined_subroutine, codes.TAG_lexical_block)

# Tells whether a template's instance is the one that was written. It gets the written name, then the instance's.
SameInstance = Callable[[str, str], bool]


class _Declarations(dict[Entry, dict[str, list[Entry]]]):
    """By their scope, then by their names without a template's arguments."""


def declared_in(program: Program, scope: Entry) -> dict[str, list[Entry]]:
    """Functions are left out, as there are many and LLDB has an index of them."""
    known = program.cache(_Declarations)
    if scope not in known:
        found = known[scope] = {}
        for name, entry in _declarations(program, scope):
            found.setdefault(name, []).append(entry)
    return known[scope]


def _declarations(program: Program, scope: Entry) -> Iterator[tuple[str, Entry]]:
    for entry in scope.children(*_SCOPE_TAGS, *VALUE_TAGS, codes.TAG_imported_declaration):
        target = entry.reference(codes.AT_import) if entry.tag == codes.TAG_imported_declaration else entry
        if target is None or (entry.origin is not None and scope.tag not in _CODE_TAGS):  # that is declared elsewhere
            continue
        while target.tag == codes.TAG_imported_declaration and (further := target.reference(codes.AT_import)):
            target = further
        yield paths.without_arguments(entry.name or target.name), target
        if paths.is_transparent(entry) or (entry.tag == codes.TAG_enumeration_type and not entry.has(codes.AT_enum_class)):
            yield from ((name, each) for name, entries in declared_in(program, entry).items() for each in entries)
    if scope.origin is not None and scope.tag in _CODE_TAGS:
        yield from _declarations(program, scope.origin)


def everywhere(program: Program, scope: Entry, name: str) -> Iterator[Entry]:
    """Yield the declarations of a name in a scope, and in the namespaces and types within it."""
    declared = declared_in(program, scope)
    yield from declared.get(name, ())
    for inner in scope.children(codes.TAG_namespace, codes.TAG_enumeration_type, *codes.CLASS_TAGS):
        if inner.name != "std" and not inner.name.startswith("__"):
            yield from everywhere(program, inner, name)


def _spellings(instance: Entry) -> Iterator[str]:
    """Yield its name, then that without each argument that is the template's default."""
    plain = paths.without_arguments(instance.name)
    listed, parameters = paths.split(instance.name[len(plain):].strip()[1:-1], ","), names.template_parameters(instance)
    yield instance.name
    while listed and len(listed) == len(parameters) and parameters.pop().has(codes.AT_default_value):
        listed.pop()
        yield f"{plain}<{', '.join(listed)}>"


class Visibility:
    """What can be named from one block of code."""

    def __init__(self, program: Program, language: Language, block: Entry, line: int) -> None:
        self._program, self._language, self._line, self.unit = program, language, line, block.unit
        around = [block]
        while outer := around[-1].parent if around[-1].tag == codes.TAG_lexical_block else around[-1].scope:
            around.append(outer)
        self._own = around[:next((index for index, scope in enumerate(around) if scope.tag != codes.TAG_lexical_block), 0) + 1]
        # The scopes that are searched together, the innermost first.
        self.levels = [[scope] for scope in around]
        for index, scope in enumerate(around):
            # A using-directive adds its names to the nearest namespace that holds both it and them.
            for used in self._used_by(scope, set()):
                common = used
                while common not in around[index:] and common.parent is not None:
                    common = common.parent
                self.levels[around.index(common) if common in around else -1].append(used)

    def _used_by(self, scope: Entry, seen: set[Entry]) -> Iterator[Entry]:
        for holder in filter(None, (scope, scope.origin if scope.tag in _CODE_TAGS else None)):
            for directive in holder.children(codes.TAG_imported_module):
                used = directive.reference(codes.AT_import)
                is_later = scope.tag in _CODE_TAGS and (directive.number(codes.AT_decl_line) or 0) > self._line
                if used is not None and used not in seen and not is_later:
                    seen.add(used)
                    yield used
                    yield from self._used_by(used, seen)

    def definition(self, entry: Entry) -> Entry:
        """Return the scope that a typedef, a template's parameter or a declaration stands for."""
        if entry.tag not in TYPE_TAGS:
            return entry
        datatype = dwarf_type(self._program, entry.type if entry.tag == codes.TAG_template_type_parameter else entry, self._language)
        return datatype.entry if isinstance(datatype, DwarfType) else entry

    def bases(self, scope: Entry) -> list[Entry]:
        inherited = (names.unqualified_type(each.type) for each in self.definition(scope).children(codes.TAG_inheritance))
        return [base for base in inherited if base is not None] if scope.tag in codes.CLASS_TAGS else []

    def within(self, scope: Entry, name: str, tags: tuple[int, ...], is_same: SameInstance) -> list[Entry]:
        """Look in one scope, and failing that in its base classes."""
        plain = paths.without_arguments(name)
        found = [entry for holder in dict.fromkeys((scope, self.definition(scope))) for entry in declared_in(self._program, holder).get(plain, ())
                 if entry.tag in tags and not self._is_hidden(entry, scope)
                 and (any(is_same(name, each) for each in _spellings(entry)) if plain != name else "<" not in entry.name)]
        if scope.tag in codes.CLASS_TAGS and scope.tag in tags and name == paths.without_arguments(scope.name):
            return [scope]  # within a template, its name alone means this instance
        return found or [entry for base in self.bases(scope) for entry in self.within(base, name, tags, is_same)]

    def _is_hidden(self, entry: Entry, scope: Entry) -> bool:
        """A later variable is hidden. So is one of the frame itself: if it were in scope, it would have been found as a local."""
        return scope.tag in _CODE_TAGS and entry.tag == codes.TAG_variable and entry.parent is scope and (
            (entry.number(codes.AT_decl_line) or 0) > self._line or (scope in self._own and not entry.is_declaration))

    def find(self, path: str, tags: tuple[int, ...], is_same: SameInstance) -> tuple[list[Entry], int]:
        """Return the declarations that a name leads to, and the level at which its first part was found."""
        parts = paths.split(path)
        wanted = [_SCOPE_TAGS] * (len(parts) - 1) + [tags]
        found, depth = [self.unit.root], len(self.levels) - 1
        if parts[0]:
            for depth, level in enumerate(self.levels):  # noqa: B007
                if found := [entry for scope in level for entry in self.within(scope, parts[0], wanted[0], is_same)]:
                    break
        for part, kinds in zip(parts[1:], wanted[1:]):
            found = [entry for scope in found for entry in self.within(scope, part, kinds, is_same)] or [
                entry for scope in found for used in self._used_by(scope, set()) for entry in self.within(used, part, kinds, is_same)]
        return list(dict.fromkeys(found)), depth

    def homes(self, path: str, is_same: SameInstance) -> list[set[str]]:
        """Return the paths of the scopes in which a name may be declared, level by level."""
        *outer, name = paths.split(path)
        if not outer:
            levels = self.levels
        else:
            scopes = self.find("::".join(outer), _SCOPE_TAGS, is_same)[0] if outer != [""] else [self.unit.root]
            levels = [[each for scope in scopes for each in (self.definition(scope), *self._used_by(scope, set()))]]
        return [{home for scope in level for home in self._homes_in(scope, paths.without_arguments(name))} for level in levels]

    def _homes_in(self, scope: Entry, name: str) -> Iterator[str]:
        if scope.tag not in _CODE_TAGS:
            yield paths.of_scope(scope)
        for imported in declared_in(self._program, scope).get(name, ()):
            if imported.tag == codes.TAG_subprogram:
                yield paths.of_scope(imported.scope)
        for base in self.bases(scope):
            yield from self._homes_in(base, name)
