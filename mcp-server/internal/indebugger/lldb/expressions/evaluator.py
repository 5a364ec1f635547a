"""Evaluates a parsed expression in a frame."""
from __future__ import annotations

import contextlib
import re

from .. import state
from ..errors import ExpressionError
from ..machine.registry import processor_of
from ..values import floats, paths
from ..values.datatypes import FLOAT, FUNCTION, NUMBERS, OTHER, POINTER, REFERENCE, Type, pointer_to
from ..values.language import BUILT_IN
from ..values.primitives import BOOLEAN, DOUBLE, NULL, WIDE_CHARACTER, integer_type, long_size, plain_character, untyped
from ..values.scopes import Scope
from ..values.values import Value, from_lldb, from_number
from ..workarounds import false_frames
from . import (
    access,
    assignment,
    built_ins,
    casts,
    comparison,
    constness,
    cpp_operators,
    hierarchy,
    invoking,
    kept,
    layouts,
    limits,
    macros,
    naming,
    native,
    operands,
    operators,
    overloaded,
    parser,
    patterns,
    syntax,
)
from .naming import UnknownName
from .runner import Runner, WouldRun
from .syntax import Node

_NULLS = ("NULL", "nullptr", "null", "None", "nullopt", "std::nullopt")
_FLOAT_SUFFIXES = {"f": "float", "l": "long double", "q": "__float128"}
_UNEVALUATED = ("alignof", "_Alignof", "__alignof__", "__alignof", "noexcept")  # these look like calls
_LONGEST_DEREF_CHAIN = 8


