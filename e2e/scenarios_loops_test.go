package e2e

import (
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// Where a pause finds a program is chance, so these keep nothing in their transcripts.
func init() {
	addScenarios(map[string]func(*script){"hang-busy": busyLoops, "hang-busy-languages": busyLanguages})
}

// pauseWhenLooping runs a program, with no stop, until it says that it is in its loop, and returns the report of the pause.
func (s *script) pauseWhenLooping(program, act string, breakpoints ...string) string {
	s.t.Helper()
	s.OK("start_debugging", args{"fileFullPath": program, "args": []string{act}, "stopOnEntry": false, "timeoutSeconds": 0, "breakpoints": append([]string{}, breakpoints...)})
	harness.MustAwait(s.t, "the loop", func() error {
		if !strings.Contains(s.Call("get_output", args{"start": 0}).Text, "looping") {
			return errNotYet
		}
		return nil
	})
	s.awaitBusy()
	return s.OK("pause", nil)
}

// mustNameLoop wants the function run as the loop, as the shown frame, and as the frame of later calls.
func (s *script) mustNameLoop(reply, wanted string) {
	s.t.Helper()
	frame := capture(s.t, reply, `^Busy: (#\d+ \S*run) has not returned in 0.3 s\.`)
	mustSay(s.t, reply, "Stopped: paused", "\n"+frame+" at ", "wanted = "+wanted)
	mustSay(s.t, s.OK("evaluate_expression", args{"expression": "wanted"}), "wanted = "+wanted)
}

func busyLoops(s *script) {
	program := s.build("loops.c", "-pthread")
	reply := s.pauseWhenLooping(program, "")
	s.mustNameLoop(reply, "7")
	mustNotSay(s.t, reply, "could not be followed")
	mustSay(s.t, s.OK("step_over", nil), " in run: ")

	reply = s.pauseWhenLooping(program, "thread")
	s.mustNameLoop(reply, "8")
	mustSay(s.t, reply, "worker at ", " to end:")

	// What stops the program while it runs on is reported in the pause's place.
	reply = s.pauseWhenLooping(program, "ends", s.at("ended"))
	mustSay(s.t, reply, "Stopped: breakpoint", s.at("ended"))
	mustNotSay(s.t, reply, "Busy")
	mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 5")
}

func busyLanguages(s *script) {
	program := s.build("loops.c", "-pthread")
	s.mustNameLoop(s.pauseWhenLooping(program, "recurse"), "7")
	s.mustNameLoop(s.pauseWhenLooping(program, "jump"), "7")
	mustSay(s.t, s.pauseWhenLooping(program, "ends"), "Exited with code 5")
	for _, fixture := range []string{"loops.cpp", "loops.rs", "loops.zig"} {
		reply := s.pauseWhenLooping(s.build(fixture), "")
		s.mustNameLoop(reply, "7")
		mustNotSay(s.t, reply, "iter = ")
	}
}

func TestAPauseFollowsAStartWhoseWaitRanOut(t *testing.T) {
	t.Parallel()
	s := onLLDBDAP.begin(t)
	s.build("spin.c")
	reply := s.OK("start_debugging", args{"fileFullPath": "spin.c", "stopOnEntry": false, "timeoutSeconds": 0})
	mustSay(t, reply, "Still starting.", "pause")
	mustSay(t, s.OK("pause", nil), "Stopped: paused")
}
