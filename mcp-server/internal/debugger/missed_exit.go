package debugger

import (
	"context"
	"log/slog"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
)

const (
	// missedExitCheck is the time between looks at a running program, as no event tells of a missed exit.
	missedExitCheck = 250 * time.Millisecond
	// silentChecks is how many may find the program gone and the debugger silent.
	// LLDB holds back an exit for 5 s if a child keeps its terminal open.
	silentChecks = 40
)

// WatchProcess names the local process that is being debugged, so that its end is never missed.
func (s *Session) WatchProcess(pid int) {
	if s.Profile.MissedExit != nil {
		tracee := adapter.TraceeOf(pid)
		s.tracee.Store(tracee)
		guard.Go(func() { s.endAtMissedExit(tracee) })
	}
}

// HasLostProgram reports whether the process has ended, whatever the debugger says.
func (s *Session) HasLostProgram() bool { return s.tracee.Load().IsGone() }

// awaitMissedExit returns nil if the session ends by itself, or is restarted.
func (s *Session) awaitMissedExit(tracee *adapter.Tracee) *adapter.Exit {
	var earlier *adapter.Exit
	for silent, printed := 0, 0; silent < silentChecks; {
		s.changed.Until(context.Background(), func() bool { return s.Status().State != Stopped || s.HasLostProgram() })
		select {
		case <-s.ended:
			return nil
		case <-time.After(missedExitCheck):
		}
		if s.tracee.Load() != tracee {
			return nil
		}
		exit := s.Profile.MissedExit(tracee.PID)
		if earlier != nil && exit != nil { // an ordinary exit looks the same for a moment
			return exit
		}
		before := printed
		earlier, printed = exit, s.output.size()
		if silent++; printed != before || !s.HasLostProgram() {
			silent = 0
		}
	}
	return &adapter.Exit{Lost: lostProgram} // it was killed while LLDB decided a hit, and LLDB may never tell
}

func (s *Session) endAtMissedExit(tracee *adapter.Tracee) {
	exit := s.awaitMissedExit(tracee)
	if exit == nil {
		return
	}
	slog.Info("the debugger missed the program's exit", "session", s.ID)
	s.mu.Lock()
	s.missedExit = exit
	s.mu.Unlock()
	s.FinishWatch()
	ctx, cancel := context.WithTimeout(context.Background(), ackLimit)
	defer cancel()
	if err := s.backend.End(ctx); err != nil {
		slog.Warn("the program has exited, but its debugger could not be ended", "session", s.ID, "error", err)
	}
}
