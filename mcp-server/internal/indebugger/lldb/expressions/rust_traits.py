"""The operators that a Rust program defines for its types."""
from __future__ import annotations

from ..dwarf import codes
from ..errors import ExpressionError
from ..values.datatypes import ENUM, STRUCT, Type
from ..values.decoding import view_of
from ..values.type_names import base_name, short_name
from ..values.values import Value
from ..values.views import Record, Word
from . import functions, operands, strict_calls
from .functions import Function
from .runner import Runner

_TRAITS = {"+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "%": "Rem", "&": "BitAnd", "|": "BitOr", "^": "BitXor", "<<": "Shl", ">>": "Shr",
           "[]": "Index"}
_UNARY_TRAITS = {"-": "Neg", "!": "Not", "*": "Deref"}
_METHODS = {"PartialEq": "eq", "PartialOrd": "partial_cmp", "Ord": "cmp"}
_ORDERS = {"Less": -1, "Equal": 0, "Greater": 1}
# The standard types whose comparisons go by their members.
_DERIVED = ("(", "core::option::Option<", "core::result::Result<", "core::ops::range::", "core::num::wrapping::", "core::cmp::Ordering",
            "core::marker::", "core::time::Duration", "std::io::error::ErrorKind", "core::cmp::Reverse<")


def may_overload(value: Value) -> bool:
    """The value is not a reference."""
    datatype = value.type
    if datatype.kind not in (STRUCT, ENUM) or not datatype.language.has_overloading or datatype.language.has_classes:
        return False
    return not datatype.language.is_standard(datatype) or (not datatype.name.startswith(_DERIVED) and isinstance(view_of(value), Record))


def _compiled(runner: Runner, trait: str, name: str, owner: Type) -> list[Function]:
    return [function for function in functions.named(runner.program, name, owner.language)
            if trait in function.entry.text(codes.AT_linkage_name) and function.parameters
            and owner.name == function.parameters[0].type.name.removeprefix("&").removeprefix("mut ")]


def _call(runner: Runner, trait: str, name: str, given: list[Value]) -> Value | None:
    known = [function for function in _compiled(runner, trait, name, given[0].type) if strict_calls.fits(function, given)]
    # The operand may fit several, by what it refers to. Its own type comes first; a literal's is &str.
    other = "&str" if operands.is_literal(given[-1]) else given[-1].type.name
    known = [function for function in known if function.parameters[-1].type.name in (other, "&" + other)] or known
    return strict_calls.call(runner, name, known, given) if known else None


def _derives(runner: Runner, datatype: Type, trait: str) -> bool | None:
    return datatype.language.derives(runner.program, datatype, trait, lambda: next(
        (function.address for function in _compiled(runner, trait, _METHODS[trait], datatype)), None))


def apply(runner: Runner, symbol: str, given: list[Value]) -> Value | None:
    """Returns None if no such operator is compiled into the program."""
    is_assignment = symbol.endswith("=")
    trait = (_UNARY_TRAITS if len(given) == 1 else _TRAITS).get(symbol.removesuffix("="))
    result = trait and _call(runner, trait + "Assign" * is_assignment, trait.lower() + "_assign" * is_assignment, given)
    if not result:
        return None
    if trait in ("Index", "Deref"):
        return result if result.type.kind == STRUCT else result.pointee()
    return given[0] if is_assignment else result


def missing(symbol: str, given: list[Value]) -> ExpressionError:
    trait = (_UNARY_TRAITS if len(given) == 1 else _TRAITS).get(symbol.removesuffix("="), symbol) + "Assign" * symbol.endswith("=")
    return ExpressionError(f"no {trait} for {' and '.join(short_name(value.type) for value in given)} is compiled into the program")


def is_written_by_hand(runner: Runner, datatype: Type, trait: str) -> bool:
    return _derives(runner, datatype, trait) is False


def order(runner: Runner, trait: str, left: Value, right: Value) -> float | None:
    """Compare by PartialEq, PartialOrd or Ord. The result is NaN where there is no order. Returns None where the members decide."""
    is_derived = _derives(runner, left.type, trait)
    if is_derived and left.type.name == right.type.name:
        return None
    result = _call(runner, trait, _METHODS[trait], [left, right])
    if result is not None:
        return float(not operands.truth(result)) if trait == "PartialEq" else _number_of(result)
    name = short_name(left.type)
    if is_derived is False:
        raise ExpressionError(f"{name} has its own {trait}, which is not compiled into the program for {short_name(right.type)}")
    if left.type.kind == ENUM and trait == "PartialEq":
        return None  # as `matches!` would
    if trait != "PartialEq":
        raise ExpressionError(f"no {trait} for {name} is compiled into the program")
    runner.note(f"compared member by member, as no PartialEq for {name} was found", is_doubt=True)
    return None


def _number_of(result: Value) -> float:
    view = view_of(result)
    if isinstance(view, Record):
        return _number_of(view.members[0][1]) if view.members else float("nan")
    assert isinstance(view, Word)
    return _ORDERS[base_name(view.text)]
