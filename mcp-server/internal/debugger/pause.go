package debugger

import (
	"context"
	"errors"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// Pause interrupts the program. It does not queue, since it is what ends another call's wait.
func (s *Session) Pause(ctx context.Context, wait time.Duration) (Observation, error) {
	if s.Origin == CoreFile {
		return Observation{}, errCore
	}
	if _, err := s.CurrentStop(); s.Building {
		return Observation{}, err
	}
	waiting, cancel := context.WithTimeout(ctx, max(wait, time.Second))
	defer cancel()
	before, idle := s.Status(), len(s.turn) == 0
	for {
		if err := s.halt(ctx, waiting); err != nil {
			return Observation{}, err
		}
		observation, err := s.observe(ctx, nil, stopLines)
		switch status := observation.Status; {
		case status.State == Running && waiting.Err() == nil:
			continue // a cancelled call's resume was still on its way
		case status.State == Running && s.Profile.SlowPause != "":
			observation.Notes = append(observation.Notes, s.Profile.SlowPause)
		case idle && before.State == Stopped && status.State == Stopped && status.Stop == before.Stop:
			observation.Notes = append(observation.Notes, "It was stopped already.")
		}
		return observation, err
	}
}

// halt interrupts until the program is stopped and no call is moving it, since a counted step runs and stops by turns.
func (s *Session) halt(ctx, waiting context.Context) error {
	s.mu.Lock()
	s.interrupted = true
	s.mu.Unlock()
	for settled := false; !settled; {
		changed, status := s.changed.Next(), s.Status()
		turn := s.turn
		if status.State == Running && !s.stepEndsSoon(waiting, status) {
			if err := s.interruptRun(ctx, waiting, status); err != nil {
				return err
			}
		}
		if status.State == Starting {
			turn = nil
		}
		select {
		case turn <- struct{}{}:
			settled = s.Status().State != Running || waiting.Err() != nil
			<-s.turn
		case <-changed:
		case <-waiting.Done():
			settled = true
		}
	}
	s.mu.Lock()
	s.interrupted = s.status.State == Running
	s.mu.Unlock()
	return nil
}

// stepGrace is far longer than a step over one line takes.
const stepGrace = 300 * time.Millisecond

// stepEndsSoon lets a step end by itself, since a pause that meets its stop can freeze lldb-dap.
func (s *Session) stepEndsSoon(waiting context.Context, running Status) bool {
	return s.isStepping(running) && s.runEndsWithin(waiting, running, stepGrace)
}

func (s *Session) runEndsWithin(waiting context.Context, running Status, limit time.Duration) bool {
	limited, cancel := context.WithTimeout(waiting, limit)
	defer cancel()
	return s.awaitRunsEnd(limited, running)
}

// pauseRetry is the time between tries at a pause.
const pauseRetry = 100 * time.Millisecond

// interruptRun returns at the run's end, or the wait's.
func (s *Session) interruptRun(ctx, waiting context.Context, running Status) error {
	s.mu.Lock()
	s.pausedAt = running.Stop + 1
	s.mu.Unlock()
	err := s.interruptByScript(ctx, waiting, running)
	if errors.Is(err, ErrNoScript) {
		err = s.interruptByDAP(ctx, running)
	}
	// A refusal usually means that the news of a stop is on its way.
	if s.awaitRunsEnd(waiting, running) {
		return nil
	}
	return err
}

// interruptByScript insists, as LLDB drops an interrupt that comes while it looks at a hit.
func (s *Session) interruptByScript(ctx, waiting context.Context, running Status) error {
	err := acknowledged(ctx, func(ctx context.Context) error {
		script, err := s.loadScript(ctx)
		if err != nil {
			return err
		}
		return s.backend.Pause(ctx, script.Command(indebugger.Call{Operation: "pause", Request: struct{}{}}))
	})
	if errors.Is(err, ErrNoScript) {
		return err
	}
	defer s.cleanUp(ctx, func(ctx context.Context) error {
		return s.Script(ctx, AnyStop, "callOffPause", arguments{"stopped": s.Status().State == Stopped}, nil)
	})
	for (err == nil || errors.Is(err, errRefused)) && !s.runEndsWithin(waiting, running, pauseRetry) && waiting.Err() == nil {
		err = acknowledged(ctx, func(ctx context.Context) error {
			return s.Script(ctx, AnyStop, "pause", arguments{"insist": true}, nil)
		})
	}
	return err
}

func (s *Session) interruptByDAP(ctx context.Context, status Status) error {
	asking, cancel := context.WithTimeout(ctx, ackLimit)
	defer cancel()
	var threads struct{ Threads []struct{ ID int } }
	thread := status.Event.ThreadID
	if thread == 0 && s.backend.Request(asking, AnyStop, "threads", arguments{}, &threads) == nil && len(threads.Threads) > 0 {
		thread = threads.Threads[0].ID
	}
	return s.send(ctx, AnyStop, "pause", thread)
}

func (s *Session) wasInterrupted() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.interrupted
}
