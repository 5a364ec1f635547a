package e2e

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// scenarios is the one table that runs on every route. What a scenario does
// with say and refused is held to its transcript in testdata/golden.
var scenarios = map[string]func(*script){
	"stepping":          stepping,
	"two-breakpoints":   twoBreakpoints,
	"conditions":        conditions,
	"logpoints":         logpoints,
	"unbound":           unbound,
	"paths":             paths,
	"late-library":      lateLibrary,
	"restart":           restart,
	"expressions":       expressions,
	"raw-commands":      rawCommands,
	"long-waits":        longWaits,
	"crash":             crash,
	"input":             input,
	"literal-text":      literalText,
	"flood":             flood,
	"no-debug-info":     noDebugInfo,
	"cannot-start":      cannotStart,
	"tour-cpp":          tour("shapes.cpp"),
	"tour-rust":         tour("shapes.rs"),
	"tour-zig":          tour("shapes.zig"),
	"values-c":          valueTable("values.c"),
	"values-cpp":        valueTable("values.cpp"),
	"values-rust":       valueTable("values.rs"),
	"values-zig":        valueTable("values.zig"),
	"chains-cpp":        valueTable("chains.cpp"),
	"chains-rust":       valueTable("chains.rs"),
	"chains-zig":        valueTable("chains.zig"),
	"million-cpp":       valueTable("huge.cpp"),
	"million-rust":      valueTable("huge.rs"),
	"library-stepping":  libraryStepping,
	"container-filters": containerFilters,
}

// addScenarios lets a file on one subject add its own to the table.
func addScenarios(more map[string]func(*script)) { maps.Copy(scenarios, more) }

// The editor adds nothing to these that a scenario beside them does not cover, so they run there only in the long mode.
var usuallyHeadless = []string{
	"values-c", "values-cpp", "values-zig", "chains-cpp", "chains-rust", "chains-zig", "million-cpp", "million-rust", "layouts-rust", "layouts-zig",
	"calls-zig", "formats", "template-names", "container-filters", "kept-values", "crash-aborts", "crash-divisions", "crash-faults",
	"source-gone", "debug-files", "googletest", "hang-contention", "hang-rust", "hang-busy-languages", "tour-zig", "no-debug-info", "remote-faults",
	"crash-sanitizers", "crash-exceptions", "hang-deadlocks", "no-source", "tour-cpp", "library-stepping", "said-once", "inheritance", "disassemble",
}

func TestScenarios(t *testing.T) {
	for name, play := range scenarios {
		routes := allRoutes
		if !*long && slices.Contains(usuallyHeadless, name) {
			routes = headlessRoutes
		}
		t.Run(name, func(t *testing.T) {
			onRoutes(t, routes, func(t *testing.T, r route) {
				s := r.begin(t)
				play(s)
				s.matchGolden(name)
			})
		})
	}
}

func stepping(s *script) {
	mustSay(s.t, s.runTo("cart.c", "first"), "Locals: cart = ")
	var sizes []int
	for range 7 {
		sizes = append(sizes, len(s.say("step_over", nil)))
	}
	if slices.Sort(sizes); sizes[len(sizes)/2] > 200 {
		s.t.Errorf("the steps took %v bytes, and the median may be 200", sizes)
	}
	s.say("restart_debugging", nil)
	s.say("step_over", args{"count": "2"})
	s.say("step_into", nil)
	old := refAfter(s.t, s.OK("get_variables_values", nil), "^item: ")
	mustSay(s.t, s.say("step_out", nil), "Returned: 6")
	s.refused("debugger_listVariables", old)
	s.say("wait_for_stop", args{"timeoutSeconds": 0})
	s.say("continue_execution", args{"until": s.at("accumulate") + " if i == 2"})
	s.say("continue_execution", args{"until": s.at("print")})
	mustSay(s.t, s.OK("step_over", args{"count": 1000}), "Exited with code 3", "of 1000; the rest were not made")
	s.say("stop_debugging", nil)
}

