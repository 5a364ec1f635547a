package debugger

import (
	"context"
	"errors"
	"fmt"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// ErrRunning refuses a read.
var ErrRunning = errors.New("the program is running, and can only be read while it is stopped; call pause, or wait_for_stop")

// Stop is one stop of a session, to read.
type Stop struct {
	*inspect.Stop
	Session  *Session
	Cause    Cause
	Landmark indebugger.Landmark
}

// CurrentStop returns the stop that the program is at, or says why there is none.
func (s *Session) CurrentStop(ctx context.Context) (*Stop, error) {
	return s.StopIn(ctx, s.AwaitCause(ctx))
}

// StopIn is CurrentStop for a status that the caller has read already.
func (s *Session) StopIn(ctx context.Context, status Status) (*Stop, error) {
	if err := s.WhyNotStopped(status); err != nil {
		return nil, err
	}
	o := status.Outcome
	stop := inspect.Stop{Number: status.Stop, ThreadID: o.ThreadID, Focus: status.Focus, Reason: o.Reason, Description: o.Description}
	if o.Loop != nil {
		stop.Loop = &o.Loop.Index
	}
	return &Stop{Stop: s.debuggee.Open(ctx, stop), Session: s, Cause: o.Cause, Landmark: o.Landmark}, nil
}

// WhyNotStopped is nil for a status that is a stop.
func (s *Session) WhyNotStopped(status Status) error {
	switch {
	case status.State == Stopped:
		return nil
	case status.State == Exited:
		return &EndedError{s.ID, status}
	case status.State == Starting:
		return fmt.Errorf("session %s is still starting; call wait_for_stop, or pause", s.ID)
	case s.mayBeFrozen():
		return errMayBeFrozen
	default:
		return ErrRunning
	}
}

// Script runs operations of the LLDB script that belong to no stop.
func (s *Session) Script(ctx context.Context) indebugger.Runner {
	return s.debuggee.Inspector(ctx).Script(inspect.AnyStop)
}

// Seen notes that the agent has looked at this stop, so that its next move starts from it.
func (s *Stop) Seen() {
	s.Session.mu.Lock()
	defer s.Session.mu.Unlock()
	view := &s.Session.agent
	view.awaited = view.awaited && s.Number <= view.left
}

// Command runs a raw debugger command in the selected frame, and returns the stop that it ran at.
func (s *Session) Command(ctx context.Context, selector inspect.Selector, text string) (result inspect.CommandResult, at int, err error) {
	if err := s.debuggee.CheckCommand(text); err != nil {
		return result, 0, err
	}
	stop, err := s.CurrentStop(ctx)
	if err != nil {
		return result, 0, err
	}
	frame, err := stop.Frame(ctx, selector)
	if err == nil {
		result, err = stop.Command(ctx, frame, text)
	}
	return result, stop.Number, err
}
