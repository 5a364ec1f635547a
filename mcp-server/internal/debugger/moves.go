package debugger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// StepKind is a DAP request that steps.
type StepKind string

// The steps.
const (
	StepOver StepKind = "next"
	StepInto StepKind = "stepIn"
	StepOut  StepKind = "stepOut"
)

const (
	// ackLimit is how long an adapter may take to acknowledge a request that moves the program.
	ackLimit = 10 * time.Second
	// maxLibraryMoves bounds the hidden moves that get one step out of library code.
	maxLibraryMoves = 100
)

var errNoAck = errors.New("the debugger did not acknowledge the request, and may be frozen; " +
	"check debugger_getState, and if it stays stuck use restart_debugging")

var errCore = errors.New("this is a core file: the program is dead, and cannot run or be watched. " +
	"Its stacks, variables and memory can be read; to run it, call start_debugging without coreFile")

// A mover makes one call's moves, within that call's wait.
type mover struct {
	*Session
	ctx     context.Context // the call's
	waiting context.Context // ends with the wait
	// stop is where the program is now. It is nil once it has exited, or outrun the wait.
	stop  *Stop
	notes []string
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
	case status.State != Stopped || (view.awaited && status.Stop > view.stop):
		// Moving on from a stop that the agent has not seen could pass the very thing it waits for.
		if status.State != Exited {
			m.notes = []string{"The last move had not been reported as finished, so this call only waited for it."}
		}
		s.await(waiting, view.stop)
		return m.finish(nil)
	}
	m.stop, _ = s.StopIn(status)
	s.dropTemporaries(ctx)
	m.notes = s.rearm(ctx)
	if err := run(m); err != nil {
		return Observation{}, err
	}
	if !brief {
		view.frame = nil
	}
	return m.finish(view.frame)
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

// await waits for a stop after the given one, or the exit.
func (s *Session) await(waiting context.Context, after int) (status Status, arrived bool) {
	arrived = s.changed.Until(waiting, func() bool {
		status = s.Status()
		return status.State == Exited || (status.State == Stopped && status.Stop > after)
	})
	return status, arrived
}

// expect notes that the agent is owed the report of whatever follows this stop.
func (s *Session) expect(after int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.agent.stop, s.agent.awaited = after, true
}

func (s *Session) send(ctx context.Context, stop int, command string, threadID int) error {
	ctx, cancel := context.WithTimeoutCause(ctx, ackLimit, errNoAck)
	defer cancel()
	err := s.backend.Request(ctx, stop, command, arguments{"threadId": threadID}, nil)
	if message, refused := refusal(err); refused {
		return fmt.Errorf("the debugger refused to move the program: %s; check debugger_getState", adapter.TrimError(message))
	}
	return err
}

// resume sends one request and waits for its stop. It reports whether the
// request ran to its own end, so that another may follow.
func (m *mover) resume(command string, threadID int) (finished bool, err error) {
	from := m.stop.Number
	m.expect(from)
	if err := m.send(m.ctx, from, command, threadID); err != nil && m.Status().State != Exited {
		return false, err
	}
	m.stop = nil
	if status, arrived := m.await(m.waiting, from); arrived && status.State == Stopped {
		m.stop, _ = m.StopIn(status)
	}
	return m.stop != nil && m.stop.Reason == "step", nil
}

// Step steps a thread count times, or until something else stops it.
func (s *Session) Step(ctx context.Context, kind StepKind, threadID *int, count int, wait time.Duration) (Observation, error) {
	return s.move(ctx, wait, true, func(m *mover) error {
		thread := m.stop.Thread(threadID)
		for done := 1; ; done++ {
			finished, err := m.stepInUserCode(kind, thread)
			if err != nil || done >= count {
				return err
			}
			if goesOn := finished && m.waiting.Err() == nil && !m.wasInterrupted(); !goesOn {
				m.notes = append(m.notes, fmt.Sprintf("This is step %d of %d; the rest were not made.", done, count))
				return nil
			}
		}
	})
}

