package debugger

import (
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
)

// waitingAt returns what other threads met at a stop, that has not been reported and still has its breakpoint.
func (s *Session) waitingAt(stop int) []Outcome {
	s.mu.Lock()
	waiting := slices.Clone(s.stop.waiting)
	isCurrent := s.stop.number == stop
	s.mu.Unlock()
	if !isCurrent || len(waiting) == 0 {
		return nil
	}
	listed := s.backend.Breakpoints()
	for i := range waiting {
		if waiting[i].Landmark.IsForOneStop() {
			waiting[i].Landmark = ""
		}
	}
	return slices.DeleteFunc(waiting, func(o Outcome) bool {
		return o.Cause == CauseBreakpoint && o.Landmark == "" && !slices.ContainsFunc(listed, func(b breakpoints.Breakpoint) bool { return b.IsAmong(o.Hit) })
	})
}

// takeWaiting makes the next waiting thread's hit the stop, in place of a run that would lose it.
func (m *mover) takeWaiting(instead *run) bool {
	waiting := m.waitingAt(m.at.Number)
	m.mu.Lock()
	if len(waiting) == 0 || !m.status.isAt(m.at.Number) {
		m.mu.Unlock()
		return false
	}
	m.stop.outcome, m.stop.waiting, m.status.Focus = waiting[0], waiting[1:], nil
	status := m.statusLocked()
	m.mu.Unlock()
	if instead.stepper != 0 {
		m.notes = append(m.notes, "The step was not made: this thread's hit was waiting. To pass over such hits, remove their breakpoint.")
	}
	m.at, _ = m.StopIn(m.ctx, status)
	return true
}
