package moves

import (
	"errors"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// Each sabotage makes the real debugger do a little more or less than the game asked for.
func TestAWrongMoveIsCaught(t *testing.T) {
	runtime, folder := mustBuildRuntime(t), t.TempDir()
	p := newPool(t, "codelldb", harness.CodeLLDB, folder, "")
	for _, sabotage := range []struct {
		fault, tool, argument string
		value                 any
		seed                  uint64
	}{
		{"step ran away", "step_into", "count", 5, 1},
		{"step ended short", "step_into", "count", 1, 1},
		{"missed hit", "add_breakpoint", "condition", "me->n < 0", 3},
		{"wrong logpoint", "add_logpoint", "logMessage", "@0 0 0", 1},
		{"wrong trace", "trace_execution", "expressions", []string{"me->id", "me->n + 1"}, 2},
	} {
		t.Run(sabotage.fault, func(t *testing.T) {
			g := newGame(t, mustBuild(t, folder, runtime, sabotage.seed, "threads,timers,escapes", "-O0"), p.lend(t))
			g.tamper = func(tool string, args harness.Args) {
				if tool == sabotage.tool {
					args[sabotage.argument] = sabotage.value
				}
			}
			err := g.play()
			if found, _ := errors.AsType[fault](err); found.kind != sabotage.fault {
				t.Errorf("the game found %v\n%s", err, g.account(*callsShown))
			}
		})
	}
}
