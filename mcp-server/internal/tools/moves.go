package tools

import (
	"context"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/report"
)

func (t *toolbox) addMoveTools() {
	add(t, tool{name: "step_over", description: "Run to the next line, and report it with the locals that changed."}, t.step(debugger.StepOver))
	add(t, tool{name: "step_into", description: "Step into the call on this line, passing over library code, and report the stop."}, t.stepInto)
	add(t, tool{name: "step_out", description: "Run until this function returns, and report the stop with the return value."}, t.step(debugger.StepOut))
	add(t, tool{name: "continue_execution", description: "Resume, and report the next breakpoint, crash or exit."}, t.resume)
	add(t, tool{name: "pause", description: "Interrupt a running program, and report where it is."}, t.pause)
	add(t, tool{
		name:        "wait_for_stop",
		description: "Report the next stop or exit without resuming: after a wait ran out, or while the person drives. With no session, wait for them to start one.",
		readOnly:    true,
	}, t.wait)
}

type waitArgs struct {
	sessionArg
	timeoutArg
}

// report writes the outcome of a move.
func (t *toolbox) report(ctx context.Context, observation debugger.Observation, err error) (string, error) {
	if err != nil {
		return "", err
	}
	investigate.Explain(ctx, observation.Scene)
	sumUp(ctx, report.ObservationGist(observation))
	return t.writer.Observation(observation), nil
}

type stepArgs struct {
	Count    int  `json:"count,omitempty" jsonschema:"steps"`
	ThreadID *int `json:"threadId,omitempty"`
	waitArgs
}

func (t *toolbox) step(kind debugger.StepKind) func(context.Context, stepArgs) (string, error) {
	return func(ctx context.Context, args stepArgs) (string, error) {
		return t.makeSteps(ctx, args, debugger.StepRequest{Kind: kind})
	}
}

type stepIntoArgs struct {
	Target string `json:"target,omitempty" jsonschema:"the function to enter, of several called on this line"`
	stepArgs
}

func (t *toolbox) stepInto(ctx context.Context, args stepIntoArgs) (string, error) {
	return t.makeSteps(ctx, args.stepArgs, debugger.StepRequest{Kind: debugger.StepInto, Target: args.Target})
}

func (t *toolbox) makeSteps(ctx context.Context, args stepArgs, request debugger.StepRequest) (string, error) {
	session, err := t.sessions.Resolve(ctx, args.Session)
	if err != nil {
		return "", err
	}
	request.ThreadID, request.Count = args.ThreadID, args.Count
	observation, err := session.Step(ctx, request, args.wait(defaultWait))
	return t.report(ctx, observation, err)
}

type continueArgs struct {
	Until string `json:"until,omitempty" jsonschema:"a location to stop at, this once"`
	waitArgs
}

func (t *toolbox) resume(ctx context.Context, args continueArgs) (string, error) {
	session, err := t.sessions.Resolve(ctx, args.Session)
	if err != nil {
		return "", err
	}
	until, err := t.locateOne(session, args.Until)
	if err != nil {
		return "", err
	}
	observation, err := session.Continue(ctx, until, args.wait(defaultWait))
	return t.report(ctx, observation, err)
}

func (t *toolbox) pause(ctx context.Context, args waitArgs) (string, error) {
	session, err := t.sessions.Resolve(ctx, args.Session)
	if err != nil {
		return "", err
	}
	deadline := time.Now().Add(args.wait(defaultWait))
	waiting, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	observation, err := investigate.Pause(ctx, t.sessions.Built(waiting, session), time.Until(deadline))
	return t.report(ctx, observation, err)
}

func (t *toolbox) wait(ctx context.Context, args waitArgs) (string, error) {
	deadline := time.Now().Add(args.wait(defaultWait))
	waiting, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	session, err := t.sessions.AwaitSession(ctx, waiting, args.Session)
	if err != nil || session == nil {
		return "No session is live, and none has started. Call wait_for_stop again, or start_debugging.", err
	}
	observation, err := t.sessions.Built(waiting, session).Wait(ctx, time.Until(deadline))
	return t.report(ctx, observation, err)
}