class Evaluator:
    def __init__(self, scope: Scope, timeout: float) -> None:
        self._scope, self._program, self._language = scope, scope.program, scope.language
        self.runner = Runner(scope, timeout)
        self.kept: dict[str, Value] = {}  # what it has assigned to each `$name`

    def parse(self, text: str) -> Node:
        definitions = self._scope.macros()
        return parser.parse(macros.expand(text, definitions) if definitions else text, self._language.precedence)

    def truth(self, node: Node) -> bool:
        return cpp_operators.truth(self.runner, self.value(node))

    def value(self, node: Node) -> Value:
        """The commonest nodes come first. The type checker fails on the last line if a kind of node is missing."""
        if isinstance(node, syntax.Name):
            return self._name(node.path)
        if isinstance(node, syntax.Integer):
            return self._integer(node)
        if isinstance(node, syntax.Binary):
            return self._binary(node)
        if isinstance(node, syntax.Member):
            return self._member(node)
        if isinstance(node, syntax.ShortCircuit):
            return self._short_circuit(node)
        if isinstance(node, syntax.Index):
            return overloaded.element(self.runner, self.value(node.base), self._operand(node.subscript), node.base.source)
        if isinstance(node, syntax.Unary):
            return self._unary(node)
        if isinstance(node, syntax.Call):
            return self._call(node)
        if isinstance(node, syntax.String):
            return operands.literal(self._program, node.data)
        if isinstance(node, syntax.Character):
            return self._character(node.code)
        if isinstance(node, syntax.Float):
            return self._float(node)
        if isinstance(node, syntax.Slice):
            return self._slice(node)
        if isinstance(node, syntax.Conditional):
            return self._conditional(node)
        if isinstance(node, syntax.Cast):
            return self._cast(node.type_name, node.operand, node.keyword)
        if isinstance(node, syntax.Tuple):
            return self._tuple(node)
        if isinstance(node, syntax.Offsetof):
            return self._offsetof(node)
        if isinstance(node, syntax.Sizeof):
            return self._sizeof(node)
        if isinstance(node, syntax.Layout):
            return self._layout(node.type_name)
        if isinstance(node, syntax.Assignment):
            return self._assign(node)
        if isinstance(node, syntax.Tag):
            raise UnknownName(f"{node.source} needs an enum to compare with or assign to")
        return self._increment(node)

    # Literals.

    def _number(self, datatype: Type, number: float) -> Value:
        return from_number(self._program, datatype, number)

    def _integer(self, node: syntax.Integer) -> Value:
        """Without a suffix that names its type, a literal has the first type that holds it."""
        number, suffix = node.number, node.suffix
        named = self._type(suffix) if suffix[1:2].isdigit() or suffix.endswith("size") else None
        if named is not None:
            return self._number(named, number)
        if not suffix and not self._language.converts_implicitly and number < 1 << 127:
            return self._number(untyped(self._language, is_float=False), number)
        for size in ((4, long_size(self._program), 8)[min(suffix.count("l"), 2)], 8, 16):
            for signed in (False,) if "u" in suffix else (True,) if node.is_decimal and size < 8 else (True, False):
                if number < 1 << size * 8 - signed:
                    return self._number(integer_type(size, signed), number)
        raise ExpressionError(f"{node.source[:40]} is too large")

    def _float(self, node: syntax.Float) -> Value:
        usual = DOUBLE if self._language.converts_implicitly else untyped(self._language, is_float=True)
        datatype = (self._type(_FLOAT_SUFFIXES.get(node.suffix, node.suffix)) if node.suffix else None) or usual
        is_tame = abs(int(node.digits.lower().partition("e")[2] or 0)) < 6000
        return self._number(datatype, floats.exact(node.digits) if datatype.size != DOUBLE.size and is_tame else float(node.digits))

    def _tuple(self, node: syntax.Tuple) -> Value:
        items = [self._operand(item) for item in node.items]
        return items[-1] if items and not node.has_braces and self._language.lldb_can_compile else operands.list_of(self._program, items)

    def _character(self, code: int) -> Value:
        is_byte = code < 0x80 or 0xDC80 <= code <= 0xDCFF
        return self._number(plain_character(self._program), code & 0xFF) if is_byte else self._number(WIDE_CHARACTER, code)

    # Names, and the parts of values.

    def _name(self, name: str) -> Value:
        scope = self._scope
        if name in ("true", "false"):
            return self._number(BOOLEAN, name == "true")
        if name.startswith("$"):
            return self._kept(name) or self._register(name)
        if scope.is_misread and scope.frame.GetFrameID() > 0 and not name.startswith("::") and name not in _NULLS:
            raise ExpressionError(false_frames.PROBLEM)  # it may be no real frame, or another function's
        value = naming.nearby(scope, name)
        if value is None and name in _NULLS:
            return self._number(NULL, 0)
        expansion = None if value else self._language.expand_macro(name)
        if expansion is not None:
            return self.value(parser.parse(expansion))
        if value is None and "::" in name and self._language.has_classes:
            value = self._base_member(naming.receiver(scope), name)
        value = value or scope.namespaces.visible_value(scope.frame, name)
        if value is None and self._language.includes_headers and naming.functions_named(scope, name, [])[1] is not None:
            value = naming.function_value(scope, name)
        # What the language would not find is no match for a type or a later local of that name.
        if value is None and scope.namespaces.visible_type(name) is not None:
            value = scope.global_variable("::" + name) if name.isidentifier() else None  # as in `struct config config`
        elif value is None and not scope.is_declared_later(name):
            value = limits.named(scope, name) or scope.global_variable(name) or naming.function_value(scope, name)
        if value is None:
            raise UnknownName(scope.explain_missing(name))
        return value

    def _base_member(self, holder: Value | None, path: str) -> Value | None:
        """Evaluate `Base::member` in an object."""
        *outer, name = paths.split(path)
        base = self._scope.namespaces.visible_type("::".join(outer)) if holder and any(outer) else None
        part = base and holder and hierarchy.upcast(naming.object_of(hierarchy.as_declared(holder)), base)
        return part[name] if part and part.has(name) else None

    def _kept(self, name: str) -> Value | None:
        value, earlier = kept.find(self._program, name), state.of_target(self._program.target).kept_earlier.get(name)
        if value is not None or earlier is None:
            return value
        if not earlier["literal"]:
            raise ExpressionError(f"{name} was kept in an earlier run, and only numbers and pointers outlive a restart")
        value, datatype = self.value(parser.parse(earlier["literal"])), self._type(earlier["type"])
        return (datatype and assignment.convert(value, datatype)) or value

    def _is_kept_name(self, node: Node) -> bool:
        return isinstance(node, syntax.Name) and node.path.startswith("$") and not self._scope.frame.FindRegister(node.path[1:]).IsValid()

    def _keep(self, target: Node, value: Value) -> Value:
        name = target.source.strip("() ")
        if not self.runner.may_run:
            raise WouldRun(value.type)
        self.kept[name] = kept.keep(name, value)
        return self.kept[name]

    def _register(self, name: str) -> Value:
        register = self._scope.frame.FindRegister(name[1:])
        if not register.IsValid():
            raise ExpressionError(f"no register named {name}, and nothing has been kept under that name")
        value = from_lldb(self._program, register, BUILT_IN)
        if value.problem or processor_of(self._program.target).is_falsely_saved(self._scope.frame, name[1:]):
            raise ExpressionError(f"{name} was not saved in this frame")
        if value.type.size <= 8 and value.type.kind != FLOAT:
            value.type = value.type.renamed(value.type.name)
            value.type.prefers_hex = True
        return value

    def _member(self, node: syntax.Member) -> Value:
        try:
            holder = self._receiver(node)
        except UnknownName:
            captured = self._scope.local(node.source.strip("()"))  # by a closure that uses only this member
            found = captured or (path := self._dotted_path(node)) and (
                self._scope.global_variable(path) or naming.function_value(self._scope, path))
            if not found:
                raise
            return found
        if "::" in node.name and (found := self._base_member(holder, node.name)) is not None:
            return found
        for _ in range(_LONGEST_DEREF_CHAIN):
            try:
                return constness.of_part(holder, access.member(holder, node.name, node.base.source))
            except access.NoMember as error:
                owners = (hierarchy.as_declared(error.holder).type, error.holder.type) if self._language.has_classes else ()
                for owner in owners:
                    if (found := self._scope.namespaces.static_member(self._scope.frame, owner, node.name)) is not None:
                        return found
                if (target := overloaded.deref_target(self.runner, error.holder)) is None:
                    raise
                holder = target
        return access.member(holder, node.name, node.base.source)

    def _receiver(self, node: syntax.Member) -> Value:
        value = self.value(node.base)
        return overloaded.arrow(self.runner, value, node.base.source) if node.symbol == "->" and value.type.kind != POINTER else value

    def _dotted_path(self, node: Node) -> str:
        """Return the path that `file.Container.name` stands for in Zig, or nothing."""
        if isinstance(node, syntax.Member) and self._language.paths_use_dots:
            outer = self._dotted_path(node.base)
            return outer and f"{outer}::{node.name}"
        return node.path if isinstance(node, syntax.Name) else ""

    def _slice(self, node: syntax.Slice) -> Value:
        base = self.value(node.base)
        low, high = (None if end is None else self.value(end) for end in (node.low, node.high))
        return access.subrange(base, low, high, node.base.source)

    # Operators.

    def _operand(self, node: Node) -> Value:
        """Where a reference stands for what it refers to, `&x` is x."""
        is_borrow = isinstance(node, syntax.Unary) and node.symbol == "&" and self._language.pointers_read_as_content
        return self.value(node.operand if isinstance(node, syntax.Unary) and is_borrow else node)

    def _unary(self, node: syntax.Unary) -> Value:
        symbol, value = node.symbol, self.value(node.operand)
        if symbol == "-" and isinstance(node.operand, syntax.Integer) and value.integer() == -node.operand.number:
            return value  # the lowest of its type, as in -128i8
        if symbol == "*":
            return overloaded.dereference(self.runner, value, node.operand.source)
        if symbol == "&":
            return self._address_of(value, node.operand)
        if symbol == "?":
            return access.unwrap(value, node.operand.source)
        if symbol in ("!", "not"):
            return overloaded.negation(self.runner, value, symbol == "!" and self._language.not_flips_bits)
        return overloaded.unary(self.runner, symbol, value)

    def _address_of(self, value: Value, node: Node) -> Value:
        value = hierarchy.as_declared(value)
        if self._language.can_borrow_literals and isinstance(node, (syntax.Integer, syntax.String)):
            return value  # m[&1]
        if value.address is None or value.bit_range is not None:
            raise ExpressionError(f"{node.source} has no address" + (": it is optimized out" if value.problem else ""))
        return self._number(pointer_to(value.type, self._program), value.address)

    def _short_circuit(self, node: syntax.ShortCircuit) -> Value:
        left = self.value(node.left)
        if node.symbol == "orelse":
            return self.value(node.right) if operands.is_null(left) else access.unwrap(left, node.left.source)
        if cpp_operators.is_class(left) and cpp_operators.has_binary(self.runner, node.symbol, left):  # then both sides are evaluated
            return overloaded.binary(self.runner, node.symbol, left, self.value(node.right))
        result = cpp_operators.truth(self.runner, left)
        return self._number(BOOLEAN, self.truth(node.right) if result == (node.symbol == "&&") else result)

    def _conditional(self, node: syntax.Conditional) -> Value:
        """Numbers of two types give their common one, whichever is chosen."""
        chosen, other = (node.then, node.otherwise) if self.truth(node.condition) else (node.otherwise, node.then)
        value = self.value(chosen)
        if value.type.kind in NUMBERS:
            with contextlib.suppress(ExpressionError):
                datatype = self._type_of(other)
                if datatype.kind in NUMBERS and datatype.name != value.type.name:
                    beside = Value(self._program, datatype, None, bytes(datatype.size))
                    return assignment.convert(value, operators.common_type(value, beside)) or value
        return value

    def _binary(self, node: syntax.Binary) -> Value:
        symbol, left, right = node.symbol, node.left, node.right
        if symbol in ("==", "!=") and patterns.is_pattern(left) and not patterns.is_pattern(right):
            left, right = right, left
        is_comparison = symbol in comparison.COMPARISONS or symbol == "<=>"
        try:
            first = self.value(left)
        except UnknownName:
            # `(name) - x` is a cast if the name turns out to be a type.
            if not isinstance(left, syntax.Name) or not left.source.startswith("(") or not self._type(left.path):
                raise
            return self._cast(left.path, syntax.Unary(node.source, symbol, right))
        if not is_comparison:
            return overloaded.binary(self.runner, symbol, first, self._operand(right))
        if self._language.pointers_read_as_content and first.type.kind == POINTER and not first.type.is_described and first.integer():
            first = first.pointee() if isinstance(left, syntax.Unary) and left.symbol == "&" else first
        is_raw = first.type.kind == POINTER and self._language.is_raw_pointer(first.type) or not first.type.is_described
        result = patterns.compared(self.runner, symbol, first, right, self.value if is_raw else self._operand)
        return self._number(BOOLEAN, result) if isinstance(result, bool) else result

    # Assignments.

    def _assign(self, node: syntax.Assignment) -> Value:
        if self._is_kept_name(node.target):
            value = self.value(node.value)
            return self._keep(node.target, operators.binary(node.symbol, self.value(node.target), value) if node.symbol else value)
        place = self._place(node.target)
        return overloaded.assign(self.runner, node.symbol, place, patterns.value_beside(self._scope, place, node.value, self.value))

    def _increment(self, node: syntax.Increment) -> Value:
        if self._is_kept_name(node.target):
            old = self.value(node.target)
            new = self._keep(node.target, operators.binary(node.symbol, old, operators.one_like(old)))
            return old if node.is_postfix else new
        return overloaded.increment(self.runner, node.symbol, self._place(node.target), node.is_postfix)

    def _place(self, node: Node) -> Value:
        place = self.value(node)
        if place.address is None and place.origin is None:
            raise ExpressionError(f"cannot assign to {node.source}: it is not in memory")
        return place

    # Types.

    def _type(self, name: str) -> Type | None:
        if of := re.fullmatch(r"(?:__typeof__|__typeof|typeof|decltype)\s*\((.*)\)([\s*]*)", name):
            datatype = self._type_of(parser.parse(of[1]), is_declared=True)
            for _ in range(of[2].count("*")):
                datatype = pointer_to(datatype, self._program)
            return datatype
        return naming.type_named(self._scope, name)

    def _sizeof(self, node: syntax.Sizeof) -> Value:
        operand = node.operand
        try:
            datatype = self._type(operand) if isinstance(operand, str) else self._type_of(operand, is_declared=True)
        except WouldRun:  # a compiler can tell the type without running anything
            if not self._language.lldb_can_compile:
                raise
            datatype = None
        if datatype is None:
            return self.runner.compile(node.source)
        if not datatype.has_known_size or not datatype.is_complete:
            raise ExpressionError(f"the debug information lacks the size of {datatype.written}")
        size = datatype.target.size if datatype.kind == REFERENCE else datatype.size
        terminator = 1 if isinstance(operand, syntax.String) else 0
        return self._number(self._type("size_t") or datatype, size + terminator)

    def _offsetof(self, node: syntax.Offsetof) -> Value:
        datatype = self._type(node.type_name)
        if datatype is None:
            raise ExpressionError(f"no type named {node.type_name}")
        place = Value(self._program, datatype, 0)[node.member.source]
        return access.size_value(place, place.address or 0)

    def _type_of(self, node: Node, is_declared: bool = False) -> Type:
        """Nothing is run or written. Without `is_declared`, an object gives its real class."""
        try:
            with self.runner.only_looking():
                if isinstance(node, syntax.Unary) and node.symbol == "*":  # sizeof *p needs no valid p
                    pointer = self.value(node.operand)
                    if pointer.type.kind == POINTER:
                        return pointer.type.target
                value = self.value(node)
                if value.type.kind == FUNCTION and isinstance(node, syntax.Name) and (named := self._type(node.path)):
                    return named  # from a PDB file, a class's constructor has its name
                own = ((is_declared and value.declared) or value).type
                if own.kind == OTHER and own.is_range:
                    raise ExpressionError(f"{node.source} is not an object of the program, so it has no size or layout; .size() counts its elements")
                return own.original or own
        except WouldRun as error:
            parts = (*node.arguments, node.callee) if isinstance(node, syntax.Call) else (node,)
            if error.result is None or any(map(syntax.has_effects, parts)) or not isinstance(node, syntax.Call):
                raise
            return error.result
        except UnknownName as error:
            datatype = self._type(node.path if isinstance(node, syntax.Name) else node.source.strip("()"))
            if datatype is None:
                raise UnknownName(str(error).replace("no variable named", "no variable or type named")) from None
            return datatype

    def _cast(self, name: str, operand: Node, keyword: str = "") -> Value:
        datatype = self._type(name)
        # A function without debug information has no return type but the one it is cast to.
        try:
            value = self._call(operand, (name, datatype)) if isinstance(operand, syntax.Call) else self.value(operand)
        except UnknownName:
            if not (isinstance(operand, syntax.Name) and "(*)" in name.replace(" ", "") and self._language.lldb_can_compile):
                raise
            return self.runner.compile(f"({name}){operand.path}")  # a function that has only a symbol
        converted = None if datatype is None else casts.cast(self.runner, value, datatype, keyword, name.endswith("&"))
        if converted is not None:
            return converted
        if not self._language.lldb_can_compile:
            raise ExpressionError(f"no type named {name.rstrip('*')}" if datatype is None else f"cannot convert {operand.source} to {name}")
        return (self.runner.run if cpp_operators.is_class(value) else self.runner.compile)(f"({name}){native.spell_operand(value)}")

    def _layout(self, name: str) -> Value:
        datatype = self._type(name)
        if datatype is None:
            raise ExpressionError(f"no type named {name}")
        return layouts.layout(self._program, datatype)

    # Calls.

    def _call(self, node: syntax.Call, cast: tuple[str, Type | None] = ("", None)) -> Value:
        if (built_in := built_ins.call(self._scope, node, self.value, self._type_of)) is not None:
            return built_in
        callee, path, receiver = node.callee, "", None
        if isinstance(callee, syntax.Name):
            path = callee.path
            if path.startswith("@") and path not in ("@min", "@max"):
                raise ExpressionError(f"{path} is not supported: of Zig's builtins there are @sizeOf, @min and @max. Cast as in `n as u8`")
        elif isinstance(callee, syntax.Member):
            try:
                receiver = self._receiver(callee)
            except UnknownName:
                if not (path := self._dotted_path(callee)):
                    raise
        if path in _UNEVALUATED and self._language.lldb_can_compile:
            return self.runner.compile(node.source)
        if "numeric_limits<" in path and (limit := limits.named(self._scope, path)) is not None:
            return limit
        if path == "__builtin_expect" and node.arguments:
            return self.value(node.arguments[0])
        given = [self._operand(argument) for argument in node.arguments]
        if path:
            return invoking.by_name(self.runner, path, given, cast)
        if isinstance(callee, syntax.Member) and receiver is not None:
            return invoking.of_member(self.runner, receiver, callee.name, callee.base.source, given)
        return invoking.of_value(self.runner, self.value(callee), callee.source, given)
