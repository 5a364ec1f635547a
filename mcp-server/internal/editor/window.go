package editor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// Route names this backend in replies.
const Route = "editor"

// Window mirrors one connected VS Code window.
type Window struct {
	Address Address

	connection *connection
	engine     *debugger.Engine
	onSession  func(*debugger.Session)

	mu       sync.Mutex
	state    protocol.Window
	sessions map[string]*mirror // the live ones, by VS Code's id
	lost     bool
}

// mirror pairs the engine's session with the window's last word on it.
type mirror struct {
	session *debugger.Session
	wire    protocol.Session
}

// Connect opens a window. onSession is told of each of its sessions, now and later, and must not block.
func Connect(ctx context.Context, address Address, engine *debugger.Engine, onSession func(*debugger.Session)) (*Window, error) {
	connection, err := dial(ctx, address)
	if err != nil {
		return nil, err
	}
	w := &Window{Address: address, connection: connection, engine: engine, onSession: onSession, sessions: map[string]*mirror{}}
	go connection.readLoop(w.handleEvent, w.handleClose)

	ctx, cancel := context.WithTimeoutCause(ctx, dialTimeout, errors.New("it did not answer in 5 s"))
	defer cancel()
	hello := protocol.HelloParams{ProtocolVersion: protocol.Version, ClientName: "debugger-mcp"}
	if err := connection.call(ctx, protocol.CommandHello, w.handleSnapshot, hello); err != nil {
		w.Close()
		return nil, fmt.Errorf("cannot talk to the VS Code window at %s: %w; reload the window, or update the extension", address.URL, err)
	}
	slog.Info("connected to VS Code", "url", address.URL, "folders", address.Folders)
	return w, nil
}

// Close disconnects. The window's sessions carry on for the person.
func (w *Window) Close() {
	_ = w.connection.socket.CloseNow()
	<-w.connection.closed
}

// Lost reports whether the connection has ended.
func (w *Window) Lost() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.lost
}

// Active returns the session that the window's debug toolbar drives, if any.
func (w *Window) Active() *debugger.Session {
	w.mu.Lock()
	defer w.mu.Unlock()
	if active := w.sessions[w.state.ActiveSessionID]; active != nil {
		return active.session
	}
	return nil
}

func (w *Window) handleSnapshot(data []byte) error {
	var snapshot protocol.HelloResult
	if err := json.Unmarshal(data, &snapshot); err != nil {
		return err
	}
	w.setState(snapshot.Window)
	for i, session := range snapshot.Sessions {
		// Of those that ended before the agent came, only the last can matter to it.
		if session.State != protocol.StateExited || i == len(snapshot.Sessions)-1 {
			w.setSession(session, true)
		}
	}
	return nil
}

func (w *Window) handleEvent(name string, data []byte) {
	var event struct {
		protocol.SessionChangedEvent
		protocol.WindowChangedEvent
	}
	if err := json.Unmarshal(data, &event); err != nil {
		slog.Warn("VS Code sent a malformed event", "event", name, "error", err)
		return
	}
	switch name {
	case protocol.EventSessionChanged:
		w.setSession(event.Session, false)
	case protocol.EventWindowChanged:
		w.setState(event.Window)
	}
}

func (w *Window) handleClose() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lost = true
	for _, m := range w.sessions {
		m.session.Update(debugger.Status{State: debugger.Exited, Stop: m.wire.Stop, Lost: "its VS Code window closed, reloaded or stopped listening"})
	}
	clear(w.sessions)
}

func (w *Window) setState(state protocol.Window) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.state = state
	for _, m := range w.sessions {
		m.session.Update(w.statusOf(m.wire))
	}
}

func (w *Window) setSession(wire protocol.Session, inSnapshot bool) {
	w.mu.Lock()
	m, known := w.sessions[wire.ID]
	if !known && wire.State == protocol.StateExited && !inSnapshot {
		w.mu.Unlock()
		return // a last word on a session that has ended already
	}
	if !known {
		program, _ := wire.Configuration["program"].(string)
		info := debugger.Info{Name: wire.Name, Program: program, Route: Route, Profile: adapter.ForDebugType(wire.DebugType)}
		m = &mirror{session: w.engine.NewSession(info, &backend{window: w, sessionID: wire.ID})}
		w.sessions[wire.ID] = m
	}
	m.wire = wire
	m.session.Update(w.statusOf(wire))
	if wire.State == protocol.StateExited {
		delete(w.sessions, wire.ID)
	}
	w.mu.Unlock()
	if !known {
		w.onSession(m.session)
	}
}

func (w *Window) statusOf(wire protocol.Session) debugger.Status {
	status := debugger.Status{
		State:       debugger.State(wire.State),
		Stop:        wire.Stop,
		ExitCode:    wire.ExitCode,
		InspectOnly: w.state.Access == protocol.AccessInspect,
	}
	if stopped := wire.Stopped; stopped != nil {
		status.Event = debugger.StopEvent{Reason: stopped.Reason, Description: stopped.Description, ThreadID: stopped.ThreadID, Hit: stopped.HitBreakpointIDs}
	}
	if wire.Focus != nil {
		status.Focus = &debugger.Position{ThreadID: wire.Focus.ThreadID, Frame: wire.Focus.Frame}
	}
	return status
}
