"""Calls a function by its address. LLDB's evaluator is given only words and doubles, so it need not know the program's types."""
from __future__ import annotations

import re

from ..dwarf import codes, forms, optimization
from ..errors import ExpressionError
from ..machine.registry import processor_of
from ..machine.results import BY_ADDRESS, IN_MEMORY, INTEGER, X87, Convention, Passing, Piece, Placement
from ..values.datatypes import INTEGERS, REFERENCE, VOID, Type
from ..values.type_names import short_name
from ..values.values import Value
from ..values.vtables import most_derived
from .functions import Function
from .runner import Runner

_WORD, _WIDEST, _MOST_PIECES = 8, 16, 4


def convention_of(runner: Runner) -> Convention | None:
    return processor_of(runner.program.target).convention


def call(runner: Runner, function: Function, arguments: list[Value]) -> Value:
    """Each argument has its parameter's type. That for a reference is the object, and those past the parameters are promoted."""
    runner.will_write(function.result)
    convention, address = convention_of(runner), _address(function, arguments)
    if convention is None:
        raise ExpressionError(f"cannot call {function.label} on this processor")
    _check_callable(function)
    by_reference = [parameter.is_reference for parameter in function.parameters] + [False] * len(arguments)
    passing = function.language.passing(runner.program, function.entry, address, [
        None if is_reference else argument.type for argument, is_reference in zip(arguments, by_reference)], convention)
    result = run(runner, address, passing, arguments, declared=len(function.parameters))
    return most_derived(result.pointee()) if result.type.kind == REFERENCE else result


def _address(function: Function, arguments: list[Value]) -> int:
    slot = function.entry.block(codes.AT_vtable_elem_location)
    if slot and function.has_receiver and arguments[0].address is not None:
        index, _ = forms.unsigned_leb(slot, 1)
        return function.program.word(function.program.word(arguments[0].address) + index * function.program.word_size)
    if function.address is None:
        raise ExpressionError(f"{function.label} is " + (
            "deleted" if function.entry.has(codes.AT_deleted) else "not compiled into the program, which never calls it or has optimised it away"))
    return function.address


def _check_callable(function: Function) -> None:
    """LLVM may change how it calls a function that nothing outside can reach."""
    entry = function.entry
    is_private = not entry.has(codes.AT_external) or not function.language.lldb_can_compile
    if entry.number(codes.AT_calling_convention) == codes.CC_nocall or (
            is_private and entry.tag == codes.TAG_subprogram and not entry.is_declaration
            and not entry.unit.root.text(codes.AT_producer).startswith("GNU") and optimization.is_optimized(entry)):
        raise ExpressionError(f"cannot call {function.label}: the optimiser may have changed how it takes its arguments")


def run(runner: Runner, address: int, passing: Passing, arguments: list[Value], declared: int | None = None) -> Value:
    """The arguments past those that are declared go to `...`, for which Apple's arm64 has other places."""
    convention = convention_of(runner) or Convention()
    if not convention.widens_alike([(piece,) for each in passing.arguments for piece in each] if passing.spreads else passing.arguments):
        raise ExpressionError("small arguments that no longer fit in registers cannot be passed here")
    text = _Text(runner, convention)
    in_memory = passing.result == IN_MEMORY
    place = runner.store(bytes(max(passing.result_type.size if in_memory else 0, _MOST_PIECES * _WIDEST)))
    if in_memory and not convention.has_result_register:
        text.word(place)
    if passing.hidden:
        text.word(runner.store(passing.hidden))
    for index, (argument, placement) in enumerate(zip(arguments, passing.arguments)):
        text.is_variadic = declared is not None and index >= declared
        text.add(argument, placement, passing.spreads)
    pieces = () if in_memory else passing.result
    if in_memory and convention.has_result_register:
        runner.run(text.call_into(address, place), is_cpp=True)
    else:
        runner.run(text.call(address, pieces, place))
    if in_memory:
        return Value(runner.program, passing.result_type, place)
    data, position = bytearray(passing.result_type.size), place
    for piece in pieces:
        part = runner.program.read(position, piece.size)
        data[piece.offset:piece.offset + piece.size] = bytes([part[0] & 1]) if piece.is_bit else part
        position += _slot_size(piece)
    return Value(runner.program, passing.result_type, None, bytes(data))


def as_c(convention: Convention, result: Type, arguments: list[Type]) -> Passing:
    """Say how a function of C takes numbers and pointers."""
    placements = [() if datatype.kind == VOID else convention.of_c(datatype) for datatype in (result, *arguments)]
    for datatype, placement in zip((result, *arguments), placements):
        if placement is None:
            raise ExpressionError(f"how a {short_name(datatype)} is passed is not known")
    known = [placement or () for placement in placements]
    return Passing(result, known[0], known[1:])


