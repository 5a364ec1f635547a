package debugger

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// Several threads can have a reason at one stop, and LLDB's adapters name any of
// them, even one whose breakpoint's rule said not to stop. This file finds the real one.

// threadsPart is the script's account of one thread that has a reason.
type threadsPart struct {
	ID int
	// Kind is breakpoint, reached, deleted, watchpoint, stepped, other or none.
	Kind, Description string
	// Hit holds the breakpoints that it has newly met.
	Hit      []int
	Verdicts []verdict
}

type verdict struct {
	adapter.Rule
	Stop bool
}

// stopParts is the script's account of all of them, and of the thread that the agent was stepping.
type stopParts struct {
	Threads               []threadsPart
	StepperLives, MidStep bool
}

// settledStop is a stop whose cause has been checked.
type settledStop struct {
	number int
	event  StopEvent
	// midStep is set when nothing stopped the program but LLDB itself, before the agent's step was over.
	midStep bool
}

// stepUnderWay is the agent's last move. Its thread is 0 unless that was a step.
type stepUnderWay struct{ from, thread int }

func (s *Session) noteStep(step stepUnderWay) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.step = step
}

// SettledStatus is Status, with the thread and the reason that really stopped the program.
func (s *Session) SettledStatus(ctx context.Context) Status {
	s.mu.Lock()
	status, settled, stepper, paused := s.status, s.settled.number, 0, s.pausedAt == s.status.Stop
	ours := s.step.from > 0 && s.step.from == status.Stop-1
	if ours {
		stepper = s.step.thread
	}
	s.mu.Unlock()
	if status.State != Stopped || status.Stop == settled || !s.Profile.Scripted || s.Origin == CoreFile || !inDoubt(status.Event, ours, stepper) {
		return status
	}
	var parts stopParts
	if err := s.Script(ctx, status.Stop, "causes", arguments{"stepper": stepper}, &parts); err != nil {
		if !errors.Is(err, ErrMovedOn) && !errors.Is(err, ErrNoScript) {
			slog.Warn("the threads' reasons could not be read, so the adapter's choice stands", "session", s.ID, "error", err)
		}
		return s.Status()
	}
	event := parts.cause(status.Event, stepper, paused, s.Breakpoints())
	slog.Debug("settled a stop", "session", s.ID, "told", status.Event, "parts", parts, "cause", event)

	s.mu.Lock()
	if s.status.State != Stopped || s.status.Stop != status.Stop || s.settled.number == status.Stop {
		defer s.mu.Unlock()
		return s.status
	}
	s.settled = settledStop{status.Stop, event, event.Reason == "step" && parts.MidStep}
	s.status.Event = event
	s.mu.Unlock()
	if parts.MidStep && event.Reason != "step" {
		_ = s.Script(ctx, status.Stop, "abandonStep", arguments{"thread": stepper}, nil) // or else runOn passes over its end
	}
	return s.Status()
}

// inDoubt spares an ordinary step, a pause and a crash the question.
func inDoubt(event StopEvent, ours bool, stepper int) bool {
	if event.Reason == "step" {
		return ours && event.ThreadID != stepper
	}
	return strings.HasSuffix(event.Reason, "breakpoint") || strings.Contains(event.Description, "SIGTRAP")
}

// cause prefers the adapter's own choice among the threads that stopped the program.
// If none did, it was the pause, or else the end of a step.
func (p stopParts) cause(told StopEvent, stepper int, paused bool, listed []Breakpoint) StopEvent {
	event, best := StopEvent{Reason: "step", ThreadID: told.ThreadID}, noCause
	if p.StepperLives {
		event.ThreadID = stepper
	}
	for _, thread := range p.Threads {
		own, weight := thread.event(listed, paused)
		if thread.Kind == "deleted" && thread.ID == told.ThreadID && (stepper == 0 || stepper == thread.ID) {
			own.Hit, weight = told.Hit, possibleCause // it may have gone since the stop
		}
		if weight == noCause || weight < best || (weight == best && thread.ID != told.ThreadID) {
			continue
		}
		if event, best = own, weight; thread.ID == told.ThreadID {
			event.Reason, event.Description = told.Reason, told.Description
			if thread.Kind == "watchpoint" {
				event.Hit = told.Hit
			}
		}
	}
	if paused && best < sureCause {
		return StopEvent{Reason: "pause", ThreadID: told.ThreadID}
	}
	return event
}

// How surely a thread stopped the program.
const (
	noCause = iota
	possibleCause
	sureCause
)

func (t threadsPart) event(listed []Breakpoint, paused bool) (event StopEvent, weight int) {
	event = StopEvent{Reason: "breakpoint", Description: t.Description, ThreadID: t.ID}
	for _, id := range t.Hit {
		at := slices.IndexFunc(listed, func(b Breakpoint) bool { return b.Data == "" && slices.Contains(b.AdapterIDs, id) })
		switch {
		case at < 0 && !paused:
			weight = sureCause
		case at >= 0 && (listed[at].Rule().AlwaysStops() || slices.Contains(t.Verdicts, verdict{listed[at].Rule(), true})):
			weight = sureCause
		case paused || slices.Contains(t.Verdicts, verdict{listed[at].Rule(), false}):
			continue // LLDB applies no rule to a hit that meets an interrupt
		default:
			weight = max(weight, possibleCause) // the adapter decides the person's rules, and does not say how
		}
		event.Hit = append(event.Hit, id)
	}
	switch t.Kind {
	case "reached":
		weight = sureCause
	case "watchpoint":
		event.Reason, weight = "data breakpoint", sureCause
	case "other":
		if event.Reason, weight = "exception", sureCause; strings.Contains(t.Description, "SIGSTOP") {
			weight = possibleCause
		}
	}
	return event, weight
}
