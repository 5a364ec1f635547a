package editor

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

// Open begins to connect to a window. A frozen one is waited for in the background, for as long as it takes.
func Open(address Address, engine *debugger.Engine, listener Listener) *Window {
	address.PID = address.hostPID()
	life, hangUp := context.WithCancel(context.Background())
	w := &Window{
		Address: address, engine: engine, listener: listener, opened: time.Now(), hangUp: hangUp, changing: debugger.NewLock(),
		ready: make(chan struct{}), done: make(chan struct{}), sessions: map[string]*backend{}, starts: map[string]*backend{},
	}
	go w.live(life)
	return w
}

// Connect opens a window, and waits for it.
func Connect(ctx context.Context, address Address, engine *debugger.Engine, listener Listener) (*Window, error) {
	w := Open(address, engine, listener)
	if err := w.Await(ctx); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *Window) live(life context.Context) {
	defer close(w.done)
	defer w.hangUp()
	if w.connection, w.failure = dial(life, w.Address); w.failure != nil {
		w.markLost()
		close(w.ready)
		return
	}
	go w.connection.readLoop(life, w.handleEvent, w.handleClose)
	if err := w.greet(life); err != nil {
		w.failure = fmt.Errorf("cannot talk to the VS Code window at %s: %w; reload the window, or update the extension", w.Address.URL, err)
		w.hangUp()
		w.markLost()
	} else {
		slog.Info("connected to VS Code", "url", w.Address.URL, "folders", w.Address.Folders)
		if w.listener.Connected != nil {
			w.listener.Connected(w)
		}
	}
	close(w.ready)
	<-w.connection.closed
	w.endOrphans(life)
}

const (
	// hostExitLimit is how long an extension host may outlive its socket when its window goes.
	hostExitLimit = 10 * time.Second
	hostExitPoll  = 50 * time.Millisecond
)

// endOrphans ends our programs if the window has gone, since a running one outlives
// its adapter. If only the connection broke, they stay with the person.
func (w *Window) endOrphans(life context.Context) {
	w.mu.Lock()
	orphans := w.orphans
	w.mu.Unlock()
	ctx, cancel := context.WithTimeout(life, hostExitLimit)
	defer cancel()
	for _, family := range orphans {
		for processAlive(w.Address.PID) { // it is not our child, so nothing tells us
			select {
			case <-ctx.Done():
				return
			case <-time.After(hostExitPoll):
			}
		}
		family.end()
	}
}

func (w *Window) markLost() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lost = true
}

func (w *Window) greet(ctx context.Context) error {
	var earlier []*backend
	err := w.connection.call(ctx, protocol.CommandHello, func(data []byte) (err error) {
		earlier, err = w.handleSnapshot(data)
		return err
	}, protocol.HelloParams{ProtocolVersion: protocol.Version, ClientName: w.engine.Agent(), AgentID: w.engine.Name()})
	for _, b := range earlier {
		if err == nil {
			err = b.catchUpOnOutput(ctx)
		}
	}
	return err
}

// Await returns once the window can be used. Its patience counts from Open,
// so that a frozen window costs one wait, and not one in every call.
func (w *Window) Await(ctx context.Context) error {
	select {
	case <-w.ready:
	case <-time.After(time.Until(w.opened.Add(dialTimeout))):
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	select {
	case <-w.ready:
		return w.failure
	default:
		return fmt.Errorf("the VS Code window at %s is there but not answering; wait for it, or reload it", w.Address.URL)
	}
}

// Connected reports whether the window can be used now.
func (w *Window) Connected() bool {
	select {
	case <-w.ready:
		return !w.Lost()
	default:
		return false
	}
}

// Close disconnects. The window's sessions carry on for the person.
func (w *Window) Close() {
	w.hangUp()
	<-w.done
}
