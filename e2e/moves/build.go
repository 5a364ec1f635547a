package moves

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// A build is a compiled program, with what it does when it runs alone.
type build struct {
	*program
	seed     uint64
	dir      string
	paths    []path // by thread; main's is first
	output   string
	exitCode int
}

func (b *build) executable() string { return filepath.Join(b.dir, "program") }

func (b *build) sourcePath() string { return filepath.Join(b.dir, b.file()) }

func (b *build) String() string {
	compiler := "gcc"
	if b.isClang {
		compiler = "clang"
	}
	return fmt.Sprintf("seed %d: %s by %s, %d more threads, timer %d µs", b.seed, b.file(), compiler, b.workers, b.timer)
}

func runtimePath(name string) string { return harness.RepoPath("e2e", "moves", "runtime", name) }

func compile(ctx context.Context, compiler harness.Tool, arguments ...string) error {
	path, err := compiler.Path()
	if err != nil {
		return err
	}
	if output, err := exec.CommandContext(ctx, path, arguments...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %q: %w\n%.3000s", path, arguments, err, output)
	}
	return nil
}

// buildRuntime compiles what all programs share, and returns the object file.
func buildRuntime(ctx context.Context, dir string) (string, error) {
	object := filepath.Join(dir, "runtime.o")
	return object, compile(ctx, harness.GCC, "-c", runtimePath("runtime.c"), "-o", object)
}

// newBuild compiles a seed's program in dir, and runs it alone.
func newBuild(ctx context.Context, dir, runtime string, seed uint64, without []string, level string) (*build, error) {
	b := &build{program: generate(seed, without), seed: seed, dir: dir}
	if err := errors.Join(os.MkdirAll(dir, 0o750), os.WriteFile(b.sourcePath(), []byte(b.source()), 0o600)); err != nil {
		return nil, err
	}
	compiler := map[[2]bool]harness.Tool{
		{false, false}: harness.GCC, {true, false}: harness.GXX, {false, true}: harness.Clang, {true, true}: harness.ClangXX,
	}[[2]bool{b.isCpp, b.isClang}]
	// A stack protector would give a function's first line code that runs after the prologue.
	err := compile(ctx, compiler, "-g", level, "-w", "-pthread", "-fno-stack-protector", "-Wl,--as-needed",
		"-I", runtimePath(""), b.sourcePath(), runtime, "-o", b.executable())
	if err != nil {
		return nil, err
	}
	return b, b.runAlone(ctx)
}

func (b *build) runAlone(ctx context.Context) error {
	file := filepath.Join(b.dir, "alone.log")
	cmd := exec.CommandContext(ctx, b.executable(), file)
	output, err := cmd.Output()
	if cmd.ProcessState == nil || !cmd.ProcessState.Exited() {
		return fmt.Errorf("running %s alone: %w", b, err)
	}
	b.output, b.exitCode = string(output), cmd.ProcessState.ExitCode()
	log, err := readLog(file)
	if err != nil {
		return err
	}
	for thread := range b.workers + 1 {
		if log.next(thread) > maxPasses {
			return fmt.Errorf("the generator is at fault: %s overflows its log", b)
		}
		b.paths = append(b.paths, log.path(thread))
	}
	return nil
}
