package debugger

import (
	"fmt"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

func TestClassify(t *testing.T) {
	type reason = indebugger.ThreadReason
	breakpoint := func(id int, condition string, owner breakpoints.Owner) breakpoints.Breakpoint {
		return breakpoints.Breakpoint{
			Spec:    breakpoints.Spec{Target: breakpoints.Target{Path: "a.c", Line: id}, Condition: condition, Owner: owner},
			Binding: breakpoints.Binding{AdapterIDs: []int{id}},
		}
	}
	const plain, ruled, persons, engines, unlisted = 1, 2, 3, 4, 5
	listed := []breakpoints.Breakpoint{
		breakpoint(plain, "", breakpoints.Agent), breakpoint(ruled, "n > 1", breakpoints.Agent),
		breakpoint(persons, "n > 1", breakpoints.Person), breakpoint(engines, "", breakpoints.Engine),
	}
	at := func(thread, hit int, verdicts ...bool) reason {
		part := reason{ID: thread, Kind: indebugger.ReasonBreakpoint, Hit: []int{hit}}
		for _, stop := range verdicts {
			part.Verdicts = append(part.Verdicts, indebugger.Verdict{Rule: listed[hit-1].Rule(), Stop: stop})
		}
		return part
	}
	kind := func(thread int, kind indebugger.ReasonKind) reason { return reason{ID: thread, Kind: kind} }
	held := reason{ID: 7, Kind: indebugger.ReasonBreakpoint, Hit: []int{plain}, Held: true}
	moved := at(7, ruled, true)
	moved.Verdicts[0].At = "a.c:1"

	// The adapter always names thread 7, and the agent steps thread 9.
	told := func(why, description string, hit ...int) facts {
		return facts{event: StopEvent{Reason: why, Description: description, ThreadID: 7, Hit: hit}, listed: listed}
	}
	threads := func(parts ...reason) facts {
		f := told("breakpoint", "")
		f.threads = &indebugger.CausesAnswer{Threads: parts}
		return f
	}
	with := func(f facts, change func(*facts)) facts { change(&f); return f }
	stepper := func(f facts) facts { return with(f, func(f *facts) { f.threads.StepperLives = true }) }
	midStep := func(f facts) facts { return with(stepper(f), func(f *facts) { f.threads.MidStep = true }) }
	incidental := func(f facts) facts { return with(f, func(f *facts) { f.threads.Incidental = true }) }
	faulted := func(f facts) facts { f.event = told("exception", "signal SIGILL").event; return f }
	attached := func(f facts) facts { return with(f, func(f *facts) { f.origin = Attached }) }
	atMain := func(f facts) facts { return with(f, func(f *facts) { f.stopsAtMain = true }) }

	start, resumed, step := run{by: theStart}, run{by: theAgent, command: "continue"}, run{by: theAgent, command: "next", stepper: 9}
	personsRun, personsStep := run{by: someoneElse, command: "continue"}, run{by: someoneElse, command: "next"}
	paused := func(r run) run { r.pauseRequested = true; return r }
	changed := func(r run) run { r.changed = []breakpoints.Target{listed[ruled-1].Target}; return r }

	const windowsBreak = "Exception 0x80000003 encountered at address 0x7ffb1c2d0860"
	for _, c := range []struct {
		name  string
		run   run
		facts facts
		want  string
	}{
		{"a step", run{by: theAgent, command: "next", stepper: 7}, told("step", ""), "step 7 in doubt"},
		{"a step said to end in another thread", step, told("step", ""), "step 7 in doubt"},
		{"a step onto a rule that passed, in gdb", personsStep, told("step", "", ruled), "step 7"},
		{"an abort", resumed, told("exception", "signal SIGABRT"), "exception 7"},
		{"a fault, before its threads are known", resumed, told("exception", "signal SIGSEGV"), "exception 7 in doubt"},
		{"the program's fault, as a step ends", step, faulted(stepper(threads(kind(7, indebugger.ReasonOther)))), "exception 7"},
		{"a probe's fault, beside a real hit", resumed, faulted(incidental(threads(kind(7, indebugger.ReasonNone), at(8, plain)))), "breakpoint 8 hit [1] counts [1]"},
		{"a probe's fault that meets a pause", paused(resumed), faulted(incidental(threads(kind(7, indebugger.ReasonNone)))), "pause 7"},
		{"an exec", resumed, told("exec", ""), "exec 7"},
		{"a breakpoint, before its threads are known", resumed, told("function breakpoint", "", plain), "function breakpoint 7 hit [1] counts [1] in doubt"},
		{"a trap, before its threads are known", resumed, told("exception", "signal SIGTRAP"), "exception 7 in doubt"},
		{"a core file's trap", start, with(told("exception", "signal SIGTRAP"), func(f *facts) { f.origin = CoreFile }), "exception 7"},

		{"an attach", start, attached(told("exception", "signal SIGSTOP")), "attach 7"},
		{"an attach that is called an entry", start, attached(told("entry", "")), "attach 7"},
		{"a later SIGSTOP of an attached process", resumed, attached(told("exception", "signal SIGSTOP")), "exception 7 in doubt"},
		{"the adapter's stop at main", start, atMain(told("entry", "")), "entry 7 at entry"},
		{"our breakpoint at main", start, atMain(told("breakpoint", "", engines)), "breakpoint 7 hit [4] at entry counts [4] in doubt"},
		{"the agent's breakpoint before main", start, atMain(told("breakpoint", "", plain)), "breakpoint 7 hit [1] counts [1] in doubt"},
		{"an until location that is not hidden", resumed, told("breakpoint", "", engines), "breakpoint 7 hit [4] at until counts [4] in doubt"},

		{"a pause on Windows", paused(resumed), told("exception", windowsBreak), "pause 7"},
		{"an attach on Windows", start, attached(told("exception", windowsBreak)), "attach 7"},
		{"a program's DebugBreak", resumed, told("exception", windowsBreak), "exception 7"},
		{"a pause that meets a crash on Windows", paused(resumed), told("exception", "Exception 0xc0000005 encountered at address 0x80000003"), "exception 7"},
		{"a pause as a signal", paused(resumed), told("exception", "signal SIGSTOP"), "pause 7"},
		{"a SIGSTOP from outside", resumed, told("exception", "signal SIGSTOP"), "exception 7 in doubt"},
		{"a pause that meets a step's end", paused(step), told("step", ""), "pause 7"},
		{"a pause that meets an old step's end", paused(resumed), told("step", ""), "pause 7"},
		{"the person's step, after a pause of an earlier run", personsStep, told("step", ""), "step 7"},
		{"a pause at LLDB's own breakpoint", paused(start), told("breakpoint", "breakpoint -1.1"), "pause 7"},
		{"the person's pause there", paused(personsRun), told("breakpoint", "breakpoint -1.1"), "pause 7"},
		{"LLDB's own breakpoint with no pause", personsRun, told("breakpoint", "breakpoint -1.1"), "breakpoint 7 in doubt"},
		{"a pause overtaken by a crash", paused(resumed), faulted(threads(kind(7, indebugger.ReasonOther))), "exception 7"},
		{"a pause overtaken by a real hit", paused(resumed), threads(at(7, ruled, true)), "breakpoint 7 hit [2] counts [2]"},
		{"a pause at an undecided hit", paused(resumed), threads(at(7, ruled)), "pause 7"},
		{"another sidecar's pause, at a hit", resumed, with(threads(at(7, ruled, false)), func(f *facts) { f.threads.HeededPause = true }), "pause 7"},
		{"a pause in the middle of a step", paused(step), midStep(threads(at(7, ruled))), "pause 7, abandon the step"},
		{"a pause during a change", paused(changed(resumed)), threads(at(7, ruled)), "pause 7"},

		{"a rule that passed, and a real hit", resumed, threads(at(7, ruled, false), at(8, plain)), "breakpoint 8 hit [1] counts [1]"},
		{"two real hits", resumed, threads(at(6, plain), at(7, ruled, true)), "breakpoint 7 hit [2] counts [1 2] then [6]"},
		{"two threads at one breakpoint", resumed, threads(at(6, plain), at(7, plain)), "breakpoint 7 hit [1] counts [1 1] then [6]"},
		{"a signal that may pass", resumed, told("exception", "signal SIGALRM"), "exception 7 in doubt"},
		{"a signal that passes, beside a rule that passed", resumed, incidental(threads(at(7, ruled, false), kind(8, indebugger.ReasonNone))), "step 7, resume"},
		{"a signal that passes, beside an old hit", resumed, incidental(threads(held, kind(8, indebugger.ReasonNone))), "step 7, resume"},
		{"a signal that passes, beside a real hit", resumed, incidental(threads(kind(7, indebugger.ReasonNone), at(8, plain))), "breakpoint 8 hit [1] counts [1]"},
		{"a crash beside a rule that passed", resumed, threads(at(7, ruled, false), kind(8, indebugger.ReasonOther)), "exception 8"},
		{"a watchpoint beside a rule that passed", resumed, threads(at(7, ruled, false), kind(8, indebugger.ReasonWatchpoint)), "data breakpoint 8"},
		{"a hidden breakpoint", resumed, threads(at(7, ruled, false), reason{ID: 8, Kind: indebugger.ReasonReached, Reached: indebugger.AtUntil}), "breakpoint 8 at until"},
		{"a hit that only seems old", resumed, threads(held), "breakpoint 7 hit [1] counts [1]"},
		{"an old hit beside a new one", resumed, threads(held, at(8, plain)), "breakpoint 8 hit [1] counts [1]"},
		{"a breakpoint that left no trace", resumed, threads(at(7, ruled, false)), "breakpoint 7"},
		{"a breakpoint deleted since the stop", personsRun, threads(kind(7, indebugger.ReasonDeleted)), "breakpoint 7"},

		{"a step beside a rule that passed", step, stepper(threads(at(7, ruled, false))), "step 9"},
		{"a step that ends as another thread hits", step, stepper(threads(at(7, plain))), "step 9 counts [1] then [7]"},
		{"a step onto a breakpoint, as another thread hits", step, stepper(threads(at(7, plain), at(9, plain))), "breakpoint 9 hit [1] counts [1 1] then [7]"},
		{"a step onto the person's rule", step, stepper(threads(at(9, persons))), "step 9"},
		{"a step beside an old hit", step, stepper(threads(held)), "step 9"},
		{"a step that LLDB merely interrupted", step, midStep(threads(at(7, ruled, false))), "step 9, keep stepping"},
		{"a step cut short by a real hit", step, midStep(threads(at(7, plain))), "breakpoint 7 hit [1] counts [1], abandon the step"},
		{"the end of someone else's step", personsStep, threads(at(7, ruled, false), kind(8, indebugger.ReasonStepped)), "step 8"},
		{"an old step's end in the agent's continue", resumed, told("step", ""), "step 7 in doubt, resume"},
		{"an old step's end in the person's continue", personsRun, told("step", ""), "step 7"},

		{"a half-set breakpoint", changed(resumed), threads(at(7, ruled)), "step 7, resume"},
		{"a half-set breakpoint in the agent's step", changed(step), midStep(threads(at(7, ruled))), "step 9, keep stepping"},
		{"a removed breakpoint in the person's continue", changed(personsRun), threads(kind(7, indebugger.ReasonDeleted)), "step 7, resume"},
		{"a removed breakpoint in the person's step", changed(personsStep), threads(kind(7, indebugger.ReasonDeleted)), "step 7"},
		{"a removed trap", resumed, threads(kind(7, indebugger.ReasonRemovedTrap)), "step 7, resume"},
		{"a removed trap in a start", start, threads(kind(7, indebugger.ReasonRemovedTrap)), "step 7, resume"},
		{"a removed trap in the person's continue", personsRun, threads(kind(7, indebugger.ReasonRemovedTrap)), "step 7, resume"},
		{"the person's rule after a change", changed(resumed), threads(at(7, persons)), "breakpoint 7 hit [3] counts [3]"},
		{"a raw breakpoint after a change", changed(resumed), threads(at(7, unlisted)), "breakpoint 7 hit [5] counts [5]"},
		{"a hit whose line has moved", changed(resumed), threads(moved), "breakpoint 7 hit [2] counts [2]"},
	} {
		if got := describeVerdict(classify(c.run, c.facts)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func describeVerdict(v verdict) string {
	var text strings.Builder
	var waiting []int
	for _, other := range v.waiting {
		waiting = append(waiting, other.ThreadID)
	}
	fmt.Fprint(&text, v.Reason, " ", v.ThreadID)
	for _, part := range []struct {
		holds bool
		text  string
	}{
		{v.Cause != causeOf(v.Reason), " with another cause"},
		{len(v.Hit) > 0, fmt.Sprint(" hit ", v.Hit)},
		{v.Landmark != "", " at " + string(v.Landmark)},
		{len(v.hits) > 0, fmt.Sprint(" counts ", v.hits)},
		{len(waiting) > 0, fmt.Sprint(" then ", waiting)},
		{v.inDoubt, " in doubt"},
		{v.next == resume, ", resume"},
		{v.next == keepStepping, ", keep stepping"},
		{v.abandonStep, ", abandon the step"},
	} {
		if part.holds {
			text.WriteString(part.text)
		}
	}
	return text.String()
}
