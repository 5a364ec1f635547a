package main

import (
	"slices"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

type args = harness.Args

type call struct {
	tool string
	args args
}

// An investigation is the fewest calls that take an agent from an example's symptom to its bug.
type investigation struct {
	example, bug string
	calls        []call
	// rootCause is what the replies must hold between them.
	rootCause []string
	// ordinary marks the six bugs whose total has a target.
	ordinary bool
	hangs    bool
	// alternative marks a longer way to a bug that another row finds within the limit.
	alternative bool
	// attaches has the example started first, outside any debugger.
	attaches bool
	// dumpsCore is a command whose core file the first call opens.
	dumpsCore []string
	// inDuktape has the calls made in a folder with Duktape as it is, in good, and with duktapeBugs, in bad.
	inDuktape bool
}

func start(example string, more args) call {
	more["fileFullPath"] = "build/" + example
	return call{"start_debugging", more}
}

// crash is the whole investigation of a program that dies.
func crash(example string, arguments ...string) []call {
	more := args{"stopOnEntry": false}
	if len(arguments) > 0 {
		more["args"] = arguments
	}
	return []call{start(example, more)}
}

var investigations = slices.Concat(inExamples, inDuktape)

var inExamples = []investigation{
	{
		example: "config", bug: "null pointer", ordinary: true, calls: crash("config", "config/server.conf"),
		rootCause: []string{"SIGSEGV", "config.c:29", "found = NULL", `"port"`, `"port "`},
	},
	{
		example: "histogram", bug: "division by zero, -O2", calls: crash("histogram", "20", "22", "21", "25"),
		rootCause: []string{"division by zero", "histogram.c:23", "low = 20, high = 25", "(histogram->high - histogram->low) / BUCKETS"},
	},
	{
		example: "ring", bug: "failed assert", calls: crash("ring"),
		rootCause: []string{"used(ring) < SLOTS", "ring.c:15", "head = 0, tail = 5"},
	},
	{
		example: "playlist", bug: "heap corruption", calls: crash("playlist"),
		rootCause: []string{"double free", "playlist.c:24", "i = 3"},
	},
	{
		example: "orders", bug: "uncaught exception", ordinary: true,
		calls:     []call{start("orders", args{"stopOnEntry": false, "stdinFile": "orders/orders.csv"})},
		rootCause: []string{"std::out_of_range", "map::at", "orders.cpp:10", `sku = "pad-2"`},
	},
	{
		example: "median", bug: "Rust panic", calls: crash("median"),
		rootCause: []string{"index out of bounds", "median.rs:9", "percent = 100", "rank = 3"},
	},
	{
		example: "frames", bug: "Zig panic", calls: crash("frames"),
		rootCause: []string{"integer overflow", "frames.zig:11", "sum = 252"},
	},
	{
		example: "packages", bug: "stack overflow", ordinary: true, calls: crash("packages"),
		rootCause: []string{"stack overflow", "Plan::install at", "Plan::install_needs at", "repeat"},
	},
	{
		example: "particles", bug: "use after free, ASan", ordinary: true, calls: crash("particles"),
		rootCause: []string{"use-after-free", "particles.cpp:18", "Firework::emit"},
	},
	{
		example: "thumbnails", bug: "crash on another thread, -O2", calls: crash("thumbnails"),
		rootCause: []string{"SIGSEGV", "thumbnails.cpp:30", "beach.jpeg"},
	},
	{
		example: "bank", bug: "deadlock", ordinary: true, hangs: true,
		calls:     []call{start("bank", args{}), {"continue_execution", args{"timeoutSeconds": 2}}, {"pause", args{}}},
		rootCause: []string{"Deadlock", "bank.c:23", "company.lock", "employee.lock", "pay_wages", "take_refunds"},
	},
	{
		example: "roster", bug: "corrupted value", ordinary: true,
		calls:     []call{start("roster", args{"breakpoints": []string{"print_scores"}}), {"find_writes", args{"expression": "team[1].score"}}},
		rootCause: []string{"set_name", "roster.c:13 < main:30"},
	},
	{
		example: "stats", bug: "one sample too many",
		calls: []call{
			{"start_debugging", args{"fileFullPath": "stats/build/stats", "args": []string{"stats/latencies.txt"}, "breakpoints": []string{"average"}}},
			{"find_writes", args{"expression": "samples->values[4]"}},
		},
		rootCause: []string{"count = 5", "140, 140", "samples.c:8"},
	},
	{
		example: "thermostat", bug: "overwritten global",
		calls:     []call{start("thermostat", args{"breakpoints": []string{"thermostat.c:25"}}), {"find_writes", args{"expression": "controller.target"}}},
		rootCause: []string{"thermostat.c:14", "remember", "controller.readings[controller.next++] = degrees"},
	},
	{
		example: "thermostat", bug: "the same, without a second run", alternative: true,
		calls:     []call{start("thermostat", args{}), {"add_watchpoint", args{"expression": "controller.target"}}, {"continue_execution", args{}}},
		rootCause: []string{"Old: 21, new: 15", "thermostat.c:14"},
	},
	{
		example: "limiter", bug: "broken invariant",
		calls: []call{start("limiter", args{}), {"trace_execution", args{
			"locations": []string{"limiter.rs:14"}, "expressions": []string{"second", "self.tokens"}, "stopWhen": "self.tokens > self.capacity",
		}}},
		rootCause: []string{"self.tokens += earned.min(self.capacity)", "capacity = 5, tokens = 7", "earned = 55"},
	},
	{
		example: "routes", bug: "null pointer, core file", dumpsCore: []string{"routes", "Market", "Harbour"},
		calls:     []call{start("routes", args{})},
		rootCause: []string{"SIGSEGV", "routes.c:12", `"Harbour"`, "next = NULL"},
	},
	{
		example: "uptime", bug: "integer overflow, UBSan", calls: crash("uptime", "30"),
		rootCause: []string{"2613600 * 1000", "uptime.c:7", "days = 30"},
	},
	{
		example: "visits", bug: "data race, TSan", calls: crash("visits"),
		rootCause: []string{"data race", "visits.cpp:14", "status = 503"},
	},
	{
		example: "tickets", bug: "abort", calls: crash("tickets"),
		rootCause: []string{"SIGABRT", "tickets.c:12", "state = ESCALATED"},
	},
	{
		example: "poller", bug: "endless loop, attached", hangs: true, attaches: true,
		calls:     []call{{"start_debugging", args{}}},
		rootCause: []string{"attached", "expected = 7"},
	},
	{
		example: "pager", bug: "division by zero, no source", calls: crash("pager", "120", "all"),
		rootCause: []string{"division by zero", "page_count", "idiv"},
	},
}
