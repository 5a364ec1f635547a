package harness

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
)

// A Stub is a gdb stub that serves one program to one debugger.
type Stub struct {
	// Address is what start_debugging takes as remote.
	Address string
	Process *os.Process
	// Ended is closed once it has exited.
	Ended chan struct{}

	mu     sync.Mutex
	output bytes.Buffer
}

// Write takes what the stub and its program print.
func (s *Stub) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.output.Write(data)
}

// MustSee waits until the stub or its program has printed a match, and returns its groups.
func (s *Stub) MustSee(t testing.TB, pattern string) (groups []string) {
	t.Helper()
	MustAwait(t, "the stub to print "+pattern, func() error {
		s.mu.Lock()
		defer s.mu.Unlock()
		if groups = regexp.MustCompile(pattern).FindStringSubmatch(s.output.String()); groups == nil {
			return fmt.Errorf("it has printed %q", s.output.String())
		}
		return nil
	})
	return groups
}

func mustStartStub(t testing.TB, tool Tool, arguments ...string) *Stub {
	t.Helper()
	return mustStartStubIn(t, "", tool, arguments...)
}

func mustStartStubIn(t testing.TB, dir string, tool Tool, arguments ...string) *Stub {
	t.Helper()
	path, err := tool.Path()
	check(t, err)
	life, end := context.WithCancel(context.Background())
	stub, cmd := &Stub{Ended: make(chan struct{})}, exec.CommandContext(life, path, arguments...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, stub, stub, 1
	check(t, cmd.Start())
	stub.Process = cmd.Process
	go func() {
		_ = cmd.Wait() // most are killed
		close(stub.Ended)
	}()
	t.Cleanup(func() {
		end()
		<-stub.Ended
	})
	return stub
}

// MustStartGDBServer takes a program and its arguments, or --attach and a pid. It listens on a port of the loopback interface.
func MustStartGDBServer(t testing.TB, arguments ...string) *Stub {
	t.Helper()
	stub := mustStartStub(t, GDBServer, append([]string{"--once", "--no-startup-with-shell", "127.0.0.1:0"}, arguments...)...)
	stub.Address = "127.0.0.1:" + stub.MustSee(t, `Listening on port (\d+)\n`)[1]
	return stub
}

// MustStartQEMU takes its options, a program and that program's arguments. It listens on a Unix socket.
func MustStartQEMU(t testing.TB, qemu Tool, arguments ...string) *Stub {
	t.Helper()
	return mustStartQEMUIn(t, "", qemu, arguments...)
}

func mustStartQEMUIn(t testing.TB, dir string, qemu Tool, arguments ...string) *Stub {
	t.Helper()
	folder, err := os.MkdirTemp("", "stub") //nolint:usetesting // the test's own folder is too long for a socket
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	socket := filepath.Join(folder, "gdb stub é`1`")
	stub := mustStartStubIn(t, dir, qemu, append([]string{"-g", socket}, arguments...)...)
	stub.Address = socket
	MustAwait(t, "the stub's socket", func() error {
		_, err := os.Stat(socket)
		return err
	})
	return stub
}
