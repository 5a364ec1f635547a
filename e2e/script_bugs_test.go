package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// breakScript makes one function of the LLDB script raise a TypeError.
func (s *script) breakScript(module, function string) {
	s.t.Helper()
	s.OK("debugger_executeLldbCommand", args{"command": fmt.Sprintf(
		`script import sys; [setattr(m, %q, None) for n, m in list(sys.modules.items()) if n.startswith("debugger_mcp_") and n.endswith(%q)]`,
		function, "."+module)})
}

// awaitTraceback waits for the sidecar to log a traceback that passes through a file.
func (s *script) awaitTraceback(file string) {
	s.t.Helper()
	harness.MustAwait(s.t, "a traceback through "+file, func() error {
		for line := range strings.Lines(s.Stderr()) {
			if strings.Contains(line, "Traceback") && strings.Contains(line, file) && strings.Contains(line, "TypeError") {
				return nil
			}
		}
		return errNotYet
	})
}

func TestABugInAnOperationIsNotTheAgentsMistake(t *testing.T) {
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.runTo("count.c", "body")
		mustNotSay(t, s.Fails("add_watchpoint", args{"expression": "a + b"}), "debugger-mcp")
		s.breakScript("machine.disassembly", "following")
		mustSay(t, s.Fails("disassemble", nil), "internal error in debugger-mcp", "TypeError")
		s.awaitTraceback("instructions.py")
		mustSay(t, s.OK("step_over", nil), "count.c")
	})
}

func TestABugInACallbackIsNotTheAgentsMistake(t *testing.T) {
	resume := func(s *script) string { return s.OK("continue_execution", nil) }
	cases := []struct {
		name, module, function, caller string
		provoke                        func(*script) string
	}{
		{"condition", "expressions.expressions", "evaluator_for", "expressions.py", func(s *script) string {
			s.OK("add_breakpoint", s.line("done", args{"condition": "a == 0"}))
			return resume(s)
		}},
		{"hit count", "control.rules", "_is_due", "rules.py", func(s *script) string {
			s.OK("add_breakpoint", s.line("done", args{"hitCondition": "2"}))
			return resume(s)
		}},
		{"logpoint", "control.logpoints", "fill_in", "rules.py", func(s *script) string {
			s.OK("add_logpoint", s.line("done", args{"logMessage": "a is {a}"}))
			return resume(s)
		}},
		{"trace", "control.descriptions", "locals_text", "traces.py", func(s *script) string {
			return s.OK("trace_execution", args{"locations": []string{s.at("done")}})
		}},
		{"watchpoint", "control.descriptions", "accessing_code", "value_watches.py", func(s *script) string {
			s.OK("add_watchpoint", args{"expression": "p->last"})
			return resume(s)
		}},
		{"stop hook", "control.stop_hook", "_should_stop", "stop_hook.py", resume},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
				s := r.begin(t)
				s.OK("start_debugging", args{"fileFullPath": s.build("count.c"), "args": []string{"3", "crash"}, "breakpoints": []string{s.at("body")}})
				s.OK("clear_all_breakpoints", nil)
				s.breakScript(c.module, c.function)
				mustSay(t, c.provoke(s), "a bug in debugger-mcp, not in the ", "TypeError")
				s.awaitTraceback(c.caller)
			})
		})
	}
}
