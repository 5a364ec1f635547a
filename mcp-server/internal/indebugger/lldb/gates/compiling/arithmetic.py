"""Operators and casts on numbers and pointers. The evaluator's own rules give the types."""
from __future__ import annotations

from ...expressions import comparison, operators, overloaded
from ...expressions.runner import Runner
from ...machine import terms
from ...machine.terms import SIGN, WORD, Term
from ...values.datatypes import BOOL, ENUM, FLOAT, INT, INTEGERS, NUMBERS, POINTER, STRUCT, Type
from ...values.memory import Program
from ...values.primitives import BOOLEAN, NULL, integer_type
from . import access, operands
from .operands import Operand, Undecidable, number, stand_in

_NAMES = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "remainder", "&": "and", "|": "or", "^": "xor"}
_ORDERS = {"<": ("less", False), "<=": ("at most", False), ">": ("less", True), ">=": ("at most", True)}


def truth(program: Program, operand: Operand) -> Term:
    operand = access.plain(program, operand)
    if operand.type.kind == FLOAT:
        return terms.negation(terms.apply("float equal", number(operand), terms.FALSE))
    if operand.type is BOOLEAN and not operand.is_place:
        return number(operand)
    return terms.negation(terms.negation(number(operand)))


def _common_type(program: Program, left: Operand, right: Operand) -> Type:
    common = operators.common_type(stand_in(program, left), stand_in(program, right))
    if not operands.is_scalar(common):
        raise Undecidable
    return common


def _is_strict(*given: Operand) -> bool:
    return not all(each.type.language.converts_implicitly for each in given)


def _in_type(operand: Operand, datatype: Type) -> Term:
    if datatype.kind == FLOAT:
        double = operands.as_double(operand)
        return double if operand.type.kind == FLOAT and operand.type.size <= datatype.size else operands.rounded(double, datatype)
    allowed, own = operands.range_of(datatype), operands.bounds(operand)
    if datatype.language.converts_implicitly and (own.start < allowed.start or own.stop > allowed.stop):
        return terms.wrapped(number(operand), datatype.bits, datatype.signed)
    return operands.fitted(operand, allowed)


def _sign(datatype: Type) -> str:
    return "signed" if datatype.signed else "unsigned"


def _result(datatype: Type, name: str, a: Term, b: Term, is_checked: bool) -> Operand:
    if not is_checked:
        return Operand(datatype, terms.wrapped(terms.apply(name, a, b), datatype.bits, datatype.signed))
    word = range(-SIGN, SIGN) if datatype.signed else range(WORD)
    return Operand(datatype, operands.within(terms.apply(f"{_sign(datatype)} {name}", a, b), word, operands.range_of(datatype)))


def binary(runner: Runner, symbol: str, left: Operand, right: Operand) -> Operand:
    program = runner.program
    if left.type.kind not in NUMBERS or right.type.kind not in NUMBERS:
        return _on_pointers(program, symbol, left, right)
    if left.type.is_scoped or right.type.is_scoped or (_is_strict(left, right) and not {left.type.kind, right.type.kind} <= {INT, FLOAT}):
        raise Undecidable
    if ENUM in (left.type.kind, right.type.kind):  # this fails if the program has an operator of its own
        overloaded.binary(runner, "|" if symbol in ("/", "%") and not left.type.language.has_classes else symbol,
                          operands.example(program, left), operands.example(program, right))
    is_shift, name = symbol in ("<<", ">>"), _NAMES.get(symbol[0], "")
    result = _common_type(program, left, left if is_shift else right)
    if FLOAT in (left.type.kind, right.type.kind):
        if symbol not in ("+", "-", "*", "/"):
            raise Undecidable
        return Operand(result, operands.rounded(terms.apply(f"float {name}", _in_type(left, result), _in_type(right, result)), result))
    if is_shift:
        name = "shift left" if symbol == "<<" else "signed shift right" if result.signed else "shift right"
        return _result(result, name, _in_type(left, result), operands.fitted(right, range(result.bits)), is_checked=False)
    is_checked = symbol in ("/", "%") or (symbol in ("+", "-", "*") and not result.language.converts_implicitly)
    return _result(result, name, _in_type(left, result), _in_type(right, result), is_checked)


def _on_pointers(program: Program, symbol: str, left: Operand, right: Operand) -> Operand:
    if symbol == "+" and left.type.kind in INTEGERS:
        left, right = right, left
    pointer = access.as_pointer(program, left)
    stride = terms.constant(pointer.type.target.size or 1)
    if symbol in ("+", "-") and right.type.kind == INT:
        return Operand(pointer.type, terms.apply(_NAMES[symbol], number(pointer), terms.apply("multiply", number(right), stride)))
    if symbol != "-":
        raise Undecidable
    # The evaluator rounds a negative difference downwards.
    distance = terms.apply("below", terms.apply("unsigned subtract", *_addresses(program, left, right)), terms.constant(SIGN))
    return Operand(integer_type(8, True), terms.apply("unsigned divide", distance, stride))


