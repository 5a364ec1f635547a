package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// spinning leaves spin.c running in its endless loop.
func (s *script) spinning() {
	s.t.Helper()
	s.runTo("spin.c", "call")
	mustSay(s.t, s.OK("continue_execution", args{"timeoutSeconds": 0}), "Still running")
}

func TestNothingOutlivesItsSession(t *testing.T) {
	endings := map[string]func(*script){
		"stop_debugging": func(s *script) { s.OK("stop_debugging", nil) },
		"exit": func(s *script) {
			s.OK("pause", nil)
			s.OK("evaluate_expression", args{"expression": "keep_going = 0"})
			s.OK("continue_execution", nil)
		},
		"client closes": func(s *script) { s.must(s.Close()) },
		"SIGTERM":       func(s *script) { s.must(s.Process.Signal(syscall.SIGTERM)) },
	}
	for name, end := range endings {
		t.Run(name, func(t *testing.T) {
			onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
				temporary := t.TempDir()
				s := r.begin(t, func(o *harness.AgentOptions) { o.Env = append(o.Env, "TMPDIR="+temporary) })
				s.spinning()
				family := s.started()
				end(s)
				awaitGone(t, family)
				harness.MustAwait(t, "our files to go", func() error {
					if left, _ := filepath.Glob(filepath.Join(temporary, "debugger-mcp*")); len(left) > 0 {
						return fmt.Errorf("%v is left", left)
					}
					return nil
				})
			})
		})
	}
}

func TestTheAdapterDiesDuringACall(t *testing.T) {
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.spinning()
		family := s.started()
		waited := s.inBackground("wait_for_stop", args{"timeoutSeconds": 45})
		s.must(harness.Kill(named(t, family, "codelldb", "lldb-dap").pid, syscall.SIGKILL))
		if reply := <-waited; !reply.IsError {
			t.Errorf("the call should fail: %s", reply.Text)
		} else {
			mustSay(t, reply.Text, "adapter exited", "restart_debugging")
		}
		awaitGone(t, family)
		mustSay(t, s.OK("restart_debugging", nil), s.at("call"))
	})
}

func TestEightSessionsRunSideBySide(t *testing.T) {
	s := onLLDBDAP.begin(t)
	s.capResources()
	built, err := os.ReadFile(filepath.Join(s.folder, s.build("count.c")))
	s.must(err)
	start := func(n int) args {
		return args{"fileFullPath": s.write(fmt.Sprint("copies/", n), string(built)), "args": []int{n}, "breakpoints": []string{s.at("done")}}
	}
	for n := 1; n <= 8; n++ {
		s.OK("start_debugging", start(n))
	}
	mustSay(t, s.Fails("start_debugging", start(9)), "limit is 8", "stop_debugging")
	for n := 1; n <= 8; n++ {
		mustSay(t, s.OK("evaluate_expression", args{"expression": "passes", "session": fmt.Sprint("s", n)}), fmt.Sprint("passes = ", n))
	}
	s.OK("stop_debugging", args{"session": "s3"})
	mustSay(t, s.Fails("step_over", nil), "s3 ended", "pass session to use s1")
	mustSay(t, s.OK("start_debugging", start(9)), "Session s9")
}

func TestABareEnvironmentInAnUnrelatedFolder(t *testing.T) {
	program := harness.MustCompile(t, harness.MustWorkspace(t), "cart.c")
	adapter, err := harness.LLDBDAP.Path()
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	agent := harness.MustStartAgent(t, harness.AgentOptions{Home: home, Bare: true, Env: []string{"PATH=" + filepath.Dir(adapter)}})
	mustSay(t, agent.Fails("start_debugging", args{"fileFullPath": "build/cart-c"}), "taken against "+home)
	mustSay(t, agent.OK("start_debugging", args{"fileFullPath": program.Path, "breakpoints": []string{"cart.c:20"}}), program.Source+":20")
	mustSay(t, agent.OK("debugger_getState", nil), "lldb-dap")

	agent = harness.MustStartAgent(t, harness.AgentOptions{Bare: true, Env: []string{"PATH=" + home, "TMPDIR=" + home}})
	mustSay(t, agent.Fails("start_debugging", args{"fileFullPath": program.Path}), "no debug adapter", "install", "DEBUGGERMCP_ADAPTER")
}

