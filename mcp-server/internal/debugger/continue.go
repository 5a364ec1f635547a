package debugger

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Continue resumes the program, until a place if one is given.
func (s *Session) Continue(ctx context.Context, until *BreakpointSpec, wait time.Duration) (Observation, error) {
	return s.move(ctx, wait, false, func(m *mover) error {
		if until == nil {
			return m.runOn()
		}
		return m.runUntil(*until)
	})
}

func (m *mover) runOn() error {
	for {
		// LLDB stops at the end of a step that a pause or a breakpoint had interrupted.
		if endedOldStep, err := m.resume("continue", m.stop.ThreadID); !endedOldStep {
			return err
		}
	}
}

// ContinueWith is Continue with the hidden breakpoints that a script operation sets.
// check sees the operation's answer, and may call the move off. However the call
// ends, the breakpoints are gone. armed reports whether the operation ran at all.
func (s *Session) ContinueWith(ctx context.Context, operation string, request map[string]any, answer any,
	check func() error, wait time.Duration) (observation Observation, armed bool, err error) {
	outran := false
	observation, err = s.move(ctx, wait, false, func(m *mover) error {
		purpose := s.newPurpose(operation)
		request["owner"], request["thread"], request["frame"] = s.owner(purpose), m.stop.ThreadID, 0
		defer s.cleanUp(ctx, s.releaser(purpose))
		if err := s.hide(ctx, m.stop.Number, operation, request, answer); err != nil {
			return err
		}
		armed = true
		if err := check(); err != nil {
			return err
		}
		err := m.runOn()
		outran = s.Status().State == Running
		return err
	})
	observation.Outran = outran
	return observation, armed, err
}

// ScriptPlace spells the place, and its condition, for the script.
func (b BreakpointSpec) ScriptPlace() map[string]any {
	return arguments{"function": b.Function, "paths": b.Spellings(), "line": b.Line, "when": b.Condition}
}

// runUntil runs on with a breakpoint that goes at the next stop, whatever causes that.
func (m *mover) runUntil(spec BreakpointSpec) error {
	purpose := m.newPurpose("until")
	undo := m.releaser(purpose)
	defer func() {
		left := m.Status().Stop
		m.cleanUp(m.ctx, func(ctx context.Context) error {
			if status := m.Status(); status.State == Running && status.Stop == left && m.stop == nil {
				return errLater // the wait ran out, and the place is still to come
			}
			return undo(ctx)
		})
	}()
	request := arguments{"place": spec.ScriptPlace(), "owner": m.owner(purpose)}
	if spec.Condition != "" {
		request["rule"] = spec.Rule()
	}
	var answer struct{ Bound bool }
	err := m.hide(m.ctx, m.stop.Number, "runTo", request, &answer)
	if errors.Is(err, ErrNoScript) {
		if m.listedAt(spec.Place) != nil {
			m.notes = append(m.notes, "That place has a breakpoint already, whose own rule applies.")
			return m.runOn()
		}
		undo = func(ctx context.Context) error { return m.unlistTemporary(ctx, spec.Place) }
		answer.Bound, err = m.listTemporary(spec)
	}
	switch message, refused := refusal(err); {
	case refused:
		return fmt.Errorf("cannot run until that place: %s; the program has not moved", message)
	case err != nil:
		return err
	case !answer.Bound:
		return fmt.Errorf("the program has no code at %s, so it has not moved; check the place, "+
			"or use add_breakpoint if it is in a library that loads later", spec.Place)
	}
	return m.runOn()
}

func (s *Session) listedAt(place Place) *Breakpoint {
	for _, b := range s.backend.Breakpoints() {
		if b.Place == place {
			return &b
		}
	}
	return nil
}

// listTemporary uses one of the adapter's own breakpoints, where the script cannot hide one.
func (m *mover) listTemporary(spec BreakpointSpec) (bound bool, err error) {
	spec.Temporary = true
	err = m.backend.SetBreakpoints(m.ctx, []BreakpointSpec{spec})
	b := m.listedAt(spec.Place)
	if bound = b != nil && b.Bound; bound {
		m.intend(intent{from: m.stop.Number, until: b.AdapterIDs})
	}
	return bound, err
}

func (s *Session) unlistTemporary(ctx context.Context, place Place) error {
	if b := s.listedAt(place); b != nil && !b.Temporary {
		return nil // add_breakpoint has taken the place since
	}
	return s.backend.RemoveBreakpoints(ctx, []Place{place})
}
