package e2e

import (
	"fmt"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

func TestFaultsOfTheProgram(t *testing.T) {
	onRoutes(t, allRoutes, func(t *testing.T, r route) {
		temporary, awaitEmpty := ownTemporary(t)
		s := r.begin(t, temporary)
		floods := floodsAndIsKilled
		if r == inEditor {
			floods = burstsAndIsKilled
		}
		for _, fault := range []func(*script){forksAndExecs, isKilledAtAStop, isKilledAmongHits, exitsAsThreadsStart, floods} {
			fault(s)
			awaitEmpty()
		}
	})
}

// More often than not, LLDB misses this exit.
func exitsAsThreadsStart(s *script) {
	mustSay(s.t, s.OK("start_debugging", args{"fileFullPath": s.build("hasty.c"), "stopOnEntry": false}), "Exited with code 7.", "leaving")
}

func forksAndExecs(s *script) {
	// n holds the exit codes of a child that passed the breakpoint, and of a shell.
	mustSay(s.t, s.unruly("work", "fork", "bytes", "exec", "work", "close", "orphan", "work", "read"), "n = 56", "child 2")
	mustSay(s.t, s.OK("continue_execution", nil), "breakpoint", s.at("work"), "n = 6")
	output := s.OK("get_output", nil)
	mustSay(s.t, output, "\uFFFD~}|{zyx", "\uFFFD cut\n", "\n  Content-Length: 2\n", "\n  "+`{"jsonrpc":"2.0"`)
	mustNotSay(s.t, output, "\x00", "\x1b", "\r")

	// Neither its closed output nor its wait for input holds up a call.
	mustSay(s.t, s.OK("continue_execution", nil), `n = 6`)
	mustSay(s.t, s.OK("continue_execution", args{"timeoutSeconds": 0.3}), "Still running", "send_input")
	mustSay(s.t, s.OK("pause", nil), "paused")
	family := s.family()
	if len(family) != 4 {
		s.t.Errorf("want the adapter, its server, the program and its child: %v", family)
	}
	s.OK("stop_debugging", nil)
	awaitGone(s.t, family)
}

// awaitFloodLine waits for a line, which holds its own number unless some before it were lost.
func (s *script) awaitFloodLine(number int) {
	s.t.Helper()
	var shown int
	harness.MustAwait(s.t, "the flood", func() error {
		_, err := fmt.Sscanf(s.OK("get_output", args{"start": number, "filter": fmt.Sprintf("flood %d ", number)}), "%d:", &shown)
		return err
	})
	if shown != number {
		s.t.Errorf("the program's line %d is our line %d", number, shown)
	}
}

func floodsAndIsKilled(s *script) {
	s.unruly("flood", "flood")
	s.OK("clear_all_breakpoints", nil)
	waited := s.inFlight(nil)
	harness.MustAwait(s.t, "more than a session keeps", func() error {
		if !strings.Contains(s.OK("get_output", args{"filter": "no such line"}), "dropped") {
			return errNotYet
		}
		return nil
	})
	mustSay(s.t, s.OK("pause", nil), "paused")
	mustSay(s.t, (<-waited).Text, "paused")
	next, _ := strconv.Atoi(capture(s.t, s.OK("continue_execution", args{"until": s.at("flood")}), `Locals: .*\bi = (\d+)`))
	s.awaitFloodLine(next - 1)
	isKilledInFlight(s, s.inFlight(nil))
}

// burstsAndIsKilled prints more than the 1,000 messages that CodeLLDB queues. How soon
// a window then catches up, and so can pause, depends on how busy the machine is.
func burstsAndIsKilled(s *script) {
	s.unruly("work", "work", "burst", "sleep")
	s.OK("continue_execution", args{"timeoutSeconds": 0})
	s.awaitFloodLine(5999)
	stopsReading(s)
	isKilledInFlight(s, s.inBackground("wait_for_stop", nil))
}

func isKilledInFlight(s *script, waited <-chan harness.Reply) {
	family := s.family()
	s.signal(named(s.t, family, "unruly"), syscall.SIGKILL)
	capture(s.t, (<-waited).Text, `(?i)(killed by SIGKILL|killed from outside)`) // the second if the signal overtook the resume
	awaitGone(s.t, family[1:])
}

// stopsReading asks the window for all the output again and again, and reads none of it.
func stopsReading(s *script) {
	deaf := dialWindow(s.t, s.person)
	deaf.hello()
	request := fmt.Appendf(nil, `{"type":"request","command":%q,"id":1}`, protocol.CommandGetOutput)
	harness.MustAwait(s.t, "the window to drop the client", func() error {
		if deaf.conn.Write(s.t.Context(), websocket.MessageText, request) == nil {
			return errNotYet
		}
		return nil
	})
}

func isKilledAtAStop(s *script) {
	s.unruly("work", "work")
	family := s.family()
	s.signal(named(s.t, family, "unruly"), syscall.SIGKILL)
	awaitState(s.t, s.TestAgent, "exited")
	mustSay(s.t, s.Fails("step_over", nil), "killed from outside", "restart_debugging")
	awaitGone(s.t, family)
}

// LLDB then reports the exit, dies, stops at the hit or says nothing, by chance.
func isKilledAmongHits(s *script) {
	s.runTo("busy.c", "begin")
	s.OK("add_logpoint", s.line("pass", args{"logMessage": "pass {&n} {$pc}"}))
	family := s.family()
	mustSay(s.t, s.OK("continue_execution", args{"timeoutSeconds": 0.2}), "Still running")
	s.signal(named(s.t, family, "busy"), syscall.SIGKILL)
	awaitState(s.t, s.TestAgent, "exited")
	awaitGone(s.t, family)
	s.OK("clear_all_breakpoints", nil)
}

// LLDB's own halt fails, and a change can freeze it, while a hit is being decided.
func TestFaultsOfABusyLogpoint(t *testing.T) {
	onRoutes(t, allRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.runTo("busy.c", "begin")
		s.OK("add_logpoint", s.line("pass", args{"logMessage": "pass {n}"}))
		for range 8 {
			mustSay(t, s.OK("continue_execution", args{"timeoutSeconds": 0.05}), "Still running")
			mustSay(t, s.OK("pause", nil), "Stopped: paused")
		}
		s.OK("continue_execution", args{"timeoutSeconds": 0.3})
		mustSay(t, s.Fails("add_breakpoint", s.line("begin", nil)), "nothing was changed", "call pause")
		mustSay(t, s.OK("pause", nil), "Stopped: paused")
		s.OK("clear_all_breakpoints", nil)
	})
}
