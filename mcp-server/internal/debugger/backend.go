// Package debugger is the engine for one debug session: its stops, references
// and values. It speaks DAP through a Backend and knows nothing of MCP.
package debugger

import "context"

// AnyStop marks a request that belongs to no particular stop.
const AnyStop = 0

// Backend carries one session's requests to its debug adapter, and reports what
// happens through Session.Update. A request names the stop it belongs to, and
// fails with ErrMovedOn unless the program is still there when it is answered.
type Backend interface {
	// Request sends a DAP request and decodes the response's body into body, if not nil.
	Request(ctx context.Context, stop int, command string, arguments, body any) error
	// Command runs a raw debugger command in a frame, or in none, and returns its output.
	Command(ctx context.Context, stop int, text string, frameID *int) (string, error)
	// Pause runs a raw command that pauses the program, so that its stop counts as a pause.
	Pause(ctx context.Context, command string) error
	// AtDisconnect names a raw command that cleans up, should the session outlive this sidecar.
	AtDisconnect(command string)
	// FlushOutput returns once Session.Print has had all that the program wrote so far.
	FlushOutput()
	// End stops debugging, or cancels the start, and returns once the session has exited.
	End(ctx context.Context) error

	BreakpointStore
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

// Status is what a backend knows of its session at one moment.
type Status struct {
	State State
	// Stop counts the stops so far, and so numbers the current one.
	Stop int
	// Event describes the current stop.
	Event StopEvent
	// Focus is the frame that the person chose at this stop.
	Focus *Position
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
}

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
	// Hit holds the adapter's ids of the breakpoints that caused it.
	Hit []int
	// Problems are the adapter's complaints about the conditions of those breakpoints.
	Problems []string
}

// Position is one frame of one thread.
type Position struct {
	ThreadID int
	Frame    int
}
