package editor

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// Launch is a launch configuration for a window.
type Launch struct {
	Configuration map[string]any
	// Substitute has VS Code replace its ${variables}; without it, text stays text.
	Substitute bool
	// Resolved marks an earlier session's, to which the debugger's extension has added its settings already.
	Resolved bool
}

// Start has the window debug a launch configuration, and returns the session while it is still starting.
func (w *Window) Start(ctx context.Context, info debugger.Info, launch Launch, own []breakpoints.Spec) (*debugger.Session, error) {
	info.Route, info.Shared = Route, true
	b := &backend{window: w, startID: rand.Text(), wire: protocol.Session{Configuration: launch.Configuration}}
	b.session = w.engine.NewSession(info, b)
	params := protocol.StartSessionParams{StartID: b.startID, Configuration: launch.Configuration, Substitute: launch.Substitute, Resolved: launch.Resolved}
	params.Folder = cmp.Or(w.FolderOf(info.Program), w.FolderOf(info.Dir))

	w.mu.Lock()
	w.starts[b.startID] = b
	w.mu.Unlock()
	w.respell(ctx) // before the adapter is given them
	var err error
	if params.Breakpoints, err = w.toWire(own); err == nil {
		params.Configuration, err = w.bindingFunctions(b.session, params.Configuration, own)
	}
	if err == nil {
		err = w.connection.call(ctx, protocol.CommandStartSession, into(nil), params)
	}
	if err != nil {
		w.startFailed(protocol.StartFailedEvent{StartID: b.startID, Error: err.Error()})
		if ctx.Err() != nil {
			// A slow window would still start it, and the session would pass for the person's.
			_ = w.connection.call(ctx, protocol.CommandStopSession, into(nil), protocol.StopSessionParams{StartID: b.startID})
		}
		return nil, err
	}
	return b.session, nil
}

// Configuration returns the launch configuration of one of the editor's sessions, to start it again.
func Configuration(session *debugger.Session) map[string]any {
	b, ok := session.Backend().(*backend)
	if !ok {
		return nil
	}
	b.window.mu.Lock()
	defer b.window.mu.Unlock()
	configuration := maps.Clone(b.wire.Configuration)
	delete(configuration, "__sessionId") // VS Code's own mark of the old session
	return configuration
}

// ShowsDisassembly makes the backend an [inspect.DisassemblyView].
func (b *backend) ShowsDisassembly() bool {
	b.window.mu.Lock()
	defer b.window.mu.Unlock()
	return b.wire.ShowsDisassembly
}

func (w *Window) startFailed(event protocol.StartFailedEvent) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if b := w.starts[event.StartID]; b != nil {
		delete(w.starts, event.StartID)
		w.respellSoon()
		b.session.Update(debugger.Status{State: debugger.Exited, Failure: event.Error})
	}
}

func (b *backend) End(ctx context.Context) error {
	w := b.window
	if b.session.Status().State == debugger.Exited {
		return nil
	}
	w.mu.Lock()
	params := protocol.StopSessionParams{SessionID: b.wire.ID}
	if params.SessionID == "" {
		params.StartID = b.startID
	}
	w.mu.Unlock()
	if err := w.connection.call(ctx, protocol.CommandStopSession, into(nil), params); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.starts, b.startID)
	b.session.Update(debugger.Status{State: debugger.Exited, Move: b.move}) // a cancelled start has no session to say so
	return nil
}
