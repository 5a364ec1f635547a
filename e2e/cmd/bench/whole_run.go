package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

const (
	// fibScript makes Duktape call its own functions about a million times.
	fibScript, fibResult = "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } fib(19)", "4181"
	allocations          = 1_000_000
)

var wholeRunTable = table{
	columns: speedTable.columns,
	rows: []row{
		{"run-calls", bothAdapters, (*lab).callsRow},
		{"run-compare", bothAdapters, (*lab).compareRow},
		{"run-back", bothAdapters, (*lab).backRow},
		{"run-heap", bothAdapters, (*lab).heapRow},
	},
}

// command makes a side that times another program, whose output must hold want.
func (l *lab) command(want string, words ...string) side {
	return repeated(1, func() (answer, error) {
		began := time.Now()
		output, err := exec.CommandContext(l.ctx, words[0], words[1:]...).CombinedOutput()
		if !strings.Contains(string(output), want) {
			return answer{}, fmt.Errorf("the output of %s, which scripts/bench installs, lacks %q (%w):\n%.2000s", words[0], want, err, output)
		}
		return answer{took: time.Since(began)}, nil
	})
}

// after makes a side that times one call.
func (s *sidecar) after(launch object, stop, tool string, args object, want ...string) side {
	return s.inNewSessions(launch, stop, func() (answer, error) { return s.ask(tool, args, want...) })
}

func (l *lab) besideUftrace(work string, target float64, ours func(s *sidecar, launch object) side) ([]line, error) {
	program, err := harness.CachedDuktape("good")
	if err != nil {
		return nil, err
	}
	s, err := l.startSidecar()
	if err != nil {
		return nil, err
	}
	records := filepath.Join(l.home, "uftrace")
	uftrace := l.command(fibResult, "uftrace", "record", "-d", records, "-P", ".", "-a", program, fibScript)
	return l.compare(work, target, ours(s, object{"fileFullPath": program, "args": []string{fibScript}}), func() ([]time.Duration, error) {
		took, err := uftrace()
		return took, cmp.Or(err, os.RemoveAll(records))
	})
}

func (l *lab) callsRow() ([]line, error) {
	return l.besideUftrace("`trace_calls` over all of Duktape", 2, func(s *sidecar, launch object) side {
		return s.after(launch, "start of main", "trace_calls", object{"timeoutSeconds": longestWait}, "Most called", "Exited with code 0", fibResult)
	})
}

// compareRow has the runs part near their end, so that all three are followed that far.
func (l *lab) compareRow() ([]line, error) {
	const lastCall = "DUK_EXTERNAL void duk_gc(duk_hthread *thr, duk_uint_t flags) {"
	good, err := harness.CachedDuktape("late", lastCall, lastCall+"\n\tflags = 1;")
	if err != nil {
		return nil, err
	}
	return l.besideUftrace("`compare_runs` on the same", 5, func(s *sidecar, launch object) side {
		return s.after(launch, "start of main", "compare_runs", object{"fileFullPath": good}, "The runs part in duk_gc")
	})
}

func (l *lab) backRow() ([]line, error) {
	h, err := l.startHot()
	if err != nil {
		return nil, err
	}
	passes := l.sized(soughtPass)
	launch := object{"fileFullPath": h.Path, "args": []string{strconv.Itoa(passes)}}
	return l.compare("`go_back` to the 10 millionth pass", 4, h.afresh(passes, func() (answer, error) {
		if _, err := h.ask("continue_execution", object{"until": h.at("end")}, "reached"); err != nil {
			return answer{}, err
		}
		settle()
		a, err := h.ask("go_back", object{"to": h.at("weigh")}, fmt.Sprintf("pass %d of", passes), fmt.Sprintf("id = %d,", passes-1))
		return a, cmp.Or(err, h.stop())
	}), repeated(1, func() (answer, error) {
		launch["stopOnEntry"] = false
		return h.ask("start_debugging", launch, "Exited with code 0")
	}))
}

func (l *lab) heapRow() ([]line, error) {
	f, err := l.compile("calls/past.c", []string{"stale"})
	if err != nil {
		return nil, err
	}
	s, err := l.startSidecar()
	if err != nil {
		return nil, err
	}
	count := strconv.Itoa(l.sized(allocations))
	return l.compare("a heap block's life", 1, s.after(object{"fileFullPath": f.Path, "args": []string{count}, "stopOnEntry": false}, "SIGFPE",
		"find_writes", object{"expression": "first->owner"}, "allocated by new_note", "freed by drop", "(after it was freed) by main at "+f.place(f.lines["stale"])),
		l.command("free'd", "valgrind", f.Path, count))
}
