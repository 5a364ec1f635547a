package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// A plainLLDB is the command-line debugger that comes with an adapter. None of our code runs in it.
type plainLLDB struct {
	t       *testing.T
	path    string
	program *harness.Program
}

func plainLLDBOf(t *testing.T, r route) *plainLLDB {
	t.Helper()
	adapter, err := r.adapter.Path()
	if err == nil {
		adapter, err = filepath.EvalSymlinks(adapter)
	}
	if err != nil {
		t.Fatal(err)
	}
	if r == onCodeLLDB {
		return &plainLLDB{t: t, path: filepath.Join(filepath.Dir(adapter), "..", "lldb", "bin", "lldb")}
	}
	return &plainLLDB{t: t, path: filepath.Join(filepath.Dir(adapter), "lldb")}
}

func (l *plainLLDB) build(fixture string, flags ...string) {
	l.t.Helper()
	l.program = harness.MustCompile(l.t, harness.MustWorkspace(l.t), fixture, flags...)
}

func (l *plainLLDB) breakAt(mark string) string {
	l.t.Helper()
	place := l.program.MustMark(l.t, mark)
	return fmt.Sprintf("breakpoint set --file %s --line %d", filepath.Base(place.File), place.Line)
}

// run gives LLDB some commands, and returns what they printed. A crash ends them, with its stack.
func (l *plainLLDB) run(commands ...string) string {
	l.t.Helper()
	arguments := []string{"--no-lldbinit", "--batch", "--one-line-on-crash", "bt", l.program.Path,
		"--one-line-before-file", "settings clear plugin.symbol-locator.debuginfod.server-urls"}
	for _, command := range commands {
		arguments = append(arguments, "--one-line", command)
	}
	output, err := exec.CommandContext(l.t.Context(), l.path, arguments...).CombinedOutput()
	if err != nil {
		l.t.Fatalf("%s: %v\n%s", l.path, err, output)
	}
	return string(output)
}

const sendAlarm = "script import os; os.kill(lldb.process.GetProcessID(), 14)"

