package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// stopInCart has the person press F9 and F5, and stop in line_total for the first item.
func stopInCart(t *testing.T, person *harness.Person, terminal string) *harness.Program {
	t.Helper()
	program := harness.MustCompile(t, person.Folder, "cart.c")
	person.SetBreakpoint(program.MustMark(t, "amount"))
	person.Debug(harness.LLDB(program.Path).With("terminal", terminal))
	return program
}

func checkSixTools(t *testing.T, person *harness.Person, terminal string) {
	program := stopInCart(t, person, terminal)
	at := func(mark string) string { return fmt.Sprint("cart.c:", program.MustMark(t, mark).Line) }
	agent := person.Agent()

	state := stateOf(t, agent)
	where := fmt.Sprintf("%s %s:%d", state.Location.Function, state.Location.File, state.Location.Line)
	if !state.IsStopped || state.State != "stopped" || state.StopReason != "breakpoint" || where != "line_total "+at("amount") {
		t.Fatalf("state = %+v", state)
	}

	stack := agent.OK("debugger_listStackFrames", nil)
	mustSay(t, stack, fmt.Sprint("Thread ", state.CurrentThreadID),
		"#0 line_total at "+at("amount"), "#1 cart_total at "+at("accumulate"), "#2 main at "+at("call"))
	mustSay(t, agent.OK("debugger_listStackFrames", args{"start": "1", "count": 1}), "#1 cart_total", "start=2")

	item := refAfter(t, frameVariables(t, agent, 0), "^item")
	mustSay(t, agent.OK("debugger_listVariables", item), `name: const char * = "tea"`, "price: int = 3", "quantity: int = 2")
	mustSay(t, frameVariables(t, agent, 1), "total: int = 0", "i: int = 0")
	mustSay(t, agent.OK("debugger_listVariables", refAfter(t, frameVariables(t, agent, 2), "^cart")), "count: int = 3", "= NULL")

	registers := agent.OK("debugger_readRegisters", nil)
	mustNotSay(t, registers, "eax")
	pc := capture(t, registers, `^(?:rip|pc) = 0x(\w+)$`)
	mustSay(t, agent.OK("debugger_executeLldbCommand", args{"command": "register read pc"}), pc)
	mustSay(t, agent.OK("debugger_executeLldbCommand", args{"command": "frame variable total", "frame": 1}), "total = 0")

	dump := agent.OK("debugger_readMemory", args{"address": "banner", "count": 8})
	mustSay(t, dump, "43 61 72 74 20 76 31 00  |Cart v1.|")
	mustSay(t, agent.OK("debugger_readMemory", args{"address": capture(t, dump, `^(0x\w+):`), "count": 8}), dump)
	mustSay(t, agent.OK("debugger_readMemory", args{"address": "&item->price", "count": 8}), "03 00 00 00 02 00 00 00")
	mustSay(t, agent.OK("debugger_readMemory", args{"address": "item->name", "count": 3}), "|tea|")

	person.StepOver()
	if line := stateOf(t, agent).Location.Line; line != program.MustMark(t, "return-amount").Line {
		t.Errorf("after F10 the state is at line %d", line)
	}
	mustSay(t, frameVariables(t, agent, 0), "amount: int = 6")
	mustNotSay(t, agent.OK("debugger_readRegisters", nil), "= 0x"+pc+"\n")
	mustSay(t, agent.Fails("debugger_listVariables", item), "moved on", "debugger_listStackFrames")
}

func TestSixToolsReadThePersonsSession(t *testing.T) {
	checkSixTools(t, sharedEditor(t), "console")
}

func TestSixToolsWithTheIntegratedTerminal(t *testing.T) {
	person := sharedEditor(t)
	checkSixTools(t, person, "integrated")
	person.AwaitText(harness.Terminal, "Cart v1")
}

