package e2e

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func init() { addScenarios(map[string]func(*script){"gates": gates}) }

func withGates(mode string) func(*harness.AgentOptions) {
	return func(o *harness.AgentOptions) { o.Env = append(o.Env, "DEBUGGERMCP_GATES="+mode) }
}

// gates would take hours with a stop at each pass.
func gates(s *script) {
	program := s.build("gates/hot.c")
	start := args{"fileFullPath": program, "args": []string{"9000000"}, "breakpoints": []string{s.at("weigh") + " if item->id == 3000000"}}
	mustSay(s.t, s.say("start_debugging", start), "id = 3000000")
	mustSay(s.t, s.say("find_writes", args{"expression": "limit"}), "after 1 write", s.at("limit"))
	s.OK("clear_all_breakpoints", nil)
	mustSay(s.t, s.say("continue_execution", args{"until": s.at("add") + ` if item->name == "rare"`}), "id = 4000000")
	s.say("add_breakpoint", s.line("weigh", args{"condition": "scale == 0", "hitCondition": "%100000"}))
	mustSay(s.t, s.say("continue_execution", nil), "id = 4800000")
	mustSay(s.t, s.say("continue_execution", nil), "id = 5600000")
	mustSay(s.t, s.say("step_over", nil), s.at("add"))
	s.OK("clear_all_breakpoints", nil)
	trace := args{"locations": []string{s.at("add")}, "expressions": []string{"result", "item->weight"}, "condition": "scale == 1", "stopWhen": "item->id > 6000000"}
	mustSay(s.t, s.say("trace_execution", trace), "50001 hits", "50000 | 5999994 | 1499998.25", "stopWhen is true", "id = 6000001")
	s.say("add_logpoint", s.line("add", args{"logMessage": "{item->id}: {bonus}", "condition": "item->id % 1000000 == 2"}))
	mustSay(s.t, s.say("continue_execution", nil), "6000002: 1.0", "8000002: 0.5", "Exited with code 0")
}

func TestAStaticProgramGetsGates(t *testing.T) {
	t.Parallel()
	s := onLLDBDAP.begin(t)
	s.OK("start_debugging", args{"fileFullPath": s.build("gates/hot.c", "-static"), "args": []string{"9000000"}})
	mustSay(t, s.OK("continue_execution", args{"until": s.at("add") + " if item->id == 8000000"}), "id = 8000000")
}

// The first gates know nothing yet, as each is armed at a pass from the other caller. Later, one number cannot be read.
func TestASecondRunsGateLearnsAmongOtherCallers(t *testing.T) {
	t.Parallel()
	s := onCodeLLDB.begin(t)
	s.OK("start_debugging", args{"fileFullPath": s.build("gates/callers.c"), "breakpoints": []string{s.at("visit") + " if n == 2000000"}})
	mustSay(t, s.OK("find_writes", args{"expression": "limit"}), "after 1 write", s.at("limit"))
}

var slowNote = regexp.MustCompile(`Slow: \S*hot\.c:\d+ has stopped the program for \d+ passes so far, \d+ a second, because `)

// awaitSlow returns the first reply of a wait that names a slow place.
func (s *script) awaitSlow() (reply string) {
	s.t.Helper()
	harness.MustAwait(s.t, "a slow place", func() error {
		if reply = s.OK("wait_for_stop", args{"timeoutSeconds": 0.2}); !slowNote.MatchString(reply) {
			return fmt.Errorf("the reply is %q", reply)
		}
		return nil
	})
	return reply
}

func TestAWaitThatRunsOutSaysWhatIsSlow(t *testing.T) {
	onRoutes(t, allRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.OK("start_debugging", args{"fileFullPath": s.build("gates/hot.c"), "args": []string{"9000000000000"}})
		s.OK("continue_execution", args{"until": s.at("add") + ` if strlen(item->name) == 9`, "timeoutSeconds": 0})
		mustSay(t, s.awaitSlow(), "cannot work out `strlen(item->name) == 9` by itself")
		s.OK("pause", nil)
		s.OK("continue_execution", args{"until": s.at("add") + ` if $rflags == 1`, "timeoutSeconds": 0})
		mustSay(t, s.awaitSlow(), "cannot find `$rflags` by itself")
		s.OK("pause", nil)

		trace := args{"locations": []string{s.at("add")}, "expressions": []string{"scale"}, "condition": "scale > 7", "stopWhen": "scale > 8", "timeoutSeconds": 0.3}
		mustSay(t, s.OK("trace_execution", trace), "0 hits", "before stopWhen was true, so the program is paused", "Stopped: paused")
	})
}

func TestGatesCanBeOff(t *testing.T) {
	t.Parallel()
	s := onLLDBDAP.begin(t, withGates("off"))
	s.OK("start_debugging", args{"fileFullPath": s.build("gates/hot.c"), "args": []string{"9000000"}})
	s.OK("continue_execution", args{"until": s.at("add") + ` if scale == 9`, "timeoutSeconds": 0})
	mustSay(t, s.awaitSlow(), "DEBUGGERMCP_GATES is off")
	mustSay(t, wantExit(t, 2, []string{"DEBUGGERMCP_GATES=no"}), "set it to off or always")
}

