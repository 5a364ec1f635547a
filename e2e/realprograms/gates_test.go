package realprograms

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

const leastGated = 0.85

var gatedPrograms = map[string]func(*testing.T) []string{
	"duktape":    programs[0].command,
	"googletest": func(t *testing.T) []string { return append(programs[1].command(t), "--gtest_print_time=0") },
	"regex-syntax": func(t *testing.T) []string {
		crate := must(filepath.Glob(crates + "/regex-syntax-*"))(t)[0]
		return append(build(t, "none", "tests", harness.Rustc, "--test", "-g", "--edition=2018", "--cap-lints=allow", crate+"/src/lib.rs", "-o", "tests"),
			"--test-threads=1", "ast::")
	},
}

var timeTaken = regexp.MustCompile(`finished in \S+`)

func TestAGateOnEveryLineChangesNothing(t *testing.T) {
	if !*long {
		t.Skip("each line stops the program once, so it runs only with -long")
	}
	for name, command := range gatedPrograms {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			words, dir := command(t), t.TempDir()
			alone := must(exec.CommandContext(t.Context(), words[0], words[1:]...).Output())(t)
			// Its output goes to a file, as on a terminal it has colours.
			entry := fmt.Sprintf(`{"configurations": [{"name": "it", "type": "cppdbg", "request": "launch", "program": %q, "stopAtEntry": true, "args": ["%s"]}]}`,
				words[0], strings.Join(append(words[1:], ">", filepath.Join(dir, "out")), `", "`))
			check(t, os.Mkdir(filepath.Join(dir, ".vscode"), 0o750))
			check(t, os.WriteFile(filepath.Join(dir, ".vscode", "launch.json"), []byte(entry), 0o600))
			agent := harness.MustStartAgent(t, harness.AgentOptions{Dir: dir, Env: []string{"DEBUGGERMCP_ADAPTER=" + must(harness.LLDBDAP.Path())(t), "DEBUGGERMCP_GATES=always"}})
			script := func(function string) string {
				return agent.OK("debugger_executeLldbCommand", harness.Args{"command": fmt.Sprintf(`script import runpy; runpy.run_path(%q)[%q]()`, testdata("every_line.py"), function)})
			}
			agent.OK("start_debugging", harness.Args{"configurationName": "it"})
			t.Log(script("begin"))
			reply := agent.OK("continue_execution", harness.Args{"until": "exit", "timeoutSeconds": 45})
			for strings.Contains(reply, "Still running") {
				reply = agent.OK("wait_for_stop", harness.Args{"timeoutSeconds": 45})
			}
			if !strings.Contains(reply, "reached the until location") {
				t.Fatal(reply)
			}
			var gated, ran float64
			counted := script("count")
			if _, err := fmt.Sscanf(counted, "%f of %f", &gated, &ran); err != nil || gated < leastGated*ran {
				t.Errorf("want %v of the lines, but: %s", leastGated, counted)
			}
			t.Logf("%.1f%%: %s", 100*gated/ran, counted)
			if reply := agent.OK("continue_execution", nil); !strings.Contains(reply, "Exited with code 0") {
				t.Error(reply)
			}
			if with := must(os.ReadFile(filepath.Join(dir, "out")))(t); len(alone) == 0 || timeTaken.ReplaceAllString(string(with), "") != timeTaken.ReplaceAllString(string(alone), "") {
				t.Errorf("alone it prints:\n%s\nand with gates:\n%s", alone, with)
			}
		})
	}
}
