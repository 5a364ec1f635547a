package debugger

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// A run lasts from a resume to the next stop that is reported. The session's mutex guards it.
type run struct {
	by requester
	// command is the DAP request that began it, if that is known.
	command string
	// stepper is the thread that the agent stepped, and leaving the function that its step out leaves.
	stepper int
	leaving string
	// step is set when the script is to see the step through, and target is the function that it is to enter.
	step   indebugger.StepKind
	target string
	// begun is set once the program has been resumed on it.
	begun bool
	// pauseRequested is set once anyone has asked for a pause, unless that was refused.
	pauseRequested bool
	// changed holds the targets whose breakpoints have changed since the program last stopped.
	changed []breakpoints.Target
	// unacknowledged is set when the adapter did not answer its request in time.
	unacknowledged bool
}

type requester int

const (
	// nobody marks the run that has yet to begin, at a stop.
	nobody requester = iota
	theStart
	theAgent
	// someoneElse is the person, another agent or a raw command.
	someoneElse
)

func (r run) continues() bool {
	return r.command == "" || r.command == "continue" || r.command == "restart"
}

// stopRecord is the newest stop. The session's mutex guards it.
type stopRecord struct {
	number int
	// facts are those that came with it.
	facts facts
	run   *run
	phase phase
	// outcome is the adapter's account until the stop is decided.
	outcome Outcome
	// waiting holds what other threads met at the same time. Each is reported as a stop of its own, before the program runs on.
	waiting []Outcome
	// fatal is set when resuming delivers a signal that kills.
	fatal *indebugger.Crash
}

type phase int

const (
	decided phase = iota
	// unexamined is a stop in doubt, in a session that the agent has not looked at.
	unexamined
	examining
)

// track keeps the records in step with a backend's report. The caller holds s.mu.
func (s *Session) track(before, now Status) {
	moved, stopped := now.Move != before.Move, now.State == Stopped && now.Stop != s.stop.number
	switch {
	case moved && now.Move.Command != "pause":
		s.run = &run{by: someoneElse, command: now.Move.Command}
	case s.run.by == nobody && (stopped || now.State == Running):
		s.run = &run{by: someoneElse}
	}
	if moved && now.Move.Command == "restart" {
		s.forgetProcess()
	} else if before.State == Starting {
		s.began = time.Now()
	}
	if moved && now.Move.Command == "pause" {
		s.run.pauseRequested = true
	}
	if now.State == Stopped && before.State != Stopped && !stopped {
		s.run = &run{} // the resume failed
	}
	if !stopped {
		return
	}
	if s.run.by == theStart && now.Stop > 1 {
		s.run.by = someoneElse // we came later
	}
	told := facts{event: now.Event, origin: s.Origin, stopsAtMain: s.StopsAtMain, remote: s.Remote != "" && s.Profile.Scripted}
	s.stop, s.run = &stopRecord{number: now.Stop, facts: told, run: s.run, phase: unexamined}, &run{}
	first := classify(*s.stop.run, told)
	if s.stop.outcome = first.Outcome; !first.inDoubt && first.next == report {
		s.decide(s.stop, first.Outcome)
	} else if s.followed {
		s.beginExamining()
	}
}

// forgetProcess is for a restart that keeps the session, as the editor's button does. The caller holds s.mu.
func (s *Session) forgetProcess() {
	s.tracee.Store(nil) // until the new one is named
	s.began = time.Now()
	s.output.clear()
	if keyboard, ok := s.Input.(interface{ ForgetTyped() }); ok {
		keyboard.ForgetTyped()
	}
}

// decide lets a stop be reported, unless a newer one has come. The caller holds s.mu.
func (s *Session) decide(stop *stopRecord, outcome Outcome) {
	if stop.outcome, stop.phase = outcome, decided; stop != s.stop {
		return
	}
	if s.unwant(breakpoints.With(breakpoints.UntilNextStop)) || len(s.hidden) > 0 || s.Shared {
		guard.Go(func() { s.tidy(context.Background()) }) // the person may resume before the agent calls again
	}
	s.changed.Fire()
}

// beginExamining is called with s.mu held.
func (s *Session) beginExamining() {
	stop := s.stop
	stop.phase = examining
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), 2*ackLimit)
		defer cancel()
		if err := guard.Run(func() error { return s.examine(ctx, stop) }); err != nil {
			slog.Warn("a stop could not be examined, so the adapter's account stands", "session", s.ID, "error", err)
			s.mu.Lock()
			defer s.mu.Unlock()
			s.decide(stop, stop.outcome)
		}
	}()
}