def _addresses(program: Program, left: Operand, right: Operand) -> tuple[Term, Term]:
    left, right = access.as_pointer(program, left), access.as_pointer(program, right)
    if _may_be_related(left.type, right.type):
        raise Undecidable
    return number(left), number(right)


def _may_be_related(first: Type, second: Type) -> bool:
    """A pointer to a class may move as it becomes one to its base."""
    targets = first.target, second.target
    return all(each.kind == STRUCT and each.language.has_classes for each in targets) and targets[0].name != targets[1].name


def unary(program: Program, symbol: str, operand: Operand) -> Operand:
    is_strict = _is_strict(operand)
    if operand.type.kind not in NUMBERS or (operand.type.kind == ENUM and operand.type.language.has_overloading) or (
            is_strict and operand.type.kind not in (INT, FLOAT)):
        raise Undecidable
    datatype, term = operand.type if is_strict else operators.promoted(stand_in(program, operand)), number(operand)
    if datatype.kind == FLOAT and symbol != "~":
        return Operand(datatype, terms.apply("xor", term, terms.constant(SIGN)) if symbol == "-" else term)
    if datatype.kind == FLOAT:
        raise Undecidable
    if symbol == "~":
        return _result(datatype, "xor", term, terms.constant(-1), is_checked=False)
    return _result(datatype, _NAMES[symbol], terms.FALSE, term, is_checked=is_strict)


def compared(runner: Runner, symbol: str, left: Operand, right: Operand) -> Term:
    program, kinds = runner.program, {left.type.kind, right.type.kind}
    if NULL in (left.type, right.type) and POINTER in kinds and symbol in ("==", "!="):
        return ordered(symbol, "unsigned", number(left), number(right))
    if kinds == {POINTER, INT}:
        return ordered(symbol, "unsigned", *(operands.fitted(each, range(WORD)) for each in (left, right)))
    if not kinds <= set(NUMBERS):
        return ordered(symbol, "unsigned", *_addresses(program, left, right))
    if ENUM in kinds:  # this fails if the program has an operator of its own
        comparison.compared(runner, symbol, operands.example(program, left), operands.example(program, right))
    if _is_strict(left, right) and kinds != {FLOAT}:
        return _exactly(symbol, left, right)
    common = _common_type(program, left, right)
    return ordered(symbol, "float" if common.kind == FLOAT else _sign(common), _in_type(left, common), _in_type(right, common))


def _exactly(symbol: str, left: Operand, right: Operand) -> Term:
    if FLOAT in (left.type.kind, right.type.kind):
        return ordered(symbol, "float", operands.as_double(left), operands.as_double(right))
    if min(operands.bounds(left).start, operands.bounds(right).start) >= 0:
        return ordered(symbol, "unsigned", number(left), number(right))
    return ordered(symbol, "signed", *(operands.fitted(each, range(-SIGN, SIGN)) for each in (left, right)))


def ordered(symbol: str, kind: str, a: Term, b: Term) -> Term:
    if symbol in _ORDERS:
        name, is_reversed = _ORDERS[symbol]
        return terms.apply(f"{kind} {name}", *((b, a) if is_reversed else (a, b)))
    equal = terms.apply("float equal" if kind == "float" else "equal", a, b)
    return equal if symbol == "==" else terms.negation(equal)


def cast(program: Program, operand: Operand, wanted: Type) -> Operand:
    operand = operand if operand.type.kind == POINTER else access.plain(program, operand)
    source = operand if operand.type.kind in NUMBERS else access.as_pointer(program, operand)
    if not operands.is_scalar(wanted) or (wanted.kind == source.type.kind == POINTER and _may_be_related(wanted, source.type)):
        raise Undecidable
    if wanted.kind == BOOL:
        return Operand(wanted, truth(program, Operand(source.type, number(source))) if not access.is_borrow(source.type) else terms.GIVE_UP)
    if wanted.kind == FLOAT:
        return Operand(wanted, operands.rounded(operands.as_double(source), wanted))
    if source.type.kind == FLOAT:
        return Operand(wanted, operands.within(terms.apply("to integer", number(source)), range(-SIGN, SIGN), operands.range_of(wanted)))
    return Operand(wanted, terms.wrapped(number(source), wanted.bits, wanted.signed))


def chosen(program: Program, condition: Term, then: Operand, otherwise: Operand) -> Operand:
    if then.type.kind not in NUMBERS or otherwise.type.kind not in NUMBERS or ENUM in (then.type.kind, otherwise.type.kind) \
            or then.bit_range or otherwise.bit_range:
        raise Undecidable
    common = then.type if then.type.name == otherwise.type.name else _common_type(program, then, otherwise)
    return Operand(common, terms.choice(condition, cast(program, then, common).term, cast(program, otherwise, common).term))
