"""Whether a function was optimised. GCC records its options and Clang a flag; otherwise the places of variables tell."""
from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterator

from . import codes
from .reader import Entry

_VARIABLE_TAGS = (codes.TAG_formal_parameter, codes.TAG_variable)
_SCALAR_TAGS = (codes.TAG_base_type, codes.TAG_pointer_type, codes.TAG_enumeration_type, *codes.REFERENCE_TAGS)
_SAMPLED_ENTRIES, _SAMPLED_VARIABLES = 3000, 60


@functools.lru_cache(maxsize=256)
def is_optimized(function: Entry) -> bool:
    """An attribute or a pragma can give one function another level than its unit's."""
    producer = function.unit.root.text(codes.AT_producer)
    if producer.startswith("GNU") and " -" in producer:
        if re.findall(r" -O(\w*)", producer)[-1:] not in ([], ["0"]):
            return not _spills_everything(function)
        return "-fvar-tracking" not in producer and any(map(_moves, _variables(function)))
    if producer.startswith("GNU") and any(map(_moves, _variables(function))):
        return True
    if "clang" in producer and (function.has(codes.AT_call_all_calls) or function.has(codes.AT_GNU_all_call_sites)):
        return not _spills_everything(function)
    # Unoptimised code gives nearly every variable one place on the stack. One function may have too few to tell.
    unit = function.unit
    nearby = itertools.chain(*(unit.scan(start, _VARIABLE_TAGS, _SAMPLED_ENTRIES) for start in (function, unit.root)))
    sample = list(itertools.islice(filter(_is_placed_local, nearby), _SAMPLED_VARIABLES))
    return 2 * sum(map(_is_on_stack, sample)) < len(sample)


def _variables(scope: Entry) -> Iterator[Entry]:
    yield from scope.children(*_VARIABLE_TAGS)
    for inner in scope.children(codes.TAG_lexical_block, codes.TAG_inlined_subroutine):
        yield from _variables(inner)


def _moves(variable: Entry) -> bool:
    return variable.has(codes.AT_location) and variable.block(codes.AT_location) is None


def _is_placed_local(variable: Entry) -> bool:
    location = variable.block(codes.AT_location)
    return location[0] not in codes.OP_STATICS if location else _moves(variable)


def _is_on_stack(variable: Entry) -> bool:
    location = variable.block(codes.AT_location)
    return bool(location and location[0] in codes.OP_IN_FRAME and location[-1] != codes.OP_stack_value)


def _spills_everything(function: Entry) -> bool:
    """A first argument that came in a register, and is not volatile, stays on the stack only in unoptimised code."""
    first = next(iter(function.children(codes.TAG_formal_parameter)), None)
    if first is None or function.unit.address_size != 8 or not _is_on_stack(first):
        return False
    datatype = first.type
    while datatype is not None and datatype.tag in (codes.TAG_typedef, codes.TAG_const_type):
        datatype = datatype.type
    return (datatype is not None and datatype.tag in _SCALAR_TAGS and (datatype.number(codes.AT_byte_size) or 0) <= 8
            and all(map(_is_on_stack, filter(_is_placed_local, _variables(function)))))
