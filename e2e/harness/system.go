package harness

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"
)

const (
	// waitLimit is generous because only a failure ever reaches it.
	waitLimit    = 2 * time.Minute
	buildLimit   = 10 * time.Minute
	pollInterval = 40 * time.Millisecond
)

// Await polls check until it returns nil. After waitLimit it gives up with
// check's last error, which should say what was seen instead.
func Await(ctx context.Context, what string, check func() error) error {
	ctx, cancel := context.WithTimeout(ctx, waitLimit)
	defer cancel()
	tick := time.NewTicker(pollInterval)
	defer tick.Stop()
	for {
		err := check()
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w: %w", what, context.Cause(ctx), err)
		case <-tick.C:
		}
	}
}

// run runs a command to its end. A nil env means this process's environment.
func run(dir string, env []string, name string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), buildLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, env, time.Second
	output, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("`%s %s` in %s: %w\n%s", name, strings.Join(args, " "), dir, err, output)
	}
	return string(output), nil
}

// lock takes a lock that other processes respect, until the file is closed.
// Unless it is to wait, it fails with errLocked if another has it.
func lock(name string, wait bool) (*os.File, error) {
	if err := os.MkdirAll(toolsPath("locks"), 0o750); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(toolsPath("locks", name), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := LockFile(file, wait); err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("locking %s: %w", file.Name(), err)
	}
	return file, nil
}

// writeFile replaces a file in one step, so that no reader sees half of it and
// a running executable is left alone.
func writeFile(path string, data []byte, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	partial := path + "." + rand.Text()
	if err := os.WriteFile(partial, data, mode); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

// executable adds to a program's name what this system needs to run it.
func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

func copyExecutable(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeFile(to, data, 0o700)
}

func alive(pid int) bool { return Kill(pid, 0) == nil }

// logBuffer collects a child's output while others read it.
type logBuffer struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.String()
}
