package e2e

import (
	"math/big"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// A meaning is a program of testdata/programs/meaning, which prints expressions with their values before each stop.
type meaning struct {
	fixture string
	flags   []string
	// more has, for some of the stops, rows as in testdata/values: those that the program cannot print.
	more map[int][]string
}

var meanings = []meaning{
	{"operators.cpp", []string{"-std=c++20"}, map[int][]string{
		0: {
			"a >= b\terror: operator>=(const geo::Key &) is not compiled", "plain == same\terror: no operator== for geo::Plain",
			"a + 1\terror: no operator+ for geo::Key and int", "old <=> next\tless", "sizeof(a[1])\t4",
			"flag & Flag::A\t1 (computed on the numbers, as no operator& for geo::Flag is compiled into the program)",
			"c += 1\t{id = 4, hits = 14}", "(++c).hits\t24",
		},
		1: {"text = \"bye\"\t\"bye\"", "shared.use_count()\t2"},
		2: {"made = 0\t0", "sizeof(repeated(2)) == sizeof(text)\ttrue", "length(repeated(2))\t2", "made\t1", "twice(1.5f)\terror: no twice(float) is compiled",
			"kind(1u)\terror: fit several functions", "thrower()\terror: threw a C++ exception", "padded(1)\terror: whose default is made"},
	}},
	{"names.cpp", []string{"-std=c++20", "-pthread"}, map[int][]string{
		0: {"blocks\t31", "config.nothing\terror: has no member", "PAGE\terror: build with -g3"},
		3: {"unused\terror: not captured"},
	}},
	{"calls.c", []string{"-g3", harness.RepoPath("e2e", "testdata", "programs", "meaning", "other.c"), "-lm"}, map[int][]string{
		0: {
			"only_here\t3", "LIQUID + 0\t6", "half(1, 2)\terror: half(double) takes 1", "KIND(1, 2)\terror: the macro KIND takes (x)",
			"point == same\ttrue (compared member by member, as C has no == for point)", "(int)huge\terror: out of the range of int",
			"getpgid(0)\terror: cast the call", "(int)ffs(8)\t4 (the prototype of ffs is not known, so its arguments were not converted)",
		},
	}},
	{"traits.rs", []string{"--edition=2021"}, map[int][]string{
		0: {
			"unused[0] == unused[1]\tfalse", "uncalled == uncalled\terror: its own PartialEq, which is not compiled",
			"bare == bare\ttrue (compared member by member, as no PartialEq for Bare was found)",
			"old[0]\terror: no Index for Version", "old + old\terror: no Add for Version", "consume(text)\terror: would drop",
			"byte + 100\terror: 300, overflows u8", "numbers.len() - 4\terror: overflows", "byte = 256\terror: does not fit",
		},
	}},
	{"containers.zig", nil, map[int][]string{
		0: {"byte + byte\terror: 400, overflows u8", "small + 4\terror: overflows u3"},
	}},
}

func TestExpressionsMeanWhatTheProgramMeans(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		for _, m := range meanings {
			s.build("meaning/"+m.fixture, m.flags...)
			m.check(s)
		}
	})
}

// Clang describes lambdas and static members in its own way, and libc++ has its own strings and orderings.
func TestOperatorsMeanTheSameInEachBuild(t *testing.T) {
	inCppBuilds(t, "meaning/operators.cpp", []string{"old-libc++"}, meanings[0].check)
}

func TestNamesMeanTheSameWithSplitDebugInformation(t *testing.T) {
	t.Parallel()
	s := onLLDBDAP.begin(t)
	s.build("meaning/names.cpp", meanings[1].flags...)
	s.program.Path = filepath.Join(s.folder, "split")
	s.gcc(s.folder, "-std=c++20", "-gsplit-dwarf", s.program.Source, "-lstdc++", "-o", s.program.Path)
	meanings[1].check(s)
}

func TestNamesMeanTheSameInEachBuild(t *testing.T) {
	inCppBuilds(t, "meaning/names.cpp", []string{"clang"}, meanings[1].check)
}

func (m meaning) check(s *script) {
	s.t.Helper()
	program := s.program.Path
	command := s.alone(program)
	printed, _ := exec.CommandContext(s.t.Context(), command[0], command[1:]...).CombinedOutput() // main's result is of no interest
	stops := strings.Split(string(printed), "stop\n")
	if len(stops) < 2 {
		s.t.Fatalf("%s printed %q", m.fixture, printed)
	}
	evaluate := func(expression string) string {
		reply, _, _ := strings.Cut(s.OK("evaluate_expression", args{"expressions": []string{expression, "0"}, "frame": 1}), "\n")
		return reply
	}
	s.OK("start_debugging", args{"fileFullPath": program, "breakpoints": []string{s.at("stop")}})
	for index, rows := range stops[:len(stops)-1] {
		for row := range strings.Lines(rows) {
			row = strings.TrimSuffix(row, "\n")
			expression, want, _ := strings.Cut(row, "\t")
			if reply := evaluate(expression); !sameNumber(strings.TrimPrefix(reply, expression+" = "), want) {
				checkValue(s, row, reply)
			}
		}
		for _, row := range m.more[index] {
			expression, _, _ := strings.Cut(row, "\t")
			checkValue(s, row, evaluate(expression))
		}
		s.OK("continue_execution", nil)
	}
}

