package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func TestVia(t *testing.T) {
	playEach(t, map[string]play{
		"script":  {viaScript, allRoutes},
		"make":    {viaMake, []route{onLLDBDAP}},
		"cargo":   {viaCargo, []route{onCodeLLDB}},
		"ctest":   {viaCTest, []route{onLLDBDAP}},
		"ptracer": {namesItsTracer, []route{onLLDBDAP, inEditor}},
	})
}

// The program is three processes down, and is reached by a link and a relative path.
const wrapperScript = `#!/bin/sh
printf 'name? '
read name
exec 7> seven.txt
trap '' HUP
(cd 'é dir' && echo piped | MODE="$MODE $name" sh -c './link "$0" $1; echo status $?' "$1" "$2" | cat)
cat seven.txt
exit 3
`

func viaScript(s *script) {
	program := s.build("given.c")
	dir := filepath.Dir(s.write("via/run it.sh", wrapperScript))
	s.must(os.Mkdir(filepath.Join(dir, "é dir"), 0o750))
	s.must(os.Symlink(s.program.Path, filepath.Join(dir, "é dir", "link")))
	start := args{
		"fileFullPath": program, "via": []string{"./run it.sh", "`a` $b"}, "workingDirectory": "via", "env": []string{"MODE=fast"},
		"breakpoints": []string{s.at("constructor")}, "timeoutSeconds": 0,
	}
	mustSay(s.t, s.OK("start_debugging", start), "has not run the program yet")
	s.awaitOutput("name?", "(name)")
	mustSay(s.t, s.OK("send_input", args{"text": "Ada\n", "timeoutSeconds": 45}), s.at("constructor"), "the arguments [\"`a` $b\"]")
	mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 41")
	s.awaitOutput("written to 7", "(name)")
	mustSay(s.t, s.OK("get_output", nil), "name? ./link [`a` $b] in /é dir, mode fast Ada, hangup ignored, read piped", "status 41")

	// The parent sees a fatal signal as one.
	delete(start, "timeoutSeconds")
	start["via"], start["stdin"], start["breakpoints"] = []string{"./run it.sh", "x", "dies"}, "Bo\n", []string{s.at("print")}
	mustSay(s.t, s.OK("start_debugging", start), `mode = "fast Bo"`)
	mustSay(s.t, s.OK("continue_execution", nil), "SIGTERM")
	mustSay(s.t, s.OK("continue_execution", nil), "Killed by SIGTERM")
	s.awaitOutput("status", "(status 143)")

	// Neither a restart nor a stop lets the script go on.
	mustSay(s.t, s.OK("restart_debugging", nil), `mode = "fast Bo"`)
	mustSay(s.t, s.Fails("find_writes", args{"expression": "constructed"}), "via", "add_watchpoint")
	family := s.supervised()
	s.OK("stop_debugging", nil)
	awaitGone(s.t, family)
	mustNotSay(s.t, s.OK("get_output", nil), "status")
}

// supervised returns the supervisor, and all that its command has started.
func (s *script) supervised() []process {
	s.t.Helper()
	supervisor := named(s.t, descendants(s.Process.Pid), "exe")
	return append([]process{supervisor}, allBelow(supervisor.pid)...)
}

// The program does not exist at first, is static, and is rebuilt by the restart.
func viaMake(s *script) {
	s.write("made/Makefile", "test: app\n\t./app\napp: main.c\n\tgcc -g -static main.c -o app\n.PHONY: app\n")
	s.write("made/main.c", "int main(void) {\n    int version = 1;\n    return version;\n}\n")
	start := args{"fileFullPath": "made/app", "via": []string{"make", "-C", "made", "test"}, "stopOnEntry": true, "breakpoints": []string{"made/main.c:3"}}
	mustSay(s.t, s.OK("start_debugging", start), "at the start of main", "gcc -g -static")
	mustSay(s.t, s.OK("continue_execution", nil), "version = 1")
	mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 1")
	s.awaitOutput("Error", `(Error 1)`)

	s.write("made/main.c", "int main(void) {\n    int version = 2;\n    return version;\n}\n")
	s.OK("restart_debugging", nil)
	mustSay(s.t, s.OK("continue_execution", nil), "version = 2")

	s.write("made/main.c", "int main(void) {\n    return missing;\n}\n")
	mustSay(s.t, s.Fails("restart_debugging", nil), "make exited with code 2 without running", "undeclared")
}

func viaCargo(s *script) {
	s.writeCargoPackage()
	reply := s.OK("start_debugging", args{
		"fileFullPath": "shop/target/debug/corner-shop", "workingDirectory": "shop", "env": []string{"CARGO_TARGET_DIR=target"},
		"via": []string{"cargo", "run", "--offline", "--", "one", "two"}, "breakpoints": []string{"prices.rs:2"},
	})
	mustSay(s.t, reply, "double at", "n = 3", "Compiling")
	mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 0", "\n  7")
}

