package e2e

import (
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// VS Code's Restart starts a new process in the same LLDB target.
func TestThePersonsRestartStopsAtMainAndCountsHitsAgain(t *testing.T) {
	s := inEditor.begin(t)
	s.OK("start_debugging", args{"fileFullPath": s.build("count.c")})
	s.OK("add_breakpoint", s.line("body", args{"hitCondition": "3"}))
	mustSay(t, s.OK("continue_execution", nil), s.at("body"), "i = 2")

	s.person.RunCommand("Debug: Restart")
	harness.MustAwait(t, "the stop at main", func() error {
		if !strings.Contains(s.OK("wait_for_stop", nil), "#0 main") {
			return errNotYet
		}
		return nil
	})
	mustSay(t, s.OK("continue_execution", nil), s.at("body"), "i = 2")
	s.OK("clear_all_breakpoints", nil)
}
