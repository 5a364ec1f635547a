package e2e

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// A namesFixture is a program in testdata/programs/names that logs each call with a number and a tag.
type namesFixture struct {
	name, file, counter string
	flags               []string
	// means has the tags of the calls at which each name must stop, and it must stop at no other.
	means map[string]string
	// misses has a pattern for the reason of each name that must not bind.
	misses map[string]string
}

var rustNames = map[string]string{
	"main": "main", "push": "push-u8 push-str", "Stack::push": "push-u8 push-str", "Stack<u8>::push": "push-u8", "largest": "largest",
	"Square::area": "area-square", "Shape::area": "area-square area-stack", "<Stack as Shape>::area": "area-stack",
	"Square::double": "double", "Square::side": "side", "fmt": "fmt",
	"write": "geo-write write", "geo::write": "geo-write", "crate::write": "write",
	"fetch": "fetch", "Stack::load": "load", "relay": "relay", "serve": "serve", "store": "store",
}

var namesFixtures = []namesFixture{
	{"cpp", "calls.cpp", "calls", nil, map[string]string{
		"greet": "greet", "User::name": "name", "size": "size", "User::User": "User() User(int)", "~User": "~User",
		"operator<": "less", "User::operator()": "call", "User::operator bool": "bool", "operator<<": "shift", "Box::operator std::string": "string",
		"Box::Box": "Box", "Box::get": "get-int get-char", "Box<char>::get": "get-char", "as": "as", "describe": "describe",
		"add": "add1 add2", "add(int, const std::string &)": "add2", "lib::api": "api", "lib::inner": "inner", "write": "write", "tiny": "tiny",
	}, map[string]string{
		"gret": `no function.* Nearest: greet`, "Usr::name": `Nearest: User::name`, "calls": `is a variable`, "LOG": `is a macro \(calls.cpp:8\)`,
		"ghost": `template.* never instantiated`, "never": `has no code for it`, "lib": `is a namespace`,
		"add(float)": `no overload.* add\(int\), add\(int, std::string const&\)`, "capacity": `add its type or namespace, as in \w+::capacity`,
	}},
	{"rust", "calls.rs", "CALLS", []string{"--edition=2021"}, rustNames, map[string]string{
		"fecth": `Nearest: calls::fetch`, "CALLS": `is a variable`, "Stack": `is a type`, "ghost": `generic.* never instantiated`,
		"get": `calls.rs:\d+ defines get, but the program has no code for it`,
	}},
	{"rust-v0", "calls.rs", "CALLS", []string{"--edition=2021", "-Csymbol-mangling-version=v0"}, rustNames, nil},
	{"zig", "calls.zig", "calls", nil, map[string]string{
		"main": "main", "Stack.push": "push", "calls.Point.init": "init", "init": "init", "calls.largest": "largest", "write": "write",
	}, map[string]string{"lagrest": `Nearest: calls.largest`, "Point": `is a type`, "ghost": `has no code for it`}},
}

var (
	loggedCall     = regexp.MustCompile(`call (\d+) (\S+)`)
	hitBreakpoints = regexp.MustCompile(`(?m)^Stopped: (.*?)(?: \(thread \d+\))?$`)
	listedFunction = regexp.MustCompile(`(?m)^Breakpoint (\d+) at (.*?): (.*)`)
)

func TestANameStopsAtEachCallOfItsFunctions(t *testing.T) {
	for _, fixture := range namesFixtures {
		t.Run(fixture.name, func(t *testing.T) {
			t.Parallel()
			onRoutes(t, headlessRoutes, func(t *testing.T, r route) { fixture.play(r.begin(t)) })
		})
	}
}

func (f namesFixture) play(s *script) {
	names := slices.Concat(slices.Sorted(maps.Keys(f.means)), slices.Sorted(maps.Keys(f.misses)))
	reply := s.OK("start_debugging", args{"fileFullPath": s.build("names/"+f.file, f.flags...), "breakpoints": names})
	nameOf := map[string]string{}
	for _, listed := range listedFunction.FindAllStringSubmatch(s.OK("list_breakpoints", nil), -1) {
		nameOf[listed[1]] = listed[2]
		if want, isMiss := f.misses[listed[2]]; isMiss && !regexp.MustCompile("^not bound: .*"+want).MatchString(listed[3]) {
			s.t.Errorf("%s, want /%s/", listed[0], want)
		}
	}
	if len(nameOf) != len(names) {
		s.t.Fatalf("%d of %d breakpoints are listed", len(nameOf), len(names))
	}

	stops := map[string][]string{}
	for ; !strings.Contains(reply, "Exited with code 0"); reply = s.OK("continue_execution", nil) {
		call := strings.TrimPrefix(s.OK("evaluate_expression", args{"expression": f.counter}), f.counter+" = ")
		ids := regexp.MustCompile(`\d+`).FindAllString(hitBreakpoints.FindStringSubmatch(reply)[1], -1)
		if len(ids) == 0 {
			s.t.Fatalf("no breakpoint explains this stop:\n%s", reply)
		}
		for _, id := range ids {
			stops[nameOf[id]] = append(stops[nameOf[id]], call)
		}
	}
	log := loggedCall.FindAllStringSubmatch(s.OK("get_output", nil), -1)
	for _, name := range names {
		var want []string
		for _, call := range log {
			if slices.Contains(strings.Fields(f.means[name]), call[2]) {
				want = append(want, call[1])
			}
		}
		if _, isMiss := f.misses[name]; !slices.Equal(stops[name], want) || (len(want) == 0) != isMiss {
			s.t.Errorf("%s stopped at the calls %v, and the program logged %v", name, stops[name], want)
		}
	}
}