func viaCTest(s *script) {
	program := s.buildTests("googletest.cpp", harness.GoogleTest)
	s.write("tests/CMakeLists.txt", `cmake_minimum_required(VERSION 3.18)
project(twice NONE)
enable_testing()
include(GoogleTest)
add_executable(twice IMPORTED)
set_target_properties(twice PROPERTIES IMPORTED_LOCATION "${PROGRAM}")
gtest_add_tests(TARGET twice SOURCES "${SOURCE}")
`)
	cmake, err := harness.CMake.Path()
	s.must(err)
	ctest, err := harness.CTest.Path()
	s.must(err)
	configure := exec.CommandContext(s.t.Context(), cmake, "-S", "tests", "-B", "tests/build", "-DPROGRAM="+s.program.Path, "-DSOURCE="+s.program.Source)
	configure.Dir = s.folder
	if output, err := configure.CombinedOutput(); err != nil {
		s.t.Fatalf("cmake: %v\n%s", err, output)
	}
	reply := s.OK("start_debugging", args{
		"fileFullPath": program, "via": []string{ctest, "--test-dir", "tests/build", "--output-on-failure", "-R", "PassesNot"}, "breakpoints": []string{s.at("expect")},
	})
	mustSay(s.t, reply, "doubled = 5", "--gtest_filter=Twice.PassesNot")
	s.failsAt(s.OK("continue_execution", nil), "expect", "Which is: 5")
	s.failsAt(s.OK("continue_execution", nil), "assert", "actual: 5 vs 0")
	mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 1")
	s.awaitOutput("tests failed", `(1 tests failed out of 1)`)
}

func TestThePersonSeesAndStopsAVia(t *testing.T) {
	s := inEditor.begin(t)
	program := s.build("family.c", "-pthread")
	s.OK("start_debugging", args{
		"fileFullPath": program, "via": []string{"sh", "-c", "echo from the shell; " + program + " fork work; sleep 1000"}, "breakpoints": []string{s.at("work")},
	})
	s.person.AwaitStop()
	s.person.RunCommand("Debug Console: Focus on Debug Console View")
	s.person.AwaitText(harness.DebugConsole, "fork: code 10")
	if output := s.OK("get_output", nil); strings.Count(output, "from the shell") != 1 {
		t.Errorf("want the shell's line once:\n%s", output)
	}
	s.person.RunCommand("Debug: Restart")
	s.person.AwaitText(harness.Notifications, "only the agent can restart it")
	mustSay(t, s.OK("step_over", nil), "family.c:")
	family := s.supervised()
	s.person.Stop()
	awaitGone(t, family)
	s.person.AwaitEnd()
}

// forgetsWhatItEnables has the debug server set a breakpoint's trap, and leaves LLDB with no record of it.
const forgetsWhatItEnables = `import lldb
enable = lldb.SBBreakpoint.SetEnabled
def enable_unrecorded(point, is_enabled):
    if not is_enabled:
        return enable(point, False)
    place = point.GetLocationAtIndex(0)
    place.SetEnabled(False)
    enable(point, True)
    point.GetTarget().GetDebugger().HandleCommand(f"process plugin packet send Z0,{place.GetLoadAddress():x},1")
lldb.SBBreakpoint.SetEnabled = enable_unrecorded
`

// On a busy machine, the process meets the breakpoint that ends its wait before LLDB has recorded that.
func TestAHeldProcessBeginsAtAnUnrecordedBreakpoint(t *testing.T) {
	t.Parallel()
	s := onCodeLLDB.begin(t)
	s.write("forgets.py", forgetsWhatItEnables)
	s.write(".vscode/launch.json", `{"configurations": [{"name": "App", "type": "lldb", "request": "launch",
		"program": "`+s.build("count.c")+`", "preRunCommands": ["command script import forgets.py"]}]}`)
	mustSay(t, s.OK("start_debugging", args{"configurationName": "App", "follow": "child", "stopOnEntry": true}), "at the start of main")
}

// Under Yama's ptrace_scope 1, a tracer that is no ancestor must descend from the process that the tracee has named.
func namesItsTracer(s *script) {
	wrapper := s.build("ptracers.c")
	program := s.build("given.c")
	reply := s.OK("start_debugging", args{"fileFullPath": program, "via": []string{wrapper, program}})
	mustSay(s.t, reply, "at the start of main")
	allowed, _ := strconv.Atoi(capture(s.t, reply, `process `+capture(s.t, reply, `\(thread (\d+)\)`)+` allows (\d+)`))
	status := s.statusOf(capture(s.t, reply, `\(thread (\d+)\)`))
	tracer := s.liveProcess(capture(s.t, status, `^TracerPid:\s*(\d+)`))
	if !slices.ContainsFunc(allBelow(allowed), func(p process) bool { return p.pid == tracer.pid }) {
		s.t.Errorf("the tracer %+v does not descend from process %d", tracer, allowed)
	}
	if s.person == nil && allowed != s.Process.Pid || s.person != nil && allowed != s.person.WindowFile().PID {
		s.t.Errorf("process %d is neither the sidecar nor the window's extension host", allowed)
	}
	s.OK("stop_debugging", nil)
}

