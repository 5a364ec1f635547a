"""Caches Python's bytecode by the source's content, for the tests.

LLDB forbids Python's own cache, and each test installs our script under a new
home. Compiling would be most of the cost of every adapter's start.
"""

import _imp
import marshal
import os
import sys
from _frozen_importlib_external import SourceFileLoader
from types import CodeType

FOLDER = os.path.join(os.environ["HARNESS_BYTECODE"], sys.implementation.cache_tag)
compile_source = SourceFileLoader.source_to_code


def source_to_code(loader: SourceFileLoader, source: bytes, path: str, *more: object, **options: int) -> CodeType:
    entry = os.path.join(FOLDER, _imp.source_hash(0, source).hex())
    if os.path.exists(entry):
        with open(entry, "rb") as file:
            code = marshal.loads(file.read())
        _imp._fix_co_filename(code, path)
        return code
    code = compile_source(loader, source, path, *more, **options)
    os.makedirs(FOLDER, exist_ok=True)
    draft = f"{entry}.{os.urandom(8).hex()}"
    with open(draft, "wb") as file:
        marshal.dump(code, file)
    os.replace(draft, entry)
    return code


SourceFileLoader.source_to_code = source_to_code
