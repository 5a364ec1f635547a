package debugger

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/children"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// Info is what stays the same through one process. A restart is a new Session with the same ID.
type Info struct {
	ID      string
	Name    string
	Program string
	// Dir is what relative source paths are taken against.
	Dir     string
	Route   string
	Profile *adapter.Profile
	Origin  Origin
	// Remote is the address of the gdb stub, if it is attached to one. OwnsLink is set if we connect, and not a command of the person's.
	Remote   string
	OwnsLink bool
	// Remedy says what to try if it cannot start.
	Remedy string
	// Building marks a stand-in, which gives its id to the real session once the program is built.
	Building bool
	// Shared is set for a session that a person sees, and can move too.
	Shared bool
	// Isolated keeps the agent's breakpoints out of it.
	Isolated bool
	// Repeats is the id of the session whose past it is in, and whose start's breakpoints it shares.
	Repeats string
	// BreaksOnThrow is set for an isolated one that is to stop at each throw, once it has joined.
	BreaksOnThrow bool
	// StopsAtMain is set when the launch is to stop there.
	StopsAtMain bool
	// Notes are for its first report.
	Notes []string
	// Watches are shown at every stop.
	Watches []string
	// Input is nil when the program's standard input is not ours to write to.
	Input Input
	// NoInput then says why.
	NoInput string
	// Runner is nil when the debugger started the program.
	Runner Command
	// Children is nil unless the debugger tells us of forks. FollowsChild is set if it goes with the child.
	Children     *children.Watch
	FollowsChild bool

	// earlierOutput is the stand-in's, if a command has written to that.
	earlierOutput *outputLog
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
// Its locks are taken in this order: turn, control, the backend's own, mu.
type Session struct {
	Info
	Scope breakpoints.Scope

	engine   *Engine
	backend  Backend
	debuggee *inspect.Debuggee
	output   *outputLog
	changed  Signal
	ended    chan struct{}
	// functions has a lock of its own, which is never held with another.
	functions functionBindings
	// joined ends its isolation.
	joined atomic.Bool
	// turn is held through a move and its report, so that overlapping moves queue.
	turn Lock
	// control is held while a resume is sent, a stop is examined, or breakpoints change.
	control Lock
	// tracee is a local process whose end the debugger could miss, or nil.
	tracee atomic.Pointer[adapter.Tracee]
	// waiters counts the calls that wait for a stop without moving the program.
	waiters atomic.Int32

	mu     sync.Mutex
	status Status
	// began is when the present process was known to have started.
	began time.Time
	// run is the one that goes on, or that will leave the stop.
	run  *run
	stop *stopRecord
	// followed is set once stops are examined as they come.
	followed bool
	// hidden holds the hidden breakpoints that the debugger may have.
	hidden []breakpoints.Spec
	// reconciled is the version of the wanted set that the debugger was last brought to.
	reconciled int
	agent      agentView
	activity   Activity
	endOrder   int64
	// missedExit is the program's own end, where the debugger missed that.
	missedExit *adapter.Exit
	// refusal is the script's reason for a start that is about to fail.
	refusal string
	// deafStub is set for a stub that takes no interrupt, and stubGone once the script has missed it.
	deafStub, stubGone bool
}

// Activity is what others did to the session since the agent was last told.
type Activity struct {
	// Moves holds the first few; MoreMoves counts the rest.
	Moves     []Move
	MoreMoves int
	// Focus is the frame that the person chose at the current stop.
	Focus *inspect.Position
}

const maxNotedMoves = 20

// Backend returns the one that the session was made with.
func (s *Session) Backend() Backend { return s.backend }

// Status returns the newest that the backend has reported. AwaitCause is for one whose Outcome matters.
func (s *Session) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.statusLocked()
}

func (s *Session) statusLocked() Status {
	status := s.status
	status.Outcome = s.stop.outcome
	return status
}

// Began returns a time just after the start of the program, and so after any build that came with that.
func (s *Session) Began() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.began
}

// IsAt reports whether the program is still at a stop.
func (s *Session) IsAt(stop int) bool { return s.Status().isAt(stop) }

// InspectOnly reports whether the editor forbids all but reads.
func (s *Session) InspectOnly() bool { return s.Status().InspectOnly }

// Update takes a backend's report. It never blocks, so a reader loop may call it.
// An exited session stays as it is.
func (s *Session) Update(status Status) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.status
	if before.State == Exited {
		return
	}
	s.status = s.explainExit(status)
	s.track(before, status)
	s.noteActivity(before, status)
	if status.HiddenRemoved && len(s.hidden) > 0 {
		s.hidden = nil
		s.unwant(breakpoints.IsHidden)
		s.agent.news = append(s.agent.news, "The person made agents read-only, which removed your watchpoints and ended any trace or until.")
		s.engine.Changed.Fire()
	}
	if status.WatchResets != before.WatchResets && len(s.hidden) > 0 {
		guard.Go(func() { s.rearm(context.Background()) }) // the person may resume before the agent calls again
	}
	if status.State == Exited {
		s.FinishWatch()
		s.ForgetRefs()
		s.unwant(func(spec breakpoints.Spec) bool { return spec.Lifetime >= breakpoints.ThisProcess })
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

// Kept returns each $name of earlier runs, with this run's over them.
func (s *Session) Kept(earlier inspect.Kept) inspect.Kept { return s.debuggee.Kept(earlier) }
