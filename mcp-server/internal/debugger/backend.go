// Package debugger is the engine for one debug session: its state machine, moves,
// references and output. It speaks DAP through a Backend and knows nothing of MCP.
package debugger

import (
	"context"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// Backend carries one session's requests to its debug adapter, and reports what
// happens through Session.Update. It reports what the adapter said, and decides nothing.
type Backend interface {
	inspect.Connection

	// Breakpoints lists those that the adapter has been given, with its answers.
	Breakpoints() []breakpoints.Breakpoint
	// Reconcile gives the adapter the wanted breakpoints, and takes away our others.
	Reconcile(ctx context.Context, wanted []breakpoints.Spec) error
	// CountHits takes the adapter's ids of the breakpoints that really stopped the program, and of those that it named.
	CountHits(hit, named []int)

	// FlushOutput returns once Session.Print has had all that the program wrote so far.
	FlushOutput()
	// End stops debugging, or cancels the start, and returns once the session has exited.
	End(ctx context.Context) error
}

// State is where a session is in its life.
type State string

// The states of a session.
const (
	Starting State = "starting"
	Running  State = "running"
	Stopped  State = "stopped"
	Exited   State = "exited"
)

// Status is what is known of a session at one moment.
type Status struct {
	State State
	// Stop counts the stops so far, and so numbers the current one.
	Stop int
	// Event is the adapter's account of the current stop. Outcome is the session's, and no backend sets it.
	Event   StopEvent
	Outcome Outcome
	// Focus is the frame that the person chose at this stop.
	Focus *inspect.Position
	// ExitCode is nil unless the program exited by itself.
	ExitCode *int
	// Signal names the signal that killed the program, where that is established.
	Signal string
	// Lost says why the session ended, when the cause was not the program.
	Lost string
	// Failure says why the program could not be started.
	Failure string
	// Remedy says what to do about it, where the backend knows better than the session.
	Remedy string
	// Move is the newest request of someone else's that resumed, paused or ended the program.
	Move Move
	// OutputElsewhere says where the program's output goes, when that is out of our reach.
	OutputElsewhere string
	// WatchResets counts the times that the adapter deleted every watchpoint, for the person's sake.
	WatchResets int
	// InspectOnly is set while the editor forbids all but reads.
	InspectOnly bool
	// HiddenRemoved is set while the editor, for that reason, has taken our hidden breakpoints out of the debugger.
	HiddenRemoved bool
}

func (status Status) isAt(stop int) bool { return status.State == Stopped && status.Stop == stop }

// Move is one request that changed whether the program runs.
type Move struct {
	// Number is 0 until there has been one.
	Number   int
	Command  string
	ByPerson bool
}

// StopEvent is the adapter's account of a stop.
type StopEvent struct {
	Reason      string
	Description string
	ThreadID    int
	// Hit holds the adapter's ids of the breakpoints that it names.
	Hit []int
	// Problems are the adapter's complaints about the conditions of those breakpoints.
	Problems []string
}
