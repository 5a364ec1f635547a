package e2e

import (
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// VS Code gives a breakpoint to a session of any type, and only CodeLLDB understands the form that calls our script.
func TestAConditionFollowsTheSessionsDebugType(t *testing.T) {
	onlyInLongMode(t)
	// CodeLLDB's own evaluator rejects ->, so neither form of this condition works in the other's session.
	const condition, atPass = "p->sum == 21", "i = 7\n"
	adapter, err := harness.LLDBDAP.Path()
	noError(t, err)

	for _, when := range []string{"during the session", "before the session"} {
		t.Run("added "+when, func(t *testing.T) {
			s := inEditor.begin(t)
			s.build("count.c")
			add := func() { s.OK("add_breakpoint", s.line("body", args{"condition": condition})) }
			stopsAtThePass := func() {
				t.Helper()
				s.OK("wait_for_stop", nil)
				mustSay(t, s.OK("continue_execution", nil), s.at("body"), atPass)
				mustSay(t, s.OK("list_breakpoints", nil), s.at("body")+" if "+condition+": bound, 1 hit (yours)")
				s.person.Stop()
			}
			s.person.SetBreakpoint(harness.Location{File: s.program.Source, Line: s.program.MustMark(t, "body").Line - 2})

			if when == "before the session" {
				add()
			}
			s.person.Debug(harness.CppDbg(adapter, s.program.Path))
			if when == "during the session" {
				add()
			}
			stopsAtThePass()

			s.person.Debug(harness.LLDB(s.program.Path))
			stopsAtThePass()
		})
	}
}
