package e2e

import (
	"maps"
	"runtime"
	"slices"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// needsLinux gives the reason for each scenario that macOS cannot run.
var needsLinux = map[string]string{
	"attach": "prctl", "core-file": "ELF core files", "inheritance": "/proc", "long-waits": "/proc",
	"hang-deadlocks": "/proc", "hang-contention": "/proc", "hang-rust": "/proc", "hang-busy": "/proc", "hang-busy-languages": "/proc",
	"said-once": "GCC's -Og",
	"crash":     "Linux's signals", "crash-faults": "Linux's signals", "crash-signals": "Linux's signals", "crash-aborts": "glibc's messages",
	"crash-sanitizers": "GCC's sanitizers", "googletest": "Debian's GoogleTest", "debug-files": "objcopy and dwp",
	"disassemble": "x86-64", "no-source": "x86-64", "gates": "Linux on x86-64",
	"paths": "debug information inside the executable", "literal-text": "debug information inside the executable",
	"source-gone": "debug information inside the executable", "source-edited": "ELF libraries", "late-library": "ELF libraries",
	"values-c": "glibc, and an 80-bit long double", "values-cpp": "libstdc++",
}

// onWindows lists the scenarios that need no terminal, signal, second run, POSIX header, 64-bit long or DWARF from Rust and Zig.
var onWindows = []string{
	"stepping", "conditions", "logpoints", "expressions", "raw-commands", "flood", "tour-cpp", "traces", "watchpoints", "secrets",
}

// TestThisSystem is what .github/workflows/systems.yml runs on macOS and Windows. The transcripts are Linux's, so only each
// scenario's own checks apply. On Linux, the long mode plays Windows' list with the streams connected as they are there.
func TestThisSystem(t *testing.T) {
	played := map[string]func(*script){"output-crash-and-pause": outputCrashAndPause}
	for _, name := range slices.Concat(onWindows, slices.Collect(maps.Keys(needsLinux))) {
		if scenarios[name] == nil {
			t.Errorf("there is no scenario %s", name)
		}
	}
	for name, play := range scenarios {
		if slices.Contains(onWindows, name) || (runtime.GOOS == "darwin" && needsLinux[name] == "") {
			played[name] = play
		}
	}
	routes := headlessRoutes
	if runtime.GOOS != "darwin" {
		routes = []route{onCodeLLDB} // lldb-dap gives no output there
	}
	if runtime.GOOS == "linux" && !*long {
		return
	}
	for name, play := range played {
		t.Run(name, func(t *testing.T) {
			onRoutes(t, routes, func(t *testing.T, r route) {
				var customize []func(*harness.AgentOptions)
				if runtime.GOOS == "linux" {
					customize = append(customize, withoutTerminals(t, inheritingAdapter(t, r)))
				}
				play(r.begin(t, customize...))
			})
		})
	}
}

// outputCrashAndPause covers what each system does in its own way.
func outputCrashAndPause(s *script) {
	stop := s.OK("start_debugging", args{"fileFullPath": s.build("chatter.c"), "stdin": "a word", "breakpoints": []string{s.at("printed")}})
	mustSay(s.t, stop, "read a word", "an error")
	mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 0", "line 99999")

	cause := map[string]string{"linux": "SIGSEGV", "darwin": "EXC_BAD_ACCESS", "windows": "0xc0000005, access violation"}[runtime.GOOS]
	start := args{"fileFullPath": s.build("count.c"), "args": []string{"1", "crash"}, "stopOnEntry": false}
	mustSay(s.t, s.OK("start_debugging", start), cause, "null pointer", "nothing is NULL", s.at("crash"))

	s.OK("start_debugging", args{"fileFullPath": s.build("spin.c"), "breakpoints": []string{s.at("call")}})
	mustSay(s.t, s.OK("continue_execution", args{"timeoutSeconds": 0.2}), "Still running")
	mustSay(s.t, s.OK("pause", nil), "paused")
}
