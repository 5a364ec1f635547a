package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func traceOf(functions ...string) args { return args{"functions": functions} }

var probeHazards = map[string]func(*script){
	"threads-and-timers-count-exactly": func(s *script) {
		s.startHazard("threads timer", 100_000)
		mustSay(s.t, s.OK("trace_calls", traceOf("visit")), "400000 calls of 1 function", ", 100000 calls:", "Exited with code 0", fmt.Sprint("sum ", 4*sumBelow(100_000)))
	},
	"the-last-calls-before-a-crash": func(s *script) {
		s.startHazard("crash", 70_000)
		reply := s.OK("trace_calls", traceOf("visit"))
		mustSay(s.t, s.scrubbed(reply), "… visit ×69998", "Last calls:\nvisit(0, 69992, 0xADDR)", "SIGSEGV", s.at("crash"))
		page := refAfter(s.t, reply, "×69998")
		page["start"] = 50_000
		mustSay(s.t, s.OK("debugger_listVariables", page), "visit(0, 50001, ", "start=50050")
	},
	"a-child-records-nothing": func(s *script) {
		s.startHazard("fork", 40_000)
		mustSay(s.t, s.OK("trace_calls", traceOf("visit")), "80000 calls", "child 42", "Exited with code 0")
	},
	"an-exec": func(s *script) {
		s.startHazard("exec", 2000)
		mustSay(s.t, s.OK("trace_calls", traceOf("visit")), "2000 calls", "Exited with code 0", fmt.Sprint("sum ", sumBelow(1000)))
	},
	"exceptions": func(s *script) {
		s.startHazard("throw", 10_000)
		mustSay(s.t, s.OK("trace_calls", nil), "may_throw(9999) threw std::runtime_error", "Exited with code 0", fmt.Sprint("sum ", 100*sumBelow(100)+99*100))
	},
	"a-condition-beside-the-probes": func(s *script) {
		s.startHazard("", 1_000_000)
		reply := s.OK("trace_calls", args{"until": s.at("visit") + " if n == 500000", "functions": []string{"visit"}})
		// Optimised, the breakpoint is on the function's first instruction.
		if mustSay(s.t, reply, "n = 500000"); !strings.Contains(s.t.Name(), "-O2") || !strings.Contains(reply, "Not recorded") {
			mustSay(s.t, reply, "500001 calls")
		}
	},
	// A thread that has trapped in a patch is held while another steps over the logpoint, which a signal interrupts.
	"jumps-into-a-patch": func(s *script) {
		s.startHazard("threads timer jumps", 8)
		s.OK("add_logpoint", s.line("visit", args{"logMessage": "{*node}"}))
		mustSay(s.t, s.OK("trace_calls", traceOf("leave_midway")), "32 calls of 1 function", "Exited with code 0", fmt.Sprint("sum ", 8*sumBelow(8)))
	},
	// Nearly every interrupt meets one of those traps.
	"pauses-among-traps": func(s *script) {
		s.startHazard("threads timer jumps", endless)
		for range 4 {
			mustSay(s.t, s.OK("continue_execution", args{"until": s.at("visit")}), "reached the until location")
			mustSay(s.t, s.OK("trace_calls", args{"timeoutSeconds": 0.1, "functions": []string{"visit", "leave_midway", "on_tick"}}), "Stopped: paused")
		}
	},
	"pauses": func(s *script) {
		s.startHazard("threads timer", endless)
		s.OK("continue_execution", args{"until": s.at("visit")})
		code := s.OK("disassemble", nil)
		for range 4 {
			mustSay(s.t, s.OK("trace_calls", args{"timeoutSeconds": 0.2}), "the program is paused", "Stopped: paused")
			s.mustShowOwnCode()
		}
		mustSay(s.t, s.OK("continue_execution", args{"until": s.at("visit")}), "reached the until location") // and not the pause's signal again
		if now := s.OK("disassemble", nil); now != code {
			s.t.Errorf("the code was\n%s\nand is\n%s", code, now)
		}
		s.OK("evaluate_expression", args{"expression": "is_going = false"})
		mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 0")
	},
	"from-a-pause-in-a-system-call": func(s *script) {
		s.startHazard("input", 3)
		place := "getchar"
		if strings.Contains(s.t.Name(), "-O2") {
			place = "#0" // there it is inlined, and LLDB before 21 may lose the callers
		}
		harness.MustAwait(s.t, "the program to wait for input", func() error {
			s.OK("continue_execution", args{"timeoutSeconds": 0.2})
			if reply := s.OK("pause", nil); !strings.Contains(reply, "syscall") && !strings.Contains(reply, "getchar") {
				return fmt.Errorf("the reply is %q", reply)
			}
			return nil
		})
		mustSay(s.t, s.OK("trace_calls", args{"timeoutSeconds": 0.2, "functions": []string{"visit"}}), "No calls.", "paused", place)
		s.OK("send_input", args{"text": "\n"})
		mustSay(s.t, s.OK("trace_calls", traceOf("visit")), "3 calls", "Exited with code 0")
	},
	"a-watchpoint-in-the-moved-code": func(s *script) {
		s.startHazard("", 50)
		s.OK("add_watchpoint", args{"expression": "sink"})
		mustSay(s.t, s.OK("trace_calls", traceOf("visit")), "1 call of", "has not returned", "written by visit")
		s.OK("clear_all_breakpoints", nil)
		s.OK("add_watchpoint", args{"expression": "sum", "condition": "sink == 0"})
		mustSay(s.t, s.OK("trace_calls", traceOf("visit")), "50 calls of", "Exited with code 0")
	},
}

func TestHazardsOfProbes(t *testing.T) {
	t.Parallel()
	playHazards(t, probeHazards)
}

// The sidecar that reads the records dies, so the program would wait for room for good.
func TestProbesLeaveThePersonsProgramWithTheirSidecar(t *testing.T) {
	temporary, _ := ownTemporary(t)
	next, doomed := inEditor.beginWithDoomed(t, temporary)
	next.build("gates/hazards.cpp")
	launch := harness.LLDB(next.program.Path)
	launch["args"] = []string{"", fmt.Sprint(endless)}
	next.person.SetBreakpoint(next.program.MustMark(t, "visit"))
	visit := next.person.Debug(launch)
	next.person.RemoveAllBreakpoints()
	var pid int
	_, err := fmt.Sscan(capture(t, next.OK("debugger_executeLldbCommand", args{"command": "process status"}), `Process (\d+)`), &pid)
	next.must(err)
	code := harness.MustReadCode(t, pid)
	isProbed := func(want bool) {
		harness.MustAwait(t, fmt.Sprint("the code to have probes: ", want), func() error {
			if (harness.MustReadCode(t, pid) != code) != want {
				return errNotYet
			}
			return nil
		})
	}

	traced := next.inBackground("trace_calls", args{"timeoutSeconds": 45})
	isProbed(true)
	if at := next.person.Pause(); at.File == "" {
		t.Errorf("the pause shows %+v", at)
	}
	mustSay(t, (<-traced).Text, "visit(0, ", "paused")
	isProbed(false)

	s, vanish := doomed()
	waited := s.inBackground("trace_calls", args{"timeoutSeconds": 45})
	isProbed(true)
	awaitState(t, next.TestAgent, "running") // the probes go in just before the resume
	sidecarDeaths["SIGKILL"](s, vanish)
	<-waited
	isProbed(false)
	next.person.SetBreakpoint(next.program.MustMark(t, "visit"))
	if at := next.person.AwaitStop(); at != visit {
		t.Errorf("it stopped at %+v", at)
	}
}
