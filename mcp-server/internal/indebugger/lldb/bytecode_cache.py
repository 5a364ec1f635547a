"""Caches the bytecode of the modules that load at first use, as __init__.py does for the rest."""
from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType

_PREFIX = __name__.partition(".")[0] + "."


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType | None:
        settings = sys.dont_write_bytecode, sys.pycache_prefix
        sys.dont_write_bytecode, sys.pycache_prefix = False, os.path.join(os.path.dirname(__file__), "bytecode")
        try:
            return super().get_code(fullname)
        finally:
            sys.dont_write_bytecode, sys.pycache_prefix = settings


class Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, _target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(_PREFIX) else None
        if spec and spec.origin:
            spec.loader = _Loader(name, spec.origin)
        return spec
