package sessions

import (
	"context"
	"errors"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
)

// FindWindow returns the address of the window that a sidecar with this configuration would use.
func (c Config) FindWindow() (editor.Address, error) {
	if c.URL != "" {
		return editor.ParseAddress(c.URL)
	}
	return editor.Choose(editor.LiveWindows(), c.Workspace)
}

// ownWindow returns the workspace's window, and connects to it if need be.
// It looks each time, since windows open, reload and close at any moment.
func (m *Manager) ownWindow(ctx context.Context) (*editor.Window, error) {
	m.connecting.Lock()
	defer m.connecting.Unlock()
	if m.URL != "" {
		address, err := editor.ParseAddress(m.URL)
		if err != nil {
			return nil, err
		}
		return m.connect(ctx, address)
	}
	for live := editor.LiveWindows(); ; {
		address, err := editor.Choose(live, m.Workspace)
		if m.hadOwn && !address.Matched && err == nil {
			return nil, editor.ErrNoWindow // ours is reloading; another project's window is no substitute
		}
		if err != nil {
			if answering := editor.Answering(ctx, live); len(answering) < len(live) {
				live = answering
				continue
			}
			return nil, err
		}
		window, err := m.connect(ctx, address)
		if !errors.Is(err, editor.ErrUnreachable) {
			m.hadOwn = m.hadOwn || address.Matched
			return window, err
		}
		// A crashed window's pid can belong to another process by now.
		live = slices.DeleteFunc(live, func(a editor.Address) bool { return a.URL == address.URL })
	}
}

func (m *Manager) connect(ctx context.Context, address editor.Address) (*editor.Window, error) {
	if window := m.windows[address.URL]; window != nil && !window.Lost() {
		return window, nil
	}
	delete(m.windows, address.URL)
	window, err := editor.Connect(ctx, address, m.Engine, m.adopt)
	if err != nil {
		return nil, err
	}
	m.windows[address.URL] = window
	if !address.Matched {
		m.mu.Lock()
		m.notify("Using the only VS Code window, which has %s open.", address.Title())
		m.mu.Unlock()
	}
	return window, nil
}
