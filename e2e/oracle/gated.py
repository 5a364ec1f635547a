"""Runs inside LLDB. Says what a gate at the top frame would record of some expressions, by working out its terms there."""
from __future__ import annotations

import importlib
import json
import sys

import lldb


def show(encoded: str) -> None:
    """Print a list with each one's text, or None where a gate would leave it to the evaluator."""
    package = next(name for name in sys.modules if name.startswith("debugger_mcp_") and "." not in name)
    records, compilers, registry, makers = (importlib.import_module(f"{package}.{name}") for name in (
        "gates.records", "gates.compiling.compiler", "machine.registry", "machine.gate_maker"))
    target, texts = lldb.debugger.GetSelectedTarget(), []
    for expression in json.loads(bytes.fromhex(encoded)):
        compiler = compilers.Compiler(target.GetProcess().GetSelectedThread().GetFrameAtIndex(0), registry.gate_maker_of(target))
        try:
            column = records.column(compiler, expression)
            word = compiler.places.now.value_of(column.term)
        except makers.Unfit:
            word = None
        texts.append(None if word is None else column.spell([word])[0])
    print(json.dumps(texts))
