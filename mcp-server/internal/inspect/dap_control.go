package inspect

import (
	"context"
	"time"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// plainDAP is the Inspector for every adapter.
type plainDAP struct {
	*Debuggee
	// noScript says why it is not the script.
	noScript error
}

func (p plainDAP) Script(int) indebugger.Runner {
	return func(context.Context, indebugger.Call) (string, error) { return "", p.noScript }
}

func (p plainDAP) Hide(stop int) indebugger.Runner { return p.Script(stop) }

func (p plainDAP) Pause(ctx context.Context, thread int, taken bool) error {
	if taken {
		return nil
	}
	// The time may have gone on loading the script, and LLDB's own pause can freeze it.
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	var body dap.ThreadsResponseBody
	if thread == 0 && p.Request(ctx, AnyStop, "threads", arguments{}, &body) == nil && len(body.Threads) > 0 {
		thread = body.Threads[0].Id
	}
	return p.Request(ctx, AnyStop, "pause", arguments{"threadId": thread}, nil)
}

func (p plainDAP) Killer(ctx context.Context, exitCode int) string {
	if p.Profile.Killer == nil {
		return ""
	}
	return p.Profile.Killer(func(command string, args arguments, body any) error {
		return p.Request(ctx, AnyStop, command, args, body)
	}, exitCode)
}

func (p plainDAP) BeginRun(_ context.Context, _ int, request indebugger.BeginRunRequest) (indebugger.BeginRunAnswer, error) {
	if request.Target != "" {
		return indebugger.BeginRunAnswer{}, indebugger.Failure("target needs an LLDB adapter; call continue_execution with until set to that function")
	}
	return indebugger.BeginRunAnswer{}, nil
}

// DAP has no match for these, and other debuggers do without.

func (plainDAP) Causes(context.Context, int, int) (*indebugger.CausesAnswer, error) { return nil, nil }
func (plainDAP) AbandonStep(context.Context, int) error                             { return nil }
func (plainDAP) CallOffPause(context.Context) error                                 { return nil }
func (plainDAP) SlowPlace(context.Context) *indebugger.SlowPlace                    { return nil }
func (plainDAP) AfterPause(context.Context, int)                                    {}
func (plainDAP) CheckChange(context.Context, func(time.Duration) bool) error        { return nil }
func (plainDAP) CheckCondition(context.Context, string) error                       { return nil }
func (plainDAP) ForgetHits(context.Context, breakpoints.Spec)                       {}
func (plainDAP) Refine(context.Context, []breakpoints.Breakpoint)                   {}
func (plainDAP) CanHide() bool                                                      { return false }
