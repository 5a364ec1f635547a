package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

var (
	arm64CodeLLDB = route{"arm64-codelldb", onCodeLLDB.adapter}
	arm64LLDBDAP  = route{"arm64-lldb-dap", onLLDBDAP.adapter}
)

// An arm64Plan gives the route on which each test runs. With -long all run on both, and those with no route run only then.
type arm64Plan map[string]*route

func (p arm64Plan) run(t *testing.T, test func(s *script, name string)) {
	t.Parallel()
	for name, usual := range p {
		routes := []route{arm64CodeLLDB, arm64LLDBDAP}
		if !*long && usual == nil {
			continue
		} else if !*long {
			routes = []route{*usual}
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onRoutes(t, routes, func(t *testing.T, r route) { test(r.begin(t), name) })
		})
	}
}

// The other scenarios need what QEMU's stub lacks: a pause, a watchpoint, a second run, or the program's input and output.
func TestARM64Scenarios(t *testing.T) {
	c, l := &arm64CodeLLDB, &arm64LLDBDAP
	arm64Plan{
		"stepping": l, "library-stepping": c, "tour-cpp": l, "tour-rust": l, "tour-zig": c, "calls-zig": l,
		"crash": l, "crash-faults": c, "crash-aborts": l, "crash-exceptions": l, "crash-panics": l,
		"values-c": c, "values-cpp": l, "values-rust": c, "values-zig": l,
		"conditions": nil, "logpoints": nil, "expressions": nil, "late-library": nil, "no-debug-info": nil, "no-source": nil,
		"container-filters": nil, "template-names": nil, "chains-cpp": nil, "chains-rust": nil, "chains-zig": nil,
		"layouts-rust": nil, "layouts-zig": nil,
	}.run(t, func(s *script, name string) {
		scenarios[name](s)
		s.matchGolden(name)
	})
}

// No probe serves here, so each call stops the program.
func TestARM64CallTrees(t *testing.T) {
	arm64Plan{"values.c": &arm64LLDBDAP, "values.cpp": nil, "values.rs": nil, "values.zig": nil}.run(t, func(s *script, name string) {
		s.OK("start_debugging", args{"fileFullPath": s.build("calls/" + name)})
		inMemory := regexp.MustCompile(`(?m)^(.*(?:grow|greet|shout|\.find|\.half|\.swapped)\(.*\) = ).*$`)
		mustSay(s.t, s.scrubbed(s.OK("trace_calls", nil)), inMemory.ReplaceAllString(wantedCalls[name], "$1?"), "could not be read", "Exited with code 0")
	})
}

// Those in the folder arm64 are written as the others are, for this processor alone.
func TestARM64Cases(t *testing.T) {
	c, l := &arm64CodeLLDB, &arm64LLDBDAP
	plan := arm64Plan{
		"arm64/faults.c": l, "arm64/passing.c": c, "arm64/thread_end.c": l, "arm64/inner_thread_local.cpp": c,
		"cases/returned.cpp": l, "cases/rust_calls.rs": l, "cases/longjmp.c": l, "cases/step_over_throw.cpp": l,
	}
	for _, name := range []string{
		"c_calls.c", "dynamic_types.cpp", "macros.c", "operators.cpp", "register_variable.c", "statics.cpp", "step_into_await.rs",
		"step_into_callback.cpp", "step_into_closure.rs", "step_into_switch.c", "step_off_main.zig", "step_onto_condition.c",
		"step_over_await.rs", "step_split_functions.c", "vla.c", "wide_tag.rs",
	} {
		plan["cases/"+name] = nil
	}
	plan.run(t, func(s *script, name string) { s.playCase(filepath.FromSlash(name)) })
}

func TestARM64ExpressionsMeanWhatTheProgramMeans(t *testing.T) {
	arm64Plan{"operators.cpp": nil, "names.cpp": nil, "calls.c": nil, "traits.rs": nil}.run(t, func(s *script, name string) {
		m := meanings[slices.IndexFunc(meanings, func(m meaning) bool { return m.fixture == name })]
		s.build("meaning/"+m.fixture, m.flags...)
		m.check(s)
	})
}

