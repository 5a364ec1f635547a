package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// The faults_ files inject a fault, and check that the call in flight says
// what happened, that nothing is left, and that the next start works.

// ownTemporary gives a sidecar a temporary folder, and returns the check that it has left nothing there.
func ownTemporary(t *testing.T) (option func(*harness.AgentOptions), awaitEmpty func()) {
	dir := t.TempDir()
	return func(o *harness.AgentOptions) { o.Env = append(o.Env, "TMPDIR="+dir) }, func() {
		t.Helper()
		harness.MustAwait(t, "our files to go", func() error {
			if left, _ := filepath.Glob(filepath.Join(dir, "debugger-mcp*")); len(left) > 0 {
				return fmt.Errorf("%v is left", left)
			}
			return nil
		})
	}
}

// unruly starts unruly.c with these acts, to stop at a marker.
func (s *script) unruly(mark string, acts ...string) string {
	s.t.Helper()
	return s.OK("start_debugging", args{"fileFullPath": s.build("unruly.c"), "args": acts, "breakpoints": []string{s.at(mark)}})
}

// family returns the session's adapter and then all that is below it, on any route.
func (s *script) family() []process {
	s.t.Helper()
	if s.person == nil {
		return s.started()
	}
	for _, p := range descendants(s.person.WindowFile().PID) {
		if below := descendants(p.pid); p.name == "codelldb" && len(below) > 1 {
			return slices.Insert(below, 0, p)
		}
	}
	s.t.Fatal("the window debugs nothing")
	return nil
}

// inFlight resumes the program, and leaves the call waiting.
func (s *script) inFlight(arguments args) <-chan harness.Reply {
	s.t.Helper()
	waited := s.inBackground("continue_execution", arguments)
	awaitState(s.t, s.TestAgent, "running")
	return waited
}

// asleep leaves a call waiting for a program that sleeps, as does a child of it.
func (s *script) asleep() (waited <-chan harness.Reply, family []process) {
	s.t.Helper()
	s.unruly("sleep", "orphan", "work", "sleep")
	s.OK("clear_all_breakpoints", nil)
	waited, family = s.inFlight(nil), s.family()
	harness.MustAwait(s.t, "the program to sleep", func() error {
		if now, _ := readProcess(named(s.t, family, "unruly").pid); now.state != "S" {
			return fmt.Errorf("it is %+v", now)
		}
		return nil
	})
	return waited, family
}

func (s *script) signal(p process, signal syscall.Signal) {
	s.t.Helper()
	s.must(harness.Kill(p.pid, signal))
}

func mustFail(t testing.TB, reply harness.Reply, wants ...string) {
	t.Helper()
	if !reply.IsError {
		t.Fatalf("the call should have failed: %s", reply.Text)
	}
	mustSay(t, reply.Text, wants...)
}