// Each is named after a module in indebugger/lldb/workarounds, and shows the fault that it repairs.
var lldbFaults = map[string]func(*testing.T, route, *plainLLDB){
	"cpp_list_formatter": func(t *testing.T, _ route, lldb *plainLLDB) {
		lldb.build("list.cpp")
		// Only a walk of the list ends at the limit.
		output := lldb.run("settings set target.max-children-count 10", lldb.breakAt("stop"), "run", "frame variable list")
		mustSay(t, output, "list = size=10 ")
	},
	"dropped_steps": func(t *testing.T, r route, lldb *plainLLDB) {
		lldb.build("cases/step_onto_condition.c")
		output := lldb.run(lldb.breakAt("here"), lldb.breakAt("body")+" --condition 0", "run",
			"script for _ in range(6): lldb.process.GetSelectedThread().StepOver()", "script print('is', lldb.SBDebugger.StateAsCString(lldb.process.GetState()))")
		onlyCodeLLDBLoses(t, r, output, "is stopped")
	},
	"fatal_signals": func(t *testing.T, _ route, lldb *plainLLDB) {
		lldb.build("faults.c")
		output := lldb.run("run kill", "script print('status', lldb.process.GetExitStatus(), lldb.process.GetExitDescription())")
		mustSay(t, output, "status 9 None")
	},
	"gcc_prologues": func(t *testing.T, _ route, lldb *plainLLDB) {
		lldb.build("names/calls.cpp")
		// A breakpoint past the prologue has an offset from the function's start.
		mustSay(t, lldb.run("breakpoint set --name lib::v2::api"), "`lib::v2::api() at")
	},
	"gdbserver": func(t *testing.T, _ route, lldb *plainLLDB) {
		lldb.build("cart.c")
		stub := harness.MustStartGDBServer(t, lldb.program.Path)
		output := lldb.run("gdb-remote "+stub.Address, "breakpoint set --name main", "continue", "image list", "continue")
		stub.MustSee(t, "exited with status 3")
		mustSay(t, output, "exited with status = 0")
		mustNotSay(t, output, "libc.so")
	},
	"indirect_functions": func(t *testing.T, r route, lldb *plainLLDB) {
		lldb.build("names/host.cpp")
		if r != onCodeLLDB {
			mustSay(t, lldb.run("breakpoint set --name main", "run", "breakpoint set --name strlen"), "Breakpoint 2: ")
			return
		}
		// Only time shows a deadlock. A slow machine errs towards keeping the workaround.
		watchdog := "import os, threading; threading.Timer(2, lambda: (os.write(1, b'is ' + b'frozen'), os._exit(0))).start()"
		mustSay(t, lldb.run("breakpoint set --name main", "run", "script "+watchdog, "breakpoint set --name strlen", "script os._exit(0)"), "is frozen")
	},
	"ignored_signals": func(t *testing.T, _ route, lldb *plainLLDB) {
		lldb.build("inherited.c")
		mustSay(t, lldb.run("run"), " ignored 13 ")
	},
	"interrupted_allocations": func(t *testing.T, _ route, lldb *plainLLDB) {
		lldb.build("waiting_signal.c")
		mustSay(t, lldb.run(lldb.breakAt("stop"), "run", sendAlarm, "script print('at', lldb.process.AllocateMemory(8, 3, lldb.SBError()))"), "at 9\n")
	},
	"reloaded_libraries": func(t *testing.T, r route, lldb *plainLLDB) {
		lldb.build("cases/reloaded_library.c", "-DLIBRARY", "-shared", "-fPIC")
		library := lldb.program.Path
		lldb.build("cases/reloaded_library.c")
		if err := os.Symlink(library, filepath.Join(filepath.Dir(lldb.program.Path), "plugin.so")); err != nil {
			t.Fatal(err)
		}
		folder := filepath.Dir(lldb.program.Path)
		output := lldb.run(fmt.Sprintf("script import os; os.chdir(%q)", folder), lldb.breakAt("here"), "run", "continue")
		mustSay(t, output, "work(n=0)")
		onlyCodeLLDBLoses(t, r, output, "work(n=1)")
	},
	"repeated_hits": func(t *testing.T, _ route, lldb *plainLLDB) {
		lldb.build("waiting_signal.c")
		mustSay(t, lldb.run(lldb.breakAt("stop"), "run", sendAlarm, "continue", "breakpoint list"), "hit count = 2")
	},
	"unexecuted_breakpoints": func(t *testing.T, r route, lldb *plainLLDB) {
		lldb.build("cases/step_onto_condition.c")
		output := lldb.run(lldb.breakAt("here"), lldb.breakAt("body"), "run", "next", "next", "breakpoint list 2")
		onlyCodeLLDBLoses(t, r, output, "hit count = 0")
	},
	"inherited_breakpoints": func(t *testing.T, _ route, lldb *plainLLDB) {
		lldb.build("family.c", "-pthread")
		mustSay(t, lldb.run(lldb.breakAt("fork"), "run fork", "next", "continue"), "fork: signal 5")
	},
	"unreported_forks": func(t *testing.T, _ route, lldb *plainLLDB) {
		lldb.build("family.c", "-pthread")
		output := lldb.run(lldb.breakAt("fork"), "run fork", "target stop-hook add --one-liner 'script print(\"hook\", \"ran\")'", "continue")
		mustSay(t, output, "fork: code 10")
		mustNotSay(t, output, "hook ran")
	},
	"rust_enum_formatter": func(t *testing.T, _ route, lldb *plainLLDB) {
		lldb.build("values.rs")
		sysroot, err := exec.CommandContext(t.Context(), "rustc", "--print", "sysroot").Output()
		if err != nil {
			t.Fatal(err)
		}
		etc := filepath.Join(strings.TrimSpace(string(sysroot)), "lib", "rustlib", "etc")
		output := lldb.run(fmt.Sprintf("command script import '%s/lldb_lookup.py'", etc), fmt.Sprintf("command source -s true '%s/lldb_commands'", etc),
			lldb.breakAt("stop"), "run", "frame variable some_empty")
		mustSay(t, output, "some_empty = None")
	},
	"split_functions": func(t *testing.T, r route, lldb *plainLLDB) {
		lldb.build("split.c", "-O2")
		output := lldb.run("breakpoint set --name leaf", "run", "bt")
		mustSay(t, output, "`leaf(")
		onlyCodeLLDBLoses(t, r, output, "`main(")
	},
	"thread_sanitizer": func(t *testing.T, r route, lldb *plainLLDB) {
		lldb.build("sanitized.c", "-fsanitize=thread")
		output := lldb.run("run race")
		mustSay(t, output, "(lldb) bt", "__tsan_on_report")
		onlyCodeLLDBLoses(t, r, output, "`race")
	},
}

// onlyCodeLLDBLoses expects a frame in the newer LLDB alone.
func onlyCodeLLDBLoses(t *testing.T, r route, stack, frame string) {
	t.Helper()
	if r == onCodeLLDB {
		mustNotSay(t, stack, frame)
	} else {
		mustSay(t, stack, frame)
	}
}

// A failure here is good news: LLDB may have lost a fault, and its workaround can go with the last version that had it.
func TestWorkaroundsAreStillNeeded(t *testing.T) {
	onlyInLongMode(t)
	for name, show := range lldbFaults {
		t.Run(name, func(t *testing.T) {
			onRoutes(t, headlessRoutes, func(t *testing.T, r route) { show(t, r, plainLLDBOf(t, r)) })
		})
	}
}

func TestPacingLeavesTheTerminalsModesAlone(t *testing.T) {
	s := inEditor.begin(t)
	s.runTo("modes.c", "flooded")
	s.OK("clear_all_breakpoints", nil)
	mustSay(t, s.OK("continue_execution", nil), "OPOST is on")
}
