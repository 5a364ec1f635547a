package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"testing"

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
		s.OK("start_debugging", args{"fileFullPath": s.build("count.c"), "workingDirectory": elsewhere})
		if s.adapterPID() != spare.pid {
			t.Errorf("the second launch is not in the spare %v: %v", spare, s.started())
		}
		environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", named(t, s.started(), "count").pid))
		s.must(err)
		mustSay(t, "\x00"+string(environment), "\x00PWD="+elsewhere+"\x00")

		// One that has died is passed over.
		spare = s.spare(2)
		s.must(syscall.Kill(spare.pid, syscall.SIGKILL))
		harness.MustAwait(t, "the sidecar to reap it", func() error {
			if syscall.Kill(spare.pid, 0) == nil {
				return errNotYet
			}
			return nil
		})
		mustSay(t, s.runTo("spin.c", "call"), s.at("call"))

		s.spare(3)
		all := allBelow(s.Process.Pid)
		named(t, all, watchdogName)
		s.must(s.Close())
		awaitGone(t, all)
	})
}

func TestARestartKeepsItsAdapterOnlyIfNobodyCouldTell(t *testing.T) {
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
		s.OK("restart_debugging", nil) // by now the binaries are clearly older than the adapter
		first := s.started()
		restarts := func(keeps bool, why string) string {
			t.Helper()
			before := s.adapterPID()
			reply := s.OK("restart_debugging", nil)
			if kept := s.adapterPID() == before; kept != keeps {
				t.Errorf("%s: the adapter was kept = %t", why, kept)
			}
			mustSay(t, reply, "main.c:8", "2 a b typed")
			return reply
		}

		s.OK("add_watchpoint", args{"expression": "seen"})
		old := refAfter(t, s.OK("debugger_listStackFrames", nil), "^#0")
		restarts(true, "with nothing changed")
		awaitGone(t, first[1:]) // the program's child too
		s.Fails("debugger_listVariables", old)
		mustSay(t, s.OK("continue_execution", args{"until": "again/main.c:9"}), "main.c:9")

		s.must(os.Remove(filepath.Join(dir, "libv.so")))
		s.gcc(dir, "lib.c", "-DVERSION=2", "-shared", "-fPIC", "-o", "libv.so")
		restarts(false, "with a library rebuilt")

		s.OK("debugger_executeLldbCommand", args{"command": "breakpoint set --name version"})
		restarts(false, "after a raw command")

		// The same start with other breakpoints leaves none of the old ones.
		start["breakpoints"] = []string{"version"}
		mustSay(t, s.OK("start_debugging", start), "#0 version")
		mustSay(t, s.OK("continue_execution", nil), "Exited with code 2")
	})
}
