package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func init() {
	addScenarios(map[string]func(*script){"attach": attach, "core-file": coreFile})
}

// A service is waiter.c, started outside any debugger.
type service struct {
	t        *testing.T
	pid      int
	requests io.Writer
	answers  *bufio.Scanner
}

func (s *script) startService() service {
	s.t.Helper()
	s.build("waiter.c")
	cmd := exec.CommandContext(s.t.Context(), s.program.Path)
	requests, err := cmd.StdinPipe()
	s.must(err)
	answers, err := cmd.StdoutPipe()
	s.must(err)
	s.must(cmd.Start())
	s.t.Cleanup(func() { _ = cmd.Wait() })
	started := service{s.t, cmd.Process.Pid, requests, bufio.NewScanner(answers)}
	started.answers.Scan()
	return started
}

func (v service) request() { _, _ = v.requests.Write([]byte("x")) }

// mustRunUntraced shows that the service answers, with no debugger on it.
func (v service) mustRunUntraced(served int) {
	v.t.Helper()
	harness.MustAwait(v.t, "the tracer to go", func() error {
		if status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", v.pid)); !strings.Contains(string(status), "TracerPid:\t0\n") {
			return fmt.Errorf("its status is:\n%s", status)
		}
		return nil
	})
	for v.request(); v.answers.Text() != fmt.Sprint(served); {
		if !v.answers.Scan() {
			v.t.Fatal("the process has ended")
		}
	}
}

func attach(s *script) {
	service := s.startService()
	s.refused("start_debugging", args{"pid": 1 << 30})
	mustSay(s.t, s.OK("start_debugging", args{"pid": service.pid}), "Stopped: attached", "main at "+s.at("wait"))
	s.refused("find_writes", args{"expression": "served"})
	s.refused("restart_debugging", nil)
	s.say("get_output", nil)
	s.say("add_breakpoint", s.line("serve", nil))
	service.request()
	s.say("continue_execution", nil)
	s.OK("add_watchpoint", args{"expression": "served"}) // which must not outlive the session
	s.say("stop_debugging", nil)
	service.mustRunUntraced(2)
}

func coreFile(s *script) {
	program := s.build("count.c")
	core := filepath.Join(s.folder, "core `1+1`")
	s.t.Cleanup(func() { _ = os.Remove(core) })
	// gdb writes it, since the kernel may be set to send cores elsewhere.
	dump := exec.CommandContext(s.t.Context(), "gdb", "-batch", "-nx", "-ex", "run", "-ex", "gcore dumped", "--args", s.program.Path, "1", "crash")
	dump.Dir = s.folder
	if output, err := dump.CombinedOutput(); err != nil {
		s.t.Fatalf("gdb: %v\n%s", err, output)
	}
	s.must(os.Rename(filepath.Join(s.folder, "dumped"), core))

	where := "headless"
	if s.person != nil {
		where = "editor"
	}
	mustSay(s.t, s.OK("start_debugging", args{"fileFullPath": program, "coreFile": core, "where": where}), "SIGSEGV", s.at("crash"), "nothing = NULL")
	s.say("evaluate_expression", args{"expression": "tally"})
	s.refused("continue_execution", nil)
	s.refused("pause", nil)
	s.refused("add_watchpoint", args{"expression": "tally"})
	s.refused("find_writes", args{"expression": "tally"})
	mustSay(s.t, s.Fails("start_debugging", args{"fileFullPath": program, "coreFile": "count.c", "where": where}), "core dump")
}

func TestTheClientVanishesWhileAttached(t *testing.T) {
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		service := s.startService()
		s.OK("start_debugging", args{"pid": service.pid, "breakpoints": []string{s.at("serve")}, "timeoutSeconds": 45, "stopOnEntry": true})
		s.OK("add_watchpoint", args{"expression": "served"})
		s.OK("continue_execution", args{"timeoutSeconds": 0})

		other := r.begin(t)
		mustSay(t, other.Fails("start_debugging", args{"pid": service.pid}), "could not start", "debugging it already")

		family := descendants(s.Process.Pid)
		s.must(s.Close())
		awaitGone(t, family)
		service.mustRunUntraced(1)
		mustSay(t, other.OK("start_debugging", args{"pid": service.pid}), "attached")
	})
}