func (s *script) statusOf(pid string) string {
	s.t.Helper()
	status, err := os.ReadFile("/proc/" + pid + "/status")
	s.must(err)
	return string(status)
}

// Under root, the sidecar becomes nobody, and keeps only the right to reach the tests' files.
func TestViaAsAnOrdinaryUser(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t, func(o *harness.AgentOptions) {
			if os.Getuid() != 0 {
				return
			}
			sidecar, err := harness.Sidecar()
			o.Binary, o.Env = filepath.Join(t.TempDir(), "as-nobody"), append(o.Env, "SIDECAR="+sidecar)
			if err == nil {
				err = os.WriteFile(o.Binary, []byte("#!/bin/sh\nexec setpriv --reuid=65534 --regid=65534 --clear-groups "+
					"--inh-caps=+dac_override --ambient-caps=+dac_override \"$SIDECAR\"\n"), 0o700)
			}
			if err != nil {
				t.Fatal(err)
			}
		})
		program := s.build("family.c", "-pthread")
		reply := s.OK("start_debugging", args{
			"fileFullPath": program, "via": []string{"sh", "-c", program + " fork; echo status $?"}, "follow": "child", "breakpoints": []string{s.at("child")},
		})
		mustSay(t, reply, s.at("child"))
		mustNotSay(t, s.statusOf(capture(t, reply, `\(thread (\d+)\)`)), "Uid:\t0\t")
		mustSay(t, s.OK("continue_execution", nil), "Exited with code 10")
		s.awaitOutput("status", "(status 0)")
	})
}

func TestViaLeavesNothingWhenTheSidecarIsKilled(t *testing.T) {
	onRoutes(t, []route{onLLDBDAP, inEditor}, func(t *testing.T, r route) {
		temporary, awaitEmpty := ownTemporary(t)
		_, doomed := r.beginWithDoomed(t, temporary)
		s, _ := doomed()
		program := s.build("family.c", "-pthread")
		s.OK("start_debugging", args{
			"fileFullPath": program, "via": []string{"sh", "-c", "(setsid sleep 1000 &); " + program + " daemon work; sleep 1000"}, "breakpoints": []string{s.at("work")},
		})
		family := s.supervised()
		if len(family) != 5 {
			t.Errorf("want the supervisor, the shell, its orphan, the program and its daemon: %v", family)
		}
		if s.person != nil {
			s.person.AwaitStop()
		}
		s.must(s.Process.Signal(syscall.SIGKILL))
		awaitGone(t, family)
		awaitEmpty()
		if s.person != nil {
			s.person.AwaitEnd()
		}
	})
}

func TestViaRefusals(t *testing.T) {
	t.Parallel()
	gdb, err := harness.GDB.Path()
	if err != nil {
		t.Fatal(err)
	}
	s := onCodeLLDB.begin(t, func(o *harness.AgentOptions) {
		o.Env = append(o.Env, fmt.Sprintf("PATH=%s:%s", filepath.Dir(gdb), os.Getenv("PATH")))
	})
	program := s.build("given.c")
	s.write("crlf.sh", "#!/bin/sh\r\ntrue\r\n")
	s.write("bom.sh", "\uFEFF#!/bin/sh\ntrue\n")
	for want, start := range map[string]args{
		"use parent or child":              {"follow": "both"},
		"add them to via":                  {"via": []string{"true"}, "args": []string{"a"}},
		"not its source":                   {"via": []string{"true"}, "fileFullPath": "given.c"},
		"is a script":                      {"via": []string{"true"}, "fileFullPath": "crlf.sh"},
		"pid and via":                      {"via": []string{"true"}, "pid": 1},
		"would use gdb":                    {"follow": "child", "adapter": "gdb"},
		"each word apart":                  {"via": []string{"make test"}},
		"not on the PATH":                  {"via": []string{"crlf.sh"}},
		"CRLF":                             {"via": []string{"./crlf.sh"}},
		"BOM":                              {"via": []string{"./bom.sh"}},
		"no execute permission":            {"via": []string{"./given.c"}},
		"That file does not exist.":        {"via": []string{"true"}, "fileFullPath": "absent"},
		"does not count":                   {"via": []string{"sh", "-c", "cp " + program + " copy && ./copy < /dev/null"}},
		"sh was killed by SIGKILL without": {"via": []string{"sh", "-c", "kill -KILL $$"}},
		"get_output has all):\n  nothing to do\n": {"via": []string{"echo", "nothing to do"}},
	} {
		if start["fileFullPath"] == nil {
			start["fileFullPath"] = program
		}
		mustSay(t, s.Fails("start_debugging", start), want)
	}
}
