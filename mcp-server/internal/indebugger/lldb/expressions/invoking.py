"""Decides what a call means: a standard function that memory answers, one of the program's, or an object's operator."""
from __future__ import annotations

import re

from ..errors import ExpressionError
from ..sources import is_user_file
from ..values import paths
from ..values.datatypes import FLOAT, FUNCTION, NUMBERS, POINTER, STRUCT, VOID, Type, pointer_to
from ..values.decoding import content_of
from ..values.dwarf_types import DwarfType
from ..values.lldb_types import lldb_type
from ..values.primitives import CHARACTER
from ..values.type_names import short_name
from ..values.values import Value, from_number
from . import (
    access,
    arguments,
    calls,
    casts,
    cpp_operators,
    functions,
    hierarchy,
    libc,
    methods,
    naming,
    native,
    operands,
    overloaded,
    overloads,
    strict_calls,
)
from .functions import Function
from .overloads import Candidate
from .runner import Runner


def by_name(runner: Runner, path: str, given: list[Value], cast: tuple[str, Type | None]) -> Value:
    """`cast` is the type that the call is cast to, which stands in for a result that has no debug information."""
    scope, name = runner.scope, path.removeprefix("::").removeprefix("std::")
    if (value := naming.nearby(scope, path)) is not None:
        return of_value(runner, value, path, given)
    this = naming.receiver(scope) if scope.language.implicit_receiver and "::" not in path else None
    if this is not None and functions.methods(naming.object_of(this).type, paths.without_arguments(path)):
        return of_member(runner, naming.object_of(this), path, "this", given)
    if (answer := methods.function(runner, path, given)) is not None:
        return answer
    known, depth = naming.functions_named(scope, path, given)
    value = scope.namespaces.visible_value(scope.frame, path)
    if value is not None and (depth is None or scope.namespaces.declaration_depth(path) < depth):
        return of_value(runner, value, path, given)
    if not scope.language.lldb_can_compile:
        return _strictly(runner, path, known, given)
    if libc.is_known(name) and not any(map(naming.is_users, known)):
        known, name = [], _overload_in_libc(name, given) if scope.language.has_classes else name
    if known and calls.convention_of(runner):
        return _best(runner, path, [Candidate(each, given, is_written_out="<" in paths.split(path)[-1]) for each in known], given)
    if not known and not libc.is_known(name):
        if (datatype := naming.type_named(scope, path)) is not None:
            return casts.construct(runner, datatype, given)
        if (value := scope.global_variable(path)) is not None:
            return of_value(runner, value, path, given)
    if not known and (answer := _by_lldb_types(runner, path, given)) is not None:
        return answer
    is_described = scope.namespaces.block is not None or libc.is_known(name)
    answer = libc.call(runner, name, given, cast[1]) if not known and is_described and (cast[1] or not cast[0]) else None
    if answer is None and not known and scope.namespaces.block is not None and not cast[0] and not name.startswith("__builtin_") \
            and not scope.program.target.FindFunctions(name).GetSize():
        raise naming.UnknownName(f"no function named {path} is compiled into the program" + scope.language.why_missing(path, scope.macros() is not None))
    return answer or runner.run(f"{cast[0] and f'({cast[0]})'}{path}({', '.join(map(native.spell_operand, given))})")