def _slot_size(piece: Piece) -> int:
    return _WORD if piece.size <= _WORD else _WIDEST


def _slot_type(piece: Piece) -> str:
    if piece.size > _WORD:
        return "long double" if piece.kind == X87 else "__debugger_vector"
    return "unsigned long long" if piece.kind == INTEGER else "double"


class _Text:
    """The parts of a call in C++. Each struct stands for one of the program's that takes the same registers."""

    def __init__(self, runner: Runner, convention: Convention) -> None:
        self._runner, self._convention = runner, convention
        self.declarations = "typedef float __debugger_vector __attribute__((vector_size(16))); "
        self.types: list[str] = []
        self.values: list[str] = []
        self.is_variadic = False  # from here on, arguments go to `...`

    def call(self, address: int, pieces: Placement, place: int) -> str:
        """Return the whole text of a call that copies the registers of its result to a place."""
        result = self.struct(pieces) if pieces else "void"
        # On arm64, C returns no struct in both kinds of register, as Rust does. Swift's convention is otherwise the same.
        is_mixed = self._convention.has_result_register and len({piece.kind for piece in pieces}) > 1
        called = self._called(address, result, "__attribute__((swiftcall))" if is_mixed else "")
        return self.declarations + (f"(void)(*({result} *){place:#x}ULL = {called})" if pieces else called)

    def call_into(self, address: int, place: int) -> str:
        """Only `new` builds a result where it is to stay, which one that points into itself needs."""
        result = self._declare(f"char __0[{2 * _WIDEST}]; static void *operator new(__SIZE_TYPE__, void *__at) {{ return __at; }}")
        return f"{self.declarations}(void)new ((void *){place:#x}ULL) {result}({self._called(address, result, '')})"

    def _called(self, address: int, result: str, attribute: str) -> str:
        parameters = self.types if attribute else [*self.types, "..."]
        return f"(({result} ({attribute} *)({', '.join(parameters)})){address:#x}ULL)({', '.join(self.values)})"

    def _declare(self, members: str) -> str:
        name = f"__debugger_{len(re.findall('struct ', self.declarations))}"
        self.declarations += f"struct {name} {{ {members} }}; "
        return name

    def struct(self, pieces: Placement, is_aligned: bool = False) -> str:
        if sum(map(_slot_size, pieces)) > _WIDEST and len(pieces) > self._convention.most_vector_pieces:
            raise ExpressionError("a complex long double cannot be passed or returned here")
        members = " ".join(f"{_slot_type(piece)} __{index};" for index, piece in enumerate(pieces))
        return self._declare(f"__attribute__((aligned({_WIDEST}))) {members}" if is_aligned else members)

    def _pass(self, name: str, value: str) -> None:
        self.values.append(value)
        if not self.is_variadic:
            self.types.append(name)

    def word(self, number: int) -> None:
        self._pass("unsigned long long", f"{number % (1 << 64):#x}ULL")

    def _stored(self, name: str, data: bytes) -> None:
        self._pass(name, f"*({name} *){self._runner.store(data):#x}ULL")

    def add(self, value: Value, placement: Placement, spreads: bool) -> None:
        if placement == BY_ADDRESS:
            self.word(self._runner.store(value.read()) if value.address is None else value.address)
        elif value.type.kind in INTEGERS and value.type.size <= _WORD:
            self.word(value.integer())
        elif placement == IN_MEMORY and self._convention.passes_copies:
            self.word(self._runner.store(value.read()))
        elif placement == IN_MEMORY:
            if value.type.size <= _WIDEST:
                raise ExpressionError(f"a packed {short_name(value.type)} cannot be passed by value here")
            self._stored(self._declare(f"char __0[{value.type.size}] __attribute__((aligned({value.type.alignment})));"), value.read())
        else:
            # On arm64, two words that are aligned as one start at an even register.
            is_aligned = value.type.alignment == _WIDEST and [piece.kind for piece in placement] == [INTEGER] * 2
            groups: list[Placement] = [(piece,) for piece in placement] if spreads and not (
                is_aligned and self._convention.has_result_register) else [placement]
            for pieces in filter(None, groups):
                self._stored(self.struct(pieces, is_aligned and len(pieces) > 1), b"".join(value.read(piece.offset, piece.size).ljust(_slot_size(piece), b"\0") for piece in pieces))
