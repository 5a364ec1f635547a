// Package sessions knows which debug sessions exist and which one a call means.
package sessions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/editor"
)

// keptEnded is how many ended sessions can still be named.
const keptEnded = 8

// ErrNoSession means that a window is there, but nothing is being debugged.
var ErrNoSession = errors.New("no debug session: nothing is being debugged in VS Code; " +
	"ask the person to set a breakpoint and press F5")

// Config says where the sidecar looks for things.
type Config struct {
	// Workspace is the absolute path of the agent's project.
	Workspace string
	// URL is the window's address, or empty to find it by the workspace.
	URL string
}

// Manager owns the sessions of one sidecar. It is safe for concurrent use.
type Manager struct {
	Config
	Engine *debugger.Engine

	// connecting is held across a dial, so that overlapping calls share one connection.
	connecting sync.Mutex
	windows    map[string]*editor.Window
	hadOwn     bool // a window has matched the workspace

	mu       sync.Mutex
	sessions []*debugger.Session // oldest first
	named    *debugger.Session   // the one that the agent last asked for
	current  *debugger.Session   // the one that the last call used
	notices  []string
}

// NewManager returns a manager that connects to nothing until it is first needed.
func NewManager(config Config) *Manager {
	return &Manager{Config: config, Engine: debugger.NewEngine(), windows: map[string]*editor.Window{}}
}

// Close lets go of every window.
func (m *Manager) Close() {
	m.connecting.Lock()
	defer m.connecting.Unlock()
	for _, window := range m.windows {
		window.Close()
	}
}

// Sessions lists the live sessions and the last few that ended, oldest first.
func (m *Manager) Sessions() []*debugger.Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.sessions)
}

// TakeNotices returns what the agent has not been told yet.
func (m *Manager) TakeNotices() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	notices := m.notices
	m.notices = nil
	return notices
}

func (m *Manager) notify(format string, args ...any) {
	m.notices = append(m.notices, fmt.Sprintf(format, args...))
}

func ended(session *debugger.Session) bool { return session.Status().State == debugger.Exited }

func (m *Manager) adopt(session *debugger.Session) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.named != nil && !ended(session) {
		if ended(m.named) {
			m.named = nil
		} else {
			m.notify("The person started session %s (%s); calls still go to %s.", session.ID, session.Name, m.named.ID)
		}
	}
	m.sessions = append(m.sessions, session)
	kept := 0
	for i, old := range slices.Backward(m.sessions) {
		if ended(old) {
			if kept++; kept > keptEnded {
				m.sessions = slices.Delete(m.sessions, i, i+1)
				break
			}
		}
	}
}

// Resolve returns the session with this id, or the default one for an empty id.
func (m *Manager) Resolve(ctx context.Context, id string) (*debugger.Session, error) {
	window, windowErr := m.ownWindow(ctx)
	var active *debugger.Session
	if window != nil {
		active = window.Active()
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	if id != "" {
		at := slices.IndexFunc(m.sessions, func(s *debugger.Session) bool { return s.ID == id })
		if at < 0 {
			return nil, m.errUnknown(id)
		}
		m.named, m.current = m.sessions[at], m.sessions[at]
		return m.current, nil
	}
	session := m.defaultSession(active)
	switch {
	case windowErr != nil && (session == nil || session.Status().Lost != ""):
		return nil, windowErr
	case session == nil:
		return nil, ErrNoSession
	case m.current != nil && m.current != session:
		m.notify("The default session is now %s (%s), not %s.", session.ID, session.Name, m.current.ID)
	}
	m.current = session
	return session, nil
}

func (m *Manager) defaultSession(active *debugger.Session) *debugger.Session {
	if m.named != nil {
		return m.named
	}
	if active != nil {
		return active
	}
	for _, session := range slices.Backward(m.sessions) {
		if !ended(session) {
			return session
		}
	}
	if m.current != nil || len(m.sessions) == 0 {
		return m.current
	}
	return m.sessions[len(m.sessions)-1]
}

func (m *Manager) errUnknown(id string) error {
	var known []string
	for _, session := range m.sessions {
		known = append(known, fmt.Sprintf("%s (%s, %s)", session.ID, session.Name, session.Status().State))
	}
	if len(known) == 0 {
		return fmt.Errorf("there is no session %.40q, nor any other; leave session out", id)
	}
	return fmt.Errorf("there is no session %.40q; leave session out, or name one of %s", id, strings.Join(known, ", "))
}
