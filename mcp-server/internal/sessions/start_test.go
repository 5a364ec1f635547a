package sessions

import (
	"path/filepath"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/launch"
)

func TestARestartDoesNotInheritTheStopAtATest(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	m := NewManager(Config{Workspace: dir})
	defer m.Close()
	s := &start{job: &launch.Job{}, plan: adapter.Launch{Program: filepath.Join(dir, "tests"), Dir: dir, Main: "tests::adds"}}
	s.request.Stdin = new("")
	// The breakpoints are chosen before the adapter is found to be missing.
	ready := prepared{installed: adapter.Installed{Profile: adapter.GDB, Path: filepath.Join(dir, "gdb")}}
	if _, err := m.launch(t.Context(), s, nil, ready, "s1"); err == nil {
		t.Fatal("it started with no adapter")
	}
	if first := m.Engine.Breakpoints.Visible(breakpoints.Scope{Session: "s1", Process: 1}); len(first) != 1 || first[0].Function != s.plan.Main {
		t.Errorf("the first process has %v", first)
	}
	if next := m.Engine.Breakpoints.Visible(breakpoints.Scope{Session: "s1", Process: 2}); len(next) > 0 {
		t.Errorf("the next would have %v", next)
	}
}
