package debugger

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// ackLimit is how long an adapter may take to acknowledge a request that moves the program.
const ackLimit = 10 * time.Second

var (
	errNoAck = errors.New("the debugger did not acknowledge the request, and may be frozen; " +
		"check debugger_getState, and if it stays stuck use restart_debugging")
	errMayBeFrozen = errors.New("the debugger did not acknowledge the last move in time, so whether the program runs is unknown; " +
		"call pause, and if that is not acknowledged either, restart_debugging")
	errRefused = errors.New("the debugger refused to move the program")
	errCore    = errors.New("this is a core file: the program is dead, and cannot run or be watched. " +
		"Its stacks, variables and memory can be read; to run it, call start_debugging without coreFile")
)

// A mover makes one call's moves, within that call's wait.
type mover struct {
	*Session
	ctx     context.Context // the call's
	waiting context.Context // ends with the wait
	// at is where the program is now. It is nil once it has exited, or outrun the wait.
	at *Stop
	// resumes counts the requests that the adapter took, and steps those that the agent would count.
	resumes, steps int
	notes          []string
}

// move queues behind other moves, lets do move the program, and reports where that led.
func (s *Session) move(ctx context.Context, wait time.Duration, brief bool, do func(*mover) error) (Observation, error) {
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	m := &mover{Session: s, ctx: ctx, waiting: waiting}
	release, err := s.turn.Take(waiting)
	if err != nil {
		m.notes = []string{"Another call is still moving the program, so this one did not."}
		return m.finish(nil)
	}
	defer release()

	status := s.AwaitCause(ctx)
	s.mu.Lock()
	view := s.agent
	s.mu.Unlock()
	switch {
	case ctx.Err() != nil:
		return Observation{}, context.Cause(ctx)
	case status.InspectOnly:
		return Observation{}, inspect.ErrInspectOnly
	case s.Building || (status.State == Exited && !view.awaited):
		return Observation{}, s.WhyNotStopped(status)
	case s.Origin == CoreFile && status.State != Exited:
		return Observation{}, errCore
	case status.State != Stopped || (view.awaited && status.Stop > view.behind()):
		// Moving on from a stop that the agent has not seen could pass the very thing it waits for.
		if status.State != Exited {
			m.notes = []string{"The last move had not been reported as finished, so this call only waited for it."}
		}
		s.await(ctx, waiting, view.behind())
		return m.finish(nil)
	}
	m.at, _ = s.StopIn(ctx, status)
	s.tidy(ctx)
	s.rearm(ctx)
	switch err := do(m); {
	case errors.Is(err, inspect.ErrMovedOn):
		m.giveWay()
	case err != nil && m.resumes > 0 && !errors.As(err, new(*EndedError)):
		// Taken for a move that did nothing, it would be made again.
		return Observation{}, fmt.Errorf("%w\n%s", err, strings.Join(append(m.notes, "Before that, the program has moved; wait_for_stop says where."), " "))
	case err != nil:
		return Observation{}, err
	}
	if !brief {
		view.shown = nil
	}
	return m.finish(view.shown)
}

// giveWay ends a move that the person, or another agent, has overtaken.
func (m *mover) giveWay() {
	note := "Someone else moved the program first, so this call did not move it."
	if m.resumes > 0 {
		note = "Someone else moved the program, which cut this call short."
	}
	m.notes = append(m.notes, note)
	m.await(m.ctx, m.waiting, m.at.Number)
}

func (m *mover) finish(since *inspect.Scene) (Observation, error) {
	observation, err := m.observe(m.ctx, since, stopLines)
	observation.Notes = append(m.notes, observation.Notes...)
	return observation, err
}

// acknowledged makes a request that moves the program, and words its failure.
func acknowledged(ctx context.Context, request func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, ackLimit, errNoAck)
	defer cancel()
	err := request(ctx)
	if message, refused := inspect.Refusal(err); refused {
		return fmt.Errorf("%w: %s; check debugger_getState", errRefused, adapter.TrimError(message))
	}
	return err
}

// mayYetHappen reports whether a request that failed may still be on its way.
func mayYetHappen(ctx context.Context, err error) bool {
	return ctx.Err() != nil || errors.Is(err, errNoAck)
}

// resume makes one run of the agent's, and waits for its end. It reports whether that
// was the end of its own step, so that another may follow.
func (m *mover) resume(r *run, thread int) (stepped bool, err error) {
	if m.takeWaiting(r) {
		return false, nil
	}
	from := m.at.Number
	// A change of breakpoints that began at the stop must end there.
	release, err := m.takeControl(m.ctx)
	if err != nil {
		return false, fmt.Errorf("this move was not made: %w", err)
	}
	r.by = theAgent
	callOff := m.expect(from)
	err = func() error {
		defer release()
		return m.begin(m.ctx, from, r, r.command, thread)
	}()
	if err != nil && m.Status().State != Exited {
		if !mayYetHappen(m.ctx, err) && m.IsAt(from) {
			callOff()
		}
		return false, err
	}
	m.at = nil
	m.resumes++
	status, arrived := m.await(m.ctx, m.waiting, from)
	if !arrived || status.State != Stopped {
		return false, nil
	}
	m.at, _ = m.StopIn(m.ctx, status)
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.at.Cause == CauseStep && status.Outcome.Event == "" && m.stop.number == status.Stop && m.stop.run == r, nil
}

// mayBeFrozen reports whether the program counts as running only because it was asked to.
func (s *Session) mayBeFrozen() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status.State == Running && s.run.unacknowledged
}
