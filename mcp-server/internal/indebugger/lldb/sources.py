"""Whether code is the user's or a library's, and the text that it was built from."""
from __future__ import annotations

import functools
import os
import re

import lldb

from .paths import os_path

# Keep in step with libraryPath in internal/inspect/frames.go.
_LIBRARY_PATH = re.compile(
    r"^/(usr/(include|lib|lib64|src/debug|local/include|local/lib)|rustc|rust/deps|Library/Developer)/"
    r"|^/(opt/homebrew|usr/local/(Cellar|opt)|opt/local/(include|libexec))/"
    r"|/(lib/rustlib|\.cargo/registry|include/c\+\+|lib/zig|Xcode[^/]*\.app|MacOSX[\d.]*\.sdk|libsanitizer|compiler-rt)/|/lib/std/.*\.zig$"
    r"|/(VC/Tools/MSVC|Windows Kits|vctools/crt|minkernel/crts|mingw-w64-(crt|headers)|(mingw|ucrt|clang)(32|64)/include|\w+-w64-mingw32/include)/"
    r"|/google(test|mock)/(src|include)/(.*/)?g(test|mock)[\w-]*\.(cc|h)$"
    r"|/catch2/(.*/)?catch_\w+\.[ch]pp$|/(catch\.hpp|catch_amalgamated\.[ch]pp|doctest\.h)$")
_RUNTIME = re.compile(r"(ld|lib(c|m|pthread|dl|rt|gcc_s|gomp|stdc\+\+|c\+\+(abi)?|[alt]san|ubsan))(\.so|-[\d.]+\.so|-linux|-musl)"
                      r"|dyld$|lib(system_\w+|System|dyld|dispatch|objc|unwind|c\+\+(abi)?|clang_rt\.\w+)(\.\w+)*\.dylib$")
_SYSTEM_FOLDER = re.compile(r"/(usr/(local/)?)?lib(32|64)?(/|$)|/(System|Library/Developer|opt/homebrew|opt/local|usr/local/(Cellar|opt))/")
_WINDOWS_RUNTIME = re.compile(r"(?i)(ntdll|kernel(32|base)|ucrtbased?|msvc(rt|p\w+)|vcruntime\w+|lib(stdc\+\+|c\+\+|gcc_s|winpthread)[\w-]*)\.dll$")
_WINDOWS_FOLDER = re.compile(r"(?i)[a-z]:[/\\]windows([/\\]|$)")
# What a runtime links into every program.
_STARTUP_SOURCE = re.compile(r"(^|/)(sysdeps|csu|libgcc|libstdc\+\+-v3)/")

# The pattern of what rustc adds to the end of a symbol.
RUST_HASH = r"::h[0-9a-f]{16}$"


@functools.lru_cache(maxsize=4096)
def is_library_source(path: str) -> bool:
    """A relative path that leads nowhere counts too, as distributions record their libraries' sources so."""
    return not (os.path.isabs(path) or os.path.isfile(os_path(path))) or bool(_LIBRARY_PATH.search(path.replace(os.sep, "/")))


def is_user_file(file: lldb.SBFileSpec) -> bool:
    return not is_library_source(file.fullpath or "")


def source_map(target: lldb.SBTarget) -> list[list[str]]:
    """Pair each folder as it was built with the same folder here."""
    pairs = target.GetDebugger().GetSetting("target.source-map")
    return [[pair.GetItemAtIndex(index).GetStringValue(4096) or "" for index in (0, 1)] for pair in map(pairs.GetItemAtIndex, range(pairs.GetSize()))]


def local_path(file: lldb.SBFileSpec, target: lldb.SBTarget) -> str:
    """LLDB maps the file of a frame's line, but not that of an address's."""
    path = file.fullpath or ""
    for built, local in source_map(target):
        folder = "" if built == "." else os.path.join(built, "")
        if path.startswith(folder) and os.path.exists(os_path(moved := os.path.join(local, path.removeprefix(folder)))):
            return moved
    return path


def text_as_built(path: str, binary: str) -> str:
    """Return a source file's text, or nothing if it is gone or has changed since the binary was built."""
    try:
        if os.path.getmtime(os_path(path)) > os.path.getmtime(os_path(binary)):
            return ""
        with open(os_path(path), encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def is_runtime(binary: lldb.SBFileSpec) -> bool:
    """Whether it is a shared library of the C or C++ runtime."""
    return bool(_WINDOWS_RUNTIME.match(binary.GetFilename() or "") or _RUNTIME.match(binary.GetFilename() or ""))


def is_user_binary(binary: lldb.SBFileSpec, target: lldb.SBTarget) -> bool:
    folder = binary.GetDirectory()  # the kernel's vdso has none
    return binary == target.GetExecutable() or not (not folder or is_runtime(binary) or _SYSTEM_FOLDER.match(folder) or _WINDOWS_FOLDER.match(folder))


def is_user_code(path: str, binary: lldb.SBFileSpec, target: lldb.SBTarget) -> bool:
    if not is_library_source(path):
        return True
    # For a relative path that leads nowhere, the binary decides.
    path = path.replace(os.sep, "/")
    return not (os.path.isabs(path) or _LIBRARY_PATH.search(path) or _STARTUP_SOURCE.search(path)) and is_user_binary(binary, target)


def is_user_frame(frame: lldb.SBFrame) -> bool:
    entry = frame.GetLineEntry()
    if not entry.IsValid():
        return False
    path = entry.GetFileSpec().fullpath or ""
    return not is_library_source(path) or is_user_code(path, frame.GetModule().GetFileSpec(), frame.GetThread().GetProcess().GetTarget())
