package debugger

import (
	"context"
	"log/slog"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

const (
	// LoopWatch is how long a paused program runs on, to show which of its calls return.
	LoopWatch = 300 * time.Millisecond
	// loopWatches bounds how often that is repeated on a busy machine.
	loopWatches = 6
	// loopTries allows for pauses at which the stack cannot be read.
	loopTries = 3
)

// runsFreely reports whether no call waits for the program, and it is on its way to no place
// that it could pass unseen after a pause.
func (s *Session) runsFreely() bool {
	hasGoal := len(s.engine.Breakpoints.Find(s.Scope, breakpoints.With(breakpoints.UntilNextStop))) > 0
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status.State == Running && s.run.stepper == 0 && !hasGoal && !s.deafStub && !s.turn.Held() && s.waiters.Load() == 0
}

// showLoop lets a paused program run on for a moment, and makes the call that did not return the frame of its next stop.
// Whatever stops the program meanwhile stands as it is.
func (s *Session) showLoop(ctx, waiting context.Context, before Status, isStuck func(*Stop) bool) {
	release, err := s.turn.Take(waiting)
	if err != nil {
		return
	}
	defer release()
	// With an ended wait, its resume returns at once, so that the time counts from then.
	noWait, cancel := context.WithCancel(ctx)
	cancel()
	m := &mover{Session: s, ctx: ctx, waiting: noWait}
	for try, again := 0, true; again && try < loopTries; try++ {
		if m.at = s.ownPause(ctx, before); m.at == nil || waiting.Err() != nil || s.waiters.Load() > 0 || !m.at.Inspector().CanHide() {
			return
		}
		if again, err = m.findLoop(before, isStuck); err != nil {
			slog.Warn("a paused program's loop could not be found", "session", s.ID, "error", err)
		}
	}
}

// ownPause returns the current stop, if that is a pause which the agent has yet to see and nobody else had a part in.
func (s *Session) ownPause(ctx context.Context, before Status) *Stop {
	status := s.AwaitCause(ctx)
	s.mu.Lock()
	isSeen := s.agent.stop >= status.Stop
	s.mu.Unlock()
	if isSeen || status.Outcome.Cause != CausePause || status.Move != before.Move {
		return nil
	}
	stop, _ := s.StopIn(ctx, status)
	return stop
}

func (m *mover) findLoop(before Status, isStuck func(*Stop) bool) (tryAgain bool, err error) {
	first := m.at
	first.Inspector().AfterPause(m.ctx, first.Number)
	busy, err := indebugger.FindBusy.Run(m.ctx, first.Script(), indebugger.BusyThread{Thread: first.ThreadID})
	if err != nil || busy.Thread == 0 || isStuck(first) {
		return false, err
	}
	m.tidy(m.ctx)
	m.rearm(m.ctx)
	spec := m.want(breakpoints.Spec{Lifetime: breakpoints.UntilNextStop, Hidden: true}, first)
	defer m.drop(m.ctx, spec)
	request := indebugger.WatchReturnsRequest{Owner: m.ownerOf(spec), Thread: busy.Thread}
	if _, err := indebugger.WatchReturns.Run(m.ctx, first.Inspector().Hide(first.Number), request); err != nil {
		return false, err
	}
	if err := m.runOn(); err != nil || !m.keepsRunning(first.Number) || !m.pause() {
		return false, err
	}
	second := m.ownPause(m.ctx, before)
	if second == nil {
		return false, nil
	}
	second.Inspector().AfterPause(m.ctx, second.Number)
	answer, err := indebugger.FindLoop.Run(m.ctx, second.Script(), indebugger.Nothing{})
	m.mu.Lock()
	defer m.mu.Unlock()
	if answer.Loop != nil && m.status.isAt(second.Number) {
		m.stop.outcome.ThreadID, m.stop.outcome.Loop = answer.Loop.Thread, answer.Loop
	}
	return answer.TryAgain, err
}

// keepsRunning waits until the watched thread has had its time. It reports false if the program stops first.
func (m *mover) keepsRunning(from int) bool {
	for range loopWatches {
		waiting, cancel := context.WithTimeout(m.ctx, LoopWatch)
		_, arrived := m.await(m.ctx, waiting, from)
		if cancel(); arrived {
			return false
		}
		if answer, _ := indebugger.IsStarved.Run(m.ctx, m.Script(m.ctx), indebugger.Nothing{}); !answer.Starved { // the pause reports a frozen debugger
			break
		}
	}
	return true
}