func TestStackAndVariablesInEachLanguage(t *testing.T) {
	for _, fixture := range []struct{ file, function, scale string }{
		{"shapes.cpp", "geometry::Box::area", "scale: int = 3"},
		{"shapes.rs", "shapes::area", "= 3\n"},
		{"shapes.zig", "area", "= 3\n"},
	} {
		t.Run(fixture.file, func(t *testing.T) {
			person := sharedEditor(t)
			program := harness.MustCompile(t, person.Folder, fixture.file)
			person.SetBreakpoint(program.MustMark(t, "stop"))
			person.Debug(harness.LLDB(program.Path))
			agent := person.Agent()
			mustSay(t, agent.OK("debugger_listStackFrames", nil),
				fmt.Sprintf("%s at %s:%d", fixture.function, fixture.file, program.MustMark(t, "stop").Line),
				fmt.Sprintf("main at %s:%d", fixture.file, program.MustMark(t, "call").Line))
			variables := frameVariables(t, agent, 0)
			mustSay(t, variables, fixture.scale, "wide: bool = true")
			if result := capture(t, variables, `^result: \w+ = (.*)$`); result != "30.0" {
				t.Errorf("result = %s", result)
			}
		})
	}
}

func TestThePersonsFrameIsTheDefault(t *testing.T) {
	person := sharedEditor(t)
	stopInCart(t, person, "console")
	agent := person.Agent()
	person.SelectFrame("cart_total")
	harness.MustAwait(t, "the sidecar to hear of the frame", func() error {
		if function := stateOf(t, agent).Location.Function; function != "cart_total" {
			return fmt.Errorf("the default frame is %s", function)
		}
		return nil
	})
	mustSay(t, agent.OK("debugger_executeLldbCommand", args{"command": "frame variable total"}), "total = 0")
	mustSay(t, agent.OK("debugger_executeLldbCommand", args{"command": "frame select 0"}), "Warning:")
}

func TestLongRepliesAreCutAndContinue(t *testing.T) {
	person := sharedEditor(t)
	stopInCart(t, person, "console")
	agent := person.Agent()

	first := agent.OK("debugger_executeLldbCommand", args{"command": "disassemble --pc --count 200"})
	rest := refAfter(t, first, `more lines`)
	rest["start"] = capture(t, first, `start=(\d+)`)
	person.StepOver() // recorded text outlives the stop
	if second := agent.OK("debugger_listVariables", rest); strings.Contains(first, strings.Split(second, "\n")[0]) {
		t.Errorf("the second page repeats the first:\n%s", second)
	}

	mustSay(t, agent.OK("debugger_readMemory", args{"address": "$sp", "count": 1 << 30}), "More: debugger_readMemory(address=")
	end := capture(t, agent.OK("debugger_executeLldbCommand", args{"command": "memory region $sp"}), `-(0x\w+)\)`)
	mustSay(t, agent.OK("debugger_readMemory", args{"address": end + " - 4"}), "Read 4 of 64 bytes", strings.TrimLeft(end, "0x"))
}