func TestARM64AbortsHaveTheirCauseHoweverTheProgramIsLinked(t *testing.T) {
	arm64Plan{"-static": &arm64LLDBDAP, "-no-pie": nil, "-static-pie": nil}.run(t, func(s *script, flag string) {
		mustSay(s.t, s.OK("start_debugging", freeRun(s.build("faults.c", flag), "assert")), "assertion failed: amount <= from->balance", "amount = 31")
	})
}

func TestARM64LibrariesThatAreNotTheProgramsAreNamed(t *testing.T) {
	arm64Plan{"another-build": &arm64LLDBDAP}.run(t, func(s *script, _ string) {
		// A sysroot that nothing could guess, whose C library has another build id.
		for _, name := range []string{"ld-linux-aarch64.so.1", "libc.so.6"} {
			library, err := os.ReadFile(filepath.Join(harness.ARM64Sysroot, "lib", name))
			s.must(err)
			if name == "libc.so.6" {
				library[strings.Index(string(library), "\x03\x00\x00\x00GNU\x00")+8]++
			}
			s.write("sysroot/lib/"+name, string(library))
		}
		program := s.build("faults.c")
		start := func(sourceMap ...string) string {
			stub := harness.MustStartARM64(s.t, s.folder, "-L", filepath.Join(s.folder, "sysroot"), program, "assert")
			return s.OK("start_debugging", args{"fileFullPath": program, "remote": stub.Address, "stopOnEntry": false, "sourceMap": append([]string{}, sourceMap...)})
		}
		lacking := start()
		mustSay(s.t, lacking, "SIGABRT", "No file here is the program's libc.so.6.", `sourceMap=["/lib=FOLDER"]`)
		mustNotSay(s.t, lacking+s.OK("debugger_listStackFrames", nil), "__assert_fail")
		mustNotSay(s.t, s.OK("wait_for_stop", nil), "No file here")
		s.OK("stop_debugging", nil)
		given := start("/lib=sysroot/lib")
		mustSay(s.t, given, "assertion failed: amount <= from->balance")
		mustNotSay(s.t, given, "No file here")
	})
}

func TestARM64WorkaroundsAreStillNeeded(t *testing.T) {
	arm64Plan{"remote_calls": nil}.run(t, func(s *script, _ string) {
		s.runTo("cart.c", "amount")
		// A raw command goes to LLDB as it is.
		mustSay(s.t, s.Fails("debugger_executeLldbCommand", args{"command": "expression line_total(item)"}), "SIGILL")
	})
}

// alone returns the command that runs a program with no debugger.
func (s *script) alone(program string) []string {
	if !s.route.isARM64() {
		return []string{program}
	}
	qemu, err := harness.ARM64QEMU.Path()
	s.must(err)
	return []string{qemu, "-L", harness.ARM64Sysroot, program}
}

// mustHavePrinted looks for the program's text in a reply, or else in what QEMU printed.
func (s *script) mustHavePrinted(reply, text string) {
	s.t.Helper()
	if s.route.isARM64() {
		s.emulator.Stub.MustSee(s.t, regexp.QuoteMeta(text))
	} else {
		mustSay(s.t, reply, text)
	}
}

// rowsForARM64 adapts a table of values. QEMU's stub cannot interrupt a call that does not end.
func rowsForARM64(rows []string) (adapted []string) {
	for _, row := range slices.DeleteFunc(rows, timesOut) {
		adapted = append(adapted, strings.ReplaceAll(row, "$rip", "$x30"))
	}
	return adapted
}

var notOnARM64 = regexp.MustCompile(`(?m)^(Output\b.*(\n  .*)*|It printed nothing\.|We did not launch this program, .*|Full report: get_output.*)\n|^\d+ (expressions match)`)

// forARM64 drops from a transcript the program's output, which goes to QEMU's, and the number of a table's rows.
func forARM64(transcript string) string { return notOnARM64.ReplaceAllString(transcript, "$3") }
