package debugger

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

const (
	// stepGrace is far longer than a step over one line takes.
	stepGrace = 300 * time.Millisecond
	// startGrace is longer than a program usually takes from its launch to main.
	startGrace = 500 * time.Millisecond
	// pauseRetry is the time between tries at a pause.
	pauseRetry = 100 * time.Millisecond
)

// Pause interrupts the program. It does not queue, since it is what ends another call's wait.
func (s *Session) Pause(ctx context.Context, wait time.Duration) (Observation, error) {
	return s.PauseInLoop(ctx, wait, nil)
}

// PauseInLoop is Pause that shows a busy program in the call that does not return, unless isStuck is nil or says that it is deadlocked.
func (s *Session) PauseInLoop(ctx context.Context, wait time.Duration, isStuck func(*Stop) bool) (Observation, error) {
	waiting, cancel := context.WithTimeout(ctx, max(wait, time.Second))
	defer cancel()
	wasStarting := s.Status().State == Starting
	if wasStarting && !s.Building {
		s.letStart(waiting)
	}
	before, idle, seeksLoop := s.Status(), !s.turn.Held(), isStuck != nil && s.runsFreely()
	switch {
	case s.Origin == CoreFile:
		return Observation{}, errCore
	case s.Building:
		return s.observe(ctx, nil, stopLines)
	case before.InspectOnly && before.State == Running:
		return Observation{}, inspect.ErrInspectOnly
	case s.CannotInterrupt() && !s.runEndsWithin(ctx, before, stepGrace):
		return Observation{}, fmt.Errorf("session %s %w", s.ID, errDeafStub)
	}
	for {
		if err := s.halt(ctx, waiting); err != nil {
			return Observation{}, err
		}
		if seeksLoop {
			s.showLoop(ctx, waiting, before, isStuck)
			seeksLoop = false
		}
		observation, err := s.observe(ctx, nil, stopLines)
		switch status := observation.Status; {
		case status.State == Running && waiting.Err() == nil:
			continue // the stop was passed over, or a cancelled call's resume was still on its way
		case status.State == Running && s.Profile.SlowPause != "":
			observation.Notes = append(observation.Notes, s.Profile.SlowPause)
		case idle && !wasStarting && before.State == Stopped && status.isAt(before.Stop):
			observation.Notes = append(observation.Notes, "It was stopped already.")
		}
		return observation, err
	}
}

// letStart gives a program that is starting the time to get past the loader, where a pause would tell nothing.
func (s *Session) letStart(waiting context.Context) {
	s.changed.Until(waiting, func() bool { return s.Status().State != Starting })
	s.runEndsWithin(waiting, s.Status(), startGrace)
}

// halt interrupts until the program is stopped and no call is moving it, since a counted step runs and stops by turns.
func (s *Session) halt(ctx, waiting context.Context) error {
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.run.pauseRequested = s.run.pauseRequested && s.status.State != Stopped // the next run is not this call's to pause
	}()
	for {
		changed := s.changed.Next()
		s.mu.Lock()
		status, r := s.statusLocked(), s.run
		r.pauseRequested = true
		stepping := r.stepper != 0
		s.mu.Unlock()
		// A step gets time to end by itself, since a pause that meets its stop can freeze the adapter.
		if status.State == Running && (!stepping || !s.runEndsWithin(waiting, status, stepGrace)) {
			if taken, err := s.interrupt(ctx, waiting, context.WithoutCancel(ctx), status); err != nil {
				s.mu.Lock()
				defer s.mu.Unlock()
				if !taken && !mayYetHappen(ctx, err) {
					r.pauseRequested = false
				}
				return err
			}
		}
		turn := s.turn
		if status.State == Starting {
			turn = nil
		}
		select {
		case turn <- struct{}{}:
			stopped := s.Status().State != Running
			if <-turn; stopped || waiting.Err() != nil {
				return nil
			}
		case <-changed:
			if waiting.Err() != nil { // another try would add its clean-up to a call that is over
				return nil
			}
		case <-waiting.Done():
			return nil
		}
	}
}

// interrupt asks for a pause until the run ends, or the wait does. taken says whether the debugger took any request.
// It calls the request off again within cleanUp.
func (s *Session) interrupt(ctx, waiting, cleanUp context.Context, running Status) (taken bool, err error) {
	var inspector inspect.Inspector
	for again := true; again; {
		err = acknowledged(ctx, func(ctx context.Context) error {
			if inspector == nil {
				inspector = s.debuggee.Inspector(ctx)
			}
			return inspector.Pause(ctx, running.Outcome.ThreadID, taken)
		})
		taken = taken || err == nil
		// A refusal usually means that the news of a stop is on its way.
		again = !s.runEndsWithin(waiting, running, pauseRetry) && waiting.Err() == nil && (err == nil || errors.Is(err, errRefused))
	}
	if s.awaitRunsEnd(waiting, running) {
		err = nil
	}
	ctx, cancel := context.WithTimeout(cleanUp, cleanUpLimit)
	defer cancel()
	_ = inspector.CallOffPause(ctx) // the script gives the request up by itself, a little later
	return taken, err
}

// pauseRequested reports whether a pause has been asked for since the program stopped.
func (s *Session) pauseRequested() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.run.pauseRequested
}
