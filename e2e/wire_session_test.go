package e2e

import (
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

func inState(state protocol.State) func(protocol.Session) bool {
	return func(session protocol.Session) bool { return session.State == state }
}

func TestWireFollowsASessionFromStartToExit(t *testing.T) {
	person := sharedEditor(t)
	client := dialWindow(t, person)
	client.hello()
	debugToMark(t, person, "cart.c", "return-amount")
	client.awaitSession(inState(protocol.StateStarting))
	session := client.awaitSession(inState(protocol.StateStopped))
	if session.Stop != 1 || session.Configuration["cwd"] != person.Folder {
		t.Errorf("the session is %+v, want stop 1 and ${workspaceFolder} resolved", session)
	}
	if focus := client.state().Session.Focus; focus != nil {
		t.Errorf("the focus is %+v before the person chose a frame", focus)
	}

	person.SelectFrame("cart_total")
	if focus := client.awaitSession(func(s protocol.Session) bool { return s.Focus != nil }).Focus; focus.Frame != 1 {
		t.Errorf("the focus is %+v, want frame 1", focus)
	}
	if locals := client.locals(); locals["total"] != "0" {
		t.Errorf("the default frame has %v, want the locals of cart_total", locals)
	}

	// Neither the adapter's redraw nor a refused resume is a new stop.
	thread := wireMessage{"threadId": session.Stopped.ThreadID}
	client.ok("dapRequest", dapCall("_adapterSettings", wireMessage{}))
	client.refused(protocol.CodeAdapter, "dapRequest", dapCall("next", wireMessage{"threadId": 1 << 30}))
	client.ok("getStackTrace", wireMessage{"stop": 1})

	client.ok("dapRequest", dapCall("continue", thread))
	client.refused(protocol.CodeStale, "getStackTrace", wireMessage{"stop": 1})
	second := client.awaitSession(func(s protocol.Session) bool { return s.Stop == 2 })
	if locals := client.locals(); second.Focus != nil || locals["amount"] != "4" {
		t.Errorf("the second stop has the focus %+v and %v, want frame 0 with amount 4", second.Focus, locals)
	}

	client.ok("executeLldbCommand", wireMessage{"lldb_command": "continue", "stop": 2})
	client.awaitSession(func(s protocol.Session) bool { return s.Stop == 3 })
	client.ok("dapRequest", dapCall("continue", thread))
	if exited := client.awaitSession(inState(protocol.StateExited)); exited.ExitCode == nil || *exited.ExitCode != 3 {
		t.Errorf("the session ended as %+v, want the exit code 3", exited)
	}
	client.refused(protocol.CodeNoSession, "getStackTrace", wireMessage{"sessionId": session.ID})
	person.AwaitEnd()
}

func TestWireRunningProgramPauseAndRestart(t *testing.T) {
	person := sharedEditor(t)
	debugToMark(t, person, "spin.c", "call")
	client := dialWindow(t, person)
	client.hello()
	person.Resume()
	client.awaitSession(inState(protocol.StateRunning))
	client.refused(protocol.CodeRunning, "getStackTrace", nil)
	client.refused(protocol.CodeRunning, "getVariables", wireMessage{"variablesReference": 1001})
	client.ok("executeLldbCommand", wireMessage{"lldb_command": "breakpoint list"})

	person.Pause()
	if state := client.state(); state.StopReason != "pause" {
		t.Errorf("the stop is %+v, want a pause", state.Session.Stopped)
	}

	person.AwaitText(".exception-widget", "SIGSTOP")
	person.RunCommand("Debug: Restart")
	again := client.awaitSession(func(s protocol.Session) bool { return s.Stop == 3 })
	if top := client.stack()[0]; again.Stopped.Reason != "breakpoint" || top.Name != "main" {
		t.Errorf("after the restart it is at %+v in %s, want the breakpoint in main", again.Stopped, top.Name)
	}
	person.AwaitStop()
}

func TestWireAnotherDebugType(t *testing.T) {
	person := sharedEditor(t)
	script := harness.MustCompile(t, person.Folder, "harness/script.js")
	at := script.MustMark(t, "add")
	person.SetBreakpoint(at)
	person.Debug(harness.Node(script.Path))

	client := dialWindow(t, person)
	if top := client.stack()[0]; top.Source.Path != at.File || top.Line != at.Line {
		t.Errorf("the top frame is %+v, want %v", top, at)
	}
	if locals := client.locals(); locals["total"] != "1" {
		t.Errorf("the locals are %v, want total 1", locals)
	}
	client.refused(protocol.CodeUnsupported, "executeLldbCommand", wireMessage{"lldb_command": "bt"})
}
