"""Evaluates a parsed expression in a frame."""
from __future__ import annotations

import re

from .. import state
from ..errors import ExpressionError
from ..values.datatypes import ENUM, FLOAT, INT, POINTER, REFERENCE, STRUCT, Type, array_of, pointer_to
from ..values.decoding import content_of
from ..values.language import BUILT_IN
from ..values.primitives import BOOLEAN, CHARACTER, DOUBLE, NOTHING, NULL, SINGLE, WIDE_CHARACTER, integer_type, primitive_named
from ..values.scopes import Scope
from ..values.type_names import short_name
from ..values.values import Value, from_lldb, from_number
from ..values.views import Record, Text, Word
from . import access, assignment, comparison, kept, layouts, methods, native, operands, operators, parser, sequences, syntax
from .syntax import Node

_NULLS = ("NULL", "nullptr", "null", "None", "nullopt", "std::nullopt")
_QUALIFIERS = re.compile(r"\b(const|volatile|struct|union|enum|class)\b")
_PLAIN_C = re.compile(r"[A-Za-z_][\w:]*|\".*\"")  # operands that LLDB can be given as they are written


class UnknownName(ExpressionError):
    """A name is not a variable, a constant or a function."""


class Evaluator:
    def __init__(self, scope: Scope, timeout: float) -> None:
        self._scope, self._program, self._language, self._timeout = scope, scope.program, scope.language, timeout
        self.wrote = False  # whether the program may have been changed
        self.kept: dict[str, Value] = {}  # what it has assigned to each `$name`

    def parse(self, text: str) -> Node:
        return parser.parse(text, self._language.precedence)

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
            return access.element(self.value(node.base), self.value(node.subscript), node.base.source)
        if isinstance(node, syntax.Unary):
            return self._unary(node)
        if isinstance(node, syntax.Call):
            return self._call(node)
        if isinstance(node, syntax.String):
            return self._string(node.data)
        if isinstance(node, syntax.Character):
            return self._character(node.code)
        if isinstance(node, syntax.Float):
            return self._number(SINGLE if node.is_single else DOUBLE, node.number)
        if isinstance(node, syntax.Slice):
            return self._slice(node)
        if isinstance(node, syntax.Conditional):
            return self.value(node.then if operands.truth(self.value(node.condition)) else node.otherwise)
        if isinstance(node, syntax.Cast):
            return self._cast(node.type_name, node.operand)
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
        named = primitive_named(suffix, self._program.word_size) if suffix else None
        if named is not None:
            return self._number(named, number)
        for size in (8, 16) if "l" in suffix else (4, 8, 16):
            for signed in (False,) if "u" in suffix else (True,) if node.is_decimal and size < 8 else (True, False):
                if number < 1 << size * 8 - signed:
                    return self._number(integer_type(size, signed), number)
        raise ExpressionError(f"{node.source[:40]} is too large")

    def _character(self, code: int) -> Value:
        is_byte = code < 0x80 or 0xDC80 <= code <= 0xDCFF
        return self._number(CHARACTER, code & 0xFF) if is_byte else self._number(WIDE_CHARACTER, code)

    def _string(self, data: bytes) -> Value:
        datatype = array_of(CHARACTER, len(data))
        datatype.decoder = Text
        return Value(self._program, datatype, None, data)

    # Names, and the parts of values.

    def _name(self, name: str) -> Value:
        scope = self._scope
        if name in ("true", "false"):
            return self._number(BOOLEAN, name == "true")
        if name.startswith("$"):
            return self._kept(name) or self._register(name)
        value = None if "::" in name else scope.local(name)
        if value is None and name in _NULLS:
            return self._number(NULL, 0)
        value = value or self._own_member(name) or scope.global_variable(name) or scope.enumerator(name) \
            or scope.function(name)
        if value is not None:
            return value
        expansion = self._language.expand_macro(name)
        if expansion is not None:
            return native.run(scope, expansion, self._timeout)
        raise UnknownName(scope.explain_missing(name))

    def _own_member(self, name: str) -> Value | None:
        this = self._scope.local(self._language.implicit_receiver) if self._language.implicit_receiver else None
        if this is not None and this.type.kind == POINTER and name in this.type.target.members:
            return this.pointee()[name]
        return None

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
        self.kept[name] = kept.keep(name, value)
        return self.kept[name]

    def _register(self, name: str) -> Value:
        register = self._scope.frame.FindRegister(name[1:])
        if not register.IsValid():
            raise ExpressionError(f"no register named {name}, and nothing has been kept under that name")
        value = from_lldb(self._program, register, BUILT_IN)
        if value.problem:
            raise ExpressionError(f"{name} was not saved in this frame")
        if value.type.size <= 8 and value.type.kind != FLOAT:
            value.type = value.type.renamed(value.type.name)
            value.type.prefers_hex = True
        return value

    def _member(self, node: syntax.Member) -> Value:
        base = node.base
        try:
            return access.member(self.value(base), node.name, base.source)
        except UnknownName:
            captured = self._scope.local(node.source.strip("()"))  # by a closure that uses only this member
            if captured is not None:
                return captured
            if not (self._language.paths_use_dots and isinstance(base, (syntax.Name, syntax.Member))):
                raise
            found = self._scope.enumerator(f"{base.source}::{node.name}") or self._scope.global_variable(node.source)
            if found is None:
                raise
            return found

    def _slice(self, node: syntax.Slice) -> Value:
        base = self.value(node.base)
        low, high = (None if end is None else self.value(end) for end in (node.low, node.high))
        return access.subrange(base, low, high, node.base.source)

    # Operators.

    def _unary(self, node: syntax.Unary) -> Value:
        symbol, value = node.symbol, self.value(node.operand)
        if symbol == "*":
            return access.dereference(value, node.operand.source)
        if symbol == "&":
            return self._address_of(value, node.operand)
        if symbol == "?":
            return access.unwrap(value, node.operand.source)
        if symbol == "!" and self._language.not_flips_bits:
            return operators.flip(value)
        if symbol in ("!", "not"):
            return operands.boolean(value, not operands.truth(value))
        return operators.unary(symbol, value)

    def _address_of(self, value: Value, node: Node) -> Value:
        value = value.pointee() if value.type.kind == REFERENCE else value
        if self._language.can_borrow_literals and isinstance(node, (syntax.Integer, syntax.String)):
            return value  # m[&1]
        if value.address is None or value.bit_range is not None:
            raise ExpressionError(f"{node.source} has no address" + (": it is optimized out" if value.problem else ""))
        return self._number(pointer_to(value.type, self._program), value.address)

    def _short_circuit(self, node: syntax.ShortCircuit) -> Value:
        left = self.value(node.left)
        if node.symbol == "orelse":
            return self.value(node.right) if operands.is_null(left) else access.unwrap(left, node.left.source)
        result = operands.truth(left)
        return self._number(BOOLEAN, operands.truth(self.value(node.right)) if result == (node.symbol == "&&") else result)

    def _binary(self, node: syntax.Binary) -> Value:
        symbol, left, right = node.symbol, node.left, node.right
        if symbol in ("==", "!="):
            if _is_pattern(left) and not _is_pattern(right):
                left, right = right, left
            return self._number(BOOLEAN, self._matches(self.value(left), right) == (symbol == "=="))
        try:
            first = self.value(left)
        except UnknownName:
            # `(name) - x` is a cast if the name turns out to be a type.
            if not isinstance(left, syntax.Name) or not left.source.startswith("(") or not self._type(left.path):
                raise
            return self._cast(left.path, syntax.Unary(node.source, symbol, right))
        if symbol in comparison.COMPARISONS:
            return operands.boolean(first, comparison.compare(symbol, first, self.value(right)))
        return operators.binary(symbol, first, self.value(right))

    # Enumerators and variants, which are looked for in the type of the other operand.

    def _matches(self, value: Value, pattern: Node) -> bool:
        """Compare with an expression, which may name a variant of the value's own type: `.red`, `Some(1)`."""
        head, arguments = (pattern.callee, pattern.arguments) if isinstance(pattern, syntax.Call) else (pattern, None)
        name, is_error = _constant_name(head), head.source.startswith("error.")
        if name is not None and value.type.kind != INT or is_error:
            content, view = content_of(value)
            error_names = self._language.error_names(self._program) if is_error else None
            if error_names is not None:
                if name not in error_names:
                    raise ExpressionError(f"the program has no known {head.source}")
                return isinstance(view, Word) and view.text == head.source
            is_variable = self._is_local(head)
            if isinstance(view, Record) and name in view.variants and not is_variable:
                if view.variant != name or arguments is None:
                    return view.variant == name
                if len(arguments) != len(view.members):
                    raise ExpressionError(f"{name} holds {len(view.members)} values")
                return all(argument.source == "_" or self._matches(part, argument)
                           for (_, part), argument in zip(view.members, arguments))
            value = content if content.type.kind == ENUM else value
        return comparison.compare("==", value, self._value_beside(value, pattern))

    def _value_beside(self, other: Value, node: Node) -> Value:
        """Evaluate a node, taking an unknown name for an enumerator of the other value's type."""
        name = _constant_name(node)
        if other.type.kind != ENUM or name is None:
            return self.value(node)
        if name in other.type.enumerators and not self._is_local(node):
            return self._number(other.type, other.type.enumerators[name])
        if isinstance(node, syntax.Tag):
            raise ExpressionError(f"{short_name(other.type)} has no {node.source}")
        return self.value(node)

    def _is_local(self, node: Node) -> bool:
        return isinstance(node, syntax.Name) and self._scope.local(node.path) is not None

    # Assignments.

    def _assign(self, node: syntax.Assignment) -> Value:
        if self._is_kept_name(node.target):
            value = self.value(node.value)
            return self._keep(node.target, operators.binary(node.symbol, self.value(node.target), value) if node.symbol else value)
        place = self._place(node.target)
        value = self._value_beside(place, node.value)
        result = assignment.assign(place, operators.binary(node.symbol, place, value) if node.symbol else value)
        self.wrote = True
        return result

    def _increment(self, node: syntax.Increment) -> Value:
        if self._is_kept_name(node.target):
            old = self.value(node.target)
            new = self._keep(node.target, operators.binary(node.symbol, old, self._number(integer_type(4, True), 1)))
            return old if node.is_postfix else new
        place = self._place(node.target)
        content = operands.plain(place)
        before = assignment.convert(content, content.type)
        after = assignment.assign(place, operators.binary(node.symbol, place, self._number(integer_type(4, True), 1)))
        self.wrote = True
        return before if node.is_postfix and before is not None else after

    def _place(self, node: Node) -> Value:
        place = self.value(node)
        if place.address is None and place.origin is None:
            raise ExpressionError(f"cannot assign to {node.source}: it is not in memory")
        return place

    # Types.

    def _type(self, name: str) -> Type | None:
        base = " ".join(_QUALIFIERS.sub("", name).split())
        if base.endswith("*"):
            target = self._type(base[:-1])
            return None if target is None else pointer_to(target, self._program)
        if not re.fullmatch(r"[\w:<>,*. ]+", base):
            return None
        return self._language.builtin_type(base) or primitive_named(base, self._program.word_size) or self._scope.find_type(base)

    def _sizeof(self, node: syntax.Sizeof) -> Value:
        operand = node.operand
        if isinstance(operand, str):
            datatype = self._type(operand)
        else:  # only a compiler can tell the type of a call or an assignment without running it
            datatype = None if syntax.has_effects(operand) else self._type_of(operand)
        if datatype is None:
            return native.run(self._scope, node.source, self._timeout)
        size = datatype.target.size if datatype.kind == REFERENCE else datatype.size
        terminator = 1 if isinstance(operand, syntax.String) else 0
        return self._number(integer_type(self._program.word_size, False), size + terminator)

    def _type_of(self, node: Node) -> Type:
        if isinstance(node, syntax.Unary) and node.symbol == "*":  # sizeof *p needs no valid p
            pointer = self.value(node.operand)
            if pointer.type.kind == POINTER:
                return pointer.type.target
        try:
            return self.value(node).type
        except UnknownName:
            datatype = self._type(node.source.strip("() "))
            if datatype is None:
                raise
            return datatype

    def _cast(self, name: str, operand: Node) -> Value:
        datatype = self._type(name)
        if isinstance(operand, syntax.Call) and self._language.lldb_can_compile:
            # A function without debug information has no return type but the one it is cast to.
            value = self._call(operand, cast=f"({name})")
        else:
            value = self.value(operand)
        if datatype is None and not self._language.lldb_can_compile:
            raise ExpressionError(f"no type named {name.rstrip('*')}")
        if datatype is NOTHING:
            return Value(self._program, NOTHING)
        converted = None if datatype is None or _may_move_address(value.type, datatype) else assignment.convert(value, datatype)
        if converted is not None:
            return converted
        return native.run(self._scope, f"({name}){_spelled(operand, value)}", self._timeout)

    def _layout(self, name: str) -> Value:
        datatype = self._type(name)
        if datatype is None:
            raise ExpressionError(f"no type named {name}")
        return layouts.layout(self._program, datatype)

    # Calls.

    def _built_in(self, node: syntax.Call) -> Value | None:
        """Evaluate `walk` or `layout`, unless it is a call of the program's own function. A `$` before the name says that it is not."""
        name = node.callee.source.removeprefix("$")
        if name not in ("walk", "layout") or (name == node.callee.source and self._is_programs_call(node)):
            return None
        if name == "layout" and len(node.arguments) == 1 and not syntax.has_effects(node.arguments[0]):
            return layouts.layout(self._program, self._type_of(node.arguments[0]))
        if name == "layout":
            raise ExpressionError("layout takes one type, or one value that needs no call")
        path = re.split(r"\.|->", node.arguments[-1].source) if len(node.arguments) == 2 else []
        if not path or not all(re.fullmatch(r"\w+(\[\d+\])?", step) for step in path):
            raise ExpressionError("walk takes the first node and the member that leads to the next, as in walk(head, next)")

        def follow(value: Value) -> Value:
            for member, _, index in (step.partition("[") for step in path):
                value = access.member(value, member, "a node")
                value = access.element(value, access.size_value(value, int(index[:-1])), member) if index else value
            return value

        return sequences.walk(self.value(node.arguments[0]), node.arguments[1].source, follow)

    def _is_programs_call(self, node: syntax.Call) -> bool:
        try:
            self.value(node.callee)
            for argument in node.arguments:
                if not syntax.has_effects(argument):
                    self.value(argument)
        except ExpressionError:
            return False
        return self._language.lldb_can_compile and self._scope.local(node.callee.source) is None

    def _call(self, node: syntax.Call, cast: str = "") -> Value:
        if (built_in := self._built_in(node)) is not None:
            return built_in
        callee, function = node.callee, node.callee.source
        if isinstance(callee, syntax.Member):
            receiver = self.value(callee.base)
            arguments = [self.value(argument) for argument in node.arguments]
            answer = methods.method(receiver, callee.name, arguments, callee.base.source)
            if answer is None:
                function = self._spelled_method(callee, receiver)
        else:
            arguments = [self.value(argument) for argument in node.arguments]
            answer = methods.c_function(function, arguments)
        if answer is not None:
            return answer
        self.wrote = True
        spelled = ", ".join(map(_spelled, node.arguments, arguments))
        return native.run(self._scope, f"{cast}{function}({spelled})", self._timeout)

    def _spelled_method(self, callee: syntax.Member, receiver: Value) -> str:
        base, name = callee.base, callee.name
        if not self._language.lldb_can_compile:
            raise ExpressionError(f"cannot call {name}(): LLDB cannot run {self._language.name} methods")
        if receiver.type.kind == POINTER:
            return f"{_spelled(base, receiver)}->{name}"
        if callee.symbol == "->":  # a smart pointer or an iterator
            return native.spell(access.dereference(receiver, base.source), f"(*{base.source})") + "." + name
        return f"{_spelled(base, receiver)}.{name}"


