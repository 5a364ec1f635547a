package realprograms

import (
	"maps"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func TestProbesEverywhereChangeNothing(t *testing.T) {
	commands := map[string]func(*testing.T) []string{}
	for _, each := range programs {
		if each.name == "duktape" || (*long && each.name == "crates") { // the others count as libraries
			commands[each.name] = each.command
		}
	}
	optimised := func(compiler harness.Tool, level string) func(*testing.T) []string {
		return func(t *testing.T) []string {
			return build(t, "duktape_driver.c", "program", compiler, "-g", level, "-march=native", "-I"+duktape, "duktape_driver.c", duktape+"/duktape.c", "-lm", "-o", "program")
		}
	}
	if *long {
		maps.Copy(commands, map[string]func(*testing.T) []string{"duktape-gcc-O3": optimised(harness.GCC, "-O3"), "duktape-clang-O2": optimised(harness.Clang, "-O2")})
	}
	for name, command := range commands {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			agent := harness.MustStartAgent(t, harness.AgentOptions{Dir: t.TempDir(), Env: []string{"DEBUGGERMCP_ADAPTER=" + must(harness.LLDBDAP.Path())(t)}})
			start := harness.Args{"fileFullPath": command(t)[0]}
			outputAfter := func(tool string) (reply, output string) {
				agent.OK("start_debugging", start)
				for reply = agent.OK(tool, nil); !strings.Contains(reply, "Exited with code 0"); reply = agent.OK(tool, nil) {
					t.Log(reply) // a panic that is caught
				}
				return reply, timeTaken.ReplaceAllString(agent.OK("get_output", nil), "")
			}
			_, alone := outputAfter("continue_execution")
			tree, traced := outputAfter("trace_calls")
			if t.Log(tree[:min(len(tree), 200)]); traced != alone || !strings.Contains(tree, "Most called") {
				t.Errorf("alone it prints:\n%s\nand with its calls traced:\n%s\n%s", alone, traced, tree)
			}
			// Each run has a probe on every line, and its output is checked against the session's and the other's.
			lines := agent.OK("compare_runs", harness.Args{"env": []string{"UNUSED=1"}})
			if t.Log(lines); strings.Contains(lines, "of the program's output") || strings.Contains(lines, "failed in") || strings.Contains(lines, "run again, it") {
				t.Error(lines)
			}
		})
	}
}
