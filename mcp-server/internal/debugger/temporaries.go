package debugger

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// Hidden breakpoints are set by the script, inside LLDB. Neither the adapter nor
// the editor knows them, so they can share a line with the person's.

// owner names one purpose's hidden breakpoints, apart from other sidecars'.
func (s *Session) owner(purpose string) string { return s.engine.name + "/" + purpose }

// newPurpose names one move's breakpoints, so that a late release cannot take the next move's.
func (s *Session) newPurpose(operation string) string {
	return fmt.Sprintf("%s/%d/", operation, s.engine.lastPurpose.Add(1))
}

// hide runs an operation that sets hidden breakpoints.
func (s *Session) hide(ctx context.Context, stop int, operation string, request arguments, answer any) error {
	script, err := s.loadScript(ctx)
	if err != nil {
		return err
	}
	s.backend.AtDisconnect(script.Command(indebugger.Release.With(indebugger.OwnerRequest{Owner: s.owner("")})))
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

// errLater is an undo's way to say that it has more to do at the next stop.
var errLater = errors.New("the program is running")

// releaser returns the undo for hidden breakpoints. While the program runs, the script only disarms them.
func (s *Session) releaser(purpose string) func(context.Context) error {
	return func(ctx context.Context) error {
		running := s.Status().State == Running
		switch err := s.release(ctx, purpose); {
		case errors.Is(err, ErrNoScript):
			return nil
		case err == nil && (running || s.Status().State == Running):
			return errLater
		default:
			return err
		}
	}
}

// cleanUp runs undo now, though the call be cancelled. What it leaves for the
// next stop is done then, even if the agent has stopped waiting for that.
func (s *Session) cleanUp(ctx context.Context, undo func(context.Context) error) {
	s.atNextStop(undo)
	ctx, status := context.WithoutCancel(ctx), s.Status()
	if !s.dropTemporaries(ctx) {
		return
	}
	go func() {
		for more := true; more; more = s.dropTemporaries(ctx) {
			s.awaitRunsEnd(ctx, status)
			status = s.Status()
		}
	}()
}

// dropTemporaries runs the undos, and reports whether any waits for a stop. One that fails is tried again by the next call.
func (s *Session) dropTemporaries(ctx context.Context) (later bool) {
	ctx, cancel := context.WithTimeout(ctx, cleanUpLimit)
	defer cancel()
	select {
	case s.dropping <- struct{}{}:
		defer func() { <-s.dropping }()
	case <-ctx.Done():
		return s.Status().State == Running
	}
	s.mu.Lock()
	undos := s.agent.undo
	s.agent.undo = nil
	s.mu.Unlock()
	for _, undo := range undos {
		err := Guard(func() error { return undo(ctx) })
		if err == nil || s.Status().State == Exited {
			continue
		}
		s.atNextStop(undo)
		if errors.Is(err, errLater) {
			later = true
		} else {
			slog.Warn("a temporary breakpoint stays for now", "session", s.ID, "error", err)
		}
	}
	return later
}
