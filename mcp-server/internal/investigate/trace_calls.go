package investigate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/calls"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/probes"
)

// CallTrace is the calls of one move, and where the program was after it.
type CallTrace struct {
	// Tree is nil if the program did not move.
	Tree *calls.Tree
	Limits
	After debugger.Observation
}

// TraceCalls resumes the program, and records the calls of some functions until it stops or wait has passed.
func TraceCalls(ctx context.Context, session *debugger.Session, patterns []string, until *breakpoints.Spec, wait time.Duration) (trace CallTrace, err error) {
	deadline := time.Now().Add(wait)
	if err := checkPatterns(patterns); err != nil {
		return trace, err
	}
	stop, err := session.CurrentStop(ctx)
	if err != nil {
		return trace, err
	} else if session.InspectOnly() {
		return trace, inspect.ErrInspectOnly
	}
	program, err := findWanted(ctx, stop, patterns, indebugger.ForCalls)
	if err != nil {
		return trace, fmt.Errorf("%w; the program has not moved", err)
	}
	hasRule := until != nil && until.Condition != "" || slices.ContainsFunc(session.Breakpoints(), func(b breakpoints.Breakpoint) bool { return !b.Rule().AlwaysStops() })
	recording, finish := &recorder{}, func() {}
	defer func() { recording.close() }()
	shown := breakpoints.Spec{Traced: "the calls of " + strings.Join(patterns, ", ")}
	if len(patterns) == 0 {
		shown.Traced = "all calls"
	}
	trace.After, err = session.ContinueTracing(ctx, shown, func(_ *debugger.Stop, script indebugger.Runner, owner string) (err error) {
		if until != nil {
			if err := session.RunTo(ctx, script, owner, *until); err != nil {
				return err
			}
		}
		if recording, err = startRecorder(ctx, script, owner, program, probes.Request{Purpose: indebugger.ForCalls, LeavesRoom: hasRule}); err != nil {
			return fmt.Errorf("cannot trace: %w; the program has not moved", err)
		}
		trace.Tree = calls.NewTree(program, calls.MostBytes)
		finish = recording.follow(trace.Tree.Take)
		return nil
	}, max(time.Until(deadline), min(wait, time.Second)), true)
	if finish(); trace.Tree != nil {
		trace.unwind(ctx)
		trace.Tree.Finish()
	}
	trace.Limits = recording.Limits
	return trace, err
}

// unwind leaves the calls in progress as they are if the stop cannot be read.
func (t *CallTrace) unwind(ctx context.Context) {
	if t.After.Scene == nil {
		return
	}
	answer, _ := indebugger.StackPointers.Run(ctx, t.After.Stop.Script(), indebugger.Nothing{})
	for _, thread := range answer.Threads {
		t.Tree.Unwind(thread[0], thread[2])
		t.Tree.Unwind(thread[1], thread[2])
	}
}

// findWanted fails unless each pattern means some function.
func findWanted(ctx context.Context, stop *debugger.Stop, patterns []string, purpose indebugger.Purpose) (*calls.Program, error) {
	program, err := findFunctions(ctx, stop.Script(), patterns, purpose)
	switch {
	case err != nil:
		return nil, err
	case len(program.Unmatched) > 0:
		pattern, why := program.Unmatched[0], "no function of your code has such a name or file"
		if !strings.ContainsAny(pattern, "*?[/") {
			if reason := stop.Session.WhyNoFunction(ctx, breakpoints.Spec{Target: breakpoints.Target{Function: pattern}}); reason != "" {
				why = reason
			}
		}
		return nil, fmt.Errorf("functions has %.200q, which means none with code of its own: %s", pattern, why)
	case program.Count() == 0:
		return nil, errors.New("the program has no functions with debug information; build it with -g, or name some in functions")
	}
	return program, nil
}
