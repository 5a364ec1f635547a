package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// A bench is what all rows of a run share.
type bench struct {
	options
	ctx       context.Context
	workspace *harness.Workspace
	// home has no window in it. Both sides use it for the whole run, so both find warm caches there.
	home   string
	basket *fixture
	warm   map[string]bool // by adapter
}

func newBench(ctx context.Context, o options) (b *bench, err error) {
	b = &bench{options: o, ctx: ctx, warm: map[string]bool{noAdapter: true}}
	if b.workspace, err = harness.NewWorkspace(); err != nil {
		return nil, err
	}
	if err := b.prepare(); err != nil {
		return nil, errors.Join(err, b.close())
	}
	return b, nil
}

func (b *bench) prepare() (err error) {
	if b.home, err = os.MkdirTemp("", "bench-"); err != nil {
		return err
	}
	if b.binary == "" {
		b.binary, err = b.build("./mcp-server/cmd/debugger-mcp")
	} else {
		b.binary, err = filepath.Abs(b.binary)
	}
	if err != nil {
		return err
	}
	b.basket, err = b.compile("bench.c", []string{"start", "loop", "pick", "add"})
	return err
}

func (b *bench) close() error { return errors.Join(os.RemoveAll(b.home), b.workspace.Close()) }

func (b *bench) build(pkg string) (string, error) {
	output := filepath.Join(b.workspace.Dir, "build", filepath.Base(pkg))
	cmd := exec.CommandContext(b.ctx, "go", slices.Concat([]string{"build", "-o", output}, b.buildFlags, []string{pkg})...)
	cmd.Dir = harness.RepoPath()
	if !slices.Contains(b.buildFlags, "-race") {
		cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0")
	}
	if text, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", pkg, err, text)
	}
	return output, nil
}

// sized applies -shrink.
func (b *bench) sized(count int) int { return max(count/b.shrink, 1) }

// A fixture is a compiled program, and the lines of its marks.
type fixture struct {
	*harness.Program
	lines map[string]int
}

func (b *bench) compile(name string, marks []string, flags ...string) (*fixture, error) {
	program, err := harness.Compile(b.workspace.Dir, name, flags...)
	if err != nil {
		return nil, err
	}
	f := &fixture{program, map[string]int{}}
	for _, mark := range marks {
		at, err := program.Mark(mark)
		if err != nil {
			return nil, err
		}
		f.lines[mark] = at.Line
	}
	return f, nil
}

// place is a line as the tools take it, and as replies show it.
func (f *fixture) place(line int) string { return fmt.Sprintf("%s:%d", filepath.Base(f.Source), line) }

// A lab runs one row on one adapter, and ends what the row has started.
type lab struct {
	*bench
	adapterPath string
	closers     []func() error
}

func (b *bench) measure(r row, adapter string) (lines []line, err error) {
	l := &lab{bench: b}
	defer func() {
		for _, closer := range slices.Backward(l.closers) {
			err = errors.Join(err, closer())
		}
	}()
	if adapter != noAdapter {
		if l.adapterPath, err = adapterTools[adapter].Path(); err != nil {
			return nil, err
		}
	}
	// An untimed launch on each side fills the page cache and writes Python's bytecode.
	if !b.warm[adapter] && !b.skipWarm {
		b.warm[adapter] = true
		if _, err := interleave(1, l.firstLaunch, l.coldLaunch); err != nil {
			return nil, err
		}
	}
	return r.measure(l)
}

func (l *lab) atEnd(closer func() error) { l.closers = append(l.closers, closer) }
