"""Caches the bytecode of the modules that load at first use, as __init__.py does for the rest, and that of Python's library."""
from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType

_PREFIX = __name__.partition(".")[0] + "."
_FOLDER = os.path.join(os.path.dirname(__file__), "bytecode")


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType | None:
        settings = sys.dont_write_bytecode, sys.pycache_prefix
        sys.dont_write_bytecode, sys.pycache_prefix = False, _FOLDER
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


def add_library() -> None:
    """Where the sidecar has told Python to read from our folder, write there what it loaded before us."""
    for module in list(sys.modules.values()) if sys.pycache_prefix == _FOLDER else ():
        spec = getattr(module, "__spec__", None)
        if spec and isinstance(spec.loader, SourceFileLoader) and spec.cached and not os.path.exists(spec.cached):
            _Loader(spec.name, spec.origin).get_code(spec.name)
