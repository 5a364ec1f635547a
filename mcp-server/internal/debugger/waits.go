package debugger

import (
	"context"
	"time"
)

// Wait reports the first stop or exit that the agent has not seen. If only the
// agent can move the program, and it has seen this stop, it answers at once.
func (s *Session) Wait(ctx context.Context, wait time.Duration) (Observation, error) {
	s.waiters.Add(1)
	defer s.waiters.Add(-1)
	s.mu.Lock()
	status, seen := s.statusLocked(), s.agent.stop
	s.mu.Unlock()
	if status.State == Stopped && status.Stop == seen && !s.Shared && !s.turn.Held() {
		return Observation{Session: s, Status: status, Unmoved: true}, nil
	}
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if status, arrived := s.await(ctx, waiting, seen); !arrived && status.State == Stopped {
		return Observation{Session: s, Status: status, Unmoved: true}, ctx.Err()
	}
	return s.observe(ctx, nil, stopLines)
}

// Follow reports where the program goes from a stop that the agent has left by
// other means than a move. inspect.AnyStop stands for its start.
func (s *Session) Follow(ctx context.Context, from int, wait time.Duration) (Observation, error) {
	s.waiters.Add(1)
	defer s.waiters.Add(-1)
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	s.expect(from)
	s.await(ctx, waiting, from)
	return s.observe(ctx, nil, stopLines)
}

// await waits for a stop after the given one, or the exit.
func (s *Session) await(ctx, waiting context.Context, after int) (status Status, arrived bool) {
	arrived = s.changed.Until(waiting, func() bool {
		status = s.AwaitCause(ctx)
		return status.State == Exited || (status.State == Stopped && status.Stop > after)
	})
	return status, arrived && ctx.Err() == nil
}

// awaitRunsEnd waits until the program is no longer on the run that it was on. It may be on the next by then.
func (s *Session) awaitRunsEnd(waiting context.Context, running Status) bool {
	return s.changed.Until(waiting, func() bool {
		now := s.Status()
		return now.State != Running || now.Stop != running.Stop
	})
}

func (s *Session) runEndsWithin(waiting context.Context, running Status, limit time.Duration) bool {
	limited, cancel := context.WithTimeout(waiting, limit)
	defer cancel()
	return s.awaitRunsEnd(limited, running)
}

// expect notes that the agent is owed the report of whatever follows this stop.
func (s *Session) expect(after int) (callOff func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	left, awaited := s.agent.left, s.agent.awaited
	s.agent.left, s.agent.awaited = after, true
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.agent.left, s.agent.awaited = left, awaited
	}
}

// behind is the last stop that the agent is done with: it has had its report, or has moved on from it.
func (v agentView) behind() int { return max(v.stop, v.left) }
