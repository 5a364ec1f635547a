"""Lets a second run skip the passes that cannot be the first run's stop.

It skips one that has other callers, or that differs in numbers which the full comparison has found to tell passes apart.
"""
from __future__ import annotations

import contextlib
import functools
import re

from .. import state
from ..diagnose import snapshots
from ..diagnose.differences import Number
from ..diagnose.second_run import SecondRun
from ..errors import ExpressionError
from ..machine import terms
from ..machine.gate_maker import Unfit
from ..machine.terms import Term
from ..values.values import Value
from .compiling import access, operands
from .compiling.compiler import Compiler
from .compiling.operands import Operand, Undecidable
from .filters import Filter

_MOST_TESTS = 24
_ROOT = "variable"


class _Tests:
    def __init__(self) -> None:
        self.differ: dict[tuple[str, str], Term | None] = {}
        self.fewest = _MOST_TESTS + 1  # of those that held at any pass with the same callers


def filter_of(compiler: Compiler) -> Filter:
    program = compiler.scope.program
    second_run, tests = state.of_process(program.process).second_run, program.cache(_Tests)
    assert second_run is not None
    try:
        top = compiler.places.call_frame_address()
    except Undecidable:
        raise Unfit("the function's frame cannot be found from within the program") from None
    if second_run.last_numbers is not None:
        for number in second_run.last_numbers:
            if (number.frame, number.path) not in tests.differ and sum(map(bool, tests.differ.values())) < _MOST_TESTS:
                test = tests.differ[number.frame, number.path] = _test(compiler, second_run, top, number)
                tests.fewest += test is not None  # it may have held at the nearest pass too
        now = {key: compiler.places.now.value_of(test) for key, test in tests.differ.items() if test}
        tests.differ.update((key, None) for key, holds in now.items() if holds is None)  # it would trap at every such pass
        tests.fewest = min(tests.fewest, sum(filter(None, now.values())))
    count = functools.reduce(functools.partial(terms.apply, "add"), filter(None, tests.differ.values()), terms.FALSE)
    callers = [terms.apply("equal", terms.load(terms.offset(top, offset), 8), terms.constant(pc)) for offset, pc in second_run.first.returns]
    is_nearer = terms.apply("unsigned less", count, terms.constant(max(tests.fewest, 1)))
    return Filter(terms.all_of([*callers, is_nearer]), terms.TRUE, second_run, gap="no plain number tells its passes apart")


def _test(compiler: Compiler, second_run: SecondRun, top: Term, number: Number) -> Term | None:
    """Return whether it differs from the first run's. It must do so now."""
    with contextlib.suppress(Undecidable, ExpressionError):
        length = re.fullmatch(r"len\((.*)\)", number.path)
        path = length[1] if length else number.path
        start = len(path) - len(path.lstrip("(*"))
        compiler.named = {_ROOT: _root(compiler, second_run, top, number)}
        part = compiler.operand(path[:start] + _ROOT + path[start + len(number.name):])
        if length:
            now, then = access.sequence(compiler.scope.program, part).length, terms.constant(int(number.text))
        else:
            part = access.plain(compiler.scope.program, part)
            if part.bit_range:
                return None
            now, then = operands.number(part), operands.number(operands.known(Value(compiler.scope.program, part.type, None, number.data)))
        differs = terms.negation(terms.apply("equal", now, then))
        return differs if compiler.places.now.value_of(differs) else None
    return None


def _root(compiler: Compiler, second_run: SecondRun, top: Term, number: Number) -> Operand:
    if number.frame == snapshots.GLOBALS:
        return compiler.places.of_global(number.root)
    depth, _, function = number.frame.partition(" ")
    frame = compiler.scope.frame
    if (depth, function) == ("0", frame.GetFunctionName()):
        return compiler.places.of_local(number.name, number.root)
    # A caller's variable has a fixed place in that frame, which the first run's stack locates.
    real, cfas = list(snapshots.real_frames(frame.GetThread()))[int(depth)], second_run.first.cfas
    if number.root.address is None:
        raise Undecidable
    if not real.GetSP() <= number.root.address < real.GetCFA():
        if not compiler.scope.program.target.ResolveLoadAddress(number.root.address).GetSection().IsValid():
            raise Undecidable
        return compiler.places.of_global(number.root)
    return Operand(number.root.type, terms.offset(top, number.root.address - real.GetCFA() + cfas[int(depth)] - cfas[0]), is_place=True)
