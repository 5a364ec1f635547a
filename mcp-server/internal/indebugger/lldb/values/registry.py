"""The languages, and which of them a source file is in."""
from __future__ import annotations

import lldb

from .c_family.language import CPP, C
from .language import Language
from .rust.language import RUST
from .zig.language import ZIG

LANGUAGES: tuple[Language, ...] = (C, CPP, RUST, ZIG)

_BY_EXTENSION = {extension: language for language in LANGUAGES for extension in language.extensions}


def language_of(file: lldb.SBFileSpec, includer: Language = CPP) -> Language:
    """The file's name decides, because Zig's debug information claims to be C.

    A file that no language claims, such as a header, is in the language that may have included it, or else C++.
    """
    extension = (file.GetFilename() or "").rpartition(".")[2]
    return _BY_EXTENSION.get(extension) or (includer if includer.includes_headers else CPP)
