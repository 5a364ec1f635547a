"""Whether a local's declaration has run yet. Until then its bytes are left-overs."""
from __future__ import annotations

import re

import lldb

from ..builds import edits
from ..paths import os_path
from .memory import Program

Position = tuple[int, int]  # line and column

_END_OF_LINE = 1 << 16
_LONGEST_DECLARATION = 200  # lines
_MOST_ENTRIES = 20_000
_TOKEN = re.compile(r'''//.*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|[][(){};]|,(?=[\s*&]*\w+\s*[=,;\[({])''')
_BRACE = re.compile(r'''//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|[{}]''')
_STATIC_KEYWORD = r"\b(static|thread_local|_Thread_local)\b"
_CONTROL_KEYWORD = re.compile(r"\b(for|if|while|switch|catch|else)\b|=>")


class _Declaration:
    def __init__(self, end: Position) -> None:
        self.end = end  # of its initialiser
        self.ready_address: int | None = None  # from where the variable has its value; found on demand


class _Declarations(dict[tuple[int, int, str], _Declaration]):
    """By the address of the block, the line and the variable's name."""


class _Sources(dict[str, list[str]]):
    """The lines of each source file, by its path."""


def is_pending(program: Program, frame: lldb.SBFrame, block: lldb.SBBlock, variable: lldb.SBValue) -> bool:
    declaration, here = variable.GetDeclaration(), frame.GetLineEntry()
    line, current = declaration.GetLine(), here.GetLine()
    if not line or declaration.GetFileSpec().GetFilename() != here.GetFileSpec().GetFilename():
        return False
    if 0 < current < line:
        return True
    declarations, name = program.cache(_Declarations), variable.GetName() or ""
    key = (block.GetRangeStartAddress(0).GetLoadAddress(program.target), line, name)
    if key not in declarations:
        is_edited = edits.staleness(program, frame)
        declarations[key] = _Declaration((line, _END_OF_LINE) if is_edited else _end_of_declarator(program, here.GetFileSpec(), line, name))
    known = declarations[key]
    if current > known.end[0]:
        return False
    # Within the declaring lines only the address can tell, as in the three parts of a `for`.
    if known.ready_address is None:
        known.ready_address = _ready_address(program, block, here.GetFileSpec(), line, known.end)
    top = frame.GetThread().GetFrameAtIndex(0)
    is_caller = (frame.GetPC(), frame.GetSP()) != (top.GetPC(), top.GetSP())  # then its PC is past the call
    return frame.GetPC() - is_caller < known.ready_address


def is_in_scope(program: Program, frame: lldb.SBFrame, static: lldb.SBValue) -> bool:
    """Clang gives a static to its function, whichever block declares it. So the source's braces must tell."""
    declaration, here = static.GetDeclaration(), frame.GetLineEntry()
    line, current = declaration.GetLine(), here.GetLine()
    if not line or not current or declaration.GetFileSpec().GetFilename() != here.GetFileSpec().GetFilename():
        return True
    return _reaches(program, frame, line)


def is_static_elsewhere(program: Program, frame: lldb.SBFrame, name: str, line: int) -> bool:
    """Tell whether a variable with no location is another block's static. Only the source tells one from a local that is gone."""
    here = frame.GetLineEntry()
    text = "".join(source_lines(program, here.GetFileSpec())[line - 1:line])
    is_static = re.search(rf"{_STATIC_KEYWORD}[^;{{]*\b{re.escape(name)}\b", text) is not None
    return is_static and here.GetLine() > 0 and not _reaches(program, frame, line)


def _reaches(program: Program, frame: lldb.SBFrame, line: int) -> bool:
    """Tell whether the scope of the static that a line declares includes the frame's line."""
    here = frame.GetLineEntry()
    current = here.GetLine()
    if current <= line or edits.staleness(program, frame):
        return current >= line
    text = "\n".join(source_lines(program, here.GetFileSpec())[line - 1:current - 1])
    start, depth = re.search(_STATIC_KEYWORD, text.partition("\n")[0]), 0
    for token in _BRACE.finditer(text, start.start()) if start and "\n#" not in text else ():
        depth += (token[0] == "{") - (token[0] == "}")
        if depth < 0:
            return False
    return True


def source_lines(program: Program, file: lldb.SBFileSpec) -> list[str]:
    sources, path = program.cache(_Sources), file.fullpath or ""
    if path not in sources:
        try:
            with open(os_path(path), encoding="latin-1") as source:  # columns count bytes
                sources[path] = source.read().split("\n")
        except OSError:
            sources[path] = []
    return sources[path]


def _end_of_declarator(program: Program, file: lldb.SBFileSpec, line: int, name: str) -> Position:
    """Find where the variable's initialiser ends. Without the source, that is taken to be on its first line."""
    lines = source_lines(program, file)[line - 1:line - 1 + _LONGEST_DECLARATION]
    start = re.search(rf"(?<![\w.]){re.escape(name)}\b", lines[0]) if lines else None
    if start is None:
        return line, _END_OF_LINE
    # A Zig capture, or a structured binding, has no initialiser of its own.
    if _CONTROL_KEYWORD.search(lines[0], 0, start.start()) and re.match(r"[\w\s,*]*[|\]]", lines[0][start.end():]):
        return line, _END_OF_LINE
    depth = 0
    for index, text in enumerate(lines):
        for token in _TOKEN.finditer(text, 0 if index else start.end()):
            depth += (token[0] in "([{") - (token[0] in ")]}")
            if depth < 0 and token[0] == "]":
                return line, _END_OF_LINE
            if depth < 0 or (depth == 0 and token[0] in ",;"):
                return line + index, token.end()
    return line, _END_OF_LINE


def _ready_address(program: Program, block: lldb.SBBlock, file: lldb.SBFileSpec, line: int, end: Position) -> int:
    """Return the end of the first stretch of code that belongs to the declaration."""
    target, filename = program.target, file.GetFilename()
    stretch_end = first_after = 0
    for index in range(block.GetNumRanges()):
        address = block.GetRangeStartAddress(index).GetLoadAddress(target)
        limit = block.GetRangeEndAddress(index).GetLoadAddress(target)
        for _ in range(_MOST_ENTRIES):
            entry = target.ResolveLoadAddress(address).GetLineEntry()
            following = entry.GetEndAddress().GetLoadAddress(target)
            if address >= limit or not entry.IsValid() or following <= address:
                break
            position = (entry.GetLine(), entry.GetColumn())
            if position[0] and entry.GetFileSpec().GetFilename() == filename:
                if (line, 0) <= position <= end:
                    stretch_end = following
                elif stretch_end:
                    return stretch_end
                elif position > end:
                    first_after = first_after or address
            address = following
    return stretch_end or first_after  # a declaration without an initialiser has no code
