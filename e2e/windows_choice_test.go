package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

func TestTheSidecarPicksTheWindowByWorkspace(t *testing.T) {
	first := sharedEditor(t)
	stopInCart(t, first, "console")
	elsewhere := harness.AgentOptions{Home: first.Editor.Home, Dir: t.TempDir()}
	mustSay(t, harness.MustStartAgent(t, elsewhere).OK("debugger_listStackFrames", nil), "only VS Code window", first.Folder, "line_total")

	second := first.NewWindow()
	t.Run("failures name the cause and the next step", func(t *testing.T) { checkFailures(t, second.For(t)) })
	second.RemoveAllBreakpoints()
	program := harness.MustCompile(t, second.Folder, "spin.c")
	second.SetBreakpoint(program.MustMark(t, "start"))
	second.Debug(harness.LLDB(program.Path))

	byFlag, byVariable, byURL := elsewhere, elsewhere, elsewhere
	byFlag.Flags, byFlag.Env = []string{"--workspace", second.Folder}, []string{"CLAUDE_PROJECT_DIR=" + first.Folder}
	byVariable.Env = []string{"CLAUDE_PROJECT_DIR=" + filepath.Join(second.Folder, "build"), "DEBUGGERMCP_URL="}
	printed, err := runSidecar(t, harness.AgentOptions{Home: first.Editor.Home, Dir: second.Folder, Flags: []string{"url"}})
	if err != nil {
		t.Fatal(err, printed)
	}
	byURL.Env = []string{"DEBUGGERMCP_URL=" + strings.TrimSpace(printed)}
	for _, options := range []harness.AgentOptions{byFlag, byVariable, byURL} {
		mustSay(t, harness.MustStartAgent(t, options).OK("debugger_listStackFrames", nil), "spin.c")
	}
	mustSay(t, first.Agent().OK("debugger_listStackFrames", nil), "cart.c")
	mustSay(t, harness.MustStartAgent(t, elsewhere).Fails("debugger_listStackFrames", nil), first.Folder, second.Folder, "--workspace")
}

func TestTheSidecarSurvivesAReloadAndSkipsCrashedWindows(t *testing.T) {
	person := sharedEditor(t)
	program := stopInCart(t, person, "console")
	agent := person.Agent()
	before, old := stateOf(t, agent), refAfter(t, agent.OK("debugger_listStackFrames", nil), "^#0")

	// One file has a pid that cannot exist; the other a live pid and a port that the reload closes.
	for name, pid := range map[string]int{"dead.json": 1 << 30, "reused.json": os.Getpid()} {
		stale, _ := json.Marshal(protocol.WindowFile{URL: person.WindowFile().URL, PID: pid, Folders: []string{person.Folder}})
		path := filepath.Join(person.Editor.Home, ".debugger-mcp", "windows", name)
		if err := os.WriteFile(path, stale, 0o600); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = os.Remove(path) })
	}
	person.Reload()
	mustSay(t, agent.Fails("debugger_listStackFrames", nil), "reloaded")
	person.Debug(harness.LLDB(program.Path))
	if after := stateOf(t, agent); !after.IsStopped || after.Session == before.Session {
		t.Fatalf("after the reload: %+v", after)
	}
	mustSay(t, frameVariables(t, agent, 1), "total: int = 0")
	mustSay(t, agent.Fails("debugger_listVariables", old), "moved on")
}
