package editor

import (
	"context"
	"log/slog"

	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// A Reporter tells a window's Agents view what an agent does. It has a connection of its own and
// says no hello, so an idle sidecar follows none of the person's sessions, and a long reply delays no step.
type Reporter struct{ connection *connection }

// DialReporter connects until life ends. asked runs on the reader, and must not block.
func DialReporter(life context.Context, address Address, asked func(protocol.PersonAskedEvent)) (*Reporter, error) {
	connection, err := dial(life, address)
	if err != nil {
		return nil, err
	}
	go connection.readLoop(life, func(name string, data []byte) {
		if name != protocol.EventPersonAsked {
			return
		}
		if err := decoded(data, asked); err != nil {
			slog.Warn("VS Code sent a malformed event", "event", name, "error", err)
		}
	}, func() {})
	return &Reporter{connection}, nil
}

// Closed is closed once the connection has ended.
func (r *Reporter) Closed() <-chan struct{} { return r.connection.closed }

// Agent replaces all that the view shows but the calls.
func (r *Reporter) Agent(ctx context.Context, agent protocol.ReportAgentParams) error {
	return r.connection.call(ctx, protocol.CommandReportAgent, into(nil), agent)
}

// Call adds a call to the view, or updates it.
func (r *Reporter) Call(ctx context.Context, call protocol.ReportCallParams) error {
	return r.connection.call(ctx, protocol.CommandReportCall, into(nil), call)
}
