"""Walks an expression as the evaluator does."""
from __future__ import annotations

import lldb

from ...errors import ExpressionError, InternalError
from ...expressions import comparison, expressions, naming, patterns, syntax
from ...expressions import operands as values
from ...expressions.syntax import Node
from ...machine import terms
from ...machine.gate_maker import GateMaker
from ...machine.terms import Term
from ...values.datatypes import ENUM, INT, POINTER, STRUCT, pointer_to
from ...values.primitives import BOOLEAN, NULL, integer_type
from ...values.values import Value
from ...values.vtables import most_derived
from . import access, arithmetic, operands, texts, variants
from .operands import Operand, Undecidable
from .places import Places

_LITERALS = (syntax.Integer, syntax.Float, syntax.Character, syntax.String, syntax.Offsetof)
_MOST_REGISTERS = 32


class _Unplaced(Undecidable):
    """Only the evaluator can find the variable that it names."""


class Compiler:
    """For the address of a top frame, or of the caller of an inlined one. It never runs the program's code."""

    def __init__(self, frame: lldb.SBFrame, maker: GateMaker) -> None:
        self._evaluator, self._maker = expressions.evaluator_for(frame), maker
        self._runner = self._evaluator.runner
        self._runner.may_run = False
        self.scope, self._program = self._runner.scope, self._runner.program
        self.places = Places(self.scope, maker)
        self.named: dict[str, Operand] = {}  # these come before the program's names
        self.gap = ""  # the first part of a condition that was left to the evaluator
        self.unplaced = ""  # the name that made it so, if one did

    def condition(self, text: str) -> Term:
        return self._truth(self._evaluator.parse(text)) if text else terms.TRUE

    def operand(self, text: str) -> Operand:
        try:
            return self._operand(self._evaluator.parse(text))
        except InternalError:
            raise
        except ExpressionError:
            raise Undecidable from None

    def _truth(self, node: Node) -> Term:
        """A part that cannot be decided gives up, and only if it is reached."""
        try:
            return arithmetic.truth(self._program, self._operand(node))
        except InternalError:
            raise
        except (Undecidable, ExpressionError) as error:
            if not self.gap:
                self.gap, self.unplaced = node.source, str(error) if isinstance(error, _Unplaced) else ""
            return terms.GIVE_UP

    def _operand(self, node: Node) -> Operand:
        if isinstance(node, syntax.Name):
            try:
                return self._name(node)
            except Undecidable:
                raise _Unplaced(node.path) from None
        if isinstance(node, _LITERALS):
            return self._known(node)
        if isinstance(node, syntax.Member):
            return self._member(node)
        if isinstance(node, syntax.Index):
            return access.element(self._program, self._operand(node.base), self._operand(node.subscript))
        if isinstance(node, syntax.Binary):
            return self._binary(node)
        if isinstance(node, syntax.Unary):
            return self._unary(node)
        if isinstance(node, syntax.ShortCircuit) and node.symbol != "orelse":
            left, right = self._truth(node.left), self._truth(node.right)
            return _boolean(terms.choice(left, right, terms.FALSE) if node.symbol == "&&" else terms.choice(left, terms.TRUE, right))
        if isinstance(node, syntax.Conditional):
            return arithmetic.chosen(self._program, self._truth(node.condition), self._plain(node.then), self._plain(node.otherwise))
        if isinstance(node, syntax.Cast):
            return self._cast(node)
        if isinstance(node, syntax.Call):
            return self._call(node)
        if isinstance(node, syntax.Sizeof):
            self._check_size(node.operand)
            return self._known(node)
        raise Undecidable

    def _known(self, node: Node) -> Operand:
        return operands.known(self._evaluator.value(node))

    def _plain(self, node: Node) -> Operand:
        return access.plain(self._program, self._operand(node))

    def _check_size(self, of: Node | str) -> None:
        """That of a variable-length array differs between passes."""
        if not isinstance(of, str) and not (isinstance(of, syntax.Name) and self.scope.local(of.path) is None):
            self._operand(of)

    def _name(self, node: syntax.Name) -> Operand:
        name, receiver = node.path, self.scope.language.implicit_receiver
        if name in self.named:
            return self.named[name]
        value = self._evaluator.value(node)
        if name.startswith("$") and self.scope.frame.FindRegister(name[1:]).IsValid():
            number = next((each for each in range(_MOST_REGISTERS) if self._maker.register_name(each) == name[1:]), _MOST_REGISTERS * 2)
            return self.places.checked(Operand(value.type, self.places.register(number)), value)
        if self.scope.local(name) is not None:
            return self.places.of_local(name, value)
        if naming.nearby(self.scope, name) is not None and (this := self.scope.local(receiver)) is not None:
            return self.places.checked(access.member(self._program, self.places.of_local(receiver, this), name), value)
        if "::" in name and receiver and (this := self.scope.local(receiver)) is not None and self._is_within(value, this):
            raise Undecidable  # a member of a base class
        return self.places.of_global(value)

    @staticmethod
    def _is_within(part: Value, this: Value) -> bool:
        whole = most_derived(naming.object_of(this))
        return part.address is not None and whole.address is not None and 0 <= part.address - whole.address < whole.type.size

    def _member(self, node: syntax.Member) -> Operand:
        try:
            holder = self._operand(node.base)
        except naming.UnknownName:  # a part that a closure has captured, or a path of Zig's
            name, value = node.source.strip("()"), self._evaluator.value(node)
            return self.places.of_global(value) if self.scope.local(name) is None else self.places.of_local(name, value)
        if node.symbol == "->" and holder.type.kind != POINTER and holder.type.language.has_classes:
            holder = access.dereference(self._program, holder)
        return access.member(self._program, holder, node.name)

    def _unary(self, node: syntax.Unary) -> Operand:
        operand, symbol, language = self._operand(node.operand), node.symbol, self.scope.language
        if symbol == "*":
            return access.dereference(self._program, operand)
        if symbol == "?":
            return variants.unwrap(operand)
        if operand.known is not None:
            return self._known(node)
        if symbol == "&" and operand.is_place and not operand.bit_range and not language.pointers_read_as_content:
            operand = access.plain(self._program, operand) if access.is_borrow(operand.type) else operand
            return Operand(pointer_to(operand.type, self._program), operand.term)
        operand = access.plain(self._program, operand)
        if symbol == "!" and language.not_flips_bits and operand.type.kind == INT:
            symbol = "~"
        if symbol in ("!", "not") and not (operand.type.kind == ENUM and language.has_overloading):
            return _boolean(terms.negation(arithmetic.truth(self._program, operand)))
        if symbol not in ("-", "+", "~"):
            raise Undecidable
        return arithmetic.unary(self._program, symbol, operand)

    def _binary(self, node: syntax.Binary) -> Operand:
        symbol, first, second = node.symbol, node.left, node.right
        if symbol in ("==", "!=") and patterns.is_pattern(first) and not patterns.is_pattern(second):
            first, second = second, first
        left = self._plain(first)
        if symbol in comparison.COMPARISONS:
            return _boolean(self._compared(symbol, left, second))
        right = self._plain(second)
        if left.known is not None and right.known is not None:
            return self._known(node)
        if symbol == "<=>":
            raise Undecidable
        return arithmetic.binary(self._runner, symbol, left, right)

    def _compared(self, symbol: str, left: Operand, other: Node) -> Term:
        if other.source.startswith("error."):
            raise Undecidable
        if left.type.kind == STRUCT and left.type.variant_part and symbol in ("==", "!="):
            matches = self._matches(left, other)
            return matches if symbol == "==" else terms.negation(matches)
        right = self._beside(left, other)
        if variants.is_zig_optional(left) and right.type is NULL and symbol in ("==", "!="):
            return arithmetic.ordered(symbol, "unsigned", variants.has_value(left), terms.FALSE)
        if right.known is not None and values.is_literal(right.known):
            return texts.compared(self._program, symbol, left, right.known.data)
        if left.known is not None and values.is_literal(left.known) and symbol in ("==", "!="):
            return texts.compared(self._program, symbol, right, left.known.data)
        return arithmetic.compared(self._runner, symbol, left, right)

    def _beside(self, other: Operand, node: Node) -> Operand:
        """A name may be an enumerator of the other operand's type."""
        compiled: list[Operand] = []
        example = Value(self._program, other.type)

        def compile_it(part: Node) -> Value:
            compiled.append(self._plain(part))
            return example

        value = patterns.value_beside(self.scope, example, node, compile_it)
        return compiled[0] if compiled else self.places.of_global(value)

    def _matches(self, enum: Operand, pattern: Node) -> Term:
        head, arguments = (pattern.callee, pattern.arguments) if isinstance(pattern, syntax.Call) else (pattern, None)
        if not isinstance(head, syntax.Name) or self.scope.local(head.path) is not None:
            raise Undecidable
        is_active, members = variants.holds(self._runner, enum, head.path.rpartition("::")[2])
        if arguments is not None and len(arguments) != len(members):
            raise Undecidable
        return terms.all_of([is_active, *(self._compared("==", access.plain(self._program, member), argument)
                                          for member, argument in zip(members, arguments or ()) if argument.source != "_")])

    def _cast(self, node: syntax.Cast) -> Operand:
        operand, wanted = self._operand(node.operand), naming.type_named(self.scope, node.type_name)
        if wanted is None or node.keyword == "dynamic_cast" or node.type_name.endswith("&"):
            raise Undecidable
        return self._known(node) if operand.known is not None else arithmetic.cast(self._program, operand, wanted)

    def _call(self, node: syntax.Call) -> Operand:
        """Only those that the evaluator answers from memory."""
        callee, given = node.callee, [self._plain(argument) for argument in node.arguments]
        literals = [each.known.data for each in given if each.known is not None and values.is_literal(each.known)]
        if isinstance(callee, syntax.Member):
            return self._method(self._plain(callee.base), callee.name, given, literals)
        name = callee.path.removeprefix("std::") if isinstance(callee, syntax.Name) else ""
        if (name, len(given)) not in (("strcmp", 2), ("strncmp", 3)) or len(literals) != 1 or naming.nearby(self.scope, name) is not None:
            raise Undecidable
        limit = given[2].known if given[2:] else None
        if given[2:] and (limit is None or limit.type.kind != INT):
            raise Undecidable
        is_swapped = given[0].known is not None
        order = texts.order(given[is_swapped], literals[0], max(limit.integer(), 0) if limit else None)
        return Operand(integer_type(4, True), terms.apply("subtract", terms.FALSE, order) if is_swapped else order)

    def _method(self, holder: Operand, name: str, given: list[Operand], literals: list[bytes]) -> Operand:
        if holder.type.kind == POINTER and holder.type.target.kind == STRUCT:
            holder = operands.pointee(holder)
        if name == "starts_with" and len(given) == len(literals) == 1:
            return _boolean(texts.begins_with(self._program, holder, literals[0]))
        if given or holder.type.language.has_flexible_arrays and holder.type.kind != STRUCT:
            raise Undecidable
        if name in ("is_some", "is_none", "is_ok", "is_err") and holder.type.language.is_standard(holder.type):
            return _boolean(variants.holds(self._runner, holder, name[3:].capitalize())[0])
        if name in ("is_empty", "empty"):
            return _boolean(terms.negation(access.sequence(self._program, holder).length))
        if name not in holder.type.language.length_methods:
            raise Undecidable
        return access.size(holder, access.sequence(self._program, holder).length)


def _boolean(truth: Term) -> Operand:
    return Operand(BOOLEAN, truth)
