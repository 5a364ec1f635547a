package moves

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// At -O2 the log cannot say where a line's breakpoint is met. So the slow path is the oracle there.
func TestGatesChangeNothingInOptimisedPrograms(t *testing.T) {
	runtime, folder := mustBuildRuntime(t), t.TempDir()
	var pairs [][2]*pool
	for name, adapter := range map[string]harness.Tool{"codelldb": harness.CodeLLDB, "lldb-dap": harness.LLDBDAP} {
		pairs = append(pairs, [2]*pool{newPool(t, name, adapter, folder, "off"), newPool(t, name, adapter, folder, "always")})
	}
	for seed := *firstSeed; seed < *firstSeed+*optimisedSeeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			b := mustBuild(t, folder, runtime, seed, *without, "-O2")
			for _, pair := range pairs {
				t.Run(pair[0].name, func(t *testing.T) {
					slow, gated := newGame(t, b, pair[0].lend(t)), newGame(t, b, pair[1].lend(t))
					if diff := cmp.Diff(observe(t, slow), observe(t, gated)); diff != "" {
						t.Errorf("%s (-off +always):\n%s\n%s", b, diff, gated.account(*callsShown))
					}
				})
			}
		})
	}
}

// An observation has all of a run that does not depend on the order of its threads.
type observation struct {
	Stops, Logged, Traced, Counts []string
}

var (
	taggedLine = regexp.MustCompile(`(?m)^\s*@.*$`)
	tracedLine = regexp.MustCompile(`(?m)^(\d+ hits?|No hits|\d+ \| )\b.*$`)
)

func observe(t *testing.T, g *game) (seen observation) {
	t.Helper()
	call := func(tool string, args harness.Args) string {
		t.Helper()
		reply, err := g.call(tool, args)
		must(t, err)
		return reply
	}
	g.random = rand.New(rand.NewPCG(g.seed, 2))
	lines, start := g.busiestLines(8), harness.Args{"fileFullPath": g.executable(), "args": []string{g.logFile}, "stopOnEntry": true}
	thread := func(line int) int {
		return slices.IndexFunc(g.paths, func(p path) bool { return slices.ContainsFunc(p, func(each pass) bool { return each.line == line }) })
	}

	call("start_debugging", start)
	traced := call("trace_execution", harness.Args{"locations": []string{g.location(lines[0])}, "expressions": []string{"me->n", "me->x", "depth"},
		"condition": fmt.Sprint("me->id == ", thread(lines[0])), "timeoutSeconds": g.seconds})
	seen.Traced = tracedLine.FindAllString(traced, -1)

	call("start_debugging", start)
	for i, line := range lines {
		args, when := harness.Args{"fileFullPath": g.sourcePath(), "line": line}, randomCondition(g.random, hit{thread(line), 5}, 1).text
		tool := "add_breakpoint"
		switch i % 4 {
		case 0:
			args["condition"], args["hitCondition"] = fmt.Sprint("me->id == ", thread(line)), pick(g.random, "3", "%3", "%5")
		case 1:
			args["condition"] = "me->n % 7 == 3"
		case 2:
			args["condition"] = when
			fallthrough
		default:
			tool, args["logMessage"] = "add_logpoint", fmt.Sprintf("@%d {me->id} {me->n} {me->x} {depth}", line)
		}
		_, _ = g.call(tool, args) // two lines may have one address, and the second is then refused in both runs
	}
	for {
		stop := parseReport(call("continue_execution", harness.Args{"timeoutSeconds": g.seconds}))
		if stop.hasExited {
			break
		}
		if stop.tid == 0 || len(stop.breakpoints) == 0 {
			t.Fatalf("it is not at a breakpoint:\n%s", g.account(*callsShown))
		}
		log, err := readLog(g.logFile)
		must(t, err)
		at := log.thread(stop.tid)
		seen.Stops = append(seen.Stops, fmt.Sprintf("thread %d, pass %03d, line %d", at, log.next(at), stop.line))
	}
	output, err := g.wholeOutput()
	must(t, err)
	if own, _ := parseOutput(taggedLine.ReplaceAllString(output, "")); own != g.output {
		t.Errorf("it printed %q, and alone %q", own, g.output)
	}
	seen.Logged = taggedLine.FindAllString(output, -1)
	for _, found := range listedLine.FindAllStringSubmatch(call("list_breakpoints", nil), -1) {
		seen.Counts = append(seen.Counts, found[2])
	}
	slices.Sort(seen.Stops)
	slices.Sort(seen.Logged)
	t.Logf("%d stops, %d logged lines, %d lines of a trace", len(seen.Stops), len(seen.Logged), len(seen.Traced))
	return seen
}

// busiestLines returns some of those that are passed most often, as a gate serves from the second pass.
func (g *game) busiestLines(count int) []int {
	passes := map[int]int{}
	for _, each := range slices.Concat(g.paths...) {
		if g.lines[each.line].breakable && !each.isBack {
			passes[each.line]++
		}
	}
	lines := slices.Sorted(maps.Keys(passes))
	slices.SortStableFunc(lines, func(a, b int) int { return passes[b] - passes[a] })
	lines = lines[:min(len(lines), 2*count)]
	g.random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	return lines[:min(len(lines), count)]
}
