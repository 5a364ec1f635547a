package tools

import (
	"cmp"
	"context"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/report"
)

func (t *toolbox) addHistoryTools() {
	add(t, tool{
		name:        "add_watchpoint",
		description: "From now on, stop when a variable's memory changes, with the old value, the new one and the line that wrote.",
	}, t.addWatchpoint)
	add(t, tool{
		name: "trace_execution",
		description: "Resume, and record values at every hit of some locations: one table, then a stop report. " +
			"Use stopWhen to stop at the first bad state.",
	}, t.trace)
	add(t, tool{
		name: "find_writes",
		description: "Who made this value wrong? Lists each write to its memory up to this stop, and who allocated and freed it, with line and callers. " +
			"It runs the program again, so its side effects happen again.",
	}, t.findWrites)
}

type watchArgs struct {
	Expression string `json:"expression"`
	Access     string `json:"access,omitempty" jsonschema:"write (default), read or readWrite"`
	Condition  string `json:"condition,omitempty"`
	frameArgs
}

func (t *toolbox) addWatchpoint(ctx context.Context, args watchArgs) (string, error) {
	stop, frame, err := t.currentFrame(ctx, args.frameArgs)
	if err != nil {
		return "", err
	}
	watched, err := stop.Watch(ctx, frame, args.Expression, cmp.Or(indebugger.AccessKind(args.Access), indebugger.AccessWrite), args.Condition)
	sumUp(ctx, report.BreakpointGist(breakpoints.Breakpoint{Spec: watched.Spec}))
	return t.writer.Watched(watched), err
}

type traceArgs struct {
	Locations   []string `json:"locations"`
	Expressions []string `json:"expressions,omitempty" jsonschema:"the columns; default: the locals"`
	Condition   string   `json:"condition,omitempty" jsonschema:"record only these hits"`
	StopWhen    string   `json:"stopWhen,omitempty" jsonschema:"an expression"`
	MaxHits     int      `json:"maxHits,omitempty"`
	waitArgs
}

func (t *toolbox) trace(ctx context.Context, args traceArgs) (string, error) {
	session, err := t.sessions.Resolve(ctx, args.Session)
	if err != nil {
		return "", err
	}
	request := investigate.TraceRequest{Expressions: args.Expressions, Condition: args.Condition, StopWhen: args.StopWhen, MaxHits: args.MaxHits}
	if request.Places, err = t.sessions.Locate(session, args.Locations...); err != nil {
		return "", err
	}
	trace, err := investigate.RunTrace(ctx, session, request, args.wait(defaultWait))
	if err != nil {
		return "", err
	}
	investigate.Explain(ctx, trace.After.Scene)
	sumUp(ctx, t.writer.TraceGist(trace))
	return t.writer.Trace(trace, t.sessions.Engine.Record), nil
}

type writesArgs struct {
	Expression string `json:"expression"`
	frameArgs
	timeoutArg
}

func (t *toolbox) findWrites(ctx context.Context, args writesArgs) (string, error) {
	stop, frame, err := t.currentFrame(ctx, args.frameArgs)
	if err != nil {
		return "", err
	}
	writes, err := investigate.FindWrites(ctx, stop, frame, args.Expression, t.sessions.Relauncher(stop.Session), args.wait(maxWait))
	if err != nil {
		return "", err
	}
	sumUp(ctx, t.writer.WritesGist(writes))
	return t.writer.Writes(writes, t.sessions.Engine.Record), nil
}
