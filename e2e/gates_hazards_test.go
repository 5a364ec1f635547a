package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

const endless = 1 << 50

func (s *script) startHazard(how string, count int) {
	s.t.Helper()
	s.OK("start_debugging", args{"fileFullPath": s.program.Path, "args": []string{how, fmt.Sprint(count)}})
}

func sumBelow(n int) int { return n * (n - 1) / 2 }

var hazards = map[string]func(*script){
	"threads-count-exactly": func(s *script) {
		s.startHazard("threads timer", 2_000_000)
		s.OK("add_breakpoint", s.line("visit", args{"hitCondition": ">=7999999"}))
		s.OK("add_logpoint", s.line("end", args{"logMessage": "done"}))
		for range 2 {
			mustSay(s.t, s.OK("continue_execution", nil), "Stopped: breakpoint")
		}
		mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 0", fmt.Sprint("sum ", 4*sumBelow(2_000_000)))
	},
	// Each stop finds other threads in the gate, and some of them with a hit that stops.
	"threads-stop-at-each-hit": func(s *script) {
		s.startHazard("threads", 600_000)
		s.OK("add_breakpoint", s.line("visit", args{"condition": "n % 100000 == 99999"}))
		seen := map[string]bool{}
		for range 4 * 6 {
			stop := s.OK("continue_execution", nil)
			seen[capture(s.t, stop, `(worker = \d, n = \d*99999)\b`)] = true
			s.mustShowOwnCode()
		}
		if mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 0"); len(seen) != 4*6 {
			s.t.Errorf("the stops were %v", seen)
		}
	},
	"rows-outlast-full-buffers-and-a-crash": func(s *script) {
		s.startHazard("threads timer crash", 24_000)
		mustSay(s.t, s.traceVisits(), "96000 hits", "SIGSEGV", s.at("crash"))
	},
	"rows-outlast-an-exit": func(s *script) {
		s.startHazard("", 70_000)
		mustSay(s.t, s.traceVisits(), "70000 hits", "70000 | 69999", "Exited with code 0")
	},
	"rows-outlast-a-kill": func(s *script) {
		s.startHazard("kill", 70_000)
		mustSay(s.t, s.traceVisits(), "70000 hits", "70000 | 69999", "SIGKILL")
	},
	"fork": func(s *script) {
		s.startHazard("fork", 40_000)
		trace := args{"locations": []string{s.at("visit")}, "expressions": []string{"worker"}, "condition": "node->key == 7"}
		mustSay(s.t, s.OK("trace_execution", trace), "80000 hits", "child 42", "Exited with code 0")
	},
	"a-read-that-faults": func(s *script) {
		s.startHazard("wild", 100_000)
		s.OK("add_breakpoint", s.line("visit", args{"condition": "node->key == 8"}))
		stop := s.OK("continue_execution", nil)
		mustSay(s.t, stop, "Stopped: breakpoint", "n = -1", "cannot read memory at 0x123456780000")
		mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 0", fmt.Sprint("sum ", sumBelow(100_000)-3))
	},
	"a-crash-after-a-read-that-faults": func(s *script) {
		s.startHazard("wild crash", 100_000)
		s.OK("add_logpoint", s.line("visit", args{"logMessage": "{node->key}", "condition": "n < 0"}))
		mustSay(s.t, s.OK("continue_execution", nil), "SIGSEGV", s.at("crash"), "<cannot read memory at 0x123456780000>")
		mustSay(s.t, s.OK("continue_execution", nil), "Killed by SIGSEGV")
	},
	"exceptions-pass-a-moved-call": func(s *script) {
		s.startHazard("throw", 100_000)
		s.OK("add_breakpoint", s.line("call", args{"condition": "sink < 0"}))
		mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 0", fmt.Sprint("sum ", 100*sumBelow(1000)+99*1000))
	},
	"a-jump-into-the-jump": func(s *script) {
		s.startHazard("midway", 3020)
		trace := args{"locations": []string{s.at("midway")}, "expressions": []string{"n"}}
		mustSay(s.t, s.OK("trace_execution", trace), "3019 hits", "Exited with code 0", fmt.Sprint("sum ", sumBelow(3020)))
	},
	"a-breakpoint-just-after-the-first-gate": func(s *script) {
		s.startHazard("close", 2000)
		s.OK("add_breakpoint", s.line("leader", args{"condition": "n < 0"}))
		s.OK("add_breakpoint", s.line("follower", args{"condition": "n == 1000"}))
		mustSay(s.t, s.OK("continue_execution", nil), "Stopped: breakpoint", "n = 1000")
	},
	// Most ticks interrupt the gate.
	"a-stop-in-a-handler": func(s *script) {
		s.startHazard("timer", endless)
		s.OK("add_breakpoint", s.line("visit", args{"condition": "node->key * 1.5 + n / 3 % 7 < 0"}))
		s.OK("add_breakpoint", s.line("tick", args{"hitCondition": "%200"}))
		for range 5 {
			mustSay(s.t, s.OK("continue_execution", nil), "on_tick")
			mustSay(s.t, s.OK("debugger_listStackFrames", nil), "work at")
			s.mustShowOwnCode()
		}
	},
	"a-pause": func(s *script) {
		s.startHazard("threads", endless)
		s.OK("continue_execution", args{"until": s.at("visit")})
		code := s.OK("disassemble", nil)
		s.OK("add_breakpoint", s.line("visit", args{"condition": "node->key * 1.5 + n / 3 % 7 < 0"}))
		for range 3 {
			s.OK("continue_execution", args{"timeoutSeconds": 0.3})
			mustSay(s.t, s.OK("pause", nil), "Stopped: paused")
			s.mustShowOwnCode()
		}
		s.OK("clear_all_breakpoints", nil)
		s.OK("continue_execution", args{"until": s.at("visit")})
		if now := s.OK("disassemble", nil); now != code {
			s.t.Errorf("the code was\n%s\nand is\n%s", code, now)
		}
	},
	"a-watchpoint-in-the-moved-code": func(s *script) {
		s.startHazard("midway", 2000)
		s.OK("add_watchpoint", args{"expression": "ticks"})
		s.OK("add_breakpoint", s.line("midway", args{"hitCondition": "1999"}))
		mustSay(s.t, s.OK("continue_execution", nil), "n = 1998")
	},
	"lldb-deletes-every-breakpoint": func(s *script) {
		s.startHazard("", 100_000)
		mustSay(s.t, s.OK("continue_execution", args{"until": s.at("visit") + " if n == 500"}), "n = 500")
		s.OK("debugger_executeLldbCommand", args{"command": "breakpoint delete --force"})
		mustSay(s.t, s.OK("continue_execution", args{"until": s.at("visit") + " if n == 90000"}), "n = 90000")
	},
	"execs-leave-no-threads-of-ours": func(s *script) {
		s.startHazard("exec", 3000)
		s.OK("add_breakpoint", s.line("visit", args{"condition": "n == 999", "hitCondition": "3"}))
		mustSay(s.t, s.OK("continue_execution", nil), "Stopped: breakpoint", "n = 999")
		harness.MustAwait(s.t, "one run's two threads", func() error {
			const count = `script import threading; print("watching:", sum("_repeat" in repr(each._target) for each in threading.enumerate() if hasattr(each, "_target")))`
			if reply := s.OK("debugger_executeLldbCommand", args{"command": count}); !strings.Contains(reply, "watching: 2") {
				return fmt.Errorf("the reply is %q", reply)
			}
			return nil
		})
	},
	"a-step-over-a-hot-call": func(s *script) {
		s.startHazard("", 5_000_000)
		s.OK("continue_execution", args{"until": s.at("visit")})
		s.OK("add_breakpoint", s.line("visit", args{"condition": "n < 0"}))
		s.OK("step_out", nil)
		mustSay(s.t, s.OK("step_out", nil), "main")
		mustSay(s.t, s.OK("evaluate_expression", args{"expression": "sum"}), fmt.Sprint(sumBelow(5_000_000)))
	},
}

