package e2e

import (
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// Through a stub there is no /proc to say which signals the program handles.
func TestHandledSignalsPassThroughAStub(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		program := s.build("faults.c")
		stub := harness.MustStartGDBServer(t, s.program.Path, "survive")
		// Two handled signals and an ignored one come first. That the fault has a handler is not known.
		reply := s.OK("start_debugging", args{"fileFullPath": program, "remote": stub.Address, "stopOnEntry": false})
		mustSay(t, reply, "Stopped: SIGSEGV")
		mustNotSay(t, reply, "handled")
		mustSay(t, s.OK("evaluate_expression", args{"expression": "signals_seen"}), "2")
		mustSay(t, s.OK("continue_execution", nil), "Killed by SIGPIPE", "passed with no stop")
	})
}