// examine gathers the facts of a stop in doubt, and acts on the verdict. Only it passes over a stop.
func (s *Session) examine(ctx context.Context, stop *stopRecord) error {
	release, err := s.control.Take(ctx)
	if err != nil {
		return err
	}
	defer release()
	s.mu.Lock()
	r := *stop.run
	s.mu.Unlock()
	inspector, f, stepper := s.debuggee.Inspector(ctx), stop.facts, r.stepper
	if f.mayBeArrival(r) {
		f.arrival = s.arrive(ctx, inspector, stop.number, s.OwnsLink && r.by == theStart)
	}
	if f.threads, err = inspector.Causes(ctx, stop.number, stepper); err != nil && !errors.Is(err, inspect.ErrMovedOn) {
		slog.Warn("the threads' reasons could not be read", "session", s.ID, "error", err)
	}
	f.listed = s.backend.Breakpoints()
	if s.HasLostProgram() { // it was killed at a hit, whose rule then could not be read
		s.changed.Fire() // for awaitMissedExit
		s.changed.Until(ctx, func() bool { return s.Status().State == Exited })
	}

	s.mu.Lock()
	r = *stop.run
	stop.run.changed = nil
	s.mu.Unlock()
	v := classify(r, f)
	slog.Debug("examined a stop", "session", s.ID, "event", f.event, "threads", f.threads, "outcome", v.Outcome, "next", v.next)
	s.backend.CountHits(v.hits, f.event.Hit)
	if v.next != report && s.begin(ctx, stop.number, stop.run, "continue", v.ThreadID) == nil {
		return nil
	}
	if v.abandonStep {
		_ = inspector.AbandonStep(ctx, stop.number) // or else a later continue passes over its end
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	stop.waiting = v.waiting
	s.decide(stop, v.Outcome)
	return nil
}

// begin resumes the program from a stop, on a run. The caller holds s.control.
func (s *Session) begin(ctx context.Context, from int, r *run, command string, thread int) error {
	command, err := s.prepare(ctx, from, r, command, thread)
	if err != nil {
		return err
	}
	s.mu.Lock()
	if !s.status.isAt(from) {
		s.mu.Unlock()
		return inspect.ErrMovedOn
	}
	s.run, r.begun, r.pauseRequested = r, true, r.pauseRequested || s.run.pauseRequested
	s.mu.Unlock()
	arguments := map[string]any{"threadId": thread}
	if s.Profile.Scripted && (command == string(StepOver) || command == string(StepInto)) {
		arguments["granularity"] = "line" // without the source file, CodeLLDB would go by instructions
	}
	err = acknowledged(ctx, func(ctx context.Context) error {
		return s.backend.Request(ctx, from, command, arguments, nil)
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.unacknowledged = errors.Is(err, errNoAck); errors.Is(err, inspect.ErrMovedOn) {
		r.by, r.command, r.stepper = someoneElse, "unknown", 0 // a cancelled call's request came first
	} else if err != nil && !mayYetHappen(ctx, err) && s.run == r && s.status.isAt(from) {
		s.run = &run{}
	}
	return err
}

// prepare tells the script of a resume, and returns the request that will make it.
func (s *Session) prepare(ctx context.Context, from int, r *run, command string, thread int) (string, error) {
	s.mu.Lock()
	request := indebugger.BeginRunRequest{Thread: thread, Step: r.step, Target: r.target, GoesOn: r.begun, Gates: indebugger.Gates()}
	s.mu.Unlock()
	ctx, cancel := context.WithTimeoutCause(ctx, ackLimit, errNoAck)
	defer cancel()
	answer, err := s.debuggee.Inspector(ctx).BeginRun(ctx, from, request)
	switch message, refused := inspect.Refusal(err); {
	case refused && (request.Target != "" || errors.As(err, new(indebugger.Failure)) && request.Step != ""):
		return "", fmt.Errorf("the program has not moved: %s", message)
	case refused || errors.As(err, new(indebugger.Bug)):
		slog.Warn("a move could not be prepared, so the adapter makes it alone", "session", s.ID, "error", err)
	case err != nil:
		return "", err
	case answer.ByBreakpoints:
		return "continue", nil
	}
	return command, nil
}

// AwaitCause is Status, once the cause of the stop is known or ctx has ended.
func (s *Session) AwaitCause(ctx context.Context) (status Status) {
	s.changed.Until(ctx, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		// Until now the session was the person's alone, and got no commands of ours.
		if s.followed = true; s.stop.phase == unexamined && s.status.State == Stopped {
			s.beginExamining()
		}
		status = s.statusLocked()
		return status.State != Stopped || s.stop.phase == decided
	})
	return status
}
