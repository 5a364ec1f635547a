package e2e

import (
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func TestThePersonsStepsAfterAFailedPauseAreSteps(t *testing.T) {
	s := inEditor.begin(t)
	s.build("tally.c")
	loop := s.program.MustMark(t, "wait")
	s.person.Start(harness.LLDB(s.program.Path).With("args", []string{"wait"}))
	awaitState(t, s.TestAgent, "running")
	s.person.SetSettings(harness.Settings{"mcpDebugger.access": "inspect"})
	mustSay(t, s.Fails("pause", args{"timeoutSeconds": 1}), "mcpDebugger.access")
	s.person.SetSettings(nil)

	s.person.SetBreakpoint(loop)
	s.person.AwaitStop()
	s.person.RemoveAllBreakpoints()
	for range 2 {
		s.person.StepOver()
		mustNotSay(t, s.hears("The person"), "paused")
		if state := stateOf(t, s.TestAgent); state.StopReason != "step" {
			t.Fatalf("the person's step is reported as %+v", state)
		}
	}
}
