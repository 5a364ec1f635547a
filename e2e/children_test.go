package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// A play runs on some routes, and on all with -children.all.
type play struct {
	run    func(*script)
	routes []route
}

func playEach(t *testing.T, plays map[string]play) {
	for name, p := range plays {
		t.Run(name, func(t *testing.T) {
			if *long {
				p.routes = allRoutes
			} else if !slices.Contains(p.routes, inEditor) {
				t.Parallel()
			}
			onRoutes(t, p.routes, func(t *testing.T, r route) { p.run(r.begin(t)) })
		})
	}
}

func TestChildren(t *testing.T) {
	playEach(t, map[string]play{
		"unharmed": {childrenRunUnharmed, headlessRoutes},
		"ends":     {childrensEndsAreTold, []route{onLLDBDAP, inEditor}},
		"followed": {childIsFollowed, headlessRoutes},
		"server":   {forkingServer, []route{onLLDBDAP, inEditor}},
		"attached": {attachedServer, []route{onCodeLLDB}},
	})
}

// awaitOutput returns the first group of a pattern, once the session's output has it.
func (s *script) awaitOutput(text, pattern string) string {
	s.t.Helper()
	var output string
	harness.MustAwait(s.t, "the output "+text, func() error {
		if output = s.OK("get_output", nil); !strings.Contains(output, text) {
			return fmt.Errorf("it is %q", output)
		}
		return nil
	})
	return capture(s.t, output, pattern)
}

func (s *script) liveProcess(pid string) process {
	s.t.Helper()
	number, _ := strconv.Atoi(pid)
	p, alive := readProcess(number)
	if !alive {
		s.t.Fatalf("process %s has gone", pid)
	}
	return p
}

// Each child passes the breakpoint, the until location and the watched write.
func childrenRunUnharmed(s *script) {
	program := s.build("family.c", "-pthread")
	s.OK("start_debugging", args{
		"fileFullPath": program, "args": []string{"fork", "vfork", "exec", "spawn", "threads", "work"},
		"breakpoints": []string{s.at("fork"), s.at("work")},
	})
	s.OK("add_watchpoint", args{"expression": "total"})
	mustSay(s.t, s.OK("step_over", nil), s.at("forked"))
	reply := s.OK("continue_execution", args{"until": s.at("child")})
	mustSay(s.t, reply, "n = 100", " fork: code 10", "vfork: code 10", "exec: code 10", "spawn: code 10", "threads: done")
	mustNotSay(s.t, reply, "harmed", "killed")
	mustSay(s.t, s.OK("continue_execution", nil), "new: 110")
	mustNotSay(s.t, s.OK("continue_execution", nil), "follow")
}

func childrensEndsAreTold(s *script) {
	reply := s.OK("start_debugging", args{
		"fileFullPath": s.build("family.c", "-pthread"), "args": []string{"spawn-abort", "unheard", "unreaped", "linger", "daemon"}, "breakpoints": []string{s.at("end")},
	})
	lingering, daemon := s.liveProcess(capture(s.t, reply, `lingering (\d+)`)), s.liveProcess(capture(s.t, reply, `daemon (\d+)`))
	defer s.signal(daemon, syscall.SIGKILL)
	mustSay(s.t, reply, "killed by SIGABRT", "killed by SIGBUS", "killed by SIGFPE", "forked 5 times", `follow="child"`)

	reply = s.OK("continue_execution", nil)
	mustSay(s.t, reply, fmt.Sprintf("ended with the session: %d (", lingering.pid), fmt.Sprintf("outlive the session: %d (", daemon.pid))
	mustNotSay(s.t, reply, "killed by")
	awaitGone(s.t, []process{lingering})

	second := s.liveProcess(capture(s.t, s.OK("restart_debugging", nil), `daemon (\d+)`))
	defer s.signal(second, syscall.SIGKILL)
	reply = s.OK("stop_debugging", nil)
	mustSay(s.t, reply, fmt.Sprintf("outlive the session: %d (family-c).", second.pid))
}

