package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

func literalLaunch(program string) harness.Launch {
	return harness.LLDB(program).With("cwd", filepath.Dir(program))
}

func breakpointAt(at harness.Location) protocol.NewBreakpoint {
	return protocol.NewBreakpoint{Path: at.File, Line: at.Line}
}

// startToStop starts a session with temporary breakpoints, and waits for its first stop.
func (c *wireClient) startToStop(id string, launch harness.Launch, breakpoints ...protocol.NewBreakpoint) protocol.Session {
	c.t.Helper()
	c.ok(protocol.CommandStartSession, wireMessage{"startId": id, "configuration": launch, "breakpoints": breakpoints})
	return c.awaitSession(func(s protocol.Session) bool { return s.StartID == id && s.State == protocol.StateStopped })
}

func (c *wireClient) changeBreakpoints(command string, fields wireMessage) []protocol.Breakpoint {
	c.t.Helper()
	return wireAs[protocol.BreakpointsResult](c.t, c.ok(command, fields)).Breakpoints
}

func (c *wireClient) awaitBreakpoints(wanted func(protocol.BreakpointsChangedEvent) bool) []protocol.Breakpoint {
	c.t.Helper()
	for {
		if event := c.event(); event["event"] == protocol.EventBreakpointsChanged {
			if change := wireAs[protocol.BreakpointsChangedEvent](c.t, event); wanted(change) {
				return change.Breakpoints
			}
		}
	}
}

func wantMove(t *testing.T, session protocol.Session, by, command string) {
	t.Helper()
	if move := session.LastMove; move == nil || move.By != by || move.Command != command {
		t.Errorf("the last move is %+v, want %s by %s", move, command, by)
	}
}

func TestWireDriveBesideThePerson(t *testing.T) {
	person := sharedEditor(t)
	program := harness.MustCompile(t, person.Folder, "cart.c")
	theirs, comment := program.MustMark(t, "print"), program.MustMark(t, "comment")
	person.SetBreakpoint(theirs)
	client := dialWindow(t, person)
	me := client.hello().ClientID

	const literal = "${workspaceFolder} ${nonsense}"
	session := client.startToStop(t.Name(), literalLaunch(program.Path).With("args", []string{literal}), protocol.NewBreakpoint{Function: "cart_total"})
	if args := wireAs[[]string](t, session.Configuration["args"]); !slices.Equal(args, []string{literal}) {
		t.Errorf("the session's args are %q, want %q", args, literal)
	}
	if got := client.ok(protocol.CommandExecuteLldbCommand, wireMessage{"lldb_command": "settings show target.run-args"}); !strings.Contains(wireAs[string](t, got["result"]), literal) {
		t.Errorf("LLDB has %v, want the argument %q", got, literal)
	}
	person.AwaitText(harness.StatusBar, "agent driving")

	list := client.changeBreakpoints(protocol.CommandAddBreakpoints, wireMessage{"breakpoints": []any{breakpointAt(theirs), breakpointAt(comment)}})
	if len(list) != 3 || list[0].Owner != protocol.OwnerPerson || len(list[2].Bindings) != 1 {
		t.Fatalf("the list is %+v, want the person's, the start's and one bound new one", list)
	}
	if moved := list[2]; moved.Line != comment.Line || moved.Bindings[0].Line != comment.Line+1 || list[1].Bindings[0].Hits != 1 {
		t.Errorf("the list is %+v, want a hit in cart_total, and the comment's bound to the next line", list)
	}

	client.ok(protocol.CommandExecuteLldbCommand, wireMessage{"lldb_command": "continue"})
	wantMove(t, client.awaitSession(func(s protocol.Session) bool { return s.Stop == 2 }), me, "evaluate")
	person.AwaitStop()
	person.StepOver()
	wantMove(t, client.awaitSession(func(s protocol.Session) bool { return s.Stop == 3 }), protocol.ByPerson, "next")
	if texts := person.Texts(harness.StatusBar); strings.Contains(strings.Join(texts, " "), "agent driving") {
		t.Errorf("after the person's step the status bar says %q", texts)
	}

	person.RunCommand("Debug: Restart")
	restarted := client.awaitSession(func(s protocol.Session) bool { return s.Stop == 4 || s.State == protocol.StateExited })
	if wantMove(t, restarted, protocol.ByPerson, "restart"); restarted.State != protocol.StateStopped {
		t.Fatalf("the restart published %+v, want a stop", restarted)
	}

	person.RunCommand("Disable All Breakpoints")
	list = client.awaitBreakpoints(func(change protocol.BreakpointsChangedEvent) bool { return change.ByPerson })
	if edited := list[2]; edited.Owner != protocol.OwnerAgent || edited.Enabled || edited.Line != comment.Line {
		t.Errorf("after the person's edit it is %+v, want the agent's, disabled, on line %d", edited, comment.Line)
	}
	if left := client.changeBreakpoints(protocol.CommandRemoveBreakpoints, wireMessage{"ids": []string{list[0].ID, list[2].ID}}); len(left) != len(list)-1 || left[0].ID != list[0].ID {
		t.Errorf("the list is %+v, want only the agent's one gone", left)
	}

	client.ok(protocol.CommandStopSession, nil)
	ended := client.awaitSession(inState(protocol.StateExited))
	if wantMove(t, ended, me, "disconnect"); ended.ExitCode != nil || ended.Error != "" {
		t.Errorf("the session ended as %+v, want no exit code and no error", ended)
	}
	output := wireAs[protocol.GetOutputResult](t, client.ok(protocol.CommandGetOutput, wireMessage{"sessionId": ended.ID})).Output
	if !slices.ContainsFunc(output, func(o protocol.Output) bool { return o.Category == "stdout" && strings.Contains(o.Text, "Cart v1") }) {
		t.Errorf("the output is %+v, want the banner", output)
	}
	person.AwaitEnd()
}

