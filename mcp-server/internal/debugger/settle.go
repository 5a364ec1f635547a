package debugger

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
)

// A stop is settled once, before it is reported or left: its cause
// is checked, and a stop that has none may be passed over.

// settledStop is a stop whose cause has been checked.
type settledStop struct {
	number int
	event  StopEvent
	// midStep is set when nothing stopped the program but LLDB itself, before the agent's step was over.
	midStep bool
}

// runChanges are the places whose breakpoints were changed during the run that ends at a stop.
type runChanges struct {
	before int
	places []Place
}

// lastMove is the agent's. Its stepper is the thread that it stepped, or 0.
type lastMove struct{ from, stepper int }

func (s *Session) noteMove(move lastMove) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastMove = move
}

// isStepping reports whether the run is a step of the agent's.
func (s *Session) isStepping(running Status) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lastMove.stepper != 0 && s.lastMove.from == running.Stop
}

// holdSettling keeps other calls from settling or leaving a stop, until it is released. It gives up with ctx.
func (s *Session) holdSettling(ctx context.Context) (release func()) {
	select {
	case s.settling <- struct{}{}:
		return func() { <-s.settling }
	case <-ctx.Done():
		return func() {}
	}
}

// unsettled says what led to the current stop, if its cause is still to be checked.
func (s *Session) unsettled() (status Status, led circumstances, inDoubt bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	status = s.status
	if status.State != Stopped || !s.Profile.Scripted || s.Origin == CoreFile {
		return status, led, false
	}
	led = circumstances{paused: s.pausedAt == status.Stop}
	if s.changes.before == status.Stop {
		led.changed = s.changes.places
	}
	ours := s.lastMove.from > 0 && s.lastMove.from == status.Stop-1
	if ours {
		led.stepper = s.lastMove.stepper
	}
	led.continued = led.stepper == 0 && (ours || slices.Contains([]string{"", "continue", "restart"}, status.Move.Command))
	switch event := status.Event; {
	case status.Stop == s.settled.number:
	case event.Reason == "step":
		inDoubt = ours && event.ThreadID != led.stepper
	default:
		inDoubt = strings.HasSuffix(event.Reason, "breakpoint") || strings.Contains(event.Description, "SIGTRAP")
	}
	return status, led, inDoubt
}

// SettledStatus is Status, with the thread and the reason that really stopped the program.
func (s *Session) SettledStatus(ctx context.Context) Status {
	for tried := AnyStop; ; {
		status, _, inDoubt := s.unsettled()
		if !inDoubt || status.Stop == tried {
			return status
		}
		tried = status.Stop
		s.settle(ctx)
	}
}

// settleNow is for a stop that no call may be waiting for.
func (s *Session) settleNow() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*ackLimit)
	defer cancel()
	s.SettledStatus(ctx)
}

func (s *Session) settle(ctx context.Context) {
	defer s.holdSettling(ctx)()
	status, led, inDoubt := s.unsettled()
	if !inDoubt || ctx.Err() != nil {
		return
	}
	var parts stopParts
	if err := s.Script(ctx, status.Stop, "causes", arguments{"stepper": led.stepper}, &parts); err != nil {
		if !errors.Is(err, ErrMovedOn) && !errors.Is(err, ErrNoScript) {
			slog.Warn("the threads' reasons could not be read, so the adapter's choice stands", "session", s.ID, "error", err)
		}
		return
	}
	event := parts.cause(status.Event, led, s.Breakpoints())
	slog.Debug("settled a stop", "session", s.ID, "told", status.Event, "parts", parts, "cause", event)
	switch {
	case event.Reason == "step" && led.changed != nil && (parts.MidStep || (led.continued && parts.first("stepped") == 0)):
		// The hit came before its breakpoint had its rule, or after it was removed.
		s.noteMove(lastMove{status.Stop, led.stepper})
		if s.send(ctx, status.Stop, "continue", status.Event.ThreadID) == nil {
			return
		}
	case event.Reason != "step" && parts.MidStep:
		_ = s.Script(ctx, status.Stop, "abandonStep", arguments{"thread": led.stepper}, nil) // or else runOn passes over its end
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.status.State == Stopped && s.status.Stop == status.Stop {
		s.settled, s.status.Event = settledStop{status.Stop, event, event.Reason == "step" && parts.MidStep}, event
	}
}
