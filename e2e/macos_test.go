package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// These debug real Mach-O programs with the real LLDBs. The Mac is an emulator, with stand-ins for its libraries.

type onMac struct {
	*script
	mac   *harness.Mac
	isArm bool
}

func TestMacOS(t *testing.T) {
	t.Parallel()
	processors := []string{"arm64"}
	if *long {
		processors = append(processors, "x86_64")
	}
	for _, processor := range processors {
		mac := harness.MustSetUpMac(t, processor)
		for name, test := range map[string]struct {
			play  func(onMac)
			usual []route
		}{
			"faults":         {macFaults, []route{onLLDBDAP}},
			"aborts":         {macAborts, []route{onCodeLLDB}},
			"locks":          {macLocks, []route{onLLDBDAP}},
			"debug-map":      {macDebugMap, []route{onCodeLLDB}},
			"bundle":         {macBundle, []route{onLLDBDAP}},
			"signals":        {macSignals, nil},
			"other-bundle":   {macOtherBundle, nil},
			"missing-object": {macMissingObject, nil},
		} {
			if *long {
				test.usual = headlessRoutes
			} else if test.usual == nil {
				continue
			}
			t.Run(processor+"/"+name, func(t *testing.T) {
				t.Parallel()
				onRoutes(t, test.usual, func(t *testing.T, r route) { test.play(onMac{r.begin(t), mac, processor == "arm64"}) })
			})
		}
	}
}

// compile works outside the workspace, so that only the debug information leads from a file's name to its path.
func (m onMac) compile(fixture string) { m.program = m.mac.MustCompile(m.t, m.t.TempDir(), fixture) }

// run starts the program with one argument, and by default lets it run.
func (m onMac) run(how string, more args) string {
	m.t.Helper()
	m.Call("stop_debugging", nil)
	start := args{"fileFullPath": m.program.Path, "remote": m.mac.MustStart(m.t, m.program.Path, how).Address, "stopOnEntry": false}
	maps.Copy(start, more)
	return m.OK("start_debugging", start)
}

func (m onMac) mustHave(expression, value string) {
	m.t.Helper()
	mustSay(m.t, m.OK("evaluate_expression", args{"expression": expression}), expression+" = "+value)
}

func macFaults(m onMac) {
	m.compile("macos.c")
	const null = "Stopped: EXC_BAD_ACCESS, null pointer access at 0x8: owner is NULL"
	mustSay(m.t, m.run("null", nil), null, "continuing repeats it")
	mustSay(m.t, m.OK("continue_execution", nil), null)
	mustSay(m.t, m.run("malloc", nil), "Stopped: EXC_B", "memory corruption of free block", "macos.c:53 (inside malloc)")
	if !*long {
		return
	}
	mustSay(m.t, m.run("constant", nil), "EXC_BAD_ACCESS, no permission for this access to 0x1000")
	mustSay(m.t, m.run("recurse", nil), "EXC_BAD_ACCESS, stack overflow", "this frame repeats")
	if !m.isArm {
		mustSay(m.t, m.run("divide", nil), "EXC_ARITHMETIC, division by zero", "people = 0")
	}
}

func macAborts(m onMac) {
	m.compile("macos.c")
	mustSay(m.t, m.run("assert", nil), "SIGABRT, assertion failed: employee.balance > (people + 31) (thread", "(inside __assert_rtn)")
	mustSay(m.t, m.OK("continue_execution", nil), "Killed by SIGABRT.")
	if *long {
		mustSay(m.t, m.run("abort", nil), "SIGABRT, abort called (thread")
		mustSay(m.t, m.run("free", nil), "heap corruption", "pointer being freed was not allocated")
	}
}

// The numbers of SIGUSR1 and SIGUSR2 are not Linux's.
func macSignals(m onMac) {
	m.compile("macos.c")
	mustSay(m.t, m.run("signals", nil), "Killed by SIGUSR2.")
}

// The emulator heeds a pause only once every thread is blocked.
func macLocks(m onMac) {
	m.compile("macos.c")
	hang := func(how string) string {
		m.run(how, args{"stopOnEntry": true})
		m.OK("continue_execution", args{"timeoutSeconds": 0})
		return m.OK("pause", nil)
	}
	mustSay(m.t, hang("deadlock"), "Deadlock: 2 threads wait for each other.",
		`Thread 2050562 "payer" waits for to->lock (employee.lock), held by thread 2050563`,
		"Thread 2050563 waits for to->lock (company.lock), held by thread 2050562",
		"Thread 2050561 waits for thread 2050562 to end")
	if *long {
		mustSay(m.t, hang("abandon"), "Thread 2050561 waits for company.lock, held by thread 2050562, which has exited")
	}
}

// readsC needs our own reading of the entries: LLDB's types have no length for the array.
func (m onMac) readsC() {
	m.t.Helper()
	mustSay(m.t, m.OK("continue_execution", args{"until": m.at("filled")}), "calls = 6", "amounts = [10, 20, 30]")
	m.mustHave("transfers + calls + company.balance", "747")
	mustSay(m.t, m.OK("step_out", nil), "Returned: 40")
	mustSay(m.t, m.OK("step_out", nil), "#0 start")
	mustSay(m.t, m.OK("get_variables_values", nil), "dyld is part of macOS")
	mustSay(m.t, m.OK("continue_execution", nil), "Exited with code 40")
}

func macDebugMap(m onMac) {
	m.compile("macos.c")
	m.run("nothing", args{"breakpoints": []string{m.at("call")}})
	m.mustHave("strlen(how + 1)", "6")
	m.readsC()
	m.OK("clear_all_breakpoints", nil)

	m.compile("macos.cpp")
	mustSay(m.t, m.run("nothing", args{"breakpoints": []string{"largest"}, "breakOnThrow": true}), "#0 largest<int>", "a = 7, b = 2")
	mustSay(m.t, m.OK("continue_execution", nil), "C++ exception Timeout thrown", "job = {id = 7, priority = 2}", "seconds = 19")
	m.mustHave("Job::started", "12")
	m.mustHave("errno", "35")
	mustSay(m.t, m.OK("continue_execution", nil), "SIGABRT, uncaught C++ exception Timeout (thread")
}

func macBundle(m onMac) {
	m.compile("macos.c")
	harness.MustBundle(m.t, m.program)
	m.run("nothing", args{"stopOnEntry": true})
	// Only on macOS does LLDB look for the bundle itself.
	m.OK("debugger_executeLldbCommand", args{"command": "target symbols add " + m.program.Path + ".dSYM/Contents/Resources/DWARF/" + filepath.Base(m.program.Path)})
	m.readsC()
}

func macOtherBundle(m onMac) {
	m.compile("macos.c")
	harness.MustBundle(m.t, m.program)
	m.mac.MustClang(m.t, m.folder, "-o", m.program.Path, m.program.Source)
	mustSay(m.t, m.run("null", nil), "macos-c.dSYM is from another build of macos-c")
}

func macMissingObject(m onMac) {
	m.compile("macos.c")
	object := m.program.Path + ".o"
	// The entries of an object file that was built again are not trusted.
	later := time.Now().Add(time.Hour)
	m.must(os.Chtimes(object, later, later))
	mustSay(m.t, m.run("nothing", args{"breakpoints": []string{m.at("filled")}}), "amounts = ", "calls = 6")
	m.OK("clear_all_breakpoints", nil)
	m.must(os.Remove(object))
	mustSay(m.t, m.run("null", nil), "EXC_BAD_ACCESS, null pointer access at 0x8", "macos-c.o, which is missing", "macos-c.dSYM")
}