def _by_lldb_types(runner: Runner, path: str, given: list[Value]) -> Value | None:
    """Call a function of numbers and pointers whose DWARF only LLDB can read. It would refuse C's conversions, and confuse namesakes."""
    scope, convention = runner.scope, calls.convention_of(runner)
    if scope.namespaces.block is not None or convention is None:
        return None
    homes = {address: "::".join(paths.split(paths.comparable(function.GetName() or ""))[:-1])
             for address, function in functions.compiled(runner.program, paths.split(path)[-1]).items()
             if is_user_file(function.GetStartAddress().GetLineEntry().GetFileSpec())}
    if homes and all(functions.is_clone(function) for function in functions.compiled(runner.program, paths.split(path)[-1]).values()):
        raise ExpressionError(f"cannot call {path}: the optimiser has changed how it takes its arguments")
    nearest = next(filter(None, ([address for address, home in homes.items() if home in level] for level in scope.namespaces.homes(path))), [])
    if len(nearest) != 1 or len(homes) > len(set(homes.values())) or (homes[nearest[0]] and naming.type_named(scope, homes[nearest[0]])):  # a method may need a receiver
        return None
    prototype = runner.program.target.ResolveLoadAddress(nearest[0]).GetFunction().GetType()
    result, *types = (lldb_type(runner.program, each, scope.language) for each in (prototype.GetFunctionReturnType(), *prototype.GetFunctionArgumentTypes()))
    if len(types) != len(given) or any(each.kind not in (*NUMBERS, POINTER, VOID) or each.size > 8 for each in (result, *types)) \
            or any(hierarchy.as_declared(value).type.kind == STRUCT for value in given):
        return None
    runner.will_write(result)
    return calls.run(runner, nearest[0], calls.as_c(convention, result, types), [arguments.convert(runner, *pair) for pair in zip(given, types)])


def _overload_in_libc(name: str, given: list[Value]) -> str:
    """C++ overloads C's mathematical functions."""
    types = [hierarchy.as_declared(value).type for value in given]
    if name == "abs" and types and (types[0].kind == FLOAT or types[0].size > 4):
        name = "fabs" if types[0].kind == FLOAT else "labs"
    size = max((datatype.size if datatype.kind == FLOAT else 8 for datatype in types), default=8)
    wider = name + ("f" if size < 8 else "l" if size > 8 else "")
    return wider if libc.is_known(wider) and libc.is_known(name + "f") and libc.is_known(name + "l") else name


def _strictly(runner: Runner, path: str, known: list[Function], given: list[Value]) -> Value:
    if known:
        return strict_calls.call(runner, path, known, given)
    if (value := runner.scope.global_variable(path)) is not None:
        return of_value(runner, value, path, given)
    if path in ("Some", "Ok", "Err"):
        raise ExpressionError(f"{path}(…) can only follow == or !=")
    raise naming.UnknownName(f"cannot call {path}(): no such function is compiled into the program")


def _best(runner: Runner, name: str, candidates: list[Candidate], given: list[Value]) -> Value:
    function = candidates[0].function
    if not function.language.has_classes:  # C converts any argument that it can, and has no overloads
        if len(given) != len(function.parameters) and not (function.is_variadic and len(given) > len(function.parameters)):
            raise ExpressionError(f"{function.label} takes {len(function.parameters)} arguments, not {len(given)}")
        return arguments.call(runner, function, given)
    chosen = overloads.choose(runner, candidates)
    if chosen is None:
        raise overloads.no_match(name, given, [each.function for each in candidates])
    for value, parameter in zip(chosen.arguments, chosen.function.parameters):
        kinds = {hierarchy.as_declared(value).type.kind, parameter.type.kind}
        # A header's inline overload that would fit better leaves no trace unless the program calls it.
        if len(kinds) == 2 and FLOAT in kinds and kinds <= set(NUMBERS) and not chosen.function.has_receiver and not naming.is_users(chosen.function):
            raise overloads.no_match(name, given, [each.function for each in candidates])
    return arguments.call(runner, chosen.function, chosen.arguments)


def of_value(runner: Runner, value: Value, source: str, given: list[Value]) -> Value:
    """Call a function pointer, a lambda, or an object that has operator()."""
    value = hierarchy.as_declared(value)
    if value.type.kind == STRUCT and value.type.language.has_classes:
        return cpp_operators.apply(runner, "()", [value, *given]) or _refuse(cpp_operators.missing(runner, "()", [value, *given]))
    pointer = operands.as_pointer(value) if value.type.kind in (POINTER, FUNCTION) else None
    if pointer is None or pointer.type.target.kind != FUNCTION:
        raise ExpressionError(f"cannot call {source}: it is {short_name(value.type)}")
    if not pointer.integer():
        raise ExpressionError(f"{source} is {runner.scope.language.null_text}")
    datatype, language = pointer.type.target, runner.scope.language
    if not language.lldb_can_compile:
        function = functions.at_address(runner.program, pointer.integer(), language)
        return strict_calls.call(runner, source, [function], given) if function else _refuse(
            ExpressionError(f"cannot call {source}: its function has no debug information"))
    if not isinstance(datatype, DwarfType) or not calls.convention_of(runner):
        return runner.run(f"{native.spell_operand(pointer)}({', '.join(map(native.spell_operand, given))})")
    return _best(runner, source, [Candidate(Function(runner.program, datatype.entry, datatype.language, pointer.integer()), given)], given)


