package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

func TestFaultsOfTheAdaptersProcess(t *testing.T) {
	onRoutes(t, allRoutes, func(t *testing.T, r route) {
		temporary, awaitEmpty := ownTemporary(t)
		s := r.begin(t, temporary)
		waited, family := s.asleep()
		s.signal(family[0], syscall.SIGKILL)
		mustFail(t, <-waited, "debug adapter", "restart_debugging")
		awaitGone(t, family)
		awaitEmpty()
		if s.person != nil {
			s.person.AwaitEnd() // VS Code cannot see this death itself
		}

		s.unruly("work", "orphan", "work")
		family = s.family()
		s.signal(family[0], harness.SIGSTOP)
		mustSay(t, s.Fails("evaluate_expression", args{"expression": "n", "timeoutSeconds": 0.1}), "timed out")
		mustSay(t, s.OK("restart_debugging", nil), s.at("work"))
		awaitGone(t, family)
		s.OK("stop_debugging", nil)
		awaitEmpty()
	})
}

// A cancel of VS Code's has CodeLLDB interrupt Python. Here that happens inside each of our operations.
func TestFaultsOfAStrayInterrupt(t *testing.T) {
	t.Parallel()
	s := onCodeLLDB.begin(t)
	s.runTo("count.c", "body")
	const interruptEachRead = `script import ctypes; whole = lldb.SBProcess.GetThreadByID; ` +
		`lldb.SBProcess.GetThreadByID = lambda *given: (ctypes.pythonapi.PyErr_SetInterrupt(), whole(*given))[1]`
	s.OK("debugger_executeLldbCommand", args{"command": interruptEachRead})
	mustSay(t, s.OK("evaluate_expression", args{"expression": "a + b"}), "= 5")
}

func TestFaultsOfTheAdaptersMessages(t *testing.T) {
	t.Parallel()
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		// The wrapper keeps a copy of the adapter's output, through which the test speaks in its name.
		path, err := r.adapter.Path()
		if err != nil {
			t.Fatal(err)
		}
		wrapper := filepath.Join(t.TempDir(), r.name)
		temporary, awaitEmpty := ownTemporary(t)
		s := r.begin(t, temporary, func(o *harness.AgentOptions) {
			o.Env = append(o.Env, "DEBUGGERMCP_ADAPTER="+wrapper, "REAL_ADAPTER="+path)
		})
		s.must(os.WriteFile(wrapper, []byte("#!/bin/sh\nexec \"$REAL_ADAPTER\" \"$@\" 9>&1\n"), 0o700))
		speak := func(adapter process, text string) {
			s.must(os.WriteFile(fmt.Sprintf("/proc/%d/fd/9", adapter.pid), []byte(text), 0))
		}

		waited, family := s.asleep()
		speak(family[0], "\x00\xffgarbage\n")
		mustFail(t, <-waited, "garbage", "not DAP", "restart_debugging")
		awaitGone(t, family)

		// The rest never comes, and all that follows is taken for it.
		s.unruly("work", "work")
		family = s.family()
		speak(family[0], "Content-Length: 1000000\r\n\r\n{\"type\":")
		mustSay(t, s.Fails("evaluate_expression", args{"expression": "n", "timeoutSeconds": 0.1}), "timed out")
		mustSay(t, s.OK("restart_debugging", nil), s.at("work"))
		awaitGone(t, family)
		s.OK("stop_debugging", nil)
		awaitEmpty()
	})
}

// The adapter's connection is a socket, which /proc cannot open, so LLDB's Python speaks in its name.
func TestFaultsOfTheAdaptersMessagesInTheEditor(t *testing.T) {
	temporary, awaitEmpty := ownTemporary(t)
	s := inEditor.begin(t)
	// The editor's own agent is given the address, and must clean up as well as one that finds the window.
	file := s.person.WindowFile()
	options := harness.AgentOptions{Home: s.person.Editor.Home, Dir: s.folder, Env: []string{"DEBUGGERMCP_URL=" + file.URL + "/?token=" + file.Token}}
	temporary(&options)
	s.TestAgent = harness.MustStartAgent(t, options)
	client := dialWindow(t, s.person) // an agent can send no command while the program runs
	speak := func(descriptor int, text string) string {
		return fmt.Sprintf("script import os; os.write(%d, b%+q)", descriptor, text)
	}

	// VS Code reads the adapter of any other debug type itself. It skips what is
	// not framed as a message, and gives up on a message that is not JSON.
	adapter, err := harness.CodeLLDB.Path()
	s.must(err)
	s.build("unruly.c")
	s.person.SetBreakpoint(s.program.MustMark(t, "sleep"))
	s.person.Debug(harness.CppDbg(adapter, s.program.Path).With("args", []string{"sleep"}).With("terminal", "console"))
	s.OK("wait_for_stop", nil)
	waited := s.inFlight(nil)
	garbage := "garbage\nExited with code 0" + strings.Repeat(".", 10_000)
	for _, text := range []string{"\x00\xffgarbage\n", fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(garbage), garbage)} {
		client.ask("dapRequest", dapCall("evaluate", wireMessage{"expression": speak(1, text), "context": "_command"}))
	}
	reply := <-waited
	mustFail(t, reply, "garbage", "not DAP", "restart_debugging")
	if strings.Contains(reply.Text, "Exited with code 0") {
		t.Errorf("the reply repeats the garbage: %.500s", reply.Text)
	}
	s.person.AwaitEnd()
	s.person.RemoveAllBreakpoints()

	// The rest never comes, and all that follows is taken for it.
	s.unruly("work", "orphan", "work")
	family := s.family()
	half := args{"command": speak(s.connectionOf(family[0]), "Content-Length: 1000000\r\n\r\n{\"type\":"), "timeoutSeconds": 0.1}
	mustSay(t, s.Fails("debugger_executeLldbCommand", half), "timed out")
	mustSay(t, s.OK("restart_debugging", nil), s.at("work"))
	awaitGone(t, family)
	family = s.family()
	s.OK("stop_debugging", nil)
	awaitGone(t, family)
	awaitEmpty()
	if left := client.hello().Breakpoints; len(left) > 0 {
		t.Errorf("breakpoints are left: %+v", left)
	}
}

// connectionOf returns the descriptor of an adapter's TCP connection to the editor.
func (s *script) connectionOf(adapter process) int {
	s.t.Helper()
	line, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", adapter.pid))
	s.must(err)
	port, err := strconv.Atoi(capture(s.t, string(line), `--connect\x00(\d+)`))
	s.must(err)
	table, err := os.ReadFile("/proc/net/tcp")
	s.must(err)
	inode := capture(s.t, string(table), fmt.Sprintf(`: \S+ 0100007F:%04X 01(?: +\S+){5} +(\d+)`, port))
	links, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", adapter.pid))
	for _, link := range links {
		if target, _ := os.Readlink(link); target == "socket:["+inode+"]" {
			descriptor, err := strconv.Atoi(filepath.Base(link))
			s.must(err)
			return descriptor
		}
	}
	s.t.Fatalf("the adapter has no socket %s", inode)
	return 0
}
