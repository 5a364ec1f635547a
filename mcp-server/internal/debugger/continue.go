package debugger

import (
	"context"
	"fmt"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// Continue resumes the program, until a place if one is given.
func (s *Session) Continue(ctx context.Context, until *breakpoints.Spec, wait time.Duration) (Observation, error) {
	return s.move(ctx, wait, false, func(m *mover) error {
		if until == nil {
			return m.runOn()
		}
		return m.runUntil(*until)
	})
}

func (m *mover) runOn() error {
	_, err := m.resume(&run{command: "continue"}, m.at.ThreadID)
	return err
}

// Arm sets hidden breakpoints through the script, under an owner's name. Its error calls the move off.
type Arm func(stop *Stop, script indebugger.Runner, owner string) error

// ContinueWith is Continue with hidden breakpoints. However the call ends, they are gone, and a wait that runs out pauses the program first.
func (s *Session) ContinueWith(ctx context.Context, arm Arm, wait time.Duration) (Observation, error) {
	return s.ContinueTracing(ctx, breakpoints.Spec{}, arm, wait, true)
}

// ContinueTracing is ContinueWith for breakpoints that the person is shown as the given trace.
// Without pauses, it runs on when the wait runs out, and may pass what they waited for.
func (s *Session) ContinueTracing(ctx context.Context, trace breakpoints.Spec, arm Arm, wait time.Duration, pauses bool) (Observation, error) {
	trace.Lifetime, trace.Hidden = breakpoints.UntilNextStop, true
	outran := false
	var slow *indebugger.SlowPlace
	observation, err := s.move(ctx, wait, false, func(m *mover) error {
		spec := s.want(trace, m.at)
		defer s.drop(ctx, spec)
		if err := arm(m.at, m.at.Inspector().Hide(m.at.Number), s.ownerOf(spec)); err != nil {
			return err
		}
		err := m.runOn()
		if outran = s.Status().State == Running; outran && err == nil {
			if slow = s.slowPlace(ctx); pauses && !s.CannotInterrupt() {
				outran = m.pause()
			}
		}
		return err
	})
	if observation.Outran = outran; outran {
		observation.Slow = slow
	}
	return observation, err
}

// latePauseLimit is how long a pause may take once the call's wait is over.
const latePauseLimit = 2 * time.Second

// pause ends the mover's own run. It reports false if something else did first.
func (m *mover) pause() bool {
	waiting, cancel := context.WithTimeout(m.ctx, latePauseLimit)
	defer cancel()
	for status := m.Status(); status.State == Running && waiting.Err() == nil; status = m.AwaitCause(waiting) {
		m.mu.Lock()
		m.run.pauseRequested = true
		m.mu.Unlock()
		// What time there is after the call's end goes to removing its breakpoints.
		if _, err := m.interrupt(m.ctx, waiting, m.ctx, status); err != nil {
			break // the report says that it still runs
		}
	}
	status := m.AwaitCause(m.ctx)
	return status.State == Running || (status.State == Stopped && status.Outcome.Cause == CausePause)
}

// runUntil runs on with a breakpoint that goes at the next stop, whatever causes that.
func (m *mover) runUntil(spec breakpoints.Spec) error {
	spec.Lifetime, spec.Hidden = breakpoints.UntilNextStop, m.at.Inspector().CanHide()
	if !spec.Hidden && breakpoints.At(m.backend.Breakpoints(), spec.Target) != nil {
		m.notes = append(m.notes, "That place has a breakpoint already, whose own rule applies.")
		return m.runOn()
	}
	spec = m.want(spec, m.at)
	defer func() {
		if m.at != nil { // or else the wait ran out, and the place is still to come
			m.drop(m.ctx, spec)
		}
	}()
	bound, err := m.setUntil(spec)
	if err := m.checkUntil(m.ctx, spec, bound, err); err != nil {
		return err
	}
	return m.runOn()
}

func (s *Session) checkUntil(ctx context.Context, spec breakpoints.Spec, bound bool, err error) error {
	switch message, refused := inspect.Refusal(err); {
	case refused:
		return fmt.Errorf("cannot run until that place: %s; the program has not moved", message)
	case err != nil:
		return err
	case !bound:
		if why := s.WhyNoFunction(ctx, spec); why != "" {
			return fmt.Errorf("the program has no code at %s, so it has not moved: %s", spec.Target, why)
		}
		return fmt.Errorf("the program has no code at %s, so it has not moved; check the place, "+
			"or use add_breakpoint if it is in a library that loads later", spec.Target)
	}
	return nil
}

// RunTo is for an Arm whose move is to end at a place.
func (s *Session) RunTo(ctx context.Context, script indebugger.Runner, owner string, spec breakpoints.Spec) error {
	bound, err := hideUntil(ctx, script, owner, spec)
	return s.checkUntil(ctx, spec, bound, err)
}

func (m *mover) setUntil(spec breakpoints.Spec) (bound bool, err error) {
	if !spec.Hidden {
		if err = m.reconcileAlone(m.ctx); !m.IsAt(m.at.Number) {
			return false, inspect.ErrMovedOn
		}
		b := breakpoints.At(m.backend.Breakpoints(), spec.Target)
		return b != nil && b.Bound, err
	}
	return hideUntil(m.ctx, m.at.Inspector().Hide(m.at.Number), m.ownerOf(spec), spec)
}

func hideUntil(ctx context.Context, script indebugger.Runner, owner string, spec breakpoints.Spec) (bound bool, err error) {
	request := indebugger.RunToRequest{Owner: owner, Place: spec.Place()}
	if spec.Condition != "" {
		request.Rule = spec.Rule()
	}
	answer, err := indebugger.RunTo.Run(ctx, script, request)
	return answer.Bound, err
}