def _refuse(error: ExpressionError) -> Value:
    raise error


def of_member(runner: Runner, receiver: Value, name: str, source: str, given: list[Value]) -> Value:
    """The receiver is the object, or what leads to it."""
    answer = methods.method(runner, receiver, name, given, source)
    if answer is not None:
        return answer
    language = runner.scope.language
    if not language.lldb_can_compile:
        answer = strict_calls.method(runner, receiver, name, given)
    elif language.has_classes:
        answer = _cpp_method(runner, receiver, name, source, given)
    if answer is not None:
        return answer
    if (target := overloaded.deref_target(runner, receiver)) is not None:
        return of_member(runner, target, name, source, given)
    try:
        member = access.member(receiver, name, source)
    except ExpressionError:
        raise ExpressionError(f"cannot call {name}(): {_why_no_method(receiver, source)}") from None
    return of_value(runner, member, f"{source}.{name}", given)


def _why_no_method(receiver: Value, source: str) -> str:
    content = content_of(receiver, True)[0].type
    if content.original is not None:
        return f"{source} is a kept copy, which the program's code cannot reach"
    holder = receiver.type
    is_held = holder.kind == STRUCT and holder.name != content.name
    owners = f"{short_name(holder)} or of what it holds" if is_held else short_name(content)
    return f"no such method of {owners} is compiled into the program"


def _what(runner: Runner, exception: Value) -> Value | None:
    """The standard exceptions are seldom described. Their method follows the two destructors in the virtual table."""
    program, convention = runner.program, calls.convention_of(runner)
    base = next((each for each in functions.lineage(exception.type) if re.fullmatch(r"std::(__1::)?(exception|\w+_error|out_of_range|invalid_argument)", each.name)), None)
    part = hierarchy.upcast(exception, base) if base else None
    if part is None or part.address is None or convention is None:
        return None
    text = pointer_to(CHARACTER, program)
    runner.will_write(text)
    method = program.word(program.word(part.address) + 2 * program.word_size)
    return calls.run(runner, method, calls.as_c(convention, text, [text]), [from_number(program, text, part.address)])


def _cpp_method(runner: Runner, receiver: Value, name: str, source: str, given: list[Value]) -> Value | None:
    """Look in the declared class, then in the real one, then in what a pointer or an optional holds."""
    *outer, last = paths.split(name)
    for held in dict.fromkeys((receiver, content_of(receiver, through_pointers=True)[0])):
        for holder in dict.fromkeys((hierarchy.as_declared(held), held)):
            if holder.type.kind != STRUCT:
                continue
            if name == "what" and not given and (answer := _what(runner, holder)) is not None:
                return answer
            if outer or not isinstance(holder.type, DwarfType) or not calls.convention_of(runner):
                return runner.run(f"{native.spell_operand(holder)}.{name}({', '.join(map(native.spell_operand, given))})")
            known = [each for each in functions.methods(holder.type, paths.without_arguments(last)) if naming.is_instance(runner.scope, last, each)]
            base = cpp_operators.standard_base(holder) if cpp_operators.is_class(holder) else None
            if base is not None and not cpp_operators.declares(holder, paths.without_arguments(last)):
                answer = methods.method(runner, base, name, given, source)
                if answer is not None:
                    return answer
            if not any(each.address for each in known) and (answer := methods.stand_in(holder, name, given)) is not None:
                return answer
            if known:
                chosen = [each for each in known if each.has_receiver] or known
                is_static = not chosen[0].has_receiver
                return _best(runner, name, [Candidate(each, given if is_static else [holder, *given], is_written_out="<" in last)
                                            for each in chosen], given)
    return None
