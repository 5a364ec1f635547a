package e2e

import "regexp"

func init() {
	addScenarios(map[string]func(*script){
		"crash-faults":     crashFaults,
		"crash-divisions":  crashDivisions,
		"crash-aborts":     crashAborts,
		"crash-signals":    crashSignals,
		"crash-exceptions": crashExceptions,
		"crash-panics":     crashPanics,
		"crash-sanitizers": crashSanitizers,
	})
}

// runtimeDetail matches what depends on a runtime's version and symbols, or on where the stack ran out.
var runtimeDetail = regexp.MustCompile(`(?m)^#\d+ | \(inside .*\)$|^Locals.*\n?`)

// sayCrash is say, with a transcript that leaves out runtimeDetail.
func (s *script) sayCrash(tool string, arguments args) string {
	s.t.Helper()
	reply := s.OK(tool, arguments)
	s.record(tool, arguments, runtimeDetail.ReplaceAllString(reply, ""))
	return reply
}

func freeRun(program string, arguments ...string) args {
	return args{"fileFullPath": program, "args": append([]string{}, arguments...), "stopOnEntry": false}
}

func crashFaults(s *script) {
	program := s.build("faults.c")
	// On a second thread, with another null pointer in scope that the line does not use.
	mustSay(s.t, s.sayCrash("start_debugging", freeRun(program, "null")), "0x8: child->parent is NULL (thread", "spare = NULL")
	mustSay(s.t, s.OK("debugger_getState", nil), "SIGSEGV", "inherited")
	mustSay(s.t, s.say("continue_execution", nil), "Killed by SIGSEGV")
	mustSay(s.t, s.OK("start_debugging", freeRun(program, "recurse")), "SIGSEGV, stack overflow", "Locals of #1: n = ", "these 2 frames repeat")
}

// On arm64 no division traps.
func crashDivisions(s *script) {
	program := s.build("faults.c")
	mustSay(s.t, s.sayCrash("start_debugging", freeRun(program, "divide")), "SIGFPE, division by zero", "people = 0")
	mustNotSay(s.t, s.sayCrash("start_debugging", freeRun(program, "quotient")), "division by zero")
}

func crashAborts(s *script) {
	program := s.build("faults.c")
	mustSay(s.t, s.sayCrash("start_debugging", freeRun(program, "assert")), "assertion failed: amount <= from->balance", "amount = 31")
	s.mustHavePrinted(s.OK("get_output", nil), "Assertion")
	mustSay(s.t, s.sayCrash("start_debugging", freeRun(program, "free")), "heap corruption", "double free")
}

func crashSignals(s *script) {
	program := s.build("faults.c")
	// Two handled signals and an ignored one come first.
	mustSay(s.t, s.sayCrash("start_debugging", freeRun(program, "survive")), "SIGSEGV", "handled by the program")
	mustSay(s.t, s.sayCrash("continue_execution", nil), "Stopped: SIGPIPE", "survived 2 signals")
	mustSay(s.t, s.say("continue_execution", nil), "Killed by SIGPIPE")
	mustSay(s.t, s.OK("start_debugging", freeRun(program, "kill")), "illed by SIGKILL")
	mustSay(s.t, s.say("start_debugging", freeRun(program)), "Exited with code 11")
}

func crashExceptions(s *script) {
	start := freeRun(s.build("throws.cpp"))
	reply := s.sayCrash("start_debugging", start) // two are caught first
	mustSay(s.t, reply, `uncaught C++ exception QuotaError: over quota\nStopped: by 1`, "wanted = 1")
	mustNotSay(s.t, reply, "\nStopped: by")
	mustSay(s.t, s.OK("debugger_getState", nil), "QuotaError")
	start["breakOnThrow"] = true
	mustSay(s.t, s.sayCrash("start_debugging", start), "Timeout thrown, may be caught: no answer in time")
	s.sayCrash("continue_execution", nil)
}

func crashPanics(s *script) {
	program := s.build("panics.rs")
	mustSay(s.t, s.sayCrash("start_debugging", freeRun(program)), "panic: index out of bounds", "place = 3")
	mustSay(s.t, s.sayCrash("start_debugging", freeRun(program, "literal")), "panic: no such place")
	mustSay(s.t, s.sayCrash("start_debugging", freeRun(s.build("panics.zig"))), "panic: index out of bounds: index 3, len 3", "place = 3")
}

func crashSanitizers(s *script) {
	program := s.build("sanitized.c", "-fsanitize=address")
	mustSay(s.t, s.say("start_debugging", freeRun(program)), "Exited with code 0")
	mustSay(s.t, s.sayCrash("start_debugging", freeRun(program, "stale")), "heap-use-after-free", "Freed: discard", "Allocated: make_scores")
	mustSay(s.t, s.OK("get_output", nil), "ERROR: AddressSanitizer")
	mustSay(s.t, s.sayCrash("start_debugging", freeRun(s.build("sanitized.c", "-fsanitize=undefined"), "grow")), "2147483647 + 1", "size = 2147483647")
	mustSay(s.t, s.sayCrash("start_debugging", freeRun(s.build("sanitized.c", "-fsanitize=thread"), "race")), "data race", "'visits'", "Previous write")
}
