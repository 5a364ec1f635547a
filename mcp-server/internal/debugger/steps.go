package debugger

import (
	"context"
	"fmt"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// StepKind is a DAP request that steps.
type StepKind string

// The steps.
const (
	StepOver StepKind = "next"
	StepInto StepKind = "stepIn"
	StepOut  StepKind = "stepOut"
)

var scriptSteps = map[StepKind]indebugger.StepKind{StepOver: indebugger.StepOver, StepInto: indebugger.StepInto, StepOut: indebugger.StepOut}

// maxLibraryMoves bounds the hidden moves that get one step out of library code.
const maxLibraryMoves = 100

// StepRequest says which steps to make.
type StepRequest struct {
	Kind     StepKind
	ThreadID *int
	Count    int
	// Target is the function that the first step into is to enter.
	Target string
}

// Step steps a thread Count times, or until something else stops it.
func (s *Session) Step(ctx context.Context, request StepRequest, wait time.Duration) (Observation, error) {
	return s.move(ctx, wait, true, func(m *mover) error {
		thread, count, target := m.at.Thread(request.ThreadID), request.Count, request.Target
		for done := 1; ; done, target = done+1, "" {
			finished, err := m.stepInUserCode(request.Kind, thread, target)
			if err != nil && m.steps > 0 && count > 1 {
				m.notes = append(m.notes, fmt.Sprintf("It made %d of %d steps.", m.steps, count))
			}
			if err != nil || done >= count {
				return err
			}
			if goesOn := finished && m.waiting.Err() == nil && !m.pauseRequested(); !goesOn {
				if m.resumes > 0 {
					m.notes = append(m.notes, fmt.Sprintf("This is step %d of %d; the rest were not made.", m.steps, count))
				}
				return nil
			}
		}
	})
}

// stepInUserCode makes one step as the user's code sees it: it starts from the
// frame that the stop report showed, and never ends inside a library.
func (m *mover) stepInUserCode(kind StepKind, thread int, target string) (finished bool, err error) {
	before := m.resumes
	if !m.at.Inspector().CanHide() && target == "" {
		return m.stepByAdapter(kind, thread)
	}
	if finished, err = m.resume(&run{command: string(kind), stepper: thread, step: scriptSteps[kind], target: target}, thread); m.resumes > before {
		m.steps++
	}
	return finished, err
}

// stepByAdapter does that with no script, by as many of the adapter's steps as it takes.
func (m *mover) stepByAdapter(kind StepKind, thread int) (finished bool, err error) {
	start, finished, err := m.leaveLibraries(thread)
	if !finished {
		return false, err
	}
	for try := range maxLibraryMoves {
		step := &run{command: string(kind), stepper: thread}
		if kind == StepOut {
			step.leaving = start.Function
		}
		if finished, err = m.resume(step, thread); err == nil && try == 0 {
			m.steps++
		}
		if !finished || kind != StepInto {
			return finished, err
		}
		entered := m.at.Number
		var now inspect.Frame
		if now, finished, err = m.leaveLibraries(thread); !finished {
			return false, err
		}
		if m.at.Number == entered || now.Path != start.Path || now.Line != start.Line {
			break
		}
	}
	return true, nil
}

// leaveLibraries steps out until the thread's top frame is the user's, if it has one below.
func (m *mover) leaveLibraries(thread int) (top inspect.Frame, finished bool, err error) {
	m.mu.Lock()
	view := m.agent
	m.mu.Unlock()
	if view.shown != nil && view.stop == m.at.Number && view.shown.Shown.Position == (inspect.Position{ThreadID: thread}) {
		return view.shown.Shown, true, nil
	}
	for range maxLibraryMoves {
		stack, first, err := m.at.UserStack(m.ctx, thread)
		if err != nil {
			return inspect.Frame{}, false, err
		}
		if top = stack.Frames[0]; first == 0 {
			break
		}
		if finished, err = m.resume(&run{command: string(StepOut), stepper: thread}, thread); !finished {
			return inspect.Frame{}, false, err
		}
	}
	return top, true, nil
}
