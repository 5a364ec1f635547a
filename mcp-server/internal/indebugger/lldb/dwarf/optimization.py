"""Whether code was optimised. GCC records its options; for LLVM, only the places of the variables tell."""
from __future__ import annotations

import re
from collections.abc import Iterator

from . import codes
from .reader import Entry

_SCOPES = (codes.TAG_lexical_block, codes.TAG_inlined_subroutine)
_ENOUGH_VARIABLES = 200


def is_optimized(*functions: Entry | None) -> bool:
    """Judge the first function. The others, if they are of its unit, are more evidence."""
    first = functions[0]
    if first is None:
        return False
    producer = first.unit.root.text(codes.AT_producer)
    levels = re.findall(r" -O(\w*)", producer)
    if levels or (producer.startswith("GNU") and " -" in producer):
        return bool(levels) and levels[-1] != "0"
    if first.has(codes.AT_call_all_calls) or first.has(codes.AT_GNU_all_call_sites):
        return not producer.startswith("GNU")
    # Unoptimised code gives nearly every variable one place for its whole life.
    fixed = [is_fixed for function in functions if function and function.unit is first.unit
             for is_fixed, _ in zip(_fixed_places(function), range(_ENOUGH_VARIABLES))]
    return 2 * sum(fixed) < len(fixed)


def _fixed_places(scope: Entry) -> Iterator[bool]:
    for variable in scope.children(codes.TAG_formal_parameter, codes.TAG_variable):
        location = variable.block(codes.AT_location)
        yield bool(location and location[0] not in codes.OP_REGISTERS and location[-1] != codes.OP_stack_value)
    for inner in scope.children(*_SCOPES):
        yield from _fixed_places(inner)