func twoBreakpoints(s *script) {
	program := s.build("cart.c")
	s.say("add_breakpoint", s.line("main", nil))
	s.say("add_breakpoint", s.line("exit", nil))
	s.say("start_debugging", args{"fileFullPath": program})
	s.say("continue_execution", nil)
	mustSay(s.t, s.say("get_output", nil), "Cart v1", "done")
	s.say("list_breakpoints", nil)
	mustSay(s.t, s.say("continue_execution", nil), "code 3")
	s.say("get_output", args{"filter": "due"})
	s.refused("step_over", nil)
	s.say("remove_breakpoint", args{"id": 1})
	s.refused("remove_breakpoint", args{"id": 1})
	s.say("clear_all_breakpoints", nil)
	s.say("start_debugging", args{"fileFullPath": program, "expressions": []string{"discount * 2"}})
	s.say("step_over", nil)
}

func conditions(s *script) {
	program := s.build("count.c")
	s.refused("add_breakpoint", s.line("body", args{"condition": "i =="}))
	s.refused("add_breakpoint", s.line("body", args{"condition": "i = 7"}))
	s.refused("add_breakpoint", s.line("body", args{"hitCondition": "%0"}))
	s.say("add_breakpoint", s.line("body", args{"condition": "i == 7"}))
	mustSay(s.t, s.say("start_debugging", args{"fileFullPath": program}), "i = 7")
	mustSay(s.t, s.say("continue_execution", nil), "Exited")

	s.say("add_breakpoint", s.line("body", args{"hitCondition": "2"}))
	mustSay(s.t, s.say("restart_debugging", nil), "i = 1")
	s.say("add_breakpoint", s.line("body", args{"condition": "p->sum > 2 && i / 2 == 1"}))
	mustSay(s.t, s.say("continue_execution", nil), "i = 3")
	s.say("add_breakpoint", s.line("body", args{"hitCondition": "%2"}))
	mustSay(s.t, s.say("continue_execution", nil), "i = 5")
	s.refused("add_breakpoint", s.line("body", args{"condition": "i 7"}))
	s.say("add_breakpoint", s.line("body", args{"condition": "nosuch > 1"}))
	mustSay(s.t, s.say("continue_execution", nil), "could not be evaluated", "nosuch")
	s.say("add_breakpoint", s.line("body", nil))
	mustSay(s.t, s.say("continue_execution", nil), "i = 7")
}

func logpoints(s *script) {
	program := s.build("count.c")
	s.say("add_logpoint", s.line("body", args{"logMessage": "i={i} sum={p->sum} {v.size()} {i,q} `1+1` $(id) {"}))
	if reply := s.say("start_debugging", args{"fileFullPath": program, "args": []string{"5"}}); strings.Count(reply, "  i=") != 5 {
		s.t.Errorf("want five messages and no stop:\n%s", reply)
	}
}

func unbound(s *script) {
	s.build("spin.c")
	s.say("add_breakpoint", s.line("start", nil))
	program := s.build("cart.c")
	s.refused("add_breakpoint", args{"fileFullPath": "cart.c", "line": 999})
	s.refused("add_breakpoint", args{"fileFullPath": "nosuch.c", "line": 1})
	s.refused("start_debugging", args{"fileFullPath": program, "breakpoints": []string{"cart.c"}})
	s.say("start_debugging", args{"fileFullPath": program, "breakpoints": []string{s.at("comment"), "no_such_function"}})
	s.say("add_breakpoint", args{"function": "line_total"})
	s.say("list_breakpoints", nil)
	s.refused("continue_execution", args{"until": "nowhere"})
	mustSay(s.t, s.say("continue_execution", nil), "never bound")
}

// gcc compiles in a folder, under the spelling given, as a shell that has changed into it would.
func (s *script) gcc(dir string, arguments ...string) {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), s.compiler(harness.GCC), append([]string{"-g"}, arguments...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "PWD="+dir)
	if output, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("gcc: %v\n%s", err, output)
	}
}

// write saves a file in the workspace, and returns its path.
func (s *script) write(name, text string) string {
	s.t.Helper()
	path := filepath.Join(s.folder, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o750))
	s.must(os.WriteFile(path, []byte(text), 0o700))
	s.t.Cleanup(func() { _ = os.RemoveAll(filepath.Join(s.folder, strings.Split(name, "/")[0])) })
	return path
}

