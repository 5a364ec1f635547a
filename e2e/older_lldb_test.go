package e2e

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func onOlderLLDBDAP(version int) route {
	return route{name: onLLDBDAP.name, adapter: new(harness.OlderLLDBDAP(version))}
}

// olderVersions is the oldest alone, but in the long mode.
func olderVersions() []int {
	if *long {
		return harness.OlderLLDBVersions
	}
	return harness.OlderLLDBVersions[:1]
}

func onOlderVersions(t *testing.T, test func(t *testing.T, version int)) {
	for _, version := range olderVersions() {
		t.Run(strconv.Itoa(version), func(t *testing.T) {
			t.Parallel()
			test(t, version)
		})
	}
}

// The short set has a scenario for each way in which the oldest version differs.
var shortSet = []string{
	"input", "literal-text", "raw-commands", "restart", "paths", "crash-signals", "core-file", "layouts-rust", "values-cpp", "remote",
}

func TestOlderLLDBDAP(t *testing.T) {
	names := shortSet
	if *long {
		names = slices.Collect(maps.Keys(scenarios))
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onOlderVersions(t, func(t *testing.T, version int) {
				s := onOlderLLDBDAP(version).begin(t)
				scenarios[name](s)
				s.matchGolden(name)
			})
		})
	}
}

func TestOlderLLDBDAPKeepsItsMessagesApart(t *testing.T) {
	onOlderVersions(t, func(t *testing.T, version int) {
		s := onOlderLLDBDAP(version).begin(t)
		s.runTo("cart.c", "accumulate")
		if reply := s.OK("debugger_executeLldbCommand", args{"command": "script print(6 * 7000)"}); reply != "42000" {
			t.Errorf("the command's output is %q", reply)
		}
		s.OK("add_watchpoint", args{"expression": "total"})
		mustSay(t, s.OK("continue_execution", nil), "atchpoint")
		s.OK("clear_all_breakpoints", nil)
		s.OK("continue_execution", nil)
		alone, _ := exec.CommandContext(t.Context(), "stdbuf", "-oL", s.program.Path).CombinedOutput() // its exit code is 3
		if output := s.OK("get_output", nil); !slices.Equal(strings.Fields(output), strings.Fields(string(alone))) {
			t.Errorf("alone it prints:\n%s\nbut get_output gives:\n%s", alone, output)
		}
	})
}

// A thread that spins is always ready to run, however busy the machine is.
func TestOlderLLDBDAPRestsAtAStop(t *testing.T) {
	onOlderVersions(t, func(t *testing.T, version int) {
		s := onOlderLLDBDAP(version).begin(t)
		s.runTo("cart.c", "first")
		harness.MustAwait(t, "every thread of the adapter, and of any spare, to sleep", func() error {
			for _, p := range descendants(s.Process.Pid) {
				threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", p.pid))
				for _, entry := range threads {
					id, _ := strconv.Atoi(entry.Name())
					if stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%d/stat", p.pid, id)); strings.Contains(string(stat), ") R ") {
						return fmt.Errorf("thread %d of %s runs", id, p.name)
					}
				}
			}
			return nil
		})
	})
}

// Each is named after a module in indebugger/lldb/workarounds, and says whether an LLDB has the fault that it repairs.
var olderLLDBFaults = map[string]struct {
	fixedIn int
	shows   func(*plainLLDB) bool
}{
	"hidden_segments": {19, func(lldb *plainLLDB) bool {
		lldb.build("shapes.rs")
		output := lldb.run(lldb.breakAt("stop"), "run", "script at = lldb.target.modules[0].FindSection('.got').GetLoadAddress(lldb.target); "+
			"print('known', lldb.target.ResolveLoadAddress(at).GetModule().IsValid())")
		return strings.Contains(output, "known False")
	}},
	"sanitizer_reports": {19, func(lldb *plainLLDB) bool {
		lldb.build("waiting_signal.c")
		// A crash would leave files behind. This is the read that fails first.
		output := lldb.run(lldb.breakAt("stop"), "run", "script value = lldb.frame.EvaluateExpression('struct { int present; } t = {1}; t'); "+
			"print('found', value.GetValueForExpressionPath('.present').IsValid())")
		return strings.Contains(output, "found False")
	}},
	"linked_sources": {20, func(lldb *plainLLDB) bool {
		lldb.build("waiting_signal.c")
		return !strings.Contains(lldb.run("settings list target"), "source-realpath-prefixes")
	}},
}

func TestOlderLLDBFaults(t *testing.T) {
	onlyInLongMode(t)
	for name, fault := range olderLLDBFaults {
		t.Run(name, func(t *testing.T) {
			onOlderVersions(t, func(t *testing.T, version int) {
				if shows := fault.shows(plainLLDBOf(t, onOlderLLDBDAP(version))); shows != (version < fault.fixedIn) {
					t.Errorf("it should be fixed in %d, and whether it shows is %t", fault.fixedIn, shows)
				}
			})
		})
	}
}

func TestDoctorNamesWhatAnOlderLLDBDAPLacks(t *testing.T) {
	onOlderVersions(t, func(t *testing.T, version int) {
		path, err := onOlderLLDBDAP(version).adapter.Path()
		noError(t, err)
		output := wantExit(t, 0, []string{"DEBUGGERMCP_ADAPTER=" + path, "PATH=" + os.Getenv("PATH")}, "doctor")
		mustSay(t, output, "lldb-dap: stopped at a breakpoint")
		if says := strings.Contains(output, fmt.Sprintf("this is LLDB %d: before 21, the stack", version)); says != (version < 21) {
			t.Errorf("doctor is wrong about its limits:\n%s", output)
		}
	})
}

func TestTheNewestLLDBDAPIsChosen(t *testing.T) {
	oldest, err := onOlderLLDBDAP(harness.OlderLLDBVersions[0]).adapter.Path()
	noError(t, err)
	newest, err := harness.LLDBDAP.Path()
	noError(t, err)
	first, second := t.TempDir(), t.TempDir()
	noError(t, errors.Join(os.Symlink(oldest, filepath.Join(first, "lldb-dap")), os.Symlink(newest, filepath.Join(second, "lldb-dap"))))
	mustSay(t, wantExit(t, 0, []string{"PATH=" + first + ":" + second}, "doctor"), "lldb-dap: "+filepath.Join(second, "lldb-dap"))
}

// LLDB's own setting leaves it as one that was built without Python.
func TestAnLLDBDAPWithoutPythonSaysSo(t *testing.T) {
	for name, r := range map[string]route{"newest": onLLDBDAP, "oldest": onOlderLLDBDAP(harness.OlderLLDBVersions[0])} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := t.TempDir()
			putFile(t, filepath.Join(home, ".lldbinit"), []byte("settings set script-lang none\n"))
			s := r.begin(t, func(o *harness.AgentOptions) { o.Home = home })
			mustSay(t, s.runTo("cart.c", "due"), s.at("due"), "cannot run Python", "python3-lldb")
			mustSay(t, s.OK("evaluate_expression", args{"expression": "total"}), "= 20")
			mustSay(t, s.OK("continue_execution", nil), "Exited with code 3", "due 15")
		})
	}
}
