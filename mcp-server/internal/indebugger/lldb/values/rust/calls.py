"""How rustc passes arguments. That is not specified, so only what it has long done is relied on."""
from __future__ import annotations

from ...dwarf import codes
from ...dwarf.reader import Entry
from ...errors import ExpressionError
from ...machine.results import BY_ADDRESS, IN_MEMORY, Convention, Passing, Placement
from ..datatypes import Type
from ..memory import Program
from ..type_names import short_name
from . import results, source


def passing(program: Program, entry: Entry, address: int, result: Type, arguments: list[Type], convention: Convention) -> Passing:
    is_method = entry.scope is not None and entry.scope.name.startswith("{impl")
    is_extern = not is_method and source.is_extern(program.target.ResolveLoadAddress(address).GetFunction(), entry)
    if is_extern is None and entry.text(codes.AT_linkage_name).startswith(("_ZN4core", "_ZN5alloc", "_ZN3std")):
        is_extern = False

    def placed(datatype: Type) -> Placement:
        as_c = convention.of_c(datatype) if datatype.size else ()
        found = {as_c} if is_extern else {*results.placements(datatype, convention, program.word_size)[:2], *[as_c] * (is_extern is None)}
        placement = found.pop() if len({None if each is None else tuple(piece[:3] for piece in each) for each in found}) == 1 else None
        # Versions differ on whether two words that are not two scalars go in registers.
        if placement is None or (placement == IN_MEMORY and datatype.size <= 2 * program.word_size):
            raise ExpressionError(f"cannot call {entry.name}: how rustc passes a {short_name(datatype)} is not known")
        return placement

    placements = [BY_ADDRESS if each == IN_MEMORY and not is_extern else each for each in map(placed, arguments)]
    if is_extern is None and BY_ADDRESS in placements:
        raise ExpressionError(f"cannot call {entry.name}: without its source, it may be extern \"C\" or not")
    return Passing(result, placed(result), placements, spreads=not is_extern)