// As Windows editors save it.
const tinyProgram = "\uFEFFint main(void) {\r\n    int café = 1;\r\n    return café;\r\n}\r\n"

func paths(s *script) {
	source := s.write("paths/réal dir/tiny.c", tinyProgram)
	s.write("paths/other/tiny.c", tinyProgram)
	realDir, link := filepath.Dir(source), filepath.Join(s.folder, "paths", "link")
	s.must(os.Symlink(realDir, link))
	s.gcc(realDir, "tiny.c", "-o", "../direct")
	s.gcc(link, "tiny.c", "-o", "../linked")
	s.gcc(realDir, "tiny.c", "-o", "../moved", "-fdebug-prefix-map="+realDir+"=/built/else`where")

	s.refused("add_breakpoint", args{"fileFullPath": "tiny.c", "line": 3})
	for _, start := range []args{
		{"fileFullPath": "paths/direct", "breakpoints": []string{"paths/link/tiny.c:3"}},
		{"fileFullPath": "paths/linked", "breakpoints": []string{source + ":3"}},
		{"fileFullPath": "paths/direct", "breakpoints": []string{"tiny.c:3"}},
		{"fileFullPath": "paths/moved", "breakpoints": []string{"tiny.c:3"}, "sourceMap": []string{"/built/else`where=paths/réal dir"}},
	} {
		mustSay(s.t, s.say("start_debugging", start), "> 3 ", "café = 1")
		s.OK("stop_debugging", nil)
	}

	later := time.Now().Add(time.Hour)
	s.must(os.Chtimes(source, later, later))
	mustSay(s.t, s.say("start_debugging", args{"fileFullPath": "paths/direct"}), "newer than")
	mustSay(s.t, s.say("add_breakpoint", args{"fileFullPath": "tiny.c", "line": 3}), "newer than")
}

func lateLibrary(s *script) {
	dir := filepath.Dir(s.write("plugin/greet.c", "int greet(int n) {\n    return n + 1;\n}\n"))
	s.gcc(dir, "greet.c", "-shared", "-fPIC", "-o", "greet.so")
	s.say("start_debugging", args{"fileFullPath": s.build("loader.c"), "args": []string{"plugin/greet.so"}})
	mustSay(s.t, s.say("add_breakpoint", args{"fileFullPath": "greet.c", "line": 2}), "not bound", "loads later")
	mustSay(s.t, s.say("continue_execution", nil), "n = 41")
	s.say("list_breakpoints", nil)
}

func restart(s *script) {
	dir := filepath.Dir(s.write("again/main.c", "int main(void) {\n    int version = VERSION;\n    return version;\n}\n"))
	s.gcc(dir, "main.c", "-DVERSION=1", "-o", "app")
	first := s.say("start_debugging", args{"fileFullPath": "again/app", "breakpoints": []string{"again/main.c:3"}})
	s.must(os.Remove(filepath.Join(dir, "app")))
	s.refused("restart_debugging", nil)
	mustSay(s.t, s.say("evaluate_expression", args{"expression": "version"}), "= 1")
	s.gcc(dir, "main.c", "-DVERSION=2", "-o", "app")
	session := capture(s.t, first, `^(Session s\d+\s)`)
	mustSay(s.t, s.say("restart_debugging", nil), session, "version = 2")
	s.say("continue_execution", nil)
	mustSay(s.t, s.say("restart_debugging", nil), session, "version = 2")
	mustNotSay(s.t, s.say("start_debugging", args{"fileFullPath": "again/app"}), session)
	if live := stateOf(s.t, s.TestAgent).Sessions; len(live) != 1 {
		s.t.Errorf("the second start should replace the first: %+v", live)
	}
	s.say("list_breakpoints", nil)
}

