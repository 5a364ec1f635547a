package moves

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

var (
	seeds          = flag.Uint64("moves.seeds", 4, "programs for each adapter, with gates and without")
	optimisedSeeds = flag.Uint64("moves.optimised", 1, "programs to build at -O2, for each adapter")
	editorSeeds    = flag.Uint64("moves.editor", 2, "programs for the editor")
	firstSeed      = flag.Uint64("moves.first", 1, "the first seed")
	without        = flag.String("moves.without", "", "features to leave out of the programs: any of threads,timers,escapes")
	keep           = flag.String("moves.keep", "", "a folder in which to keep each program and its logs")
	seconds        = flag.Int("moves.wait", 45, "seconds that a move may take")
	callsShown     = flag.Int("moves.calls", 6, "how many of the last calls a failure shows")
)

func TestMoves(t *testing.T) {
	runtime := mustBuildRuntime(t)
	folder := t.TempDir()
	var pools []*pool
	for _, gates := range []string{"off", "always"} {
		pools = append(pools, newPool(t, "codelldb-"+gates, harness.CodeLLDB, folder, gates), newPool(t, "lldb-dap-"+gates, harness.LLDBDAP, folder, gates))
	}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			b := mustBuild(t, folder, runtime, seed, *without, "-O0")
			for _, p := range pools {
				t.Run(p.name, func(t *testing.T) { mustPlay(t, newGame(t, b, p.lend(t))) })
			}
		})
	}
}

func TestMovesInTheEditor(t *testing.T) {
	runtime := mustBuildRuntime(t)
	var editor harness.SharedEditor
	t.Cleanup(func() { must(t, editor.Close()) })
	for seed := *firstSeed; seed < *firstSeed+*editorSeeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			person := editor.Use(t)
			agent := harness.MustStartAgent(t, harness.AgentOptions{Home: person.Editor.Home, Dir: person.Folder, Env: []string{"DEBUGGERMCP_GATES=always"}})
			g := newGame(t, mustBuild(t, person.Folder, runtime, seed, *without, "-O0"), agent.Agent)
			g.tamper = func(tool string, args harness.Args) {
				if tool == "start_debugging" {
					args["where"] = "editor"
				}
			}
			mustPlay(t, g)
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustBuildRuntime(t *testing.T) string {
	t.Helper()
	runtime, err := buildRuntime(t.Context(), t.TempDir())
	must(t, err)
	return runtime
}

func mustBuild(t *testing.T, parent, runtime string, seed uint64, without, level string) *build {
	t.Helper()
	dir, err := filepath.Abs(filepath.Join(cmp.Or(*keep, parent), fmt.Sprint("seed-", seed)))
	must(t, err)
	if *keep == "" {
		t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	}
	b, err := newBuild(t.Context(), dir, runtime, seed, strings.Split(without, ","), level)
	must(t, err)
	return b
}

func newGame(t *testing.T, b *build, agent *harness.Agent) *game {
	return &game{build: b, ctx: t.Context(), agent: agent, logFile: filepath.Join(b.dir, filepath.Base(t.Name())+".log"), seconds: *seconds}
}

func mustPlay(t *testing.T, g *game) {
	t.Helper()
	if err := g.play(); err != nil {
		t.Fatalf("%v\n%s\n%sTo repeat: go test ./e2e/moves -run '^%s$' -moves.first=%d -moves.without=%s -moves.keep=FOLDER",
			err, g.build, g.account(*callsShown), strings.ReplaceAll(t.Name(), "/", "$/^"), g.seed, *without)
	}
}
