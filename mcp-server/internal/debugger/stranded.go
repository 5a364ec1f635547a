package debugger

import (
	"context"
	"log/slog"
	"time"
)

// lldb-server never releases a thread that was born just as its program exited. The dead program
// then cannot be reaped, and LLDB takes it for running for ever. No event tells of that.

const strandedCheck = 250 * time.Millisecond

// An ending is how a program ended: with a code, or by a signal.
type ending struct {
	code   *int
	signal string
}

// Launched names the local process that the debugger has launched for us, so that its end is never missed.
func (s *Session) Launched(pid int) {
	if s.Profile.Scripted {
		GoGuarded(func() { s.endIfStranded(pid) })
	}
}

func (s *Session) endIfStranded(pid int) {
	// An ordinary exit looks the same for a moment, so it takes two sightings.
	for sightings := 0; ; {
		s.changed.Until(context.Background(), func() bool { return s.Status().State != Stopped })
		select {
		case <-s.ended:
			return
		case <-time.After(strandedCheck):
		}
		end := strandedEnding(pid)
		if end == nil {
			sightings = 0
		} else if sightings++; sightings == 2 {
			s.endAs(end)
			return
		}
	}
}

func (s *Session) endAs(end *ending) {
	slog.Info("the debugger missed the program's exit", "session", s.ID)
	s.mu.Lock()
	s.stranded = end
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), ackLimit)
	defer cancel()
	if err := s.backend.End(ctx); err != nil {
		slog.Warn("the program has exited, but its debugger could not be ended", "session", s.ID, "error", err)
	}
}
