package harness

import (
	"context"
	"testing"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func closeAfter(t testing.TB, closer func() error) {
	t.Cleanup(func() {
		if err := closer(); err != nil {
			t.Error(err)
		}
	})
}

// MustWorkspace returns an empty folder that is the test's until it ends.
func MustWorkspace(t testing.TB) string {
	t.Helper()
	workspace, err := NewWorkspace()
	check(t, err)
	closeAfter(t, workspace.Close)
	return workspace.Dir
}

// MustCompile is [Compile] for a test.
func MustCompile(t testing.TB, dir, fixture string, flags ...string) *Program {
	t.Helper()
	program, err := Compile(dir, fixture, flags...)
	check(t, err)
	return program
}

// MustMark is [Program.Mark] for a test.
func (p *Program) MustMark(t testing.TB, name string) Location {
	t.Helper()
	at, err := p.Mark(name)
	check(t, err)
	return at
}

// MustAwait is [Await] for a test.
func MustAwait(t testing.TB, what string, condition func() error) {
	t.Helper()
	check(t, Await(t.Context(), what, condition))
}

// A TestAgent is an [Agent] that fails its test instead of returning errors.
type TestAgent struct {
	*Agent
	t testing.TB
	// emulator is nil unless its programs run under QEMU.
	emulator *Emulator
}

// MustStartAgent starts an agent that ends with the test. With no Home in the
// options it gets an empty one, where it finds no window.
func MustStartAgent(t testing.TB, options AgentOptions) *TestAgent {
	t.Helper()
	if options.Home == "" {
		options.Home = t.TempDir()
	}
	agent, err := StartAgent(t.Context(), options)
	check(t, err)
	t.Cleanup(func() {
		if err := agent.Close(); err != nil {
			t.Error(err)
		}
		if t.Failed() {
			t.Logf("the sidecar's log:\n%s", agent.Stderr())
		}
	})
	return &TestAgent{Agent: agent, t: t}
}

// Call calls a tool, which may answer with an error.
func (a *TestAgent) Call(tool string, args Args) Reply {
	a.t.Helper()
	if a.emulator != nil {
		tool, args = a.emulator.rewrite(tool, args)
	}
	reply, err := a.Agent.Call(context.Background(), tool, args)
	check(a.t, err)
	return reply
}

// OK calls a tool that must succeed, and returns its text.
func (a *TestAgent) OK(tool string, args Args) string {
	a.t.Helper()
	reply := a.Call(tool, args)
	if reply.IsError {
		a.t.Fatalf("%s(%v) failed: %s", tool, args, reply.Text)
	}
	return reply.Text
}

// Fails calls a tool that must answer with an error, and returns its text.
func (a *TestAgent) Fails(tool string, args Args) string {
	a.t.Helper()
	reply := a.Call(tool, args)
	if !reply.IsError {
		a.t.Fatalf("%s(%v) should have failed, but answered: %s", tool, args, reply.Text)
	}
	return reply.Text
}
