// Package inspect reads a stopped program, and does the few other things that go one way
// through the LLDB script and another by plain DAP. Debuggee.Inspector is the only place that chooses.
package inspect

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// Inspector is the LLDB script, or plain DAP.
type Inspector interface {
	reader

	// BeginRun comes before each resume.
	BeginRun(ctx context.Context, stop int, request indebugger.BeginRunRequest) (indebugger.BeginRunAnswer, error)
	// Causes says what each thread has to do with a stop. It gives nil where only the adapter's account is to be had.
	Causes(ctx context.Context, stop, stepper int) (*indebugger.CausesAnswer, error)
	// AbandonStep drops a step that something else interrupted.
	AbandonStep(ctx context.Context, stop int) error
	// Pause asks for a pause. It is called again until the program stops, with taken set once a request has been taken.
	Pause(ctx context.Context, thread int, taken bool) error
	// CallOffPause ends a series of Pause calls.
	CallOffPause(ctx context.Context) error
	// AfterPause comes before a pause's stop is read.
	AfterPause(ctx context.Context, stop int)
	// Killer names the signal that an exit code stands for, if it does.
	Killer(ctx context.Context, exitCode int) string

	// CheckChange refuses a change of breakpoints that could freeze the debugger on the run that goes on now.
	CheckChange(ctx context.Context, runEndsWithin func(time.Duration) bool) error
	// SlowPlace names the place at which the running program keeps stopping for hits that pass, if there is one.
	SlowPlace(ctx context.Context) *indebugger.SlowPlace
	// CheckCondition has the debugger's own parser look at a condition.
	CheckCondition(ctx context.Context, condition string) error
	// ForgetHits lets a new breakpoint count from 0, whatever was at its target before.
	ForgetHits(ctx context.Context, spec breakpoints.Spec)
	// Refine adds to the breakpoints what DAP does not tell.
	Refine(ctx context.Context, list []breakpoints.Breakpoint)

	// Script runs the operations that plain DAP has no match for, at a stop. Without the script, it says so.
	Script(stop int) indebugger.Runner
	// Hide is Script for those that set hidden breakpoints, which must go if the sidecar does.
	Hide(stop int) indebugger.Runner
	// CanHide reports whether Hide works.
	CanHide() bool
}

// reader is the part of an Inspector behind a Stop's methods of the same names.
type reader interface {
	scene(ctx context.Context, stop *Stop, request SceneRequest) (Scene, error)
	complete(ctx context.Context, stop *Stop, stack Stack, raw []dap.StackFrame)
	variables(ctx context.Context, stop *Stop, frame Frame, scope Scope, shape Shape) (Variables, error)
	evaluate(ctx context.Context, stop *Stop, frame Frame, expressions []string, shape Shape, timeout time.Duration) ([]Value, error)
	address(ctx context.Context, stop *Stop, frame Frame, expression string) (string, error)
	functionAddress(ctx context.Context, stop *Stop, name string) string
	disassemble(ctx context.Context, stop *Stop, request indebugger.DisassembleRequest) ([]indebugger.Instruction, error)
	threads(ctx context.Context, stop *Stop) (Threads, error)
	crash(ctx context.Context, stop *Stop, mayCall bool) (Crash, error)
	command(ctx context.Context, stop *Stop, frame Frame, text string) (CommandResult, error)
}

// AnyStop marks a request that belongs to no particular stop.
const AnyStop = 0

// Connection carries requests to a debug adapter. A request names the stop it belongs to,
// and fails with ErrMovedOn unless the program is still there when it is answered.
type Connection interface {
	// Request sends a DAP request and decodes the response's body into body, if not nil.
	Request(ctx context.Context, stop int, command string, arguments, body any) error
	// Command runs a debugger's own command, and returns its output. The command may itself leave the stop.
	Command(ctx context.Context, stop int, command Command) (string, error)
}

// Command is one of a debugger's own commands.
type Command struct {
	Text    string
	FrameID *int
	// Pauses has the editor count it as a request to pause.
	Pauses bool
	// AtDisconnect is a command that cleans up after this one, should the session outlive the sidecar.
	AtDisconnect string
}

// Session is what reading needs to know of the session that it is for.
type Session interface {
	IsAt(stop int) bool
	// InspectOnly reports whether the editor forbids all but reads.
	InspectOnly() bool
	// NewRef numbers something to list at a stop.
	NewRef(stop int, list Lister) int
	// ForgetRefs ends all that NewRef has numbered.
	ForgetRefs()
}

// Debuggee is one program under one adapter.
type Debuggee struct {
	Connection
	Session Session
	Profile *adapter.Profile
	// Dir is what relative source paths are taken against.
	Program, Dir string
	// Shared is set when a person sees the session too.
	Shared bool
	// Owner begins the names of this sidecar's hidden breakpoints.
	Owner string
	// StubLost is called when the script finds that a remote stub has gone.
	StubLost func()

	scriptLoaded atomic.Bool
	earlyReport  atomic.Pointer[earlyReport]
	details      frameDetails
	kept         sync.Map // indebugger.Kept, by $name
}

// Inspector returns the script where the adapter can run it, and else plain DAP.
// That also stands in while the editor forbids commands, or LLDB refuses to load the script.
func (d *Debuggee) Inspector(ctx context.Context) Inspector {
	switch {
	case !d.Profile.Scripted:
		return plainDAP{d, d.errNoScript()}
	case d.Session.InspectOnly():
		return plainDAP{d, ErrInspectOnly}
	}
	script, err := d.loadScript(ctx)
	if err != nil {
		return plainDAP{d, err}
	}
	return lldb{d, script}
}

// Failures that backends and the engine share. Each names its cause and the next step.
var (
	ErrMovedOn     = errors.New("the program moved on during this call; call again to read the new stop")
	ErrStubLost    = errors.New("the remote stub closed the connection or stopped answering, which ended the session; start the stub again, then call start_debugging")
	ErrInspectOnly = errors.New(`this VS Code window only lets agents inspect (mcpDebugger.access is "inspect"), ` +
		`so nothing may resume the program or run code; read stacks, variables, registers and memory by address, ` +
		`or ask the person to set it to "full"`)
)

// AdapterError is an adapter's refusal of one request.
type AdapterError struct{ Message string }

func (e *AdapterError) Error() string { return e.Message }

// Refusal gives the words of an adapter or script that refused a request.
func Refusal(err error) (message string, refused bool) {
	if adapterErr, is := errors.AsType[*AdapterError](err); is {
		return adapterErr.Message, true
	}
	failure, is := errors.AsType[indebugger.Failure](err)
	return string(failure), is
}