// checkFailures needs a window in which no session has ever run.
func checkFailures(t *testing.T, person *harness.Person) {
	agent := person.Agent()
	everyReadFails := func(agent *harness.TestAgent, state string, wants ...string) {
		t.Helper()
		got := stateOf(t, agent)
		if got.State != state || got.IsStopped {
			t.Fatalf("state = %+v, want %s", got, state)
		}
		mustSay(t, got.Next, wants...)
		for tool, arguments := range map[string]args{
			"debugger_listStackFrames": nil, "debugger_readRegisters": nil, "debugger_listVariables": {"variablesReference": 9999},
			"debugger_readMemory": {"address": "0x10"}, "debugger_executeLldbCommand": {"command": "bt"},
		} {
			mustSay(t, agent.Fails(tool, arguments), wants...)
		}
	}
	everyReadFails(harness.MustStartAgent(t, harness.AgentOptions{}), "none", "no VS Code window", "extension")
	everyReadFails(agent, "none", "no debug session", "F5")
	wrongToken := "DEBUGGERMCP_URL=" + person.WindowFile().URL + "/?token=wrong"
	everyReadFails(harness.MustStartAgent(t, harness.AgentOptions{Env: []string{wrongToken}}), "none", "refused the token", "debugger-mcp url")

	program := harness.MustCompile(t, person.Folder, "spin.c")
	person.SetBreakpoint(program.MustMark(t, "start"))
	person.Debug(harness.LLDB(program.Path))
	mustSay(t, agent.Fails("debugger_listVariables", args{"variablesReference": 9999}), "no ref 9999", "[ref N]")
	mustSay(t, agent.Fails("debugger_readMemory", args{"address": "0x10"}), "cannot read memory at 0x10", "pointer")
	mustSay(t, agent.Fails("debugger_readMemory", args{"address": "nosuch"}), "nosuch")
	mustSay(t, agent.Fails("debugger_executeLldbCommand", args{"command": "frobnicate"}), "not a valid command", "help")
	mustSay(t, agent.Fails("debugger_executeLldbCommand", args{"command": strings.Repeat("x", 65<<10)}), "64 KiB")
	mustSay(t, agent.Fails("debugger_listStackFrames", args{"threadId": 1}), "thread 1", "leave threadId out")
	mustSay(t, agent.Fails("debugger_readRegisters", args{"frame": 99}), "no frame #99")
	mustSay(t, agent.Fails("debugger_readRegisters", args{"session": "s9"}), `no session "s9"`, "s1")

	person.Resume()
	awaitState(t, agent, "running")
	everyReadFails(agent, "running", "is running", "pause")
	person.Pause()
	if reason := stateOf(t, agent).StopReason; reason != "pause" {
		t.Errorf("a pause is reported as %q", reason)
	}
	person.Stop()
	awaitState(t, agent, "exited")
	everyReadFails(agent, "exited", "no debug session", "s1 ended")
}

func awaitState(t *testing.T, agent *harness.TestAgent, want string) {
	t.Helper()
	harness.MustAwait(t, "the state "+want, func() error {
		if state := stateOf(t, agent); state.State != want {
			return fmt.Errorf("it is %+v", state)
		}
		return nil
	})
}

func TestAnotherDebugTypeWorksAsFarAsPlainDAPGoes(t *testing.T) {
	person := sharedEditor(t)
	script := harness.MustCompile(t, person.Folder, "harness/script.js")
	person.SetBreakpoint(script.MustMark(t, "add"))
	person.Debug(harness.Node(script.Path))
	agent := person.Agent()
	mustSay(t, agent.OK("debugger_listStackFrames", nil), "harness/script.js:2")
	mustSay(t, frameVariables(t, agent, 0), "total: number = 1")
	mustSay(t, agent.Fails("debugger_executeLldbCommand", args{"command": "bt"}), "pwa-node", "no LLDB commands", "debugger_listVariables")
	mustSay(t, agent.Fails("debugger_readRegisters", nil), "no registers")
	mustSay(t, agent.Fails("debugger_readMemory", args{"address": "16"}), "cannot read memory")
}

func TestInspectAccessOnlyReads(t *testing.T) {
	person := sharedEditor(t)
	program := stopInCart(t, person, "console")
	person.SetSettings(harness.Settings{"mcpDebugger.access": "inspect"})
	agent := person.Agent()

	mustSay(t, frameVariables(t, agent, 1), "total: int = 0")
	stackTop := capture(t, agent.OK("debugger_readRegisters", nil), `^r?sp = (\w+)`)
	mustSay(t, agent.OK("debugger_readMemory", args{"address": stackTop}), stackTop+": ")
	mustSay(t, agent.Fails("debugger_readMemory", args{"address": "(discount = 9, &discount)"}), "mcpDebugger.access")
	mustSay(t, agent.Fails("debugger_executeLldbCommand", args{"command": "next"}), "mcpDebugger.access")

	person.SetSettings(nil)
	mustSay(t, agent.OK("debugger_executeLldbCommand", args{"command": "target variable discount"}), "discount = 5")
	if line := person.YellowLine(); line != program.MustMark(t, "amount").Line {
		t.Errorf("the program moved to line %d", line)
	}
}
