package e2e

import (
	"fmt"
	"testing"
)

// LLDB leaves a reason on every thread that met a breakpoint, whatever its rule said, and adapters name any of them.

// crewAt stops crew.c's main thread at a marker, and returns how reports name that thread.
func (s *script) crewAt(mark string) (mainThread string) {
	s.t.Helper()
	s.runTo("crew.c", mark)
	s.OK("clear_all_breakpoints", nil)
	return fmt.Sprintf("(thread %d)", stateOf(s.t, s.TestAgent).CurrentThreadID)
}

// stepsTo expects the brief report, which only a step that stayed in its function and thread gets.
func (s *script) stepsTo(mark string, arguments args) {
	s.t.Helper()
	reply := s.OK("step_over", arguments)
	mustSay(s.t, reply, s.at(mark)+" in main: ")
	mustNotSay(s.t, reply, "Stopped:")
}

func TestAStopNamesTheThreadThatCausedIt(t *testing.T) {
	onRoutes(t, allRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		mainThread := s.crewAt("third")
		s.OK("add_breakpoint", s.line("tick", args{"condition": "n < 0"}))
		s.OK("add_breakpoint", s.line("audit", nil))
		for round := 1; round <= 10; round++ {
			reply := s.OK("continue_execution", nil)
			mustSay(t, reply, mainThread, "#0 audit at "+s.at("audit"), fmt.Sprintf("round = %d\n", round))
		}
		s.OK("clear_all_breakpoints", nil)
	})
}

func TestStepsAmongOtherThreads(t *testing.T) {
	onRoutes(t, allRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.crewAt("first")
		// The other threads run through the function that the second step passes over.
		for range 5 {
			for _, mark := range []string{"second", "third"} {
				s.stepsTo(mark, nil)
			}
			s.stepsTo("first", args{"count": 2})
		}
	})
}

func TestAStepOntoARuleThatDoesNotStop(t *testing.T) {
	onRoutes(t, allRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.crewAt("first")
		s.OK("add_logpoint", s.line("second", args{"logMessage": "second {round}"}))
		s.OK("add_breakpoint", s.line("third", args{"condition": "round == 3"}))
		s.stepsTo("second", nil)
		s.stepsTo("first", args{"count": 3})
		mustSay(t, s.OK("continue_execution", nil), "Stopped: breakpoint", s.at("third"), "round = 3")
		s.OK("clear_all_breakpoints", nil)
	})
}

// LLDB keeps a step that a breakpoint cut short, and stops at its end in some later move.
func TestAStepCutShortEndsNoLaterMove(t *testing.T) {
	onRoutes(t, allRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.crewAt("first")
		s.OK("add_breakpoint", s.line("audit", args{"condition": "round % 3 == 0"}))
		s.OK("add_logpoint", s.line("second", args{"logMessage": "second {round}"}))
		mustSay(t, s.OK("step_over", nil), "Stopped: breakpoint", s.at("audit"), "round = 0\n")
		mustSay(t, s.OK("continue_execution", nil), "Stopped: breakpoint", s.at("audit"), "round = 3")
		s.OK("clear_all_breakpoints", nil)
	})
}

// Another thread's hit can leave a thread on that very instruction.
func TestAStepIntoFromACallThroughAPointer(t *testing.T) {
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.runTo("pointer_call.c", "call")
		call := capture(t, s.OK("disassemble", nil), `(0x[0-9a-f]+) +callq \*`)
		s.OK("debugger_executeLldbCommand", args{"command": "breakpoint set --one-shot true --address " + call})
		s.OK("continue_execution", nil)
		mustSay(t, s.OK("step_into", nil), s.at("inside"), "n = 3")
	})
}

func TestALogpointAddedToARunningProgramDoesNotStopIt(t *testing.T) {
	onRoutes(t, allRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.crewAt("first")
		for range 3 {
			mustSay(t, s.OK("continue_execution", args{"timeoutSeconds": 0.05}), "Still running")
			s.OK("add_logpoint", s.line("audit", args{"logMessage": "audit {round}"}))
			mustSay(t, s.OK("wait_for_stop", args{"timeoutSeconds": 0.05}), "Still running")
			mustSay(t, s.OK("pause", nil), "Stopped: paused")
			s.OK("clear_all_breakpoints", nil)
		}
	})
}
