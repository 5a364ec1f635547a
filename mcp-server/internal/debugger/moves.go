package debugger

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// ackLimit is how long an adapter may take to acknowledge a request that moves the program.
const ackLimit = 10 * time.Second

// cleanUpLimit fits between the longest wait and the end of a call.
const cleanUpLimit = 2 * time.Second

var errNoAck = errors.New("the debugger did not acknowledge the request, and may be frozen; " +
	"check debugger_getState, and if it stays stuck use restart_debugging")

var errMayBeFrozen = errors.New("the debugger did not acknowledge the last move in time, so whether the program runs is unknown; " +
	"call pause, and if that is not acknowledged either, restart_debugging")

var errRefused = errors.New("the debugger refused to move the program")

var errCore = errors.New("this is a core file: the program is dead, and cannot run or be watched. " +
	"Its stacks, variables and memory can be read; to run it, call start_debugging without coreFile")

// A mover makes one call's moves, within that call's wait.
type mover struct {
	*Session
	ctx     context.Context // the call's
	waiting context.Context // ends with the wait
	// stop is where the program is now. It is nil once it has exited, or outrun the wait.
	stop *Stop
	// resumes counts the requests that the adapter took, and steps those that the agent would count.
	resumes, steps int
	notes          []string
}

// move queues behind other moves, lets run move the program, and reports where that led.
func (s *Session) move(ctx context.Context, wait time.Duration, brief bool, run func(*mover) error) (Observation, error) {
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	m := &mover{Session: s, ctx: ctx, waiting: waiting}
	if !s.takeTurn(waiting) {
		m.notes = []string{"Another call is still moving the program, so this one did not."}
		return m.finish(nil)
	}
	defer func() { <-s.turn }()

	s.SettledStatus(ctx)
	s.mu.Lock()
	status, view := s.status, s.agent
	s.interrupted = false
	s.mu.Unlock()
	switch {
	case status.InspectOnly:
		return Observation{}, ErrInspectOnly
	case s.Building:
		_, err := s.StopIn(status)
		return Observation{}, err
	case s.Origin == CoreFile && status.State != Exited:
		return Observation{}, errCore
	case status.State == Exited && !view.awaited:
		return Observation{}, &EndedError{s.ID, status}
	case status.State != Stopped || (view.awaited && status.Stop > view.behind()):
		// Moving on from a stop that the agent has not seen could pass the very thing it waits for.
		if status.State != Exited {
			m.notes = []string{"The last move had not been reported as finished, so this call only waited for it."}
		}
		s.await(ctx, waiting, view.behind())
		return m.finish(nil)
	}
	m.stop, _ = s.StopIn(status)
	s.dropTemporaries(ctx)
	m.notes = s.rearm(ctx)
	var ended *EndedError
	switch err := run(m); {
	case errors.Is(err, ErrMovedOn):
		m.giveWay()
	case err != nil && m.resumes > 0 && !errors.As(err, &ended):
		// Taken for a move that did nothing, it would be made again.
		return Observation{}, fmt.Errorf("%w\n%s", err, strings.Join(append(m.notes, "Before that, the program has moved; wait_for_stop says where."), " "))
	case err != nil:
		return Observation{}, err
	}
	if !brief {
		view.frame = nil
	}
	return m.finish(view.frame)
}

// giveWay ends a move that the person, or another agent, has overtaken.
func (m *mover) giveWay() {
	note := "Someone else moved the program first, so this call did not move it."
	if m.resumes > 0 {
		note = "Someone else moved the program, which cut this call short."
	}
	m.notes = append(m.notes, note)
	m.await(m.ctx, m.waiting, m.stop.Number)
}

func (s *Session) takeTurn(waiting context.Context) bool {
	select {
	case s.turn <- struct{}{}:
		return true
	default:
	}
	select {
	case s.turn <- struct{}{}:
		return true
	case <-waiting.Done():
		return false
	}
}

func (m *mover) finish(since *frameView) (Observation, error) {
	observation, err := m.observe(m.ctx, since, stopLines)
	observation.Notes = append(m.notes, observation.Notes...)
	return observation, err
}

func (s *Session) send(ctx context.Context, stop int, command string, threadID int) error {
	return acknowledged(ctx, func(ctx context.Context) error {
		return s.backend.Request(ctx, stop, command, arguments{"threadId": threadID}, nil)
	})
}

// acknowledged makes a request that moves the program, and words its failure.
func acknowledged(ctx context.Context, request func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, ackLimit, errNoAck)
	defer cancel()
	err := request(ctx)
	if message, refused := refusal(err); refused {
		return fmt.Errorf("%w: %s; check debugger_getState", errRefused, adapter.TrimError(message))
	}
	return err
}

// resume sends one request and waits for its stop. It reports whether the
// request ran to its own end, so that another may follow.
func (m *mover) resume(command string, threadID int) (finished bool, err error) {
	stepper := threadID
	if command == "continue" {
		stepper = 0
	}
	finished, err = m.resumeOnce(command, threadID, stepper)
	for finished && m.isMidStep() {
		finished, err = m.resumeOnce("continue", threadID, stepper) // LLDB still has the step, and stops at its end
	}
	return finished, err
}

func (m *mover) isMidStep() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.settled.number == m.stop.Number && m.settled.midStep
}

func (m *mover) resumeOnce(command string, threadID, stepper int) (finished bool, err error) {
	from := m.stop.Number
	callOff := m.expect(from)
	m.noteMove(lastMove{from, stepper})
	if err := m.sendBetweenChanges(from, command, threadID); err != nil && m.Status().State != Exited {
		if errors.Is(err, errRefused) || errors.Is(err, ErrMovedOn) {
			m.noteMove(lastMove{})
		}
		if errors.Is(err, errRefused) {
			callOff()
		} else if errors.Is(err, errNoAck) {
			m.unacknowledged.Store(int64(from))
		}
		return false, err
	}
	m.stop = nil
	m.resumes++
	if status, arrived := m.await(m.ctx, m.waiting, from); arrived && status.State == Stopped {
		m.stop, _ = m.StopIn(status)
	}
	// Any later stop is the end of someone else's step.
	return m.stop != nil && m.stop.Reason == "step" && m.stop.Number == from+1, nil
}

// sendBetweenChanges lets an overlapping change of breakpoints finish first, as it is safe only at a stop.
func (m *mover) sendBetweenChanges(from int, command string, threadID int) error {
	limited, cancel := context.WithTimeout(m.ctx, cleanUpLimit)
	defer cancel()
	defer m.holdSettling(limited)()
	return m.send(m.ctx, from, command, threadID)
}

// mayBeFrozen reports whether the program counts as running only because it was asked to.
func (s *Session) mayBeFrozen(status Status) bool {
	return status.State == Running && status.Stop > 0 && s.unacknowledged.Load() == int64(status.Stop)
}
