package editor

import (
	"context"
	"encoding/json"
	"log/slog"
	"sync"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// Route names this backend in replies.
const Route = "editor"

// Listener hears what happens in a window. Its functions run on the reader, and must not block.
type Listener struct {
	// Connected, if set, is told of the window before anyone can use it.
	Connected func(*Window)
	// Session is told of each session that someone else started, now and later.
	Session func(*Window, *debugger.Session)
	// PersonChanged is told of the breakpoints before and after a change by the person.
	PersonChanged func(before, after []breakpoints.Breakpoint)
}

// Window mirrors one connected VS Code window.
type Window struct {
	Address Address

	engine   *debugger.Engine
	listener Listener
	opened   time.Time
	hangUp   context.CancelFunc
	// changing is held while agents' breakpoints are changed.
	changing debugger.Lock
	// ready is closed once connection and failure are set.
	ready      chan struct{}
	connection *connection
	failure    error
	// done is closed once nothing runs for the window.
	done chan struct{}

	mu          sync.Mutex
	clientID    string
	version     int
	state       protocol.Window
	breakpoints []protocol.Breakpoint
	sessions    map[string]*backend // the live ones, by VS Code's id
	starts      map[string]*backend // ours that have no session yet, by start id
	// lastEnded may still get the end of its terminal's output.
	lastEnded *backend
	lost      bool
	// orphans holds our launches that were live when the connection ended.
	orphans []family
}

// Lost reports whether the connection has ended, or failed to begin.
func (w *Window) Lost() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.lost
}

// InspectOnly reports whether the window forbids all but reads.
func (w *Window) InspectOnly() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.state.Access == protocol.AccessInspect
}

// FolderOf returns the window's folder that contains path, or "".
func (w *Window) FolderOf(path string) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return Address{WindowFile: protocol.WindowFile{Folders: w.state.Folders}}.FolderOf(path)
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

func (w *Window) handleSnapshot(data []byte) (earlier []*backend, err error) {
	var snapshot protocol.HelloResult
	if err := json.Unmarshal(data, &snapshot); err != nil {
		return nil, err
	}
	w.mu.Lock()
	w.version, w.clientID, w.state, w.breakpoints = snapshot.ProtocolVersion, snapshot.ClientID, snapshot.Window, snapshot.Breakpoints
	for i, wire := range snapshot.Sessions {
		// Of those that ended before the agent came, only the last can matter to it.
		if wire.State != protocol.StateExited || i == len(snapshot.Sessions)-1 {
			b := w.adopt(wire)
			b.behind = true
			earlier = append(earlier, b)
		}
	}
	w.mu.Unlock()
	for _, b := range earlier {
		b.session.TakeActivity() // what happened before the agent came is no news to it
		if b.session.EndOrder() > 0 {
			b.session.Reported()
		}
		w.listener.Session(w, b.session)
	}
	return earlier, nil
}

func (w *Window) handleEvent(name string, data []byte) {
	var err error
	switch name {
	case protocol.EventSessionChanged:
		err = decoded(data, w.sessionChanged)
	case protocol.EventWindowChanged:
		err = decoded(data, w.windowChanged)
	case protocol.EventBreakpointsChanged:
		err = decoded(data, w.breakpointsChanged)
	case protocol.EventOutput:
		err = decoded(data, w.printed)
	case protocol.EventStartFailed:
		err = decoded(data, w.startFailed)
	}
	if err != nil {
		slog.Warn("VS Code sent a malformed event", "event", name, "error", err)
	}
}

func decoded[Message any](data []byte, handle func(Message)) error {
	var message Message
	err := json.Unmarshal(data, &message)
	if err == nil {
		handle(message)
	}
	return err
}

const connectionLost = "its VS Code window closed or reloaded, or the connection broke; " +
	"if the program is still there, debugger_getState finds it under a new id"

func (w *Window) handleClose() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lost = true
	for _, backends := range []map[string]*backend{w.sessions, w.starts} {
		for _, b := range backends {
			if b.family != (family{}) {
				w.orphans = append(w.orphans, b.family)
			}
			b.session.Update(debugger.Status{State: debugger.Exited, Stop: b.wire.Stop, Move: b.move, Lost: connectionLost})
		}
		clear(backends)
	}
	w.engine.Changed.Fire()
}

func (w *Window) windowChanged(event protocol.WindowChangedEvent) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.state = event.Window
	for _, b := range w.sessions {
		b.publish(b.wire)
	}
	w.engine.Changed.Fire()
}

func (w *Window) sessionChanged(event protocol.SessionChangedEvent) {
	wire := event.Session
	w.mu.Lock()
	b := w.sessions[wire.ID]
	if ours := w.starts[wire.StartID]; b == nil && ours != nil {
		b, w.sessions[wire.ID] = ours, ours
		delete(w.starts, wire.StartID)
	}
	isNew := b == nil && wire.State != protocol.StateExited
	if isNew {
		b = w.adopt(wire)
	} else if b != nil {
		b.publish(wire)
	}
	w.mu.Unlock()
	if isNew {
		w.listener.Session(w, b.session)
	}
}

// adopt mirrors a session that someone else started. The caller holds w.mu.
func (w *Window) adopt(wire protocol.Session) *backend {
	program, _ := wire.Configuration["program"].(string)
	dir, _ := wire.Configuration["cwd"].(string)
	b, origin := &backend{window: w}, debugger.Launched
	remote := adapter.StubIn(wire.Configuration)
	if wire.Configuration["request"] == "attach" || remote != "" {
		origin = debugger.Attached
	}
	b.session = w.engine.NewSession(debugger.Info{
		ID: w.engine.NewID(), Origin: origin, Remote: remote,
		Name: wire.Name, Program: program, Dir: dir, Route: Route, Shared: true, Profile: adapter.ForDebugType(wire.DebugType), NoInput: personsInput,
	}, b)
	w.sessions[wire.ID] = b
	b.publish(wire)
	return b
}

const personsInput = "this session's input belongs to the person, and agents cannot type into it; " +
	"ask them to, or run the program with start_debugging and its path"
