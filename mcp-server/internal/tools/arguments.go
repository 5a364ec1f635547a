package tools

import (
	"context"
	"fmt"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// The shared arguments carry no descriptions: the server's instructions explain
// them once, which keeps the tool list small.

type sessionArg struct {
	Session string `json:"session,omitempty"`
}

type frameArgs struct {
	sessionArg
	ThreadID *int `json:"threadId,omitempty"`
	Frame    *int `json:"frame,omitempty"`
}

func (a frameArgs) selector() inspect.Selector {
	return inspect.Selector{ThreadID: a.ThreadID, Frame: a.Frame}
}

type pageArgs struct {
	Start int `json:"start,omitempty"`
	Count int `json:"count,omitempty"`
}

// maxPage is more items than a reply has lines, so asking for more reads nothing extra.
const maxPage = 250

func (a pageArgs) window() inspect.Window {
	return inspect.Window{Start: a.Start, Count: min(a.Count, maxPage)}
}

const (
	defaultWait = 10 * time.Second
	maxWait     = 45 * time.Second
)

type timeoutArg struct {
	TimeoutSeconds *float64 `json:"timeoutSeconds,omitempty"`
}

func (a timeoutArg) wait(byDefault time.Duration) time.Duration {
	if a.TimeoutSeconds == nil {
		return byDefault
	}
	return time.Duration(min(*a.TimeoutSeconds, maxWait.Seconds()) * float64(time.Second))
}

func (a timeoutArg) workTime() time.Duration { return max(a.wait(defaultWait), time.Second) }

// limit bounds work that has no answer short of its end, such as a command.
func (a timeoutArg) limit(ctx context.Context, what string) (context.Context, context.CancelFunc) {
	wait := a.workTime()
	// The extra lets the debugger's own timeout, which cleans up, come first.
	return context.WithTimeoutCause(ctx, wait+2*time.Second, fmt.Errorf(
		"the %s timed out after %s and may still be running; check debugger_getState, or allow longer with timeoutSeconds", what, wait))
}

func (t *toolbox) currentStop(ctx context.Context, arg sessionArg) (*debugger.Stop, error) {
	session, err := t.sessions.Resolve(ctx, arg.Session)
	if err != nil {
		return nil, err
	}
	stop, err := session.CurrentStop(ctx)
	if err == nil {
		stop.Seen()
	}
	return stop, err
}

func (t *toolbox) currentFrame(ctx context.Context, args frameArgs) (*debugger.Stop, inspect.Frame, error) {
	stop, err := t.currentStop(ctx, args.sessionArg)
	if err != nil {
		return nil, inspect.Frame{}, err
	}
	frame, err := stop.Frame(ctx, args.selector())
	return stop, frame, err
}
