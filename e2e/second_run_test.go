package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func init() { addScenarios(map[string]func(*script){"second-runs": secondRuns}) }

const wentDifferently = "The second run went differently"

// startAct runs one act of twice.c as its first run.
func (s *script) startAct(act string) {
	s.t.Helper()
	_ = os.Remove(filepath.Join(s.folder, "seen")) // it may not be there yet
	program, _ := filepath.Rel(s.folder, s.program.Path)
	s.OK("start_debugging", args{"fileFullPath": program, "args": []string{act}, "workingDirectory": s.folder, "breakpoints": []string{s.at("stopped")}})
}

// secondRunOf checks how the reply begins, and that only a run which is the same is told as history.
func (s *script) secondRunOf(arguments args, beginning string, parts ...string) string {
	s.t.Helper()
	reply := s.OK("find_writes", arguments)
	if !strings.HasPrefix(reply, beginning) {
		s.t.Errorf("the reply does not begin with %q:\n%s", beginning, reply)
	}
	mustSay(s.t, reply, parts...)
	if strings.Contains(beginning, " = ") {
		mustNotSay(s.t, reply, "differ")
	} else {
		mustNotSay(s.t, reply, " by cached", "Last write", "0 writes", ", after ")
	}
	return reply
}

func secondRuns(s *script) {
	state := args{"expression": "state"}
	s.build("twice.c", "-pthread", "-w")
	s.startAct("output")
	reply := s.secondRunOf(state, wentDifferently, "Line 2", "this run: fresh <masked", "second run: cached <masked")
	mustSay(s.t, s.OK("debugger_listVariables", refAfter(s.t, reply, "may not have made")), "by cached")

	// A logpoint's line falls within one of the program's.
	s.say("add_logpoint", s.line("logged", args{"logMessage": "state is {state}"}))
	s.startAct("repeats")
	s.OK("send_input", args{"text": "xxxx\n"})
	for range 2 {
		s.OK("continue_execution", args{"until": s.at("tick")})
	}
	if s.person == nil { // in the editor the two come by different ways, in either order
		mustSay(s.t, s.OK("get_output", nil), "tick state is 0")
	}
	s.secondRunOf(state, "state = 1, after 3 writes", "same output and variables")
	s.OK("evaluate_expression", args{"expression": "state = 5"})
	s.secondRunOf(state, wentDifferently, "state is 5 in this run, 1 in the second", "An expression assigned")
}

func TestASecondRunOfThePersonsSessionInATerminal(t *testing.T) {
	s := inEditor.begin(t)
	s.build("twice.c", "-pthread", "-w")
	s.person.SetBreakpoint(s.program.MustMark(t, "stopped"))
	s.person.Debug(harness.LLDB(s.program.Path).With("terminal", "integrated").With("args", []string{"buffered"}))
	s.secondRunOf(args{"expression": "state"}, "state = 1, after 1 write", "maybe by another path", "could not be replayed")
}

func TestSecondRuns(t *testing.T) {
	const once = "state = 1, after 1 write"
	for _, act := range []struct {
		name, beginning string
		says            []string
		isSlow          bool
		play            func(*script)
	}{
		{name: "shorter", beginning: wentDifferently, says: []string{"this run: building", "second run has no such line"}},
		{name: "longer", beginning: wentDifferently, says: []string{"this run has no such line", "second run: found it"}},
		{name: "global", beginning: wentDifferently, says: []string{"table[70] is "}},
		{name: "heap", beginning: wentDifferently, says: []string{"config->password in heap is <masked, length 5> in this run, <masked, length 6>"}},
		{name: "late", beginning: wentDifferently, says: []string{"chance in late is "}},
		{name: "seeded", play: func(s *script) {
			const alike = wentDifferently + ", but only in what looks like a seed, a time or a process id: context->key, owner->key. What follows is that run's"
			mustSay(s.t, s.OK("find_writes", args{"expression": "state"}), alike, "1. 1 by seeded")
			s.secondRunOf(args{"expression": "context->key", "frame": 1}, wentDifferently+", so it cannot tell")
			mustSay(s.t, s.OK("go_back", args{"write": "state"}), alike, "Old: 0, new: 1, written by seeded", "Stopped: in the past")
		}},
		{name: "callers", beginning: wentDifferently, says: []string{"other callers: callers at twice.c:"}},
		{name: "never", beginning: wentDifferently, says: []string{"exited with code 3 without reaching this stop"}},
		{name: "server", beginning: "The second run may have gone differently", says: []string{"table[0] is "}, isSlow: true},
		{name: "leftovers", beginning: once, says: []string{"Not compared: what seems uninitialised in ", "numbers"}},
		{name: "freed", beginning: once},
		{name: "flood", beginning: once, says: []string{"Not compared: the "}, isSlow: true},
		{name: "threads", beginning: "state = 2, after 2 writes", says: []string{"Several threads wrote"}},
		{name: "moved", beginning: once, play: func(s *script) {
			s.secondRunOf(args{"expression": "node->value", "frame": 1}, "The second run reached this stop with node->value at another address")
		}},
		{name: "buffered", beginning: once, play: func(s *script) {
			s.secondRunOf(args{"expression": "state"}, once)
			s.OK("evaluate_expression", args{"expression": "fflush(0)"})
			mustSay(s.t, s.OK("get_output", nil), "no newline yet")
		}},
		{name: "cursor", beginning: "state = 1, after 5 writes", play: func(s *script) {
			s.OK("continue_execution", args{"until": s.at("item") + " if item == items + 2"})
		}},
		{name: "silent", beginning: "state = 1, after 5 writes", play: func(s *script) {
			s.OK("add_breakpoint", s.line("silent", args{"hitCondition": "3"}))
			s.OK("continue_execution", nil)
		}},
		{name: "waits", beginning: once, isSlow: true, play: func(s *script) {
			s.OK("continue_execution", args{"timeoutSeconds": 0})
			harness.MustAwait(s.t, "the program to wait", func() error {
				if !strings.Contains(s.OK("get_output", nil), "waiting") {
					return errNotYet
				}
				return nil
			})
			s.OK("pause", nil)
		}},
		{name: "slow", isSlow: true, play: func(s *script) {
			s.secondRunOf(args{"expression": "state", "timeoutSeconds": 10}, "Unfinished", "own 1 write")
		}},
	} {
		routes := []route{onCodeLLDB}
		if *long {
			routes = allRoutes
		} else if act.isSlow {
			continue
		}
		t.Run(act.name, func(t *testing.T) {
			onRoutes(t, routes, func(t *testing.T, r route) {
				s := r.begin(t)
				s.build("twice.c", "-pthread", "-w")
				s.startAct(act.name)
				if act.play != nil {
					act.play(s)
				}
				if act.beginning != "" {
					s.secondRunOf(args{"expression": "state"}, act.beginning, act.says...)
				}
			})
		})
	}
}
