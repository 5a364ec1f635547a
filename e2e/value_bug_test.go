package e2e

import (
	"errors"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// breakFloats plants a bug in the script: showing any float raises a ZeroDivisionError.
const breakFloats = `script import sys; [setattr(module, "_float_text", lambda *_: 1 // 0) ` +
	`for name, module in sys.modules.items() if name.startswith("debugger_mcp_") and hasattr(module, "_float_text")]`

func TestABugInTheScriptSpoilsOneValueAndIsLogged(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.runTo("shapes.cpp", "stop")
		s.OK("debugger_executeLldbCommand", args{"command": breakFloats})

		const blame = "a bug in debugger-mcp, not in the expression or the program (ZeroDivisionError"
		mustSay(t, s.OK("get_variables_values", nil), "scale: int = 3", "result: double = <"+blame)
		mustSay(t, s.OK("evaluate_expression", args{"expressions": []string{"result", "scale + 1"}}), blame, "= 4")
		s.must(harness.Await(t.Context(), "the traceback in the log", func() error {
			if log := s.Stderr(); !strings.Contains(log, "Traceback (most recent call last)") || !strings.Contains(log, "in _scalar") {
				return errors.New("the log is: " + log)
			}
			return nil
		}))
	})
}
