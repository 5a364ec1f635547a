"""Lets a test import parts of the scripts with no debugger.

The debuggers' modules are stand-ins that are only good for importing. A test that needs
more of one, or of another part of the package, patches that in with unittest.mock.
"""
from __future__ import annotations

import importlib
import os
import sys
from pathlib import Path
from types import ModuleType
from unittest import mock

INDEBUGGER = Path(__file__).resolve().parent.parent


class _StandInClass(type):
    def __getattr__(cls, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return mock.Mock(name=name)


class _StandIn(metaclass=_StandInClass):
    def __init__(self, *_arguments: object, **_options: object) -> None:
        pass


class _StandInModule(ModuleType):
    """Makes up each name at its first use: a distinct bit for a constant, and a class for a class."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        member: object
        if name.isupper() or (name[0] == "e" and name[1].isupper()):
            member = 1 << len(vars(self))
        elif name == "error":
            member = type(name, (RuntimeError,), {})
        elif name[0].isupper():
            member = _StandInClass(name, (_StandIn,), {})
        else:
            member = mock.Mock(name=name)
        setattr(self, name, member)
        return member


for _name in ("lldb", "lldb.formatters.cpp", "gdb", "gdb.dap.server", "gdb.FrameDecorator"):
    sys.modules[_name] = _StandInModule(_name)

sys.modules["lldb"].SBDebugger.GetVersionString = lambda: "lldb version 22.1.8"

# Bare packages, so that one module can be imported without the __init__ that imports all the others.
for _name, _folder in (("script", "lldb"), ("gdb_script", "gdb")):
    sys.modules[_name] = ModuleType(_name)
    sys.modules[_name].__path__ = [str(INDEBUGGER / _folder)]


def load(name: str) -> ModuleType:
    """Import a module of the LLDB package, such as "expressions.syntax"."""
    return importlib.import_module(f"script.{name}")


def load_gdb_bridge() -> ModuleType:
    return importlib.import_module("gdb_script.bridge")


def seeds(usual: int) -> range:
    """The seeds that a property test plays. FUZZ_SEEDS sets their number, for a long run."""
    return range(int(os.environ.get("FUZZ_SEEDS", usual)))
