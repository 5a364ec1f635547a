package editor

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// fileOf returns where stdio sends a stream, or nil. CodeLLDB follows that key only if it has opened a terminal.
func fileOf(wire protocol.Session, descriptor int) any {
	if streams, _ := wire.Configuration["stdio"].([]any); (wire.OutputInTerminal || wire.OutputCopied) && descriptor < len(streams) {
		return streams[descriptor]
	}
	return nil
}

// SendsToFile reports whether an editor's session sends one of its program's streams to a file.
func SendsToFile(session *debugger.Session, descriptor int) bool {
	b, ok := session.Backend().(*backend)
	if !ok {
		return false
	}
	b.window.mu.Lock()
	defer b.window.mu.Unlock()
	return fileOf(b.wire, descriptor) != nil
}

func outputElsewhere(wire protocol.Session) string {
	if file := fileOf(wire, 1); file != nil {
		return fmt.Sprintf("Its launch configuration sends the program's standard output to %v.", file)
	}
	if runtime.GOOS == "windows" && wire.Configuration["type"] == adapter.CodeLLDB.DebugType && wire.Configuration["request"] == "launch" {
		// Outside a terminal, the program inherits the adapter's own output, which the editor does not pass on.
		return `On Windows, the output of a program in the editor does not reach agents; to read it, call start_debugging with where="headless".`
	}
	if wire.OutputInTerminal {
		return `The program's output goes to a VS Code terminal, which agents cannot read. ` +
			`For the next run, the person can click the note in the Agents view, or set "terminal": "console" in the launch configuration. ` +
			`Or call start_debugging with the program's path.`
	}
	return ""
}

func (w *Window) printed(event protocol.OutputEvent) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if b := cmp.Or(w.sessions[event.SessionID], w.lastEnded); b != nil && b.wire.ID == event.SessionID && !b.behind {
		b.print(event.Output)
	}
}

// print passes on what is the program's or a logpoint's. The caller holds the window's mutex.
func (b *backend) print(output protocol.Output) {
	b.session.PrintDropped(output.DroppedBytes)
	switch b.session.Profile.Output(output.Category, output.Text) {
	case adapter.Program:
		b.session.Print([]byte(output.Text))
	case adapter.Logpoint:
		b.session.Log([]byte(output.Text))
	case adapter.MaybeLogpoint:
		b.session.Chatter(output.Text)
		if !output.WhileStopped && slices.ContainsFunc(b.window.breakpoints, func(point protocol.Breakpoint) bool { return point.LogMessage != "" }) {
			b.session.Log([]byte(output.Text))
		}
	default:
		if b.startID != "" && b.session.Profile.ProcessID != nil && output.Category == "console" && !output.WhileStopped {
			if pid, found := b.session.Profile.ProcessID(output.Text); found {
				if b.family = familyOf(pid, b.window.Address.PID); b.family != (family{}) {
					b.session.WatchProcess(pid)
				}
			}
		}
	}
}

// catchUpOnOutput fetches what a session printed before we connected.
func (b *backend) catchUpOnOutput(ctx context.Context) error {
	w := b.window
	w.mu.Lock()
	params := protocol.GetOutputParams{SessionID: b.wire.ID, SinceRestart: true}
	w.mu.Unlock()
	return w.connection.call(ctx, protocol.CommandGetOutput, func(data []byte) error {
		return decoded(data, func(result protocol.GetOutputResult) {
			w.mu.Lock()
			defer w.mu.Unlock()
			for _, output := range result.Output {
				b.print(output)
			}
			b.behind = false
		})
	}, params)
}

// flushLimit is longer than the window's own wait.
const flushLimit = 3 * time.Second

// FlushOutput waits only for the copy of a terminal. Other output comes with the stops, in order.
func (b *backend) FlushOutput() {
	b.window.mu.Lock()
	wire := b.wire
	b.window.mu.Unlock()
	if wire.OutputCopied {
		ctx, cancel := context.WithTimeout(context.Background(), flushLimit)
		defer cancel()
		// What is late comes with the next reply.
		_ = b.window.connection.call(ctx, protocol.CommandFlushOutput, into(nil), protocol.GetOutputParams{SessionID: wire.ID})
	}
}
