package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// People update the sidecar and the extension at different times, and keep what the release stored.

// withSidecar plays a subtest in a window, with an installed sidecar or, if binary is empty, this checkout's.
func withSidecar(t *testing.T, name string, person *harness.Person, binary string, play func(*script)) bool {
	return t.Run(name, func(t *testing.T) {
		s := &script{t: t, route: inEditor, person: person.For(t), folder: person.Folder}
		s.TestAgent = harness.MustStartAgent(t, harness.AgentOptions{Binary: binary, Home: person.Editor.Home, Dir: person.Folder})
		play(s)
	})
}

// One editor goes through the upgrade, as each new one costs several scenarios.
func TestAnUpgradeFromTheRelease(t *testing.T) {
	release, err := harness.Released()
	noError(t, err)
	person := harness.MustStartEditor(t, harness.EditorOptions{Install: harness.ReleasedVSIX})

	withSidecar(t, "new sidecar, released extension", person, "", debugsInTheEditor)
	noError(t, person.Reset())
	stored := withSidecar(t, "the released pair leaves breakpoints", person, release.Sidecar, leavesBreakpoints)

	noError(t, person.Editor.Upgrade())
	person.Reload()

	if stored {
		withSidecar(t, "the new pair finds them", person, "", findsStoredBreakpoints)
	}
	noError(t, person.Reset())
	withSidecar(t, "released sidecar, new extension", person, release.Sidecar, debugsInTheEditor)
}

func debugsInTheEditor(s *script) {
	t := s.t
	program := s.build("tally.c")
	s.OK("add_breakpoint", s.line("body", args{"condition": "tally->sum == 6"}))
	s.OK("add_logpoint", s.line("last", args{"logMessage": "pass {i} sum {tally->sum}"}))
	mustSay(t, s.OK("start_debugging", args{"fileFullPath": program, "args": []string{"wait"}}),
		"(editor", "Stopped: breakpoint", s.at("body"), "i = 4\n", "pass 3 sum 6")
	s.awaitGutter("body", "last")
	mustSay(t, s.OK("step_over", nil), s.at("last"), "sum = 10")
	s.OK("clear_all_breakpoints", nil)

	s.OK("add_watchpoint", args{"expression": "tally->sum"})
	mustSay(t, s.OK("continue_execution", nil), "Old: 10, new: 15, written by count at "+s.at("body"))
	s.OK("clear_all_breakpoints", nil)
	mustSay(t, s.OK("continue_execution", args{"until": s.at("last") + " if i == 8"}), "reached the until location", s.at("last"), "i = 8\n")

	s.person.AwaitStop()
	s.person.StepOver()
	s.hears("The person stepped over")

	mustSay(t, s.OK("continue_execution", args{"timeoutSeconds": 0.1}), "Still running")
	mustSay(t, s.OK("pause", nil), "Stopped: paused", "main at tally.c")
	s.OK("stop_debugging", nil)
	s.person.AwaitEnd()
}

const (
	storedCondition = "p->sum == 21"
	storedMessage   = "sum {p->sum} after {after}"
)

func leavesBreakpoints(s *script) {
	program := s.build("count.c")
	s.OK("add_breakpoint", s.line("body", args{"condition": storedCondition}))
	s.OK("add_logpoint", s.line("done", args{"logMessage": storedMessage}))
	storedBreakpointsWork(s, s.OK("start_debugging", args{"fileFullPath": program}))
}

// storedBreakpointsWork takes the report of a run's first stop, and runs it to its end.
func storedBreakpointsWork(s *script, firstStop string) {
	s.t.Helper()
	mustSay(s.t, firstStop, "Stopped: breakpoint", s.at("body"), "i = 7\n")
	mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 0", "sum 45 after 270")
	s.person.AwaitEnd()
}

func findsStoredBreakpoints(s *script) {
	// Not built again: VS Code could move the breakpoints of a file that is replaced.
	s.program = &harness.Program{Source: filepath.Join(s.folder, "count.c"), Path: filepath.Join(s.folder, "build", "count-c")}
	// VS Code may list its breakpoints only after the extension has started.
	harness.MustAwait(s.t, "the stored breakpoints", func() error {
		if list := s.OK("list_breakpoints", nil); strings.Count(list, " at count.c:") < 2 {
			return fmt.Errorf("the list is: %s", list)
		}
		return nil
	})
	list := s.OK("list_breakpoints", nil)
	for _, written := range []string{s.at("body") + " if " + storedCondition, s.at("done") + ` logs "` + storedMessage + `"`} {
		capture(s.t, list, regexp.QuoteMeta(written)+`: .*(\(yours\))$`)
	}

	s.person.RunCommand(focusAgents)
	s.person.RunCommand(clearCalls) // the pane may have room for only five rows
	s.person.AwaitText(harness.AgentsView, "Logpoint at "+s.at("done")+": "+storedMessage)
	s.awaitListedAsWritten(storedCondition, storedMessage)

	s.person.Debug(harness.LLDB(s.program.Path))
	storedBreakpointsWork(s, s.OK("wait_for_stop", nil))
	storedBreakpointsWork(s, s.OK("start_debugging", args{"fileFullPath": s.program.Path}))
	mustSay(s.t, s.OK("clear_all_breakpoints", nil), "Removed 2")
	s.awaitGutter()
}

// filesUnder maps the files below a folder to their text.
func filesUnder(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	noError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = readText(t, path)
		}
		return err
	}))
	return files
}

func TestSetupRecognisesWhatTheReleaseWrote(t *testing.T) {
	t.Parallel()
	release, err := harness.Released()
	noError(t, err)
	current, err := harness.Sidecar()
	noError(t, err)
	// An upgrade puts the new binary on the path of the old one, which the entries name.
	installed := filepath.Join(harness.MustWorkspace(t), "debugger-mcp")

	for _, flags := range []string{
		"claude-code", "claude-code --user", "claude-desktop --user", "vscode", "vscode --user", "cursor", "cursor --user", "codex", "codex --user",
		"opencode", "opencode --user", "cline --user", "roo", "roo --user", "gemini", "gemini --user", "zed", "zed --user",
	} {
		t.Run(flags, func(t *testing.T) {
			home := t.TempDir()
			project := filepath.Join(home, "app")
			noError(t, os.Mkdir(project, 0o700))
			setup := func(binary string, more ...string) map[string]string {
				t.Helper()
				noError(t, os.RemoveAll(installed))
				noError(t, os.Link(binary, installed))
				all := slices.Concat([]string{"setup"}, strings.Fields(flags), more)
				if output, err := runSidecar(t, harness.AgentOptions{Binary: installed, Home: home, Dir: project, Bare: true, Flags: all}); err != nil {
					t.Fatalf("%v: %v\n%s", all, err, output)
				}
				return filesUnder(t, home)
			}
			fresh := setup(current)
			if len(fresh) == 0 {
				t.Fatal("setup wrote nothing")
			}
			noError(t, os.RemoveAll(home))
			noError(t, os.MkdirAll(project, 0o700))

			setup(release.Sidecar)
			if left := setup(current, "--remove"); len(left) > 0 {
				t.Errorf("--remove left these of the release's files: %v", left)
			}
			setup(release.Sidecar)
			if diff := cmp.Diff(fresh, setup(current)); diff != "" {
				t.Errorf("a setup over the release's differs from a fresh one (-fresh +upgraded):\n%s", diff)
			}
		})
	}
}
