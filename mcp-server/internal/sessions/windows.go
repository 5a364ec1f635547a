package sessions

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
)

// FindWindow returns the address of the window that a sidecar with this configuration would use.
func (c Config) FindWindow(ctx context.Context) (editor.Address, error) {
	if c.URL != "" {
		return editor.ParseAddress(c.URL)
	}
	return editor.Choose(editor.Answering(ctx, editor.LiveWindows()), c.Workspace)
}

// ownWindow returns the workspace's window, or else the only one.
func (m *Manager) ownWindow(ctx context.Context) (*editor.Window, error) {
	m.connecting.Lock()
	hadOwn := m.hadOwn
	m.connecting.Unlock()
	// While our own reloads, another project's window is no substitute.
	window, err := m.findWindow(ctx, m.Workspace, hadOwn)
	if err == nil && window.Address.Matched {
		m.connecting.Lock()
		m.hadOwn = true
		m.connecting.Unlock()
	}
	return window, err
}

// Rejoin connects again after the workspace's window has reloaded, to hear what the person does to the agent's breakpoints.
func (m *Manager) Rejoin(ctx context.Context) {
	m.connecting.Lock()
	hadOwn := m.hadOwn
	m.connecting.Unlock()
	if hadOwn && len(m.lasting()) > 0 {
		_, _ = m.ownWindow(ctx) // the next call tries again
	}
}

// windowHolding returns the window that has a path in its folders.
func (m *Manager) windowHolding(ctx context.Context, path string) (*editor.Window, error) {
	window, err := m.findWindow(ctx, path, true)
	if err == nil && window.FolderOf(path) == "" {
		return nil, editor.ErrNoWindow
	}
	return window, err
}

// findWindow looks each time, since windows open, reload and close at any moment.
func (m *Manager) findWindow(ctx context.Context, path string, mustHold bool) (*editor.Window, error) {
	if m.URL != "" {
		address, err := editor.ParseAddress(m.URL)
		if err != nil {
			return nil, err
		}
		return m.connect(ctx, address)
	}
	live := slices.DeleteFunc(editor.LiveWindows(), func(a editor.Address) bool { return mustHold && a.FolderOf(path) == "" })
	for {
		// A crashed window's pid can belong to another process by now, so one that refuses is passed over.
		address, err := editor.Choose(live, path)
		if err != nil {
			if answering := editor.Answering(ctx, live); len(answering) < len(live) {
				live = answering
				continue
			}
			return nil, err
		}
		window, err := m.connect(ctx, address)
		if !errors.Is(err, editor.ErrUnreachable) {
			return window, err
		}
		live = slices.DeleteFunc(live, func(a editor.Address) bool { return a.URL == address.URL })
	}
}

func (m *Manager) connect(ctx context.Context, address editor.Address) (*editor.Window, error) {
	window := m.open(address)
	if window == nil {
		return nil, editor.ErrNoWindow
	}
	if err := window.Await(ctx); err != nil {
		return nil, err
	}
	return window, nil
}

// open returns the one connection to an address, which overlapping calls share. It is nil once the manager closes.
func (m *Manager) open(address editor.Address) *editor.Window {
	m.connecting.Lock()
	defer m.connecting.Unlock()
	if m.life.Err() != nil {
		return nil
	}
	maps.DeleteFunc(m.windows, func(_ string, window *editor.Window) bool { return window.Lost() })
	if m.windows[address.URL] == nil {
		listener := editor.Listener{Session: m.adopt, PersonChanged: m.personChanged}
		if address.Matched {
			listener.Connected = m.inherit
		}
		m.windows[address.URL] = editor.Open(address, m.Engine, listener)
	}
	return m.windows[address.URL]
}

func (m *Manager) connectedWindows() (windows []*editor.Window) {
	m.connecting.Lock()
	defer m.connecting.Unlock()
	for _, window := range m.windows {
		if window.Connected() {
			windows = append(windows, window)
		}
	}
	return windows
}

// windowSearch is how often a missing window is looked for while someone waits for it.
// Nothing tells a sidecar that a window has opened; all else is driven by events.
const windowSearch = 500 * time.Millisecond

// AwaitChange returns when next fires, a window may have opened, or ctx ends.
func (m *Manager) AwaitChange(ctx context.Context, next <-chan struct{}) {
	var search <-chan time.Time
	if len(m.connectedWindows()) == 0 {
		search = time.After(windowSearch)
	}
	select {
	case <-next:
	case <-search:
	case <-ctx.Done():
	}
}

// AwaitSession returns the session that a call means. If there is none whose end
// is still news, it waits for the person to start one, and returns nil if they do not.
func (m *Manager) AwaitSession(ctx, waiting context.Context, id string) (*debugger.Session, error) {
	for {
		next := m.Engine.Changed.Next()
		r, err := m.resolve(ctx, id, true)
		if err != nil && (id != "" || !errors.Is(err, ErrNoSession) && !errors.Is(err, editor.ErrNoWindow) && !errors.Is(err, editor.ErrUnreachable)) {
			return nil, err
		}
		if err == nil && (id != "" || !r.ended() || r.OwesReport() || len(m.connectedWindows()) == 0 && r.window == nil) {
			return r.Session, nil
		}
		if m.AwaitChange(waiting, next); waiting.Err() != nil {
			return nil, ctx.Err()
		}
	}
}
