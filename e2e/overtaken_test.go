package e2e

import "testing"

func TestAStartFollowsTheRestartThatOvertakesIt(t *testing.T) {
	t.Parallel()
	s := onLLDBDAP.begin(t)
	waited := s.inBackground("start_debugging", args{"fileFullPath": s.build("spin.c"), "stopOnEntry": false})
	awaitState(t, s.TestAgent, "running")
	s.OK("restart_debugging", args{"timeoutSeconds": 0})
	s.OK("pause", args{"timeoutSeconds": 45})
	mustSay(t, (<-waited).Text, "Session s1", "Stopped: paused")
}
