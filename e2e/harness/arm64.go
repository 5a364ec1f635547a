package harness

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"testing"
)

// The tools that build and run programs for arm64.
var (
	ARM64QEMU  = Tool{"qemu-aarch64", "ARM64_QEMU", "", runSetUp}
	ARM64GCC   = Tool{"aarch64-linux-gnu-gcc", "ARM64_GCC", "", runSetUp}
	ARM64GXX   = Tool{"aarch64-linux-gnu-g++", "ARM64_GXX", "", runSetUp}
	ARM64GDB   = Tool{"gdb-multiarch", "ARM64_GDB", "", runSetUp}
	ARM64Rustc = Tool{"rustc-arm64", "ARM64_RUSTC", "rust-arm64-*/bin/rustc", runSetUp}
)

// ARM64Sysroot is where Debian's cross compiler keeps its libraries.
const ARM64Sysroot = "/usr/aarch64-linux-gnu"

// ForARM64 returns the compiler that stands in for one of this machine's, and the flags that it needs.
func ForARM64(compiler Tool) (Tool, []string, error) {
	switch compiler {
	case GCC:
		return ARM64GCC, nil, nil
	case GXX:
		return ARM64GXX, nil, nil
	case Clang, ClangXX, NewClang, NewClangXX:
		return compiler, []string{"--target=aarch64-linux-gnu"}, nil
	case Zig:
		return Zig, []string{"-target", "aarch64-linux"}, nil
	case Rustc:
		linker, err := ARM64GCC.Path()
		return ARM64Rustc, []string{"--target=aarch64-unknown-linux-gnu", "-Clinker=" + linker}, err
	default:
		return compiler, nil, fmt.Errorf("%s cannot build for arm64", compiler.name)
	}
}

// MustCompileForARM64 is [MustCompile] with a cross compiler.
func MustCompileForARM64(t testing.TB, dir, fixture string, flags ...string) *Program {
	t.Helper()
	compiler, target, err := ForARM64(compilers[filepath.Ext(fixture)].tool)
	check(t, err)
	program, err := CompileWith(compiler, dir, fixture, slices.Concat(target, flags)...)
	check(t, err)
	return program
}

// MustStartARM64 runs a program under QEMU in a folder, held for a debugger. The command may begin with options of QEMU's.
func MustStartARM64(t testing.TB, dir string, command ...string) *Stub {
	t.Helper()
	return mustStartQEMUIn(t, dir, ARM64QEMU, append([]string{"-L", ARM64Sysroot}, command...)...)
}

// An Emulator turns an agent's launches into what a user of QEMU does: start the program there, and pass remote.
type Emulator struct {
	// Stub is the last one started.
	Stub *Stub

	t    testing.TB
	dir  string
	last Args
}

// UseQEMU makes every later start and restart an emulated one, in a folder.
func (a *TestAgent) UseQEMU(dir string) *Emulator {
	a.emulator = &Emulator{t: a.t, dir: dir}
	return a.emulator
}

// rewrite starts a stub if the call needs one, and returns the call to make.
func (e *Emulator) rewrite(tool string, args Args) (string, Args) {
	e.t.Helper()
	switch {
	case tool == "restart_debugging":
	case tool == "start_debugging" && args["remote"] == nil:
		e.last = args
	default:
		return tool, args
	}
	command := []string{fmt.Sprint(e.last["fileFullPath"])}
	if !filepath.IsAbs(command[0]) { // a launch gives the whole path as argv[0]
		command[0] = filepath.Join(e.dir, command[0])
	}
	switch words := e.last["args"].(type) {
	case []string:
		command = append(command, words...)
	case []any:
		for _, word := range words {
			command = append(command, fmt.Sprint(word))
		}
	}
	e.Stub = MustStartARM64(e.t, e.dir, command...)
	args = maps.Clone(e.last)
	delete(args, "args")
	args["remote"] = e.Stub.Address
	return "start_debugging", args
}