func childIsFollowed(s *script) {
	program := s.build("family.c", "-pthread")
	start := func(breakpoint string, acts ...string) string {
		return s.OK("start_debugging", args{"fileFullPath": program, "args": acts, "follow": "child", "breakpoints": []string{breakpoint}})
	}
	start(s.at("fork"), "fork", "work")
	s.OK("add_watchpoint", args{"expression": "total"})
	mustSay(s.t, s.OK("step_over", nil), "pid = 0", "in a child")
	mustSay(s.t, s.OK("continue_execution", nil), "Old: 0, new: 1")
	s.OK("clear_all_breakpoints", nil)
	mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 10", "end of a child")
	s.awaitOutput("fork: ", `(fork: code 10)`)

	start(s.at("fork"), "fork", "work")
	mustSay(s.t, s.OK("step_into", nil), "pid = 0", "in a child")
	mustSay(s.t, start(s.at("work")+" if n == 3", "spawn", "work"), "n = 3", "in a child")
	s.write(".vscode/launch.json", `{"configurations": [{"name": "App", "type": "lldb", "request": "launch", "program": "`+program+`", "args": ["fork", "work"]}]}`)
	entry := args{"configurationName": "App", "where": "headless", "follow": "child", "breakpoints": []string{s.at("child")}}
	mustSay(s.t, s.OK("start_debugging", entry), s.at("child"), "in a child")
	s.OK("stop_debugging", nil)
	s.OK("clear_all_breakpoints", nil)

	s.OK("add_breakpoint", s.line("work", args{"hitCondition": "2"}))
	mustSay(s.t, start(s.at("child"), "exec", "work"), "n = 2", "in a child")
	reply := s.OK("restart_debugging", nil)
	mustSay(s.t, reply, "n = 2", "in a child")
	session := capture(s.t, reply, `^Session (s\d+)`)
	mustSay(s.t, s.OK("continue_execution", nil), s.at("child"))
	mustSay(s.t, s.Fails("find_writes", args{"expression": "total"}), "follow", "add_watchpoint")
	mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 10")
	// The parent has passed the breakpoint too.
	harness.MustAwait(s.t, "the parent's end", func() error {
		if reply := s.OK("wait_for_stop", args{"session": session, "timeoutSeconds": 0}); !strings.Contains(reply, ", exited with code 0.") {
			return fmt.Errorf("the reply is %q", reply)
		}
		return nil
	})
}

// ask sends a number to server.c, and delivers the answer.
func (s *script) ask(port string, number int) <-chan string {
	s.t.Helper()
	connection, err := net.Dial("tcp", "127.0.0.1:"+port)
	s.must(err)
	answered := make(chan string, 1)
	go func() {
		defer func() { _ = connection.Close() }()
		_, _ = fmt.Fprint(connection, number)
		answer, _ := io.ReadAll(connection)
		answered <- string(answer)
	}()
	return answered
}

func forkingServer(s *script) {
	start := args{"fileFullPath": s.build("server.c"), "breakpoints": []string{s.at("answer")}, "timeoutSeconds": 0}
	s.OK("start_debugging", start)
	port := s.awaitOutput("has port", `has port (\d+)`)
	mustSay(s.t, <-s.ask(port, 5), "25")
	mustSay(s.t, s.OK("wait_for_stop", args{"timeoutSeconds": 0}), "Still running", "was never hit", `follow="child"`)
	<-s.ask(port, -1)
	harness.MustAwait(s.t, "the child's death", func() error {
		if !strings.Contains(s.OK("wait_for_stop", args{"timeoutSeconds": 0}), "killed by SIGABRT") {
			return errNotYet
		}
		return nil
	})

	start["follow"] = "child"
	s.OK("start_debugging", start)
	port = s.awaitOutput("has port", `has port (\d+)`)
	server := s.liveProcess(s.awaitOutput("has port", `process (\d+)`))
	first := s.ask(port, 6)
	mustSay(s.t, s.OK("wait_for_stop", nil), s.at("answer"), "number = 6", fmt.Sprint("child of process ", server.pid))
	mustSay(s.t, <-s.ask(port, 7), "49")
	s.OK("evaluate_expression", args{"expression": "number = 9"})
	mustSay(s.t, s.OK("continue_execution", nil), "Exited with code 0", fmt.Sprintf("Still running, not debugged: %d (", server.pid))
	mustSay(s.t, <-first, "81")
	mustSay(s.t, <-s.ask(port, 8), "64")
	s.OK("stop_debugging", nil)
	awaitGone(s.t, []process{server})
}

func attachedServer(s *script) {
	s.build("server.c")
	server := exec.CommandContext(s.t.Context(), s.program.Path)
	output, err := server.StdoutPipe()
	s.must(err)
	s.must(server.Start())
	s.t.Cleanup(func() { _ = server.Wait() })
	line, err := bufio.NewReader(output).ReadString('\n')
	s.must(err)
	port := capture(s.t, line, `port (\d+)`)

	s.OK("start_debugging", args{"pid": server.Process.Pid, "follow": "child", "breakpoints": []string{s.at("answer")}, "stopOnEntry": true})
	first := s.ask(port, 6)
	mustSay(s.t, s.OK("continue_execution", nil), "number = 6", "in a child")
	s.OK("stop_debugging", nil)
	mustSay(s.t, <-first, "36")
	mustSay(s.t, <-s.ask(port, 7), "49")
}