func TestWireDriveFailedLaunchAndDeadAdapter(t *testing.T) {
	person := sharedEditor(t)
	program := harness.MustCompile(t, person.Folder, "cart.c")
	client := dialWindow(t, person)
	client.hello()
	main := protocol.NewBreakpoint{Function: "main"}

	client.ok(protocol.CommandStartSession, wireMessage{"startId": "missing", "configuration": literalLaunch(program.Path + "-missing"), "breakpoints": []any{main}})
	if failed := client.awaitSession(inState(protocol.StateExited)); !strings.Contains(failed.Error, "-missing") || failed.LastMove != nil {
		t.Errorf("the session ended as %+v, want an error that names the program, and no move", failed)
	}
	client.awaitBreakpoints(func(change protocol.BreakpointsChangedEvent) bool { return len(change.Breakpoints) == 0 })
	const dialog = ".monaco-dialog-box"
	person.AwaitText(dialog, "-missing")

	// The next start must not wait for the person to dismiss that dialog.
	client.startToStop("doomed", literalLaunch(program.Path), main)
	if err := person.Press(kb.Escape); err != nil {
		t.Fatal(err)
	}
	client.ask(protocol.CommandExecuteLldbCommand, wireMessage{"lldb_command": "script import os; os._exit(7)"})
	if died := client.awaitSession(inState(protocol.StateExited)); !strings.Contains(died.Error, "ended unexpectedly") || died.LastMove != nil {
		t.Errorf("the session ended as %+v, want the adapter's death, and no move", died)
	}
	person.AwaitEnd()
}

func TestWireDriveReloadAndRestriction(t *testing.T) {
	person := sharedEditor(t)
	program := harness.MustCompile(t, person.Folder, "cart.c")
	lasting := breakpointAt(program.MustMark(t, "print"))
	lasting.Note = "why"
	client := dialWindow(t, person)
	client.hello()
	client.ok(protocol.CommandAddBreakpoints, wireMessage{"breakpoints": []any{lasting}})
	client.startToStop(t.Name(), literalLaunch(program.Path), breakpointAt(program.MustMark(t, "call")))
	person.AwaitStop()

	person.Reload()
	client = dialWindow(t, person)
	list := client.hello().Breakpoints
	if len(list) != 1 || list[0].NewBreakpoint != lasting || list[0].Owner != protocol.OwnerAgent {
		t.Fatalf("after the reload the list is %+v, want only the agent's %+v", list, lasting)
	}

	client.ok(protocol.CommandRemoveBreakpoints, wireMessage{"ids": []string{list[0].ID}})
	person.AwaitText(harness.StatusBar, "agent driving")
	t.Cleanup(func() { person.SetSettings(nil) })
	person.RunCommand("MCP Debugger Bridge: Make Agents Read-Only")
	person.AwaitText(harness.StatusBar, "· read-only")
	client.refused(protocol.CodeForbidden, protocol.CommandAddBreakpoints, wireMessage{"breakpoints": []any{lasting}})
}
