package harness

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The tools that build and emulate programs for macOS.
var (
	MachOLinker = Tool{"ld64.lld-22", "MACHO_LINKER", "", runSetUp}
	Dsymutil    = Tool{"dsymutil-22", "DSYMUTIL", "", runSetUp}
	// UnicornPython is the one that Debian's packages are for.
	UnicornPython = Tool{"/usr/bin/python3", "UNICORN_PYTHON", "", runSetUp}
)

// systemLibraries gives the path on macOS of each stand-in in macos/system.c, by its macro.
var systemLibraries = map[string]string{
	"KERNEL": "system/libsystem_kernel.dylib", "PTHREAD": "system/libsystem_pthread.dylib", "C": "system/libsystem_c.dylib",
	"MALLOC": "system/libsystem_malloc.dylib", "CXXABI": "libc++abi.dylib", "DYLD": "dyld",
}

// A Mac builds real Mach-O programs, and runs them in an emulator that answers LLDB as debugserver does.
// Its system libraries and its kernel are stand-ins, written from Apple's source.
type Mac struct {
	processor, libraries string
}

// MustSetUpMac takes arm64 or x86_64.
func MustSetUpMac(t testing.TB, processor string) *Mac {
	t.Helper()
	m := &Mac{processor, t.TempDir()}
	for macro, path := range systemLibraries {
		m.MustClang(t, m.libraries, "-O1", "-fno-optimize-sibling-calls", "-fno-builtin", "-D"+macro, "-dynamiclib",
			"-install_name", "/usr/lib/"+path, "-o", macro+".dylib", RepoPath("e2e", "harness", "macos", "system.c"))
	}
	return m
}

// MustClang compiles or links, with Apple's headers as Zig ships them.
func (m *Mac) MustClang(t testing.TB, dir string, arguments ...string) {
	t.Helper()
	zig, linker := mustFind(t, Zig), mustFind(t, MachOLinker)
	zig, err := filepath.EvalSymlinks(zig)
	check(t, err)
	const headers = "libc/include/any-macos-any" // conda-forge and Zig's own archive have them in different places
	mustRun(t, dir, NewClang, append([]string{
		"-target", m.processor + "-apple-macos15", "-isysroot", m.libraries, "-w", "-fno-stack-protector",
		"-isystem", filepath.Join(filepath.Dir(zig), "../lib/zig", headers), "-isystem", filepath.Join(filepath.Dir(zig), "lib", headers),
		"-fuse-ld=lld", "--ld-path=" + linker, "-nostdlib", "-Wl,-fixup_chains,-undefined,dynamic_lookup",
	}, arguments...)...)
}

// MustCompile is like Compile. It leaves the debug information in an object file beside the program, as Make and Cargo do.
func (m *Mac) MustCompile(t testing.TB, dir, fixture string, flags ...string) *Program {
	t.Helper()
	text, err := os.ReadFile(RepoPath("e2e", "testdata", "programs", fixture))
	check(t, err)
	p := &Program{Source: filepath.Join(dir, fixture), Path: filepath.Join(dir, "build", strings.ReplaceAll(fixture, ".", "-"))}
	check(t, writeFile(p.Source, text, 0o600))
	check(t, os.MkdirAll(filepath.Dir(p.Path), 0o750))
	m.MustClang(t, dir, append([]string{"-g", "-c", "-o", p.Path + ".o", p.Source}, flags...)...)
	m.MustClang(t, dir, "-o", p.Path, p.Path+".o")
	return p
}

// MustBundle moves a program's debug information from its object file to a dSYM bundle.
func MustBundle(t testing.TB, p *Program) {
	t.Helper()
	mustRun(t, filepath.Dir(p.Path), Dsymutil, p.Path)
	check(t, os.Remove(p.Path+".o"))
}

// MustStart takes a program and its arguments. It listens on a port of the loopback interface.
func (m *Mac) MustStart(t testing.TB, arguments ...string) *Stub {
	t.Helper()
	stub := mustStartStub(t, UnicornPython, append([]string{"-B", RepoPath("e2e", "harness", "macos", "debugserver.py"), m.libraries}, arguments...)...)
	stub.Address = "127.0.0.1:" + stub.MustSee(t, `Listening on port (\d+)\n`)[1]
	return stub
}

func mustFind(t testing.TB, tool Tool) string {
	t.Helper()
	path, err := tool.Path()
	check(t, err)
	return path
}

func mustRun(t testing.TB, dir string, tool Tool, arguments ...string) {
	t.Helper()
	_, err := run(dir, nil, mustFind(t, tool), arguments...)
	check(t, err)
}
