package oracle

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

var (
	seeds     = flag.Int("oracle.seeds", 0, "programs for each configuration of the whole matrix; 0 is the short run")
	firstSeed = flag.Uint64("oracle.first", 1, "the first seed")
	only      = flag.String("oracle.only", "", "a pattern for the configurations and adapters to run, such as 'rust-O0 codelldb'")
	doubts    = flag.Bool("oracle.doubts", false, "also print each value that could not be told")
)

// shortRun is the part of the matrix that fits in every test run.
var shortRun = []string{
	"c-gcc-O0 codelldb", "c-clang22-O2 lldb-dap", "cpp-gcc-O0 codelldb", "cpp-libcxx22-O0 lldb-dap",
	"rust-O0 codelldb", "rust-O0 lldb-dap", "rust-O2 codelldb", "zig-O0 lldb-dap",
}

const (
	leastAnswered = 99.0 // per cent, at -O0
	failuresShown = 12   // for each session
)

func TestGeneratedPrograms(t *testing.T) {
	pattern, err := regexp.Compile(*only)
	if err != nil {
		t.Fatal(err)
	}
	var total tally
	t.Cleanup(func() {
		if err := total.print(os.Stdout); err != nil {
			t.Error(err)
		}
		if total.rows["all"].checked() == 0 {
			t.Error("no value was checked")
		}
		if plain := total.rows[allPlain]; *only == "" && plain.answered() < leastAnswered {
			t.Errorf("%.2f%% were answered at -O0, want %v%%; -oracle.doubts lists the rest", plain.answered(), leastAnswered)
		}
	})
	for _, c := range configurations() {
		chosen := slices.DeleteFunc(slices.Clone(adapters), func(a adapter) bool { return !pattern.MatchString(c.String() + " " + a.name) })
		if *seeds == 0 && *only == "" {
			chosen = slices.DeleteFunc(chosen, func(a adapter) bool { return !slices.Contains(shortRun, c.String()+" "+a.name) })
		}
		if len(chosen) == 0 {
			continue
		}
		for seed := *firstSeed; seed < *firstSeed+uint64(max(*seeds, 1)); seed++ {
			t.Run(fmt.Sprintf("%s-%d", c, seed), func(t *testing.T) {
				t.Parallel()
				b := mustBuild(t, c, seed)
				for _, a := range chosen {
					t.Run(a.name, func(t *testing.T) {
						s := newSession(t, b, a)
						mustRun(t, s)
						total.add(c, a.name, s.answers)
						report(t, s, a)
						reportGates(t, s)
					})
				}
			})
		}
	}
}

func mustBuild(t *testing.T, c configuration, seed uint64) *build {
	t.Helper()
	b, err := c.build(t.Context(), seed)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// newSession gives each adapter's run its own values.
func newSession(t *testing.T, b *build, a adapter) *session {
	t.Helper()
	path, err := a.tool.Path()
	if err != nil {
		t.Fatal(err)
	}
	agent := harness.MustStartAgent(t, harness.AgentOptions{Dir: b.dir, Env: []string{"DEBUGGERMCP_ADAPTER=" + path}})
	return &session{
		build: b, agent: agent.Agent, truth: filepath.Join(t.TempDir(), "truth"), dataSeed: 2*b.seed + uint64(slices.Index(adapters, a)),
		emulate: func(command ...string) string { return harness.MustStartARM64(t, b.dir, command...).Address },
	}
}

func mustRun(t *testing.T, s *session) {
	t.Helper()
	if err := s.run(t.Context()); err != nil {
		t.Error(err)
	}
	if err := s.consultGDB(t.Context()); err != nil {
		t.Error(err)
	}
}

func reportGates(t *testing.T, s *session) {
	t.Helper()
	t.Logf("a gate has %d of the answers", s.gated)
	if len(s.gateFaults) > 0 {
		t.Errorf("gates differ from the evaluator in:\n%s", strings.Join(s.gateFaults, "\n"))
	}
	if s.gated == 0 && !s.isARM64 {
		t.Error("no gate's answer was checked")
	}
}

func report(t *testing.T, s *session, a adapter) {
	t.Helper()
	failures, shown := 0, map[string]bool{}
	for _, answer := range s.answers {
		where := fmt.Sprintf("line %d, visit %d, frame %d: %s %s", s.location(answer.site).Line, answer.visit, answer.frame, answer.origin, answer.expression)
		switch {
		case answer.verdict == wrong:
			failures++
			if name := cmp.Or(variableName.FindString(answer.expression), answer.expression); !shown[name] && len(shown) < failuresShown {
				shown[name] = true
				t.Errorf("WRONG at %s\n  debugger: %s\n  program:  %.600s\n  part %s: %.200s is not %.200s (gdb: %.200s)",
					where, answer.text, answer.want, answer.part.expression, answer.shown, answer.part.want, answer.byGDB)
			}
		case *doubts && (answer.verdict == cannotTell || answer.verdict == misdescribed):
			fmt.Printf("%s-%d %s, %s: %.300s\n", s.configuration, s.seed, a.name, where, answer.text)
		}
	}
	if t.Failed() {
		dir, err := s.keep()
		if err != nil {
			t.Error(err)
		}
		t.Logf("%d wrong. The program is in %s, and ran as `program FILE %d`. To repeat: -oracle.first=%d -oracle.only='%s %s'",
			failures, dir, s.dataSeed, s.seed, s.configuration, a.name)
	}
}
