package e2e

import (
	"regexp"
	"strconv"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

var (
	passShown = regexp.MustCompile(`(?m)(?:^|, )i = (\d+)`)
	gaveWay   = regexp.MustCompile(`only waited|did not move it`)
	sumShown  = regexp.MustCompile(`\bsum = (\d+)`)
)

// mustBeOneStop checks a reply about count.c's loop, in which the sum follows from the pass.
func mustBeOneStop(t *testing.T, reply harness.Reply) {
	t.Helper()
	if reply.IsError {
		capture(t, reply.Text, `(moved on|is running)`)
		return
	}
	pass, sum := passShown.FindStringSubmatch(reply.Text), sumShown.FindStringSubmatch(reply.Text)
	if pass == nil || sum == nil {
		mustSay(t, reply.Text, "Still running") // someone else has moved it on
	} else if i, _ := strconv.Atoi(pass[1]); sum[1] != strconv.Itoa(i*(i-1)/2) {
		t.Errorf("the reply mixes two stops:\n%s", reply.Text)
	}
}

func TestFaultsOfOverlappingCalls(t *testing.T) {
	onRoutes(t, allRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.OK("start_debugging", args{"fileFullPath": s.build("count.c"), "args": []string{"1000"}, "breakpoints": []string{s.at("body")}})
		agents := []*script{s, s}
		if s.person != nil {
			other := &script{TestAgent: s.person.Agent(), t: t}
			other.OK("wait_for_stop", nil)
			agents = append(agents, other)
		}
		read := args{"expressions": []string{"i", "p->sum"}}
		moves := 0
		for range 5 {
			var moved, reads []<-chan harness.Reply
			for _, agent := range agents {
				moved, reads = append(moved, agent.inBackground("continue_execution", nil)), append(reads, agent.inBackground("evaluate_expression", read))
			}
			for i := range agents {
				mustBeOneStop(t, <-reads[i])
				reply := <-moved[i]
				if mustBeOneStop(t, reply); !reply.IsError && !gaveWay.MatchString(reply.Text) {
					moves++
				}
			}
			awaitState(t, s.TestAgent, "stopped")
		}
		if s.person != nil {
			s.person.AwaitStop()
			pressed := make(chan error, 1)
			go func() { _, err := s.person.Window.Continue(); pressed <- err }()
			for len(pressed) == 0 {
				mustBeOneStop(t, s.Call("evaluate_expression", read))
			}
			s.must(<-pressed)
			moves++
		}
		if pass := capture(t, s.OK("evaluate_expression", read), passShown.String()); pass != strconv.Itoa(moves) || moves < 5 {
			t.Errorf("%d calls say that they moved the program, and it is in pass %s", moves, pass)
		}
	})
}