func TestAnAttachedProcessGetsNoGates(t *testing.T) {
	t.Parallel()
	s := onLLDBDAP.begin(t, withGates("always"))
	s.build("gates/hot.c")
	stub := s.served("9000000000000")
	s.OK("start_debugging", args{"fileFullPath": s.program.Path, "remote": stub.Address})
	s.OK("continue_execution", args{"until": s.at("add") + ` if scale == 9`, "timeoutSeconds": 0})
	mustSay(t, s.awaitSlow(), "only a local program")
	s.OK("pause", nil)
	s.OK("stop_debugging", nil) // which leaves it running, untraced
	pid, _ := strconv.Atoi(stub.MustSee(t, `pid = (\d+)`)[1])
	defer func() { _ = harness.Kill(pid, 9) }()
	s.OK("start_debugging", args{"pid": pid})
	s.OK("continue_execution", args{"until": s.at("add") + ` if scale == 9`, "timeoutSeconds": 0})
	mustSay(t, s.awaitSlow(), "attached to")
}

// allOutput pages through it.
func (s *script) allOutput() (lines []string) {
	s.t.Helper()
	for {
		page := s.OK("get_output", args{"start": len(lines)})
		for line := range strings.Lines(page) {
			if !strings.Contains(line, "get_output(") {
				lines = append(lines, strings.TrimSpace(line))
			}
		}
		if !strings.Contains(page, fmt.Sprintf("start=%d", len(lines))) {
			return lines
		}
	}
}

// stopsByLine is how often LLDB itself has met each of its breakpoints.
func (s *script) stopsByLine() map[int]int {
	s.t.Helper()
	const script = `script print(*(f"{b.GetLocationAtIndex(0).GetAddress().GetLineEntry().GetLine()}:{b.GetHitCount()}" for b in lldb.debugger.GetSelectedTarget().breakpoint_iter()))`
	stops := map[int]int{}
	for word := range strings.FieldsSeq(s.OK("debugger_executeLldbCommand", args{"command": script})) {
		var line, count int
		if _, err := fmt.Sscanf(word, "%d:%d", &line, &count); err == nil {
			stops[line] += count
		}
	}
	return stops
}

var conditionLine = regexp.MustCompile(`^ +(?:WHEN\((.*)\);|(PARTLY)\((.*)\);|if \(?(.*?)\) note\(@src.*|if (.*) \{ note\(line.*)$`)

// The program prints each pass at which a condition holds by its own code.
func TestGatesDecideAsTheProgramDoes(t *testing.T) {
	t.Parallel()
	type build struct {
		fixture  string
		compiler harness.Tool
		usual    route
	}
	builds := []build{{"c", harness.GCC, onLLDBDAP}, {"cpp", harness.GXX, onCodeLLDB}, {"rs", harness.Rustc, onLLDBDAP}, {"zig", harness.Zig, onCodeLLDB}}
	if *long {
		builds = append(builds, build{"c", harness.NewClang, onLLDBDAP}, build{"cpp", harness.NewClangXX, onLLDBDAP})
	}
	for _, b := range builds {
		routes := []route{b.usual}
		if *long {
			routes = headlessRoutes
		}
		t.Run(b.fixture, func(t *testing.T) {
			t.Parallel()
			onRoutes(t, routes, func(t *testing.T, r route) {
				s := r.begin(t, withGates("always"))
				var err error
				s.program, err = harness.CompileWith(b.compiler, s.folder, "gates/conditions."+b.fixture)
				s.must(err)
				s.checkConditions()
			})
		})
	}
}

func (s *script) checkConditions() {
	s.t.Helper()
	source, err := os.ReadFile(s.program.Source)
	s.must(err)
	s.OK("start_debugging", args{"fileFullPath": s.program.Path})
	wholly := map[int]string{}
	for i, text := range strings.Split(string(source), "\n") {
		if found := conditionLine.FindStringSubmatch(text); found != nil {
			condition := found[1] + found[3] + found[4] + found[5]
			s.OK("add_logpoint", args{"fileFullPath": s.program.Source, "line": i + 1, "condition": condition, "logMessage": fmt.Sprintf("logged %d {i}", i+1)})
			if found[2] == "" {
				wholly[i+1] = condition
			}
		}
	}
	mustSay(s.t, s.OK("continue_execution", args{"until": s.at("end")}), "reached the until location")
	stops := s.stopsByLine()
	for line, condition := range wholly {
		if stops[line] == 0 || stops[line] > 8 {
			s.t.Errorf("`%s` stopped the program at %d of its 120 passes", condition, stops[line])
		}
	}
	s.OK("continue_execution", nil)
	var logged, printed []string
	for _, line := range s.allOutput() {
		if pass, found := strings.CutPrefix(line, "logged "); found {
			logged = append(logged, pass)
		} else {
			printed = append(printed, strings.TrimPrefix(line, "true "))
		}
	}
	if diff := cmp.Diff(printed, logged); diff != "" || len(logged) < 2*len(wholly) || len(wholly) < 10 {
		s.t.Errorf("%d conditions held at %d passes (-the program +the logpoints):\n%s", len(wholly), len(logged), diff)
	}
}

func TestALogpointsLinesKeepTheirPlaceInTheOutput(t *testing.T) {
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.OK("start_debugging", args{"fileFullPath": s.build("gates/hot.c"), "args": []string{"1500", "300"}})
		s.OK("add_logpoint", s.line("add", args{"logMessage": "{item->id} 100%"}))
		s.OK("add_logpoint", s.line("fill", args{"logMessage": "{item.name}", "condition": "i % 500 == 499"})) // which no gate can record
		s.OK("continue_execution", nil)
		var want []string
		for i := range 1500 {
			want = append(want, slices.Concat(slices.Repeat([]string{`"plain"`}, (i%500+1)/500), []string{fmt.Sprint(i, " 100%")},
				slices.Repeat([]string{fmt.Sprint("after ", i)}, (i%300+1)/300))...)
		}
		if diff := cmp.Diff(want, s.allOutput()[:len(want)]); diff != "" {
			t.Errorf("the output differs (-want +got):\n%s", diff)
		}
	})
}