def _spelled(node: Node, value: Value) -> str:
    """Write a node that has been evaluated as C, for LLDB."""
    is_plain = _PLAIN_C.fullmatch(node.source) and value.type is not NULL
    return node.source if is_plain else native.spell(value, node.source, syntax.has_effects(node))


def _may_move_address(source: Type, target: Type) -> bool:
    """A cast between pointers to related classes may change the address, and only a compiler knows how."""
    ends = (target, source)
    return all(end.kind == POINTER and end.target.kind == STRUCT for end in ends) and any(
        field.is_base for end in ends for field in end.target.fields)


def _constant_name(node: Node) -> str | None:
    """Return the last word of what may be an enumerator: `RED`, `Color::Red`, `.red`, `error.NotFound`."""
    if isinstance(node, syntax.Name):
        return node.path.rpartition("::")[2]
    if isinstance(node, syntax.Tag):
        return node.name
    if isinstance(node, syntax.Member) and isinstance(node.base, syntax.Name) and re.match(r"[A-Z]|error$", node.base.source):
        return node.name
    return None


def _is_pattern(node: Node) -> bool:
    """Tell whether a node has a meaning only beside another value."""
    head = node.callee if isinstance(node, syntax.Call) else node
    return isinstance(head, syntax.Tag) or head.source in ("Some", "Ok", "Err") or head.source.startswith("error.")
