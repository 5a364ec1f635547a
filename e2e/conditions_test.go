package e2e

import (
	"fmt"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// A condition is in the language of the program, and reaches each adapter in a form that it understands.

// stopsInPass expects a report of the compare fixtures' marked function, in that pass.
func (s *script) stopsInPass(n int, tool string, arguments args) {
	s.t.Helper()
	reply := s.OK(tool, arguments)
	mustNotSay(s.t, reply, "could not be evaluated")
	capture(s.t, reply, fmt.Sprintf(`^Locals: .*\b(n) = %d\b`, n))
}

func TestConditionsThatAreNotC(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		route
		fixture, function, condition string
	}{
		{route{"debugpy", &harness.Debugpy}, "compare.py", "compare", "math.isclose(a, b, abs_tol=1e-9)"},
		{route{"delve", &harness.Delve}, "compare.go", "main.compare", "a == `say \"hi (`"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := c.begin(t, withGoCache(t))
			program := s.build(c.fixture)
			byLine := func(condition string) args { return s.line("compare", args{"condition": condition}) }
			byFunction := func(condition string) args { return args{"function": c.function, "condition": condition} }
			location := s.at("compare") + " if "

			for _, place := range []func(string) args{byLine, byFunction} {
				mustSay(t, s.Fails("add_breakpoint", place("x = 1")), "= assigns")
				s.OK("add_breakpoint", place(c.condition))
				s.stopsInPass(3, "start_debugging", args{"fileFullPath": program})
				s.OK("clear_all_breakpoints", nil)

				mustSay(t, s.Fails("add_breakpoint", place("x = 1")), "= assigns")
				s.OK("add_breakpoint", place(c.condition))
				s.stopsInPass(13, "continue_execution", nil)
				s.OK("clear_all_breakpoints", nil)
				s.OK("stop_debugging", nil)
			}

			mustSay(t, s.Fails("start_debugging", args{"fileFullPath": program, "breakpoints": []string{location + "x = 1"}}), "= assigns")
			s.stopsInPass(3, "start_debugging", args{"fileFullPath": program, "breakpoints": []string{location + c.condition}})
			s.OK("clear_all_breakpoints", nil)
			mustSay(t, s.Fails("continue_execution", args{"until": location + "x = 1"}), "= assigns")
			s.stopsInPass(13, "continue_execution", args{"until": location + c.condition})
		})
	}
}

func TestConditionsInThePersonsJavaScriptSession(t *testing.T) {
	s := inEditor.begin(t)
	s.build("compare.js")
	s.OK("add_breakpoint", s.line("compare", args{"condition": "a === b"}))
	s.person.Debug(harness.Node(s.program.Path))
	s.stopsInPass(3, "wait_for_stop", nil)

	mustSay(t, s.Fails("add_breakpoint", s.line("compare", args{"condition": "x = 1"})), "= assigns")
	s.OK("add_breakpoint", s.line("compare", args{"condition": "a === b && n !== 13"}))
	s.stopsInPass(23, "continue_execution", nil)
}
