package debugger

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// Info is what stays the same through one run of a program. A restart is a new
// Session with the same ID.
type Info struct {
	ID      string
	Name    string
	Program string
	// Dir is what relative source paths are taken against.
	Dir     string
	Route   string
	Profile *adapter.Profile
	Origin  Origin
	// Remedy says what to try if it cannot start.
	Remedy string
	// Building marks a stand-in, which gives its id to the real session once the program is built.
	Building bool
	// Shared is set for a session that a person sees, and can move too.
	Shared bool
	// Watches are shown at every stop.
	Watches []string
	// Input is nil when the program's standard input is not ours to write to.
	Input Input
	// NoInput then says why.
	NoInput string
}

// Origin is how a session came by its program.
type Origin int

// The origins.
const (
	Launched Origin = iota
	Attached
	CoreFile
)

// Session is one debug session, on any backend. It is safe for concurrent use.
type Session struct {
	Info

	engine  *Engine
	backend Backend
	output  outputLog
	changed Signal
	ended   chan struct{}
	// turn is held through a move and its report, so that overlapping moves queue.
	turn chan struct{}
	// unacknowledged is the stop that a move left without the adapter's answer.
	unacknowledged atomic.Int64
	// dropping is held while temporary breakpoints go, so that no move starts with one still set.
	dropping chan struct{}
	// settling is held while a stop's cause is checked, a move is sent, or breakpoints change.
	settling chan struct{}

	scriptMu    sync.Mutex
	scriptState scriptState

	mu          sync.Mutex
	status      Status
	endOrder    int64
	activity    Activity
	agent       agentView
	watchpoints []Breakpoint
	// untold holds news of watchpoints for the next report.
	untold []string
	// interrupted is set by a pause, to end a counted step.
	interrupted bool
	// pausedAt is the last stop that came after anyone's request to pause.
	pausedAt int
	changes  runChanges
	fatal    fatalStop
	lastMove lastMove
	settled  settledStop
	// stranded is the program's own end, where the debugger missed that.
	stranded *ending
}

// Activity is what others did to the session since the agent was last told.
type Activity struct {
	// Moves holds the first few; MoreMoves counts the rest.
	Moves     []Move
	MoreMoves int
	// Focus is the frame that the person chose at the current stop.
	Focus *Position
}

const maxNotedMoves = 20

// Status returns the newest that the backend has reported.
func (s *Session) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status
}

// Ended is closed once the session has exited.
func (s *Session) Ended() <-chan struct{} { return s.ended }

// EndOrder ranks sessions by when they ended. It is 0 for a live one.
func (s *Session) EndOrder() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.endOrder
}

// Update takes a backend's report. It never blocks, so a reader loop may call it.
// An exited session stays as it is.
func (s *Session) Update(status Status) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.status
	if before.State == Exited {
		return
	}
	if (s.interrupted && status.Stop > before.Stop) || (status.Move != before.Move && status.Move.Command == "pause") {
		s.pausedAt = max(status.Stop, before.Stop+1)
	}
	status.Event = s.reinterpret(status)
	s.status = s.explainExit(status)
	s.noteActivity(before, status)
	if status.WatchResets != before.WatchResets && len(s.watchpoints) > 0 {
		GoGuarded(s.rearmNow)
	}
	if status.Stop != before.Stop && status.Stop == s.changes.before {
		GoGuarded(s.settleNow)
	}
	if status.State == Exited {
		s.engine.forget(s, AnyStop)
		s.endOrder = s.engine.lastEnd.Add(1)
		close(s.ended)
	} else if status.Stop != before.Stop {
		// Not before the next stop: a resume that fails returns to the last one.
		s.engine.forget(s, status.Stop)
	}
	s.changed.Fire()
	if status.State != before.State || status.Stop != before.Stop {
		s.engine.Changed.Fire()
	}
}

// reinterpret gives a stop the reason that only the session can know. The caller holds s.mu.
func (s *Session) reinterpret(status Status) StopEvent {
	event := status.Event
	switch {
	case status.State == Stopped && status.Stop == s.settled.number && status.Stop > 0:
		return s.settled.event
	case status.State != Stopped || event.Reason == "pause":
	case s.status.State == Stopped && s.status.Stop == status.Stop:
		return s.status.Event
	case s.Origin == Attached && status.Stop == 1 && (event.Reason == "entry" || strings.Contains(event.Description, "SIGSTOP")):
		event.Reason, event.Description = "attach", ""
	case s.interrupted && event.Reason == "step":
		event.Reason = "pause" // it caught LLDB in a step of its own, or in one of a counted step's
	case s.pausedAt == status.Stop && strings.HasPrefix(event.Description, "breakpoint -"):
		event.Reason, event.Hit = "pause", nil // it caught LLDB at a breakpoint of its own, which have negative numbers
	}
	return event
}

func (s *Session) noteActivity(before, now Status) {
	switch {
	case now.Move == before.Move:
	case len(s.activity.Moves) < maxNotedMoves:
		s.activity.Moves = append(s.activity.Moves, now.Move)
	default:
		s.activity.MoreMoves++
	}
	if now.Focus == nil || before.Focus == nil || *now.Focus != *before.Focus {
		s.activity.Focus = now.Focus
	}
}

// TakeActivity returns what others did since the last call.
func (s *Session) TakeActivity() Activity {
	s.mu.Lock()
	defer s.mu.Unlock()
	activity := s.activity
	s.activity = Activity{}
	return activity
}

// CurrentStop returns the stop that the program is at, or says why there is none.
func (s *Session) CurrentStop() (*Stop, error) { return s.StopIn(s.Status()) }

// StopIn is CurrentStop for a status that the caller has read already.
func (s *Session) StopIn(status Status) (*Stop, error) {
	switch status.State {
	case Stopped:
		return &Stop{Session: s, Number: status.Stop, StopEvent: status.Event, focus: status.Focus}, nil
	case Exited:
		return nil, &EndedError{s.ID, status}
	case Starting:
		return nil, fmt.Errorf("session %s is still starting; call wait_for_stop", s.ID)
	default:
		if s.mayBeFrozen(status) {
			return nil, errMayBeFrozen
		}
		return nil, ErrRunning
	}
}

// EndedError says that a call needs a program, and its session has ended.
type EndedError struct {
	ID     string
	Status Status
}

func (e *EndedError) Error() string {
	return fmt.Sprintf("no debug session to use: %s ended (%s); call restart_debugging or start_debugging", e.ID, e.Status.Ending())
}

// Ending says in a few words how an exited session ended.
func (status Status) Ending() string {
	switch {
	case status.Failure != "":
		return "it could not start"
	case status.Signal != "":
		return "the program was killed by " + status.Signal
	case status.ExitCode != nil:
		return fmt.Sprintf("the program exited with code %d", *status.ExitCode)
	case status.Lost != "":
		return status.Lost
	default:
		return "debugging was stopped"
	}
}
