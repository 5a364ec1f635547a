package editor

import (
	"context"
	"fmt"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

func outputElsewhere(wire protocol.Session) string {
	if streams, _ := wire.Configuration["stdio"].([]any); wire.OutputInTerminal && len(streams) > 1 && streams[1] != nil {
		return fmt.Sprintf("Its launch configuration sends the program's standard output to %v.", streams[1])
	}
	if wire.OutputInTerminal {
		return `The program's output goes to a VS Code terminal, which agents cannot read. ` +
			`To read it, set "terminal": "console" in the launch configuration, or call start_debugging with the program's path.`
	}
	return ""
}

func (w *Window) printed(event protocol.OutputEvent) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if b := w.sessions[event.SessionID]; b != nil && !b.behind {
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
		if !output.WhileStopped && slices.ContainsFunc(b.window.breakpoints, func(point protocol.Breakpoint) bool { return point.LogMessage != "" }) {
			b.session.Log([]byte(output.Text))
		}
	default:
		if b.startID != "" && b.session.Profile.ProcessID != nil && output.Category == "console" && !output.WhileStopped {
			if pid, found := b.session.Profile.ProcessID(output.Text); found {
				if b.family = familyOf(pid, b.window.Address.PID); b.family != (family{}) {
					b.session.Launched(pid)
				}
			}
		}
	}
}

// catchUpOnOutput fetches what a session printed before we connected.
func (b *backend) catchUpOnOutput(ctx context.Context) error {
	w := b.window
	w.mu.Lock()
	params := protocol.GetOutputParams{SessionID: b.wire.ID}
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

// FlushOutput has nothing to wait for: output and stops come over one connection, in order.
func (b *backend) FlushOutput() {}
