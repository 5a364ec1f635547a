package sessions

import (
	"context"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

// Successor returns the run that a restart has put in an ended session's place, or nil.
func (m *Manager) Successor(waiting context.Context, session *debugger.Session) *debugger.Session {
	// A restart holds the lock from the end of one run until the next is listed.
	if done, err := m.editing.Take(waiting); err == nil {
		done()
	}
	for _, r := range m.snapshot() {
		if r.ID == session.ID && r.Session != session {
			return r.Session
		}
	}
	return nil
}
