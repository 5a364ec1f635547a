package debugger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Continue resumes the program, until a place if one is given.
func (s *Session) Continue(ctx context.Context, until *BreakpointSpec, wait time.Duration) (Observation, error) {
	return s.move(ctx, wait, false, func(m *mover) error {
		if until != nil {
			if err := m.breakOnce(*until); err != nil {
				return err
			}
		}
		return m.runOn()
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
		request["owner"], request["thread"], request["frame"] = s.owner(operation), m.stop.ThreadID, 0
		defer func() {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpLimit)
			defer cancel()
			if s.release(ctx, operation) != nil || s.Status().State == Running {
				s.atNextStop(func(ctx context.Context) error { return s.release(ctx, operation) })
			}
		}()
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

// breakOnce sets a breakpoint that goes at the next stop, whatever causes that.
func (m *mover) breakOnce(spec BreakpointSpec) error {
	request := arguments{"place": spec.ScriptPlace(), "owner": m.owner("until")}
	if spec.Condition != "" {
		request["rule"] = spec.Rule()
	}
	var answer struct{ Bound bool }
	err := m.hide(m.ctx, m.stop.Number, "runTo", request, &answer)
	undo := func(ctx context.Context) error { return m.release(ctx, "until") }
	if errors.Is(err, ErrNoScript) {
		if slices.ContainsFunc(m.backend.Breakpoints(), func(b Breakpoint) bool { return b.Place == spec.Place }) {
			m.notes = append(m.notes, "That place has a breakpoint already, whose own rule applies.")
			return nil
		}
		spec.Temporary = true
		err = m.backend.SetBreakpoints(m.ctx, []BreakpointSpec{spec})
		for _, b := range m.backend.Breakpoints() {
			if b.Place == spec.Place && b.Bound {
				answer.Bound = true
				m.intend(intent{from: m.stop.Number, until: b.AdapterIDs})
			}
		}
		undo = func(ctx context.Context) error { return m.backend.RemoveBreakpoints(ctx, []Place{spec.Place}) }
	}
	if message, refused := refusal(err); refused {
		return fmt.Errorf("cannot run until that place: %s; the program has not moved", message)
	} else if err != nil {
		return err
	}
	m.afterStop(m.stop.Number, undo)
	if !answer.Bound {
		m.dropTemporaries(m.ctx)
		return fmt.Errorf("the program has no code at %s, so it has not moved; check the place, "+
			"or use add_breakpoint if it is in a library that loads later", spec.Place)
	}
	return nil
}
