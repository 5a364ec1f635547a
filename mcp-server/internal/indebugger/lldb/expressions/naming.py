"""What a name means in a frame: a value, a type, or some functions."""
from __future__ import annotations

import re

from ..dwarf import codes, lookup
from ..errors import ExpressionError
from ..machine.registry import system_of
from ..sources import is_user_file
from ..values import paths
from ..values.datatypes import POINTER, REFERENCE, STRUCT, Type, array_of, pointer_to
from ..values.dwarf_types import dwarf_type
from ..values.lldb_types import lldb_type
from ..values.primitives import in_language, long_double, plain_character, primitive_named
from ..values.scopes import Scope
from ..values.values import Value, from_lldb
from . import constness, functions
from .functions import Function

_QUALIFIERS = re.compile(r"^(const|volatile|struct|union|enum|class|typename)\s+|(?<=[\s*])(const|volatile|restrict)$")


class UnknownName(ExpressionError):
    """A name is not a variable, a constant or a function."""


def nearby(scope: Scope, name: str) -> Value | None:
    """Find a local, what a lambda has captured, or a member of the object whose method this is."""
    if "::" in name:
        return None
    if name == scope.language.implicit_receiver:
        return receiver(scope)
    value = scope.local(name)
    if value is not None or not scope.language.implicit_receiver:
        return value
    closure, this = _closure(scope), receiver(scope)
    if closure is not None and closure.has(name):
        return closure[name]
    holder = this and object_of(this)
    return constness.of_part(holder, holder[name]) if holder is not None and holder.has(name) else None


def object_of(this: Value) -> Value:
    """A lambda that captures `*this` has a copy, and not a pointer."""
    return this.pointee() if this.type.kind == POINTER else this


def _closure(scope: Scope) -> Value | None:
    """In Clang's lambdas, `this` is the object with the captures. GCC lists those as locals."""
    this = scope.local("this")
    is_lambda = this is not None and this.type.kind == POINTER and "operator()" in (scope.frame.GetFunctionName() or "") \
        and this.type.target.name.endswith("(unnamed class)")
    return this.pointee() if this and is_lambda else None


def receiver(scope: Scope) -> Value | None:
    closure = _closure(scope)
    if closure is None:
        this = scope.local(scope.language.implicit_receiver)
        hidden = scope.frame.FindVariable("__closure") if this is not None and this.problem else None
        if hidden is None or not hidden.IsValid():
            return this
        # GCC gives `this` no place when a lambda has a copy of the object.
        function = lookup.of_function(scope.program, scope.frame.GetFunction())
        entry = next(iter(function.children(codes.TAG_formal_parameter)), None) if function else None
        closure = from_lldb(scope.program, hidden, scope.language, dwarf_type(scope.program, entry.type, scope.language) if entry else None).pointee()
    return next((closure[name] for name in ("this", "__this") if closure.has(name)), None)


def type_named(scope: Scope, name: str) -> Type | None:
    """The name is spelt as in C. A reference gives the type that it refers to."""
    program, language, name = scope.program, scope.language, " ".join(name.split()).rstrip("& ")
    while (bare := _QUALIFIERS.sub("", name).strip()) != name:
        name = bare
    if name.endswith("*"):
        target = type_named(scope, name[:-1])
        return None if target is None else pointer_to(target, program)
    if array := re.fullmatch(r"([^[(]*?)(\(\*\))?((?:\[\d+\])+)", name):
        datatype = type_named(scope, array[1])
        for length in reversed(re.findall(r"\d+", array[3])):
            datatype = datatype and array_of(datatype, int(length))
        return pointer_to(datatype, program) if datatype and array[2] else datatype
    if not re.fullmatch(r"[\w:<>,*&.' -]+", name):
        return None
    if name == "long double" and not system_of(program.target).has_one_long_double:
        raise ExpressionError("the size of a long double depends on the compiler here; use double")
    if name in ("long double", "f80", "f128", "__float128", "f16"):
        return in_language(long_double(program, name), language)
    primitive = plain_character(program) if name == "char" else primitive_named(name, program)
    return language.builtin_type(name) or (in_language(primitive, language) if primitive else scope.find_type(name))


