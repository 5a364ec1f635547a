package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// These tests put an agent beside a person, in the person's own session.

func (s *script) awaitGutter(marks ...string) {
	s.t.Helper()
	var want []int
	for _, mark := range marks {
		want = append(want, s.program.MustMark(s.t, mark).Line)
	}
	harness.MustAwait(s.t, "the gutter", func() error {
		if got := slices.Sorted(slices.Values(s.person.GutterBreakpoints())); !slices.Equal(got, want) {
			return fmt.Errorf("it has %v, want %v", got, want)
		}
		return nil
	})
}

// hears calls a tool that changes nothing until a reply begins with the news.
func (s *script) hears(news string) (reply string) {
	s.t.Helper()
	harness.MustAwait(s.t, "the agent to hear "+news, func() error {
		if reply = s.OK("list_breakpoints", nil); !strings.HasPrefix(reply, news) {
			return fmt.Errorf("it is told: %s", reply)
		}
		return nil
	})
	return reply
}

func TestThePersonSeesWhatTheAgentDoes(t *testing.T) {
	s := inEditor.begin(t)
	s.build("cart.c")
	s.person.SetBreakpoint(s.program.MustMark(t, "first"))
	s.person.Debug(harness.LLDB(s.program.Path))

	mustSay(t, s.OK("add_breakpoint", s.line("first", args{"condition": "0"})), "the person's", "not added")
	mustSay(t, s.OK("add_breakpoint", s.line("due", args{"condition": "cart->items[1].price == 4"})), "bound")
	s.awaitGutter("first", "due")
	mustSay(t, s.OK("step_over", nil), "total = 0")
	if shown := s.person.AwaitStop(); shown.Line != s.program.MustMark(t, "first").Line+1 || s.person.YellowLine() != shown.Line {
		t.Errorf("the window shows %+v", shown)
	}
	s.OK("evaluate_expression", args{"expression": "total = 1000"})
	s.person.AwaitText(harness.Variables, "total = 1000")
	mustSay(t, s.OK("continue_execution", nil), "total = 1020")
	mustSay(t, s.OK("get_output", nil), "Cart v1")
	mustSay(t, s.Fails("send_input", args{"text": "x"}), "belongs to the person")
	if console := strings.Join(s.person.Texts(harness.DebugConsole), "\n"); strings.Contains(console, `"values"`) {
		t.Errorf("our reads fill the Debug Console:\n%s", console)
	}

	mustSay(t, s.Fails("remove_breakpoint", s.line("first", nil)), "the person's")
	mustSay(t, s.OK("clear_all_breakpoints", nil), "Removed 1 breakpoint", "stay: 1")
	s.awaitGutter("first")
	mustSay(t, s.OK("restart_debugging", nil), "the person's breakpoint", s.at("first"))
	mustSay(t, s.OK("continue_execution", args{"until": s.at("due")}), s.at("due"))
	s.awaitGutter("first")

	s.person.AwaitText(harness.StatusBar, "agent driving")
	s.chooseInMenu("Make Agents Read-Only")
	t.Cleanup(func() { s.person.SetSettings(nil) })
	s.person.AwaitText(harness.StatusBar, "· read-only")
	for tool, arguments := range map[string]args{
		"step_over": nil, "continue_execution": nil, "stop_debugging": nil, "restart_debugging": nil, "add_breakpoint": s.line("exit", nil),
		"evaluate_expression": {"expression": "total"}, "start_debugging": {"fileFullPath": s.program.Path},
	} {
		mustSay(t, s.Fails(tool, arguments), "mcpDebugger.access")
	}
	mustSay(t, s.OK("get_variables_values", nil), "total: int = 20", "with inspect access")
	adapter, err := harness.CodeLLDB.Path()
	s.must(err)
	own := harness.MustStartAgent(t, harness.AgentOptions{Home: s.person.Editor.Home, Dir: s.folder, Env: []string{"DEBUGGERMCP_ADAPTER=" + adapter}})
	mustSay(t, own.OK("start_debugging", args{"fileFullPath": s.program.Path, "where": "headless"}), "start of main")
	mustSay(t, own.OK("debugger_getState", nil), `"route":"headless"`)
}

