package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

var onGDB = route{"gdb", &harness.GDB}

// A column is an adapter, with the fixture in its language and the words that differ in that.
type column struct {
	route
	fixture string
	// sum is the tally's field, and crash how the fixture's fault is told.
	sum, crash string
}

var columns = []column{
	{onCodeLLDB, "tally.c", "tally->sum", "SIGSEGV, null pointer access"},
	{onLLDBDAP, "tally.c", "tally->sum", "SIGSEGV, null pointer access"},
	{onGDB, "tally.c", "tally->sum", "SIGSEGV, null pointer access"},
	{route{"delve", &harness.Delve}, "tally.go", "tally.sum", "panic: runtime error: invalid memory address or nil pointer dereference"},
	{route{"debugpy", &harness.Debugpy}, "tally.py", "tally.sum", "uncaught AttributeError: 'NoneType' object has no attribute 'value'"},
}

// withGoCache keeps an agent's empty home folder from making Go build its standard library.
func withGoCache(t *testing.T) func(*harness.AgentOptions) {
	cache, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output()
	config, configErr := os.UserConfigDir()
	if err != nil || configErr != nil {
		t.Fatal(err, configErr)
	}
	return func(options *harness.AgentOptions) {
		options.Env = append(options.Env, "GOCACHE="+strings.TrimSpace(string(cache)), "XDG_CONFIG_HOME="+config, "GOWORK=off", "KEPT=kept")
	}
}

// A probe takes one adapter through the capabilities, each from where the last left the program.
type probe struct {
	*script
	column
	file string
	// refusal is set when the adapter has declined the capability being tried.
	refusal bool
}

// tries makes a call that must either say the wanted texts, or be declined with the adapter's name and a remedy.
func (p *probe) tries(tool string, arguments args, wants ...string) {
	p.t.Helper()
	reply := p.Call(tool, arguments)
	if p.refusal = regexp.MustCompile(`[tT]he ` + p.name + ` adapter [^;\n]*(cannot|does not)[^;\n]*; \w+`).MatchString(reply.Text); p.refusal {
		return
	}
	if reply.IsError {
		p.t.Fatalf("%s neither works nor is declined clearly: %s", tool, reply.Text)
	}
	mustSay(p.t, reply.Text, wants...)
}

func (p *probe) sees(tool string, arguments args, wants ...string) string {
	p.t.Helper()
	reply := p.OK(tool, arguments)
	mustSay(p.t, reply, wants...)
	return reply
}

// qualified spells a function's name so that no library's shares it.
func (p *probe) qualified(function string) string {
	if p.fixture == "tally.go" {
		return "main." + function
	}
	return function
}

