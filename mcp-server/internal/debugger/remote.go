package debugger

import (
	"context"
	"errors"
	"log/slog"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// errDeafStub completes a sentence that begins with the session.
var errDeafStub = errors.New("runs under QEMU's user-mode stub, which hears nothing until its program stops, so it cannot be paused " +
	"or change breakpoints now; wait for a breakpoint, or stop it by sending SIGINT to the qemu process")

// arrive has the script look at a stub's program. It returns nil if that fails.
func (s *Session) arrive(ctx context.Context, inspector inspect.Inspector, stop int, mayRun bool) *indebugger.ArriveAnswer {
	answer, err := indebugger.Arrive.Run(ctx, inspector.Script(stop), indebugger.ArriveRequest{MayRun: mayRun, StopAtMain: s.StopsAtMain})
	if err != nil {
		slog.Warn("the stub's program could not be looked at", "session", s.ID, "error", err)
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.agent.news, s.deafStub = append(s.agent.news, answer.Notes...), answer.Deaf
	return &answer
}

// CannotInterrupt reports whether the program runs under a stub that LLDB would give up on, if asked to interrupt it.
func (s *Session) CannotInterrupt() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.deafStub && s.status.State == Running
}

// loseStub ends a session whose stub has gone while its program was stopped, which LLDB does not notice.
func (s *Session) loseStub() {
	s.mu.Lock()
	s.stubGone = true
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), ackLimit)
	defer cancel()
	_ = s.backend.End(ctx) // the caller reports the loss
}

// HasLostStub reports whether there is nothing left to detach from.
func (s *Session) HasLostStub() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stubGone
}

func (s *Session) stubLost() string {
	return "the stub at " + s.Remote + " closed the connection or stopped answering, and must be started again"
}

// misreadExit is a note for an exit code that LLDB may have got wrong.
func (s *Session) misreadExit(status Status) []string {
	if s.Remote == "" || s.OwnsLink || !s.Profile.Scripted || status.ExitCode == nil || *status.ExitCode != 0 {
		return nil
	}
	return []string{"If the stub is gdbserver, LLDB reads any code or signal below 16 as 0; its own output has the true one."}
}