func TestTheAgentHearsWhatThePersonDoes(t *testing.T) {
	s := inEditor.begin(t)
	s.build("cart.c")
	s.person.SetBreakpoint(s.program.MustMark(t, "amount"))
	s.OK("add_breakpoint", s.line("due", args{"condition": "total == 20"}))
	waited := s.inBackground("wait_for_stop", args{"timeoutSeconds": 45})
	s.person.Debug(harness.LLDB(s.program.Path))
	mustSay(t, (<-waited).Text, "the person's breakpoint", s.at("amount"), `name = "tea"`)

	waited = s.inBackground("wait_for_stop", args{"timeoutSeconds": 45})
	s.person.StepOver()
	if reply := (<-waited).Text; !strings.HasPrefix(reply, "The person stepped over") {
		t.Errorf("the reply should begin with the step:\n%s", reply)
	} else {
		mustSay(t, reply, "amount = 6")
	}
	s.person.SelectFrame("main")
	mustSay(t, s.hears("The person selected frame #2"), s.at("call"))
	mustSay(t, s.OK("evaluate_expression", args{"expression": "cart.count"}), "= 3")
	s.person.RemoveBreakpoint(s.program.MustMark(t, "amount"))
	s.hears("The person removed breakpoint")

	// The agent's condition holds in a session that no sidecar launched.
	s.person.Continue()
	mustSay(t, s.hears("The person continued"), s.at("due"))
	s.person.RunCommand("Disable All Breakpoints")
	mustSay(t, s.hears("The person disabled breakpoint"), "disabled", "(yours)")
	mustSay(t, s.OK("restart_debugging", nil), "Exited") // it stays disabled

	s.person.SetBreakpoint(s.program.MustMark(t, "exit"))
	s.person.Debug(harness.LLDB(s.program.Path))
	mustSay(t, s.Fails("stop_debugging", nil), "default session is now", "nothing was stopped")
	s.person.Stop()
	s.hears("The person ended the session")
}

func TestRustEnumsInThePersonsSession(t *testing.T) {
	s := inEditor.begin(t)
	s.build("basket.rs")
	// Under the editor's throw-away home, CodeLLDB cannot ask rustup where the formatters are.
	sysroot, err := exec.CommandContext(t.Context(), "rustc", "--print", "sysroot").Output()
	s.must(err)
	etc := filepath.Join(strings.TrimSpace(string(sysroot)), "lib", "rustlib", "etc")
	formatters := []string{fmt.Sprintf("command script import '%s/lldb_lookup.py'", etc), fmt.Sprintf("command source -s true '%s/lldb_commands'", etc)}
	s.person.SetBreakpoint(s.program.MustMark(t, "log"))
	s.person.Debug(harness.LLDB(s.program.Path).With("initCommands", formatters))
	mustSay(t, s.OK("get_variables_values", nil), `Some("jam")`)
	mustSay(t, s.OK("continue_execution", nil), `found = Some("")`)
	mustSay(t, s.OK("continue_execution", nil), "found = None")
	s.person.AwaitText(harness.Variables, "found = None")
}

func TestADroppedAgentTakesItsTemporaryBreakpoints(t *testing.T) {
	s := inEditor.begin(t)
	s.build("spin.c")
	s.OK("add_breakpoint", s.line("start", nil))
	s.OK("start_debugging", args{"fileFullPath": s.program.Path, "breakpoints": []string{s.at("call")}})
	s.awaitGutter("start", "call")
	s.OK("continue_execution", nil)
	mustSay(t, s.OK("continue_execution", args{"until": s.at("end"), "timeoutSeconds": 0}), "Still running")
	s.must(s.Close())
	s.awaitGutter("start")

	next := s.person.Agent()
	mustSay(t, next.OK("list_breakpoints", nil), s.at("start"), "(yours)")
	next.OK("pause", nil)
	next.OK("evaluate_expression", args{"expression": "keep_going = 0"})
	mustSay(t, next.OK("continue_execution", nil), "Exited with code 0")
}

func TestAnAgentsBreakpointDoesNotCostThePersonTheirStep(t *testing.T) {
	s := inEditor.begin(t)
	s.build("cases/step_onto_condition.c")
	stepsTo := func(marks ...string) {
		t.Helper()
		for _, mark := range marks {
			if shown := s.person.StepOver(); shown.Line != s.program.MustMark(t, mark).Line {
				t.Fatalf("the step should end at %s, and the window shows %+v", s.at(mark), shown)
			}
		}
	}
	s.person.SetBreakpoint(s.program.MustMark(t, "here"))
	s.OK("add_breakpoint", s.line("body", args{"condition": "i == 99"}))
	s.person.Debug(harness.LLDB(s.program.Path))
	stepsTo("loop", "body", "loop", "body", "loop")

	s.OK("clear_all_breakpoints", nil)
	s.OK("add_logpoint", s.line("body", args{"logMessage": "i is {i}"}))
	stepsTo("body", "loop", "body", "loop")
	output := s.OK("get_output", nil)
	if strings.Count(output, "i is 2") != 1 || strings.Count(output, "i is 3") != 1 {
		t.Errorf("each pass should be logged once:\n%s", output)
	}
}