func TestEventsReachTheClient(t *testing.T) {
	onRoutes(t, []route{onCodeLLDB, inEditor}, func(t *testing.T, r route) {
		updated, progressed := make(chan struct{}, 100), make(chan struct{}, 100)
		s := r.begin(t, func(o *harness.AgentOptions) {
			o.Client = &mcp.ClientOptions{
				ResourceUpdatedHandler:      func(context.Context, *mcp.ResourceUpdatedNotificationRequest) { updated <- struct{}{} },
				ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { progressed <- struct{}{} },
			}
		})
		const uri = "debugger://state"
		s.must(s.Session.Subscribe(t.Context(), &mcp.SubscribeParams{URI: uri}))
		hears := func(state string) {
			t.Helper()
			harness.MustAwait(t, "an update to "+state, func() error {
				if len(updated) == 0 {
					return errNotYet
				}
				return nil
			})
			for len(updated) > 0 {
				<-updated
			}
			read, err := s.Session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
			s.must(err)
			mustSay(t, read.Contents[0].Text, `{"state":"`+state)
			if read.CacheScope != "private" || read.TTLMs != 0 {
				t.Errorf("the state may be cached: %+v", read.Cacheable)
			}
		}
		s.runTo("spin.c", "call")
		hears("stopped")

		ctx, cancel := context.WithCancel(t.Context())
		go func() { <-progressed; cancel() }()
		call := &mcp.CallToolParams{Name: "continue_execution", Arguments: args{"timeoutSeconds": 45}}
		call.SetProgressToken("wait")
		if _, err := s.Session.CallTool(ctx, call); err == nil {
			t.Fatal("the call ran to its end with no progress")
		}
		hears("running")
		mustSay(t, s.OK("pause", nil), s.at("spin"))
		hears("stopped")
		s.OK("evaluate_expression", args{"expression": "keep_going = 0"})
		mustSay(t, s.OK("continue_execution", nil), "Exited")
		hears("exited")
	})
}

func TestAStopAfterTheWaitIsReportedOnce(t *testing.T) {
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t, func(o *harness.AgentOptions) { o.Env = append(o.Env, "DEBUGGERMCP_LOG=debug") })
		pipe := filepath.Join(s.folder, "pipe")
		s.must(harness.Mkfifo(pipe))
		typing, err := os.OpenFile(pipe, os.O_RDWR, 0)
		s.must(err)
		defer typing.Close()
		s.OK("start_debugging", args{"fileFullPath": s.build("echo.c"), "stdinFile": pipe, "breakpoints": []string{s.at("read")}})

		mustSay(t, s.OK("step_over", args{"timeoutSeconds": 0}), "Still running")
		waited := s.inBackground("wait_for_stop", args{"timeoutSeconds": 45})
		_, err = typing.WriteString("one\n")
		s.must(err)
		mustSay(t, (<-waited).Text, s.at("echo"))
		if steps := strings.Count(s.Stderr(), "command=next"); steps != 1 {
			t.Errorf("the adapter got %d steps, want 1", steps)
		}

		// A move does not pass a stop that came after the last wait ran out.
		s.OK("continue_execution", nil)
		mustSay(t, s.OK("continue_execution", args{"timeoutSeconds": 0}), "Still running")
		_, err = typing.WriteString("two\n")
		s.must(err)
		awaitState(t, s.TestAgent, "stopped")
		mustSay(t, s.OK("continue_execution", nil), "only waited", "lines = 2")
	})
}

func TestPauseEndsACountedStep(t *testing.T) {
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.OK("start_debugging", args{"fileFullPath": s.build("count.c"), "args": []string{"1000000"}, "breakpoints": []string{s.at("body")}})
		s.OK("clear_all_breakpoints", nil)
		stepped := s.inBackground("step_over", args{"count": 1_000_000, "timeoutSeconds": 45})
		harness.MustAwait(t, "the steps to begin", func() error {
			if s.Call("evaluate_expression", args{"expression": "p->last"}).Text == "p->last = 0" {
				return errNotYet
			}
			return nil
		})
		s.OK("pause", nil)
		mustSay(t, (<-stepped).Text, "the rest were not made")
		s.OK("debugger_listVariables", refAfter(t, s.OK("get_variables_values", nil), "^p: "))
	})
}

func TestAStuckCallLeavesTheSessionManageable(t *testing.T) {
	onRoutes(t, headlessRoutes, func(t *testing.T, r route) {
		s := r.begin(t)
		s.runTo("spin.c", "call")
		family := s.started()
		// A raw command has no timeout of LLDB's own, so the adapter stays stuck in it.
		mustSay(t, s.Fails("debugger_executeLldbCommand", args{"command": "expr forever()", "timeoutSeconds": 1}), "timed out")
		if state := stateOf(t, s.TestAgent); state.Session != "s1" {
			t.Errorf("state = %+v", state)
		}
		s.OK("stop_debugging", nil)
		awaitGone(t, family)
	})
}

func TestACrashedWindowDoesNotKeepHeadlessFromWorking(t *testing.T) {
	home := t.TempDir()
	s := onLLDBDAP.begin(t, func(o *harness.AgentOptions) { o.Home = home })
	stale, _ := json.Marshal(protocol.WindowFile{URL: "ws://127.0.0.1:1", PID: 1 << 30, Folders: []string{s.folder}})
	s.must(os.MkdirAll(filepath.Join(home, ".debugger-mcp", "windows"), 0o700))
	s.must(os.WriteFile(filepath.Join(home, ".debugger-mcp", "windows", "dead.json"), stale, 0o600))
	s.runTo("cart.c", "due")
	mustSay(t, s.OK("debugger_getState", nil), `"route":"headless"`)
}
