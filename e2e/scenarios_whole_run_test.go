package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func init() {
	addScenarios(map[string]func(*script){"call-trees": callTrees, "two-runs": twoRuns, "going-back": goingBack})
}

// wantedCalls has each fixture's tree, as its source says.
var wantedCalls = map[string]string{
	"values.c": `clamp(300, 0, 255) = 0
tick() ×50
name(GREEN, true) = "GREEN"
name(RED, false) = NULL
scale(1.5, {x = 2, y = 0.25}) = 3.25
grow({left = 1, top = 2, right = 3}, 200) = {left = 1, top = 2, right = 203}
mirror({x = 2, y = 0.25}) = {x = -2, y = -0.25}
seventh(1, 2, 3, 4, 5, 6, -7000000000) = -6999999979
measure("two\nlines", 'x') = 10
measure(0x8, '\0') = 0
apply(clamp, -4) = 0
  clamp(-4, 0, 9) = 0
drain(3) = 0
nest(4) was left by longjmp
  leave(5) was left by longjmp
`,
	"values.cpp": `shop::twice<int>(21) = 42
shop::twice<double>(0.25) = 0.5
shop::greet("Ann", Mode::Slow) = "hello Ann"
shop::total([3, 4, 5], 0) = 12
shop::attempt(7) = -1
  shop::load(7) threw std::invalid_argument
    shop::parse("") threw std::invalid_argument
    Guard::~Guard(0xADDR)
shop::parse("x") = 1
operator()@values.cpp:51(0xADDR, 1) = 0
`,
	"values.rs": `values::clamp(300, 0, 255) = 0
values::find([3, 4, 5], 5) = Some(2)
values::find([], 5) = None
values::shout("héllo", '!') = "héllo!"
values::length("héllo!") = Ok(7)
values::area(Shape::Dot) = 0.0
values::area(Shape::Square(3)) = 9.0
values::Point::swapped({x = 1, y = -2}) = {x = -2, y = 1}
values::attempt() panicked
  values::fail(3) panicked
values::clamp(1, 0, 255) = 1
values::large(4, 2) = 6
values::wide((0, […])) = 0
`,
	"values.zig": `values.clamp(300, 0, 255) = 0
values.count("hello", .slow) = 5
values.find([3, 4, 5], 5) = 2
values.find([3, 4, 5], 6) = null
values.half(8) = 4
values.half(7) = error.Odd
values.swapped({x = 1, y = -2}) = {x = -2, y = 1}
values.coldScale(1.25, true) = 2.5
`,
}

func callTrees(s *script) {
	s.OK("start_debugging", args{"fileFullPath": s.build("calls/values.c")})
	mustSay(s.t, s.refused("trace_calls", args{"functions": []string{"clamp", "clmap"}}), "clmap", "has not moved")
	s.refused("trace_calls", args{"functions": []string{"other.c"}})
	s.refused("trace_calls", args{"until": "nowhere"})
	mustSay(s.t, s.say("trace_calls", args{"until": s.at("factorial")}), wantedCalls["values.c"], "reached the until location")
	tree := s.say("trace_calls", args{"functions": []string{"values.c"}, "depth": 1})
	mustSay(s.t, s.say("debugger_listVariables", refAfter(s.t, tree, "within")), "  factorial(2) = 2, 1 call within")
}

func TestCallsInEachLanguage(t *testing.T) {
	t.Parallel()
	for fixture, want := range wantedCalls {
		for i, gates := range []string{"", "off"} {
			routes := headlessRoutes[(len(fixture)+i)%2:][:1]
			if *long {
				routes = headlessRoutes
			} else if (gates == "off") != (fixture == "values.c") && fixture != "values.cpp" && fixture != "values.rs" {
				continue
			}
			t.Run(fixture+"-"+gates, func(t *testing.T) {
				onRoutes(t, routes, func(t *testing.T, r route) {
					s := r.begin(t, func(options *harness.AgentOptions) { options.Env = append(options.Env, "DEBUGGERMCP_GATES="+gates) })
					s.OK("start_debugging", args{"fileFullPath": s.build("calls/" + fixture)})
					mustSay(t, s.scrubbed(s.OK("trace_calls", nil)), want, "Exited with code 0")
				})
			})
		}
	}
}

func twoRuns(s *script) {
	good := filepath.Join(s.folder, "build", "good")
	s.must(os.Rename(filepath.Join(s.folder, s.build("calls/values.c", "-DCLAMPED=high")), good))
	s.OK("start_debugging", args{"fileFullPath": s.build("calls/values.c"), "stopOnEntry": false})
	s.refused("compare_runs", args{"fileFullPath": "build/none"})
	mustSay(s.t, s.say("compare_runs", args{"fileFullPath": "build/good"}), "part in clamp", "this run returned clamp(300, 0, 255) = 0", "good run returned clamp(300, 0, 255) = 255")
	s.OK("start_debugging", args{"fileFullPath": s.build("calls/past.c"), "args": []string{"4"}})
	mustSay(s.t, s.say("compare_runs", args{"args": []string{"5"}}), "Only this run reached all or part of:\n  main at calls/"+s.at("four"), "this run: four")
}