// stepInUserCode makes one step as the user's code sees it: it starts from the
// frame that the stop report showed, and never ends inside a library.
func (m *mover) stepInUserCode(kind StepKind, thread int) (finished bool, err error) {
	start, finished, err := m.leaveLibraries(thread)
	if !finished {
		return false, err
	}
	if kind == StepOut {
		m.intend(intent{from: m.stop.Number, leaving: start.Function})
	}
	for range maxLibraryMoves {
		if finished, err = m.resume(string(kind), thread); !finished || kind != StepInto {
			return finished, err
		}
		entered := m.stop.Number
		var now Frame
		if now, finished, err = m.leaveLibraries(thread); !finished {
			return false, err
		}
		if m.stop.Number == entered || now.Path != start.Path || now.Line != start.Line {
			break
		}
	}
	return true, nil
}

// leaveLibraries steps out until the thread's top frame is the user's, if it has one below.
func (m *mover) leaveLibraries(thread int) (top Frame, finished bool, err error) {
	m.mu.Lock()
	shown := m.agent.frame
	m.mu.Unlock()
	if shown != nil && shown.stop == m.stop.Number && shown.Position == (Position{ThreadID: thread}) {
		return shown.Frame, true, nil
	}
	for range maxLibraryMoves {
		stack, first, err := m.stop.UserStack(m.ctx, thread)
		if err != nil {
			return Frame{}, false, err
		}
		if top = stack.Frames[0]; first == 0 {
			break
		}
		if finished, err = m.resume(string(StepOut), thread); !finished {
			return Frame{}, false, err
		}
	}
	return top, true, nil
}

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

// cleanUpLimit fits between the longest wait and the end of a call.
const cleanUpLimit = 2 * time.Second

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
	wasStopped := s.Status().State == Stopped && len(s.turn) == 0
	s.mu.Lock()
	s.interrupted = true
	s.mu.Unlock()
	// A counted step runs and stops by turns, so this goes on until that call has let go.
	for settled := false; !settled; {
		changed, status := s.changed.Next(), s.Status()
		turn := s.turn
		if status.State == Running {
			// A refusal usually means that the news of a stop is on its way.
			err := s.interrupt(ctx, status)
			if _, arrived := s.await(waiting, status.Stop); err != nil && !arrived {
				return Observation{}, err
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
	observation, err := s.observe(ctx, nil, stopLines)
	if observation.Status.State == Running && s.Profile.SlowPause != "" {
		observation.Notes = append(observation.Notes, s.Profile.SlowPause)
	}
	if wasStopped {
		observation.Notes = append(observation.Notes, "It was stopped already.")
	}
	return observation, err
}

func (s *Session) interrupt(ctx context.Context, status Status) error {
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

// Wait reports the first stop or exit that the agent has not seen. If only the
// agent can move the program, and it has seen this stop, it answers at once.
func (s *Session) Wait(ctx context.Context, wait time.Duration) (Observation, error) {
	s.mu.Lock()
	status, seen := s.status, s.agent.stop
	s.mu.Unlock()
	if status.State == Stopped && status.Stop == seen && !s.Shared && len(s.turn) == 0 {
		return Observation{Session: s, Status: status, Unmoved: true}, nil
	}
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if status, arrived := s.await(waiting, seen); !arrived && status.State == Stopped {
		return Observation{Session: s, Status: status, Unmoved: true}, ctx.Err()
	}
	return s.observe(ctx, nil, stopLines)
}

// Follow reports where the program goes from a stop that the agent has left by
// other means than a move. AnyStop stands for its start.
func (s *Session) Follow(ctx context.Context, from int, wait time.Duration) (Observation, error) {
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	s.expect(from)
	s.await(waiting, from)
	return s.observe(ctx, nil, stopLines)
}

// OwesReport reports whether the agent has yet to hear of the session's end.
func (s *Session) OwesReport() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.agent.toldEnd
}

// Reported notes that the agent knows of the session's end.
func (s *Session) Reported() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.agent = agentView{stop: s.status.Stop, toldEnd: true}
}

// End stops debugging. A session that has ended already is no error.
func (s *Session) End(ctx context.Context) error {
	if s.Origin == Attached && len(s.Watchpoints()) > 0 {
		// The kernel keeps the debug registers, and their trap would kill the process.
		releasing, cancel := context.WithTimeout(ctx, cleanUpLimit)
		_ = s.release(releasing, "") // LLDB's own detach is the second try
		cancel()
	}
	return s.backend.End(ctx)
}
