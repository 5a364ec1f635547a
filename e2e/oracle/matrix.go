package oracle

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// A toolchain is a compiler with a standard library.
type toolchain struct {
	name     string
	language *language
	compiler harness.Tool
	flags    []string
	// moreFlags are those that depend on where something is installed.
	moreFlags func() ([]string, error)
	// isARM64 is set if it builds for that processor, and its programs run under QEMU.
	isARM64 bool
}

type language struct {
	file             string
	generate         func(seed uint64) program
	hasArrows        bool
	flags            []string
	plain, optimised string
}

var (
	cLanguage    = &language{"main.c", generateC, true, []string{"-g", "-w", "-fwrapv", "-o", executable}, "-O0", "-O2"}
	cppLanguage  = &language{"main.cpp", generateCpp, true, []string{"-g", "-w", "-fwrapv", "-std=c++20", "-o", executable}, "-O0", "-O2"}
	rustLanguage = &language{"main.rs", generateRust, false, []string{"-g", "--edition=2021", "-o", executable}, "-Copt-level=0", "-O"}
	zigLanguage  = &language{"main.zig", generateZig, false, []string{"build-exe", "-fllvm", "-fno-strip", "-femit-bin=" + executable}, "-ODebug", "-OReleaseSafe"}
)

const executable = "program"

var toolchains = []toolchain{
	{name: "c-gcc", language: cLanguage, compiler: harness.GCC},
	{name: "c-clang14", language: cLanguage, compiler: harness.Clang},
	{name: "c-clang22", language: cLanguage, compiler: harness.NewClang},
	{name: "cpp-gcc", language: cppLanguage, compiler: harness.GXX},
	{name: "cpp-gcc-oldabi", language: cppLanguage, compiler: harness.GXX, flags: []string{"-D_GLIBCXX_USE_CXX11_ABI=0"}},
	{name: "cpp-gcc-debugmode", language: cppLanguage, compiler: harness.GXX, flags: []string{"-D_GLIBCXX_DEBUG"}},
	{name: "cpp-clang14", language: cppLanguage, compiler: harness.ClangXX},
	{name: "cpp-clang22", language: cppLanguage, compiler: harness.NewClangXX},
	{name: "cpp-libcxx14", language: cppLanguage, compiler: harness.ClangXX, flags: []string{"-stdlib=libc++"}},
	{name: "cpp-libcxx22", language: cppLanguage, compiler: harness.NewClangXX, moreFlags: harness.NewLibcxxFlags},
	{name: "rust", language: rustLanguage, compiler: harness.Rustc},
	{name: "zig", language: zigLanguage, compiler: harness.Zig},
	{name: "arm64-c-gcc", language: cLanguage, compiler: harness.GCC, isARM64: true},
	{name: "arm64-c-clang22", language: cLanguage, compiler: harness.NewClang, isARM64: true},
	{name: "arm64-cpp-gcc", language: cppLanguage, compiler: harness.GXX, isARM64: true},
	{name: "arm64-cpp-clang22", language: cppLanguage, compiler: harness.NewClangXX, isARM64: true},
	{name: "arm64-rust", language: rustLanguage, compiler: harness.Rustc, isARM64: true},
	{name: "arm64-zig", language: zigLanguage, compiler: harness.Zig, isARM64: true},
}

type adapter struct {
	name string
	tool harness.Tool
}

var adapters = []adapter{{"codelldb", harness.CodeLLDB}, {"lldb-dap", harness.LLDBDAP}}

// A configuration is one way to build a program.
type configuration struct {
	toolchain
	isOptimised bool
}

func configurations() []configuration {
	var all []configuration
	for _, t := range toolchains {
		all = append(all, configuration{t, false}, configuration{t, true})
	}
	return all
}

func (c configuration) String() string {
	if c.isOptimised {
		return c.name + "-O2"
	}
	return c.name + "-O0"
}

// A build is a program that is ready to debug.
type build struct {
	program
	configuration
	seed    uint64
	dir     string
	command []string
}

func (b *build) source() string { return filepath.Join(b.dir, b.language.file) }

func (b *build) executable() string { return filepath.Join(b.dir, executable) }

// location returns the file and line of a site.
func (b *build) location(site int) harness.Location {
	before, _, _ := strings.Cut(b.text, fmt.Sprintf("%s%d\n", siteMark, site))
	return harness.Location{File: b.source(), Line: strings.Count(before, "\n") + 1}
}

// build generates and compiles a program. Each configuration gets a different one from the same seed.
func (c configuration) build(ctx context.Context, seed uint64) (b *build, err error) {
	// Zig 0.15 crashes on a few programs, and then the next is tried.
	for attempt := range 3 {
		b, err = c.compile(ctx, seed, c.language.generate(seed<<32|uint64(crc32.ChecksumIEEE([]byte(c.String()))+uint32(attempt))))
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.Exited() {
			break
		}
	}
	return b, err
}

func (c configuration) compile(ctx context.Context, seed uint64, p program) (*build, error) {
	tool, target := c.compiler, []string(nil)
	if c.isARM64 {
		var err error
		if tool, target, err = harness.ForARM64(tool); err != nil {
			return nil, err
		}
	}
	compiler, err := tool.Path()
	if err != nil {
		return nil, err
	}
	level := c.language.plain
	if c.isOptimised {
		level = c.language.optimised
	}
	b := &build{configuration: c, seed: seed, program: p}
	b.command = slices.Concat([]string{compiler}, c.language.flags, []string{level, c.language.file}, c.flags, target)
	if c.moreFlags != nil {
		more, err := c.moreFlags()
		if err != nil {
			return nil, err
		}
		b.command = append(b.command, more...)
	}
	installed, err := os.Stat(compiler)
	if err != nil {
		return nil, err
	}
	// A second run compiles nothing, and two at once share a build.
	key := sha256.Sum256(fmt.Append(nil, b.text, b.command, installed.ModTime()))
	b.dir = harness.ToolsPath("oracle", fmt.Sprintf("%s-%d-%x", c, seed, key[:6]))
	held, err := lockFolder(b.dir)
	if err != nil {
		return nil, err
	}
	defer held.Close()
	stamp := filepath.Join(b.dir, "built")
	if _, err := os.Stat(stamp); err == nil {
		return b, nil
	}
	if err := os.WriteFile(b.source(), []byte(b.text), 0o600); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, compiler, b.command[1:]...)
	cmd.Dir, cmd.Env = b.dir, append(os.Environ(), "ZIG_GLOBAL_CACHE_DIR="+harness.ZigCache(), "ZIG_LOCAL_CACHE_DIR="+harness.ZigCache())
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("compiling %s: %w\n%.3000s", b.source(), err, output)
	}
	return b, os.WriteFile(stamp, nil, 0o600)
}

// lockFolder makes a folder, and waits until no other process holds it.
func lockFolder(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return folder, nil
}

// keep copies the program to the folder of failures, with the command that builds it.
func (b *build) keep() (string, error) {
	dir := harness.ToolsPath("failures", "oracle-"+filepath.Base(b.dir))
	return dir, errors.Join(os.RemoveAll(dir), os.CopyFS(dir, os.DirFS(b.dir)),
		os.WriteFile(filepath.Join(dir, "command"), []byte(strings.Join(b.command, " ")+"\n"), 0o600))
}
