"""Evaluates a parsed expression in a frame."""
from __future__ import annotations

import re

from . import access, native, operators, syntax
from ..values.datatypes import ENUM, FLOAT, INT, POINTER, REFERENCE, STRUCT, Type, array_of, pointer_to
from ..values.decoding import content_of
from ..errors import ExpressionError
from ..values.primitives import BOOLEAN, CHARACTER, DOUBLE, NOTHING, NULL, SINGLE, WIDE_CHARACTER, integer_type, primitive_named
from ..values.scopes import Scope
from ..sources import C, CPP, RUST, ZIG
from .syntax import Node
from ..values.type_names import short_name
from ..values.values import Value, from_lldb, from_number
from ..values.views import Record, Text, Word
from ..values.zig_errors import is_error_name

_NULLS = ("NULL", "nullptr", "null", "None", "nullopt", "std::nullopt")
_LEVELS = {RUST: syntax.RUST_LEVELS, ZIG: syntax.ZIG_LEVELS}
_QUALIFIERS = re.compile(r"\b(const|volatile|struct|union|enum|class)\b")
_PLAIN_C = re.compile(r"[A-Za-z_][\w:]*|\".*\"")


class UnknownName(ExpressionError):
    """A name is not a variable, a constant or a function."""


class Evaluator:
    def __init__(self, scope: Scope, timeout: float) -> None:
        self._scope, self._program, self._timeout = scope, scope.program, timeout
        self.wrote = False  # whether the program may have been changed

    def parse(self, text: str) -> Node:
        return syntax.parse(text, _LEVELS.get(self._scope.language, syntax.C_LEVELS))

    def value(self, node: Node) -> Value:
        return getattr(self, "_" + node.kind)(node, *node.parts)

    def _number(self, datatype: Type, number: float) -> Value:
        return from_number(self._program, datatype, number)

    def _integer(self, node: Node, number: int, suffix: str, is_decimal: bool) -> Value:
        if named := re.fullmatch(r"[iu](\d+|size)", suffix) and primitive_named(suffix, self._program.word_size):
            return self._number(named, number)
        for size in (8, 16) if "l" in suffix else (4, 8, 16):
            for signed in (False,) if "u" in suffix else (True,) if is_decimal and size < 8 else (True, False):
                if number < 1 << size * 8 - signed:
                    return self._number(integer_type(size, signed), number)
        raise ExpressionError(f"{node.source[:40]} is too large")

    def _float(self, _node: Node, number: float, is_single: bool) -> Value:
        return self._number(SINGLE if is_single else DOUBLE, number)

    def _character(self, _node: Node, code: int) -> Value:
        is_byte = code < 0x80 or 0xDC80 <= code <= 0xDCFF
        return self._number(CHARACTER, code & 0xFF) if is_byte else self._number(WIDE_CHARACTER, code)

    def _string(self, _node: Node, data: bytes) -> Value:
        datatype = array_of(CHARACTER, len(data))
        datatype.decoder = Text
        return Value(self._program, datatype, None, data)

    def _tag(self, node: Node, _name: str) -> Value:
        raise UnknownName(f"{node.source} needs an enum to compare with or assign to")

    def _name(self, _node: Node, name: str) -> Value:
        scope = self._scope
        if name in ("true", "false"):
            return self._number(BOOLEAN, name == "true")
        if name.startswith("$"):
            return self._register(name)
        value = None if "::" in name else scope.local(name)
        if value is None and name in _NULLS:
            return self._number(NULL, 0)
        value = value or self._own_member(name) or scope.global_variable(name) or scope.enumerator(name) \
            or scope.function(name)
        if value is not None:
            return value
        if name == "errno" and scope.language in (C, CPP):  # a macro over a thread's own variable
            return native.run(scope, "*((int *(*)(void))__errno_location)()", self._timeout)
        raise UnknownName(scope.explain_missing(name))

    def _own_member(self, name: str) -> Value | None:
        this = self._scope.local("this") if self._scope.language == CPP else None
        if this is not None and this.type.kind == POINTER and name in this.type.target.members:
            return this.pointee()[name]
        return None

    def _register(self, name: str) -> Value:
        register = self._scope.frame.FindRegister(name[1:])
        if not register.IsValid():
            raise ExpressionError(f"no register named {name}")
        value = from_lldb(self._program, register, C)
        if value.problem:
            raise ExpressionError(f"{name} was not saved in this frame")
        if value.type.size <= 8 and value.type.kind != FLOAT:
            value.type = value.type.renamed(value.type.name)
            value.type.prefers_hex = True
        return value

    def _member(self, node: Node, base: Node, name: str, _operator: str) -> Value:
        try:
            return access.member(self.value(base), name, base.source)
        except UnknownName:
            # Zig writes `Color.green` and `file.counter`.
            is_path = self._scope.language == ZIG and base.kind in ("name", "member")
            found = is_path and (self._scope.enumerator(f"{base.source}::{name}") or self._scope.global_variable(node.source))
            if not found:
                raise
            return found

    def _index(self, _node: Node, base: Node, index: Node) -> Value:
        return access.element(self.value(base), self.value(index), base.source)

    def _slice(self, _node: Node, base: Node, low: Node | None, high: Node | None) -> Value:
        return access.subrange(self.value(base), low and self.value(low), high and self.value(high), base.source)

    def _unary(self, _node: Node, symbol: str, operand: Node) -> Value:
        value = self.value(operand)
        if symbol == "*":
            return access.dereference(value, operand.source)
        if symbol == "?":
            return access.unwrap(value, operand.source)
        if symbol == "!" and self._scope.language == RUST:
            return operators.negation(value)
        if symbol in ("!", "not"):
            return operators.boolean(value, not operators.truth(value))
        if symbol != "&":
            return operators.unary(symbol, value)
        value = value.pointee() if value.type.kind == REFERENCE else value
        if value.address is None and self._scope.language == RUST and operand.kind in ("integer", "string"):
            return value  # m[&1]
        if value.address is None or value.bit_range is not None:
            raise ExpressionError(f"{operand.source} has no address" + (": it is optimized out" if value.problem else ""))
        return self._number(pointer_to(value.type, self._program), value.address)

    def _logical(self, _node: Node, symbol: str, left: Node, right: Node) -> Value:
        result = operators.truth(self.value(left))
        return self._number(BOOLEAN, operators.truth(self.value(right)) if result == (symbol == "&&") else result)

    def _orelse(self, _node: Node, _symbol: str, left: Node, right: Node) -> Value:
        value = self.value(left)
        return self.value(right) if operators.is_null(value) else access.unwrap(value, left.source)

    def _conditional(self, _node: Node, condition: Node, then: Node, otherwise: Node) -> Value:
        return self.value(then if operators.truth(self.value(condition)) else otherwise)

    def _binary(self, node: Node, symbol: str, left: Node, right: Node) -> Value:
        if symbol in ("==", "!="):
            if _is_constant_shaped(left) and not _is_constant_shaped(right):
                left, right = right, left
            return self._number(BOOLEAN, self._matches(self.value(left), right) == (symbol == "=="))
        try:
            first = self.value(left)
        except UnknownName:
            # `(name) - x` is a cast if the name turns out to be a type.
            if left.kind != "name" or not left.source.startswith("(") or not self._type(left.parts[0]):
                raise
            return self._cast(node, left.parts[0], Node("unary", (symbol, right), node.source))
        return operators.binary(symbol, first, self.value(right))

    def _matches(self, value: Value, pattern: Node) -> bool:
        """Compare with an expression, which may name a variant of the value's own type: `.red`, `Some(1)`."""
        head, arguments = pattern.parts if pattern.kind == "call" else (pattern, None)
        name = _constant_name(head)
        if name is not None and value.type.kind != INT or head.source.startswith("error."):
            content, view = content_of(value)
            if head.source.startswith("error.") and self._scope.language == ZIG:
                if not is_error_name(self._program, name):
                    raise ExpressionError(f"the program has no known {head.source}")
                return isinstance(view, Word) and view.text == head.source
            is_variable = head.kind == "name" and self._scope.local(head.parts[0]) is not None
            if isinstance(view, Record) and name in view.variants and not is_variable:
                if view.variant != name or arguments is None:
                    return view.variant == name
                if len(arguments) != len(view.members):
                    raise ExpressionError(f"{name} holds {len(view.members)} values")
                return all(argument.source == "_" or self._matches(part, argument)
                           for (_, part), argument in zip(view.members, arguments))
            value = content if content.type.kind == ENUM else value
        return operators.compare("==", value, self._beside(value, pattern))

    def _beside(self, other: Value, node: Node) -> Value:
        """Evaluate a node, taking an unknown name for an enumerator of the other value's type."""
        name = _constant_name(node)
        if other.type.kind != ENUM or name is None:
            return self.value(node)
        if name in other.type.enumerators and not (node.kind == "name" and self._scope.local(node.parts[0])):
            return self._number(other.type, other.type.enumerators[name])
        if node.kind == "tag":
            raise ExpressionError(f"{short_name(other.type)} has no {node.source}")
        return self.value(node)

    def _assign(self, _node: Node, symbol: str, target: Node, source: Node) -> Value:
        place = self._place(target)
        value = self._beside(place, source)
        result = operators.assign(place, operators.binary(symbol, place, value) if symbol else value)
        self.wrote = True
        return result

    def _increment(self, _node: Node, symbol: str, target: Node, is_postfix: bool) -> Value:
        place = self._place(target)
        content = operators.plain(place)
        before = operators.convert(content, content.type)
        after = operators.assign(place, operators.binary(symbol, place, self._number(integer_type(4, True), 1)))
        self.wrote = True
        return before if is_postfix and before is not None else after

    def _place(self, node: Node) -> Value:
        place = self.value(node)
        if place.address is None and place.origin is None:
            raise ExpressionError(f"cannot assign to {node.source}: it is not in memory")
        return place

    def _type(self, name: str) -> Type | None:
        base = " ".join(_QUALIFIERS.sub("", name).split())
        if base.endswith("*"):
            target = self._type(base[:-1])
            return target and pointer_to(target, self._program)
        if base == "char" and self._scope.language == RUST:
            return WIDE_CHARACTER
        if not re.fullmatch(r"[\w:<>,*. ]+", base):
            return None
        return primitive_named(base, self._program.word_size) or self._scope.find_type(base)

    def _sizeof(self, node: Node, name: str, operand: Node | None) -> Value:
        # Only a compiler can tell the type of a call or an assignment without running it.
        datatype = self._type(name) if operand is None else None if syntax.has_effects(operand) else self._type_of(operand)
        if datatype is None:
            return native.run(self._scope, node.source, self._timeout)
        size = datatype.target.size if datatype.kind == REFERENCE else datatype.size
        is_literal = operand is not None and operand.kind == "string"
        return self._number(integer_type(self._program.word_size, False), size + is_literal)

    def _type_of(self, node: Node) -> Type:
        if node.kind == "unary" and node.parts[0] == "*":  # sizeof *p needs no valid p
            pointer = self.value(node.parts[1])
            if pointer.type.kind == POINTER:
                return pointer.type.target
        try:
            return self.value(node).type
        except UnknownName:
            datatype = self._type(node.source.strip("() "))
            if datatype is None:
                raise
            return datatype

    def _cast(self, _node: Node, name: str, operand: Node) -> Value:
        datatype = self._type(name)
        # A function without debug information has no return type but the one it is cast to.
        is_c_call = operand.kind == "call" and self._scope.language not in (RUST, ZIG)
        value = self._call(operand, *operand.parts, cast=f"({name})") if is_c_call else self.value(operand)
        if datatype is None and self._scope.language in (RUST, ZIG):
            raise ExpressionError(f"no type named {name.rstrip('*')}")
        if datatype is NOTHING:
            return Value(self._program, NOTHING)
        # Between related C++ classes a cast may move the address, which only a compiler knows.
        moves = datatype is not None and datatype.kind == value.type.kind == POINTER and all(
            end.target.kind == STRUCT for end in (datatype, value.type)) and any(
            field.is_base for end in (datatype, value.type) for field in end.target.fields)
        converted = operators.convert(value, datatype) if datatype is not None and not moves else None
        if converted is not None:
            return converted
        return native.run(self._scope, f"({name}){self._spelled(operand, value)}", self._timeout)

    def _spelled(self, node: Node, value: Value) -> str:
        is_plain = _PLAIN_C.fullmatch(node.source) and value.type is not NULL
        return node.source if is_plain else native.spell(value, node.source, syntax.has_effects(node))

    def _call(self, _node: Node, callee: Node, nodes: tuple[Node, ...], cast: str = "") -> Value:
        receiver = self.value(callee.parts[0]) if callee.kind == "member" else None
        arguments = [self.value(argument) for argument in nodes]
        function = callee.source
        if receiver is not None:
            base, name, _ = callee.parts
            answer = access.method(receiver, name, arguments, base.source)
            if answer is not None:
                return answer
            if self._scope.language in (RUST, ZIG):
                raise ExpressionError(f"cannot call {name}(): LLDB cannot run {self._scope.language.title()} methods")
            function = self._spelled(base, receiver) + ("->" if receiver.type.kind == POINTER else ".") + name
            if receiver.type.kind != POINTER and callee.parts[2] == "->":
                function = native.spell(access.dereference(receiver, base.source), f"(*{base.source})") + "." + name
        elif callee.kind == "name":
            answer = access.c_function(callee.source, arguments)
            if answer is not None:
                return answer
        self.wrote = True
        spelled = ", ".join(self._spelled(node, value) for node, value in zip(nodes, arguments))
        return native.run(self._scope, f"{cast}{function}({spelled})", self._timeout)


def _constant_name(node: Node) -> str | None:
    """Return the last word of what may be an enumerator: `RED`, `Color::Red`, `.red`, `error.NotFound`."""
    if node.kind in ("name", "tag"):
        return node.parts[0].rpartition("::")[2]
    if node.kind == "member" and node.parts[0].kind == "name" and re.match(r"[A-Z]|error$", node.parts[0].source):
        return node.parts[1]
    return None


def _is_constant_shaped(node: Node) -> bool:
    head = node.parts[0] if node.kind == "call" else node
    return head.kind == "tag" or head.source in ("Some", "Ok", "Err") or head.source.startswith("error.")
