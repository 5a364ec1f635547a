"""Finds copies of the shared libraries of a stub's program, and tells of those that are absent or another build."""
from __future__ import annotations

import contextlib
import glob
import os
import posixpath

import lldb

from .. import commands, sources, state
from ..errors import Unreadable
from ..machine import link_map
from ..paths import os_path
from ..values.memory import Program, program_of

# Where QEMU looks unless it is told, then where Debian's, Arch's and Fedora's cross compilers keep their libraries.
_SYSROOTS = ("/etc/qemu-binfmt/*", "/usr/gnemul/qemu-*", "/usr/*-linux-*", "/usr/*-linux*/sys-root", "/usr/*-linux*/sys-root/*")
_COMPARED_BYTES = 256
_MOST_NAMED = 4


def use_sysroot(target: lldb.SBTarget) -> None:
    """A stub does not say where QEMU's -L leads. So take the first likely folder that has the program's loader."""
    loader, platform = link_map.loader_of(_executable(target)), target.GetPlatform()
    if not loader or "Sysroot:" in commands.run(target.GetDebugger(), "platform status"):
        return
    roots = [os.environ.get("QEMU_LD_PREFIX", "")]
    if not os.path.isfile(os_path(loader)):
        roots += [root for pattern in _SYSROOTS for root in sorted(glob.glob(pattern))]
    if root := next((root for root in roots if root and os.path.isfile(os_path(root + loader))), ""):
        platform.SetSDKRoot(root)


def use_source_map(target: lldb.SBTarget) -> None:
    """Its folders serve for libraries too. Call it before connecting, as LLDB then drops the modules that it has."""
    for theirs, ours in sources.source_map(target):
        target.AppendImageSearchPath(theirs, ours, lldb.SBError())


def check(thread: lldb.SBThread) -> None:
    """At a stop, before its stack is read: look at the libraries that have loaded since the last."""
    process = thread.GetProcess()
    run, target = state.of_process(process), process.GetTarget()
    if not run.target.is_remote or (run.checked_modules == target.GetNumModules() and thread.GetFrameAtIndex(0).GetModule().IsValid()):
        return
    program, listed = program_of(process), list[link_map.Library]()
    with contextlib.suppress(Unreadable), program.unchanging():
        listed += link_map.libraries(program, _executable(target))
    run.lacking_libraries += [each.path for each in listed if each not in run.checked_libraries and not _keep_if_same(program, each)]
    run.checked_libraries.update(listed)
    run.checked_modules = target.GetNumModules() if listed or not link_map.loader_of(_executable(target)) else 0


def note(thread: lldb.SBThread) -> str:
    """Return what the agent must know of them. It is told once."""
    check(thread)
    run = state.of_process(thread.GetProcess())
    lacking, run.lacking_libraries = run.lacking_libraries, []
    if not lacking:
        return ""
    names = ", ".join(map(posixpath.basename, lacking[:_MOST_NAMED])) + (", …" if len(lacking) > _MOST_NAMED else "")
    entries = ", ".join(f'"{folder}=FOLDER"' for folder in list(dict.fromkeys(map(posixpath.dirname, lacking)))[:_MOST_NAMED])
    return (f"No file here is the program's {names}. Code there has no names or breakpoints, so stacks, calls and the cause of an abort "
            f"may be lost. To give copies, as in QEMU's -L folder, start with sourceMap=[{entries}].")


def _executable(target: lldb.SBTarget) -> lldb.SBModule:
    return target.FindModule(target.GetExecutable())


def _keep_if_same(program: Program, library: link_map.Library) -> bool:
    """LLDB takes any file of that name, and would show its functions in place of the true ones."""
    target = program.target
    for module in target.modules:
        if module.GetFileSpec().GetFilename() == posixpath.basename(library.path) and differs(program.process, module):
            target.ClearModuleLoadAddress(module)  # which also drops the frames that were found by it
            target.RemoveModule(module)
            return False
    return target.ResolveLoadAddress(library.dynamic_section).GetModule().IsValid()


def differs(process: lldb.SBProcess, module: lldb.SBModule) -> bool:
    """The build id covers every byte. Without one, a sample of the code must do."""
    for section in map(module.FindSection, (".note.gnu.build-id", ".text")):
        if section.IsValid():
            size, error = min(section.GetByteSize(), _COMPARED_BYTES), lldb.SBError()
            address = section.GetLoadAddress(process.GetTarget())
            in_file = section.GetSectionData(0, size).ReadRawData(error, 0, size)
            return address == lldb.LLDB_INVALID_ADDRESS or process.ReadMemory(address, size, error) != in_file
    return False