// sameNumber compares as a long double would. C prints a truth as a number.
func sameNumber(got, want string) bool {
	got = strings.NewReplacer("true", "1", "false", "0").Replace(got)
	a, _, errA := big.ParseFloat(got, 10, 64, big.ToNearestEven)
	b, _, errB := big.ParseFloat(want, 10, 64, big.ToNearestEven)
	return errA == nil && errB == nil && a.Cmp(b) == 0
}

// A unit that refers to type units is left to LLDB, as all are on macOS.
func TestOperatorsAndCallsWhereOnlyLLDBReadsTheTypes(t *testing.T) {
	t.Parallel()
	s := onCodeLLDB.begin(t)
	s.write("units.cpp", `struct Key { int id, hits; bool operator==(const Key &o) const { return id == o.id; } };
struct Handle { Key *key; int hits; Key *operator->() const { return key; } };
enum Suit { CLUBS, SPADES };
bool operator<(Suit a, Suit b) { return int(a) > int(b); }
int scale(int n) { return 3 * n; }
namespace net { int scale(int n) { return 100 * n; }
int run() {
    Key a{1, 5}, b{1, 9}; Handle handle{&a, -1}; Suit suit = CLUBS;
    return (a == b) + handle->hits + (suit < SPADES) + scale(1) + ::scale(1);
} }
int main() { return net::run(); }
`)
	s.gcc(s.folder, "-fdebug-types-section", "units.cpp", "-o", "units")
	s.OK("start_debugging", args{"fileFullPath": "units", "breakpoints": []string{"units.cpp:9"}})
	reply := s.OK("evaluate_expression", args{"expressions": []string{"a == b", "a != b", "handle->hits", "suit < SPADES", "scale(2)", "::scale(2)"}})
	mustSay(t, reply, "a == b = true", "a != b = false", "handle->hits = 5", "suit < SPADES = false", "\nscale(2) = 200", "::scale(2) = 6")
}

func TestAFunctionThatTheOptimiserChangedIsNotCalled(t *testing.T) {
	t.Parallel()
	s := onCodeLLDB.begin(t)
	s.write("clone.c", `static __attribute__((noinline)) int square(int unused, int x) { return x * x; }
__attribute__((noinline)) int next(int x) { return x + 1; }
int main(int count, char **words) { return square(1, count) + next(count); }
`)
	s.gcc(s.folder, "-O2", "clone.c", "-o", "clone")
	s.OK("start_debugging", args{"fileFullPath": "clone"})
	mustSay(t, s.OK("evaluate_expression", args{"expressions": []string{"square(1, 3)", "next(2)"}}), "optimised it away", "next(2) = 3")
}

func TestOperatorsInConditionsAndLogpoints(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		program := s.build("meaning/operators.cpp", "-std=c++20")
		stop := s.OK("start_debugging", args{"fileFullPath": program, "breakpoints": []string{s.at("loop") + " if key == wanted"}})
		mustSay(t, stop, "key = {id = 3, hits = 3}")
		s.OK("add_logpoint", s.line("log", args{"logMessage": "{key[2]} {key < wanted} {repeated(i)}"}))
		mustSay(t, s.OK("continue_execution", nil), `8 false "xxxx"`, `10 false "xxxxx"`)

		s.OK("clear_all_breakpoints", nil)
		stop = s.OK("start_debugging", args{"fileFullPath": program, "breakpoints": []string{s.at("loop") + " if plain == plain"}})
		mustSay(t, stop, "could not be evaluated", "no operator== for geo::Plain")
	})
}

func TestInspectAccessRunsNoOperator(t *testing.T) {
	s := inEditor.begin(t)
	s.OK("start_debugging", args{"fileFullPath": s.build("meaning/operators.cpp", "-std=c++20"), "breakpoints": []string{s.at("loop")}})
	mustSay(t, s.OK("evaluate_expression", args{"expression": "++key"}), "hits = 10")
	s.person.SetSettings(harness.Settings{"mcpDebugger.access": "inspect"})
	t.Cleanup(func() { s.person.SetSettings(nil) })
	s.person.AwaitText(harness.StatusBar, "· read-only")
	mustSay(t, s.Fails("evaluate_expression", args{"expression": "++key"}), "mcpDebugger.access")
	mustSay(t, s.Fails("add_breakpoint", s.line("log", args{"condition": "++key"})), "mcpDebugger.access")
	s.Fails("debugger_readMemory", args{"address": "&++key", "count": 4})
	s.person.SetSettings(nil)
	mustSay(t, s.OK("evaluate_expression", args{"expression": "key.hits"}), "= 10")
}
