package debugger

import (
	"context"
	"log/slog"
	"sync"
)

// Hidden breakpoints are set by the script, inside LLDB. Neither the adapter nor
// the editor knows them, so they can share a line with the person's.

// owner names one purpose's hidden breakpoints, apart from other sidecars'.
func (s *Session) owner(purpose string) string { return s.engine.name + "/" + purpose }

// hide runs an operation that sets hidden breakpoints.
func (s *Session) hide(ctx context.Context, stop int, operation string, request arguments, answer any) error {
	script, err := s.loadScript(ctx)
	if err != nil {
		return err
	}
	s.backend.AtDisconnect(script.Command("release", arguments{"owner": s.owner("")}))
	return s.Script(ctx, stop, operation, request, answer)
}

func (s *Session) release(ctx context.Context, purpose string) error {
	if !s.Profile.Scripted {
		return nil // nothing was hidden
	}
	return s.Script(ctx, AnyStop, "release", arguments{"owner": s.owner(purpose), "stopped": s.Status().State == Stopped}, nil)
}

// atNextStop has undo run before the next stop is reported or left.
func (s *Session) atNextStop(undo func(context.Context) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.agent.undo = append(s.agent.undo, undo)
}

// afterStop has undo run at the stop after the given one, even if the agent has stopped waiting for it.
func (s *Session) afterStop(stop int, undo func(context.Context) error) {
	var mu sync.Mutex // makes the next move wait for it, as that may set the same again
	done := false
	once := func(ctx context.Context) (err error) {
		mu.Lock()
		defer mu.Unlock()
		if !done {
			err = undo(ctx)
			done = err == nil
		}
		return err
	}
	s.atNextStop(once)
	go func() {
		s.changed.Until(context.Background(), func() bool { return s.Status().Stop > stop || s.Status().State == Exited })
		ctx, cancel := context.WithTimeout(context.Background(), cleanUpLimit)
		defer cancel()
		_ = once(ctx) // dropTemporaries tries again
	}()
}

func (s *Session) dropTemporaries(ctx context.Context) {
	s.mu.Lock()
	undos := s.agent.undo
	s.agent.undo = nil
	s.mu.Unlock()
	for _, undo := range undos {
		if err := undo(ctx); err != nil && s.Status().State != Exited {
			slog.Warn("a temporary breakpoint stays for now", "session", s.ID, "error", err)
			s.atNextStop(undo)
		}
	}
}