def functions_named(scope: Scope, path: str, given: list[Value]) -> tuple[list[Function], int | None]:
    """Return the functions that a call may mean, and how far out they were found: None if the language would not find them."""
    *outer, name = paths.split(path)
    known = [function for function in functions.named(scope.program, paths.without_arguments(name), scope.language)
             if not function.has_receiver and is_instance(scope, name, function)]
    if not known:
        return [], None
    # C++ also looks in the namespaces of the arguments' types.
    types = [value.type.target if value.type.kind in (POINTER, REFERENCE) else value.type for value in given if not outer]
    associated = {"::".join(paths.split(paths.comparable(each.name))[:-1]) for datatype in types if datatype.language.has_classes
                  for each in functions.lineage(datatype) if each.kind == STRUCT or each.enumerators}
    for depth, level in enumerate(scope.namespaces.homes(path)):
        if any(function.home in level for function in known):
            return _linked(scope, [function for function in known if function.home in level | associated]), depth
    written = paths.comparable(scope.language.absolute_path(scope.namespaces.function, "::".join([*outer, ""])))
    near = [function for function in known if function.home in associated] or [
        function for function in known if (outer or is_users(function)) and any(
            f"::{home}::".endswith(f"::{written}") for home in (function.home, re.sub(r"<.*>", "", function.home)))]
    return _linked(scope, near), None


def is_instance(scope: Scope, written: str, function: Function) -> bool:
    """Tell whether a function has the template's arguments that were written. It may have more, which were deduced."""
    plain = paths.without_arguments(written)
    count, stored = len(paths.split(written[len(plain):].strip()[1:-1], ",")), function.entry.name[len(plain):].strip()[1:-1]
    return plain == written or scope.namespaces.is_same_instance(written, f"{plain}<{', '.join(paths.split(stored, ',')[:count])}>")


def is_users(function: Function) -> bool:
    return is_user_file(function.program.target.ResolveLoadAddress(function.address or 0).GetLineEntry().GetFileSpec())


def _linked(scope: Scope, known: list[Function]) -> list[Function]:
    """Of namesakes, this file's hides any other, and another file's static is the last resort."""
    here = scope.namespaces.block
    if not scope.language.includes_headers:
        return known

    def nearness(function: Function) -> tuple[bool, bool]:
        return here is not None and function.entry.unit is here.unit, function.entry.has(codes.AT_external)

    def rivals(function: Function) -> list[Function]:
        return [each for each in known if not scope.language.has_classes or each.signature == function.signature]

    best = [function for function in known if nearness(function) == max(map(nearness, rivals(function)))]
    best = [function for function in best if any(nearness(function))] or best
    if len({(each.entry.number(codes.AT_decl_line), each.home) for each in best if each.signature == best[0].signature}) > 1 \
            or (not scope.language.has_classes and len({each.signature for each in best}) > 1):
        raise ExpressionError(f"{best[0].entry.name} is ambiguous: " + ", ".join(sorted(
            {f"{each.home}::{each.entry.name}" if each.home else f"one in {each.entry.unit.root.name}" for each in best})))
    return best


def function_value(scope: Scope, path: str) -> Value | None:
    known = functions_named(scope, path, [])[0]
    if len({function.signature for function in known}) > 1:
        raise ExpressionError(f"{path} is overloaded: " + ", ".join(function.label for function in known[:4]))
    if known:
        return Value(scope.program, dwarf_type(scope.program, known[0].entry, known[0].language), known[0].address)
    for context in scope.program.target.FindFunctions(path) if scope.namespaces.block is None else ():
        start = context.GetFunction().GetStartAddress()
        if start.IsValid() and is_user_file(start.GetLineEntry().GetFileSpec()):
            datatype = lldb_type(scope.program, context.GetFunction().GetType(), scope.language)
            return Value(scope.program, datatype, start.GetLoadAddress(scope.program.target))
    return None
