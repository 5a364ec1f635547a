package debugger

import (
	"context"
	"fmt"
)

// OwesReport reports whether the agent has yet to hear of the session's end.
func (s *Session) OwesReport() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.agent.toldEnd
}

// Reported notes that the agent knows of the session's end.
func (s *Session) Reported() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.agent = agentView{stop: s.status.Stop, toldEnd: true}
}

// End stops debugging. A session that has ended already is no error.
func (s *Session) End(ctx context.Context) error {
	if s.Origin == Attached && len(s.Watchpoints()) > 0 {
		// The kernel keeps the debug registers, and their trap would kill the process.
		releasing, cancel := context.WithTimeout(ctx, cleanUpLimit)
		_ = s.release(releasing, "") // LLDB's own detach is the second try
		cancel()
	}
	return s.backend.End(ctx)
}

// MakeWay is End for a session that a start replaces.
func (s *Session) MakeWay(ctx context.Context) error {
	if err := s.End(ctx); err != nil {
		return fmt.Errorf("cannot end session %s first: %w", s.ID, err)
	}
	return nil
}