var oddArguments = []string{"`id`", "$(id) ${HOME}", `"a" 'b' \`, "*", ""}

var capabilities = []struct {
	title string
	check func(*probe)
}{
	{"Stop at the start", func(p *probe) {
		start := args{"fileFullPath": p.file, "args": append([]string{"crash"}, oddArguments...), "env": []string{"ODD=$(id) `x`"}}
		p.sees("start_debugging", start, "Stopped: at the ", " at "+p.fixture)
		p.sees("debugger_getState", nil, `"route":"headless","adapter":"`+p.name+`"`)
	}},
	{"Function breakpoints", func(p *probe) {
		p.sees("add_breakpoint", args{"function": p.qualified("count")}, ": bound")
		p.sees("continue_execution", nil, "Stopped: breakpoint 1", "count at ", "passes = 10")
	}},
	{"Conditions", func(p *probe) {
		p.OK("add_breakpoint", p.line("body", args{"condition": "i == 2"}))
		p.sees("continue_execution", nil, "Stopped: breakpoint 2", p.at("body"), "i = 2")
	}},
	{"Hit conditions, also with a condition", func(p *probe) {
		p.OK("add_breakpoint", p.line("body", args{"condition": "i > 3", "hitCondition": "2"}))
		p.sees("continue_execution", nil, "i = 5")
	}},
	{"A condition that fails stops, and says why", func(p *probe) {
		p.OK("add_breakpoint", p.line("body", args{"condition": "nosuch > 1"}))
		p.sees("continue_execution", nil, "could not be evaluated", "nosuch", "i = 6")
		p.OK("clear_all_breakpoints", nil)
	}},
	{"Steps that show what changed", func(p *probe) { p.sees("step_over", nil, p.at("last"), "Changed: tally = ", " 21") }},
	{"Logpoints, and `until`", func(p *probe) {
		p.OK("add_logpoint", p.line("body", args{"logMessage": "i={i} 100%"}))
		p.sees("continue_execution", args{"until": p.at("done")}, "reached the until location", "  i=7 100%\n  i=8 100%\n  i=9 100%")
		p.OK("clear_all_breakpoints", nil)
	}},
	{"Arguments, fields and globals", func(p *probe) {
		capture(p.t, p.sees("get_variables_values", args{"scope": "all"}, "passes: int = 10", "limit: int = 10"), `^tally: .*(sum)(:| =) 45`)
	}},
	{"A far page of a container", func(p *probe) {
		page := refAfter(p.t, p.OK("evaluate_expression", args{"expression": "squares"}), "^squares")
		page["start"], page["count"] = 4000, 2
		p.sees("debugger_listVariables", page, "4000", "= 16000000\n", "= 16008001\n998 more")
	}},
	{"Assignment", func(p *probe) {
		p.sees("evaluate_expression", args{"expression": p.sum + " = 100"}, p.sum+" = 100")
		capture(p.t, p.OK("get_variables_values", nil), `(sum)(:| =) 100`)
	}},
	{"Calls in expressions", func(p *probe) {
		call := "twice(21)"
		if p.fixture == "tally.go" {
			call = "call " + call
		}
		p.sees("evaluate_expression", args{"expressions": []string{call, "passes"}}, "= 42", "passes = 10")
	}},
	{"`list_threads`", func(p *probe) { p.sees("list_threads", nil, "count", p.at("done")) }},
	{"`debugger_readRegisters`", func(p *probe) { p.tries("debugger_readRegisters", nil, "rip = 0x", "rsp = 0x") }},
	{"`debugger_readMemory`", func(p *probe) { p.tries("debugger_readMemory", args{"address": "&limit", "count": 4}, "0a 00 00 00") }},
	{"`disassemble`", func(p *probe) { p.tries("disassemble", nil, "> 0x", p.at("done")) }},
	{"`debugger_executeLldbCommand`", func(p *probe) { p.tries("debugger_executeLldbCommand", args{"command": "bt"}, p.at("call")) }},
	{"`add_watchpoint`", func(p *probe) {
		p.tries("add_watchpoint", args{"expression": "limit"}, "Watchpoint")
		p.OK("clear_all_breakpoints", nil)
	}},
	{"The return value after `step_out`", func(p *probe) { p.tries("step_out", nil, "Returned: 100", p.at("call")) }},
	{"`step_into`", func(p *probe) {
		p.OK("continue_execution", args{"until": p.at("print")})
		p.sees("step_into", nil, "twice at ", "n = 100")
	}},
	{"Crash reports", func(p *probe) {
		p.sees("continue_execution", nil, "Stopped: "+p.crash, "fail at "+p.at("crash"), "attempts = 4")
		p.sees("debugger_getState", nil, p.crash)
	}},
	{"Output, literal arguments and added environment", func(p *probe) {
		p.sees("get_output", nil, "result 200", "  ["+strings.Join(oddArguments, "]\n  [")+"]", "ODD=$(id) `x` KEPT=kept")
		capture(p.t, p.OK("continue_execution", nil), `^(Killed by SIGSEGV|Exited with code [12])\.`)
	}},
	{"`find_writes`", func(p *probe) {
		p.sees("start_debugging", args{"fileFullPath": p.file, "args": []string{"ask"}, "breakpoints": []string{p.at("last") + " if i == 1"}}, "i = 1")
		p.tries("find_writes", args{"expression": p.sum}, p.at("body"))
	}},
	{"`trace_execution`", func(p *probe) {
		p.tries("trace_execution", args{"locations": []string{p.at("body")}, "expressions": []string{"i * 111"}, "maxHits": 2}, "222", "333")
	}},
	{"`send_input`, and the exit code", func(p *probe) {
		p.OK("send_input", args{"text": "hello\n"})
		p.sees("continue_execution", nil, "Exited with code 3.", "got hello")
	}},
	{"`pause`", func(p *probe) {
		p.sees("start_debugging", args{"fileFullPath": p.file, "args": []string{"wait"}, "breakpoints": []string{p.at("wait")}}, "Stopped: breakpoint")
		p.OK("clear_all_breakpoints", nil)
		p.sees("continue_execution", args{"timeoutSeconds": 0.1}, "Still running")
		p.sees("pause", nil, "Stopped: paused", "main at "+p.fixture)
	}},
}

// TestAdapterCapabilities also holds the table in docs/adapters.md to what it found.
func TestAdapterCapabilities(t *testing.T) {
	var mu sync.Mutex
	wanted, results := map[string]column{}, map[string][]string{}
	for _, c := range columns {
		wanted[c.name] = c
	}
	for _, version := range olderVersions() {
		older := columns[1]
		older.route = onOlderLLDBDAP(version)
		wanted[olderTitle(version)] = older
	}
	t.Run("on", func(t *testing.T) {
		for title, c := range wanted {
			t.Run(title, func(t *testing.T) {
				t.Parallel()
				p := &probe{script: c.begin(t, withGoCache(t)), column: c}
				p.file = p.build(c.fixture)
				var cells []string
				for _, capability := range capabilities {
					t.Log(capability.title)
					p.refusal = false
					capability.check(p)
					cells = append(cells, map[bool]string{false: "yes", true: "no"}[p.refusal])
				}
				mu.Lock()
				defer mu.Unlock()
				results[title] = cells
			})
		}
	})
	if len(results) == len(wanted) { // not after a failure, or a -run that chose some
		matchCapabilityTable(t, results)
	}
}

func olderTitle(version int) string { return fmt.Sprintf("lldb-dap %d", version) }

// capabilityTable keeps the stored cells of the versions that only the long mode runs.
func capabilityTable(results map[string][]string, stored string) string {
	var titles []string
	for _, c := range columns {
		titles = append(titles, c.name)
	}
	for _, version := range slices.Backward(harness.OlderLLDBVersions) {
		titles = append(titles, olderTitle(version))
	}
	rows := []string{"| | " + strings.Join(titles, " | ") + " |", "|---|" + strings.Repeat("---|", len(titles))}
	for row, capability := range capabilities {
		start := "| " + capability.title + " |"
		_, rest, _ := strings.Cut(stored, start)
		line, _, _ := strings.Cut(rest, "\n")
		cells := append(strings.Fields(strings.ReplaceAll(line, "|", "")), slices.Repeat([]string{"?"}, len(titles))...)[:len(titles)]
		for i, title := range titles {
			if found, ran := results[title]; ran {
				cells[i] = found[row]
			}
		}
		rows = append(rows, start+" "+strings.Join(cells, " | ")+" |")
	}
	return strings.Join(rows, "\n") + "\n"
}

func matchCapabilityTable(t *testing.T, results map[string][]string) {
	const begin, end = "<!-- capabilities -->\n", "<!-- /capabilities -->"
	path := harness.RepoPath("docs", "adapters.md")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(page), begin)
	stored, after, _ := strings.Cut(rest, end)
	want := before + begin + capabilityTable(results, stored) + end + after
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(string(page), want); diff != "" {
		t.Errorf("docs/adapters.md is out of date; write it with: go test ./e2e -run TestAdapterCapabilities -long -update\n%s", diff)
	}
}

// TestScenariosOnGDB holds gdb to the scenarios' assertions. Their transcripts are in LLDB's words.
func TestScenariosOnGDB(t *testing.T) {
	plays := map[string]func(*script){"crashes": gdbCrashes, "attach": gdbAttach}
	for _, name := range []string{"stepping", "two-breakpoints", "logpoints", "late-library", "crash", "input", "literal-text", "flood", "tour-cpp"} {
		plays[name] = scenarios[name]
	}
	for name, play := range plays {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			play(onGDB.begin(t))
		})
	}
}

func gdbCrashes(s *script) {
	faults := s.build("faults.c")
	mustSay(s.t, s.OK("start_debugging", freeRun(faults, "assert")), "assertion failed: amount <= from->balance", "amount = 31")
	mustSay(s.t, s.OK("start_debugging", freeRun(faults, "kill")), "Killed by SIGKILL")
	mustSay(s.t, s.OK("start_debugging", freeRun(s.build("throws.cpp"))), "uncaught C++ exception QuotaError: over quota", "wanted = 1")
	mustSay(s.t, s.OK("start_debugging", freeRun(s.build("panics.rs"))), "panic: index out of bounds", "place = 3")
}

func gdbAttach(s *script) {
	service := s.startService()
	mustSay(s.t, s.OK("start_debugging", args{"pid": service.pid}), "Stopped: attached", "main at "+s.at("wait"))
	s.OK("stop_debugging", nil)
	service.mustRunUntraced(1)
}

func TestDelveBuildsAPackage(t *testing.T) {
	t.Parallel()
	s := columns[3].begin(t, withGoCache(t))
	s.write("app é/go.mod", "module app\n\ngo 1.21\n")
	main := s.write("app é/main.go", "package main\n\nfunc main() {\n\tblock(7)\n}\n")
	mustSay(t, s.Fails("start_debugging", args{"fileFullPath": main, "stopOnEntry": false}), "build failed", "main.go:4:2: undefined: block", "restart_debugging")
	s.write("app é/block.go", "package main\n\nfunc block(n int) {\n\tmake(chan int) <- n\n}\n")
	mustSay(t, s.OK("restart_debugging", nil), "fatal error: all goroutines are asleep", "main.block at ", "n = 7")
	mustSay(t, s.OK("start_debugging", args{"fileFullPath": filepath.Dir(main)}), "main.main at ")
	if files, _ := os.ReadDir(filepath.Dir(main)); len(files) != 3 {
		t.Errorf("the build left files in the user's folder: %v", files)
	}
}

func TestDebugpyUsesTheProjectsInterpreter(t *testing.T) {
	t.Parallel()
	s := columns[4].begin(t)
	app := s.write("project é/src/app.py", "import json, sys\nprint(sys.prefix)\n\n\ndef load(text):\n    return json.loads(text)\n\n\nload(input())\n")
	environment := filepath.Join(s.folder, "project é", ".venv")
	if output, err := exec.CommandContext(t.Context(), "python3", "-m", "venv", "--without-pip", environment).CombinedOutput(); err != nil {
		t.Fatalf("python3 -m venv: %v\n%s", err, output)
	}
	// The library raises it, and the report is of the caller.
	mustSay(t, s.OK("start_debugging", args{"fileFullPath": app, "stdin": "nonsense\n", "stopOnEntry": false}),
		"JSONDecodeError: Expecting value", "load at project é/src/app.py:6", "text = 'nonsense'", environment)
}