func expressions(s *script) {
	s.runTo("count.c", "body")
	s.say("evaluate_expression", args{"expression": "*p"})
	s.say("evaluate_expression", args{"expressions": `["p", "a + b", "7/2", "nosuch", "1/0", "after"]`})
	s.refused("evaluate_expression", args{"expression": "p->"})
	s.say("evaluate_expression", args{"expression": "p->sum = 100"})
	s.say("evaluate_expression", args{"expression": "argc", "frame": 1})
	s.say("get_variables_values", args{"scope": "all"})
	s.say("debugger_listVariables", refAfter(s.t, s.say("debugger_listStackFrames", args{"count": 1}), "^#0"))
	s.say("remove_breakpoint", s.line("body", nil))
	mustSay(s.t, s.say("continue_execution", args{"until": s.at("done")}), "sum = 145")
}

func rawCommands(s *script) {
	s.runTo("cart.c", "amount")
	mustSay(s.t, s.OK("debugger_executeLldbCommand", args{"command": "memory read --count 4 &banner"}), "43 61 72 74")
	s.say("debugger_executeLldbCommand", args{"command": "frame variable total", "frame": 1})
	s.say("debugger_executeLldbCommand", args{"command": "frame variable item->price"})
	mustSay(s.t, s.Fails("debugger_executeLldbCommand", args{"command": "frame variable --bogus"}), "unknown")
	s.refused("debugger_executeLldbCommand", args{"command": "script"})
	mustSay(s.t, s.OK("debugger_executeLldbCommand", args{"command": "thread step-over"}), "Stopped: step", "amount = 6")
	s.say("step_over", nil)
}

// awaitBusy returns once the program has used more processor time than it takes to reach an endless loop.
func (s *script) awaitBusy() {
	s.t.Helper()
	links, _ := filepath.Glob("/proc/[0-9]*/exe")
	index := slices.IndexFunc(links, func(link string) bool {
		target, _ := os.Readlink(link)
		return target == s.program.Path
	})
	if index < 0 {
		s.t.Fatal("the program has no process")
	}
	userTicks := func() int {
		stat, err := os.ReadFile(filepath.Join(filepath.Dir(links[index]), "stat"))
		s.must(err)
		ticks, err := strconv.Atoi(strings.Fields(string(stat))[13])
		s.must(err)
		return ticks
	}
	before := userTicks()
	harness.MustAwait(s.t, "the program to spin", func() error {
		if userTicks() < before+2 {
			return errNotYet
		}
		return nil
	})
}

func longWaits(s *script) {
	s.runTo("spin.c", "call")
	s.refused("evaluate_expression", args{"expression": "forever()", "timeoutSeconds": 1})
	mustSay(s.t, s.say("step_over", args{"timeoutSeconds": 0.2}), "Still running")
	s.refused("get_variables_values", nil)
	mustSay(s.t, s.say("step_over", args{"timeoutSeconds": 0.2}), "only waited")
	s.awaitBusy()
	mustSay(s.t, s.say("pause", nil), "paused")

	// A pause ends another call's wait, however long that asked for, and both report it.
	waited := s.inBackground("continue_execution", args{"timeoutSeconds": 600})
	awaitState(s.t, s.TestAgent, "running")
	mustSay(s.t, s.OK("pause", nil), "paused", s.at("spin"))
	mustSay(s.t, (<-waited).Text, "paused", s.at("spin"))

	s.say("evaluate_expression", args{"expression": "keep_going = 0"})
	mustSay(s.t, s.say("continue_execution", nil), "Exited")
}

func crash(s *script) {
	s.say("start_debugging", args{"fileFullPath": s.build("count.c"), "args": []string{"1", "crash"}, "breakpoints": []string{s.at("done")}})
	mustSay(s.t, s.OK("continue_execution", nil), "SIGSEGV", s.at("crash"), "nothing = NULL")
	mustSay(s.t, s.OK("debugger_getState", nil), "SIGSEGV")
}

