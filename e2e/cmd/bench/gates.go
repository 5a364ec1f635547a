package main

import (
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

const (
	gatedPasses = 50_000_000
	gatedHits   = 90_000
	soughtPass  = 10_000_000
	gdbPasses   = 3000
)

var gatesTable = table{
	columns: speedTable.columns,
	rows: []row{
		{"gate-condition", bothAdapters, (*lab).conditionRow},
		{"gate-count", bothAdapters, (*lab).countRow},
		{"gate-duktape", bothAdapters, (*lab).duktapeRow},
		{"gate-trace", bothAdapters, (*lab).gatedTraceRow},
		{"gate-logpoint", bothAdapters, (*lab).logpointRow},
		{"gate-writes", bothAdapters, (*lab).writesRow},
		{"gate-first-pass", bothAdapters, (*lab).firstPassRow},
	},
}

// hot is a sidecar with the program of these rows.
type hot struct {
	*sidecar
	*fixture
}

func (l *lab) startHot(env ...string) (h hot, err error) {
	if h.fixture, err = l.compile("gates/hot.c", []string{"weigh", "add", "end"}); err != nil {
		return h, err
	}
	h.sidecar, err = l.startSidecarIn(l.home, append(env, "DEBUGGERMCP_ADAPTER="+l.adapterPath)...)
	return h, err
}

func (h hot) at(mark string) string { return h.place(h.lines[mark]) }

func (h hot) line(mark string, more object) object {
	more["fileFullPath"], more["line"] = h.Source, h.lines[mark]
	return more
}

// afresh makes a side that times some work in a new run, so that each turn pays for arming its gate.
func (h hot) afresh(rounds int, work func() (answer, error)) side {
	return h.inNewSessions(object{"fileFullPath": h.Path, "args": []string{strconv.Itoa(rounds)}}, "start of main", work)
}

var gdbSeconds = regexp.MustCompile(`took (\S+)`)

// onGDB makes a side that times gdb from main to the program's end, and scales that to so many passes.
func (h hot) onGDB(passes int, want string, commands ...string) side {
	return repeated(1, func() (answer, error) {
		gdb, err := harness.GDB.Path()
		if err != nil {
			return answer{}, err
		}
		own, words := h.lab.sized(gdbPasses), []string{"-nx", "-batch", "-ex", "set debuginfod enabled off", "-ex", "start"}
		for _, command := range append(commands, "python import time; began = time.monotonic(); gdb.execute('continue'); print('took', time.monotonic() - began)") {
			words = append(words, "-ex", command)
		}
		output, err := exec.CommandContext(h.lab.ctx, gdb, append(words, "--args", h.Path, strconv.Itoa(own))...).Output()
		found := gdbSeconds.FindSubmatch(output)
		if found == nil || !strings.Contains(string(output), want) {
			return answer{}, fmt.Errorf("gdb's output lacks %q or its time (%w):\n%.2000s", want, err, output)
		}
		took, err := time.ParseDuration(string(found[1]) + "s")
		return answer{took: took / time.Duration(own) * time.Duration(passes)}, err
	})
}

// compareRates is compare for a target of so many times the baseline's rate.
func (l *lab) compareRates(work string, count int, target float64, ours, baseline side) ([]line, error) {
	samples, err := interleave(l.rounds, ours, baseline)
	if err != nil {
		return nil, err
	}
	own, base := float64(count)/median(samples[0]).Seconds(), float64(count)/median(samples[1]).Seconds()
	return []line{{work, []string{fmt.Sprintf("%.0f/s", own), fmt.Sprintf("%.0f/s", base), fmt.Sprintf("%.0f×", own/base), fmt.Sprintf("%.0f×", target), verdict(own >= target*base)}}}, nil
}

// breakAndContinue leaves the adding out of its time.
func (h hot) breakAndContinue(tool string, args object, want ...string) (answer, error) {
	if _, err := h.ask(tool, args, "bound"); err != nil {
		return answer{}, err
	}
	return h.ask("continue_execution", object{"timeoutSeconds": longestWait}, want...)
}

func (l *lab) passesRow(work, argument, format string, first int, onGDB func(h hot) []string) ([]line, error) {
	h, err := l.startHot()
	if err != nil {
		return nil, err
	}
	passes := l.sized(gatedPasses)
	return l.compareRates(work, passes, 1000, h.afresh(2*passes, func() (answer, error) {
		return h.breakAndContinue("add_breakpoint", h.line("weigh", object{argument: fmt.Sprintf(format, passes+first)}), fmt.Sprintf("id = %d,", passes))
	}), h.onGDB(passes, "exited normally", onGDB(h)...))
}

func (l *lab) conditionRow() ([]line, error) {
	return l.passesRow("a false condition", "condition", "item->id == %d", 0, func(h hot) []string {
		return []string{fmt.Sprintf("break %s if item->id == %d", h.at("weigh"), gatedPasses)}
	})
}

func (l *lab) countRow() ([]line, error) {
	return l.passesRow("a hit count", "hitCondition", "%d", 1, func(h hot) []string {
		return []string{"break " + h.at("weigh"), fmt.Sprint("ignore $bpnum ", gatedPasses)}
	})
}

func (l *lab) recordingRow(work string, record func(h hot, hits int) (answer, error)) ([]line, error) {
	h, err := l.startHot()
	if err != nil {
		return nil, err
	}
	hits := l.sized(gatedHits)
	return l.compareRates(work, hits, 20, h.afresh(hits, func() (answer, error) { return record(h, hits) }),
		h.onGDB(hits, "9 1\n", fmt.Sprintf(`dprintf %s,"%%ld %%d\n", item->id, scale`, h.at("add"))))
}

func (l *lab) gatedTraceRow() ([]line, error) {
	return l.recordingRow("a trace of two numbers", func(h hot, hits int) (answer, error) {
		return h.ask("trace_execution", object{"locations": []string{h.at("add")}, "expressions": []string{"item->id", "scale"}, "timeoutSeconds": longestWait},
			fmt.Sprintf("\n%d | %d | %d\nExited", hits, hits-1, (hits-1)%8))
	})
}

func (l *lab) logpointRow() ([]line, error) {
	return l.recordingRow("a logpoint of two numbers", func(h hot, hits int) (answer, error) {
		return h.breakAndContinue("add_logpoint", h.line("add", object{"logMessage": "{item->id} {scale}"}),
			fmt.Sprintf("of %d lines", hits+1), fmt.Sprintf("%d %d\n", hits-1, (hits-1)%8))
	})
}

func (l *lab) writesRow() ([]line, error) {
	h, err := l.startHot()
	if err != nil {
		return nil, err
	}
	pass := l.sized(soughtPass)
	return l.compare("`find_writes` from a hot line", 3, h.afresh(pass+1, func() (answer, error) {
		if _, err := h.ask("continue_execution", object{"until": fmt.Sprintf("%s if item->id == %d", h.at("weigh"), pass)}, "reached"); err != nil {
			return answer{}, err
		}
		settle()
		return h.ask("find_writes", object{"expression": "limit"}, "after 1 write", "the same variables")
	}), repeated(1, func() (answer, error) {
		return h.ask("start_debugging", object{"fileFullPath": h.Path, "args": []string{strconv.Itoa(pass + 1)}, "stopOnEntry": false}, "Exited with code 0")
	}))
}

func (l *lab) firstPassRow() ([]line, error) {
	var sides []side
	for _, mode := range []string{"", "off"} {
		h, err := l.startHot("DEBUGGERMCP_GATES=" + mode)
		if err == nil {
			_, err = h.start(object{"fileFullPath": h.Path, "args": []string{strconv.Itoa(endless)}, "breakpoints": []string{h.at("weigh") + " if scale >= 0"}})
		}
		if err != nil {
			return nil, err
		}
		sides = append(sides, repeated(l.sized(stepsInTurn), func() (answer, error) { return h.ask("continue_execution", nil, "Stopped: breakpoint") }))
	}
	return l.compare("a continue that stops at its first pass", 1.5, sides[0], sides[1])
}

func (l *lab) duktapeRow() ([]line, error) {
	source, err := harness.DuktapeSource()
	if err != nil {
		return nil, err
	}
	before, _, _ := strings.Cut(source, "\t\tins = *curr_pc++;\n")
	loop := fmt.Sprintf("duktape.c:%d if thr->callstack_top > 5000", strings.Count(before, "\n")+1)
	program, err := harness.CachedDuktape("good")
	if err != nil {
		return nil, err
	}
	s, err := l.startSidecar()
	if err != nil {
		return nil, err
	}
	run := func(args object) side {
		return repeated(1, func() (answer, error) {
			script := "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } fib(30)"
			if _, err := s.start(object{"fileFullPath": program, "args": []string{script}}, "start of main"); err != nil {
				return answer{}, err
			}
			settle()
			return s.ask("continue_execution", args, "Exited with code 0", "832040")
		})
	}
	return l.compare("a condition in Duktape's instruction loop", 2, run(object{"until": loop, "timeoutSeconds": longestWait}), run(nil))
}
