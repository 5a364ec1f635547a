package e2e

import (
	"errors"
	"strings"
	"syscall"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// sidecarDeaths take the function that has the client vanish.
var sidecarDeaths = map[string]func(s *script, vanish func()){
	"vanish":  func(_ *script, vanish func()) { vanish() },
	"SIGTERM": func(s *script, _ func()) { s.must(s.Process.Signal(syscall.SIGTERM)) },
	"SIGKILL": func(s *script, _ func()) { s.must(s.Process.Kill()) },
}

// beginWithDoomed returns an agent, and a way to start others like it that need not exit cleanly.
func (r route) beginWithDoomed(t *testing.T, customize func(*harness.AgentOptions)) (*script, func() (*script, func())) {
	var options harness.AgentOptions
	s := r.begin(t, customize, func(o *harness.AgentOptions) { options = *o })
	return s, func() (*script, func()) {
		agent, vanish := harness.MustStartDoomedAgent(t, options)
		return &script{TestAgent: agent, t: t, route: r, folder: s.folder, person: s.person, program: s.program}, vanish
	}
}

func TestFaultsOfAHeadlessSidecar(t *testing.T) {
	t.Parallel()
	for name, die := range sidecarDeaths {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
				temporary, awaitEmpty := ownTemporary(t)
				next, doomed := r.beginWithDoomed(t, temporary)
				s, vanish := doomed()
				service := s.startService()
				s.OK("start_debugging", args{"pid": service.pid, "breakpoints": []string{s.at("serve")}, "stopOnEntry": true})
				s.OK("add_watchpoint", args{"expression": "served"})
				s.OK("continue_execution", args{"timeoutSeconds": 0})
				waited, family := s.asleep()
				if name == "SIGKILL" {
					s.signal(family[0], harness.SIGSTOP) // so that it cannot clean up by itself
				}

				sidecar, _ := readProcess(s.Process.Pid)
				all := append(allBelow(sidecar.pid), sidecar)
				die(s, vanish)
				mustFail(t, <-waited) // it would succeed if it sat out its wait
				awaitGone(t, append(all, family...))
				awaitEmpty()
				service.mustRunUntraced(1)
				mustSay(t, next.OK("start_debugging", args{"pid": service.pid}), "attached")
			})
		})
	}
}

func TestFaultsOfASidecarSpareThePersonsSession(t *testing.T) {
	temporary, awaitEmpty := ownTemporary(t)
	next, doomed := inEditor.beginWithDoomed(t, temporary)
	next.build("spin.c")
	next.person.SetBreakpoint(next.program.MustMark(t, "call"))
	next.person.Debug(harness.LLDB(next.program.Path))
	for _, die := range sidecarDeaths {
		s, vanish := doomed()
		s.OK("add_watchpoint", args{"expression": "keep_going"})
		waited := s.inFlight(args{"until": s.at("end")})
		sidecar, _ := readProcess(s.Process.Pid)
		die(s, vanish)
		mustFail(t, <-waited) // it would succeed if it sat out its wait
		awaitGone(t, []process{sidecar})
		mustSay(t, next.OK("pause", nil), "paused")
		harness.MustAwait(t, "its watchpoint to go", func() error {
			if listed := next.OK("debugger_executeLldbCommand", args{"command": "watchpoint list"}); !strings.Contains(listed, "No watchpoints") {
				return errors.New(listed)
			}
			return nil
		})
	}
	awaitEmpty()
	next.OK("evaluate_expression", args{"expression": "keep_going = 0"})
	next.person.AwaitStop()
	next.person.StepOver()
	mustSay(t, next.OK("continue_execution", nil), "The person stepped over", "Exited with code 0") // past every until
}