func (s *script) traceVisits() string {
	s.t.Helper()
	return s.OK("trace_execution", args{"locations": []string{s.at("visit")}, "expressions": []string{"n"}})
}

var strayFrame = regexp.MustCompile(`(?m)^.*frame #\d+: 0x[0-9a-f]+\s*$`)

// mustShowOwnCode fails if any frame of any thread is outside the program's files.
func (s *script) mustShowOwnCode() {
	s.t.Helper()
	if stacks := s.OK("debugger_executeLldbCommand", args{"command": "thread backtrace all --count 4"}); strayFrame.MatchString(stacks) || !strings.Contains(stacks, "frame #1") {
		s.t.Errorf("a stack is not the program's:\n%s", stacks)
	}
}

func TestHazardsOfGates(t *testing.T) {
	t.Parallel()
	playHazards(t, hazards)
}

func playHazards(t *testing.T, table map[string]func(*script)) {
	for name, play := range table {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			levels, routes := []string{"-O0"}, headlessRoutes[len(name)%2:][:1]
			if *long {
				levels, routes = append(levels, "-O2"), headlessRoutes
			}
			for _, level := range levels {
				t.Run(level, func(t *testing.T) {
					onRoutes(t, routes, func(t *testing.T, r route) {
						s := r.begin(t)
						s.build("gates/hazards.cpp", level)
						play(s)
					})
				})
			}
		})
	}
}

