package debugger

import (
	"fmt"
	"sync"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// Info is what stays the same through a session.
type Info struct {
	Name    string
	Program string
	Route   string
	Profile *adapter.Profile
}

// Session is one debug session, on any backend. It is safe for concurrent use.
type Session struct {
	ID string
	Info

	engine  *Engine
	backend Backend

	mu     sync.Mutex
	status Status
}

// Status returns the newest that the backend has reported.
func (s *Session) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status
}

// Update takes a backend's report. It never blocks, so a reader loop may call it.
func (s *Session) Update(status Status) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.status = status
	if status.State == Stopped || status.State == Running {
		// While it runs the last stop's references stay: a failed resume returns to that stop.
		s.engine.forget(s, status.Stop)
	} else {
		s.engine.forget(s, AnyStop)
	}
}

// CurrentStop returns the stop that the program is at, or says why there is none.
func (s *Session) CurrentStop() (*Stop, error) { return s.StopIn(s.Status()) }

// StopIn is CurrentStop for a status that the caller has read already.
func (s *Session) StopIn(status Status) (*Stop, error) {
	switch status.State {
	case Stopped:
		return &Stop{Session: s, Number: status.Stop, StopEvent: status.Event, focus: status.Focus}, nil
	case Exited:
		return nil, s.errEnded(status)
	case Starting:
		return nil, fmt.Errorf("session %s is still starting; check debugger_getState until it has stopped", s.ID)
	default:
		return nil, ErrRunning
	}
}

func (s *Session) errEnded(status Status) error {
	return fmt.Errorf("no debug session is live: %s ended (%s); ask the person to start one with F5", s.ID, status.Ending())
}

// Ending says in a few words how an exited session ended.
func (status Status) Ending() string {
	switch {
	case status.ExitCode != nil:
		return fmt.Sprintf("the program exited with code %d", *status.ExitCode)
	case status.Lost != "":
		return status.Lost
	default:
		return "debugging was stopped"
	}
}
