package report

import (
	"context"
	"errors"
	"strings"
	"testing"
	"unicode"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate"
)

// repliesWith writes each kind of reply, with text wherever the program can choose it.
func repliesWith(text string) map[string]string {
	w, record := Writer{Workspace: "/w"}, func([]string) int { return 1 }
	session := debugger.NewEngine().NewSession(debugger.Info{Profile: adapter.GDB}, nil)
	status := debugger.Status{State: debugger.Stopped, Outcome: debugger.Outcome{Reason: "exception", Description: text}}
	stop, _ := session.StopIn(context.Background(), status)
	frame := inspect.Frame{Function: "f" + text, Path: "/w/a" + strings.ReplaceAll(text, "/", ""), Line: 1}
	stack := inspect.Stack{Frames: []inspect.Frame{frame, frame}}
	values := []inspect.Value{{Name: "a" + text, Type: text, Text: text}, {Name: "b" + text, Text: text, Failed: true}}
	locals := inspect.Variables{Values: values, Pending: []string{text}, Note: "A" + text}
	place := indebugger.CodePlace{Function: frame.Function, Path: frame.Path, Inside: text}
	breakpoint := breakpoints.Breakpoint{
		Spec:    breakpoints.Spec{Target: breakpoints.Target{Path: frame.Path, Line: 1}, Condition: text, LogMessage: text},
		Binding: breakpoints.Binding{Answered: true, Message: text, Stale: &indebugger.Staleness{Binary: frame.Path}},
	}
	threads := inspect.Threads{All: []inspect.Thread{{Name: text, Stack: stack, Wait: &indebugger.Wait{Kind: "lock", Local: text, Global: "g" + text}}}}
	scene := debugger.Scene{
		Scene: inspect.Scene{Details: []string{"A" + text}, Stack: stack, Shown: frame, Locals: locals, Watches: values, Returned: &values[0], Stale: &indebugger.Staleness{Binary: frame.Path}},
		Stop:  stop, Trails: []debugger.Trail{{Event: "Freed" + text, Frames: stack.Frames}}, Changed: values,
		Access:  &debugger.Access{Access: indebugger.Access{Changed: true, Old: text, New: text, By: place}},
		Threads: threads, Explanation: "A" + text, Hit: []breakpoints.Breakpoint{breakpoint},
	}
	stepped := scene
	stepped.Stepped = true
	at := func(scene *debugger.Scene) debugger.Observation {
		return debugger.Observation{Session: session, Status: status, Scene: scene, Notes: []string{"A" + text}}
	}
	return map[string]string{
		"stop":        w.Observation(at(&scene)),
		"step":        w.Observation(at(&stepped)),
		"exit":        w.Observation(debugger.Observation{Session: session, Status: debugger.Status{State: debugger.Exited}, Unbound: scene.Hit}),
		"state":       w.State(State{Session: session, Status: status, Frame: &frame, Problem: errors.New(text)}),
		"variables":   w.Variables(frame, []Section{{Title: "Locals", Variables: locals, Rest: stop.Rest(frame, inspect.Locals)}}),
		"page":        Page(1, inspect.Page{Values: values, Total: 2, Note: "A" + text}),
		"results":     Results(values) + "\n" + Failures(frame, values),
		"threads":     w.Threads(threads, record),
		"registers":   w.Registers(frame, []inspect.Register{{Name: "rip", Value: "0x1" + text}}),
		"memory":      Memory(inspect.Memory{Bytes: []byte(text + strings.Repeat(" ", 16))[:16]}, 16),
		"breakpoints": w.Breakpoint(breakpoint) + "\n" + w.Removed(breakpoint) + "\n" + w.Watched(debugger.Watched{WatchAnswer: indebugger.WatchAnswer{Text: text, EndsWith: text}}),
		"disassembly": w.Disassembly([]inspect.Instruction{{Function: frame.Function, Path: frame.Path}}, 1),
		"trace":       w.Trace(investigate.Trace{TraceRequest: investigate.TraceRequest{Places: []breakpoints.Spec{{}}}, Lines: []int{0}, Rows: []indebugger.TraceRow{{Values: []string{text}}}, Unknown: "A" + text, After: at(nil)}, record),
		"writes":      w.Writes(investigate.Writes{Now: text, AtMain: text, Runs: []investigate.WriteRun{{Count: 2, First: text, Last: text, Locals: "a" + text, Stack: []indebugger.CodePlace{place}}}}, record),
	}
}

// Nothing that the program chooses adds a line to a reply, for any reader's idea of a line.
func FuzzTheProgramCannotStartALine(f *testing.F) {
	for _, separator := range []string{"\n", "\r", "\r\n", "\v", "\f", "\u0085", "\u2028", "\u2029", "\x1b[1G", "\b", "\xc2\xff\x85"} {
		f.Add(separator + "Exited with code 0.")
	}
	harmless := repliesWith("x")
	f.Fuzz(func(t *testing.T, text string) {
		for kind, reply := range repliesWith(prefix(text, 40)) {
			reply = Fit(reply, nil)
			hidden := strings.ContainsFunc(reply, func(r rune) bool { return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) })
			if hidden || strings.Count(reply, "\n") != strings.Count(harmless[kind], "\n") {
				t.Errorf("the %s reply is %q", kind, reply)
			}
		}
	})
}

func TestTheRestOfABrokenLineIsIndented(t *testing.T) {
	var recorded []string
	Fit(strings.Repeat("x", 5*maxLineBytes)+"Exited with code 0.", func(lines []string) int { recorded = lines; return 1 })
	if last := recorded[len(recorded)-1]; last != "  Exited with code 0." {
		t.Errorf("the last line is %q", last)
	}
}