func input(s *script) {
	program := s.build("echo.c")
	s.say("start_debugging", args{"fileFullPath": program, "stdin": "one\ntwo", "stopOnEntry": "false"})
	s.write("lines.txt", "from a file\n")
	s.say("start_debugging", args{"fileFullPath": program, "stdinFile": "lines.txt"})
	s.refused("send_input", args{"text": "more\n"})

	s.say("start_debugging", args{"fileFullPath": program, "breakpoints": []string{s.at("read")}})
	s.say("clear_all_breakpoints", nil)
	s.say("send_input", args{"text": "early\n"})
	s.say("continue_execution", args{"until": s.at("read")})
	// The step outlasts its wait, as the program waits for input; it is sent once, and its stop is reported later.
	mustSay(s.t, s.OK("step_over", args{"timeoutSeconds": 0.2}), "Still running", "send_input")
	mustSay(s.t, s.OK("send_input", args{"text": "late\n", "timeoutSeconds": 45}), s.at("echo"))
	s.OK("continue_execution", args{"timeoutSeconds": 0})
	s.OK("send_input", args{"text": "Stopped: not really\n"})
	mustSay(s.t, s.say("send_input", args{"close": true, "timeoutSeconds": 45}), "Exited with code 3")
}

func literalText(s *script) {
	odd := []string{"`1+1`", "$(id) ${env:HOME} ${command:x}", `"a" 'b' \`, "*", "~", "two\nlines", ""}
	name := "odd `1+1` $(id) 'é\"/${workspaceFolder}"
	built, err := os.ReadFile(filepath.Join(s.folder, s.build("arguments.c")))
	s.must(err)
	s.write(name, string(built))
	s.say("start_debugging", args{
		"fileFullPath": name, "workingDirectory": filepath.Dir(name), "args": odd, "env": []string{"ODD=" + odd[1] + "=`x`"}, "stopOnEntry": false,
	})
}

func flood(s *script) {
	s.say("start_debugging", args{"fileFullPath": s.build("flood.c"), "stopOnEntry": false})
	mustSay(s.t, s.OK("get_output", nil), "  line 0 ", "More (10001 lines in all): get_output(start=")
	s.say("get_output", args{"start": 9998})
	s.say("get_output", args{"filter": "line 5000 "})
}

func noDebugInfo(s *script) {
	mustSay(s.t, s.OK("start_debugging", args{"fileFullPath": s.build("cart.c", "-g0")}), "main", "no debug information", "Rebuild cart-c with -g")
	mustSay(s.t, s.OK("get_variables_values", nil), "no debug information")
	s.say("add_breakpoint", s.line("due", nil))
	s.OK("clear_all_breakpoints", nil)
	s.OK("start_debugging", args{"fileFullPath": s.build("count.c", "-O2"), "breakpoints": []string{s.at("crash")}, "args": []string{"1", "crash"}})
	mustSay(s.t, s.OK("get_variables_values", nil), "<optimized out>")
}

func cannotStart(s *script) {
	s.refused("start_debugging", nil)
	s.refused("start_debugging", args{"fileFullPath": "build/nosuch"})
	program := s.build("cart.c")
	s.refused("start_debugging", args{"fileFullPath": program, "workingDirectory": "nosuch"})
	s.refused("start_debugging", args{"fileFullPath": program, "env": []string{"NAME"}})
	s.refused("start_debugging", args{"fileFullPath": program, "adapter": "/bin/sh"})
	s.refused("start_debugging", args{"fileFullPath": program, "where": "there"})
	mustSay(s.t, s.Fails("start_debugging", args{"fileFullPath": program, "breakpoints": slices.Repeat([]string{"main"}, 1001)}), "1,000")
	s.write("junk", "not a program")
	mustSay(s.t, s.Fails("start_debugging", args{"fileFullPath": "junk"}), "junk")
	s.say("start_debugging", args{"fileFullPath": program})
}

// tour walks the same small program in each language.
func tour(fixture string) func(*script) {
	return func(s *script) {
		mustSay(s.t, s.say("start_debugging", args{"fileFullPath": s.build(fixture)}), "main at "+fixture)
		s.say("add_breakpoint", s.line("stop", args{"condition": "scale == 3 && result > 7/2"}))
		mustSay(s.t, s.say("continue_execution", nil), "result = 30")
		mustSay(s.t, s.say("step_out", nil), "Returned: 30")
		ending := s.say("continue_execution", nil)
		mustSay(s.t, ending, "Exited with code 0")
		s.mustHavePrinted(ending, "30")
	}
}

// valueTable checks each line of testdata/values: an expression, a tab, and its text.
func valueTable(fixture string) func(*script) {
	return func(s *script) {
		s.OK("start_debugging", args{"fileFullPath": s.build(fixture), "breakpoints": []string{s.at("stop")}})
		fmt.Fprintf(&s.transcript, "%d expressions match %s.tsv\n", checkTable(s, fixture), fixture)
	}
}

// checkTable returns the number of rows.
func checkTable(s *script, fixture string) int {
	s.t.Helper()
	table, err := os.ReadFile(filepath.Join("testdata", "values", fixture+".tsv"))
	s.must(err)
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")
	if s.route.isARM64() {
		rows = rowsForARM64(rows)
	}
	for _, batch := range inBatches(rows) {
		var texts []string
		for _, row := range batch {
			expression, _, _ := strings.Cut(row, "\t")
			texts = append(texts, expression)
		}
		// One that always works keeps a batch of expected errors from being a tool error.
		call := args{"expressions": append(texts, "0")}
		if timesOut(batch[0]) {
			call["timeoutSeconds"] = 1
		}
		replies := strings.Split(s.OK("evaluate_expression", call), "\n")
		for i, row := range batch {
			checkValue(s, row, replies[i])
		}
	}
	return len(rows)
}

func timesOut(row string) bool { return strings.HasSuffix(row, "\terror: timed out") }

// inBatches keeps the rows in order, and puts one that times out by itself.
func inBatches(rows []string) [][]string {
	slow := slices.IndexFunc(rows, timesOut)
	if slow < 0 {
		return slices.Collect(slices.Chunk(rows, 10))
	}
	return slices.Concat(inBatches(rows[:slow]), [][]string{{rows[slow]}}, inBatches(rows[slow+1:]))
}

func checkValue(s *script, row, reply string) {
	s.t.Helper()
	expression, want, _ := strings.Cut(row, "\t")
	got, _, _ := strings.Cut(s.scrubbed(reply), " [ref ")
	if cause, isError := strings.CutPrefix(want, "error: "); isError && strings.HasPrefix(got, expression+": error: ") && strings.Contains(got, cause) {
		return
	}
	if target, _, assigns := strings.Cut(got, " = "); assigns && strings.HasPrefix(expression, target) && strings.Contains(expression[len(target):], "= ") {
		expression = target
	}
	// A cut value is cut where the reply's room ends.
	start, _, isCut := strings.Cut(want, "…")
	if got != expression+" = "+want && (!isCut || !strings.HasPrefix(got, expression+" = "+start)) {
		s.t.Errorf("got  %s\nwant %s = %s", got, expression, want)
	}
}

func libraryStepping(s *script) {
	s.runTo("basket.cpp", "library-call")
	mustSay(s.t, s.say("step_into", nil), s.at("nested-call"))
	mustSay(s.t, s.say("step_into", nil), "#0 weigh ")
	s.say("continue_execution", args{"until": s.at("end")})
	mustSay(s.t, s.OK("start_debugging", args{"fileFullPath": s.program.Path, "stopOnEntry": false, "breakOnThrow": true}), "thrown, may be caught", s.at("throw"))
	mustSay(s.t, s.OK("start_debugging", args{"fileFullPath": s.program.Path, "stopOnEntry": false}), "Exited with code 0")
}

func containerFilters(s *script) {
	program := s.build("basket.rs")
	s.say("add_logpoint", s.line("log", args{"logMessage": "{pair.0} {names[i]} {found}"}))
	s.say("start_debugging", args{"fileFullPath": program, "breakpoints": []string{s.at("stop") + ` if names[i] == "jam" && pair.0 > 0`}})
	big := refAfter(s.t, s.say("evaluate_expression", args{"expression": "squares"}), "^squares")
	big["start"], big["count"] = 999_990, 3
	s.say("debugger_listVariables", big)
	s.say("continue_execution", nil)
}