// awaitGate returns once the running program's line has a gate, which is when its breakpoint's trap has gone.
func (s *script) awaitGate(pid int, address string) {
	s.t.Helper()
	harness.MustAwait(s.t, "a gate", func() error { return harness.HasByte(pid, address, 0xe9) })
}

func TestThePersonPausesAndStepsAmongGates(t *testing.T) {
	temporary, _ := ownTemporary(t)
	next, doomed := inEditor.beginWithDoomed(t, temporary)
	next.build("gates/hazards.cpp")
	launch := harness.LLDB(next.program.Path)
	launch["args"] = []string{"", fmt.Sprint(endless)}
	next.person.SetBreakpoint(next.program.MustMark(t, "visit"))
	visit := next.person.Debug(launch)
	next.person.RemoveAllBreakpoints()
	address := capture(t, next.OK("evaluate_expression", args{"expression": "$pc"}), `(0x[0-9a-f]+)`)
	var pid int
	_, err := fmt.Sscan(capture(t, next.OK("debugger_executeLldbCommand", args{"command": "process status"}), `Process (\d+)`), &pid)
	next.must(err)
	const slowGate = "node->key * 1.5 + n / 3 % 7 / 5 % 3 < 0" // so that the thread is nearly always in it

	next.OK("add_breakpoint", next.line("visit", args{"condition": slowGate}))
	for range 5 {
		next.person.Resume()
		next.awaitGate(pid, address)
		// A gate has no source. The line's own code is partly from a header.
		if at := next.person.Pause(); !filepath.IsAbs(at.File) {
			t.Errorf("the pause shows %+v", at)
		}
		next.mustShowOwnCode()
		if at := next.person.StepOver(); !filepath.IsAbs(at.File) {
			t.Errorf("the step ends at %+v", at)
		}
	}

	// A breakpoint of the person's on the same line takes effect at once, though LLDB's trap is not there.
	next.OK("clear_all_breakpoints", nil)
	s, vanish := doomed()
	waited := s.inFlight(args{"until": s.at("visit") + " if " + slowGate})
	next.awaitGate(pid, address)
	sidecarDeaths["SIGKILL"](s, vanish)
	mustFail(t, <-waited)
	next.person.SetBreakpoint(next.program.MustMark(t, "visit"))
	if at := next.person.AwaitStop(); at != visit {
		t.Errorf("it stopped at %+v", at)
	}
	next.mustShowOwnCode()
	if harness.HasByte(pid, address, 0xcc) != nil {
		t.Error("the line has not got its breakpoint back")
	}
}
