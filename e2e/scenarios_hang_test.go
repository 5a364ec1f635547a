package e2e

import (
	"strings"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// Frame numbers and library functions depend on the C library, so these keep little in their transcripts.
func init() {
	addScenarios(map[string]func(*script){
		"hang-deadlocks":  deadlocks,
		"hang-contention": contention,
		"hang-rust":       rustLocks,
		"disassemble":     disassembly,
		"no-source":       noSource,
	})
}

// pauseWhenStuck runs a fixture until it says that its threads are blocked, and returns the report of the pause.
func (s *script) pauseWhenStuck(fixture string, arguments ...string) string {
	s.t.Helper()
	s.OK("start_debugging", args{"fileFullPath": s.build(fixture), "args": append([]string{}, arguments...)})
	s.OK("continue_execution", args{"timeoutSeconds": 0})
	harness.MustAwait(s.t, "the threads to block", func() error {
		if !strings.Contains(s.OK("get_output", args{"start": 0}), "stuck") {
			return errNotYet
		}
		return nil
	})
	s.refused("list_threads", nil)
	return s.OK("pause", nil)
}

func deadlocks(s *script) {
	for _, reply := range []string{s.pauseWhenStuck("locks.cpp", "deadlocks"), s.OK("list_threads", nil)} {
		mustSay(s.t, reply, "Deadlock: 2 threads wait for each other", "transfer at "+s.at("transfer"),
			"account->lock (0x", "which it already holds", "lock_twice at "+s.at("twice"),
			"waits for journal, held by thread", "which has exited", "join_while_holding at "+s.at("join"))
		if count := strings.Count(reply, "Deadlock:"); count != 4 {
			s.t.Errorf("want 4 deadlocks, got %d:\n%s", count, reply)
		}
		waiter := capture(s.t, reply, `Thread (\d+) waits for to->lock \(branches\[1\]\.lock\)`)
		holder := capture(s.t, reply, `\(branches\[1\]\.lock\), held by thread (\d+)`)
		if back := capture(s.t, reply, `Thread `+holder+` waits for to->lock \(0x\w+\), held by thread (\d+)`); back != waiter {
			s.t.Errorf("thread %s should wait for thread %s:\n%s", holder, waiter, reply)
		}
		mustSay(s.t, s.OK("evaluate_expression", args{"expression": "to == &branches[1]", "threadId": waiter}), "true")
	}
}

// contention has a cycle, but one of its waits has a time limit.
func contention(s *script) {
	for _, reply := range []string{s.pauseWhenStuck("locks.cpp", "contention"), s.OK("list_threads", nil)} {
		mustNotSay(s.t, reply, "Deadlock")
		mustSay(s.t, reply, "waits for journal, held by thread", "waits for lease, held by thread", "with a timeout", "200 threads (")
		if lines := strings.Count(reply, "\n"); lines > 20 {
			s.t.Errorf("204 threads took %d lines:\n%s", lines, reply)
		}
	}
}

func rustLocks(s *script) {
	reply := s.pauseWhenStuck("locks.rs")
	mustNotSay(s.t, reply, "Deadlock", "held by")
	if strings.Count(reply, "waits for second (0x") != 2 || strings.Count(reply, "swap at "+s.at("second")) != 2 {
		s.t.Errorf("want both threads waiting in swap:\n%s", reply)
	}
}

func disassembly(s *script) {
	s.runTo("cart.c", "amount")
	around := s.OK("disassemble", nil)
	mustSay(s.t, around, "line_total:", s.at("amount")+"  ")
	pc := capture(s.t, around, `(?m)^> (0x\w+)`)
	mustSay(s.t, s.OK("disassemble", args{"address": "$pc", "count": 1}), "> "+pc)
	mustSay(s.t, s.OK("disassemble", args{"frame": 1, "count": 2}), "call", "line_total")

	next := capture(s.t, s.OK("disassemble", args{"address": "main", "count": 2}), `More: disassemble\(address="(0x\w+)"\)`)
	mustSay(s.t, s.OK("disassemble", args{"address": "main", "count": 3}), "main:", "  "+next+"  ")
	mustSay(s.t, s.OK("disassemble", args{"address": next, "count": 1000}), "  "+next+"  ", "More: disassemble(")
	s.refused("disassemble", args{"address": "8"})
	s.refused("disassemble", args{"address": "nosuch"})
}

func noSource(s *script) {
	started := s.OK("start_debugging", args{"fileFullPath": s.build("cart.c", "-g0")})
	following := capture(s.t, started, `(?m)^> 0x.*\n  (0x\w+)  `)
	mustSay(s.t, s.OK("step_over", nil), "#0 main at "+following+": ")
	mustSay(s.t, s.OK("disassemble", nil), "> "+following)
	mustSay(s.t, s.OK("disassemble", args{"address": "line_total"}), "line_total:", "ret")
	s.refused("disassemble", args{"address": "line_total +"})
}