func TestEveryToolFindsAFunctionByItsName(t *testing.T) {
	onRoutes(t, allRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		program := s.build("names/calls.rs", "--edition=2021")
		mustSay(t, s.startAt(program, "Stack::push if CALLS == 2", "largets"), "Stack<&str>::push at", "Nearest: calls::largest")
		mustSay(t, s.OK("list_breakpoints", nil), "if CALLS == 2: bound at", "1 other place, 1 hit")

		mustSay(t, s.OK("disassemble", args{"address": "Square::side"}), `note("side")`)
		mustSay(t, s.Fails("continue_execution", args{"until": "Shape::sied"}), "has not moved", "Nearest: Square::side")
		mustSay(t, s.OK("continue_execution", args{"until": "write"}), "#0 calls::geo::write at")
		mustSay(t, s.OK("add_breakpoint", args{"function": "fetch", "hitCondition": "2"}), "bound at", s.at("fetch"))
		mustSay(t, s.OK("continue_execution", nil), s.at("fetch"), "id = 8", `name = "c"`)

		mustSay(t, s.OK("add_breakpoint", args{"function": "relay"}), "bound at")
		trace := s.OK("trace_execution", args{"locations": []string{"relay", "serve", "store if key == 2", "ghost"}, "expressions": []string{"CALLS"}})
		mustSay(t, trace, "5 hits", "ghost had no code", "never instantiated", "Breakpoint 2 at largets never bound: no function")
		mustSay(t, s.Fails("add_breakpoint", args{"function": "/re ."}), "is not a function's name")
		mustSay(t, s.Fails("add_breakpoint", args{"function": strings.Repeat("f", 1001)}), "the limit is 1,000")
	})
}

func TestANameBindsInALibraryThatLoadsLater(t *testing.T) {
	onRoutes(t, allRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		program := s.build("names/host.cpp")
		s.in(".", harness.GXX, "-g", "-shared", "-fPIC", "-DLIBRARY", "names/host.cpp", "-o", "plugin.so")
		start := func(breakpoints ...string) string {
			return s.OK("start_debugging", args{"fileFullPath": program, "args": []string{s.folder + "/plugin.so"}, "breakpoints": breakpoints})
		}
		start()
		// The C library has an indirect function of this name.
		mustSay(t, s.OK("add_breakpoint", args{"function": "time"}), "bound at")
		mustSay(t, s.OK("add_breakpoint", args{"function": "write"}), "in library code")
		mustSay(t, s.OK("add_breakpoint", args{"function": "label", "condition": "n == 2"}), "not bound", "not loaded yet")
		mustSay(t, s.OK("continue_execution", nil), "#0 Clock::time at", "n = 5")
		for n := 1; n <= 2; n++ {
			mustSay(t, s.OK("continue_execution", nil), "#0 plugin::write at", "n = "+strconv.Itoa(n))
		}
		mustSay(t, s.OK("continue_execution", nil), "#0 plugin::label<int> at", "n = 2")
		mustNotSay(t, s.OK("list_breakpoints", nil), "not bound", "library code")
		s.OK("clear_all_breakpoints", nil)
		mustSay(t, s.OK("continue_execution", nil), "Exited with code 0")

		// With no stop, the reasons must outlast the debugger.
		exit := start("label if n > 3", "lable")
		mustSay(t, exit, "Exited with code 0", "lable never bound", "Nearest: plugin::label")
		if count := strings.Count(exit, "never bound"); count != 1 {
			t.Errorf("%d never bound, want 1:\n%s", count, exit)
		}
	})
}

func TestANameInAProgramWithoutDebugInformation(t *testing.T) {
	s := onCodeLLDB.begin(t)
	mustSay(t, s.startAt(s.build("names/calls.cpp", "-g0"), "greet"), "Stopped: breakpoint", "greet")
	mustSay(t, s.startAt(s.build("names/calls.cpp", "-s"), "greet"), "greet never bound", "no debug information")
}

func TestThePersonSwitchesOffABreakpointOnAFunction(t *testing.T) {
	s := inEditor.begin(t)
	program := s.build("names/calls.rs", "--edition=2021")
	mustSay(t, s.startAt(program, "Stack::push", "largest"), "Stack<u8>::push at")
	s.person.AwaitStop()
	switchAll := func(title, want string) {
		s.person.RunCommand(title)
		harness.MustAwait(t, title, func() error {
			if list := s.OK("list_breakpoints", nil); strings.Count(list, want) < 2 {
				return fmt.Errorf("the agent is told: %s", list)
			}
			return nil
		})
	}
	switchAll("Disable All Breakpoints", ": disabled")
	mustSay(t, s.OK("continue_execution", args{"until": "Square::side"}), "Square>::side at")
	switchAll("Enable All Breakpoints", ": bound")
	mustSay(t, s.OK("continue_execution", nil), "Stopped: breakpoint", "largest<i32> at")
	// The person's own session has no launch commands of ours, so it binds once the agent has seen a stop.
	s.OK("stop_debugging", nil)
	s.person.AwaitEnd()
	s.OK("add_breakpoint", args{"function": "fetch"})
	s.person.SetBreakpoint(s.program.MustMark(t, "main"))
	s.person.Debug(harness.LLDB(s.program.Path))
	mustSay(t, s.OK("wait_for_stop", nil), s.at("main"))
	mustSay(t, s.OK("continue_execution", nil), s.at("fetch"), "id = 7")
}
