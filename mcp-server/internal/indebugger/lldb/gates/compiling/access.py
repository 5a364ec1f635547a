"""Members, elements and pointees, as expressions/access.py finds them."""
from __future__ import annotations

from ...errors import ExpressionError
from ...machine import terms
from ...machine.terms import Term
from ...values.datatypes import ARRAY, FUNCTION, INTEGERS, POINTER, REFERENCE, STRUCT, VOID, Type, pointer_to
from ...values.decoding import view_of
from ...values.memory import Program
from ...values.primitives import in_language, integer_type
from ...values.values import Value
from ...values.views import Record, Sequence, View, Wrapper
from . import containers, operands
from .operands import Operand, Undecidable

_NOWHERE = 1 << 62  # no program has memory here
_LONGEST_CHAIN = 8


def _fixed_view(program: Program, holder: Operand) -> View | None:
    """Return a struct's view if its decoder reads no memory, as it then has the same parts in every value."""
    try:
        return view_of(Value(program, holder.type, _NOWHERE)) if holder.type.kind == STRUCT and holder.is_place and not holder.bit_range else None
    except ExpressionError:
        return None


def _inner(holder: Operand, part: Value) -> Operand:
    if part.address is None or not 0 <= part.address - _NOWHERE <= holder.type.size:
        raise Undecidable
    return operands.part(holder, part.address - _NOWHERE, part.type)._replace(bit_range=part.bit_range)


def is_borrow(datatype: Type) -> bool:
    """Tell whether it reads as what it points to."""
    language = datatype.language
    return datatype.kind == REFERENCE or (datatype.kind == POINTER and language.pointers_read_as_content
                                          and not language.is_raw_pointer(datatype) and datatype.target.kind not in (FUNCTION, VOID))


def _content(program: Program, holder: Operand, through_owners: bool = True) -> Operand | None:
    if is_borrow(holder.type):
        return operands.pointee(holder)
    if through_owners and holder.type.language.pointers_read_as_content and (owned := containers.owned_by(holder)):
        return owned
    view = _fixed_view(program, holder)
    return _inner(holder, view.content) if isinstance(view, Wrapper) else None


def plain(program: Program, operand: Operand, through_owners: bool = True) -> Operand:
    """Look through references and cells, and Rust's counted pointers."""
    for _ in range(_LONGEST_CHAIN):
        content = _content(program, operand, through_owners)
        if content is None:
            return operand
        operand = content
    raise Undecidable


def dereference(program: Program, pointer: Operand) -> Operand:
    if pointer.type.kind == REFERENCE:
        pointer = operands.pointee(pointer)
    if pointer.type.kind == ARRAY:
        return operands.part(pointer, 0, pointer.type.target)
    if pointer.type.kind == POINTER and pointer.type.target.kind not in (VOID, FUNCTION):
        return operands.pointee(pointer)
    if pointer.type.language.can_dereference_sequences and containers.extent_of(pointer):
        return pointer
    return containers.owned_by(pointer) or _or_undecidable(None)


def _or_undecidable(operand: Operand | None) -> Operand:
    if operand is None:
        raise Undecidable
    return operand


def member(program: Program, holder: Operand, name: str) -> Operand:
    for _ in range(_LONGEST_CHAIN):
        datatype = holder.type
        if not datatype.language.content_hides_members and name in datatype.members:
            return operands.field(holder, datatype.members[name])
        if isinstance(view := _fixed_view(program, holder), Record) and not view.is_raw and not view.variant:
            return _inner(holder, next((part for label, part in view.members if label == name), Value(program, datatype)))
        if name == "len" and (extent := containers.extent_of(holder)):
            return size(holder, extent.length)
        if name == "len" and datatype.kind == ARRAY and not datatype.language.has_flexible_arrays:
            return size(holder, terms.constant(datatype.length))
        is_pointer = datatype.kind == POINTER and datatype.target.kind in (STRUCT, ARRAY)
        holder = operands.pointee(holder) if is_pointer else _or_undecidable(containers.owned_by(holder) or _content(program, holder))
    raise Undecidable


def size(holder: Operand, term: Term) -> Operand:
    return Operand(in_language(integer_type(8, False), holder.type.language), term)


def sequence(program: Program, holder: Operand) -> containers.Extent:
    """Return the elements of an array or a container."""
    holder = plain(program, holder)
    if holder.type.kind == POINTER and not holder.type.language.is_raw_pointer(holder.type):
        holder = operands.pointee(holder)
    if isinstance(view := _fixed_view(program, holder), Sequence) and view.storage is not None:
        holder = _inner(holder, view.storage)
    if holder.type.kind == ARRAY and holder.is_place and not holder.type.is_open:
        return containers.Extent(holder.term, terms.constant(holder.type.length), holder.type.target, is_text=False)
    extent = containers.extent_of(holder)
    if extent is None:
        raise Undecidable
    return extent


def element(program: Program, holder: Operand, index: Operand) -> Operand:
    holder, index = operands.pointee(holder) if holder.type.kind == REFERENCE else holder, plain(program, index)
    datatype = holder.type
    if index.type.kind not in INTEGERS:
        raise Undecidable
    position = operands.number(index)
    if datatype.kind == POINTER and datatype.language.is_raw_pointer(datatype):
        start, item = operands.address_in(holder), datatype.target
    elif datatype.kind == ARRAY and datatype.is_open and holder.is_place:
        start, item = holder.term, datatype.target
    else:
        extent = sequence(program, holder)
        start, item, position = extent.start, extent.element, terms.apply("below", position, extent.length)
    if not item.size or not item.has_known_size or item.kind == VOID:
        raise Undecidable
    return Operand(item, terms.apply("add", start, terms.apply("multiply", position, terms.constant(item.size))), is_place=True)


def as_pointer(program: Program, operand: Operand) -> Operand:
    """An array stands for its first element's address."""
    if operand.type.kind == ARRAY and operand.is_place and operand.type.language.converts_implicitly:
        return Operand(pointer_to(operand.type.target, program), operand.term)
    if operand.type.kind != POINTER:
        raise Undecidable
    return operand
