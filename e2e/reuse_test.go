package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

var spareReady = regexp.MustCompile(`"spare adapter ready" pid=(\d+)`)

// spare waits for the sidecar's nth spare adapter.
func (s *script) spare(n int) process {
	s.t.Helper()
	var pid int
	harness.MustAwait(s.t, "a spare adapter", func() error {
		found := spareReady.FindAllStringSubmatch(s.Stderr(), -1)
		if len(found) < n {
			return errNotYet
		}
		pid, _ = strconv.Atoi(found[n-1][1])
		return nil
	})
	spare, _ := readProcess(pid)
	return spare
}

func (s *script) adapterPID() int { return s.started()[0].pid }

func (s *script) environmentOf(program string) []string {
	s.t.Helper()
	environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", named(s.t, s.started(), program).pid))
	s.must(err)
	return slices.Sorted(strings.SplitSeq(string(environment), "\x00"))
}

func TestALaterLaunchTakesTheSpareAdapter(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		if early := allBelow(s.Process.Pid); len(early) > 0 {
			t.Errorf("%v runs before the first use", early)
		}
		s.runTo("cart.c", "due")
		spare := s.spare(1)

		elsewhere := filepath.Dir(s.write("else where/note", ""))
		s.OK("start_debugging", args{
			"fileFullPath": s.build("count.c"), "args": []string{"2"}, "breakpoints": []string{s.at("done")},
			"workingDirectory": elsewhere, "env": []string{"LONG=" + strings.Repeat("x", 100)},
		})
		if s.adapterPID() != spare.pid {
			t.Errorf("the second launch is not in the spare %v: %v", spare, s.started())
		}
		if environment := s.environmentOf("count"); !slices.Contains(environment, "PWD="+elsewhere) {
			t.Errorf("PWD is not the program's folder in %q", environment)
		}

		// The size of the environment decides where the stack is.
		s.spare(2)
		mustSay(t, s.OK("find_writes", args{"expression": "p->sum"}), s.at("body"))

		// One that has died is passed over.
		spare = s.spare(3)
		s.must(harness.Kill(spare.pid, syscall.SIGKILL))
		awaitReaped(t, spare.pid)
		mustSay(t, s.runTo("spin.c", "call"), s.at("call"))

		s.spare(4)
		all := allBelow(s.Process.Pid)
		named(t, all, watchdogName)
		s.must(s.Close())
		awaitGone(t, all)
	})
}

func TestARestartKeepsTheLaunchAndNothingElse(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		dir := filepath.Dir(s.write("again/lib.c", "int version(void) {\n    return VERSION;\n}\n"))
		s.write("again/main.c", `#include <stdio.h>
#include <unistd.h>
int version(void), seen;
int main(int argc, char **argv) {
    char line[9] = "";
    if (!fork()) for (;;) pause();
    printf("%d %s %s", argc, argv[argc - 1], fgets(line, 9, stdin));
    seen = version();
    return seen;
}
`)
		s.gcc(dir, "lib.c", "-DVERSION=1", "-shared", "-fPIC", "-o", "libv.so")
		s.gcc(dir, "main.c", "-L.", "-lv", "-Wl,-rpath,"+dir, "-o", "app")
		s.program = &harness.Program{Path: "app"}
		start := args{"fileFullPath": "again/app", "args": []string{"a b"}, "stdin": "typed\n", "breakpoints": []string{"again/main.c:8"}}
		s.OK("start_debugging", start)
		first := s.started()
		restarts := func(why string) {
			t.Helper()
			environment := s.environmentOf("app")
			reply := s.OK("restart_debugging", nil)
			mustSay(t, reply, "main.c:8", "2 a b typed")
			if diff := cmp.Diff(environment, s.environmentOf("app")); diff != "" {
				t.Errorf("%s: the environment changed:\n%s", why, diff)
			}
		}

		s.OK("add_watchpoint", args{"expression": "seen"})
		old := refAfter(t, s.OK("debugger_listStackFrames", nil), "^#0")
		restarts("with nothing changed")
		awaitGone(t, first) // the program's child too
		s.Fails("debugger_listVariables", old)
		mustSay(t, s.OK("continue_execution", args{"until": "again/main.c:9"}), "main.c:9")

		restarts("a second time")
		s.OK("add_watchpoint", args{"expression": "seen"})
		mustSay(t, s.OK("continue_execution", nil), " on seen\n") // and no breakpoint with LLDB's number for it

		s.must(os.Remove(filepath.Join(dir, "libv.so")))
		s.gcc(dir, "lib.c", "-DVERSION=2", "-shared", "-fPIC", "-o", "libv.so")
		restarts("with a library rebuilt")

		s.OK("debugger_executeLldbCommand", args{"command": "breakpoint set --name version"})
		restarts("after a raw command")

		// The same start with other breakpoints leaves none of the old ones.
		start["breakpoints"] = []string{"version"}
		mustSay(t, s.OK("start_debugging", start), "#0 version")
		mustSay(t, s.OK("continue_execution", nil), "Exited with code 2")
	})
}

func TestARestartBeginsAfreshWhateverTheLastRunDid(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		dir := filepath.Dir(s.write("anew/first.c", "#include <unistd.h>\nint main(void) {\n    int n = 1;\n    n++;\n    return execl(NEXT, NEXT, NULL);\n}\n"))
		s.write("anew/second.c", "int main(void) {\n    return 0;\n}\n")
		s.gcc(dir, "second.c", "-o", "second")
		s.gcc(dir, "first.c", fmt.Sprintf("-DNEXT=%q", filepath.Join(dir, "second")), "-o", "first")
		s.program = &harness.Program{Path: "first"}
		s.OK("add_logpoint", args{"fileFullPath": "anew/first.c", "line": 4, "logMessage": "{n}"})
		s.OK("start_debugging", args{"fileFullPath": "anew/first", "breakpoints": []string{"anew/first.c:3", "anew/second.c:2"}})

		mustSay(t, s.OK("continue_execution", nil), "second.c:2")
		mustSay(t, s.OK("restart_debugging", nil), "first.c:3")

		s.OK("continue_execution", args{"until": "anew/first.c:5"})
		s.OK("restart_debugging", nil)
		mustNotSay(t, capture(t, s.OK("list_breakpoints", nil), `(?m)^(.*first\.c:4.*)$`), "hit")

		program := named(t, s.started(), "first")
		s.must(harness.Kill(program.pid, syscall.SIGKILL))
		awaitReaped(t, program.pid)
		mustSay(t, s.OK("restart_debugging", nil), "first.c:3")
	})
}

func awaitReaped(t *testing.T, pid int) {
	t.Helper()
	harness.MustAwait(t, "the process to be reaped", func() error {
		if harness.Kill(pid, 0) == nil {
			return errNotYet
		}
		return nil
	})
}