func goingBack(s *script) {
	s.OK("start_debugging", args{"fileFullPath": s.build("calls/past.c"), "stopOnEntry": false})
	s.refused("go_back", nil)
	mustSay(s.t, s.say("go_back", args{"write": "saved"}), "Old: 12, new: 0, written by save at calls/"+s.at("copy"))
	mustSay(s.t, s.say("go_back", args{"write": "limit"}), s.at("origin"), "wanted = 8")
	if sessions := stateOf(s.t, s.TestAgent).Sessions; len(sessions) != 2 {
		s.t.Errorf("the first session and the last in the past should be left: %+v", sessions)
	}
	s.OK("add_breakpoint", args{"fileFullPath": "calls/past.c", "line": s.program.MustMark(s.t, "copy").Line})
	mustSay(s.t, s.OK("continue_execution", nil), "Stopped: breakpoint", s.at("copy"))
	mustSay(s.t, s.OK("stop_debugging", nil), "ended", "whose run it repeated, has not")
}

func TestGoingBackAmongManyPasses(t *testing.T) {
	t.Parallel()
	s := onLLDBDAP.begin(t)
	first := capture(t, s.OK("start_debugging", args{"fileFullPath": s.build("calls/past.c"), "args": []string{"300000"}, "stopOnEntry": false}), `Session (s\d+)`)
	mustSay(t, s.OK("find_writes", args{"expression": "first->owner"}), "allocated by new_note at calls/"+s.at("allocate"), "freed by drop at "+s.at("free"),
		"2. 2 (after it was freed) by main at "+s.at("stale"), "allocated again by new_note", "(24 bytes, offset 16)")
	mustSay(t, s.OK("go_back", args{"write": "total"}), fmt.Sprintf("Old: %d, new: %d", sumBelow(299_999), sumBelow(300_000)), "i = 299999")
	mustSay(t, s.OK("go_back", args{"write": "total"}), fmt.Sprintf("new: %d", sumBelow(299_999)), "i = 299998")
	if !*long {
		return
	}
	mustSay(t, s.OK("go_back", args{"to": s.at("add")}), "pass 299999 of", "i = 299998")
	mustSay(t, s.OK("go_back", args{"to": s.at("add") + " if i % 1000 == 7"}), "pass 300 of", "i = 299007")
	mustSay(t, s.OK("go_back", args{"to": s.at("crash")}), "has not been at")
	mustSay(t, s.Fails("go_back", args{"to": s.at("add") + " if nothing == 1"}), "nothing")
	history := s.OK("find_writes", args{"expression": "reused->owner", "session": first})
	if mustSay(t, history, "after at least", "were not watched", ". 299999 by main"); strings.Contains(history, "after it was freed") {
		t.Errorf("no write is outside its block's life:\n%s", history)
	}
}

func TestThePersonSeesTheWholeRunsTools(t *testing.T) {
	s := besideTheView(t)
	s.build("calls/past.c")
	s.person.SetBreakpoint(s.program.MustMark(t, "four"))
	s.person.Debug(harness.LLDB(s.program.Path))
	mustSay(t, s.OK("trace_calls", args{"functions": []string{"save"}}), "2 calls of 1 function", "SIGFPE")
	s.sees("Traced the calls of save: 2 calls")
	mustSay(t, s.OK("compare_runs", args{"functions": []string{"configure"}}), "The runs do not differ")
	s.sees("to compare it with another run: The runs do not differ")
	mustSay(t, s.OK("go_back", args{"to": "configure"}), "pass 2 of configure", "wanted = 8")
	s.sees("to go back to configure: past.c:", "Headless session of")
}

func TestComparingBuilds(t *testing.T) {
	t.Parallel()
	// against starts one build of the fixture, and compares it with a plain one.
	against := func(s *script, flags ...string) string {
		s.must(os.Rename(filepath.Join(s.folder, s.build("calls/builds.c")), filepath.Join(s.folder, "good")))
		s.OK("start_debugging", args{"fileFullPath": s.build("calls/builds.c", flags...)})
		return s.OK("compare_runs", args{"fileFullPath": "good"})
	}
	for name, play := range map[string]func(*script){
		"optimised": func(s *script) {
			mustSay(s.t, against(s, "-O2"), "The runs do not differ in their calls")
			mustSay(s.t, s.OK("trace_calls", traceOf("say", "leaf")), "\nsay(\"hi\") = ?\nleaf(2) = 3\n")
		},
		"unread": func(s *script) {
			mustSay(s.t, against(s, "-DSLIP=1"), "Not compared: some arguments or results of half")
		},
		"stuck": func(s *script) {
			onlyInLongMode(s.t)
			mustSay(s.t, against(s, "-DSLIP=2"), "The runs part in spin", "this run made no more calls", "good run returned spin(5)", "was still running")
		},
		"environment-and-unmapped": func(s *script) {
			s.OK("start_debugging", args{"fileFullPath": s.build("calls/builds.c"), "args": []string{"free"}, "env": []string{"LOUD=1"}, "stopOnEntry": false})
			mustSay(s.t, s.OK("compare_runs", args{"env": []string{}}), s.at("loud"), "Both runs failed in main")
			mustSay(s.t, s.OK("find_writes", args{"expression": "large[5]"}), "after 1 write", "freed by main at "+s.at("unmap"))
		},
	} {
		t.Run(name, func(t *testing.T) { onRoutes(t, headlessRoutes, func(t *testing.T, r route) { play(r.begin(t)) }) })
	}
}
