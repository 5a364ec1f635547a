package debugger

import (
	"cmp"
	"context"
	"fmt"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// Ended is closed once the session has exited.
func (s *Session) Ended() <-chan struct{} { return s.ended }

// EndOrder ranks sessions by when they ended. It is 0 for a live one.
func (s *Session) EndOrder() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.endOrder
}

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
	// The kernel keeps the debug registers, and their trap would kill the process. LLDB's own detach is the second try.
	if s.Origin == Attached && !s.HasLostProgram() {
		s.unwant(breakpoints.IsHidden)
		s.tidy(ctx)
	}
	s.FinishWatch()
	return s.backend.End(ctx)
}

// EndedError says that a call needs a program, and its session has ended.
type EndedError struct {
	ID     string
	Status Status
}

func (e *EndedError) Error() string {
	return fmt.Sprintf("no debug session to use: %s ended (%s); call restart_debugging or start_debugging", e.ID, e.Status.Ending())
}

// Ending says in a few words how an exited session ended.
func (status Status) Ending() string {
	switch {
	case status.Failure != "":
		return "it could not start"
	case status.Signal != "":
		return "the program was killed by " + status.Signal
	case status.ExitCode != nil:
		return fmt.Sprintf("the program exited with code %d", *status.ExitCode)
	case status.Lost != "":
		return status.Lost
	default:
		return "debugging was stopped"
	}
}

// Killer names the signal that an exit code stands for, if it does. The adapter must still be there.
func (s *Session) Killer(ctx context.Context, code int) string {
	if code == 0 && s.Profile.SignalsAsExitCodes {
		return ""
	}
	return s.debuggee.Inspector(ctx).Killer(ctx, code)
}

// MarkFatal notes that resuming from this stop delivers a signal that kills.
func (s *Stop) MarkFatal(crash indebugger.Crash) {
	s.Session.mu.Lock()
	defer s.Session.mu.Unlock()
	if s.Session.stop.number == s.Number {
		s.Session.stop.fatal = &crash
	}
}

// Chatter takes what the debugger itself prints. Only there does it repeat why a launch command of ours refused.
func (s *Session) Chatter(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.status.State == Starting {
		s.refusal = cmp.Or(indebugger.FailureIn(text), s.refusal)
	}
}

const lostProgram = "the debugger lost the program: it, or the debug server, was killed from outside"

// explainExit corrects an exit code that is not the program's. The caller holds s.mu.
func (s *Session) explainExit(status Status) Status {
	switch code, fatal := status.ExitCode, s.stop.fatal; {
	case s.missedExit != nil && status.State == Exited:
		status.ExitCode, status.Signal, status.Lost = s.missedExit.Code, s.missedExit.Signal, s.missedExit.Lost
	case s.refusal != "" && s.status.State == Starting && status.State == Exited:
		status.ExitCode, status.Failure = nil, s.refusal
	case s.stubGone && status.State == Exited:
		status.ExitCode, status.Lost = nil, s.stubLost()
	case code == nil:
	case fatal != nil && *code == fatal.Number:
		status.ExitCode, status.Signal = nil, fatal.Signal
	case s.Remote != "" && s.Profile.LostProgram != nil && s.Profile.LostProgram(*code):
		status.ExitCode, status.Lost = nil, s.stubLost()
	case s.Profile.LostProgram != nil && s.Profile.LostProgram(*code):
		status.ExitCode, status.Lost = nil, lostProgram
	}
	return status
}
